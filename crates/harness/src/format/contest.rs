//! What a contest asks of an input.

use std::io::Read;
use std::sync::Arc;

use anyhow::Result;
use gridrace_core::text::{ContestLimits, ReadError};
use gridrace_system::Program;

use crate::Board;

/// The most boards in one input, where the contest has several and states no bound.
pub const MOST_DATASETS: usize = 30;

#[derive(Clone)]
pub struct Contest {
    pub limits: ContestLimits,
    /// The most boards that its programs are given at once.
    pub most_boards: usize,
    /// The file that sets `most_boards`, if one does. A user's input must then keep to it.
    pub bound_file: Option<String>,
    /// Whether one number gives both sides of a board.
    pub is_square: bool,
    pub read_strictly: Arc<ReadStrictly>,
    /// It knows the rules for inputs that the format cannot state.
    pub validator: Option<Program>,
    /// Whether one of the families is a program, which chooses its own sizes.
    pub has_generator: bool,
}

/// Gives the first departure of a named stream from the exact format, or else its number of boards. The boards come
/// too if a validator may need them.
type ReadStrictly = dyn Fn(&str, Box<dyn Read + Send>) -> Result<(u64, Vec<Board>), ReadError> + Send + Sync;

impl Contest {
    pub fn new(limits: ContestLimits, read_strictly: Arc<ReadStrictly>) -> Self {
        let most_boards = if limits.has_datasets() { MOST_DATASETS } else { 1 };
        let (bound_file, validator, is_square, has_generator) = (None, None, false, false);
        Self { limits, most_boards, bound_file, is_square, read_strictly, validator, has_generator }
    }
}
