//! The shortest-path engines that gridrace races.
//!
//! The textbook engines ([`Dijkstra`], [`ZeroOne`], [`Bucket`], [`AStar`] and [`Bidirectional`]) and those of the
//! papers ([`WeightedAStar`], [`Greedy`], [`Mm`], [`Nbs`] and [`Bae`]) run on any state space. They share their
//! [`Labels`], and the [`Heap`] where they need one, and are tuned alike, so that a race compares algorithms and not
//! effort. [`OnSpace`] makes one of them an engine for a puzzle, and [`Guided`] gives it a heuristic such as
//! [`Landmarks`].
//!
//! [`Literal`], the bitboard engines, and those for Moving AI maps ([`Jps`], [`Subgoals`] and [`Transit`]) work on
//! boards directly.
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

mod astar;
mod bae;
mod best_first;
mod bidirectional;
mod bitboard;
mod bucket;
mod dijkstra;
mod dijkstra_queue;
mod greedy;
mod guided;
mod heap;
mod labels;
mod landmarks;
mod literal;
mod mm;
mod must_expand;
mod nbs;
mod octile;
mod on_space;
mod two_ends;
mod vector_level;
mod wastar;
mod zero;
mod zero_one;

pub use astar::AStar;
pub use bae::Bae;
pub use bidirectional::Bidirectional;
pub use bitboard::{CrateBitboard, SlidingBitboard};
pub use bucket::Bucket;
pub use dijkstra::Dijkstra;
pub use greedy::Greedy;
pub use guided::Guided;
pub use heap::Heap;
pub use labels::{Label, Labels};
pub use landmarks::Landmarks;
pub use literal::Literal;
pub use mm::Mm;
pub use must_expand::must_expand;
pub use nbs::Nbs;
pub use octile::{Jps, Subgoals, Transit};
pub use on_space::OnSpace;
pub use vector_level::vector_levels;
pub use wastar::WeightedAStar;
pub use zero::Zero;
pub use zero_one::ZeroOne;
