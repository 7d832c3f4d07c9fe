//! The shortest-path engines that gridrace races.
//!
//! To find paths on a grid of costs, use [`Pathfinder`], which chooses among them.
//!
//! The textbook engines ([`Dijkstra`], [`ZeroOne`], [`Bucket`], [`AStar`] and [`Bidirectional`]) and those of the
//! papers ([`WeightedAStar`], [`Greedy`], [`Mm`], [`Nbs`] and [`Bae`]) run on any state space. They share their
//! [`Labels`] and their queues, and are tuned alike, so that a race compares algorithms and not
//! effort. [`OnSpace`] makes one of them an engine for a puzzle, and [`Guided`] gives it a heuristic such as
//! [`Landmarks`].
//!
//! [`IdaStar`] runs on any space too, and stores no state.
//!
//! [`Literal`], the bitboard engines, [`Fifteen`], and those for Moving AI maps ([`Jps`], [`Subgoals`], [`Transit`] and
//! [`Hubs`]) work on boards directly.
//!
//! ```
//! use gridrace_core::puzzles::crate_chucking::CrateChucking;
//! use gridrace_core::{Answer, Engine, Puzzle, Run, text::Input};
//! use gridrace_engines::{AStar, OnSpace};
//!
//! let puzzle = CrateChucking::default();
//! let board = puzzle.read(Input::text("2 3\nS..\nE..\n")).next().unwrap()?.board;
//! let outcome = OnSpace::<_, AStar>::default().solve(&puzzle, &board, &mut Run::default(), None);
//! assert_eq!(outcome, Ok(Answer::Solved(6)));
//! # Ok::<(), gridrace_core::text::ReadError>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

mod crate_chucking;
mod generic;
mod heuristics;
mod literal;
mod must_expand;
mod octile;
mod on_space;
mod pathfinder;
mod sliding;
mod storage;
mod tiles;
mod vector_level;

pub use crate_chucking::CrateBitboard;
pub use generic::{
    AStar, Bae, Bidirectional, Bucket, Dijkstra, Greedy, IdaStar, Mm, Nbs, WeightedAStar, ZeroOne,
};
pub use heuristics::{Guided, Landmarks, Zero};
pub use literal::Literal;
pub use must_expand::must_expand;
pub use octile::{Hubs, Jps, Subgoals, Transit, break_even};
pub use on_space::OnSpace;
pub use pathfinder::{Diagonals, GridError, GridRules, Path, Pathfinder, StepCost};
pub use sliding::SlidingBitboard;
pub use storage::{Heap, Label, Labels};
pub use tiles::{Fifteen, LinearConflict, PatternDatabase};
pub use vector_level::vector_levels;
