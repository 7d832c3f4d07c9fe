//! The built-in families.

use gridrace_core::puzzles::crate_chucking::CrateBoard;
use gridrace_core::puzzles::sliding::SlidingBoard;
use gridrace_core::{BitGrid, Cell, Size};

use crate::{Family, Random, Request};

fn scatter(request: &Request, random: &mut Random) -> (BitGrid, Vec<Cell>) {
    let density = request.density.unwrap_or(0.1);
    let mut cells: Vec<Cell> = request.size.cells().collect();
    random.shuffle(&mut cells);
    (BitGrid::from_fn(request.size, |_| random.chance(density)), cells)
}

/// The families of the crate puzzle.
pub fn crate_families() -> Vec<Family<CrateBoard>> {
    let random = Family::new("random", "Each cell is a box by chance", Size::new(1, 2), |request, random| {
        let (walls, cells) = scatter(request, random);
        CrateBoard::new(walls, cells[0], cells[1]).expect("the cells differ")
    });
    vec![random.with_density().in_benchmark()]
}

/// The families of the sliding puzzle.
pub fn sliding_families() -> Vec<Family<SlidingBoard>> {
    let random =
        Family::new("random", "Each square is an obstacle by chance", Size::new(2, 3), |request, random| {
            let (walls, mut cells) = scatter(request, random);
            let king = Cell::new(random.below(request.size.height - 1), random.below(request.size.width - 1));
            cells.retain(|cell| {
                cell.row.wrapping_sub(king.row) > 1 || cell.column.wrapping_sub(king.column) > 1
            });
            SlidingBoard::new(walls, king, [cells[0], cells[1]]).expect("the cells differ")
        });
    vec![random.with_density().in_benchmark()]
}
