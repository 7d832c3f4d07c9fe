//! The regression gate: is NEW as right as OLD, and as fast?

mod build_timer;
mod comparison;
mod executable;
mod external;
mod paired;
mod paired_run;
mod ratio;
mod row_verdict;
mod saved;
mod sides;

pub(crate) use self::build_timer::*;
pub use self::{
    comparison::*, executable::*, external::*, paired::*, paired_run::*, ratio::*, row_verdict::*, saved::*,
    sides::*,
};
