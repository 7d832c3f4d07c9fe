//! A breadth-first flood round the king, one front at a time. A front is all the squares at one distance.

use super::floor::Floor;

/// Less than any mark, so that one `min` marks a square only if it is free and new.
const BLOCKED: u32 = 0;
const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    /// [`BLOCKED`], [`UNREACHED`], or one more than the square's distance.
    marks: Vec<u32>,
    /// The squares reached, front by front, then room for the rest.
    order: Vec<u32>,
    /// Where each front starts in `order`, and where the last one ends.
    bounds: Vec<usize>,
    king: Option<usize>,
}

impl Flood {
    pub(super) fn load(&mut self, floor: &Floor) {
        self.marks.clear();
        self.marks.extend(floor.free().map(|is_free| if is_free { UNREACHED } else { BLOCKED }));
        self.order.resize(floor.squares(), 0);
        self.bounds.clear();
        self.bounds.push(0);
        self.king = None;
    }

    /// Forgets every front, and stands the king at `king`.
    pub(super) fn reset(&mut self, floor: &Floor, king: usize) {
        self.order[..self.reached()].iter().for_each(|&square| self.marks[square as usize] = UNREACHED);
        self.bounds.truncate(1);
        if let Some(old) = self.king.replace(king) {
            floor.under(old).into_iter().for_each(|square| self.marks[square] = UNREACHED);
        }
        floor.under(king).into_iter().for_each(|square| self.marks[square] = BLOCKED);
    }

    /// Takes `squares` for the next front.
    pub(super) fn add_front(&mut self, squares: impl IntoIterator<Item = usize>) {
        let mut end = self.reached();
        for square in squares {
            self.marks[square] = self.bounds.len() as u32;
            self.order[end] = square as u32;
            end += 1;
        }
        self.bounds.push(end);
    }

    /// Finds the next front, unless all `targets` are reached or nothing is left to reach. It says whether
    /// it did, and drops reached squares from the start of `targets`.
    #[inline(always)]
    pub(super) fn advance(&mut self, floor: &Floor, targets: &mut &[usize]) -> bool {
        while let [first, rest @ ..] = targets
            && self.distance(*first).is_some()
        {
            *targets = rest;
        }
        if targets.is_empty() {
            return false;
        }
        let (start, stop) = (self.bounds[self.fronts() - 1], self.reached());
        let (mark, mut end) = (self.bounds.len() as u32, stop);
        let (marks, order) = (&mut self.marks[..], &mut self.order[..]);
        for index in start..stop {
            let square = order[index] as usize;
            let around = floor.around(square);
            // Loads come before stores, and there is no branch: whether a neighbour is new cannot be predicted.
            for (next, old) in around.map(|next| (next, marks[next])) {
                order[end] = next as u32;
                end += usize::from(old == UNREACHED);
                marks[next] = old.min(mark);
            }
        }
        if end > stop {
            self.bounds.push(end);
        }
        end > stop
    }

    /// The number of fronts.
    #[inline]
    pub(super) fn fronts(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub(super) fn front(&self, distance: usize) -> &[u32] {
        &self.order[self.bounds[distance]..self.bounds[distance + 1]]
    }

    /// The number of squares in all fronts.
    #[inline]
    pub(super) fn reached(&self) -> usize {
        self.bounds[self.fronts()]
    }

    #[inline]
    pub(super) fn distance(&self, square: usize) -> Option<u32> {
        let mark = self.marks[square];
        (mark != BLOCKED && mark != UNREACHED).then(|| mark - 1)
    }

    pub(super) fn memory(&self) -> usize {
        (self.marks.capacity() + self.order.capacity()) * size_of::<u32>()
            + self.bounds.capacity() * size_of::<usize>()
    }
}
