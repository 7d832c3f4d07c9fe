//! Looks for an input on which someone's program fails, and makes it small.
//!
//! [`InputSource`] makes boards, the [`Oracle`] turns them into tests with checked answers, and a [`StressRun`] runs the
//! program on those.

mod draws;
mod evidence;
mod hunt;
mod oracle;
mod report;
mod schedule;
mod shrinking;

pub(crate) use draws::{InputBoards, InputSource, Scale};
pub(crate) use evidence::StressFolder;
pub(crate) use hunt::{JudgedRun, StressResult, StressRun};
pub(crate) use oracle::{Oracle, Test};
pub(crate) use report::StressReport;
pub(crate) use schedule::InputSchedule;
