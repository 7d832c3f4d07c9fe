//! One row of a paired comparison: OLD and NEW take turns on the same boards.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use derive_more::Display;
use gridrace_gen::Random;
use gridrace_harness::{FatalFault, Fault, NoSample, Sample, Sampled, Test, Timer};
use gridrace_system::{Context, counted, elapsed};
use itertools::Itertools;

use crate::{
    ComparedRow, LARGEST_UNSEEN_SLOWDOWN, Pair, PassTime, RISK, Ratio, RowVerdict, SAME_WITHIN_FLOORS,
    fewest_samples, rule_out_slowdown, summarize,
};

pub const SIDES: [&str; 2] = ["OLD", "NEW"];
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// A side that remembers its answers gains at least this many times more from a repeated pass than the other does.
const LEAST_GAIN_OF_A_CACHE: f64 = 4.0;
/// On a repeated pass, such a side is at least this many times as fast as the other.
const LEAST_LEAD_OF_A_CACHE: f64 = 2.0;

/// An error that lies with OLD or NEW, and not with how the comparison was asked for. A bisection skips such a commit.
#[derive(Debug, Display, derive_more::Error)]
pub struct SideCannotRun(#[error(ignore)] String);

impl SideCannotRun {
    pub fn of(error: anyhow::Error) -> anyhow::Error {
        if FatalFault::is(&error) { error } else { Self(format!("{error:#}")).into() }
    }
}

/// How far a row's pairs have got. Rows are sampled in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// It could hide a regression, so the comparison has no verdict.
    #[default]
    Unsettled,
    LacksInterval,
    /// It may be slower, or is shown to be.
    Open,
    /// It is shown not to be slower.
    Cleared,
}

#[derive(Default)]
pub(crate) struct PairedRun<'a> {
    pub row: ComparedRow,
    /// None once the row has its verdict.
    sides: Option<[Box<dyn Timer + 'a>; 2]>,
    /// Empty until the boards are checked.
    tests: Rc<[Test]>,
    next_input: usize,
    pass_time: PassTime,
    pairs: Vec<Pair>,
    /// The same runs, by the times of their first passes.
    first_passes: Vec<Pair>,
    /// The side that may be remembering answers. The row is then judged by its first passes.
    caching_side: Option<usize>,
    pub spent: Duration,
    pub standing: Standing,
    /// What both sides took to prepare the map of the last pair.
    pub preparation: Duration,
    /// The wall time of the quickest pair, once one is finished.
    quickest_pair: Option<Duration>,
    /// The longest that OLD has taken.
    slowest_old_run: Duration,
    pub faults: Vec<Fault>,
    pub is_old_wrong: bool,
    /// Whether OLD has shown that it starts, by an answer or by a fault of its own.
    pub has_old_started: bool,
}

/// How one side's run ended. None if its time ran out or the user interrupted.
type SideResult = Option<Sampled>;

impl<'a> PairedRun<'a> {
    pub(crate) fn new(
        row: ComparedRow,
        sides: Option<[Box<dyn Timer + 'a>; 2]>,
        pass_time: PassTime,
    ) -> Self {
        Self { row, sides, pass_time, ..Self::default() }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.sides.is_some()
    }

    pub(crate) fn close(&mut self, verdict: RowVerdict, note: &str) {
        if self.sides.take().is_some() {
            (self.row.verdict, self.row.note) = (verdict, Some(note.to_owned()));
        }
    }

    pub(crate) fn wants_a_pair(&self, pairs_per_input: usize, time_left: Duration) -> bool {
        self.is_open()
            && self.pairs.len() < pairs_per_input * self.tests.len()
            && self.quickest_pair.is_some_and(|pair| pair < time_left)
    }

    /// The pairs that an open row lacks for an interval that misses with probability `risk`.
    pub(crate) fn pairs_lacking(&self, risk: f64) -> usize {
        if self.is_open() { fewest_samples(risk).saturating_sub(self.pairs.len()) } else { 0 }
    }

    /// Whether its pairs, too few for an interval, leave no regression to find. One pair must be within the
    /// `noise_floor`, so that the first interval could not call the row slower, and they must rule out the `limit`.
    fn is_settled_early(&self, noise_floor: f64, limit: f64) -> bool {
        let within =
            |percent: f64| self.pairs().iter().filter(move |pair| pair.ratio() <= 1.0 + percent / 100.0);
        within(noise_floor).next().is_some()
            && within(limit).unique_by(|pair| pair.input).count() == self.inputs()
            && rule_out_slowdown(self.pairs(), limit)
    }

    /// The processes that its boards take. It is taken for 1 until they are checked.
    pub(crate) fn inputs(&self) -> usize {
        self.tests.len().max(1)
    }

    pub(crate) fn has_timed_every_input(&self) -> bool {
        self.pairs.len() >= self.inputs()
    }

    /// The pairs of a row that is still open.
    pub(crate) fn pairs(&self) -> &[Pair] {
        match self.caching_side {
            _ if !self.is_open() => &[],
            Some(_) => &self.first_passes,
            None => &self.pairs,
        }
    }

    /// The mean wall time of a pair, once one is finished.
    pub(crate) fn time_per_pair(&self) -> Option<Duration> {
        self.spent.checked_div(self.pairs.len() as u32).or(self.quickest_pair)
    }

    /// Runs the first pair, which sets the number of passes. It is recorded only if both sides `are_warm`.
    pub(crate) fn start(&mut self, tests: Rc<[Test]>, are_warm: bool, cx: &Context) -> Result<()> {
        let start = Instant::now();
        (self.tests, self.next_input) = (tests, 1);
        if let Some([old, new]) = self.run_unrecorded(0, cx)? {
            self.pass_time.set(Some(old.time.max(new.time)));
            if are_warm {
                self.record(0, [old, new]);
                self.spent = start.elapsed();
            }
        }
        Ok(())
    }

    /// Has both sides answer each of `tests` once, and says whether they did so rightly. No time is recorded.
    pub(crate) fn passes_untimed(&mut self, tests: Rc<[Test]>, cx: &Context) -> Result<bool> {
        self.tests = tests;
        for input in 0..self.tests.len() {
            if self.run_unrecorded(input, cx)?.is_none() {
                self.close(RowVerdict::Unfinished, "Time ran out before the small boards had been answered");
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs both sides on the next input, in random order.
    pub(crate) fn run_pair(&mut self, random: &mut Random, cx: &Context) -> Result<()> {
        let (start, input) = (Instant::now(), self.next_input % self.tests.len());
        let mut results = [None, None];
        for side in if random.chance(0.5) { [OLD, NEW] } else { [NEW, OLD] } {
            results[side] = self.run(side, input, cx)?;
        }
        let is_new_late = matches!(results, [Some(Ok(_)), None]);
        if let Some(samples) = self.settle(results, cx)? {
            self.record(input, samples);
            self.next_input += 1;
        } else if is_new_late {
            self.run_unrecorded(input, cx)?;
        }
        self.spent += start.elapsed();
        Ok(())
    }

    fn record(&mut self, input: usize, samples: [Sample; 2]) {
        let pair = |time: fn(&Sample) -> Duration| {
            let [old_ns, new_ns] = samples.each_ref().map(|sample| time(sample).as_nanos().max(1) as f64);
            Pair { input, old_ns, new_ns }
        };
        self.preparation = samples.iter().map(|sample| sample.preparation).sum();
        self.pairs.push(pair(|sample| sample.time));
        self.first_passes.push(pair(|sample| sample.first_pass));
        self.caching_side = caching_side(&self.first_passes, &self.pairs);
    }

    /// Brings its [`standing`](Self::standing) up to date.
    pub(crate) fn review(&mut self, risk: f64, noise_floor: f64) {
        let ratio =
            summarize(self.pairs(), risk).filter(|_| self.has_timed_every_input()).map(|own| own.ratio);
        let limit = LARGEST_UNSEEN_SLOWDOWN.max(SAME_WITHIN_FLOORS * noise_floor);
        let verdict = ratio.map(|ratio| ratio.paired_verdict(noise_floor));
        let is_slower = verdict == Some(RowVerdict::Slower);
        let is_known = verdict != Some(RowVerdict::TooNoisy);
        let is_early = || self.is_settled_early(noise_floor, limit);
        self.standing = match ratio {
            None => Standing::Unsettled,
            Some(Ratio { interval: None, .. }) if is_early() => Standing::LacksInterval,
            // What was shown stands, or one stray pair near the deadline would take the verdict away.
            Some(Ratio { interval: None, .. }) => self.standing,
            Some(ratio) if !ratio.is_at_most(limit) && !is_slower => Standing::Unsettled,
            Some(ratio) if ratio.is_at_most(noise_floor) && is_known => Standing::Cleared,
            Some(_) => Standing::Open,
        };
    }

    /// Runs OLD and then NEW without recording the pair, and calls NEW slower if it twice fails to finish.
    /// Otherwise a NEW that hangs would use up the time and pass as too noisy.
    fn run_unrecorded(&mut self, input: usize, cx: &Context) -> Result<Option<[Sample; 2]>> {
        let old = self.run(OLD, input, cx)?;
        let (start, has_time) = (Instant::now(), cx.time_left() >= self.time_limit_of_new() / 2);
        let new = self.run(NEW, input, cx)?.map_or_else(|| self.run(NEW, input, cx), |new| Ok(Some(new)))?;
        if let (Some(Ok(Sample { wall_time, .. })), None) = (&old, &new)
            && has_time
            && !cx.is_interrupted()
        {
            let [old_time, waited] = [*wall_time, start.elapsed()].map(elapsed);
            let ComparedRow { workload, engine, .. } = &self.row;
            let late = format!("NEW {engine} did not finish {workload} in two tries and {waited}");
            self.close(RowVerdict::Slower, &format!("{late}, and OLD took {old_time}"));
        }
        self.settle([old, new], cx)
    }

    fn time_limit_of_new(&self) -> Duration {
        20 * self.slowest_old_run + Duration::from_secs(1)
    }

    fn name(&self, side: usize) -> String {
        format!("{} {}", SIDES[side], self.row.engine)
    }

    fn run(&mut self, side: usize, input: usize, cx: &Context) -> Result<SideResult> {
        // The time of an OLD that is wrong says nothing of how long the work takes.
        let is_held_to_old = side == NEW && !self.is_old_wrong;
        let limit = cx.time_left().min(if is_held_to_old { self.time_limit_of_new() } else { Duration::MAX });
        let Some(sides) = self.sides.as_mut().filter(|_| !limit.is_zero()) else { return Ok(None) };
        let result = sides[side].sample(&self.tests[input], Some(limit));
        self.has_old_started |=
            side == OLD && !matches!(&result, Err(NoSample::Wrong(fault)) if fault.may_not_have_started);
        match result {
            Err(NoSample::Error(error)) => return Err(SideCannotRun::of(error)),
            Err(NoSample::OutOfBudget(_)) => return Ok(None),
            Ok(own) if side == OLD => self.slowest_old_run = self.slowest_old_run.max(own.wall_time),
            _ => {}
        }
        Ok(Some(result))
    }

    /// The two samples, if both sides finished. Anything else but a lack of time decides the row.
    fn settle(&mut self, results: [SideResult; 2], cx: &Context) -> Result<Option<[Sample; 2]>> {
        let engine = &self.row.engine;
        let (verdict, note) = match results {
            [Some(Ok(old)), Some(Ok(new))] => {
                let pair = old.wall_time + new.wall_time;
                self.quickest_pair = Some(self.quickest_pair.unwrap_or(pair).min(pair));
                return Ok(Some([old, new]));
            }
            [Some(Err(NoSample::Declined(_))), Some(Err(NoSample::Declined(reason)))] => {
                (RowVerdict::Declined, format!("{engine} declined in both OLD and NEW: {reason}"))
            }
            [Some(Err(NoSample::Declined(reason))), Some(Ok(_))] => {
                (RowVerdict::Added, format!("{engine} declined in OLD only: {reason}"))
            }
            [Some(Err(NoSample::Wrong(fault))), new] => self.judge_fix(*fault, new, cx)?,
            results => {
                let failures = (0..).zip(results).filter_map(|(side, own)| self.failure(side, own?.err()?));
                let Some(worst) = failures.min() else { return Ok(None) };
                worst
            }
        };
        self.close(verdict, &note);
        Ok(None)
    }

    /// The verdict and the note that `why` earns, unless it is a lack of time.
    fn failure(&mut self, side: usize, why: NoSample) -> Option<(RowVerdict, String)> {
        let (verdict, detail) = match why {
            NoSample::Declined(reason) => (RowVerdict::Unfinished, format!("declined: {reason}")),
            NoSample::Refused(error) => (RowVerdict::Unfinished, format!("could not run: {error}")),
            NoSample::Wrong(fault) => (RowVerdict::Wrong, self.faults.push_mut(*fault).detail.clone()),
            NoSample::OutOfBudget(_) | NoSample::Error(_) => return None,
        };
        Some((verdict, format!("{} {detail}", self.name(side))))
    }

    /// OLD has `fault`, on the input where NEW ended as `new`. NEW fixes that only if it is right on every input.
    fn judge_fix(&mut self, fault: Fault, new: SideResult, cx: &Context) -> Result<(RowVerdict, String)> {
        self.is_old_wrong = true;
        let mut why = new.and_then(Result::err);
        for input in 0..self.tests.len() {
            if why.is_none() {
                why = self.run(NEW, input, cx)?.map_or(Some(NoSample::OutOfBudget("".into())), Result::err);
            }
            if why.is_none() && !self.has_old_started {
                self.run(OLD, input, cx)?;
            }
        }
        let workload = self.row.workload.clone();
        let Some(why) = why else {
            return Ok((RowVerdict::Fixed, format!("NEW fixes {workload}, where {fault}")));
        };
        let failure = self.failure(NEW, why);
        let late = format!("Time ran out before NEW had answered {workload}, where {fault}");
        let (verdict, note) = failure.unwrap_or((RowVerdict::Unfinished, late));
        self.faults.extend((verdict == RowVerdict::Wrong).then_some(fault));
        Ok((verdict, note))
    }

    /// Whether NEW is slower only on its first pass, or only on the later ones. That gets no verdict, as only the user
    /// knows whether a slow first pass builds something that is fair to keep.
    pub(crate) fn do_passes_disagree(&self, risk: f64, noise_floor: f64) -> bool {
        self.caching_side.zip(summarize(self.pairs(), risk)).is_some_and(|(side, first_passes)| {
            (first_passes.ratio.paired_verdict(noise_floor) == RowVerdict::Slower) != (side == OLD)
        })
    }

    /// The row, whose interval may miss with probability `risk`.
    pub(crate) fn finish(self, risk: f64, noise_floor: f64) -> ComparedRow {
        if !self.is_open() {
            return self.row;
        }
        let (fewest, is_whole) = (fewest_samples(risk), self.has_timed_every_input());
        let is_unsettled = self.standing == Standing::Unsettled;
        let mut row = ComparedRow { pairs: Some(self.pairs.len() as u64), is_unsettled, ..self.row.clone() };
        row.note = if self.quickest_pair.is_none() {
            Some("Time ran out before some rows had run once, so their answers are not checked".to_owned())
        } else if !is_whole && self.tests.len() > 1 {
            let inputs = counted(self.tests.len(), "input");
            Some(format!("Time ran out after {} of the {inputs} of {}", self.pairs.len(), row.workload))
        } else {
            (self.pairs.len() < fewest).then(|| format!("A row needs {fewest} pairs to have an interval"))
        };
        let Some(summary) = summarize(self.pairs(), risk) else { return row };
        (row.old_ns, row.new_ns) = (Some(summary.old_ns as u64), Some(summary.new_ns as u64));
        let verdict = summary.ratio.paired_verdict(noise_floor);
        let disagree = self.do_passes_disagree(risk, noise_floor);
        let verdict = if disagree { RowVerdict::PassesDisagree } else { verdict };
        if let Some(name) = self.caching_side.map(|side| self.name(side)) {
            row.note =
                Some(format!("{name} may remember its answers, so the times are those of the first pass"));
        }
        // The boards that were not timed could hide a regression.
        row.verdict = if is_whole { verdict } else { verdict.min(RowVerdict::TooNoisy) };
        row.with_ratio(Some(summary.ratio))
    }
}

/// The side whose `fastest_passes` owe their lead to having seen the boards before.
fn caching_side(first_passes: &[Pair], fastest_passes: &[Pair]) -> Option<usize> {
    let ratio = |pairs| Some(summarize(pairs, RISK)?.ratio.middle);
    let (first, fastest) = (ratio(first_passes)?, ratio(fastest_passes)?);
    let leads = [(OLD, first, fastest), (NEW, first.recip(), fastest.recip())];
    let is_caching = |&(_, at_first, at_best): &(usize, f64, f64)| {
        at_best >= LEAST_LEAD_OF_A_CACHE && at_best >= LEAST_GAIN_OF_A_CACHE * at_first
    };
    leads.into_iter().find(is_caching).map(|(side, ..)| side)
}
