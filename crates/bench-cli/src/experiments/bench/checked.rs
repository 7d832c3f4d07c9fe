//! A workload that has been through the cross-check and is held in memory for timing.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use gridrace_core::Answer;
use itertools::{Itertools, chain};

use crate::experiments::check::{BoardCheck, CheckRun};
use crate::experiments::reference::Reference;
use crate::model::{
    AnyEngine, AnyPuzzle, Case, Cases, MapCosts, OutsideEngine, PreparedMaps, Source, Workload,
};
use crate::records::{
    BoardAnswer, BoardGaps, BoardRow, Coverage, Fault, PreparedMap, Row, RowStatus, SolvedCase, Test,
    WorkloadRecord, add_costs,
};
use crate::system::interrupt;

/// The place of the whole workload among its [parts](CheckedWorkload::parts).
pub(super) const WHOLE: usize = 0;

pub(super) struct CheckedWorkload<'a> {
    pub(super) workload: &'a Workload,
    pub(super) cases: Vec<SolvedCase>,
    pub(super) engines: Arc<[AnyEngine]>,
    pub(super) outside: &'a [OutsideEngine],
    /// What each of `engines`, and then of `outside`, did in the check.
    coverage: Vec<Coverage>,
    /// In the same order: whether the user asked for it on these boards, and the sum of its answers.
    required: Vec<bool>,
    costs: Vec<Option<f64>>,
    gaps: BoardGaps,
    /// Each board as a workload of its own, if that was asked for.
    single_boards: Vec<CheckedWorkload<'a>>,
    /// In the order of `coverage`, and empty unless the preparation was timed.
    preparation_costs: Vec<MapCosts>,
    /// Held so that no map is prepared again for the timing.
    _prepared: Vec<PreparedMaps>,
    /// For a problem, whose cases have no answers: its tests, or none if its reference failed.
    reference_tests: Option<Vec<Test>>,
}

impl<'a> CheckedWorkload<'a> {
    pub(super) fn new(
        workload: &'a Workload,
        run: &mut CheckRun<'a>,
        per_board: bool,
        is_timed: bool,
    ) -> Result<Self> {
        let (engines, outside): (Arc<[_]>, _) =
            (run.engines.of(&workload.puzzle).into(), run.engines.outside);
        let names =
            chain(engines.iter().map(|engine| &engine.name), outside.iter().map(|engine| &engine.name));
        let required = names.map(|name| run.requires(workload, name)).collect_vec();
        let is_asked_for = run.invocation.asked_for_rules_of(workload);
        let empty =
            || Self { required: required.clone(), ..Self::empty(workload, Arc::clone(&engines), outside) };
        let mut whole = empty();
        let (limits, mut prepared, mut preparation_costs) = (run.plan.limits, Vec::new(), Vec::new());
        // Preparation is timed, so it goes before the check, with nothing else running.
        let prepared_cases = || -> Result<Cases> {
            let cases = workload.cases()?;
            if !is_timed || (outside.is_empty() && !engines.iter().any(AnyEngine::may_prepare)) {
                return Ok(cases);
            }
            let (puzzle, cases) =
                (&workload.puzzle, cases.take_while(|_| !interrupt::is_requested()).collect_vec());
            let read = || cases.iter().flatten();
            prepared.extend(engines.iter().map(|engine| engine.prepare(&*puzzle.methods, read(), limits)));
            let ask = |engine: &OutsideEngine| {
                engine.prepare(puzzle, read().map(|case| &case.board), limits.budget.timeout)
            };
            preparation_costs.extend(prepared.iter().map(PreparedMaps::costs).chain(outside.iter().map(ask)));
            Ok(Box::new(cases.into_iter()))
        };
        run.check(workload, prepared_cases, |case, check| {
            whole.add(case, check);
            whole.gaps = whole.gaps.plus(check.gaps(case, is_asked_for).unwrap_or_default());
            if per_board {
                let mut board = empty();
                board.add(case, check);
                whole.single_boards.push(board);
            }
        })?;
        Ok(Self { preparation_costs, _prepared: prepared, ..whole })
    }

    /// A workload of a problem, with the fault of its reference if it has one.
    pub(super) fn of_problem(
        workload: &'a Workload,
        reference: Reference<'_>,
        per_board: bool,
    ) -> Result<(Self, Option<Fault>)> {
        let answered = |cases: &[Case], file| {
            let (empty, tests) = (
                Self::empty(workload, Arc::new([]), &[]),
                reference.tests(&workload.puzzle, &workload.name(), file, cases)?,
            );
            let Some(tests) = tests else { return anyhow::Ok((empty, None)) };
            let cases = cases.iter().map(|case| (case.clone(), None)).collect();
            let (reference_tests, fault) =
                tests.map_or_else(|fault| (None, Some(fault)), |tests| (Some(tests), None));
            Ok((Self { cases, reference_tests, ..empty }, fault))
        };
        let cases: Vec<Case> = workload.cases()?.try_collect()?;
        let (whole, fault) = answered(&cases, workload.whole_file())?;
        let singles =
            cases.chunks(1).filter(|_| per_board && fault.is_none()).map(|case| answered(case, None));
        let single_boards =
            singles.map_ok(|(board, _)| board).filter_ok(|board| !board.cases.is_empty()).try_collect()?;
        Ok((Self { single_boards, ..whole }, fault))
    }

    fn empty(workload: &'a Workload, engines: Arc<[AnyEngine]>, outside: &'a [OutsideEngine]) -> Self {
        Self {
            workload,
            cases: Vec::new(),
            coverage: vec![Coverage::default(); engines.len() + outside.len()],
            required: Vec::new(),
            costs: vec![None; engines.len() + outside.len()],
            gaps: BoardGaps::default(),
            engines,
            outside,
            single_boards: Vec::new(),
            preparation_costs: Vec::new(),
            _prepared: Vec::new(),
            reference_tests: None,
        }
    }

    /// What is timed apart: the whole, and then each board if that was asked for.
    pub(super) fn parts(&self) -> Vec<&Self> {
        chain([self], &self.single_boards).collect()
    }

    /// The size of what the engine at `place` prepared for the first board's map.
    pub(super) fn table_bytes(&self, place: usize) -> u64 {
        let key = self.workload.puzzle.methods.map_key(&self.cases[0].0.board);
        key.and_then(|key| self.preparation_costs.get(place)?.get(&key)?.bytes).unwrap_or(0)
    }

    /// The time that the outside engine at `place` gave for its answers in the check.
    pub(super) fn time_in_check(&self, place: usize) -> Duration {
        self.coverage[place].time
    }

    /// What a program is given, or why it can be given nothing.
    pub(super) fn tests(&self) -> Result<Vec<Test>, &'static str> {
        match self.workload.puzzle.problem() {
            Some(_) => self.reference_tests.clone().ok_or("the reference failed"),
            None => Test::for_contest(&self.workload.puzzle, &self.cases)
                .ok_or("some board has no checked answer"),
        }
    }

    /// As they are printed. A reference's are known only where it prints a line for each board.
    fn answers(&self) -> Vec<Option<String>> {
        let of_test = |Test { cases, answers, .. }: &Test| {
            let lines = answers.lines().map(|line| Some(line.trim().to_owned())).collect_vec();
            if lines.len() == cases.len() { lines } else { vec![None; cases.len()] }
        };
        match &self.reference_tests {
            Some(tests) => tests.iter().flat_map(of_test).collect(),
            None => self
                .cases
                .iter()
                .map(|(_, answer)| Some(self.workload.puzzle.format_answer((*answer)?)))
                .collect(),
        }
    }

    fn add(&mut self, case: &Case, check: &BoardCheck) {
        self.cases.push((case.clone(), check.answer));
        let unit = self.workload.puzzle.maps.as_ref().map_or(1, |maps| maps.unit());
        for (place, attempt) in check.attempts.iter().enumerate() {
            self.coverage[place].add(attempt, check.optimum_for(attempt), check.is_wrong(attempt));
            let cost = attempt.answer().and_then(Answer::cost).map(|cost| cost as f64 / unit as f64);
            self.costs[place] = add_costs(self.costs[place], cost);
        }
    }

    /// Turns a row of one of the [`single_boards`](Self::single_boards) into the row of its board.
    pub(super) fn board_row(&self, row: Row) -> BoardRow {
        let ((case, _), methods) = (&self.cases[0], &self.workload.puzzle.methods);
        BoardRow {
            puzzle: row.puzzle,
            workload: row.workload,
            board: case.number,
            size: methods.size(&case.board).to_string(),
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
            necessary: row.necessary,
            reexpanded: row.reexpanded,
            must_expand: row.must_expand,
            counters: row.counters,
            cost_ratio: row.cost_ratio,
            bucket: case.bucket,
            cost: row.cost,
        }
    }

    pub(super) fn record(&self, number: u64) -> WorkloadRecord {
        let Workload { puzzle, source, .. } = self.workload;
        let recipe = if let Source::Generated(recipe) = source { Some(recipe) } else { None };
        let cases = || self.cases.iter().map(|(case, _)| case);
        let hex = |hash: u64| format!("{hash:016x}");
        let [hash, text_hash] = [AnyPuzzle::hash, AnyPuzzle::text_hash]
            .map(|hash| hex(cases().map(|case| hash(puzzle, case)).fold(0, u64::wrapping_add)));
        WorkloadRecord {
            number,
            puzzle: puzzle.name.to_owned(),
            name: self.workload.name(),
            variant: puzzle.variant.to_string(),
            arguments: self.workload.arguments(),
            family: recipe.map(|recipe| recipe.family.to_owned()),
            size: recipe.map(|recipe| recipe.request.size.to_string()),
            boards: self.cases.len() as u64,
            cells: cases().map(|case| puzzle.size(&case.board).area() as u64).sum(),
            text_hash: (text_hash != hash).then_some(text_hash),
            hash,
            file_hash: self.workload.file_hash().map(hex),
            gaps: self.gaps,
            answers: cases()
                .zip(self.answers())
                .map(|(case, answer)| BoardAnswer { board: case.number, answer })
                .collect(),
            reference: puzzle.problem().map(|problem| problem.reference.to_string()),
            map: cases().map(|case| puzzle.map_name(&case.board)).all_equal_value().ok().flatten(),
        }
    }

    /// A row for each of `engines` and then of `outside`, before it is timed.
    pub(super) fn rows(&self) -> impl Iterator<Item = Row> {
        (0..self.coverage.len()).map(|place| self.row(place))
    }

    /// The status is `Timed` only if the engine at `place` answered every board rightly.
    pub(super) fn row(&self, place: usize) -> Row {
        let (name, guarantee) = match place.checked_sub(self.engines.len()) {
            None => (&self.engines[place].name, self.engines[place].guarantee),
            Some(place) => (&self.outside[place].name, self.outside[place].guarantee),
        };
        let row = Row { guarantee, required: self.required[place], ..self.blank_row(name.to_string()) };
        let coverage = &self.coverage[place];
        let of_all = |count: u64| Some(format!("on {count} of {} boards", self.cases.len()));
        let (status, reason) = match coverage {
            Coverage { wrong: wrong @ 1.., .. } => (RowStatus::Wrong, of_all(*wrong)),
            Coverage { declined: 1.., reason, .. } => (RowStatus::Declined, reason.clone()),
            Coverage { out_of_budget: spent @ 1.., .. } => (RowStatus::OutOfBudget, of_all(*spent)),
            _ => (RowStatus::Timed, None),
        };
        let row = Row { status, reason, ..row };
        if status != RowStatus::Timed {
            return row;
        }
        // A count of 0 means that the engine has no edges, or no queue, to count.
        let if_any = |count: u64| Some(count).filter(|&count| count > 0);
        let counters = coverage.counters;
        let prepared =
            self.preparation_costs.get(place).into_iter().flatten().map(|(key, cost)| PreparedMap {
                map: format!("{key:016x}"),
                ns: Some(cost.time.as_nanos() as u64),
                bytes: cost.bytes,
            });
        let row = Row {
            expanded: coverage.expanded,
            generated: if_any(counters.generated).filter(|_| !coverage.lacks_generated),
            queue_operations: if_any(counters.pushes + counters.pops),
            cost: self.costs[place],
            coarse_lengths: coverage.short_lengths(),
            ..row.with_counts(coverage.counts.clone().unwrap_or_default(), coverage.cost_ratios)
        };
        row.with_preparation(prepared.collect(), self.workload.shard.is_some())
    }

    pub(super) fn blank_row(&self, engine: String) -> Row {
        let (puzzle, workload) = (self.workload.puzzle.name.to_owned(), self.workload.name());
        Row { puzzle, workload, engine, boards: self.cases.len() as u64, ..Row::default() }
    }
}
