//! A search for the input on which a program uses the most CPU time.
//!
//! Times are noisy, and annealing would keep whichever board was unlucky. So there is one record, and a board must prove
//! slower to take it. The search first tries the families' boards, in every orientation, and then edits the record.
//!
//! On a small board nearly all of a run is the start of the process, which varies by more than the work does. But noise
//! only adds time, so the least of several runs is far steadier than one. A board's time is that least one,
//! and a gain is measured against the part of it that is work. Most boards are seen to be faster after one run.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::{Editor, Random, Request};
use gridrace_harness::{
    AnyFamily, Board, BoardFormat, Case, Fault, NoSample, ProcessTimer, SearchPlan, Test, draw_board,
};
use gridrace_system::{Context, Execution, ProcessLimits, Program, Stopped, elapsed};
use indicatif::ProgressBar;
use itertools::Itertools;

use crate::Problem;

/// The input that the search ended with.
pub struct Slowest {
    pub boards: Vec<Board>,
    /// The family or the file that its board comes from.
    pub source: String,
    pub end: SlowestEnd,
    /// The CPU time on a random board, in an input with as many copies.
    pub typical: Option<Duration>,
    /// How many boards were tried.
    pub tried: u64,
}

pub enum SlowestEnd {
    /// With its CPU time.
    Finished(Duration),
    /// It had run for this long, and longer than on any other input, when the time was up.
    StillRunning(Duration),
    /// It exceeded this limit.
    TimeLimit(Duration),
    /// It exceeded another limit, crashed or printed nothing.
    Failed(Box<Fault>),
}

/// A board must do this share more work than the record.
const LEAST_GAIN: f64 = 0.02;
/// With this share more, two runs are proof enough.
const CLEAR_GAIN: f64 = 0.5;
/// The runs that prove a gain: as many as fit in the time, within these bounds.
const PROVING_RUNS: RangeInclusive<u32> = 1..=6;
const PROVING_TIME: Duration = Duration::from_millis(250);
/// Of the search's time. The rest is for edits.
const SHARE_FOR_STARTS: f64 = 0.35;
/// The record is timed again after this many other boards, as the machine's speed drifts.
const RUNS_BETWEEN_CHECKS: u64 = 40;
/// Random boards differ widely in time.
const TYPICAL_BOARDS: usize = 21;
/// Fewer do, if they have this many cells.
const TYPICAL_CELLS: usize = 4_000_000;
const RUNS_OF_SLOWEST: usize = 5;

/// Runs for one reported time stop after this long.
const TIME_FOR_REPORT: Duration = Duration::from_secs(1);

pub(crate) struct Climb<'a> {
    cx: &'a Context,
    plan: SearchPlan<'a>,
    format: &'a Arc<BoardFormat>,
    contest: ContestLimits,
    timer: ProcessTimer,
    editor: &'a dyn Editor<Board>,
    began: Instant,
    /// How many copies of a board make an input during the search.
    copies: usize,
    /// The time of a run on the smallest board.
    start_up: Duration,
    record: Option<Timed>,
    /// The input on which the record was set, or on which the program did not end well. The search stops at the latter.
    slowest: Slowest,
    progress: ProgressBar,
}

/// A board with the input that it makes, which is valid, and the least time on that.
#[derive(Clone)]
struct Timed {
    case: Case,
    test: Test,
    time: Duration,
}

impl<'a> Climb<'a> {
    pub(crate) fn new(
        cx: &'a Context,
        plan: SearchPlan<'a>,
        program: &Program,
        limits: ProcessLimits,
    ) -> Result<Self> {
        let format = &plan.task.format;
        let mut timer = ProcessTimer::new(cx, "the program".to_owned(), program.clone());
        timer.limits = ProcessLimits { output: timer.limits.output, ..limits };
        let end = SlowestEnd::Finished(Duration::ZERO);
        Ok(Self {
            cx,
            plan,
            format,
            contest: format.require_contest("--maximize time")?.limits,
            timer,
            editor: format.require(&format.editor, "edits", "evolve")?.as_ref(),
            began: Instant::now(),
            copies: 1,
            start_up: Duration::ZERO,
            record: None,
            slowest: Slowest { boards: Vec::new(), source: String::new(), end, typical: None, tried: 0 },
            progress: plan.progress(cx),
        })
    }

    pub(crate) fn finish(self) -> Slowest {
        self.slowest
    }

    /// A [search](Self::search) whose result is then timed on a full input, beside typical boards of `size`.
    pub(crate) fn search_and_compare(&mut self, given: Vec<Case>, shapes: &[Size], size: Size) -> Result<()> {
        let typical = self.typical_boards(size)?;
        self.slowest.typical = self.full_time(&typical)?;
        self.search(given, shapes)?;
        let slowest = self.record.clone().context("the validator rejects every board to start from")?.case;
        self.slowest.typical = self.full_time(&typical)?;
        let time = self.full_time(&vec![slowest.clone(); RUNS_OF_SLOWEST])?.expect("the record is valid");
        self.set_slowest(&slowest, self.filled(&slowest.board, usize::MAX)?, SlowestEnd::Finished(time));
        Ok(())
    }

    /// Starts from the `given` boards, and from those of the families in each of `shapes`.
    pub(crate) fn search(&mut self, given: Vec<Case>, shapes: &[Size]) -> Result<()> {
        let (cx, seed, families) = (self.cx, self.plan.seed, &self.format.families);
        self.time_the_start_up()?;
        let typical =
            if given.is_empty() { self.typical_boards(shapes[0])?.pop() } else { given.first().cloned() };
        self.choose_copies(typical.as_ref())?;
        self.try_starts(given.into_iter().map(Ok))?;
        for (round, &size) in (0..).zip(shapes.iter().cycle()) {
            self.try_starts(
                families.iter().filter_map(|family| draw(cx, family, size, seed, round).transpose()),
            )?;
            self.cx.go_on()?;
            let gives_up = round > 100 && self.record.is_none();
            let has_every_shape = self.plan.steps.is_some() && round + 1 >= shapes.len() as u64;
            if gives_up || self.record.is_some() && (has_every_shape || self.is_past(SHARE_FOR_STARTS)) {
                break;
            }
        }
        let Some(start) = self.record.clone() else { return Ok(()) };
        self.edit_record()?;
        // Small gains may all have been luck, so the result must beat the start once more.
        let edited = self.record.clone().expect("there is a record");
        if edited.time < start.time + self.work(start.time).mul_f64(CLEAR_GAIN) {
            self.set_record(start);
            self.compare(edited)?;
        }
        Ok(())
    }

    fn time_the_start_up(&mut self) -> Result<()> {
        let (cx, size, seed) = (self.cx, self.contest.smallest(), self.plan.seed);
        for family in &self.format.families {
            if let Some(mut timed) =
                draw(cx, family, size, seed, 0)?.map(|case| self.time(&case, 1)).transpose()?.flatten()
            {
                (0..proving_runs(timed.time)).try_for_each(|_| self.time_again(&mut timed))?;
                self.start_up = timed.time;
                break;
            }
        }
        Ok(())
    }

    /// The part of `time` that is not the start of the process. A tenth of that is left in, as it too varies.
    fn work(&self, time: Duration) -> Duration {
        time.saturating_sub(self.start_up).max(time / 10)
    }

    /// Up to `copies` of `board`, and none if it is not valid.
    fn filled(&self, board: &Board, copies: usize) -> Result<Vec<Board>> {
        let size = self.format.size(board);
        let is_allowed = self.contest.allows(size) && size.fits_in(self.plan.size.unwrap_or(size));
        if is_allowed { self.format.filled(self.cx, board, copies) } else { Ok(Vec::new()) }
    }

    /// Valid boards with random walls, or of the first family if none has those.
    fn typical_boards(&self, size: Size) -> Result<Vec<Case>> {
        let (families, mut typical) = (&self.format.families, Vec::new());
        let Some(family) = families.iter().find(|family| family.takes_density()).or(families.first()) else {
            bail!("the puzzle `{}` has no families to draw a typical board from", self.format.name)
        };
        let wanted = (TYPICAL_CELLS / size.area()).clamp(1, TYPICAL_BOARDS);
        let mut indices = 0..3 * wanted as u64;
        while let Some(index) = indices.next().filter(|_| typical.len() < wanted) {
            let drawn = draw(self.cx, family, size, self.plan.seed, index)?;
            if let Some(candidate) = drawn
                && !self.filled(&candidate.board, 1)?.is_empty()
            {
                typical.push(candidate);
            }
        }
        Ok(typical)
    }

    /// A full input may take seconds, so the search uses just enough boards to outweigh the program's start.
    fn choose_copies(&mut self, typical: Option<&Case>) -> Result<()> {
        let Some(typical) = typical else { return Ok(()) };
        let full = self.filled(&typical.board, usize::MAX)?.len();
        if full > 1 {
            let [one, all] = [self.time(typical, 1)?, self.time(typical, full)?]
                .map(|own| own.map_or(Duration::ZERO, |own| own.time));
            let each = all.saturating_sub(one) / (full as u32 - 1);
            let needed = one.saturating_sub(each).div_duration_f64(each.max(Duration::from_nanos(1)));
            self.copies = (needed.ceil() as usize).clamp(1, full);
        }
        Ok(())
    }

    /// Times each of `starts` in one variant, and then the slowest first in all the others.
    fn try_starts(&mut self, starts: impl Iterator<Item = Result<Case>>) -> Result<()> {
        let mut timed = Vec::new();
        for start in starts {
            let start = start?;
            if self.record.is_some() && self.is_past(SHARE_FOR_STARTS) {
                break;
            }
            let variants = self.editor.variants(&start.board).into_iter().chain([start.board.clone()]);
            let mut variants =
                variants.map(|board| Case { board, ..start.clone() }).collect_vec().into_iter();
            while let Some(variant) = variants.next() {
                if let Some(time) = self.challenge(&variant)? {
                    timed.push((time, variants));
                    break;
                }
            }
        }
        timed.sort_by_key(|(time, _)| Reverse(*time));
        for variant in timed.into_iter().flat_map(|(_, variants)| variants) {
            if self.is_past(SHARE_FOR_STARTS + 0.1) {
                break;
            }
            self.challenge(&variant)?;
        }
        Ok(())
    }

    fn edit_record(&mut self) -> Result<()> {
        let mut random = Random::for_item(self.plan.seed, "slowest", 0);
        for step in 0..self.plan.steps.unwrap_or(u64::MAX) {
            self.cx.go_on()?;
            let Some(Timed { case: mut edited, .. }) = self.record.clone().filter(|_| !self.is_past(0.9))
            else {
                break;
            };
            // One cell seldom changes a time by more than the noise.
            let edits = 0..1 << random.below(5);
            let edit = |_| self.editor.mutate(&edited.board, &mut random).map(|board| edited.board = board);
            if edits.filter_map(edit).count() > 0 {
                self.challenge(&edited)?;
            }
            self.plan.steps.inspect(|_| self.progress.set_position(step));
        }
        Ok(())
    }

    /// The time of `candidate`, if it is valid. It takes the record if it proves slower.
    fn challenge(&mut self, candidate: &Case) -> Result<Option<Duration>> {
        let Some(timed) = self.time(candidate, self.copies)? else { return Ok(None) };
        let time = timed.time;
        self.slowest.tried += 1;
        if let Some(mut record) =
            self.record.clone().filter(|_| self.slowest.tried.is_multiple_of(RUNS_BETWEEN_CHECKS))
        {
            let runs = proving_runs(std::mem::replace(&mut record.time, Duration::MAX));
            (0..runs).try_for_each(|_| self.time_again(&mut record))?;
            self.record = Some(record);
        }
        self.compare(timed).map(|()| Some(time))
    }

    /// Times `candidate` and the record in turn, until the least time of the one is no longer ahead, or has proved to be.
    fn compare(&mut self, mut candidate: Timed) -> Result<()> {
        let Some(mut record) = self.record.clone() else {
            self.set_record(candidate);
            return Ok(());
        };
        let is_ahead = |climb: &Self, new: &Timed, old: Duration, gain: f64| {
            new.time > old + climb.work(old).mul_f64(gain)
        };
        // The machine may be slower now than when the record was set.
        let mut old = std::mem::replace(&mut record.time, Duration::MAX);
        let is_long = candidate.time > PROVING_TIME;
        for run in 0..proving_runs(candidate.time) {
            let is_proved = (is_long || run > 0) && is_ahead(self, &candidate, old, CLEAR_GAIN);
            if is_proved || !is_ahead(self, &candidate, old, LEAST_GAIN) || run > 0 && self.is_past(1.0) {
                break;
            }
            self.time_again(&mut candidate)?;
            if is_ahead(self, &candidate, old, LEAST_GAIN) {
                self.time_again(&mut record)?;
                old = record.time;
            }
        }
        if is_ahead(self, &candidate, old, LEAST_GAIN) {
            self.set_record(candidate);
        }
        Ok(())
    }

    fn set_record(&mut self, record: Timed) {
        self.progress.set_message(format!("slowest {}", elapsed(record.time)));
        self.set_slowest(&record.case, record.test.boards(), SlowestEnd::Finished(record.time));
        self.record = Some(record);
    }

    fn set_slowest(&mut self, candidate: &Case, boards: Vec<Board>, end: SlowestEnd) {
        let source = candidate.source.iter().join("");
        self.slowest = Slowest { boards, source, end, ..self.slowest };
    }

    /// The median time of a full input of each of `candidates`, or of as many as there is time for.
    fn full_time(&mut self, candidates: &[Case]) -> Result<Option<Duration>> {
        let (began, mut times) = (Instant::now(), Vec::new());
        for candidate in candidates.iter().take_while(|_| began.elapsed() < TIME_FOR_REPORT) {
            times.extend(self.time(candidate, usize::MAX)?.map(|timed| timed.time));
        }
        times.sort();
        Ok(times.get(times.len().saturating_sub(1) / 2).copied())
    }

    /// One run on up to `copies` of `candidate`, unless it is not valid.
    fn time(&mut self, candidate: &Case, copies: usize) -> Result<Option<Timed>> {
        let boards = self.filled(&candidate.board, copies)?;
        if boards.is_empty() {
            return Ok(None);
        }
        let test = Test::of_boards(self.format, &boards);
        let mut timed = Timed { case: candidate.clone(), test, time: Duration::MAX };
        self.time_again(&mut timed).map(|()| Some(timed))
    }

    /// One more run, whose CPU time counts if it is the least.
    fn time_again(&mut self, timed: &mut Timed) -> Result<()> {
        if self.plan.steps.is_none() {
            self.progress.set_position(self.began.elapsed().as_millis() as u64);
        }
        let started = Instant::now();
        let is_longest =
            |time| !self.cx.is_interrupted() && self.record.iter().any(|record| time / 2 > record.time);
        // With no answers to go by, the only wrong output is an empty one.
        let takes_any = Problem::of(self.plan.task).is_some_and(|problem| problem.may_be_silent(&timed.test));
        let verify = |run: Execution| {
            self.timer.verify(&timed.test, &run, if takes_any { b"any" } else { &run.stdout })
        };
        let end = match self.timer.run(&timed.test, None).and_then(verify) {
            Ok(sample) => {
                timed.time = timed.time.min(sample.cpu_time);
                return Ok(());
            }
            Err(NoSample::Wrong(fault)) => SlowestEnd::Failed(fault),
            Err(NoSample::Error(error)) => return Err(error),
            Err(_) if !self.cx.must_stop() => SlowestEnd::TimeLimit(self.timer.limits.time),
            Err(_) if is_longest(started.elapsed()) => SlowestEnd::StillRunning(started.elapsed()),
            Err(_) => return Err(Stopped.into()),
        };
        self.set_slowest(&timed.case, timed.test.boards(), end);
        Err(Stopped.into())
    }

    /// Whether more than `share` of the time is gone. With a number of steps there is no clock.
    fn is_past(&self, share: f64) -> bool {
        self.plan.steps.is_none() && self.began.elapsed() > self.plan.time.mul_f64(share)
    }
}

fn proving_runs(time: Duration) -> u32 {
    (PROVING_TIME.div_duration_f64(time) as u32).clamp(*PROVING_RUNS.start(), *PROVING_RUNS.end())
}

fn draw(cx: &Context, family: &AnyFamily, size: Size, seed: u64, index: u64) -> Result<Option<Case>> {
    Ok(draw_board(cx, family, Request::new(size), seed, index)?
        .map(|own| Case::from_source(family.name(), own)))
}
