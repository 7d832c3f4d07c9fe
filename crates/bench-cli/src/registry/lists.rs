//! Lists of types, which let every search meet every puzzle with no dynamic call in its inner loop.

use std::marker::PhantomData;

use gridrace_core::{Puzzle, Search};
use gridrace_harness::{Catalog, EngineEntry, RegisteredPuzzle};

/// The puzzles of a [`Registry`](crate::Registry), as a type.
pub trait PuzzleList {
    #[doc(hidden)]
    const COUNT: usize = 0;

    #[doc(hidden)]
    fn add_search<S: Search>(_: &mut Catalog, _: &NamedSearch<S>) {}
}

/// The searches added to a [`Registry`](crate::Registry), as a type.
pub trait SearchList {
    #[doc(hidden)]
    fn add_to<P: Puzzle>(&self, _: &mut RegisteredPuzzle) {}
}

impl PuzzleList for () {}
impl SearchList for () {}

impl<Earlier: PuzzleList, P: Puzzle> PuzzleList for (Earlier, P) {
    const COUNT: usize = Earlier::COUNT + 1;

    fn add_search<S: Search>(catalog: &mut Catalog, search: &NamedSearch<S>) {
        Earlier::add_search(catalog, search);
        catalog.entry_of::<P>(Self::COUNT).add_engine(EngineEntry::search::<P, S>(search.0, search.1));
    }
}

impl<Earlier: SearchList, S: Search> SearchList for (Earlier, NamedSearch<S>) {
    fn add_to<P: Puzzle>(&self, entry: &mut RegisteredPuzzle) {
        let (earlier, NamedSearch(name, summary, _)) = self;
        earlier.add_to::<P>(entry);
        entry.add_engine(EngineEntry::search::<P, S>(name, summary));
    }
}

/// The name and the summary of the search `S`.
pub struct NamedSearch<S>(pub(super) &'static str, pub(super) &'static str, pub(super) PhantomData<S>);
