//! Lists of types, which let every search meet every puzzle with no dynamic call in its inner loop.

use std::marker::PhantomData;

use gridrace_core::{Puzzle, Search};

use crate::model::{Catalog, PuzzleEntry};

/// The puzzles of a [`Registry`](crate::Registry), as a type.
pub trait PuzzleList: sealed::PuzzleList {}

/// The searches added to a [`Registry`](crate::Registry), as a type.
pub trait SearchList: sealed::SearchList {}

impl<T: sealed::PuzzleList> PuzzleList for T {}
impl<T: sealed::SearchList> SearchList for T {}

pub(super) use sealed::NamedSearch;

mod sealed {
    use super::{Catalog, PhantomData, Puzzle, PuzzleEntry, Search};

    pub trait PuzzleList {
        const COUNT: usize;

        fn add_search<S: Search>(catalog: &mut Catalog, search: &NamedSearch<S>);
    }

    pub trait SearchList {
        fn add_to<P: Puzzle>(&self, entry: &mut PuzzleEntry<P>);
    }

    pub struct NamedSearch<S> {
        pub(super) name: &'static str,
        pub(super) summary: &'static str,
        pub(super) search: PhantomData<S>,
    }
}

impl sealed::PuzzleList for () {
    const COUNT: usize = 0;

    fn add_search<S: Search>(_: &mut Catalog, _: &NamedSearch<S>) {}
}

impl<Earlier: PuzzleList, P: Puzzle> sealed::PuzzleList for (Earlier, P) {
    const COUNT: usize = Earlier::COUNT + 1;

    fn add_search<S: Search>(catalog: &mut Catalog, search: &NamedSearch<S>) {
        Earlier::add_search(catalog, search);
        search.add_to(catalog.entry_of::<P>(Self::COUNT));
    }
}

impl sealed::SearchList for () {
    fn add_to<P: Puzzle>(&self, _: &mut PuzzleEntry<P>) {}
}

impl<Earlier: SearchList, S: Search> sealed::SearchList for (Earlier, NamedSearch<S>) {
    fn add_to<P: Puzzle>(&self, entry: &mut PuzzleEntry<P>) {
        self.0.add_to(entry);
        self.1.add_to(entry);
    }
}

impl<S: Search> NamedSearch<S> {
    pub(super) fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, search: PhantomData }
    }

    fn add_to<P: Puzzle>(&self, entry: &mut PuzzleEntry<P>) {
        entry.add_search::<S>(self.name, self.summary);
    }
}
