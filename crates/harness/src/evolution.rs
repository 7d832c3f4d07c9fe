//! A search for the board with the highest score.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use gridrace_core::Size;
use gridrace_gen::{Evolution, Request, Scored};
use gridrace_system::{Context, Stopped, memory, unless_stopped};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;

use crate::{ALL, Board, BoardFile, Recipe, Task, ValidSizes, draw_board};

/// The most boards of each family to start from.
const MOST_STARTS: usize = 8;
/// The cells that each family may add to the starts, if it has more than one.
const CELLS_PER_FAMILY: usize = 100_000;

/// However short the search, making boards may take this long.
const LEAST_STARTING_TIME: Duration = Duration::from_millis(500);

/// How far past the deadline the first score may come, so that a very short search still gives a board.
const TIME_FOR_FIRST_SCORE: Duration = Duration::from_secs(1);

/// What is under way when a search ends may take this much longer.
pub const OVERTIME: Duration = Duration::from_secs(2);

/// Where a search for a hard board starts, and how long it goes on.
#[derive(Clone, Copy)]
pub struct SearchPlan<'a> {
    pub task: &'a Task,
    /// The boards to start from. With no files, they are the families' boards of `size`.
    pub files: &'a [BoardFile],
    pub size: Option<Size>,
    pub time: Duration,
    /// The edits to try. It overrides `time`.
    pub steps: Option<u64>,
    pub seed: u64,
}

/// What a search maximizes.
pub trait Objective: Sync {
    /// It must end when `cx` does.
    fn score(&self, cx: &Context, board: &Board) -> Result<f64, NoScore>;

    fn format(&self, score: f64) -> String;
}

pub enum NoScore {
    Unsolvable,
    /// Such as a decline, or a budget that ran out.
    Because(String),
    /// An engine or a reference failed, or two engines disagreed. That matters more than any score, so the search ends.
    Fault(String),
    Error(anyhow::Error),
}

/// Why the search ended with the board that it did.
pub enum Evolved {
    /// It has the highest score. The scores are as they are printed.
    Best { first: String, last: String, steps: u64 },
    /// An engine or a problem's reference failed on it, or two engines disagreed, as this sentence says.
    Faulty(String),
}

impl SearchPlan<'_> {
    /// For work that may end `overtime` after the search does.
    pub fn context(&self, cx: &Context, overtime: Duration) -> Context {
        if self.steps.is_some() { cx.clone() } else { cx.within(self.time + overtime) }
    }

    /// It counts steps, or else milliseconds.
    pub fn progress(&self, cx: &Context) -> ProgressBar {
        cx.progress("evolving", Some(self.steps.unwrap_or(self.time.as_millis() as u64)))
    }

    /// Anneals towards the highest score. `None` means that the user interrupted before any board had one.
    pub fn evolve(&self, cx: &Context, objective: &dyn Objective) -> Result<Option<(Board, Evolved)>> {
        let (format, began) = (&self.task.format, Instant::now());
        let editor = format.require(&format.editor, "edits", "evolve")?;
        let [in_time, in_grace] = [Duration::ZERO, TIME_FOR_FIRST_SCORE].map(|grace| self.context(cx, grace));
        let starts = self.starts(&self.context(cx, OVERTIME))?;
        cx.catch_interrupts();
        let cells = starts.iter().map(|board| format.size(board).area()).max().unwrap_or(0);
        let (has_score, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
        let (why_none, ending) = (OnceLock::new(), OnceLock::new());
        let score = |(): &mut (), board: &Board| {
            let cx = if has_score.load(Ordering::Relaxed) { &in_time } else { &in_grace };
            let in_time = cx.go_on().map_err(|stopped| NoScore::Error(stopped.into()));
            match in_time.and_then(|()| objective.score(cx, board)) {
                Ok(score) => {
                    has_score.store(true, Ordering::Relaxed);
                    return Some(score);
                }
                Err(NoScore::Unsolvable) => {}
                Err(NoScore::Fault(fault)) => _ = ending.set(Ok((board.clone(), Evolved::Faulty(fault)))),
                Err(NoScore::Error(error)) if !error.is::<Stopped>() => _ = ending.set(Err(error)),
                Err(NoScore::Because(why)) if !cx.must_stop() => _ = why_none.set(why),
                Err(_) => _ = why_none.set("the time was up first: raise --seconds, or lower --size".into()),
            }
            is_over.fetch_or(ending.get().is_some() || cx.is_interrupted(), Ordering::Relaxed);
            None
        };
        let (bar, mut first_score, mut steps) = (self.progress(cx), None, 0);
        let report = |steps_so_far, best: &Scored<Board>| {
            first_score.get_or_insert(best.score);
            steps = steps_so_far;
            bar.set_position(if self.steps.is_some() { steps } else { began.elapsed().as_millis() as u64 });
            bar.set_message(format!("best {}", objective.format(best.score)));
        };
        let evolution = Evolution::new(self.seed, cells).with_interrupt(&is_over);
        let timed = evolution.with_deadline(began + self.time);
        let evolution = self.steps.map_or(timed, |steps| evolution.with_steps(steps));
        let search = || evolution.run(editor.as_ref(), starts, || (), score, report);
        let best = match memory::thread_limit_for(cells) {
            Some(threads) => rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(search),
            None => search(),
        };
        if let Some(ending) = ending.into_inner() {
            return ending.map(Some);
        }
        let Some(Scored { board, score, .. }) = best else {
            let why = why_none.get().map_or("none can be solved", String::as_str);
            ensure!(cx.is_interrupted(), "no board to start from has a score: {why}");
            return Ok(None);
        };
        let [first, last] = [first_score.unwrap_or(score), score].map(|score| objective.format(score));
        Ok(Some((board, Evolved::Best { first, last, steps })))
    }

    /// The files' boards, or else some of each family that have exactly the size, for as many as there is time for.
    fn starts(&self, cx: &Context) -> Result<Vec<Board>> {
        let format = &self.task.format;
        if !self.files.is_empty() {
            let cases = self.files.iter().map(|file| file.cases(format)).flatten_ok();
            return cases.map(|case| Ok(case??.board)).collect();
        }
        let size = self.size.map_or_else(|| ValidSizes::usual(cx, format, self.seed), Ok)?;
        let (began, request) = (Instant::now(), Request::new(size));
        Recipe::new(format, ALL, request, self.seed, 1).context("there is no board to start from")?;
        let each = (CELLS_PER_FAMILY / size.area()).clamp(1, MOST_STARTS) as u64;
        // Scoring them needs most of the time.
        let has_time = || self.steps.is_some() || began.elapsed() < (self.time / 3).max(LEAST_STARTING_TIME);
        let draw = |family, index| unless_stopped(draw_board(cx, family, request, self.seed, index));
        let families = format.families.par_iter().filter(|own| !own.is_only_by_name() && has_time());
        let boards = families.flat_map_iter(|family| (0..each).map(move |index| draw(family, index)));
        let boards = boards.collect::<Result<Vec<_>>>()?.into_iter().flatten().flatten();
        Ok(boards.filter(|board| format.size(board) == size).collect())
    }
}
