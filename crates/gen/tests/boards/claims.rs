//! Each family's claim, as a measurement.

use std::collections::HashSet;

use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::puzzles::octile::{Octile, Query};
use gridrace_core::puzzles::sliding::{Sliding, SlidingBoard};
use gridrace_core::{Answer, Cell, Counters, Direction, GridBoard, Puzzle, Size, Space};
use gridrace_engines::{AStar, Dijkstra};
use gridrace_gen::{
    Family, Random, Request, crate_families, like_queries, octile_families, sliding_families,
};

use crate::measure::{
    answer, cost_of, counters, distances, family, loaded, loops, places, query_text, samples,
    spfa_expansions, text,
};
use crate::misread;

/// A board, with what the claims that both puzzles share need to know of it.
struct ClaimInput<'a, P: Puzzle> {
    puzzle: P,
    board: &'a P::Board,
    asked: Size,
    /// The top-left cell of the piece, at the start and at the goal.
    ends: [Cell; 2],
    /// The side of the piece.
    side: usize,
    /// The least side that the contest allows.
    narrowest: usize,
}

/// Whether `counters` show one stale entry for every `expansions`. The goal's entry is popped unexpanded.
fn is_stale_every(expansions: u64, counters: Counters) -> bool {
    (counters.pops - counters.expanded).saturating_sub(1) * expansions >= counters.expanded
}

fn shared_claim<P: Puzzle<Board: GridBoard>>(name: &str, input: ClaimInput<P>) -> bool {
    let ClaimInput { puzzle, board, asked, ends: [start, goal], side, narrowest } = input;
    let walls = board.sketch().walls();
    let size @ Size { height, width } = walls.size();
    let truth = answer(&puzzle, board);
    let is_solvable = truth != Answer::Unsolvable;
    let apart = Size::new(start.row.abs_diff(goal.row) + side, start.column.abs_diff(goal.column) + side);
    let is_far = apart.height + (height / 4).max(6) >= height && apart.width + (width / 4).max(6) >= width;
    let reached = || {
        let mut space = loaded(&puzzle, board);
        distances(&mut space).into_iter().map(|(state, _)| space.cell(state)).collect::<HashSet<_>>().len()
    };
    match name {
        "random" => is_far && walls.count() <= 5 + size.area() / 4,
        "scatter" => walls.count() <= 5 + size.area() / 2,
        "open" => is_far && walls.count() == 0,
        "caves" => {
            let is_lone = |cell: &Cell| Direction::ALL.iter().all(|&way| walls.is_clear(cell.step(way)));
            let lone = size.cells().filter(|&cell| !walls.is_clear(cell)).filter(is_lone).count();
            is_solvable && lone <= 2 + walls.count() / 50
        }
        "rooms" | "braid" => is_solvable && loops(walls) > 0,
        "maze" => is_solvable && loops(walls) == 0,
        "spiral" | "snake" => loops(walls) == 0 && truth.cost() > Some(size.area() as u64 / 5),
        "lure" => {
            let expanded = counters::<AStar, _>(&puzzle, board).expanded;
            is_solvable && expanded * 10 >= counters::<Dijkstra, _>(&puzzle, board).expanded * 9
        }
        "meeting" => is_solvable && misread::first_meeting(&puzzle, board) > truth,
        "sealed" => !is_solvable && reached() * 10 > places(walls, Size::square(side)) * 9,
        "split" => {
            let mut space = loaded(&puzzle, board);
            let (mut pending, mut seen) = (Vec::new(), HashSet::new());
            space.goals(|goal| pending.push(goal));
            while let Some(state) = pending.pop() {
                if seen.insert(state) {
                    space.predecessors(state, |_, earlier, _| pending.push(earlier));
                }
            }
            let behind = seen.into_iter().map(|state| space.cell(state)).collect::<HashSet<_>>().len();
            !is_solvable && reached().min(behind) * 3 >= places(walls, Size::square(side))
        }
        "detour" => {
            let within = |rows: usize, columns: usize| {
                let is_near = |cell: Cell| {
                    cell.row.abs_diff(goal.row) < rows && cell.column.abs_diff(goal.column) < columns
                };
                misread::confined(&puzzle, board, is_near)
            };
            let needs_an_edge =
                within(height - 5, width).max(within(height, width - 5)) == Answer::Unsolvable;
            is_solvable && apart.fits_in(Size::square(7)) && needs_an_edge
        }
        "corners" => apart == size,
        "tiny" => size.fits_in(Size::square(4)),
        "narrow" => height.min(width) <= narrowest + 1,
        "tall" => height == asked.height && width <= 6,
        "wide" => width == asked.width && height <= 6,
        "border" => {
            let without = |is_on_line: &dyn Fn(Cell) -> bool| {
                let mut sketch = board.sketch().clone();
                let line =
                    size.cells().filter(|&cell| is_on_line(cell) && board.sketch().mark_at(cell).is_none());
                line.for_each(|cell| sketch.set_wall(cell, true));
                answer(&puzzle, &P::Board::from_sketch(sketch).unwrap())
            };
            let rows = [0, height - 1].map(|row| without(&|cell| cell.row == row));
            let columns = [0, width - 1].map(|column| without(&|cell| cell.column == column));
            is_solvable && [rows, columns] == [[Answer::Unsolvable; 2]; 2]
        }
        _ => panic!("nothing measures the claim of `{name}`"),
    }
}

fn crate_claim(name: &str, asked: Size, board: &CrateBoard) -> bool {
    let (puzzle, ends) = (CrateChucking::default(), [board.start(), board.goal()]);
    let truth = answer(&puzzle, board);
    let is_solvable = truth != Answer::Unsolvable;
    match name {
        "longest" => truth.cost() > Some(asked.area() as u64),
        "threads" => {
            let mut space = loaded(&puzzle, board);
            let reached = distances(&mut space);
            let tile = |state| space.cell(state).map(|cell| (cell.row / 8, cell.column / 8));
            let visits: HashSet<_> = reached.iter().map(|&(state, cost)| (tile(state), cost)).collect();
            is_solvable && reached.len() < 16 * visits.len()
        }
        "stale" => is_stale_every(16, counters::<AStar, _>(&puzzle, board)),
        // Which program fails depends on the room, so the command line's tests hold this claim to real ones.
        "first-meeting" => is_solvable && asked.area() - board.walls().count() < 80,
        "no-repeat" => is_solvable && misread::with_repeats(board) < truth,
        "undo" => is_solvable && misread::without_undo(board) == Answer::Unsolvable,
        "return" => is_solvable && misread::with_start_as_box(board) == Answer::Unsolvable,
        "adjacent" => {
            let gaps = [ends[0].row.abs_diff(ends[1].row), ends[0].column.abs_diff(ends[1].column)];
            matches!(gaps, [0, 1..=3] | [1..=3, 0])
        }
        "boxed-in" => {
            let reversed = CrateBoard::new(board.walls().clone(), ends[1], ends[0]).unwrap();
            !is_solvable
                && [board, &reversed]
                    .iter()
                    .any(|board| counters::<Dijkstra, _>(&puzzle, board).generated == 0)
        }
        _ => shared_claim(name, ClaimInput { puzzle, board, asked, ends, side: 1, narrowest: 1 }),
    }
}

fn sliding_claim(name: &str, asked: Size, board: &SlidingBoard) -> bool {
    let (puzzle, ends) = (Sliding::default(), [board.king(), Cell::default()]);
    let (truth, area) = (answer(&puzzle, board), asked.area() as u64);
    let is_solvable = truth != Answer::Unsolvable;
    match name {
        "longest" => truth.cost() > Some(area * area / 10),
        "ring" => truth.cost() > Some(counters::<Dijkstra, _>(&puzzle, board).expanded * area / 5),
        "threads" => {
            // The king has one line to itself, and a walk through the maze is longer than that line.
            let steps = (ends[0].row + ends[0].column) as u64;
            places(board.walls(), Size::square(2)) < asked.height.max(asked.width)
                && truth.cost() > Some(2 * steps * steps)
        }
        "stale" => is_solvable && is_stale_every(12, counters::<Dijkstra, _>(&puzzle, board)),
        "spfa" => {
            let mut space = loaded(&puzzle, board);
            is_solvable && spfa_expansions(&mut space) * 200 >= distances(&mut space).len() * asked.area()
        }
        "pairing" => is_solvable && misread::pairing_in_order(board) > truth,
        "two-sides" => is_solvable && misread::forgetting_the_side(board) > truth,
        "solved" => truth == Answer::Solved(0),
        "boxed-in" => {
            let is_goal_covered = Size::square(2).cells().any(|cell| !board.walls().is_clear(cell));
            !is_solvable && (is_goal_covered || counters::<Dijkstra, _>(&puzzle, board).generated == 0)
        }
        _ => shared_claim(name, ClaimInput { puzzle, board, asked, ends, side: 2, narrowest: 3 }),
    }
}

fn octile_claim(name: &str, size: Size, query: &Query) -> bool {
    let (puzzle, walls, start, goal) = (Octile::default(), query.map().walls(), query.start(), query.goal());
    let made = query.map().size();
    let (truth, open) = (answer(&puzzle, query), made.area() - walls.count());
    let apart = Size::new(start.row.abs_diff(goal.row), start.column.abs_diff(goal.column));
    let is_solvable = truth != Answer::Unsolvable;
    // Noise cuts a narrow map into short regions.
    let is_narrow = size.height.min(size.width) < 20;
    let is_far = 3 * (apart.height + apart.width) >= size.height + size.width;
    let goes_diagonally = || truth.cost().is_some_and(|cost| cost % Octile::STRAIGHT != 0);
    let costs: HashSet<_> = made.cells().filter_map(|cell| cost_of(query, cell)).collect();
    let pairs = made.cells().filter_map(|cell| cost_of(query, cell).zip(cost_of(query, cell.offset(0, 1))));
    let changes = pairs.filter(|(own, next)| own != next).count();
    match name {
        "random" => {
            let reached = distances(&mut loaded(&puzzle, query)).len();
            let is_noise = (size.area() / 20..size.area() / 2).contains(&walls.count());
            let is_worth_running = is_far && goes_diagonally() && 3 * reached > open;
            (is_solvable || size.area() < 10) && (is_narrow || is_noise && is_worth_running)
        }
        "rooms" => is_solvable && is_far && loops(walls) > 0 && (is_narrow || goes_diagonally()),
        "maze" => is_solvable && loops(walls) == 0 && (is_narrow || goes_diagonally()),
        "lure" => {
            let expanded = counters::<AStar, _>(&puzzle, query).expanded as usize;
            is_solvable && apart.fits_in(Size::square(2)) && expanded * 10 >= open * 9
        }
        "same-cell" => start == goal,
        "adjacent" => apart.height.max(apart.width) == 1,
        "sealed" => !is_solvable,
        "border" => {
            let is_on_border = |end: Cell| {
                [0, made.height - 1].contains(&end.row) || [0, made.width - 1].contains(&end.column)
            };
            start != goal && is_on_border(start) && is_on_border(goal)
        }
        "wide" => made.width > made.height,
        "tall" => made.height > made.width,
        "past-word" => [(made.height, apart.height), (made.width, apart.width)]
            .iter()
            .any(|&(side, crossed)| [33, 34, 65, 66].contains(&side) && crossed == side - 1),
        "pinch" => {
            let is_wall = |cell: &Cell| !walls.is_clear(*cell);
            let meets_at_sides = |cell: Cell| {
                Direction::ALL
                    .map(|way| cell.step(way))
                    .iter()
                    .any(|next| made.contains(*next) && is_wall(next))
            };
            !made.cells().filter(is_wall).any(meets_at_sides) && walls.count() <= made.height.min(made.width)
        }
        // The first of a series is solvable, and `queries_of_a_series_share_their_map` has the rest.
        "same-map" => is_solvable,
        "patches" => is_narrow || costs.len() > 3 && 5 * changes < 3 * open,
        "noise" => is_narrow || costs.len() == 9 && 5 * changes > 2 * open,
        "roads" => {
            let is_road = |cell| cost_of(query, cell).is_none_or(|cost| cost == 1);
            let crosses =
                (0..made.width).all(|column| (0..made.height).any(|row| is_road(Cell::new(row, column))));
            crosses && costs.iter().all(|cost| [1, 4, 9].contains(cost)) && (is_narrow || costs.len() > 1)
        }
        _ => panic!("nothing measures the claim of `{name}`"),
    }
}

fn assert_claims<B: 'static>(
    families: &[Family<B>],
    holds: fn(&str, Size, &B) -> bool,
    text: fn(&B) -> String,
) {
    let broken = families.iter().filter_map(|family| {
        let (_, board) = samples(family).find(|(size, board)| !holds(family.name(), *size, board))?;
        Some(format!("{}: {}\n{}", family.name(), family.claim(), text(&board)))
    });
    let broken: Vec<String> = broken.collect();
    assert!(broken.is_empty(), "{}", broken.concat());
}

#[test]
fn crate_families_do_what_they_claim() {
    assert_claims(&crate_families(), crate_claim, text);
}

#[test]
fn sliding_families_do_what_they_claim() {
    assert_claims(&sliding_families(), sliding_claim, text);
}

#[test]
fn octile_families_do_what_they_claim() {
    assert_claims(&octile_families(), octile_claim, query_text);
}

/// Shows that the measurements can fail.
fn assert_claims_can_fail<B: GridBoard>(families: Vec<Family<B>>, holds: fn(&str, Size, &B) -> bool) {
    let others = ["open", "meeting", "maze", "sealed", "border"].map(|name| family(families.clone(), name));
    for name in families.iter().map(Family::name) {
        let mut boards = others.iter().flat_map(samples).filter(|(size, _)| Size::square(7).fits_in(*size));
        assert!(boards.any(|(size, board)| !holds(name, size, &board)), "{name}");
    }
}

#[test]
fn other_boards_fail_each_claim() {
    assert_claims_can_fail(crate_families(), crate_claim);
    assert_claims_can_fail(sliding_families(), sliding_claim);
}

#[test]
fn queries_of_a_series_share_their_map() {
    let (family, puzzle) = (family(octile_families(), "same-map"), Octile::default());
    let queries: Vec<_> =
        (0..16).map(|index| family.generate(&Request::new(Size::new(9, 14)), 1, index).unwrap()).collect();
    let series: Vec<_> =
        queries.chunk_by(|one, other| puzzle.map_key(one) == puzzle.map_key(other)).collect();
    assert_eq!(
        series.iter().map(|queries| queries.len() as u64).collect::<Vec<_>>(),
        [family.series_length(); 2]
    );
    for queries in series {
        let ends = |place: usize| [queries[place].start(), queries[place].goal()];
        assert!(ends(0) == ends(5) && ends(0).iter().rev().eq(&ends(1)));
        assert_eq!(answer(&puzzle, &queries[4]), Answer::Unsolvable);
    }
}

#[test]
fn like_queries_are_solvable_and_mostly_as_long_as_their_model() {
    let sealed = family(octile_families(), "sealed").generate(&Request::new(Size::square(40)), 1, 0).unwrap();
    let model = sealed.with_ends(Cell::new(3, 9), Cell::new(8, 2)).unwrap();
    let queries: Vec<_> = like_queries(vec![model], Random::new(1)).take(200).collect();
    assert!(queries.iter().all(|query| answer(&Octile::default(), query) != Answer::Unsolvable));
    assert!(queries.iter().filter(|query| query.start().offset(5, -7) == query.goal()).count() > 180);
    assert!(queries.iter().map(Query::start).collect::<HashSet<_>>().len() > 100);
}

#[test]
fn another_map_fails_each_octile_claim() {
    let edges = ["same-cell", "adjacent", "sealed", "border", "wide", "tall", "past-word", "pinch"]
        .map(|name| (name, "rooms"));
    let others = [
        ("random", "lure"),
        ("rooms", "maze"),
        ("maze", "rooms"),
        ("lure", "random"),
        ("same-map", "sealed"),
        ("patches", "noise"),
        ("noise", "patches"),
        ("roads", "patches"),
    ];
    for (name, other) in edges.into_iter().chain(others) {
        let other = family(octile_families(), other);
        assert!(samples(&other).any(|(size, query)| !octile_claim(name, size, &query)), "{name}");
    }
}
