//! A sample of the lengths that a culprit gave on maps, to tell whether it follows another rule.

use gridrace_core::Cost;
use gridrace_harness::{BoardCheck, BoardFormat, Case, Culprit, Expected, Witness};
use gridrace_system::Context;

/// Of right answers, and of wrong ones. The right ones rule out a rule that fits the wrong ones by chance.
const MOST_OF_A_KIND: usize = 200;
/// The maps of each kind may have this many cells in all.
const MOST_CELLS: usize = 16 << 20;

#[derive(Default)]
struct Kind {
    witnesses: Vec<Witness>,
    cells: usize,
}

#[derive(Default)]
pub(crate) struct Witnesses {
    wrong: Kind,
    right: Kind,
}

impl Witnesses {
    /// Keeps what `culprit` said of `case`, if it is an optimal external engine or a scenario, and there is room.
    pub(super) fn add(
        &mut self,
        format: &BoardFormat,
        culprit: &Culprit,
        case: &Case,
        check: &BoardCheck,
    ) -> Option<()> {
        let unit = format.maps.as_ref()?.unit();
        let is_wrong = check.faults.iter().any(|fault| fault.culprit == *culprit);
        let kind = Some(if is_wrong { &mut self.wrong } else { &mut self.right });
        let kind = kind.filter(|own| own.witnesses.len() < MOST_OF_A_KIND)?;
        let length = match (culprit, &case.expected) {
            (Culprit::Engine(name), _) => {
                check.attempts.iter().find(|own| own.engine == *name && own.is_optimal())?.claim()?.length()
            }
            (Culprit::ExpectedAnswer, Some(Expected::Published(published))) => {
                let length = |cost: &Cost| *cost as f64 / unit as f64;
                published.costs().map(|costs| length(costs.start())..=length(costs.end()))
            }
            _ => return None,
        };
        if !kind.witnesses.last().is_some_and(|last| format.share_a_map(&last.board, &case.board)) {
            (kind.cells < MOST_CELLS).then(|| kind.cells += format.size(&case.board).area())?;
        }
        kind.witnesses.push(Witness { board: case.board.clone(), length });
        Some(())
    }

    /// The wrong ones come first, as they rule out most rules.
    pub(super) fn rule_that_fits(
        &self,
        cx: &Context,
        format: &BoardFormat,
        culprit: &Culprit,
    ) -> Option<String> {
        self.wrong.witnesses.first()?;
        let all = [&self.wrong.witnesses[..], &self.right.witnesses].concat();
        let mut hint = format.maps.as_ref()?.rule_that_fits(cx, &all)?;
        if *culprit == Culprit::ExpectedAnswer {
            hint += "\nA scenario's lengths are checked only under the usual rule.";
        }
        Some(hint)
    }
}
