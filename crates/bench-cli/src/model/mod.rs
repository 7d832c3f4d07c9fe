//! Puzzles, engines and boards, as the later layers see them.
//!
//! A [`PuzzleEntry`] is a puzzle as it was registered. With the user's flags applied and its types erased it
//! becomes an [`AnyPuzzle`]. A [`Workload`] is a set of boards of one of those.

mod auto;
mod board;
mod case;
mod catalog;
mod claim;
mod engine;
mod engine_entry;
mod engine_set;
mod entry;
mod extras;
mod flag;
mod guarantees;
mod helper;
mod heuristic;
mod instance;
mod invocation;
mod limits;
mod map_methods;
mod maps;
mod methods;
mod names;
mod output_checker;
mod outside;
mod parameters;
mod preparation;
mod problem;
mod problem_file;
mod problem_puzzle;
mod prover;
mod puzzle;
mod replay;
mod selection;
mod solver;
mod valid_size;
mod workload;

pub(crate) use auto::Repays;
pub(crate) use board::Board;
pub(crate) use case::{Case, Cases, Expected};
pub(crate) use catalog::Catalog;
pub(crate) use claim::{Claim, Precision};
pub(crate) use engine::AnyEngine;
pub(crate) use engine_set::{AUTO, unknown_engine};
pub(crate) use entry::AnyEntry;
pub use entry::PuzzleEntry;
pub use extras::KattisPackage;
pub(crate) use extras::{MOST_DATASETS, Misreadings};
pub use flag::Flag;
pub(crate) use flag::{BUILT_IN_PREFIX, FlagSettings, FlagSpec, VARIANT_NOT_ASKED_FOR, refuse_unused};
pub(crate) use guarantees::{contradict, is_refuted, printed_cost_keeps};
pub(crate) use helper::HELPER_TIME;
pub(crate) use instance::{LazyInstance, PerThread};
pub(crate) use invocation::Invocation;
pub(crate) use limits::SearchLimits;
pub(crate) use map_methods::MapMethods;
pub(crate) use maps::save_map_beside;
pub(crate) use names::{RegisteredName, ensure_plain, unknown};
pub(crate) use output_checker::{Convention, Opinion, OutputChecker};
pub(crate) use outside::{Breakdown, Exchange, NoAnswer, OutsideEngine, Transcript};
pub(crate) use parameters::{ParameterSpec, without_settings};
pub(crate) use preparation::{MapCosts, PreparedMaps};
pub(crate) use problem::{GENERATOR, Problem, ValidatorCrash, ends_in};
pub(crate) use problem_file::read_problem;
pub(crate) use prover::{Proof, Prover};
pub(crate) use puzzle::{AnyPuzzle, Judges, Truth};
pub(crate) use replay::{LONGEST_REPLAY, ReplayResult, Replayed, replay};
pub(crate) use selection::{BoardSelection, DefaultFamilies, EngineSelection, FamilySelection};
pub(crate) use solver::Solver;
pub(crate) use valid_size::{ValidSizes, ensure_allowed};
pub(crate) use workload::{
    ALL, AnswerFile, Batch, BoardFile, Buckets, Excerpt, MIXED, RECOGNITION_BYTES, Recipe, STANDARD_INPUT,
    Shard, Source, Workload, batches, draw_board, family_names, files_in, input_name, open_input, puzzle_in,
    read_text, recognize,
};
