//! Makes drawn boards harder.
//!
//! A random board is usually unsolvable for a trivial reason, or solved by a straight run. So most are drawn
//! again until they are solvable, and many are then edited towards a larger answer, which makes the best path
//! depend on every rule. Some of those take one more edit that makes them barely unsolvable.

use anyhow::Result;
use gridrace_core::{Answer, Size};
use gridrace_gen::{Evolution, Random};
use gridrace_harness::{Board, Case, clamped};
use itertools::Itertools;

use super::input_source::REDRAWS;
use crate::InputSource;

/// The cells that the engine may search while one board is made harder.
const HARDENING_CELLS: usize = 20_000;
const MOST_EDITS: usize = 150;
/// The sizes of the record boards, in turn. Thin boards have the largest answers for their area.
const RECORD_SIZES: [(usize, usize); 6] = [(3, 20), (8, 8), (4, 16), (3, 30), (12, 12), (6, 14)];
/// The cells that the engine may search while one record board is evolved.
const RECORD_CELLS: usize = 1_500_000;

impl InputSource<'_> {
    pub(super) fn adversarial(&self, size: Size, random: &mut Random) -> Result<Case> {
        let mut drawn = self.any(size, random)?;
        // What a rough guess calls unsolvable or easy may not be, so it is trusted less.
        let (kept_as_drawn, hardened) = if self.task.has_quick_answers() { (0.1, 0.6) } else { (0.3, 0.25) };
        if random.chance(kept_as_drawn) {
            return Ok(drawn);
        }
        for _ in 0..REDRAWS {
            match self.task.answers.guess(&drawn.board) {
                Answer::Unsolvable => drawn = self.any(size, random)?,
                answer if !self.is_restricted && random.chance(hardened) => {
                    return Ok(Case { board: self.harden(drawn.board, answer, random), ..drawn });
                }
                _ => break,
            }
        }
        Ok(drawn)
    }

    /// Edits `board` at random, keeping what does not lower its `answer`.
    fn harden(&self, mut board: Board, mut answer: Answer, random: &mut Random) -> Board {
        let Some(editor) = &self.task.format.editor else { return board };
        let mut barely_unsolvable = None;
        let most_edits = MOST_EDITS.min(HARDENING_CELLS / self.task.format.size(&board).area());
        for _ in 0..random.within(1..=most_edits) {
            let Some(edited) = editor.mutate(&board, random) else { continue };
            match self.task.answers.guess(&edited) {
                Answer::Unsolvable => barely_unsolvable = Some(edited),
                costlier if costlier >= answer => (board, answer) = (edited, costlier),
                _ => {}
            }
        }
        barely_unsolvable.filter(|_| random.chance(0.15)).unwrap_or(board)
    }

    pub(super) fn record(&self, turn: usize, random: &mut Random) -> Result<Case> {
        let (height, width) = RECORD_SIZES[turn % RECORD_SIZES.len()];
        let size = if random.chance(0.5) { Size::new(height, width) } else { Size::new(width, height) };
        let size = clamped(size, self.contest.smallest(), self.sizes.largest);
        let starts: Vec<_> =
            (0..REDRAWS).map(|_| self.any(size, random).map(|own| own.board)).try_collect()?;
        let score = |(): &mut (), board: &Board| Some(self.task.answers.guess(board).cost()? as f64);
        let evolution = Evolution::new(random.word(), size.area()).with_interrupt(self.cx.host.interrupt);
        let evolution = evolution.with_steps((RECORD_CELLS / size.area()) as u64);
        // Where nothing is in the way of a walk, a guess is the same for all boards, and so guides no search.
        let has_score = self.task.has_quick_answers()
            || !starts.iter().map(|own| self.task.answers.guess(own)).all_equal();
        let editor = self.task.format.editor.as_deref().filter(|_| has_score);
        let fitting = starts.iter().filter(|board| self.task.format.size(board) == size).cloned().collect();
        let best = editor.and_then(|editor| evolution.run(editor, fitting, || (), score, |_, _| {}));
        Ok(Case::from_source("record", best.map_or_else(|| starts[0].clone(), |best| best.board)))
    }
}
