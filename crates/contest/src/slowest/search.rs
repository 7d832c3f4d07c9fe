//! A search for the input on which a program uses the most CPU time.
//!
//! Times are noisy, and annealing would keep whichever board was unlucky. So there is one record, and a board takes
//! it only by being slower in each of several pairs of runs. Half of the search tries the families' boards, in every
//! orientation, and half edits the record.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::{Editor, Random, Request};
use gridrace_harness::{
    AnyFamily, Board, BoardFormat, Case, Fault, NoSample, ProcessTimer, SearchPlan, Test, Timer, draw_board,
};
use gridrace_system::{Context, Stopped, elapsed};
use indicatif::ProgressBar;
use itertools::Itertools;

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

/// A board must be this many times as slow as the record, in each of [`PAIRS`] pairs.
const LEAST_GAIN: f64 = 1.02;
const PAIRS: usize = 5;
/// One pair is enough for this gain.
const CLEAR_GAIN: f64 = 1.5;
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
    pub cx: &'a Context,
    pub plan: SearchPlan<'a>,
    pub format: &'a Arc<BoardFormat>,
    pub contest: ContestLimits,
    pub timer: ProcessTimer,
    pub editor: &'a dyn Editor<Board>,
    pub began: Instant,
    /// How many copies of a board make an input during the search.
    pub copies: usize,
    pub record: Option<(Case, Duration)>,
    /// The input on which the record was set, or on which the program did not end well. The search stops at the latter.
    pub slowest: Slowest,
    pub progress: ProgressBar,
}

impl Climb<'_> {
    pub(crate) fn run(&mut self, given: Vec<Case>, size: Size) -> Result<()> {
        let typical = self.typical_boards(size)?;
        self.choose_copies(typical.first())?;
        self.slowest.typical = self.full_time(&typical)?;
        if given.is_empty() {
            for round in 0.. {
                let (cx, seed) = (self.cx, self.plan.seed);
                let draw = |family| draw(cx, family, size, seed, round).transpose();
                self.try_starts(self.format.families.iter().filter_map(draw))?;
                self.cx.go_on()?;
                let gives_up = round > 100 && self.record.is_none();
                if gives_up || self.record.is_some() && (self.plan.steps.is_some() || self.is_past(0.5)) {
                    break;
                }
            }
        } else {
            self.try_starts(given.into_iter().map(Ok))?;
        }
        let start = self.record.clone().context("the validator rejects every board to start from")?;
        self.edit_record()?;
        // Small gains may all have been luck, so the result must beat the start once more.
        let (edited, _) = self.record.clone().expect("there is a record");
        self.set_record(start.0, start.1)?;
        self.compare(&edited)?;
        let (slowest, _) = self.record.clone().expect("there is a record");
        self.slowest.typical = self.full_time(&typical)?;
        let time = self.full_time(&vec![slowest.clone(); RUNS_OF_SLOWEST])?.expect("the record is valid");
        self.set_slowest(&slowest, self.filled(&slowest.board, usize::MAX)?, SlowestEnd::Finished(time));
        Ok(())
    }

    /// Up to `copies` of `board`, and none if it is not valid.
    fn filled(&self, board: &Board, copies: usize) -> Result<Vec<Board>> {
        let size = self.format.size(board);
        let is_allowed = self.contest.allows(size) && size.fits_in(self.plan.size.unwrap_or(size));
        let count = if is_allowed { copies.min(self.format.boards_to_fill(size)) } else { 0 };
        let mut boards = vec![board.clone(); count];
        boards.truncate(self.format.accepted_prefix(self.cx, &boards)?);
        Ok(boards)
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
            let [one, all] =
                [self.time(typical, 1)?, self.time(typical, full)?].map(|time| time.unwrap_or_default());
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
            if self.record.is_some() && self.is_past(0.8) {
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
            if self.is_past(0.6) {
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
            let Some((mut edited, _)) = self.record.clone().filter(|_| !self.is_past(0.9)) else { break };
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
        let Some(time) = self.time(candidate, self.copies)? else { return Ok(None) };
        self.slowest.tried += 1;
        let is_due = self.slowest.tried.is_multiple_of(RUNS_BETWEEN_CHECKS);
        match &self.record {
            None => self.set_record(candidate.clone(), time)?,
            Some(record) if is_due || time > record.1.mul_f64(LEAST_GAIN) => self.compare(candidate)?,
            Some(_) => {}
        }
        Ok(Some(time))
    }

    /// Times `candidate` and the record in pairs.
    fn compare(&mut self, candidate: &Case) -> Result<()> {
        let (holder, _) = self.record.clone().expect("there is a record");
        let mut least = Duration::MAX;
        for pair in 0..PAIRS {
            let [old, new] = [self.time(&holder, self.copies)?, self.time(candidate, self.copies)?]
                .map(Option::unwrap_or_default);
            least = least.min(new);
            if new <= old.mul_f64(LEAST_GAIN) || pair > 0 && self.is_past(1.0) {
                self.record = Some((holder, old));
                return Ok(());
            }
            if least > old.mul_f64(CLEAR_GAIN) {
                break;
            }
        }
        self.progress.set_message(format!("slowest {}", elapsed(least)));
        self.set_record(candidate.clone(), least)
    }

    fn set_record(&mut self, candidate: Case, time: Duration) -> Result<()> {
        self.set_slowest(&candidate, self.filled(&candidate.board, self.copies)?, SlowestEnd::Finished(time));
        self.record = Some((candidate, time));
        Ok(())
    }

    fn set_slowest(&mut self, candidate: &Case, boards: Vec<Board>, end: SlowestEnd) {
        let source = candidate.source.iter().join("");
        self.slowest = Slowest { boards, source, end, ..self.slowest };
    }

    /// The median time of a full input of each of `candidates`, or of as many as there is time for.
    fn full_time(&mut self, candidates: &[Case]) -> Result<Option<Duration>> {
        let (began, mut times) = (Instant::now(), Vec::new());
        for candidate in candidates.iter().take_while(|_| began.elapsed() < TIME_FOR_REPORT) {
            times.extend(self.time(candidate, usize::MAX)?);
        }
        times.sort();
        Ok(times.get(times.len().saturating_sub(1) / 2).copied())
    }

    /// The CPU time of one run on up to `copies` of `candidate`, unless it is not valid.
    fn time(&mut self, candidate: &Case, copies: usize) -> Result<Option<Duration>> {
        let boards = self.filled(&candidate.board, copies)?;
        if boards.is_empty() {
            return Ok(None);
        }
        if self.plan.steps.is_none() {
            self.progress.set_position(self.began.elapsed().as_millis() as u64);
        }
        let test = Test::new(self.format, Case::numbered(&boards));
        let started = Instant::now();
        let is_longest =
            |time| !self.cx.is_interrupted() && self.record.iter().any(|(_, record)| time > *record * 2);
        let end = match self.timer.sample(&test, None) {
            Ok(sample) => return Ok(Some(sample.cpu_time)),
            Err(NoSample::Wrong(fault)) => SlowestEnd::Failed(fault),
            Err(NoSample::Error(error)) => return Err(error),
            Err(_) if !self.cx.must_stop() => SlowestEnd::TimeLimit(self.timer.limits.time),
            Err(_) if is_longest(started.elapsed()) => SlowestEnd::StillRunning(started.elapsed()),
            Err(_) => return Err(Stopped.into()),
        };
        self.set_slowest(candidate, boards, end);
        Err(Stopped.into())
    }

    /// Whether more than `share` of the time is gone. With a number of steps there is no clock.
    fn is_past(&self, share: f64) -> bool {
        self.plan.steps.is_none() && self.began.elapsed() > self.plan.time.mul_f64(share)
    }
}

fn draw(cx: &Context, family: &AnyFamily, size: Size, seed: u64, index: u64) -> Result<Option<Case>> {
    Ok(draw_board(cx, family, Request::new(size), seed, index)?
        .map(|own| Case::from_source(family.name(), own)))
}
