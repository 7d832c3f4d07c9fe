//! Cross-checking: every engine on every board, each path replayed, each dispute settled by proof.

mod examiner;
mod finding;
mod judge;
mod survey;

pub(crate) use examiner::{Checker, ExtraChecks};
pub(crate) use finding::{Finding, FindingsFolder};
pub(crate) use judge::BoardCheck;
pub(crate) use survey::{CheckRun, Coverage};
