//! Makes boards for a variant of a draft, and asks the validator about them.

use std::cell::Cell;
use std::sync::Arc;

use gridrace_core::Size;
use gridrace_core::problem::{Choices, InputFormat, ProblemBoard};
use gridrace_gen::Request;
use gridrace_gen::problem::{fitted, problem_families, stretched};
use gridrace_system::Context;
use itertools::Itertools;

use crate::{Bounds, FormatDraft, Validators, bounds};

/// The families whose boards are tried after the samples. They break few rules, and each a different one.
const FAMILIES: [&str; 5] = ["open", "constant", "distinct", "ramp", "random"];

#[derive(Clone, Copy)]
pub(crate) struct Prober<'a> {
    pub cx: &'a Context,
    pub validators: &'a Validators,
}

impl Prober<'_> {
    /// A validator that crashes or hangs on a board has not accepted it.
    pub(crate) fn accepts_text(&self, input: &str) -> bool {
        matches!(self.validators.rejection(self.cx, input), Ok(None))
    }

    pub(crate) fn accepts(&self, format: &InputFormat, board: Option<ProblemBoard>) -> bool {
        board.is_some_and(|board| self.accepts_text(&format.text([&board].into_iter())))
    }

    /// Whether `board` is accepted once it is made to fit `draft`, in any of so many `ways` to choose the cells
    /// that change.
    pub(crate) fn accepts_fitted(&self, draft: &FormatDraft, board: &ProblemBoard, ways: u64) -> bool {
        draft.format().is_some_and(|format| {
            (0..ways).any(|seed| self.accepts(&format, fitted(&format, board.clone(), seed)))
        })
    }
}

/// Makes boards that fit any variant of a draft: from the samples, and from some families.
pub(crate) struct BoardMaker<'a> {
    pub prober: Prober<'a>,
    pub samples: Vec<ProblemBoard>,
    /// The way that last gave an accepted board. It is tried first.
    pub last_way: Cell<usize>,
}

impl BoardMaker<'_> {
    /// An accepted board of `draft` with `size`, whatever its ranges say of the sides.
    pub(crate) fn accepted(&self, draft: &FormatDraft, size: Size) -> Option<ProblemBoard> {
        let format = with_any_sides(draft)?.format()?;
        Choices::new(&format)
            .choose_size(format.sides(), size)
            .filter(|&own| own == size && size.area() <= InputFormat::MOST_VALUES)?;
        let ways =
            [self.last_way.get()].into_iter().chain(0..self.samples.len() + 2 * FAMILIES.len()).unique();
        ways.filter_map(|way| Some((way, self.board(&format, size, way)?))).find_map(|(way, board)| {
            self.prober.accepts(&format, Some(board.clone())).then(|| self.last_way.set(way)).map(|()| board)
        })
    }

    fn board(&self, format: &Arc<InputFormat>, size: Size, way: usize) -> Option<ProblemBoard> {
        let Some(turn) = way.checked_sub(self.samples.len()) else {
            return stretched(format, &self.samples[way], size);
        };
        let family = problem_families(format)
            .into_iter()
            .find(|family| family.name() == FAMILIES[turn % FAMILIES.len()])?;
        family.generate(&Request::new(size), 1, turn as u64).ok()?.filter(|board| board.size() == size)
    }
}

/// `draft` with the widest ranges for the sides of its first grid.
pub(crate) fn with_any_sides(draft: &FormatDraft) -> Option<FormatDraft> {
    let (mut wide, format) = (draft.clone(), draft.format()?);
    for side in format.sides().iter().filter(|side| side.tree.as_variable().is_some()) {
        wide.ranges[&side.text] = bounds(1, InputFormat::LONGEST_SIDE);
    }
    Some(wide)
}

/// The numbers of a range that has no formula.
pub(crate) fn numbers_of(range: &Bounds) -> [i64; 2] {
    range.each_ref().map(|bound| bound.parse().expect("it has not been given a formula yet"))
}
