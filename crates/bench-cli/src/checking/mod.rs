//! Cross-checking: every engine on every board, each path replayed, each dispute settled by proof.

mod examiner;
mod finding;
mod judge;
mod survey;

pub(crate) use examiner::{Examiner, Rigour};
pub(crate) use finding::{Finding, FindingsFolder};
pub(crate) use judge::Examination;
pub(crate) use survey::{Coverage, Survey};
