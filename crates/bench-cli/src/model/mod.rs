//! A puzzle with its types erased, so that every command is written, and compiled, once.
//!
//! The erasure costs a few dynamic calls a board. Inside an engine everything is still static.

mod board;
mod contest;
mod engine;
mod entry;
mod extras;
mod flag;
mod kattis;
pub(crate) mod names;
mod rules;
mod solver;
mod worker;
mod workload;

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gridrace_core::Puzzle;

pub(crate) use board::Board;
pub(crate) use contest::{MOST_DATASETS, boards_per_input};
pub(crate) use engine::EngineMaker;
pub(crate) use entry::AnyEntry;
pub use entry::PuzzleEntry;
pub(crate) use extras::{Drawing, Extras};
pub use flag::Flag;
pub(crate) use flag::{FlagHelp, Variant};
pub use kattis::KattisPackage;
pub(crate) use kattis::Misreadings;
use rules::Rules;
pub(crate) use rules::{Proof, Prover};
pub(crate) use solver::{LONGEST_REPLAY, Replayed, SearchLimits, Solver};
pub(crate) use worker::{Panic, PerThread, Worker};
pub(crate) use workload::{
    Batch, BoardFile, Case, Cases, Expected, HEAD, Recipe, Shard, Source, Workload, batches, files_in,
    recognize,
};

/// The name that stands for all of a puzzle's families in turn.
pub(crate) const MIXED: &str = "mixed";

/// One puzzle under one rule variant, with its engines and whatever else is registered for it.
pub(crate) struct AnyPuzzle {
    pub(crate) name: &'static str,
    /// The flags that change the rules.
    pub(crate) variant: Variant,
    pub(crate) rules: Box<dyn Rules>,
    /// Every registered engine. `auto` is not among them.
    pub(crate) engines: Vec<AnyEngine>,
    pub(crate) auto: AnyEngine,
    pub(crate) extras: Extras,
}

/// An engine of a [`AnyPuzzle`], of which each worker makes its own instance.
#[derive(Clone)]
pub(crate) struct AnyEngine {
    pub(crate) name: Arc<str>,
    pub(crate) summary: &'static str,
    make: Arc<dyn Fn() -> Box<dyn Solver> + Send + Sync>,
}

impl AnyEngine {
    pub(crate) fn instance(&self) -> Box<dyn Solver> {
        (self.make)()
    }
}

impl AnyPuzzle {
    /// The fastest engine that accepts the board.
    pub(crate) const AUTO: &str = "auto";
    /// The engine that judges the state space.
    pub(crate) const LITERAL: &str = "literal";

    pub(crate) fn new<P: Puzzle>(
        name: &'static str,
        puzzle: P,
        variant: Variant,
        makers: &[EngineMaker<P>],
        extras: Extras,
    ) -> Self {
        let engines = makers.iter().map(|maker| maker.racer(&puzzle)).collect();
        let auto = EngineMaker::auto(makers).racer(&puzzle);
        Self { name, variant, rules: Box::new(puzzle), engines, auto, extras }
    }

    /// The puzzle and its variant, as tables show them.
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.name, self.variant).trim_end().to_owned()
    }

    /// The flags that choose this game on a command line.
    pub(crate) fn arguments(&self) -> Vec<String> {
        ["--puzzle", self.name].map(str::to_owned).into_iter().chain(self.variant.arguments()).collect()
    }

    pub(crate) fn engine_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.engines.iter().chain([&self.auto]).map(|racer| &*racer.name)
    }

    /// The engine called `name`, or an error that suggests one.
    pub(crate) fn engine(&self, name: &str) -> Result<&AnyEngine> {
        let found = self.engines.iter().chain([&self.auto]).find(|racer| &*racer.name == name);
        found.ok_or_else(|| names::unknown(&format!("engine of `{}`", self.name), name, self.engine_names()))
    }

    /// The optional `part` of a puzzle, or an error that says what the lack of it switches off.
    pub(crate) fn require<'a, T>(&self, part: &'a Option<T>, what: &str, needed_by: &str) -> Result<&'a T> {
        part.as_ref()
            .ok_or_else(|| anyhow!("the puzzle `{}` has no {what}, which {needed_by} needs", self.name))
    }

    /// Writes a whole file of `boards`.
    pub(crate) fn write_file<'a>(
        &self,
        boards: impl IntoIterator<Item = &'a Board>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        out.write_all(self.rules.opening().as_bytes())?;
        boards.into_iter().try_for_each(|board| self.rules.write(board, out))?;
        out.write_all(self.rules.closing().as_bytes())
    }

    /// A whole file of `boards`, as text.
    pub(crate) fn text<'a>(&self, boards: impl IntoIterator<Item = &'a Board>) -> String {
        let mut bytes = Vec::new();
        self.write_file(boards, &mut bytes).expect("a vector takes any bytes");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
