//! Makes a failing input small while its verdict stays the same: first fewer boards, then simpler ones.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::Size;

use super::draws::{InputBoards, InputSource, Scale};
use super::hunt::{JudgedRun, StressRun};
use crate::model::Board;
use crate::system::process::first_difference;
use crate::system::progress;

/// A failure of this many cells can be followed by eye.
const READABLE: Size = Size::new(5, 6);
/// How many inputs of readable boards are tried when shrinking ends above that.
const FRESH_STARTS: u64 = 1500;

struct Shrinker<'a> {
    hunt: StressRun<'a>,
    /// The simplest failure so far.
    best: JudgedRun,
    patience: Duration,
    error: Option<anyhow::Error>,
    progress: indicatif::ProgressBar,
}

impl StressRun<'_> {
    /// The simplest failure like `original` that is found in the time left. With a `seed`, it may be one of
    /// new boards.
    pub(crate) fn shrink(self, original: &JudgedRun, seed: Option<u64>) -> Result<JudgedRun> {
        // A simpler input that takes far longer has met another fault.
        let patience = self.allowance.time.min(original.execution.wall_time * 10 + Duration::from_secs(1));
        let best = original.clone();
        let mut shrinker =
            Shrinker { hunt: self, best, patience, error: None, progress: progress::bar("shrinking", None) };
        let _ = shrinker.descend();
        if let Some(seed) = seed {
            let _ = shrinker.start_afresh(seed);
        }
        shrinker.error.map_or(Ok(shrinker.best), Err)
    }
}

impl Shrinker<'_> {
    fn boards(&self) -> Vec<Board> {
        self.best.test.draw.boards.clone()
    }

    /// Makes `boards` the best failure if they fail as it does.
    fn adopt(&mut self, boards: Vec<Board>) -> ControlFlow<(), bool> {
        if self.hunt.is_over() || self.error.is_some() {
            return ControlFlow::Break(());
        }
        if !boards.iter().all(|board| self.hunt.oracle.contest.allows(self.hunt.oracle.size(board))) {
            return ControlFlow::Continue(false);
        }
        self.progress.inc(1);
        let run = |test| self.hunt.try_on(test, self.best.place, self.patience, &|| false);
        let test = self.hunt.oracle.test(InputBoards::from_source("shrinking", boards));
        match test.and_then(|test| test.map_or(Ok(None), run)) {
            Ok(Some(trial)) if trial.verdict == self.best.verdict => self.best = trial,
            Ok(Some(_)) => return ControlFlow::Continue(false),
            Ok(None) => return ControlFlow::Break(()),
            Err(error) => {
                self.error = Some(error);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(true)
    }

    fn descend(&mut self) -> ControlFlow<()> {
        loop {
            self.drop_boards()?;
            let before = self.best.test.input.clone();
            (0..self.boards().len()).for_each(|place| self.simplify(place));
            if self.boards().len() == 1 || self.best.test.input == before {
                return ControlFlow::Continue(());
            }
        }
    }

    fn drop_boards(&mut self) -> ControlFlow<()> {
        let difference = first_difference(&self.best.test.answers, &self.best.execution.stdout);
        let blamed = difference.and_then(|difference| self.boards().get(difference.index).cloned());
        if let Some(board) = blamed.filter(|_| self.boards().len() > 1) {
            self.adopt(vec![board])?;
        }
        let mut length = self.boards().len() / 2;
        while length > 0 {
            let mut start = 0;
            while start + length <= self.boards().len() && length < self.boards().len() {
                let mut fewer = self.boards();
                fewer.drain(start..start + length);
                if !self.adopt(fewer)? {
                    start += length;
                }
            }
            length /= 2;
        }
        ControlFlow::Continue(())
    }

    fn simplify(&mut self, place: usize) {
        let Some(editor) = &self.hunt.oracle.game.extras.editor else { return };
        gridrace_gen::shrink(editor.as_ref(), self.boards().swap_remove(place), |simpler| {
            let mut boards = self.boards();
            boards[place] = simpler.clone();
            self.adopt(boards)
        });
    }

    /// Edits can be stuck on a board where every cell matters, though a smaller one shows the same fault.
    fn start_afresh(&mut self, seed: u64) -> ControlFlow<()> {
        let oracle = self.hunt.oracle;
        if self.boards().len() > 1 || oracle.cells(&self.boards()) <= READABLE.area() {
            return ControlFlow::Continue(());
        }
        let sizes = [(5, 6), (6, 5), (4, 7), (7, 4), (3, 10), (10, 3)];
        let all: Vec<_> = sizes
            .iter()
            .flat_map(|&(height, width)| InputSource::new(oracle, seed, Size::new(height, width)))
            .collect();
        let now = Instant::now();
        let give_up = self.hunt.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / 4);
        let in_time = |_: &_| give_up.is_none_or(|give_up| Instant::now() < give_up);
        for (index, draws) in (0..FRESH_STARTS).take_while(in_time).zip(all.iter().cycle()) {
            let stuck = self.best.clone();
            if self.adopt(draws.draw(Scale::Medium, index).boards)? {
                let _ = self.descend();
                if oracle.cells(&self.boards()) <= READABLE.area() {
                    break;
                }
                self.best = stuck;
            }
        }
        ControlFlow::Continue(())
    }
}
