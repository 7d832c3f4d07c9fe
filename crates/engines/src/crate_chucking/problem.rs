//! What one search is asked, and what it finds.

use gridrace_core::Cell;

use super::costs::LayerCosts;

/// Where the crate stands at first, where it must stand in the end, and the rules.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchProblem {
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) costs: LayerCosts,
    pub(super) repeats: bool,
}

/// The layer on which a search reached its target, and the word of the stand that did it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub(super) layer: u32,
    pub(super) stand: usize,
}
