//! The inputs of a user's own problem, whose format is known only at run time.
//!
//! An [`InputFormat`] is a syntax tree. Reading, writing, checking and building an input are each one walk over it.
//!
//! This module serves the other gridrace crates, and is no part of the promised API.

mod board;
mod cells;
mod check;
mod choices;
mod expression;
mod format;
mod interval;
mod parser;
mod reader;
mod writer;

pub use board::{Field, Grid, ProblemBoard, ValueGrid};
pub use cells::{CellKind, Cells, FreeLetters, Letters};
pub use check::Breach;
pub use choices::{Choices, Obstacle, Unknown};
pub use expression::{Expression, Formula, Operator};
pub use format::{Framing, InputFormat, Position, Shape, Statement, Variable};
pub use interval::Interval;
pub use parser::Names;
