//! An engine as a user names it: with its heuristic chosen, its parameters set and its types erased.

use std::sync::Arc;

use gridrace_core::{Guarantee, Tally};
use itertools::Itertools;

use super::case::Case;
use super::instance::{LazyInstance, Maker};
use super::limits::SearchLimits;
use super::methods::PuzzleMethods;
use super::parameters::ParameterSpec;
use super::preparation::{Preparations, PreparedMaps};
use super::solver::Solver;

/// Each thread makes its own instance. All of them share what is prepared.
#[derive(Clone)]
pub(crate) struct AnyEngine {
    /// As it was typed.
    pub(crate) name: Arc<str>,
    pub(crate) summary: &'static str,
    /// Such an engine is known to count its work, so a count of 0 means none.
    pub(crate) is_built_in: bool,
    pub(crate) guarantee: Guarantee,
    pub(crate) parameters: Vec<ParameterSpec>,
    pub(crate) make: Maker<dyn Solver>,
    pub(super) preparations: Arc<Preparations>,
}

impl AnyEngine {
    /// False if it is known to need no preparation.
    pub(crate) fn may_prepare(&self) -> bool {
        !self.preparations.are_needless()
    }

    /// Prepares each map of `cases` now, and not at its first query. A failure shows when that query comes.
    pub(crate) fn prepare<'a>(
        &self,
        puzzle: &dyn PuzzleMethods,
        cases: impl Iterator<Item = &'a Case>,
        limits: SearchLimits,
    ) -> PreparedMaps {
        let mut instance = <LazyInstance>::default();
        let has_map = |case: &&Case| self.may_prepare() && puzzle.map_key(&case.board).is_some();
        let prepare = |Case { board, .. }: &Case| {
            let mut run = limits.for_board(puzzle.size(board)).start(Tally::default());
            puzzle
                .map_key(board)
                .zip(instance.run(&self.make, |solver| solver.prepare(board, &mut run)).ok()?)
        };
        // Every query is asked, as `auto` may change to another table within one map.
        PreparedMaps(
            cases.take_while(has_map).filter_map(prepare).unique_by(|(_, map)| Arc::as_ptr(map)).collect(),
        )
    }
}
