//! A search for the board with the highest score.

mod objective;

pub(crate) use objective::Objective;
