//! A workload that has been through the cross-check and is held in memory for timing.

use anyhow::Result;
use gridrace_core::Answer;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::checking::{Coverage, Survey};
use crate::game::Racer;
use crate::results::{BoardAnswer, Row, RowStatus, WorkloadRecord};
use crate::workload::{Case, Source, Workload};

pub(crate) struct Checked<'a> {
    pub(crate) workload: &'a Workload,
    /// Each board, with its checked answer unless no engine gave one.
    pub(crate) cases: Vec<(Case, Option<Answer>)>,
    /// Each engine, with what it did in the check.
    pub(crate) entrants: Vec<(Racer, Coverage)>,
}

impl<'a> Checked<'a> {
    /// Checks `workload` on `racers`, which must be the survey's engines for it.
    pub(crate) fn new(workload: &'a Workload, racers: Vec<Racer>, survey: &mut Survey<'_>) -> Result<Self> {
        let mut entrants: Vec<_> = racers.into_iter().map(|racer| (racer, Coverage::default())).collect();
        let mut cases = Vec::new();
        survey.check(workload, |case, examination| {
            cases.push((case.clone(), examination.answer));
            for (engine, (racer, coverage)) in entrants.iter_mut().enumerate() {
                coverage.add(examination, engine, racer);
            }
        })?;
        Ok(Self { workload, cases, entrants })
    }

    pub(crate) fn record(&self, number: u64) -> WorkloadRecord {
        let Workload { game, source, .. } = self.workload;
        let recipe = if let Source::Generated(recipe) = source { Some(recipe) } else { None };
        let hash = |case: &Case| xxh3_64_with_seed(game.text([&case.board]).as_bytes(), case.number);
        WorkloadRecord {
            number,
            puzzle: game.name.to_owned(),
            name: self.workload.name(),
            variant: game.variant.to_string(),
            arguments: self.workload.arguments(),
            family: recipe.map(|recipe| recipe.family.to_owned()),
            size: recipe.map(|recipe| recipe.request.size.to_string()),
            boards: self.cases.len() as u64,
            cells: self.cases.iter().map(|(case, _)| game.rules.size(&case.board).area() as u64).sum(),
            hash: format!(
                "{:016x}",
                self.cases.iter().map(|(case, _)| hash(case)).fold(0, u64::wrapping_add)
            ),
            answers: self
                .cases
                .iter()
                .map(|(case, answer)| BoardAnswer {
                    board: case.number,
                    answer: answer.map(|answer| game.rules.format_answer(answer)),
                })
                .collect(),
        }
    }

    /// An engine's row before it is timed. Only an engine that answered every board rightly will be.
    pub(super) fn row(&self, racer: &Racer, coverage: &Coverage) -> Row {
        let of_all = |count: u64| Some(format!("on {count} of {} boards", self.cases.len()));
        let (status, reason) = match coverage {
            Coverage { wrong: wrong @ 1.., .. } => (RowStatus::Wrong, of_all(*wrong)),
            Coverage { declined: 1.., reason, .. } => (RowStatus::Declined, reason.clone()),
            Coverage { out_of_budget: spent @ 1.., .. } => (RowStatus::OutOfBudget, of_all(*spent)),
            _ => (RowStatus::Timed, None),
        };
        let counters = Some(coverage.counters).filter(|_| status == RowStatus::Timed);
        // An engine that expands states and reports no edge or no queue has no such thing.
        let if_any = |count: u64| Some(count).filter(|&count| count > 0);
        Row {
            puzzle: self.workload.game.name.to_owned(),
            workload: self.workload.name(),
            engine: racer.name.to_string(),
            status,
            reason,
            boards: self.cases.len() as u64,
            expanded: counters.map(|counters| counters.expanded),
            generated: counters.and_then(|counters| if_any(counters.generated)),
            queue_operations: counters.and_then(|counters| if_any(counters.pushes + counters.pops)),
            ..Row::default()
        }
    }
}
