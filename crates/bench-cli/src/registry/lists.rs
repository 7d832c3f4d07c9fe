//! Lists of types, which let every search meet every puzzle with no dynamic call in its inner loop.

use std::any::{Any, type_name};
use std::marker::PhantomData;

use gridrace_core::{Puzzle, Search};
use gridrace_engines::OnSpace;

use crate::model::{AnyEntry, PuzzleEntry, names};

/// The puzzles of a [`Registry`](crate::Registry), as a type.
pub trait PuzzleList: sealed::PuzzleList {}

/// The searches added to a [`Registry`](crate::Registry), as a type.
pub trait SearchList: sealed::SearchList {}

impl<T: sealed::PuzzleList> PuzzleList for T {}
impl<T: sealed::SearchList> SearchList for T {}

pub(super) use sealed::{Entries, NamedSearch};

mod sealed {
    use super::{AnyEntry, PhantomData, Puzzle, PuzzleEntry, Search};

    pub trait PuzzleList {
        fn add_search<S: Search>(entries: &mut Entries, search: &NamedSearch<S>);
    }

    pub trait SearchList {
        fn add_to<P: Puzzle>(&self, entry: &mut PuzzleEntry<P>);
    }

    pub struct NamedSearch<S> {
        pub(super) name: &'static str,
        pub(super) summary: &'static str,
        pub(super) search: PhantomData<S>,
    }

    #[derive(Default)]
    pub struct Entries(pub(super) Vec<Box<dyn AnyEntry>>);
}

impl sealed::PuzzleList for () {
    fn add_search<S: Search>(_: &mut Entries, _: &NamedSearch<S>) {}
}

impl<Earlier: PuzzleList, P: Puzzle> sealed::PuzzleList for (Earlier, P) {
    fn add_search<S: Search>(entries: &mut Entries, search: &NamedSearch<S>) {
        Earlier::add_search(entries, search);
        search.add_to(entries.of::<P>());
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
        entry.add_engine::<OnSpace<P, S>>(self.name, self.summary);
    }
}

impl Entries {
    pub(super) fn all(&self) -> &[Box<dyn AnyEntry>] {
        &self.0
    }

    pub(super) fn push<P: Puzzle>(&mut self, entry: PuzzleEntry<P>) {
        names::assert_new("puzzle", entry.name(), self.0.iter().map(|known| known.name()));
        assert!(
            self.find::<P>().is_none(),
            "`{}` is already registered: add a flag for a variant",
            type_name::<P>()
        );
        self.0.push(Box::new(entry));
    }

    pub(super) fn of<P: Puzzle>(&mut self) -> &mut PuzzleEntry<P> {
        self.find().unwrap_or_else(|| panic!("the puzzle `{}` is not registered", type_name::<P>()))
    }

    fn find<P: Puzzle>(&mut self) -> Option<&mut PuzzleEntry<P>> {
        self.0.iter_mut().find_map(|entry| (entry.as_mut() as &mut dyn Any).downcast_mut())
    }
}
