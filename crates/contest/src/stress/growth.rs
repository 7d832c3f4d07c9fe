//! Inputs for a problem whose validator rejects what the families draw: small edits of boards that it has accepted.
//!
//! Where the input with some index is rejected, a board is grown from a sample, or from the input with an earlier index
//! of the same scale, which may itself be grown. So edits add up, and yet each board follows from the seed alone.

use std::collections::HashMap;
use std::slice;

use anyhow::Result;
use gridrace_core::Size;
use gridrace_gen::Random;
use gridrace_harness::{Board, ValidSizes, covering};
use itertools::Itertools;

use crate::{InputSource, Scale};

/// What a grown board is said to come from.
pub(crate) const EDITS: &str = "edits";
/// Each costs a run of the validator.
const MOST_TRIES: usize = 10;
const EDITS_PER_BOARD: usize = 3;
/// The boards that are kept for later ones to grow from have at most this many cells.
const MOST_KEPT_CELLS: usize = 20_000_000;

/// A valid board, if there is one, for each scale, index and largest size that was asked for. It only saves work.
#[derive(Default)]
pub struct Ancestors {
    boards: HashMap<(Scale, u64, Size), Option<Board>>,
    cells: usize,
}

impl InputSource<'_> {
    /// A valid board in place of input number `index` of `scale`.
    pub(crate) fn grown(&self, scale: Scale, index: u64) -> Result<Option<Board>> {
        let (format, most) = (&self.task.format, self.largest_of(scale));
        let Some(editor) = format.editor.as_ref().filter(|_| !self.is_restricted) else { return Ok(None) };
        let random = &mut Random::for_item(self.seed, &format!("{EDITS} {scale}"), index);
        let samples = format.contest.iter().flat_map(|contest| &contest.sample_boards);
        let samples = samples.filter(|board| format.size(board).fits_in(self.sizes.most)).collect_vec();
        let sample = random.pick(&samples).map(|&board| board.clone());
        let is_from_earlier = index > 0 && (sample.is_none() || random.chance(0.9));
        let parent = random.within(index as usize / 2..=index.saturating_sub(1) as usize) as u64;
        let earlier = if is_from_earlier { self.ancestor(scale, parent)? } else { None };
        let (Some(mut board), mut edits) = (earlier.or(sample), 0) else { return Ok(None) };
        for _ in 0..MOST_TRIES {
            let size = format.size(&board);
            let resizing = if scale != Scale::Large {
                0.25
            } else if ValidSizes::is_about(size, most) {
                0.05
            } else {
                0.8
            };
            let edited = if random.chance(resizing) {
                editor.resized(&board, covering(most, size), random)
            } else {
                let steps = 0..1 << random.below(size.area().ilog2().min(10) as usize / 2 + 1);
                steps.fold(None, |edited, _| {
                    editor.mutate(edited.as_ref().unwrap_or(&board), random).or(edited)
                })
            };
            if let Some(edited) = edited
                && format.accepts(self.cx, slice::from_ref(&edited))?
            {
                (board, edits) = (edited, edits + 1);
            }
            if edits == EDITS_PER_BOARD {
                break;
            }
        }
        Ok(self.keep(scale, index, (edits > 0).then_some(board)))
    }

    fn ancestor(&self, scale: Scale, index: u64) -> Result<Option<Board>> {
        let kept = self.ancestors.lock().boards.get(&(scale, index, self.sizes.largest)).cloned();
        kept.map_or_else(
            || Ok(self.keep(scale, index, self.valid(scale, index)?.first().map(|case| case.board.clone()))),
            Ok,
        )
    }

    fn keep(&self, scale: Scale, index: u64, board: Option<Board>) -> Option<Board> {
        let Ancestors { boards, cells } = &mut *self.ancestors.lock();
        *cells += board.as_ref().map_or(1, |board| self.task.format.size(board).area());
        if *cells > MOST_KEPT_CELLS {
            (*boards, *cells) = Default::default();
        }
        boards.insert((scale, index, self.sizes.largest), board.clone());
        board
    }
}
