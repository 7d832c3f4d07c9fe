//! The tips that have landed in a tile, and the rule for what may follow them.

use fearless_simd::{Simd, prelude::*, u64x4};

use super::placements::{Moves, States};
use super::vectors::{is_wide, pair, select, shuffle, swap_pairs, swap_words};

/// The tips that have landed in a tile by one layer.
#[derive(Clone, Copy)]
pub(crate) struct Landed<S: Simd> {
    /// Those that move a bit, where they land.
    pub(crate) moved: Moves<S>,
    /// The states of this tile whose tips have landed, for the tips that move no bit.
    pub(crate) unmoved: States<S>,
    /// Its states whose topple or roll has had the time to be undone.
    pub(crate) returning: States<S>,
    /// The tile's [`Returns`](super::state::Returns).
    pub(crate) can_return: States<S>,
}

impl<S: Simd> Landed<S> {
    /// For each axis, the anchors that a topple and a roll reach by going high.
    #[inline(always)]
    pub(crate) fn lay_going_high(&self) -> u64x4<S> {
        self.moved.split().0
    }

    /// The same by going low.
    #[inline(always)]
    pub(crate) fn lay_going_low(&self) -> u64x4<S> {
        pair::<S, 1, 0>(self.unmoved.split().0, self.moved.split().1)
    }

    /// The cells that it stands up on, in the direction opposite to each of the topples.
    #[inline(always)]
    pub(crate) fn stood(&self) -> u64x4<S> {
        pair::<S, 1, 1>(self.moved.split().1, self.unmoved.split().1)
    }

    /// The same, straight after that topple.
    #[inline(always)]
    pub(crate) fn stood_back(&self) -> u64x4<S> {
        self.returning.split().0
    }

    /// What the crate may do next.
    #[inline(always)]
    pub(crate) fn allowed(&self, repeats: bool) -> States<S> {
        let allowed = if is_wide::<S>() { self.allowed_at_once() } else { self.allowed_by_halves() };
        if repeats { allowed | swap_words(allowed) } else { allowed }
    }

    /// The states that can lead to nothing more, as all their tips have landed. Without `repeats` a topple or a roll must
    /// also have had the time to be undone.
    #[inline(always)]
    pub(crate) fn spent(&self, repeats: bool) -> States<S> {
        if repeats { self.unmoved } else { self.returning }
    }

    #[inline(always)]
    fn allowed_by_halves(&self) -> States<S> {
        let standing = self.stood() | self.stood_back();
        let across = swap_pairs(standing | swap_words(standing));
        let (_, lying) = self.returning.split();
        let rolled_back = pair::<S, 0, 0>(lying, lying) & self.can_return.split().1;
        (standing | across).combine(self.lay_going_high() | self.lay_going_low() | rolled_back)
    }

    /// The same set in fewer steps, as each state takes its causes straight from the words that they land in:
    ///
    /// ```text
    /// moved    0 topple down   1 roll right   2 topple right   3 roll down
    ///          4 roll left     5 stand up     6 roll up        7 stand left
    /// unmoved  1 topple up     3 topple left  5 stand down     7 stand right    (8 more in a shuffle of both)
    /// ```
    ///
    /// A crate that has stood up going down may topple down once it has toppled across and back. It could topple up as
    /// soon as it stood, so that one word of `returning` tells when.
    #[inline(always)]
    fn allowed_at_once(&self) -> States<S> {
        let Self { moved, unmoved, returning, can_return } = *self;
        let returned = returning | shuffle(returning, returning, [1, 0, 3, 2, 4, 4, 6, 6]) & can_return;
        // What does not wait for the moves is merged first, by a step that the compiler cannot regroup.
        select(returned, returned, shuffle(unmoved, unmoved, [7, 7, 5, 5, 4, 5, 6, 7]))
            | shuffle(moved, unmoved, [5, 13, 7, 15, 0, 1, 2, 3])
            | shuffle(moved, unmoved, [7, 7, 5, 5, 9, 4, 11, 6])
    }
}
