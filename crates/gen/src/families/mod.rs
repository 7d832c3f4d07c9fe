//! The built-in families.
//!
//! A family, a size and a seed give the same board in every release, so the order in which a family draws
//! from its [`Random`](crate::Random) is part of its definition.

mod blocks;
mod crate_only;
mod drawing;
mod layouts;
mod octile;
mod octile_edges;
mod octile_ground;
mod pieces;
mod problem;
mod problem_letters;
mod regions;
mod rings;
mod shared;
mod sliding_only;
mod symmetry;
mod winding;

use gridrace_core::Size;
use gridrace_core::puzzles::crate_chucking::CrateBoard;
use gridrace_core::puzzles::octile::Query;
use gridrace_core::puzzles::sliding::SlidingBoard;

use self::pieces::FamilyBoard;
pub(crate) use self::problem::{any_maze, framed, wall_families};
use self::symmetry::turned;
use crate::{Family, Kind};

/// The families of the crate puzzle. Their claims hold under the contest's rules.
pub fn crate_families() -> Vec<Family<CrateBoard>> {
    use crate_only::{
        adjacent, back_over_start, boxed_in, first_meeting, longest, meeting, no_repeat, stale, undo,
    };
    let (least, field) = (CrateBoard::SMALLEST, Size::new(10, 11));
    let traps = vec![
        turned(
            "longest",
            "The largest answers that we can build: above 1 energy a cell",
            Size::square(22),
            longest,
        ),
        shared::comb(),
        turned("meeting", MEETING, Size::new(16, 14), meeting),
        turned(
            "stale",
            "A* pops a stale heap entry every 16 expansions: too few to slow a program",
            Size::square(28),
            stale,
        ),
    ];
    let rules = vec![
        turned(
            "no-repeat",
            "Tipping the same way twice in a row would lower the answer",
            Size::square(9),
            no_repeat,
        ),
        turned("undo", "Solvable, but only by undoing a move", field, undo),
        turned("return", "Solvable, but only by coming back over the start", field, back_over_start),
    ];
    let edges = vec![
        turned("adjacent", "The goal is in line with the start, at most 3 cells from it", least, adjacent),
        turned(
            "boxed-in",
            "Unsolvable: the crate cannot tip from the start, or from the goal",
            least,
            boxed_in,
        ),
    ];
    let claim = "Bidirectional searches that stop too early often return too high a cost";
    with_shared(traps, rules, edges, turned("first-meeting", claim, Size::square(11), first_meeting))
}

/// The families of the sliding puzzle.
pub fn sliding_families() -> Vec<Family<SlidingBoard>> {
    use rings::{longest, ring, threads};
    use sliding_only::{boxed_in, meeting, pairing, solved, spfa, stale, two_sides};
    let traps = vec![
        turned(
            "longest",
            "The largest answers that we can build: above the area squared over 10",
            Size::square(11),
            longest,
        ),
        turned(
            "ring",
            "Empty buckets: on average, costs lie over a fifth of the area apart",
            Size::square(5),
            ring,
        ),
        turned(
            "threads",
            "Thin frontiers: the open squares cross a maze at every king step",
            Size::new(6, 8),
            threads,
        ),
        turned("meeting", MEETING, Size::new(19, 24), meeting),
        turned(
            "stale",
            "Dijkstra pops a stale entry every 12 expansions: too few to time it out",
            Size::square(18),
            stale,
        ),
    ];
    let rules = vec![
        // Transposing would change the order in which the open squares are read.
        Family::new(
            "pairing",
            "Sending the open squares to the king in reading order raises the answer",
            Size::square(7),
            |request, random| pairing(request.size, random),
        ),
        turned(
            "two-sides",
            "Keeping only the cheapest way to each king position raises the answer",
            Size::new(3, 4),
            two_sides,
        ),
    ];
    let edges = vec![
        turned("solved", "The king starts in the corner", SlidingBoard::SMALLEST, solved),
        turned(
            "boxed-in",
            "Unsolvable: obstacles hold the king, an open square or the goal",
            Size::square(4),
            boxed_in,
        ),
    ];
    let claim = "SPFA expands the average state once for every 200 cells, or more often";
    with_shared(traps, rules, edges, turned("spfa", claim, Size::square(24), spfa))
}

/// The families of the octile puzzle. Their maps have no water, and their ends are on open cells.
pub fn octile_families() -> Vec<Family<Query>> {
    let benchmarks = octile::like_the_benchmarks().map(Family::in_benchmark);
    benchmarks
        .into_iter()
        .chain(octile_edges::edge_cases().map(|family| family.of_kind(Kind::Edge)))
        .chain(octile_ground::weighted().map(|family| family.in_benchmark().only_by_name(true)))
        .collect()
}

const MEETING: &str = "A bidirectional search by smaller key first meets on a suboptimal path";

/// A puzzle's own families together with those that both have, kind by kind. The default benchmark leaves out
/// `extra_trap`.
fn with_shared<B: FamilyBoard>(
    traps: Vec<Family<B>>,
    rules: Vec<Family<B>>,
    edges: Vec<Family<B>>,
    extra_trap: Family<B>,
) -> Vec<Family<B>> {
    let traps = traps.into_iter().chain([shared::lure(), shared::sealed(), shared::split()]);
    let rules = rules.into_iter().chain([shared::detour()]);
    let edges = shared::edges().into_iter().chain(edges);
    shared::layouts()
        .into_iter()
        .chain(traps.map(|family| family.of_kind(Kind::Trap).in_benchmark()))
        .chain(rules.map(|family| family.of_kind(Kind::Rule)))
        .chain(edges.map(|family| family.of_kind(Kind::Edge)))
        .chain([extra_trap.of_kind(Kind::Trap)])
        .collect()
}
