//! Every registered puzzle.

use std::any::{Any, type_name};
use std::sync::Arc;

use anyhow::{Result, ensure};
use gridrace_core::Puzzle;
use itertools::Itertools;

use super::entry::{AnyEntry, PuzzleEntry};
use super::names;
use super::puzzle::AnyPuzzle;
use super::variant::Variant;

/// The entries of a [`Registry`](crate::Registry), in the order that they were added.
#[derive(Default)]
pub struct Catalog(Vec<Box<dyn AnyEntry>>);

impl Catalog {
    pub(crate) fn entries(&self) -> impl Iterator<Item = &dyn AnyEntry> {
        self.0.iter().map(Box::as_ref)
    }

    pub(crate) fn add<P: Puzzle>(&mut self, entry: PuzzleEntry<P>) {
        names::assert_new("puzzle", entry.name(), self.entries().map(AnyEntry::name));
        assert!(
            self.find::<P>().is_none(),
            "`{}` is already registered: add a flag for a variant",
            type_name::<P>()
        );
        self.0.push(Box::new(entry));
    }

    pub(crate) fn entry_of<P: Puzzle>(&mut self) -> &mut PuzzleEntry<P> {
        self.find().unwrap_or_else(|| panic!("the puzzle `{}` is not registered", type_name::<P>()))
    }

    fn find<P: Puzzle>(&mut self) -> Option<&mut PuzzleEntry<P>> {
        self.0.iter_mut().find_map(|entry| (entry.as_mut() as &mut dyn Any).downcast_mut())
    }

    /// The puzzle `name`, with `flags` applied.
    pub(crate) fn puzzle(&self, name: &str, flags: &Variant) -> Result<Arc<AnyPuzzle>> {
        let entry = self.entries().find(|entry| entry.name() == name);
        let entry =
            entry.ok_or_else(|| names::unknown("puzzle", name, self.entries().map(AnyEntry::name)))?;
        entry.build(flags).map(Arc::new)
    }

    /// Every puzzle that takes all of `flags`, with them applied.
    pub(crate) fn puzzles(&self, flags: &Variant) -> Result<Vec<Arc<AnyPuzzle>>> {
        let takes_flags = |entry: &&dyn AnyEntry| {
            flags.0.iter().all(|given| entry.flags().iter().any(|flag| flag.name == given.0))
        };
        let puzzles: Vec<_> =
            self.entries().filter(takes_flags).map(|entry| entry.build(flags).map(Arc::new)).try_collect()?;
        ensure!(!puzzles.is_empty(), "no one puzzle takes `{}`", flags.arguments().join(" "));
        Ok(puzzles)
    }
}
