//! The built-in families.
//!
//! A family, a size and a seed give the same board in every release, so the order in which a family draws
//! from its [`Random`](crate::Random) is part of its definition.

mod blocks;
mod layouts;
mod pieces;
mod rings;
mod shared;
mod symmetry;
mod terrain;

use gridrace_core::Size;
use gridrace_core::puzzles::crate_chucking::CrateBoard;
use gridrace_core::puzzles::sliding::SlidingBoard;

use self::symmetry::turned;
use crate::{Family, Kind};

fn trap<B: 'static>(family: Family<B>) -> Family<B> {
    family.of_kind(Kind::Trap).in_benchmark()
}

fn rule<B: 'static>(family: Family<B>) -> Family<B> {
    family.of_kind(Kind::Rule)
}

/// The families of the crate puzzle.
pub fn crate_families() -> Vec<Family<CrateBoard>> {
    let traps = [shared::lure(), shared::split(), shared::comb()];
    let rules = [shared::detour()];
    [shared::layouts(), traps.map(trap).into(), rules.map(rule).into(), shared::edges()].concat()
}

/// The families of the sliding puzzle.
pub fn sliding_families() -> Vec<Family<SlidingBoard>> {
    let traps = [
        turned("longest", "The largest answers that we can build", Size::square(8), rings::longest),
        turned(
            "ring",
            "The open squares circle the board: long runs of buckets stay empty",
            Size::square(5),
            rings::ring,
        ),
        turned(
            "threads",
            "Thin frontiers: at each king step the open squares thread a maze",
            Size::square(6),
            rings::threads,
        ),
        shared::lure(),
        shared::split(),
    ];
    let rules = [shared::detour()];
    [shared::layouts(), traps.map(trap).into(), rules.map(rule).into(), shared::edges()].concat()
}
