//! The best known cost of each state, and its parent.

use std::ops::Not;

use gridrace_core::{Cost, Observer, Run, Shape, State, Stop};

/// States are cleared in blocks of this many, so that a short search on a large board stays short.
const BLOCK: usize = 64;

/// `u32` or `u64`: how a cost is stored. The narrow one halves the memory that a search walks through.
pub trait Label: sealed::Label {}

mod sealed {
    use super::{Cost, Not};

    pub trait Label: Copy + Default + Ord + Not<Output = Self> + Into<Cost> + Send + 'static {
        const UNREACHED: Self;
        fn of(cost: Cost) -> Self;
    }
}

impl Label for u32 {}

impl sealed::Label for u32 {
    const UNREACHED: Self = Self::MAX;

    #[inline]
    fn of(cost: Cost) -> Self {
        debug_assert!(cost < Self::MAX.into());
        cost as Self
    }
}

impl Label for u64 {}

impl sealed::Label for u64 {
    const UNREACHED: Self = Self::MAX;

    #[inline]
    fn of(cost: Cost) -> Self {
        cost
    }
}

/// Declines a space whose count of states does not fit a [`State`]: two of its states may share a number.
pub(crate) fn check_state_count(states: usize) -> Result<(), Stop> {
    match State::try_from(states) {
        Ok(_) => Ok(()),
        Err(_) => {
            Err(Stop::declined(format!("the space has {states} states, too many to number in 32 bits")))
        }
    }
}

/// A cost and a parent for each state, kept from search to search.
#[derive(Clone, Debug, Default)]
pub struct Labels<L: Label = u64> {
    /// Inverted, so that fresh memory means "never reached" and is not touched until it is needed.
    costs: Vec<L>,
    /// For each block, whether it is listed in `touched`.
    is_touched: Vec<bool>,
    /// It has room for every block, so that a search never calls the allocator for it.
    touched: Vec<u32>,
    touched_count: usize,
    parents: Vec<State>,
    keeps_parents: bool,
    /// Whether the search may reach any state. If not, the room for the higher ones may only be reserved.
    is_dense: bool,
    /// How many blocks lie up to the highest that an earlier search touched.
    blocks_used: usize,
}

impl<L: Label> Labels<L> {
    /// The bytes that a search of `states` can fill.
    pub(crate) fn memory_for(states: usize, keeps_parents: bool) -> u64 {
        states as u64 * (size_of::<L>() + usize::from(keeps_parents) * size_of::<State>()) as u64
    }

    /// A [`reset`](Self::reset) for a search of `shape`. It declines a space whose states or costs are too many for
    /// these labels, or for the memory that `run` allows.
    pub fn reset_for(
        &mut self,
        shape: Shape,
        keeps_parents: bool,
        run: &Run<impl Observer>,
    ) -> Result<(), Stop> {
        check_state_count(shape.states())?;
        if size_of::<L>() < size_of::<Cost>() && !shape.has_narrow_costs() {
            return Err(Stop::declined("the costs may not fit 32 bits"));
        }
        run.require_memory(Self::memory_for(shape.states(), keeps_parents))?;
        self.reset(shape.states(), keeps_parents);
        self.is_dense = !shape.is_stored();
        Ok(())
    }

    /// Forgets the last search, in time proportional to what it touched, and makes room for `states`. Parents
    /// are kept only if `keeps_parents` is set.
    ///
    /// # Panics
    /// If `states` does not fit a [`State`].
    pub fn reset(&mut self, states: usize, keeps_parents: bool) {
        assert!(State::try_from(states).is_ok(), "{states} states are too many to number in 32 bits");
        let blocks = states.div_ceil(BLOCK);
        if self.is_touched.len() < blocks {
            self.costs = Vec::new();
            (self.costs, self.is_touched) = (vec![L::default(); blocks * BLOCK], vec![false; blocks]);
            (self.touched, self.touched_count, self.blocks_used) = (vec![0; blocks], 0, 0);
        }
        for block in
            self.touched[..std::mem::take(&mut self.touched_count)].iter().map(|&block| block as usize)
        {
            self.costs.as_chunks_mut::<BLOCK>().0[block].fill(L::default());
            self.is_touched[block] = false;
            self.blocks_used = self.blocks_used.max(block + 1);
        }
        self.keeps_parents = keeps_parents;
        if keeps_parents && self.parents.len() < states {
            self.parents = vec![0; states];
        }
    }

    /// The best known cost of `state`, if it has been reached.
    #[inline]
    pub fn get(&self, state: State) -> Option<Cost> {
        Some(!self.costs[state as usize]).filter(|&label| label != L::UNREACHED).map(Into::into)
    }

    /// Whether `cost` is still the best known for `state`. If not, a queue entry for it is stale.
    #[inline]
    pub fn is_current(&self, state: State, cost: Cost) -> bool {
        !self.costs[state as usize] == L::of(cost)
    }

    /// Records that `state` is reached from `parent` at `cost`, if that beats what is known. A state where
    /// the search begins is its own parent.
    #[inline]
    pub fn improve(&mut self, state: State, cost: Cost, parent: State) -> bool {
        let known = &mut self.costs[state as usize];
        let is_better = !L::of(cost) > *known;
        if is_better {
            *known = !L::of(cost);
            if !self.is_touched[state as usize / BLOCK] {
                self.touch(state as usize / BLOCK);
            }
            if self.keeps_parents {
                self.parents[state as usize] = parent;
            }
        }
        is_better
    }

    /// Keeps a state that has been reached from being [improved](Self::improve) again, for a search that does not
    /// reopen. Its parent stays, and its cost reads as 0.
    #[inline]
    pub fn close(&mut self, state: State) {
        debug_assert!(self.get(state).is_some());
        self.costs[state as usize] = !L::of(0);
    }

    #[inline]
    fn touch(&mut self, block: usize) {
        std::hint::cold_path();
        (self.is_touched[block], self.touched[self.touched_count]) = (true, block as u32);
        self.touched_count += 1;
    }

    /// If there is a `path`, adds the states from where the search began to `end`.
    pub fn trace(&self, end: State, path: Option<&mut Vec<State>>) {
        if let Some(path) = path {
            let first = path.len();
            path.extend(self.ancestors(end));
            path[first..].reverse();
        }
    }

    /// `state`, its parent, and so on to where the search began.
    pub(crate) fn ancestors(&self, state: State) -> impl Iterator<Item = State> + '_ {
        std::iter::successors(Some(state), |&state| {
            Some(self.parents[state as usize]).filter(|&parent| parent != state)
        })
    }

    /// The bytes held.
    pub fn memory(&self) -> usize {
        let touched = self.touched[..self.touched_count].iter().map(|&block| block as usize + 1);
        let blocks =
            if self.is_dense { self.is_touched.len() } else { touched.fold(self.blocks_used, usize::max) };
        let parents = self.parents.len().min(blocks * BLOCK);
        blocks * (BLOCK * size_of::<L>() + size_of::<bool>() + size_of::<u32>())
            + parents * size_of::<State>()
    }
}

/// Implements `Search` for an engine that uses no lower bounds and has the fields `narrow` and `wide`. It takes
/// `narrow` when the space's costs fit it.
macro_rules! search_by_label_width {
    ($engine:ty) => {
        impl gridrace_core::Search for $engine {
            fn search(
                &mut self,
                space: &mut impl Space,
                run: &mut Run<impl Observer>,
                path: Option<&mut Vec<State>>,
            ) -> Outcome {
                $crate::storage::check_state_count(space.shape().states())?;
                if space.shape().has_narrow_costs() {
                    self.narrow.search(space, run, path)
                } else {
                    self.wide.search(space, run, path)
                }
            }

            fn needs_consistency(&self) -> bool {
                false
            }

            fn memory(&self) -> usize {
                self.narrow.memory() + self.wide.memory()
            }
        }
    };
}

pub(crate) use search_by_label_width;
