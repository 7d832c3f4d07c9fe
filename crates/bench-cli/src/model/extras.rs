//! What only some puzzles have.

use std::sync::Arc;

use gridrace_core::{GridFormat, Size, Sketch};
use gridrace_gen::{Editor, Enumeration, Family};

use super::board::Board;
use super::contest::Contest;
use super::kattis::KattisPackage;
use super::variant::Variant;

/// The optional parts of a puzzle. [`PuzzleEntry`](crate::PuzzleEntry) documents each.
#[derive(Clone)]
pub(crate) struct Extras {
    pub(crate) summary: &'static str,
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

impl Extras {
    pub(crate) fn new(summary: &'static str) -> Self {
        Self {
            summary,
            families: Vec::new(),
            test_families: Vec::new(),
            usual_size: Size::square(30),
            longest_side: 4096,
            tested_variants: Vec::new(),
            benchmark_variants: Vec::new(),
            samples: Vec::new(),
            editor: None,
            enumeration: None,
            drawing: None,
            contest: None,
            kattis: None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Drawing {
    pub(crate) format: GridFormat,
    pub(crate) sketch: Arc<dyn Fn(&Board) -> Sketch + Send + Sync>,
}
