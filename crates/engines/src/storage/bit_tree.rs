//! A set of small numbers that knows its least.

const NONE: usize = usize::MAX;

/// A bit of each level says whether a word of the next has any.
#[derive(Clone, Debug)]
pub(super) struct BitTree {
    /// It is found as soon as the one before is removed, so that the work is done by the time that it is wanted.
    first: usize,
    top: u64,
    middle: [u64; 64],
    bottom: Vec<u64>,
}

impl Default for BitTree {
    fn default() -> Self {
        Self { first: NONE, top: 0, middle: [0; 64], bottom: Vec::new() }
    }
}

impl BitTree {
    /// Every number is below this.
    pub(super) const MOST: usize = 1 << 18;

    pub(super) fn make_room(&mut self, numbers: usize) {
        self.bottom.resize(self.bottom.len().max(numbers.div_ceil(64)), 0);
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, number: usize) {
        self.bottom[number / 64] |= 1 << (number % 64);
        self.middle[number / 4096 % 64] |= 1 << (number / 64 % 64);
        self.top |= 1 << (number / 4096 % 64);
        self.first = self.first.min(number);
    }

    #[inline(always)]
    pub(super) fn first(&self) -> Option<usize> {
        Some(self.first).filter(|&first| first != NONE)
    }

    /// The set must not be empty. No branch could predict which words become empty, so none is taken.
    #[inline(always)]
    pub(super) fn remove_first_if(&mut self, is_removed: bool) {
        let remove = |word: &mut u64, is_removed: bool| {
            *word &= *word - u64::from(is_removed);
            *word == 0
        };
        let is_empty = remove(&mut self.bottom[self.first / 64], is_removed);
        let is_empty = remove(&mut self.middle[self.first / 4096 % 64], is_empty);
        if remove(&mut self.top, is_empty) {
            return self.first = NONE;
        }
        let high = self.top.trailing_zeros() as usize;
        let word = high * 64 + self.middle[high % 64].trailing_zeros() as usize;
        self.first = word * 64 + self.bottom[word].trailing_zeros() as usize;
    }

    /// Empties it, from the least number on.
    pub(super) fn drain(&mut self, mut visit: impl FnMut(usize)) {
        while let Some(number) = self.first() {
            visit(number);
            self.remove_first_if(true);
        }
    }
}
