//! The shortest-path engines that gridrace races.
//!
//! The textbook engines ([`Dijkstra`], [`ZeroOne`], [`Bucket`], [`AStar`] and [`Bidirectional`]) run on any
//! state space. They share their labels and are tuned alike, so that a race compares algorithms and not
//! effort. [`OnSpace`] makes one of them an engine for a puzzle. [`Literal`] and the bitboard engines work
//! on boards directly.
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
mod bidirectional;
mod bitboard;
mod bucket;
mod dijkstra;
mod guided;
mod heap;
mod labels;
mod literal;
mod on_space;
mod vector_level;
mod zero_one;

pub use astar::AStar;
pub use bidirectional::Bidirectional;
pub use bitboard::{CrateBitboard, SlidingBitboard};
pub use bucket::Bucket;
pub use dijkstra::Dijkstra;
pub use guided::Guided;
pub use labels::{Label, Labels};
pub use literal::Literal;
pub use on_space::OnSpace;
pub use vector_level::vector_levels;
pub use zero_one::ZeroOne;
