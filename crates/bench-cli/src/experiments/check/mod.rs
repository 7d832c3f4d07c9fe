//! Cross-checking: every engine on every board, each path replayed, each dispute settled by proof.

mod checker;
mod fault_group;
mod history;
mod judge;
mod run;
mod shrinking;

pub(crate) use checker::{CheckPlan, Checker};
pub(crate) use judge::BoardCheck;
pub(crate) use run::CheckRun;
