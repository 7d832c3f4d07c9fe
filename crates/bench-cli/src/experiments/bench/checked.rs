//! A workload that has been through the cross-check and is held in memory for timing.

use anyhow::Result;
use gridrace_core::Answer;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::experiments::check::{BoardCheck, CheckRun, Coverage};
use crate::model::{AnyEngine, Case, Source, Workload};
use crate::records::{BoardAnswer, BoardRow, Row, RowStatus, WorkloadRecord};

pub(crate) struct CheckedWorkload<'a> {
    pub(crate) workload: &'a Workload,
    /// Each board, with its checked answer unless no engine gave one.
    pub(crate) cases: Vec<(Case, Option<Answer>)>,
    /// Each engine, with what it did in the check.
    pub(crate) entrants: Vec<(AnyEngine, Coverage)>,
    /// Each board as a workload of its own, if that was asked for.
    pub(crate) alone: Vec<CheckedWorkload<'a>>,
}

impl<'a> CheckedWorkload<'a> {
    /// Checks `workload` on `racers`, which must be the survey's engines for it.
    pub(crate) fn new(
        workload: &'a Workload,
        racers: &[AnyEngine],
        survey: &mut CheckRun<'_>,
        per_board: bool,
    ) -> Result<Self> {
        let empty = || Self {
            workload,
            cases: Vec::new(),
            entrants: racers.iter().map(|racer| (racer.clone(), Coverage::default())).collect(),
            alone: Vec::new(),
        };
        let mut whole = empty();
        survey.check(workload, |case, examination| {
            whole.add(case, examination);
            if per_board {
                let mut board = empty();
                board.add(case, examination);
                whole.alone.push(board);
            }
        })?;
        Ok(whole)
    }

    fn add(&mut self, case: &Case, examination: &BoardCheck) {
        self.cases.push((case.clone(), examination.answer));
        for (engine, (racer, coverage)) in self.entrants.iter_mut().enumerate() {
            coverage.add(examination, engine, racer);
        }
    }

    /// A row of one of [`alone`](Self::alone), as the row of its board.
    pub(crate) fn board_row(&self, row: Row) -> BoardRow {
        let ((case, answer), rules) = (&self.cases[0], &self.workload.game.rules);
        BoardRow {
            puzzle: row.puzzle,
            workload: row.workload,
            board: case.number,
            size: rules.size(&case.board).to_string(),
            answer: answer.map(|answer| rules.format_answer(answer)),
            engine: row.engine,
            status: row.status,
            timed_by: row.timed_by,
            median_ns: row.median_ns,
            low_ns: row.low_ns,
            high_ns: row.high_ns,
            expanded: row.expanded,
            generated: row.generated,
            queue_operations: row.queue_operations,
        }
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
    pub(super) fn row(&self, racer: &AnyEngine, coverage: &Coverage) -> Row {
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
            status,
            reason,
            expanded: counters.map(|counters| counters.expanded),
            generated: counters.and_then(|counters| if_any(counters.generated)),
            queue_operations: counters.and_then(|counters| if_any(counters.pushes + counters.pops)),
            ..self.blank_row(racer.name.to_string())
        }
    }

    pub(super) fn blank_row(&self, engine: String) -> Row {
        let (puzzle, workload) = (self.workload.game.name.to_owned(), self.workload.name());
        Row { puzzle, workload, engine, boards: self.cases.len() as u64, ..Row::default() }
    }
}
