//! Says who is wrong.
//!
//! A [`CrossCheck`] finds a board's right answer from the evidence of several engines and a proof. [`judge`] holds
//! any other run to the right answers: that of an engine, a build or a program.

mod attempt;
mod board_gaps;
mod comparison;
mod cross_check;
mod evidence;
mod fault;
mod output_checker;
mod run;
mod search_counts;
mod test;

pub use self::{
    attempt::*, board_gaps::*, comparison::*, cross_check::*, evidence::*, fault::*, output_checker::*,
    run::*, search_counts::*, test::*,
};
