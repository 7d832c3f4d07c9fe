//! A breadth-first flood fill that goes only as far as it is asked. A layer is all the squares at one distance.

use super::floor::Floor;

/// Less than any other label, so that one `min` labels a square only if it is free and new.
const BLOCKED: u32 = 0;
const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    /// [`BLOCKED`], [`UNREACHED`], or one more than the square's distance. Empty until a board is loaded.
    labels: Vec<u32>,
    /// The squares reached, layer by layer, then room for the rest.
    order: Vec<u32>,
    /// How many squares of `order` have had their neighbours labelled. The rest are the newest layer.
    expanded: usize,
    reached: usize,
    king: Option<usize>,
}

impl Flood {
    /// Forgets the board. The next [`reset`](Self::reset) loads one, so a flood that is not used costs nothing.
    pub(super) fn clear(&mut self) {
        self.labels.clear();
        (self.reached, self.king) = (0, None);
    }

    #[inline(never)]
    fn load(&mut self, floor: &Floor) {
        self.clear();
        self.labels.extend(floor.map(UNREACHED, BLOCKED, BLOCKED));
        self.order.resize(floor.squares(), 0);
    }

    /// Forgets every layer, and blocks the squares under the `king`, if there is one.
    pub(super) fn reset(&mut self, floor: &Floor, king: Option<usize>) {
        // Loading is vectorized, so after a large flood it is quicker than visiting the squares reached.
        if self.labels.is_empty() || self.reached > self.labels.len() / 3 {
            self.load(floor);
        }
        let labels = &mut self.labels[..];
        self.order[..self.reached].iter().for_each(|&square| labels[square as usize] = UNREACHED);
        (self.expanded, self.reached) = (0, 0);
        if let Some(old) = std::mem::replace(&mut self.king, king) {
            floor.under(old).into_iter().for_each(|square| labels[square] = UNREACHED);
        }
        if let Some(new) = king {
            floor.under(new).into_iter().for_each(|square| labels[square] = BLOCKED);
        }
    }

    /// Adds `squares` as the next layer. The flood goes on from those alone.
    pub(super) fn add_layer(&mut self, squares: impl IntoIterator<Item = usize>) {
        let label = self.layer_count() as u32 + 1;
        self.expanded = self.reached;
        for square in squares {
            (self.labels[square], self.order[self.reached]) = (label, square as u32);
            self.reached += 1;
        }
    }

    /// Adds layers until `target` is reached or nothing is left to reach.
    #[inline(always)]
    pub(super) fn extend_to(&mut self, floor: &Floor, target: usize) {
        if self.labels[target] == UNREACHED {
            self.reach(floor, target);
        }
    }

    /// Keeps the loop out of callers that seldom need it.
    #[inline(never)]
    fn reach(&mut self, floor: &Floor, target: usize) {
        self.advance(floor, target, usize::MAX);
    }

    /// Like [`extend_to`](Self::extend_to), but stops at `layer_count` layers. It says whether there is more to
    /// do.
    #[inline(always)]
    pub(super) fn advance(&mut self, floor: &Floor, target: usize, layer_count: usize) -> bool {
        let (labels, order) = (&mut self.labels[..], &mut self.order[..]);
        let (mut expanded, mut reached) = (self.expanded, self.reached);
        let stride = floor.stride();
        // One loop serves all the layers, since the end of a thin one cannot be predicted.
        while expanded < reached {
            let square = order[expanded] as usize;
            let label = labels[square];
            if label >= labels[target] || label as usize >= layer_count {
                break;
            }
            // Indices into these two slices do not depend on the square, so they need no bounds checks here.
            let near = &mut labels[square - stride..][..2 * stride + 1];
            let (room, mut found) = (&mut order[reached..reached + 4], 0);
            // Loads come before stores, and there is no branch: whether a neighbour is new cannot be predicted.
            for (next, old) in floor.around(stride).map(|next| (next, near[next])) {
                room[found] = (square - stride + next) as u32;
                found += usize::from(old == UNREACHED);
                near[next] = old.min(label + 1);
            }
            reached += found;
            expanded += 1;
        }
        (self.expanded, self.reached) = (expanded, reached);
        expanded < reached && labels[target] == UNREACHED
    }

    #[inline]
    pub(super) fn layer_count(&self) -> usize {
        self.squares().last().map_or(0, |&square| self.layer_of(square) + 1)
    }

    /// The distance of one of the [`squares`](Self::squares).
    #[inline]
    pub(super) fn layer_of(&self, square: u32) -> usize {
        self.labels[square as usize] as usize - 1
    }

    /// The squares reached, nearest first.
    #[inline]
    pub(super) fn squares(&self) -> &[u32] {
        &self.order[..self.reached]
    }

    /// The last layer, while there is more to do.
    #[inline]
    pub(super) fn newest_layer(&self) -> &[u32] {
        &self.order[self.expanded..self.reached]
    }

    /// The layer before the [newest](Self::newest_layer).
    #[inline]
    pub(super) fn previous_layer(&self) -> &[u32] {
        let mut layers =
            self.order[..self.expanded].chunk_by(|&one, &other| self.layer_of(one) == self.layer_of(other));
        layers.next_back().unwrap_or_default()
    }

    /// The number of squares in all layers.
    #[inline]
    pub(super) fn reached(&self) -> usize {
        self.reached
    }

    #[inline]
    pub(super) fn distance(&self, square: usize) -> Option<u32> {
        let label = self.labels[square];
        (label != BLOCKED && label != UNREACHED).then(|| label - 1)
    }

    pub(super) fn memory(&self) -> usize {
        (self.labels.capacity() + self.order.capacity()) * size_of::<u32>()
    }
}
