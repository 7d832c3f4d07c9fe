//! The sizes that a contest allows, and the largest that a problem's validator lets through.

use anyhow::{Result, ensure};
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::Request;
use itertools::Itertools;

use crate::model::AnyPuzzle;

/// The boards of each family that a validator may reject before a smaller size is tried.
const TRIES: u64 = 4;

pub(super) fn ensure_allowed(contest: ContestLimits, size: Size) -> Result<()> {
    let (least, most) = (contest.smallest(), contest.largest());
    ensure!(contest.allows(size), "the size {size} is outside the contest's {least} to {most}");
    Ok(())
}

/// If no family's board passes at any size it is the contest's largest, as a generator's may still pass.
pub(super) fn largest_valid_size(puzzle: &AnyPuzzle, contest: ContestLimits, seed: u64) -> Result<Size> {
    let (least, mut size) = (contest.smallest(), contest.largest());
    loop {
        let draws = (0..TRIES).cartesian_product(&puzzle.extras.families);
        for board in
            draws.filter_map(|(index, family)| family.generate(&Request::new(size), seed, index).ok())
        {
            if puzzle.size(&board) == size && puzzle.accepts(&[board])? {
                return Ok(size);
            }
        }
        let smaller =
            Size::new((size.height * 9 / 10).max(least.height), (size.width * 9 / 10).max(least.width));
        if std::mem::replace(&mut size, smaller) == smaller {
            return Ok(contest.largest());
        }
    }
}
