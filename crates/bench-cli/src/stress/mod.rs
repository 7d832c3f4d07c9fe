//! Looks for an input on which someone's program fails, and makes it small.
//!
//! [`Draws`] makes boards, the [`Oracle`] turns them into tests with checked answers, and a [`Hunt`] runs the
//! program on those.

mod draws;
mod evidence;
mod hunt;
mod oracle;
mod report;
mod schedule;
mod shrinking;

pub(crate) use draws::{Draw, Draws, Scale};
pub(crate) use evidence::Evidence;
pub(crate) use hunt::{Haul, Hunt, Trial};
pub(crate) use oracle::{Oracle, Test};
pub(crate) use report::Report;
pub(crate) use schedule::Schedule;
