//! All that is registered for a puzzle besides its rules and its engines.

use std::sync::Arc;

use gridrace_core::{GridFormat, Size, Sketch};
use gridrace_gen::{Editor, Enumeration, Family};

use super::board::Board;
use super::contest::Contest;
use super::flag::FlagSpec;
use super::kattis::KattisPackage;
use super::names::Registered;
use super::variant::Variant;

/// [`PuzzleEntry`](crate::PuzzleEntry) documents each part.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub(crate) summary: &'static str,
    pub(crate) flags: Vec<FlagSpec>,
    /// What a plug-in registered in place of something built in.
    pub(crate) replacements: Vec<Registered>,
    pub(crate) families: Vec<Family<Board>>,
    pub(crate) test_families: Vec<Family<Board>>,
    pub(crate) usual_size: Size,
    pub(crate) longest_side: usize,
    pub(crate) tested_variants: Vec<Variant>,
    pub(crate) benchmark_variants: Vec<Variant>,
    /// The text of the boards, and of their answers.
    pub(crate) samples: Vec<(&'static str, &'static str)>,
    pub(crate) editor: Option<Arc<dyn Editor<Board>>>,
    pub(crate) enumeration: Option<Enumeration<Board>>,
    pub(crate) drawing: Option<Drawing>,
    pub(crate) contest: Option<Contest>,
    pub(crate) kattis: Option<KattisPackage>,
}

#[derive(Clone)]
pub(crate) struct Drawing {
    pub(crate) format: GridFormat,
    pub(crate) sketch: Arc<dyn Fn(&Board) -> Sketch + Send + Sync>,
}
