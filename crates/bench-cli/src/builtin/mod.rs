//! The puzzles that gridrace comes with, registered as any other would be. No other crate of the tool names one.
//!
//! A tuned engine joins `auto` through `AUTO_ORDER` in `harness`, and gets a fixed colour in `report`'s palette.

mod contests;
mod crate_misreadings;
mod octile;
mod tiles;
mod words;

use gridrace_core::puzzles::crate_chucking::CrateChucking;
use gridrace_core::puzzles::octile::Octile;
use gridrace_core::puzzles::sliding::Sliding;
use gridrace_core::puzzles::tiles::Tiles;
use gridrace_harness::Catalog;

pub(crate) use self::{contests::*, crate_misreadings::*, octile::*, tiles::*};

/// The puzzles of [`catalog`] as a type, in the same order.
pub(crate) type BuiltInPuzzles = (((((), CrateChucking), Sliding), Octile), Tiles);

pub(crate) fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add_built_in(crate_chucking());
    catalog.add_built_in(sliding());
    catalog.add_built_in(octile());
    catalog.add_built_in(tiles());
    catalog
}
