//! A search for the input on which a program uses the most CPU time.
//!
//! Times are noisy, and annealing would keep whichever board was unlucky. So there is one record, and a board takes
//! it only by being slower in each of several pairs of runs. Half of the search tries the families' boards, in every
//! orientation, and half edits the record.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use gridrace_core::Size;
use gridrace_gen::{Editor, Family, Random, Request};
use indicatif::ProgressBar;
use itertools::Itertools;

use crate::model::{ALL, AnyPuzzle, Board, BoardFile, Recipe, ValidSizes, draw_board, ensure_allowed};
use crate::records::{Slowest, SlowestEnd};
use crate::system::deadline::{self, Deadline, Stopped, unless_stopped};
use crate::system::process::{Ending, ProcessLimits, Program};
use crate::system::units::elapsed;
use crate::system::{interrupt, progress};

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

pub(crate) struct SlowestSearch<'a> {
    pub(crate) puzzle: &'a AnyPuzzle,
    pub(crate) program: &'a Program,
    pub(crate) limits: ProcessLimits,
    /// The boards to start from. With no files, they are the families' boards of `size`.
    pub(crate) files: &'a [BoardFile],
    pub(crate) size: Option<Size>,
    pub(crate) time: Duration,
    /// What is under way then may take this much longer.
    pub(crate) overtime: Duration,
    /// The edits to try. It overrides `time`.
    pub(crate) steps: Option<u64>,
    pub(crate) seed: u64,
}

#[derive(Clone)]
struct Candidate {
    board: Board,
    source: String,
}

/// Why the search ends early.
enum End {
    /// The program did not end well on these boards, or did not end in time.
    Found(Box<(Candidate, Vec<Board>, SlowestEnd)>),
    /// The time is up, or the user interrupted.
    Stopped,
    Error(anyhow::Error),
}

impl From<anyhow::Error> for End {
    fn from(error: anyhow::Error) -> Self {
        if error.is::<Stopped>() { Self::Stopped } else { Self::Error(error) }
    }
}

struct Search<'a> {
    asked: &'a SlowestSearch<'a>,
    editor: &'a dyn Editor<Board>,
    began: Instant,
    /// How many copies of a board make an input during the search.
    copies: usize,
    record: Option<(Candidate, Duration)>,
    /// The input on which the record was set, which is known to be valid.
    record_input: Vec<Board>,
    typical: Option<Duration>,
    tried: u64,
    progress: ProgressBar,
}

impl SlowestSearch<'_> {
    /// `None` means that it had to stop before any board had a time.
    pub(crate) fn run(&self) -> Result<Option<Slowest>> {
        let editor = self.puzzle.require(&self.puzzle.extras.editor, "edits", "evolve")?.as_ref();
        self.program.build()?;
        self.puzzle.problem().map_or(Ok(()), |problem| problem.build())?;
        let (given, began) = (self.given_boards()?, Instant::now());
        let _deadline = self.steps.is_none().then(|| Deadline::after(self.time + self.overtime));
        let size = given.iter().map(|own| self.puzzle.size(&own.board)).max_by_key(|size| size.area());
        interrupt::catch();
        let Some(size) = unless_stopped(size.map_or_else(|| self.valid_size(), Ok))? else { return Ok(None) };
        let progress = progress::bar("evolving", Some(self.steps.unwrap_or(self.time.as_millis() as u64)));
        let mut search = Search {
            asked: self,
            editor,
            began,
            copies: 1,
            record: None,
            record_input: Vec::new(),
            typical: None,
            tried: 0,
            progress,
        };
        let (Candidate { source, .. }, boards, end) = match search.run(given, size) {
            Ok((candidate, boards, time)) => (candidate, boards, SlowestEnd::Finished(time)),
            Err(End::Found(found)) => *found,
            Err(End::Error(error)) => return Err(error),
            Err(End::Stopped) => {
                let Some((candidate, time)) = search.record else { return Ok(None) };
                // The typical time is of a fuller input, so it would not compare.
                search.typical = None;
                (candidate, search.record_input, SlowestEnd::Finished(time))
            }
        };
        Ok(Some(Slowest { boards, source, end, typical: search.typical, tried: search.tried }))
    }

    fn given_boards(&self) -> Result<Vec<Candidate>> {
        let mut given = Vec::new();
        for file in self.files {
            let cases = file.contest_cases(self.puzzle, "--maximize time")?.into_iter();
            given.extend(cases.map(|case| Candidate { board: case.board, source: file.name().to_owned() }));
        }
        ensure!(self.files.is_empty() || !given.is_empty(), "there is no board to start from");
        Ok(given)
    }

    /// The size that was asked for, or else the largest that a problem's validator lets through.
    fn valid_size(&self) -> Result<Size> {
        let contest = self.puzzle.contest("--maximize time")?.limits;
        let size = self.size.unwrap_or(contest.largest());
        ensure_allowed(contest, size)?;
        Recipe::new(self.puzzle, ALL, Request::new(size), self.seed, 1)
            .context("there is no board to start from")?;
        match self.size {
            None if self.puzzle.problem().is_some() => ValidSizes::usual(self.puzzle, self.seed),
            _ => Ok(size),
        }
    }

    fn draw(&self, family: &Family<Board>, size: Size, index: u64) -> Option<Candidate> {
        let board = draw_board(family, Request::new(size), self.seed, index).ok()??;
        Some(Candidate { board, source: family.name().to_owned() })
    }

    /// Up to `copies` of `board`, and none if it is not valid.
    fn filled(&self, board: &Board, copies: usize) -> Result<Vec<Board>> {
        let (size, contest) = (self.puzzle.size(board), self.puzzle.contest("--maximize time")?.limits);
        let is_allowed = contest.allows(size) && size.fits_in(self.size.unwrap_or(size));
        let mut boards =
            vec![board.clone(); if is_allowed { copies.min(self.puzzle.boards_to_fill(size)) } else { 0 }];
        boards.truncate(self.puzzle.accepted_prefix(&boards)?);
        Ok(boards)
    }
}

impl Search<'_> {
    fn run(&mut self, given: Vec<Candidate>, size: Size) -> Result<(Candidate, Vec<Board>, Duration), End> {
        let typical = self.typical_boards(size)?;
        self.choose_copies(typical.first())?;
        self.typical = self.full_time(&typical)?;
        if given.is_empty() {
            for round in 0.. {
                let families = &self.asked.puzzle.extras.families;
                let asked = self.asked;
                self.try_starts(families.iter().filter_map(|family| asked.draw(family, size, round)))?;
                if deadline::must_stop() {
                    return Err(End::Stopped);
                }
                let gives_up = round > 100 && self.record.is_none();
                if gives_up || self.record.is_some() && (self.asked.steps.is_some() || self.is_past(0.5)) {
                    break;
                }
            }
        } else {
            self.try_starts(given)?;
        }
        let start = self.record.clone().context("the validator rejects every board to start from")?;
        self.edit_record()?;
        // Small gains may all have been luck, so the result must beat the start once more.
        let (edited, _) = self.record.clone().expect("there is a record");
        self.set_record(start.0, start.1)?;
        self.compare_with_record(&edited)?;
        let (slowest, _) = self.record.clone().expect("there is a record");
        self.typical = self.full_time(&typical)?;
        let time = self.full_time(&vec![slowest.clone(); RUNS_OF_SLOWEST])?.expect("the record is valid");
        let boards = self.asked.filled(&slowest.board, usize::MAX)?;
        Ok((slowest, boards, time))
    }

    /// Valid boards with random walls, or of the first family if none has those.
    fn typical_boards(&self, size: Size) -> Result<Vec<Candidate>> {
        let (families, mut typical) = (&self.asked.puzzle.extras.families, Vec::new());
        let Some(family) = families.iter().find(|family| family.takes_density()).or(families.first()) else {
            bail!("the puzzle `{}` has no families to draw a typical board from", self.asked.puzzle.name)
        };
        let wanted = (TYPICAL_CELLS / size.area()).clamp(1, TYPICAL_BOARDS);
        for candidate in (0..3 * wanted as u64).filter_map(|index| self.asked.draw(family, size, index)) {
            if !self.asked.filled(&candidate.board, 1)?.is_empty() {
                typical.push(candidate);
            }
            if typical.len() == wanted {
                break;
            }
        }
        Ok(typical)
    }

    /// A full input may take seconds, so the search uses just enough boards to outweigh the program's start.
    fn choose_copies(&mut self, typical: Option<&Candidate>) -> Result<(), End> {
        let Some(typical) = typical else { return Ok(()) };
        let full = self.asked.filled(&typical.board, usize::MAX)?.len();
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
    fn try_starts(&mut self, starts: impl IntoIterator<Item = Candidate>) -> Result<(), End> {
        let mut timed = Vec::new();
        for Candidate { board, source } in starts {
            if self.record.is_some() && self.is_past(0.8) {
                break;
            }
            let variants = self.editor.variants(&board).into_iter().chain([board]);
            let mut variants =
                variants.map(|board| Candidate { board, source: source.clone() }).collect_vec().into_iter();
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

    fn edit_record(&mut self) -> Result<(), End> {
        let mut random = Random::for_item(self.asked.seed, "slowest", 0);
        for step in 0..self.asked.steps.unwrap_or(u64::MAX) {
            if deadline::must_stop() {
                return Err(End::Stopped);
            }
            let Some((mut edited, _)) = self.record.clone().filter(|_| !self.is_past(0.9)) else { break };
            // One cell seldom changes a time by more than the noise.
            let edits = (0..1 << random.below(5)).map(|_| ());
            let changes = edits.filter_map(|()| {
                self.editor.mutate(&edited.board, &mut random).map(|board| edited.board = board)
            });
            if changes.count() > 0 {
                self.challenge(&edited)?;
            }
            self.asked.steps.inspect(|_| self.progress.set_position(step));
        }
        Ok(())
    }

    /// The time of `candidate`, if it is valid. It takes the record if it proves slower.
    fn challenge(&mut self, candidate: &Candidate) -> Result<Option<Duration>, End> {
        let Some(time) = self.time(candidate, self.copies)? else { return Ok(None) };
        self.tried += 1;
        match &self.record {
            None => self.set_record(candidate.clone(), time)?,
            Some((_, record))
                if time > record.mul_f64(LEAST_GAIN) || self.tried.is_multiple_of(RUNS_BETWEEN_CHECKS) =>
            {
                self.compare_with_record(candidate)?;
            }
            Some(_) => {}
        }
        Ok(Some(time))
    }

    fn compare_with_record(&mut self, candidate: &Candidate) -> Result<(), End> {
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
        Ok(self.set_record(candidate.clone(), least)?)
    }

    fn set_record(&mut self, candidate: Candidate, time: Duration) -> Result<()> {
        self.record_input = self.asked.filled(&candidate.board, self.copies)?;
        self.record = Some((candidate, time));
        Ok(())
    }

    /// The median time of a full input of each of `candidates`, or of as many as there is time for.
    fn full_time(&self, candidates: &[Candidate]) -> Result<Option<Duration>, End> {
        let (began, mut times) = (Instant::now(), Vec::new());
        for candidate in candidates.iter().take_while(|_| began.elapsed() < TIME_FOR_REPORT) {
            times.extend(self.time(candidate, usize::MAX)?);
        }
        times.sort();
        Ok(times.get(times.len().saturating_sub(1) / 2).copied())
    }

    /// The CPU time of one run on up to `copies` of `candidate`, unless it is not valid.
    fn time(&self, candidate: &Candidate, copies: usize) -> Result<Option<Duration>, End> {
        let SlowestSearch { puzzle, program, limits, steps, .. } = *self.asked;
        let boards = self.asked.filled(&candidate.board, copies)?;
        if boards.is_empty() {
            return Ok(None);
        }
        if steps.is_none() {
            self.progress.set_position(self.began.elapsed().as_millis() as u64);
        }
        let limits = ProcessLimits { output: ProcessLimits::only(limits.time).output, ..limits };
        let (input, started) = (puzzle.text(&boards), Instant::now());
        let is_longest = |time| {
            !interrupt::is_requested() && self.record.as_ref().is_some_and(|(_, record)| time > *record * 2)
        };
        let end = match program.run(input.as_bytes(), limits)? {
            Some(run) if run.ending == Ending::Exit(0) && !run.stdout.trim_ascii().is_empty() => {
                return Ok(Some(run.cpu_time));
            }
            Some(run) => SlowestEnd::Failed(run),
            None if is_longest(started.elapsed()) => SlowestEnd::StillRunning(started.elapsed()),
            None => return Err(End::Stopped),
        };
        Err(End::Found(Box::new((candidate.clone(), boards, end))))
    }

    /// Whether more than `share` of the time is gone. With a number of steps there is no clock.
    fn is_past(&self, share: f64) -> bool {
        self.asked.steps.is_none() && self.began.elapsed() > self.asked.time.mul_f64(share)
    }
}
