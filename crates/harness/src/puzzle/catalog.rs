//! Every registered puzzle.

use std::any::{TypeId, type_name};
use std::panic;
use std::sync::Arc;

use anyhow::{Result, bail};
use gridrace_core::Puzzle;
use itertools::Itertools;

use crate::{AnyPuzzle, FlagSettings, PuzzleEntry, RegisteredName, RegisteredPuzzle, assert_free, unknown};

/// The puzzles in the order that they were added.
#[derive(Default)]
pub struct Catalog {
    /// Each with its type. A replaced one stays, as a registry's type still lists it.
    all: Vec<(TypeId, RegisteredPuzzle)>,
    /// How many of them, from the first, are built in.
    built_in: usize,
}

impl Catalog {
    /// Every puzzle that no later one replaces.
    pub fn entries(&self) -> impl Iterator<Item = &RegisteredPuzzle> {
        self.kept().map(|(_, entry)| entry)
    }

    fn kept(&self) -> impl Iterator<Item = &(TypeId, RegisteredPuzzle)> {
        let (built_ins, plug_ins) = self.all.split_at(self.built_in);
        built_ins.iter().filter(|(_, own)| !self.is_plug_in(own.name())).chain(plug_ins)
    }

    pub fn is_plug_in(&self, name: &str) -> bool {
        self.all[self.built_in..].iter().any(|(_, entry)| entry.name() == name)
    }

    /// Adds a built-in puzzle. Call it before adding any plug-in.
    pub fn add_built_in<P: Puzzle>(&mut self, entry: PuzzleEntry<P>) {
        self.add(entry.with(RegisteredPuzzle::mark_built_in));
        self.built_in += 1;
    }

    pub fn add<P: Puzzle>(&mut self, entry: PuzzleEntry<P>) {
        let (name, mut entry) = (entry.0.name(), entry.0);
        assert_free("puzzle", name, self.is_plug_in(name));
        let is_repeat = self.kept().any(|(id, other)| *id == TypeId::of::<P>() && other.name() != name);
        assert!(!is_repeat, "`{}` is already registered: add a flag for a variant", type_name::<P>());
        if self.entries().any(|other| other.name() == name) {
            entry.puzzle.replacements.insert(0, RegisteredName::new("puzzle", name));
        }
        self.all.push((TypeId::of::<P>(), entry));
    }

    /// The latest entry of the puzzle `P` among the first `count`.
    pub fn entry_of<P: Puzzle>(&mut self, count: usize) -> &mut RegisteredPuzzle {
        let found = self.all[..count].iter_mut().rfind(|(id, _)| *id == TypeId::of::<P>());
        &mut found.unwrap_or_else(|| panic!("the puzzle `{}` is not registered", type_name::<P>())).1
    }

    /// The puzzle `name` with `flags` applied, or without a name every puzzle that takes them all.
    pub fn puzzles(&self, name: Option<&str>, flags: &FlagSettings) -> Result<Vec<Arc<AnyPuzzle>>> {
        let takes_flags =
            |own: &RegisteredPuzzle| flags.0.iter().all(|flag| own.flags().named(flag.0).is_some());
        let chosen = self.entries().filter(|own| name.map_or(takes_flags(own), |name| own.name() == name));
        let puzzles: Vec<_> = chosen.map(|entry| entry.under(flags)).try_collect()?;
        match name {
            _ if !puzzles.is_empty() => Ok(puzzles),
            Some(name) => Err(unknown("puzzle", name, self.entries().map(RegisteredPuzzle::name))),
            None => bail!("no one puzzle takes `{}`", flags.arguments().join(" ")),
        }
    }

    pub fn puzzle(&self, name: &str, flags: &FlagSettings) -> Result<Arc<AnyPuzzle>> {
        Ok(self.puzzles(Some(name), flags)?.swap_remove(0))
    }
}
