//! Runs two builds or two programs against each other, on every workload, until a deadline.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_gen::Random;
use itertools::{Itertools, chain};

use super::paired_run::{PairedRun, SAME_WITHIN_FLOORS, Standing, time_until};
use super::sides::Sides;
use crate::experiments::findings::FindingLog;
use crate::experiments::oracle::Oracle;
use crate::experiments::reference::Reference;
use crate::model::{Invocation, SearchLimits, Source, Workload, batches};
use crate::records::{
    ComparedRow, Comparison, Finding, Gap, LARGEST_UNSEEN_SLOWDOWN, Method, Overall, RISK, RowVerdict,
    SolvedCase, Test, fewest_samples, trusted_reference,
};
use crate::system::units::counted;
use crate::system::{interrupt, progress};

const TIME_PER_ROW: Duration = Duration::from_millis(500);
const LEAST_TIME: Duration = Duration::from_secs(10);
/// Without `--seconds`, rows that are unsettled or lack an interval may take this many times the usual time.
const MOST_OVERTIME: u32 = 10;
/// Stands for no deadline, when only the number of pairs is given.
const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 3600);
/// For each input. More would narrow the interval far below the noise floor.
const MOST_PAIRS: usize = 1000;
/// A row that is too noisy is advised to take this many times its pairs.
const MORE_PAIRS: usize = 3;
const PAIRS_IN_RESERVE: u32 = 8;
const NO_ANSWER: &str = "Some board has no checked answer";
/// The deadline is looked at after checking this many cells.
const BATCH_CELLS: usize = 256 << 10;

pub(crate) struct PairedComparison<'a> {
    pub(crate) sides: Sides<'a>,
    pub(crate) invocation: &'a Invocation,
    pub(crate) findings_folder: &'a Path,
    pub(crate) started: Instant,
    pub(crate) time: Option<Duration>,
    /// For each input.
    pub(crate) pairs: Option<usize>,
    /// In percent.
    pub(crate) noise_floor: f64,
    pub(crate) seed: u64,
    /// Whether the user named neither a puzzle nor a file.
    pub(crate) takes_every_puzzle: bool,
}

impl PairedComparison<'_> {
    pub(crate) fn run(&self, workloads: &[Workload]) -> Result<Comparison> {
        let [old, new] = self.sides.names();
        let measured = Some(self.sides.clock());
        let mut comparison =
            Comparison { old, new, method: Method::Paired, measured, ..Comparison::default() };
        let mut log = FindingLog::new(self.invocation, self.findings_folder);
        self.sides.verify(workloads)?;
        workloads.iter().try_for_each(Workload::ensure_fits_in_memory)?;
        let mut by_workload = workloads.iter().map(|one| self.sides.runs(one, self.invocation)).collect_vec();
        let is_unserved = |(workload, runs): &(&Workload, &Vec<_>)| {
            runs.is_empty() && matches!(workload.source, Source::File(_))
        };
        let unserved = workloads.iter().zip(&by_workload).filter(is_unserved).map(|(workload, _)| {
            Gap::partial(
                format!("no engine was compared on {}", workload.name()),
                "name one that its puzzle has",
            )
        });
        comparison.gaps.extend(unserved);
        let rows = by_workload.iter().flatten().filter(|run| run.is_open()).count();
        let usual_time = LEAST_TIME.max(TIME_PER_ROW * rows as u32);
        let time = self.time.or(self.pairs.map(|_| LONGEST_TIME));
        let (deadline, usual_end) = match time {
            Some(time) => (self.started + time, self.started + time),
            None => (self.started + usual_time * MOST_OVERTIME, self.started + usual_time),
        };
        let time = time.unwrap_or(usual_time);
        let progress = progress::bar("comparing", (time < LONGEST_TIME).then_some(time.as_secs()));
        let has_time = || {
            progress.set_position(self.started.elapsed().as_secs());
            Instant::now() < deadline && !interrupt::is_requested()
        };

        // An engine's first pair loads its code from the disk.
        let mut warm_engines = HashSet::new();
        let open = by_workload.iter_mut().filter(|runs| runs.iter().any(PairedRun::is_open));
        for runs in open.take_while(|_| has_time()) {
            let workload = runs[0].workload;
            let Some(tests) = self.tests(workload, deadline, &mut log)? else { break };
            match tests {
                Some(tests) if tests.iter().all(|test| test.cases.is_empty()) => runs.clear(),
                Some(tests) => {
                    for run in runs.iter_mut().take_while(|_| has_time()) {
                        run.start(Rc::clone(&tests), !warm_engines.insert(run.row.engine.clone()), deadline)?;
                    }
                }
                None => runs.iter_mut().for_each(|run| run.close(RowVerdict::Unfinished, NO_ANSWER)),
            }
        }

        let mut runs: Vec<PairedRun<'_>> = by_workload.into_iter().flatten().collect();
        let (mut random, pairs) = (Random::new(self.seed), self.pairs.unwrap_or(MOST_PAIRS));
        let risk = risk_for_each(&runs);
        let is_wanted = |run: &&mut PairedRun<'_>| {
            let end = if run.standing <= Standing::LacksInterval { deadline } else { usual_end };
            // A first interval may unsettle its row, and then there must be time to settle it again.
            let is_about_to_show =
                risk < RISK && run.standing == Standing::LacksInterval && run.pairs_lacking(risk) == 1;
            let reserve =
                run.time_per_pair().filter(|_| is_about_to_show).unwrap_or_default() * PAIRS_IN_RESERVE;
            run.wants_a_pair(pairs, time_until(end).saturating_sub(reserve))
        };
        // Equals share the time.
        let urgency = |run: &&mut PairedRun<'_>| (run.standing, run.spent);
        while has_time()
            && let Some(run) = runs.iter_mut().filter(is_wanted).min_by_key(urgency)
        {
            run.run_pair(&mut random, deadline)?;
            run.review(risk, self.noise_floor);
        }
        comparison.is_baseline_wrong = !log.findings.is_empty() || runs.iter().any(|run| run.is_old_wrong);
        runs.iter().for_each(|run| run.faults.iter().for_each(|fault| log.add(run.workload, fault)));
        self.judge(runs, &mut comparison);
        Ok(Comparison { findings: log.findings, ..comparison })
    }

    /// The tests of `workload`, or none if some board has no answer, unless time runs out.
    fn tests(
        &self,
        workload: &Workload,
        deadline: Instant,
        log: &mut FindingLog<'_>,
    ) -> Result<Option<Option<Rc<[Test]>>>> {
        let Some(reference) = Reference::of(&workload.puzzle, None) else {
            let solved = self.prove_answers(workload, deadline, log)?;
            return solved.map(|solved| self.sides.tests(&workload.puzzle, &solved)).transpose();
        };
        let cases: Vec<_> = workload.cases()?.try_collect()?;
        let tests = reference.tests(&workload.puzzle, &workload.name(), workload.whole_file(), &cases)?;
        Ok(tests.map(|tests| tests.inspect_err(|fault| log.add(workload, fault)).ok().map(Rc::from)))
    }

    /// The boards of `workload` with their answers, unless time runs out.
    fn prove_answers(
        &self,
        workload: &Workload,
        deadline: Instant,
        log: &mut FindingLog<'_>,
    ) -> Result<Option<Vec<SolvedCase>>> {
        let mut limits = SearchLimits::unbounded(self.invocation.vector_level);
        limits.budget.timeout = Some(time_until(deadline));
        let oracle = Oracle::new(&workload.puzzle, limits);
        let (mut solved, mut first_fault) = (Vec::new(), None);
        for batch in batches(&workload.puzzle, workload.cases()?, BATCH_CELLS) {
            batch.error.map_or(Ok(()), Err)?;
            let (cases, fault) = oracle.solve(batch.cases);
            solved.extend(cases);
            first_fault = first_fault.or(fault);
            if Instant::now() >= deadline || interrupt::is_requested() {
                return Ok(None);
            }
        }
        if let Some(mut fault) = first_fault {
            fault.detail += ", in the gridrace that runs this comparison";
            let command = self.invocation.command(&["check"], workload.arguments());
            log.findings.push(Finding::in_workload(workload, &fault, command));
        }
        Ok(Some(solved))
    }

    /// If some rows could hide a regression: the flag that would settle them.
    fn gap_in_pairs(&self, runs: &[PairedRun<'_>], risk: f64, overall: &Overall) -> Option<Gap> {
        let is_unsettled = |run: &&PairedRun<'_>| run.is_open() && run.standing == Standing::Unsettled;
        let (lacking, fewest) =
            (runs.iter().filter(|run| run.pairs_lacking(risk) > 0).collect_vec(), fewest_samples(risk));
        let has_too_few_samples =
            self.pairs.is_some_and(|pairs| lacking.iter().any(|run| pairs * run.inputs() < fewest));
        let needs_every_interval = !lacking.is_empty() && (overall.low.is_none() || has_too_few_samples);
        let (unsettled, spent) = (runs.iter().filter(is_unsettled).collect_vec(), self.started.elapsed());
        let (what, samples) = if needs_every_interval || lacking.iter().any(is_unsettled) {
            let rows = counted(lacking.len() as u64, "row");
            (
                format!("{rows} had fewer than the {fewest} pairs that an interval needs"),
                has_too_few_samples.then_some(fewest),
            )
        } else {
            let is_at_limit =
                |pairs: &usize| unsettled.iter().any(|run| run.pairs().len() >= pairs * run.inputs());
            let rows = counted(unsettled.first().map(|_| unsettled.len() as u64)?, "row");
            (
                format!("{rows} may be {LARGEST_UNSEEN_SLOWDOWN}% slower"),
                self.pairs.filter(is_at_limit).map(|pairs| pairs * MORE_PAIRS),
            )
        };
        // A row that never finished a pair may be far slower than the time that it had.
        let unknown =
            runs.iter().filter_map(PairedRun::time_per_pair).max().unwrap_or(spent.max(TIME_PER_ROW));
        let wanted = |run: &PairedRun<'_>| {
            let to_narrow =
                if is_unsettled(&run) { (run.pairs().len() * (MORE_PAIRS - 1)).max(run.inputs()) } else { 0 };
            run.time_per_pair().unwrap_or(unknown) * run.pairs_lacking(risk).max(to_narrow) as u32
        };
        let seconds = (1.5 * (spent + runs.iter().map(wanted).sum()).as_secs_f64()).ceil();
        let remedy = samples.map_or(
            format!("give --seconds {seconds} or more, or compare fewer engines and boards"),
            |samples| format!("give --samples {samples} or more"),
        );
        Some(Gap::partial(what, remedy))
    }

    fn judge(&self, runs: Vec<PairedRun<'_>>, comparison: &mut Comparison) {
        let risk = risk_for_each(&runs);
        let counted_runs = runs.iter().filter(|run| !run.do_passes_disagree(risk, self.noise_floor));
        let rows = counted_runs.map(PairedRun::pairs).collect_vec();
        let margin = SAME_WITHIN_FLOORS * self.noise_floor;
        comparison.overall = Overall::of_pairs(&rows, risk, self.noise_floor, margin);
        comparison.overall.may_be_slower |=
            runs.iter().any(|run| run.is_open() && !run.has_timed_every_input());
        let gap = self.gap_in_pairs(&runs, risk, &comparison.overall);
        // A baseline that is broken would let any slowdown pass as a fix.
        if runs.iter().any(|run| run.is_old_wrong) && !runs.iter().any(|run| run.has_old_started) {
            comparison.gaps.push(Gap::partial(
                "OLD answered no board, so it may not have started",
                "mend OLD's command, or add a board that it answers",
            ));
        }
        comparison.results.extend(runs.into_iter().map(|run| run.finish(risk, self.noise_floor)));
        let added = comparison.results.iter().filter(|row| row.verdict == RowVerdict::Added).count() as u64;
        comparison.gaps.extend(
            (added > 0).then(|| Gap::incidental(format!("{} that only NEW has", counted(added, "row")))),
        );
        let notes = &mut comparison.notes;
        notes.push(format!(
            "The ratio is NEW's time over OLD's. Slower means that the whole interval is above a noise floor of {}%, and \
             same that it is within {}%. The rows together have at most a 5% chance of a false alarm.",
            self.noise_floor, margin ));
        let is_noisy = |row: &ComparedRow| row.verdict == RowVerdict::TooNoisy;
        if gap.is_none() && comparison.results.iter().any(is_noisy) {
            let advice = "give more --seconds, or fewer engines and workloads";
            notes.push(format!("Some rows are too noisy to tell: {advice}."));
        }
        let problem = self.invocation.problem.as_ref().and_then(|puzzle| puzzle.problem());
        notes.extend(problem.map(|problem| trusted_reference(&problem.reference)));
        if let Sides::Builds([old, new], _) = &self.sides {
            let dropped = old.puzzles().filter(|puzzle| new.puzzles().all(|other| other != *puzzle));
            comparison.gaps.extend(dropped.map(|puzzle| {
                match format!("the puzzle {puzzle} is only in OLD") {
                    what if self.takes_every_puzzle => Gap::partial(what, "give --puzzle"),
                    what => Gap::incidental(what),
                }
            }));
        }
        comparison.gaps.extend(chain(interrupt::is_requested().then(Gap::interrupted), gap));
    }
}

/// The risk of a false verdict is split among the rows, so a wide table raises no more false alarms.
fn risk_for_each(runs: &[PairedRun<'_>]) -> f64 {
    RISK / runs.iter().filter(|run| run.is_open()).count().max(1) as f64
}
