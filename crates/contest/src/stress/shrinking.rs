//! Makes a failing input small while it fails in the same way: first fewer boards, then simpler ones.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::Size;
use gridrace_harness::{Board, Culprit, FaultKind, JudgedRun, ValidSizes, ValidatorCrash};
use gridrace_system::Stopped;
use itertools::Itertools;

use crate::{InputName, InputSource, Purpose, Scale, StressReport, StressRun};

/// A failure of this many cells is small enough to read.
const READABLE: Size = Size::new(5, 6);
/// How many inputs of readable boards are tried when shrinking ends above that.
const NEW_BOARD_TRIES: u64 = 1500;

struct Shrinker<'a> {
    stress: StressRun<'a>,
    /// The simplest failure so far.
    best: JudgedRun,
    error: Option<anyhow::Error>,
    progress: indicatif::ProgressBar,
}

impl StressRun<'_> {
    /// Replaces the failure of `report`, or else its time limit, with the simplest like it that is found in the time
    /// left. With a `seed`, new small boards are tried too.
    pub(crate) fn shrink(self, report: &mut StressReport, seed: Option<u64>) -> Result<()> {
        let Some(first) = report.failure.take().or_else(|| report.time_limit.take()) else { return Ok(()) };
        let is_slow = first.fault() == Some(FaultKind::TimeLimit);
        let stays = first.needs_answer_file || first.other_culprit() == Some(&Culprit::Validator);
        // A simpler input that takes far longer has met another fault.
        let time = self.limits.time.min(first.execution.wall_time * 10 + Duration::from_secs(1));
        let (stress, progress) = (self.with_time_limit(time), self.cx.progress("shrinking", None));
        let mut shrinker = Shrinker { stress, best: first.clone(), error: None, progress };
        if !stays && (self.purpose == Purpose::AnyFaultOrTimeLimit || !is_slow) {
            let _ = shrinker.shrink_fully();
            report.is_shrinking_cut_short = self.cx.must_stop();
            // No new board is likely to be as slow.
            seed.filter(|_| !is_slow).map(|seed| shrinker.try_new_boards(seed));
        }
        (report.original, report.failure) = (Some(first), Some(shrinker.best));
        (report.unfinished, report.slowest) = (None, None);
        shrinker.error.map_or(Ok(()), Err)
    }
}

impl Shrinker<'_> {
    fn boards(&self) -> Vec<Board> {
        self.best.test.boards()
    }

    fn is_readable(&self) -> bool {
        self.best.test.cells() <= READABLE.area()
    }

    /// Makes `boards` the best failure if the program fails on them in the same way, and says whether it did.
    fn adopt(&mut self, boards: Vec<Board>) -> ControlFlow<(), bool> {
        if self.stress.cx.must_stop() || self.error.is_some() {
            return ControlFlow::Break(());
        }
        let (cx, format) = (self.stress.cx, &self.stress.task.format);
        let is_allowed =
            |board| format.contest.iter().any(|contest| contest.limits.allows(format.size(board)));
        if boards.is_empty() || !boards.iter().all(is_allowed) {
            return ControlFlow::Continue(false);
        }
        self.progress.inc(1);
        let try_if = |is_valid: bool| is_valid.then(|| self.stress.try_boards(&boards)).transpose();
        let run = format.accepts(cx, &boards).and_then(try_if);
        let is_alike = |run: &JudgedRun| {
            (run.fault(), run.other_culprit()) == (self.best.fault(), self.best.other_culprit())
        };
        match run {
            Ok(run) => ControlFlow::Continue(run.filter(is_alike).map(|run| self.best = run).is_some()),
            // The failure that is being shrunk stands, whatever the validator makes of other inputs.
            Err(error) if error.is::<ValidatorCrash>() => ControlFlow::Continue(false),
            Err(error) => {
                self.error = Some(error).filter(|error| !error.is::<Stopped>());
                ControlFlow::Break(())
            }
        }
    }

    fn shrink_fully(&mut self) -> ControlFlow<()> {
        loop {
            self.drop_boards()?;
            let before = self.best.test.input().to_owned();
            (0..self.boards().len()).for_each(|index| self.simplify(index));
            if self.boards().len() == 1 || self.best.test.input() == before {
                return ControlFlow::Continue(());
            }
        }
    }

    fn drop_boards(&mut self) -> ControlFlow<()> {
        if self.boards().len() > 1 {
            let blamed = self.best.test.first_wrong_board(&self.best.execution.stdout);
            self.adopt(vec![self.boards().swap_remove(blamed)])?;
        }
        gridrace_gen::shorten(self.boards(), |fewer| self.adopt(fewer.to_vec())).map_break(drop)?;
        ControlFlow::Continue(())
    }

    fn simplify(&mut self, index: usize) {
        let Some(editor) = &self.stress.task.format.editor else { return };
        gridrace_gen::shrink(editor.as_ref(), self.boards().swap_remove(index), |simpler| {
            let mut boards = self.boards();
            boards[index] = simpler.clone();
            self.adopt(boards)
        });
    }

    /// Tries new small boards. Edits get stuck where every cell matters, though a smaller board shows the fault.
    fn try_new_boards(&mut self, seed: u64) -> ControlFlow<()> {
        let StressRun { cx, task, .. } = self.stress;
        if self.boards().len() > 1 || self.is_readable() || self.stress.cx.must_stop() {
            return ControlFlow::Continue(());
        }
        let sizes = [(5, 6), (6, 5), (4, 7), (7, 4), (3, 10), (10, 3)];
        let up_to =
            |(rows, width)| InputSource::new(cx, task, seed, ValidSizes::up_to(Size::new(rows, width)));
        let all = sizes.into_iter().flat_map(up_to).collect_vec();
        let (started, time) = (Instant::now(), cx.time_left() / 4);
        let in_time = |_: &_| started.elapsed() < time;
        for (index, source) in (0..NEW_BOARD_TRIES).take_while(in_time).zip(all.iter().cycle()) {
            let stuck = self.best.clone();
            let input = InputName { scale: Scale::Medium, index };
            let Ok(boards) = input.boards(source) else { break };
            if self.adopt(boards)? {
                let _ = self.shrink_fully();
                if self.is_readable() {
                    break;
                }
                self.best = stuck;
            }
        }
        ControlFlow::Continue(())
    }
}
