//! A workload that has been through the cross-check and is held in memory for timing.

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::Answer;
use gridrace_harness::{
    AnyEngine, BoardCheck, BoardFormat, BoardGaps, Case, ExternalEngine, Fault, HeldTables, TableCosts, Task,
    Test, VARIANT_NOT_ASKED_FOR, Workload,
};
use gridrace_system::{Context, Program, unless_stopped};
use itertools::{Itertools, chain};

use crate::{
    BoardAnswer, BoardRow, CheckRun, Coverage, PreparedMap, Row, RowStatus, Totals, WorkloadRecord, add_costs,
};

/// The index of the whole workload among its [parts](CheckedWorkload::parts).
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
    /// In the order of `coverage`, and empty unless the preparation was timed.
    preparation_costs: Vec<TableCosts>,
    /// Held so that no map is prepared again for the timing.
    tables: Vec<HeldTables>,
    /// The tests that a reference answered, where no engine gives the answers. There are none if it failed.
    reference_tests: Vec<Test>,
}

impl<'a> CheckedWorkload<'a> {
    pub(crate) fn new(
        workload: &'a Workload,
        run: &mut CheckRun<'a>,
        per_board: bool,
        timed: bool,
    ) -> Result<Self> {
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
        let empty = Self { coverage, engines: engines.clone(), external, ..Self::empty(workload) };
        let mut whole = empty.clone();

        // Preparation is timed, so it goes before the check, with nothing else running.
        let (mut cases, format) = (workload.cases(run.cx)?, workload.format());
        if timed && (!external.is_empty() || engines.iter().any(AnyEngine::may_prepare)) {
            let all = cases.take_while(|_| !run.cx.is_interrupted()).collect_vec();
            let (read, limits) = (all.iter().flatten().collect_vec(), run.plan.limits);
            whole.tables.extend(engines.iter().map(|engine| engine.prepare(&*format.syntax, &read, limits)));
            let asked = external.iter().map(|own| own.prepare(format, &read, limits.budget.timeout));
            whole.preparation_costs.extend(whole.tables.iter().map(HeldTables::costs).chain(asked));
            cases = Box::new(all.into_iter());
        }
        run.check(workload, cases, &mut |case, check| {
            whole.add(case, check);
            whole.gaps = whole.gaps + check.gaps(case, workload.is_asked_for).unwrap_or_default();
            if per_board {
                whole.single_boards.push_mut(empty.clone()).add(case, check);
            }
        })?;
        Ok(whole)
    }

    /// A workload whose answers are a reference's, with the fault of that if it has one.
    pub(crate) fn of_reference(
        cx: &Context,
        workload: &'a Workload,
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
        let cases: Vec<Case> = workload.cases(cx)?.try_collect()?;
        let (mut whole, fault) = answered(&cases, true)?;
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
            preparation_costs: Vec::new(),
            tables: Vec::new(),
            reference_tests: Vec::new(),
        }
    }

    /// What is timed apart: the whole, and then each board if that was asked for.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        chain([self], &self.single_boards).collect()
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
    pub(crate) fn board_row(&self, row: Row) -> BoardRow {
        let case = &self.cases[0];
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
        }
    }

    pub(crate) fn record(&self, number: u64) -> WorkloadRecord {
        let (Task { format, answers, .. }, cases) = (&self.workload.task, || self.cases.iter());
        let hex = |hash: u64| format!("{hash:016x}");
        let [hash, text_hash] = [BoardFormat::hash, BoardFormat::text_hash]
            .map(|hash| hex(cases().map(|case| hash(format, case)).fold(0, u64::wrapping_add)));
        let map_name =
            |case: &Case| Some(format.maps.as_ref()?.file(&case.board)?.file_stem()?.display().to_string());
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
            file_hash: self.workload.file_hash().map(hex),
            gaps: self.gaps,
            answers: cases().zip(self.answers()).map(answer).collect(),
            reference: answers.reference().map(Program::to_string),
            map: cases().map(map_name).all_equal_value().ok().flatten(),
        }
    }

    /// The status is `Timed` only if the engine at `index` answered every board rightly.
    pub(crate) fn row(&self, index: usize) -> Row {
        let coverage @ Coverage { engine, totals, .. } = &self.coverage[index];
        let row = Row { guarantee: coverage.guarantee, ..self.blank_row(engine, totals.is_required) };
        let of_all = |count: u64| Some(format!("on {count} of {} boards", self.cases.len()));
        let (status, reason) = match coverage {
            Coverage { wrong: wrong @ 1.., .. } => (RowStatus::Wrong, of_all(*wrong)),
            Coverage { declined: 1.., reason, .. } => (RowStatus::Declined, reason.clone()),
            Coverage { out_of_budget: spent @ 1.., .. } => {
                let reason = chain(of_all(*spent), totals.memory_shortage()).join("; ");
                (RowStatus::OutOfBudget, Some(reason))
            }
            _ => (RowStatus::Timed, None),
        };
        let row = Row { status, reason, ..row };
        if status != RowStatus::Timed {
            return row;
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
        row.with_preparation(prepared.collect(), self.workload.shard.is_some())
    }

    pub(crate) fn blank_row(&self, engine: &str, required: bool) -> Row {
        let (puzzle, workload) = (self.workload.format().name.to_owned(), self.workload.name());
        let boards = self.cases.len() as u64;
        Row { puzzle, workload, engine: engine.to_owned(), boards, required, ..Row::default() }
    }
}
