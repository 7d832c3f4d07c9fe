//! What every experiment needs: boards, engines, a source of right answers, the judge, and a way to time a run.
//!
//! Three ideas carry it. A [`BoardFormat`] reads, writes, generates and edits one kind of input. An [`AnyPuzzle`] adds
//! the rules and the engines. A [`Task`] pairs a format with a source of answers, which is a proof for a puzzle, and a
//! reference program for a user's own problem.
//!
//! Each module uses only those before it: `names`, `verdict`, `format`, `engine`, `puzzle`, `external`, `judge`,
//! `timing`, `task`, `workload`, `selection`, `findings`, `scene`, `evolution`.

#![allow(missing_docs, reason = "only gridrace's own crates use this one")]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod engine;
mod evolution;
mod external;
mod findings;
mod format;
mod judge;
mod names;
mod puzzle;
mod scene;
mod selection;
mod task;
mod timing;
mod verdict;
mod workload;

pub use self::{
    engine::*, evolution::*, external::*, findings::*, format::*, judge::*, names::*, puzzle::*, scene::*,
    selection::*, task::*, timing::*, verdict::*, workload::*,
};
