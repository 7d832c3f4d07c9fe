//! A search for the board with the highest score.

mod objective;
mod slowest;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gridrace_core::Size;
use gridrace_gen::{Evolution, Request, Scored};
use rayon::prelude::*;

use objective::Objective;
pub(crate) use slowest::SlowestSearch;

use crate::model::{ALL, AnyPuzzle, Board, BoardFile, Recipe, SearchLimits, ValidSizes, draw_board};
use crate::system::deadline::Deadline;
use crate::system::{interrupt, memory, progress};

/// The most boards of each family to start from.
const MOST_STARTS: usize = 8;
/// The cells that each family may add to the starts, if it has more than one.
const CELLS_PER_FAMILY: usize = 100_000;

/// However short the search, making boards may take this long.
const LEAST_STARTING_TIME: Duration = Duration::from_millis(500);

/// What is under way when a search ends may take this much longer.
pub(crate) const OVERTIME: Duration = Duration::from_secs(2);

pub(crate) struct BoardSearch<'a> {
    pub(crate) puzzle: &'a AnyPuzzle,
    /// As `--maximize` gives it.
    pub(crate) goal: &'a str,
    pub(crate) allows_unsolvable: bool,
    /// The boards to start from. With no files, they are the families' boards of `size`.
    pub(crate) files: &'a [BoardFile],
    pub(crate) size: Option<Size>,
    pub(crate) time: Duration,
    /// The edits to try. It overrides `time`.
    pub(crate) steps: Option<u64>,
    pub(crate) seed: u64,
    pub(crate) limits: SearchLimits,
}

impl BoardSearch<'_> {
    /// `None` means that the user interrupted before any board had a score.
    pub(crate) fn run(&self) -> Result<Option<(Board, Evolved)>> {
        let puzzle = self.puzzle;
        let editor = puzzle.require(&puzzle.extras.editor, "edits", "evolve")?;
        let mut objective = Objective::new(puzzle, self.goal, self.allows_unsolvable, self.limits)?;
        let began = Instant::now();
        objective.deadline = self.steps.is_none().then(|| began + self.time);
        let _deadline = self.steps.is_none().then(|| Deadline::after(self.time + OVERTIME));
        let mut starts = if self.files.is_empty() { self.family_boards()? } else { Vec::new() };
        for file in self.files {
            file.cases(puzzle)?.try_for_each(|case| case.map(|case| starts.push(case.board)))?;
        }

        interrupt::catch();
        let cells = starts.iter().map(|board| puzzle.size(board).area()).max().unwrap_or(0);
        let evolution = Evolution::new(self.seed, cells).with_interrupt(&interrupt::REQUESTED);
        let evolution = match self.steps {
            Some(steps) => evolution.with_steps(steps),
            None => evolution.with_deadline(began + self.time),
        };
        let bar = progress::bar("evolving", Some(self.steps.unwrap_or(self.time.as_millis() as u64)));
        let (mut first_score, mut steps) = (None, 0);
        let report = |steps_so_far, best: &Scored<Board>| {
            first_score.get_or_insert(best.score);
            steps = steps_so_far;
            bar.set_position(if self.steps.is_some() { steps } else { began.elapsed().as_millis() as u64 });
            bar.set_message(format!("best {}", objective.format(best.score)));
        };
        let score = |instances: &mut _, board: &Board| objective.score(instances, board);
        let search = || evolution.run(editor.as_ref(), starts, Default::default, score, report);
        let best = match memory::thread_limit_for(cells) {
            Some(threads) => rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(search),
            None => search(),
        };

        objective.error.take().map_or(Ok(()), Err)?;
        if let Some((board, fault)) = objective.fault.take() {
            return Ok(Some((board, Evolved::Faulty(fault))));
        }
        let Some(Scored { board, score, .. }) = best else {
            ensure!(
                interrupt::is_requested(),
                "no board to start from has a score: {}",
                objective.why_no_score()
            );
            return Ok(None);
        };
        let [first, last] = [first_score.unwrap_or(score), score].map(|score| objective.format(score));
        Ok(Some((board, Evolved::Best { first, last, steps })))
    }

    /// Some boards of each family that have exactly the size, or of as many families as there is time for.
    fn family_boards(&self) -> Result<Vec<Board>> {
        let puzzle = self.puzzle;
        let size = self.size.map_or_else(|| ValidSizes::usual(puzzle, self.seed), Ok)?;
        let began = Instant::now();
        let request = Request::new(size);
        Recipe::new(puzzle, ALL, request, self.seed, 1).context("there is no board to start from")?;
        let each = (CELLS_PER_FAMILY / size.area()).clamp(1, MOST_STARTS) as u64;
        // Scoring them needs most of the time.
        let has_time = || self.steps.is_some() || began.elapsed() < (self.time / 3).max(LEAST_STARTING_TIME);
        let boards = puzzle.extras.families.par_iter().filter(|_| has_time()).flat_map_iter(|family| {
            (0..each).filter_map(|index| draw_board(family, request, self.seed, index).ok()?)
        });
        Ok(boards.filter(|board| puzzle.size(board) == size).collect())
    }
}

/// Why the search ended with the board that it did.
pub(crate) enum Evolved {
    /// It has the highest score. The scores are as they are printed.
    Best { first: String, last: String, steps: u64 },
    /// An engine or a problem's reference failed on it, or two engines disagreed, as this sentence says.
    Faulty(String),
}
