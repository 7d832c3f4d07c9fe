//! Boards of one workload that have been through the cross-check and are held in memory for timing.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::{Answer, Cell, Stop};
use gridrace_harness::{
    AnyEngine, Attempt, BoardCheck, BoardFormat, BoardGaps, Case, ExternalEngine, Fault, HeldTables,
    TableCosts, Task, Test, VARIANT_NOT_ASKED_FOR, Workload,
};
use gridrace_system::{Context, Program, unless_stopped};
use itertools::{Itertools, chain};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    BoardAnswer, BoardRow, CheckRun, Coverage, PreparedMap, Results, Row, RowStatus, TimedRows, Totals,
    WorkloadRecord, add_break_even, add_costs, sum_of_hashes,
};

/// The index of all the boards among the [parts](CheckedWorkload::parts).
pub(crate) const WHOLE: usize = 0;

/// Some result, and the fault that showed meanwhile.
pub(crate) type WithFault<T> = (T, Option<Fault>);

#[derive(Clone)]
pub(crate) struct CheckedWorkload<'a> {
    pub workload: &'a Workload,
    pub cases: Vec<Case>,
    pub engines: Arc<[AnyEngine]>,
    pub external: &'a [ExternalEngine],
    /// What each of `engines`, and then of `external`, did in the check.
    pub coverage: Vec<Coverage>,

    gaps: BoardGaps,
    /// Each board as a workload of its own, if that was asked for.
    single_boards: Vec<CheckedWorkload<'a>>,
    /// Otherwise, once an engine has run out of budget: the boards on which none did, so that all can be compared there.
    common: Option<Box<CheckedWorkload<'a>>>,
    /// In the order of `coverage`, and empty unless the preparation was timed.
    preparation_costs: Vec<TableCosts>,
    /// Held so that no map is prepared again for the timing.
    tables: Vec<HeldTables>,
    /// The tests that a reference answered, where no engine gives the answers. There are none if it failed.
    reference_tests: Vec<Test>,
}

impl<'a> CheckedWorkload<'a> {
    /// With no board yet. If it is to be `timed`, the engines prepare the maps of all the workload's `cases`.
    pub(crate) fn prepared(
        workload: &'a Workload,
        run: &mut CheckRun<'a>,
        cases: &[Case],
        timed: bool,
    ) -> Result<Self> {
        if workload.task.puzzle.is_none() {
            return Ok(Self::empty(workload));
        }
        let (engines, external): (Arc<[_]>, _) =
            (run.engines.of(&workload.task).into(), run.engines.external);
        let linked = engines.iter().map(|own| (&own.name, own.guarantee));
        let cover = |(name, guarantee): (&Arc<str>, _)| {
            let mut coverage = Coverage::new(String::new(), name, guarantee);
            coverage.totals.is_required = run.requires(workload, name);
            coverage
        };
        let coverage =
            linked.chain(external.iter().map(|own| (&own.name, own.guarantee))).map(cover).collect();
        let mut blank = Self { coverage, engines: engines.clone(), external, ..Self::empty(workload) };

        // Preparation is timed, so it goes before the check, with nothing else running.
        if timed {
            let (cases, format, limits) = (cases.iter().collect_vec(), workload.format(), run.plan.limits);
            blank.tables.extend(engines.iter().map(|engine| engine.prepare(&*format.syntax, &cases, limits)));
            let asked = external.iter().map(|own| own.prepare(format, &cases, limits.budget.timeout));
            blank.preparation_costs.extend(blank.tables.iter().map(HeldTables::costs).chain(asked));
        }
        run.start(workload)?;
        Ok(blank)
    }

    /// Checks `cases` and adds them, until the user interrupts.
    pub(crate) fn check(&mut self, run: &mut CheckRun<'a>, cases: &[Case], per_board: bool) -> Result<()> {
        let (workload, coverage) = (self.workload, self.coverage.iter().map(Coverage::blank).collect());
        let empty = Self {
            coverage,
            engines: self.engines.clone(),
            external: self.external,
            ..Self::empty(workload)
        };
        let cases: Vec<_> = cases.iter().cloned().map(Ok).collect();
        run.check(workload, Box::new(cases.into_iter()), &mut |case, check| {
            let is_out_of_budget =
                |own: &Attempt| matches!(&own.outcome, Ok(Err(stop)) if !matches!(stop, Stop::Declined(_)));
            if per_board {
                self.single_boards.push_mut(empty.clone()).add(case, check);
            } else if !check.attempts.iter().any(is_out_of_budget) {
                self.common.iter_mut().for_each(|common| common.add(case, check));
            } else if self.common.is_none() {
                let (cases, coverage) = (self.cases.clone(), self.coverage.clone());
                self.common = Some(Box::new(Self { cases, coverage, ..empty.clone() }));
            }
            self.add(case, check);
            self.gaps = self.gaps + check.gaps(case, workload.is_asked_for).unwrap_or_default();
        })
    }

    /// `cases` with the answers of a reference, and the fault of that if it has one.
    pub(crate) fn of_reference(
        cx: &Context,
        workload: &'a Workload,
        cases: &[Case],
        are_all: bool,
        per_board: bool,
    ) -> Result<WithFault<Self>> {
        let answered = |cases: &[Case], are_all| {
            let empty = Self::empty(workload);
            anyhow::Ok(match unless_stopped(workload.tests(cx, cases, are_all))? {
                Some(Ok(reference_tests)) => (Self { cases: cases.to_vec(), reference_tests, ..empty }, None),
                Some(Err(fault)) => (Self { cases: cases.to_vec(), ..empty }, Some(fault)),
                None => (empty, None),
            })
        };
        let (mut whole, fault) = answered(cases, are_all)?;
        for case in cases.chunks(1).filter(|_| per_board && fault.is_none()) {
            whole.single_boards.extend(Some(answered(case, false)?.0).filter(|own| !own.cases.is_empty()));
        }
        Ok((whole, fault))
    }

    fn empty(workload: &'a Workload) -> Self {
        Self {
            workload,
            cases: Vec::new(),
            engines: Arc::default(),
            external: &[],
            coverage: Vec::new(),
            gaps: BoardGaps::default(),
            single_boards: Vec::new(),
            common: None,
            preparation_costs: Vec::new(),
            tables: Vec::new(),
            reference_tests: Vec::new(),
        }
    }

    /// What is timed apart: all the boards, and then each one or the common ones.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        let common = self.common.as_deref().filter(|common| !common.cases.is_empty());
        chain!([self], &self.single_boards, common).collect()
    }

    pub(crate) fn untimed_rows(&self) -> Vec<TimedRows> {
        let rows = |part: &Self| (0..part.coverage.len()).map(|own| (part.row(own), None)).collect();
        self.parts().into_iter().map(rows).collect()
    }

    /// Results of these boards alone, from the rows of each part. `number` is that of their workload.
    pub(crate) fn results(&self, number: u64, mut by_part: impl Iterator<Item = Vec<Row>>) -> Results {
        let (mut results, mut per_board) = (by_part.next().unwrap_or_default(), Vec::new());
        add_break_even(&mut results);
        for (part, rows) in self.single_boards.iter().zip(by_part.by_ref()) {
            per_board.extend(rows.into_iter().map(|row| part.board_row(row)));
        }
        results.iter_mut().zip(by_part.flatten()).for_each(|(row, common)| row.common = Some(common.into()));
        Results { workloads: vec![self.record(number)], results, per_board, ..Results::default() }
    }

    /// The size of what the engine at `index` prepared for the first board's map.
    pub(crate) fn table_bytes(&self, index: usize) -> u64 {
        let key = self.workload.format().syntax.map_key(&self.cases[0].board);
        key.and_then(|key| self.preparation_costs.get(index)?.get(&key)?.bytes).unwrap_or(0)
    }

    /// What a program is given, or why it can be given nothing.
    pub(crate) fn program_tests(&self, cx: &Context) -> Result<Result<Vec<Test>, &'static str>> {
        let most = self.workload.format().boards_per_input();
        Ok(match &self.workload.task.puzzle {
            _ if !self.workload.is_asked_for => Err(VARIANT_NOT_ASKED_FOR),
            Some(puzzle) => {
                let tests = self.cases.chunks(most).map(|cases| Test::for_process(cx, puzzle, cases));
                tests.collect::<Result<Option<_>>>()?.ok_or("some board has no checked answer")
            }
            None if self.reference_tests.is_empty() => Err("the reference failed"),
            None => Ok(self.reference_tests.clone()),
        })
    }

    /// As they are printed. A reference's are known only where it prints a line for each board.
    fn answers(&self) -> Vec<Option<String>> {
        let of_test = |Test { cases, answers, .. }: &Test| {
            let lines = answers.lines().map(|line| Some(line.trim().to_owned())).collect_vec();
            if lines.len() == cases.len() { lines } else { vec![None; cases.len()] }
        };
        let proved = |case: &Case| Some(self.workload.task.puzzle.as_ref()?.format_answer(case.optimum?));
        match &self.reference_tests[..] {
            [] => self.cases.iter().map(proved).collect(),
            tests => tests.iter().flat_map(of_test).collect(),
        }
    }

    fn add(&mut self, case: &Case, check: &BoardCheck) {
        self.cases.push(Case { optimum: check.answer, ..case.clone() });
        let unit = self.workload.format().maps.as_ref().map_or(1, |maps| maps.unit());
        for (coverage, attempt) in self.coverage.iter_mut().zip(&check.attempts) {
            coverage.add(attempt, check.optimum_for(attempt), check.is_wrong(attempt));
            let cost = attempt.answer().and_then(Answer::cost).map(|cost| cost as f64 / unit as f64);
            coverage.totals.cost = add_costs(coverage.totals.cost, cost);
        }
    }

    /// Turns a row of one of the [`single_boards`](Self::single_boards) into the row of its board.
    fn board_row(&self, row: Row) -> BoardRow {
        let case = &self.cases[0];
        let ends = self.workload.format().maps.as_ref().map(|maps| maps.ends(&case.board));
        let [(start_x, start_y), (goal_x, goal_y)] = [0, 1].map(|end| {
            ends.map(|ends| ends[end]).map(|Cell { row, column }| (column as u64, row as u64)).unzip()
        });
        BoardRow {
            puzzle: row.puzzle,
            workload: row.workload,
            board: case.number,
            size: self.workload.format().size(&case.board).to_string(),
            answer: self.answers().swap_remove(0),
            engine: row.engine,
            status: row.status,
            timed_by: row.timed_by,
            median_ns: row.median_ns,
            low_ns: row.low_ns,
            high_ns: row.high_ns,
            expanded: row.expanded,
            generated: row.generated,
            queue_operations: row.queue_operations,
            counts: row.counts,
            cost_ratio: row.ratios.cost_ratio,
            bucket: case.bucket,
            cost: row.cost,
            map: self.map_name(case),
            start_x,
            start_y,
            goal_x,
            goal_y,
        }
    }

    fn map_name(&self, case: &Case) -> Option<String> {
        Some(self.workload.format().maps.as_ref()?.file(&case.board)?.file_stem()?.display().to_string())
    }

    fn record(&self, number: u64) -> WorkloadRecord {
        let (Task { format, answers, .. }, cases) = (&self.workload.task, || self.cases.iter());
        let hash = boards_hash(format, &self.cases);
        let text_hash = sum_of_hashes(cases().map(|case| format.text_hash(case)));
        let answer = |(case, answer): (&Case, _)| BoardAnswer { board: case.number, answer };
        WorkloadRecord {
            number,
            puzzle: format.name.to_owned(),
            name: self.workload.name(),
            parts: self.workload.parts(),
            arguments: self.workload.arguments(),
            boards: self.cases.len() as u64,
            cells: cases().map(|case| format.size(&case.board).area() as u64).sum(),
            text_hash: (text_hash != hash).then_some(text_hash),
            hash,
            file_hash: self.workload.file_hash().map(|hash| sum_of_hashes([hash])),
            expected_hash: expected_hash(&self.cases),
            gaps: self.gaps,
            answers: cases().zip(self.answers()).map(answer).collect(),
            reference: answers.reference().map(Program::to_string),
            map: cases().map(|case| self.map_name(case)).all_equal_value().ok().flatten(),
        }
    }

    /// The status is `Timed` only if the engine at `index` answered every board rightly.
    pub(crate) fn row(&self, index: usize) -> Row {
        let coverage @ Coverage { engine, totals, .. } = &self.coverage[index];
        let row = Row { guarantee: coverage.guarantee, ..self.blank_row(engine, totals.is_required) };
        let row = Row { solved: Some(totals.solved), ..row };
        let row = match *coverage {
            Coverage { wrong: wrong @ 1.., .. } => {
                Row { status: RowStatus::Wrong, failed: Some(wrong), ..row }
            }
            Coverage { out_of_budget: spent @ 1.., .. } => Row {
                status: RowStatus::OutOfBudget,
                failed: Some(spent),
                memory_shortage: totals.shortage,
                ..row
            },
            Coverage { declined: 1.., .. } => {
                Row { status: RowStatus::Declined, reason: coverage.reason.clone(), ..row }
            }
            _ => row,
        };
        if !row.is_finished() {
            return row.with_count_of_failures();
        }
        // A count of 0 means that the engine has no edges, or no queue, to count.
        let if_any = |count: u64| Some(count).filter(|&count| count > 0);
        let Totals { counters, lacks_generated, counts, .. } = totals.clone();
        let prepared =
            self.preparation_costs.get(index).into_iter().flatten().map(|(key, cost)| PreparedMap {
                map: format!("{key:016x}"),
                ns: Some(cost.time.as_nanos() as u64),
                bytes: cost.bytes,
            });
        let row = Row {
            expanded: coverage.expanded,
            generated: if_any(counters.generated).filter(|_| !lacks_generated),
            queue_operations: if_any(counters.pushes + counters.pops),
            cost: totals.cost,
            coarse_lengths: coverage.short_lengths(),
            counts: counts.unwrap_or_default(),
            ratios: coverage.ratios,
            ..row
        };
        row.with_preparation(prepared.collect(), true)
    }

    pub(crate) fn blank_row(&self, engine: &str, required: bool) -> Row {
        let (puzzle, workload) = (self.workload.format().name.to_owned(), self.workload.name());
        let boards = self.cases.len() as u64;
        Row { puzzle, workload, engine: engine.to_owned(), boards, required, ..Row::default() }
    }
}

/// What [`WorkloadRecord::hash`] is for `cases`.
pub(crate) fn boards_hash(format: &BoardFormat, cases: &[Case]) -> String {
    sum_of_hashes(cases.iter().map(|case| format.hash(case)))
}

/// What [`WorkloadRecord::expected_hash`] is for `cases`.
pub(crate) fn expected_hash(cases: &[Case]) -> Option<String> {
    let hash =
        |case: &Case| Some(xxh3_64_with_seed(case.expected.as_ref()?.to_string().as_bytes(), case.number));
    cases.iter().any(|case| case.expected.is_some()).then(|| sum_of_hashes(cases.iter().filter_map(hash)))
}
