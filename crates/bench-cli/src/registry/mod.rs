//! The library's front door: it collects puzzles, engines and families, and runs the command line on them.

mod lists;

use std::ffi::OsString;
use std::marker::PhantomData;
use std::process::ExitCode;

use gridrace_core::{Engine, Heuristic, Puzzle, Search};
use gridrace_gen::Family;

use gridrace_harness::{Catalog, EngineEntry, PuzzleEntry, erased_family};
use gridrace_race::{Nonconformance, conformance};
use gridrace_system::{Context, Host};
use lists::NamedSearch;

use crate::builtin::{self, BuiltInPuzzles};
use crate::cli;
pub use lists::{PuzzleList, SearchList};

/// The puzzles, engines and families that a command line offers.
///
/// The type parameters list the puzzles and the added searches, so that each search is compiled for each
/// puzzle's space whichever was added first. A function that builds a registry can return
/// `Registry<impl PuzzleList, impl SearchList>`.
///
/// # Names
/// What you add replaces a built-in puzzle, engine, heuristic or family of the same name, so no later release
/// can take a name from you. `auto`, the proof and the `literal` that judges other engines stay built in.
///
/// A flag means one thing in every command. If a puzzle's flag has the name of a built-in one, every command ends
/// with an error that says so.
///
/// # Panics
/// Each method that adds something panics if the puzzle that it is for is not registered, or if its name:
/// - is not made of letters, digits, `-`, `_`, `.`, `+` and `:`;
/// - was added before;
/// - is the engine `auto`, the family `mixed`, or the flag `puzzle` or `help`.
pub struct Registry<Puzzles = BuiltInPuzzles, Searches = ()> {
    catalog: Catalog,
    searches: Searches,
    puzzles: PhantomData<Puzzles>,
}

impl Registry {
    /// The built-in puzzles, with their engines and families.
    pub fn new() -> Self {
        Self { catalog: builtin::catalog(), searches: (), puzzles: PhantomData }
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl<Puzzles: PuzzleList, Searches: SearchList> Registry<Puzzles, Searches> {
    /// Adds a puzzle. It gets every search that is added, before or after.
    pub fn puzzle<P: Puzzle>(mut self, entry: PuzzleEntry<P>) -> Registry<(Puzzles, P), Searches> {
        self.catalog.add(entry.with(|entry| self.searches.add_to::<P>(entry)));
        Registry { catalog: self.catalog, searches: self.searches, puzzles: PhantomData }
    }

    /// Adds a search as an engine of every puzzle, alone and as `NAME:HEURISTIC`. `summary` is its line in `list`.
    pub fn search<S: Search>(
        mut self,
        name: &'static str,
        summary: &'static str,
    ) -> Registry<Puzzles, (Searches, NamedSearch<S>)> {
        let search = NamedSearch(name, summary, PhantomData);
        Puzzles::add_search(&mut self.catalog, &search);
        Registry { catalog: self.catalog, searches: (self.searches, search), puzzles: PhantomData }
    }

    /// Adds an engine to the puzzle `P`.
    pub fn engine<P: Puzzle, E: Engine<P>>(mut self, name: &'static str, summary: &'static str) -> Self {
        self.catalog.entry_of::<P>(Puzzles::COUNT).add_engine(EngineEntry::engine::<P, E>(name, summary));
        self
    }

    /// Adds a heuristic to the puzzle `P`, for any search as `SEARCH:NAME`. `astar:NAME` joins its engines.
    pub fn heuristic<P: Puzzle, H: Heuristic<P> + Default>(
        mut self,
        name: &'static str,
        summary: &'static str,
    ) -> Self {
        self.catalog.entry_of::<P>(Puzzles::COUNT).add_heuristic::<P, H>(name, summary);
        self
    }

    /// Adds a family to the puzzle `P`.
    pub fn family<P: Puzzle>(mut self, family: Family<P::Board>) -> Self {
        self.catalog.entry_of::<P>(Puzzles::COUNT).add_family(erased_family(family));
        self
    }

    /// Runs the command line on the arguments of the process.
    pub fn main(self) -> ExitCode {
        self.run(std::env::args_os())
    }

    /// Runs the command line on `arguments`, of which the first is the program's name.
    ///
    /// To run programs, gridrace starts the current executable again with arguments of its own. The
    /// commands that do so work only if those reach this function, as they do through [`main`](Self::main).
    pub fn run(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let executable = std::env::current_exe().unwrap_or_default();
        self.run_as(vec![executable.into()], arguments.into_iter().map(Into::into).collect()).into()
    }

    /// As [`run`](Self::run), in a process that is started again by the command `launcher`.
    #[doc(hidden)]
    pub fn run_as(self, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        cli::run(self.catalog, launcher, arguments)
    }

    /// Holds `engine` to the suite that every built-in engine passes, on each puzzle that has it: the
    /// samples, small boards against `literal`, and sizes round word and tile boundaries, under each rule
    /// variant and at each vector level of this machine. Every answer is proved and every path replayed.
    ///
    /// `engine` may have a heuristic and parameters, and is held to its guarantee. Gives the number of boards that
    /// it answered. Progress shows on a terminal.
    pub fn conformance(&self, engine: &str) -> Result<u64, Nonconformance> {
        Ok(conformance(&showing_progress(), &self.catalog, None, engine)?)
    }

    /// As [`conformance`](Self::conformance), on one puzzle.
    pub fn conformance_on(&self, puzzle: &str, engine: &str) -> Result<u64, Nonconformance> {
        Ok(conformance(&showing_progress(), &self.catalog, Some(puzzle), engine)?)
    }
}

fn showing_progress() -> Context {
    Context::new(Host { shows_progress: true, ..Host::default() })
}
