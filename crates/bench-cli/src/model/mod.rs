//! Puzzles, engines and boards, as the later layers see them.
//!
//! A [`PuzzleEntry`] is a puzzle as it was registered. With the user's flags applied and its types erased it
//! becomes an [`AnyPuzzle`]. A [`Workload`] is a set of boards of one of those.

mod board;
mod catalog;
mod contest;
mod dyn_engine;
mod engine;
mod entry;
mod extras;
mod flag;
mod invocation;
mod kattis;
mod limits;
mod names;
mod prover;
mod puzzle;
mod replay;
mod rules;
mod selection;
mod solver;
mod variant;
mod worker;
mod workload;

pub(crate) use board::Board;
pub(crate) use catalog::Catalog;
pub(crate) use contest::{MOST_DATASETS, boards_per_input};
pub(crate) use engine::{AUTO, AnyEngine, LITERAL};
pub(crate) use entry::AnyEntry;
pub use entry::PuzzleEntry;
pub use flag::Flag;
pub(crate) use flag::{BUILT_IN_PREFIX, FlagSpec};
pub(crate) use invocation::Invocation;
pub use kattis::KattisPackage;
pub(crate) use kattis::Misreadings;
pub(crate) use limits::SearchLimits;
pub(crate) use names::Registered;
pub(crate) use prover::{Proof, Prover};
pub(crate) use puzzle::AnyPuzzle;
pub(crate) use replay::{LONGEST_REPLAY, Replayed};
pub(crate) use selection::{BoardSelection, Defaults, EngineSelection, FamilySelection};
pub(crate) use solver::Solver;
pub(crate) use variant::Variant;
pub(crate) use worker::{PerThread, Worker};
pub(crate) use workload::{
    ALL, Batch, BoardFile, Case, Cases, Expected, RECOGNITION_BYTES, Recipe, STANDARD_INPUT, Shard, Source,
    Workload, batches, family_names, files_and_puzzle, files_in, puzzle_in, recognize,
};
