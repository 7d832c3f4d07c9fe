//! Whether an engine counts its work, and how many digits it prints. One workload may be too small to show either, so
//! both are judged over the whole run.

use std::collections::BTreeSet;

use gridrace_harness::Precision;
use serde::{Deserialize, Serialize};

use crate::{Coverage, Results, RowStatus, is_too_coarse};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EngineReporting {
    /// False for a plug-in that has reported no work so far.
    counts_work: bool,
    /// The ways in which an external engine has printed its lengths.
    precisions: BTreeSet<Precision>,
}

impl EngineReporting {
    pub(crate) fn observe(&mut self, coverage: &Coverage) {
        self.counts_work |= !coverage.counts_nothing();
        self.precisions.extend(coverage.precisions());
    }
}

impl Results {
    /// Takes out the counts of engines that count nothing, and the doubts about lengths that had enough digits.
    pub(crate) fn apply_reporting(&mut self) {
        self.set_unknown_counts(None);
        let Some(resume) = &self.resume else { return };
        for row in &mut self.results {
            if resume.reporting.get(&row.engine).is_some_and(|own| !is_too_coarse(&own.precisions)) {
                row.coarse_lengths = 0;
            }
        }
    }

    /// Sets `expanded` in the rows of the engines that have counted nothing so far.
    pub(crate) fn set_unknown_counts(&mut self, expanded: Option<u64>) {
        let Some(resume) = &self.resume else { return };
        let set = |engine: &String, status, count: &mut Option<u64>| {
            if status == RowStatus::Timed && resume.reporting.get(engine).is_some_and(|own| !own.counts_work)
            {
                *count = expanded;
            }
        };
        for row in &mut self.results {
            set(&row.engine, row.status, &mut row.expanded);
            row.common.iter_mut().for_each(|own| set(&own.engine, own.status, &mut own.expanded));
        }
        self.per_board.iter_mut().for_each(|row| set(&row.engine, row.status, &mut row.expanded));
    }
}
