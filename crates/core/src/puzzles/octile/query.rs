//! A query on a map.

use std::sync::Arc;

use super::Map;
use crate::Cell;

/// One line of a scenario: a map and two cells on it.
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) map: Arc<Map>,
    pub(super) start: Cell,
    pub(super) goal: Cell,
    pub(super) bucket: u64,
    /// The optimal length, as the file spells it.
    pub(super) length: String,
    pub(super) queries_on_map: u64,
}

impl Query {
    /// A query with no published length, unless an endpoint is off the map.
    pub fn new(map: Arc<Map>, start: Cell, goal: Cell) -> Option<Self> {
        let is_on_map = map.size().contains(start) && map.size().contains(goal);
        is_on_map.then(|| Self { map, start, goal, bucket: 0, length: "0".to_owned(), queries_on_map: 1 })
    }

    /// Another query on the same map, with no published length, unless an endpoint is off the map.
    pub fn with_ends(&self, start: Cell, goal: Cell) -> Option<Self> {
        Some(Self { queries_on_map: self.queries_on_map, ..Self::new(Arc::clone(&self.map), start, goal)? })
    }

    /// Moves both ends, which is quicker than [making another query](Self::with_ends).
    ///
    /// # Panics
    /// If one is off the map.
    #[doc(hidden)]
    #[inline]
    pub fn set_ends(&mut self, start: Cell, goal: Cell) {
        assert!(self.map.size().contains(start) && self.map.size().contains(goal));
        (self.start, self.goal) = (start, goal);
    }

    /// The map.
    #[inline]
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// How many queries its scenario is known to have on this map. It counts this one, those before it, and the
    /// thousands that the reader has looked ahead.
    #[doc(hidden)]
    pub fn queries_on_map(&self) -> u64 {
        self.queries_on_map
    }

    /// As one of so many `queries` on its map.
    #[doc(hidden)]
    pub fn among(self, queries: u64) -> Self {
        Self { queries_on_map: queries, ..self }
    }

    /// Where the path begins.
    #[inline]
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Whether the start or the goal is on a wall, so that there is no path.
    #[inline]
    pub fn has_blocked_end(&self) -> bool {
        !(self.map.walls().is_clear(self.start) && self.map.walls().is_clear(self.goal))
    }

    /// Where the path ends.
    #[inline]
    pub fn goal(&self) -> Cell {
        self.goal
    }
}
