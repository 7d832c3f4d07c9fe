//! Runs two builds, programs or external engines against each other, on every workload, until a deadline.
//!
//! A row is *unsettled* while its pairs still allow a slowdown of 25%, and do not show one past the noise floor. Such rows
//! are sampled first, and one that is left so means no verdict. Sampling stops by the clock or at a number of pairs, and
//! never because a row looks slower, which would bias its interval. The noise floor is there for what sampling cannot
//! average out, such as the alignment of one build's code.
//!
//! Times are compared and not instruction counts, which virtual machines seldom expose, and which miss a sleep or a
//! cache miss.

use std::collections::HashSet;
use std::iter::{repeat, zip};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_gen::Random;
use gridrace_harness::{Finding, FindingLog, Gap, Proofs, SearchLimits, Test, Workload, trusted_reference};
use gridrace_system::{Context, counted, tells_queueing, unless_stopped};
use itertools::Itertools;

use crate::{
    Clock, ComparedRow, Comparison, LARGEST_UNSEEN_SLOWDOWN, Method, Overall, PairedRun, RISK, RowVerdict,
    Runs, SAME_WITHIN_FLOORS, Sides, Standing, fewest_samples,
};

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
/// An external engine prepares its map again after another row's, so a row keeps its turn for this many times as long.
const PREPARATIONS_IN_A_TURN: u32 = 3;
const NO_ANSWER: &str = "Some board has no checked answer";
/// The deadline is looked at after checking this many cells.
const BATCH_CELLS: usize = 256 << 10;

pub struct PairedComparison<'a> {
    pub sides: Sides<'a>,
    /// For the proofs. The builds take its vector level too.
    pub limits: SearchLimits,
    pub findings_folder: &'a Path,
    pub started: Instant,
    pub time: Option<Duration>,
    /// For each input.
    pub pairs: Option<usize>,
    /// In percent.
    pub noise_floor: f64,
    pub seed: u64,
    /// Whether the user named neither a puzzle nor a file.
    pub takes_every_puzzle: bool,
}

impl PairedComparison<'_> {
    pub fn run(&self, cx: &Context, workloads: &[Workload]) -> Result<Comparison> {
        let [old, new] = self.sides.names();
        let measured = Some(if tells_queueing() { Clock::LessQueueing } else { Clock::Wall });
        let mut comparison = Comparison { old, new, method: Method::Paired, measured, ..Default::default() };
        let mut log = FindingLog { cx, folder: self.findings_folder, findings: Vec::new() };
        cx.catch_interrupts();
        self.sides.verify(workloads)?;
        workloads.iter().try_for_each(Workload::ensure_fits_in_memory)?;
        let mut by_workload = workloads.iter().map(|one| self.sides.runs(cx, one, self.limits)).collect_vec();
        let files = workloads.iter().zip(&by_workload).filter(|(workload, _)| workload.file().is_some());
        for (workload, _) in files.filter(|(_, runs)| runs.is_empty()) {
            let what = format!("no engine was compared on {}", workload.name());
            comparison.gaps.push(Gap::partial(what, "name one that its puzzle has"));
        }
        let rows = by_workload.iter().flatten().filter(|run| run.is_open()).count();
        let usual_time = LEAST_TIME.max(TIME_PER_ROW * rows as u32);
        let time = self.time.or(self.pairs.map(|_| LONGEST_TIME));
        let ends = time.map_or([usual_time * MOST_OVERTIME, usual_time], |time| [time; 2]);
        let [cx, usual] = &ends.map(|end| cx.within(end.saturating_sub(self.started.elapsed())));
        if let Sides::External(_, pair) = &self.sides {
            pair.end_with(cx);
        }
        let time = time.unwrap_or(usual_time);
        let progress = cx.progress("comparing", (time < LONGEST_TIME).then_some(time.as_secs()));
        let has_time = || {
            progress.set_position(self.started.elapsed().as_secs());
            !cx.must_stop()
        };

        // An engine's first pair loads its code from the disk.
        let mut warm_engines = HashSet::new();
        let open = by_workload.iter_mut().zip(workloads).filter(|own| own.0.iter().any(PairedRun::is_open));
        for (runs, workload) in open.take_while(|_| has_time()) {
            let Some(tests) = unless_stopped(self.tests(workload, &mut log, cx))? else { break };
            match tests.map(Rc::<[Test]>::from) {
                Some(tests) if tests.is_empty() => runs.clear(),
                // Such a search takes microseconds, which are mostly a library's set-up and the cold caches after a request.
                Some(tests) if workload.is_tiny_default && matches!(self.sides, Sides::External(..)) => {
                    let boards = counted(tests.iter().map(|test| test.cases.len()).sum::<usize>(), "board");
                    if runs[0].passes_untimed(tests, cx)? {
                        runs.clear();
                        let name = workload.name();
                        comparison.notes.push(format!(
                            "Both sides are right on the {boards} of {name}, which are too small to time."
                        ));
                    }
                }
                Some(tests) => {
                    for run in runs.iter_mut().take_while(|_| has_time()) {
                        run.start(Rc::clone(&tests), !warm_engines.insert(run.row.engine.clone()), cx)?;
                    }
                }
                None => runs.iter_mut().for_each(|run| run.close(RowVerdict::Unfinished, NO_ANSWER)),
            }
        }

        let owned = by_workload.into_iter().zip(workloads).flat_map(|(runs, own)| zip(runs, repeat(own)));
        let (mut runs, owners): (Runs<'_>, Vec<&Workload>) = owned.unzip();
        let (mut random, pairs) = (Random::new(self.seed), self.pairs.unwrap_or(MOST_PAIRS));
        let risk = risk_for_each(&runs);
        let is_wanted = |run: &&mut PairedRun<'_>| {
            let end = if run.standing <= Standing::LacksInterval { cx } else { usual };
            // A first interval may unsettle its row, and then there must be time to settle it again.
            let is_about_to_show =
                risk < RISK && run.standing == Standing::LacksInterval && run.pairs_lacking(risk) == 1;
            let reserve =
                run.time_per_pair().filter(|_| is_about_to_show).unwrap_or_default() * PAIRS_IN_RESERVE;
            run.wants_a_pair(pairs, end.time_left().saturating_sub(reserve))
        };
        // Equals share the time.
        let urgency = |run: &&mut PairedRun<'_>| (run.standing, run.spent);
        while has_time()
            && let Some(run) = runs.iter_mut().filter(is_wanted).min_by_key(urgency)
        {
            let turn = Instant::now();
            loop {
                run.run_pair(&mut random, cx)?;
                run.review(risk, self.noise_floor);
                if turn.elapsed() >= run.preparation * PREPARATIONS_IN_A_TURN
                    || !has_time()
                    || !is_wanted(&run)
                {
                    break;
                }
            }
        }
        comparison.is_baseline_wrong = !log.findings.is_empty() || runs.iter().any(|run| run.is_old_wrong);
        zip(&runs, owners).for_each(|(run, own)| run.faults.iter().for_each(|fault| log.add(own, fault)));
        self.judge(runs, &mut comparison);
        comparison.findings = log.findings;
        if let Sides::External(_, pair) = &self.sides {
            pair.describe_in(cx, workloads, &mut comparison);
        }
        let reference = workloads.first().and_then(|workload| workload.task.answers.reference());
        comparison.notes.extend(reference.map(|reference| trusted_reference(reference)));
        comparison.gaps.splice(..0, cx.is_interrupted().then(Gap::interrupted));
        Ok(comparison)
    }

    /// The tests of `workload`, or none if some board has no answer.
    fn tests(&self, workload: &Workload, log: &mut FindingLog, cx: &Context) -> Result<Option<Vec<Test>>> {
        let (cases, format) = (workload.cases(cx)?, workload.format());
        let Some(puzzle) = &workload.task.puzzle else {
            let tests = workload.tests(cx, &cases.collect::<Result<Vec<_>>>()?, true)?;
            return Ok(tests.inspect_err(|fault| log.add(workload, fault)).ok());
        };
        let (proofs, mut solved, mut first_fault) = (Proofs::new(puzzle, self.limits), Vec::new(), None);
        for batch in format.batches(cases, BATCH_CELLS) {
            let mut batch = batch?;
            first_fault = first_fault.or(proofs.solve(cx, &mut batch));
            solved.extend(batch);
            cx.go_on()?;
        }
        // Boards end early if drawing one had to stop.
        cx.go_on()?;
        if let Some(mut fault) = first_fault {
            fault.detail += ", in the gridrace that runs this comparison";
            let command = cx.command(&["check"], workload.arguments());
            log.findings.push(Finding::in_workload(workload, &fault, command));
        }
        let test = |cases| match self.sides {
            Sides::External(..) => Ok(Test::proved(puzzle, cases)),
            _ => Test::for_process(cx, puzzle, cases),
        };
        self.sides.inputs(format, &solved).into_iter().map(test).collect()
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
            let rows = counted(lacking.len(), "row");
            let what = format!("{rows} had fewer than the {fewest} pairs that an interval needs");
            (what, has_too_few_samples.then_some(fewest))
        } else {
            let is_used_up =
                |most: &usize| unsettled.iter().any(|run| run.pairs().len() >= most * run.inputs());
            let rows = counted(unsettled.first().map(|_| unsettled.len() as u64)?, "row");
            let samples = self.pairs.filter(is_used_up).map(|pairs| pairs * MORE_PAIRS);
            (format!("{rows} may be {LARGEST_UNSEEN_SLOWDOWN}% slower"), samples)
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
        let longer = format!("give --seconds {seconds} or more, or compare fewer engines and boards");
        Some(Gap::partial(what, samples.map_or(longer, |more| format!("give --samples {more} or more"))))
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
            let remedy = "mend OLD's command, or add a board that it answers";
            comparison.gaps.push(Gap::partial("OLD answered no board, so it may not have started", remedy));
        }
        comparison.results.extend(runs.into_iter().map(|run| run.finish(risk, self.noise_floor)));
        let added = comparison.results.iter().filter(|row| row.verdict == RowVerdict::Added).count() as u64;
        let only_new = Gap::incidental(format!("{} that only NEW has", counted(added, "row")));
        comparison.gaps.extend((added > 0).then_some(only_new));
        let notes = &mut comparison.notes;
        notes.push(format!(
            "The ratio is NEW's time over OLD's. A row is slower if its whole interval is above a noise floor \
             of {}%. Otherwise it is the same if the interval is within {margin}%. The rows together have at most a \
             5% chance of a false alarm.",
            self.noise_floor
        ));
        let is_noisy = |row: &ComparedRow| row.verdict == RowVerdict::TooNoisy;
        if gap.is_none() && comparison.results.iter().any(is_noisy) {
            let advice = "give more --seconds, or fewer engines and workloads";
            notes.push(format!("Some rows are too noisy to tell: {advice}."));
        }

        if let Sides::Builds([old, new], _) = &self.sides {
            let dropped =
                old.puzzles.iter().filter(|own| new.puzzles.iter().all(|other| other.name != own.name));
            let gap = |what| Gap::partial(what, "give --puzzle").if_asked_for(self.takes_every_puzzle);
            comparison.gaps.extend(dropped.map(|own| gap(format!("the puzzle {} is only in OLD", own.name))));
        }
        comparison.gaps.extend(gap);
    }
}

/// The risk of a false verdict is split among the rows, so a wide table raises no more false alarms.
fn risk_for_each(runs: &[PairedRun<'_>]) -> f64 {
    RISK / runs.iter().filter(|run| run.is_open()).count().max(1) as f64
}
