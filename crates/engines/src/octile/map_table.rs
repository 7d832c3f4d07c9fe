//! What an engine prepared, with the map and the rules that it is for.

use std::any::Any;
use std::sync::Arc;

use gridrace_core::puzzles::octile::{Octile, Query};
use gridrace_core::{Prepared, Puzzle, Stop};

/// It identifies both the map and the rules.
type Key = Option<u64>;

/// An engine's hold on its table. Another map's table would give wrong answers, so it is never handed out.
#[derive(Debug)]
pub(super) struct MapTable<T>(Option<Arc<(Key, T)>>);

impl<T> Default for MapTable<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Any + Send + Sync> MapTable<T> {
    pub(super) fn share(puzzle: &Octile, map: &Query, table: T, bytes: usize) -> Prepared {
        Prepared::new((puzzle.map_key(map), table), bytes)
    }

    pub(super) fn adopt(&mut self, prepared: &Prepared) {
        self.0 = Some(prepared.table());
    }

    #[inline]
    pub(super) fn get(&self, puzzle: &Octile, query: &Query) -> Result<&T, Stop> {
        match self.0.as_deref() {
            Some((own, table)) if *own == puzzle.map_key(query) => Ok(table),
            _ => Err(Stop::declined("it has not been prepared for this map and these rules")),
        }
    }
}
