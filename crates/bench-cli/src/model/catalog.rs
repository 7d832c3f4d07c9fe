//! Every registered puzzle.

use std::any::{Any, type_name};
use std::sync::Arc;

use anyhow::{Result, ensure};
use gridrace_core::Puzzle;
use itertools::Itertools;

use super::entry::{AnyEntry, PuzzleEntry};
use super::flag::FlagSettings;
use super::names::{self, RegisteredName};
use super::puzzle::AnyPuzzle;

/// The entries of a [`Registry`](crate::Registry), in the order that they were added.
#[derive(Default)]
pub struct Catalog {
    /// A replaced entry stays, as the registry's type still lists its puzzle.
    all: Vec<Box<dyn AnyEntry>>,
    /// How many of them, from the first, are built in.
    built_in: usize,
}

impl Catalog {
    /// Every entry that no later one replaces.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &dyn AnyEntry> {
        let is_kept = |own: &&dyn AnyEntry| self.plug_ins().all(|other| other.name() != own.name());
        self.built_ins().filter(is_kept).chain(self.plug_ins())
    }

    pub(crate) fn built_ins(&self) -> impl Iterator<Item = &dyn AnyEntry> {
        self.all[..self.built_in].iter().map(Box::as_ref)
    }

    pub(crate) fn plug_ins(&self) -> impl Iterator<Item = &dyn AnyEntry> {
        self.all[self.built_in..].iter().map(Box::as_ref)
    }

    /// Adds a built-in puzzle. Call it before adding any plug-in.
    pub(crate) fn add_built_in<P: Puzzle>(&mut self, entry: PuzzleEntry<P>) {
        self.add(entry.into_built_in());
        self.built_in += 1;
    }

    pub(crate) fn add<P: Puzzle>(&mut self, mut entry: PuzzleEntry<P>) {
        let name = entry.name();
        names::assert_free("puzzle", name, self.plug_ins().any(|other| other.name() == name));
        let is_of_p = |other: &dyn AnyEntry| (other as &dyn Any).is::<PuzzleEntry<P>>();
        let is_repeat = self.entries().any(|other| is_of_p(other) && other.name() != name);
        assert!(!is_repeat, "`{}` is already registered: add a flag for a variant", type_name::<P>());
        if self.built_ins().any(|other| other.name() == name) {
            entry.extras.replacements.insert(0, RegisteredName::new("puzzle", name));
        }
        self.all.push(Box::new(entry));
    }

    /// The latest entry of the puzzle `P` among the first `count`.
    pub(crate) fn entry_of<P: Puzzle>(&mut self, count: usize) -> &mut PuzzleEntry<P> {
        let mut entries = self.all[..count].iter_mut().rev();
        let found = entries.find_map(|entry| (entry.as_mut() as &mut dyn Any).downcast_mut());
        found.unwrap_or_else(|| panic!("the puzzle `{}` is not registered", type_name::<P>()))
    }

    /// The puzzle `name`, with `flags` applied.
    pub(crate) fn puzzle(&self, name: &str, flags: &FlagSettings) -> Result<Arc<AnyPuzzle>> {
        let unknown = || names::unknown("puzzle", name, self.entries().map(AnyEntry::name));
        self.entries().find(|entry| entry.name() == name).ok_or_else(unknown)?.build(flags)
    }

    /// Every puzzle that takes all of `flags`, with them applied.
    pub(crate) fn puzzles(&self, flags: &FlagSettings) -> Result<Vec<Arc<AnyPuzzle>>> {
        let takes_flags = |entry: &&dyn AnyEntry| {
            flags.0.iter().all(|(name, value)| {
                entry.flag_named(name).is_some_and(|flag| flag.value_name.is_some() == value.is_some())
            })
        };
        let puzzles: Vec<_> =
            self.entries().filter(takes_flags).map(|entry| entry.build(flags)).try_collect()?;
        ensure!(!puzzles.is_empty(), "no one puzzle takes `{}`", flags.arguments().join(" "));
        Ok(puzzles)
    }
}
