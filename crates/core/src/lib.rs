//! What gridrace knows about puzzles: grids, rules, file formats and proofs.
//!
//! A [`Puzzle`] is stated twice. Its literal rules follow the statement word for word and are plainly right.
//! Its [`Space`] is the compact graph that engines search. Engines that share a space share its bugs, so
//! [`Replay`] checks every path against the literal rules, [`proof`] shows that no path is cheaper, and
//! [`audit`] checks the space against itself.
//!
//! A puzzle whose states are too many to number gives a [`PackedSpace`], and [`Stored`] makes a space of that.
//!
//! An engine implements [`Search`] to run on any space, or [`Engine`] to serve one puzzle.

pub mod audit;
mod engine;
mod geometry;
mod grid;
mod guarantee;
mod observer;
mod outcome;
mod packed;
mod parameter;
mod prepared;
#[doc(hidden)]
pub mod problem;
pub mod proof;
mod puzzle;
pub mod puzzles;
mod replay;
mod run;
mod sketch;
mod space;
pub mod text;
mod walk;

pub use engine::{Engine, Heuristic, Search};
pub use geometry::{Cell, Direction, Size};
pub use grid::BitGrid;
pub use guarantee::Guarantee;
pub use observer::{Counters, Observer, Quiet, Tally};
pub use outcome::{Answer, Cost, Outcome, Stop};
pub use packed::{PackedSpace, Stored};
pub use parameter::Parameter;
pub use prepared::{Preparation, Prepared, TableFiles};
pub use puzzle::{Puzzle, Sink};
pub use replay::{PathFault, Replay};
pub use run::{Budget, Run, VectorLevel};
pub use sketch::{Flaw, GridBoard, GridFormat, Mark, Sketch};
pub use space::{Shape, Space, State};
pub use walk::Walk;
