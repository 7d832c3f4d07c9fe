//! The engine `auto`: the fastest that suits a board and accepts it.

use std::sync::Arc;

use gridrace_core::{Outcome, Quiet, Run, Stop, Tally};
use itertools::Itertools;

use crate::{
    Board, BreakEven, EngineEntry, Inclusion, ReplayResult, Replayed, Rules, Solver, TableSlot, Visitor,
};

pub const AUTO: &str = "auto";

/// What `auto` tries, fastest first. All are optimal.
pub(crate) const AUTO_ORDER: [&str; 8] =
    ["bitboard", "hubs", "transit", "subgoals", "astar:landmarks", "astar", "bucket", "dijkstra"];

/// `auto` over `engines`, in their order. Its instances share what they prepare.
pub(crate) fn auto<'a>(
    engines: impl Iterator<Item = &'a EngineEntry>,
    rules: &Arc<dyn Rules>,
) -> EngineEntry {
    let choices = engines.map(|own| (own.under(rules, &own.name, None).make, own.break_even)).collect_vec();
    let may_prepare = choices.iter().any(|(_, break_even)| break_even.is_some());
    let make = move |rules: &dyn Rules, _, _| {
        let candidates = choices.iter().map(|(make, break_even)| (make(), break_even.map(|new| new(rules))));
        Box::new(FirstThatAccepts(candidates.collect())) as _
    };
    let mut entry = EngineEntry::new(AUTO, "The fastest engine that accepts the board", Arc::new(make));
    (entry.inclusion, entry.is_built_in, entry.may_prepare) = (Inclusion::Unlisted, true, may_prepare);
    entry
}

/// An engine, and its test if it prepares anything.
type Candidate = (Box<dyn Solver>, Option<BreakEven>);

/// Tries each engine that suits a board until one does not decline. If all do, the last one's reason stands.
struct FirstThatAccepts(Vec<Candidate>);

impl FirstThatAccepts {
    fn suited_to<'a>(&'a mut self, board: &'a Board) -> impl Iterator<Item = &'a mut Candidate> {
        self.0.iter_mut().filter_map(|own| own.1.as_mut().is_none_or(|test| test(board)).then_some(own))
    }

    fn try_each(&mut self, board: &Board, mut solve: impl FnMut(&mut dyn Solver) -> Outcome) -> Outcome {
        let mut outcome = None;
        for (solver, break_even) in self.suited_to(board) {
            match outcome.insert(solve(solver.as_mut())) {
                Err(Stop::Declined(_)) => {}
                // A budget that is too small for a preparation may still do for each query.
                Err(Stop::OutOfBudget) if break_even.is_some() && !solver.is_prepared() => {}
                _ => break,
            }
        }
        outcome.unwrap_or_else(|| Err(Stop::declined("there is no engine")))
    }
}

impl Solver for FirstThatAccepts {
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome {
        self.try_each(board, |solver| solver.solve(board, run))
    }

    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome {
        self.try_each(board, |solver| solver.count(board, run))
    }

    fn replay(&mut self, board: &Board, run: &mut Run<Tally>, visit: Option<&mut Visitor>) -> ReplayResult {
        let (mut path, mut visit) = (Replayed::NoPath, visit);
        let outcome = self.try_each(board, |solver| {
            let outcome;
            (outcome, path) = solver.replay(board, run, visit.as_deref_mut());
            outcome
        });
        (outcome, path)
    }

    fn prepare(&mut self, board: &Board, run: &mut Run<Tally>) -> Option<Arc<TableSlot>> {
        self.suited_to(board).find_map(|(solver, _)| solver.prepare(board, run))
    }

    fn can_be_kept(&self) -> bool {
        self.0.iter().all(|(solver, _)| solver.can_be_kept())
    }

    fn memory(&self) -> usize {
        self.0.iter().map(|(solver, _)| solver.memory()).sum()
    }
}
