//! Walks by straight steps over whatever is not a wall. They also stand in for the unknown rules of a user's problem.

use std::collections::VecDeque;
use std::iter::successors;

use gridrace_core::problem::{Grid, InputFormat, ProblemBoard};
use gridrace_core::{BitGrid, Cell, Direction};

/// The directions in which a walk can leave `cell`.
pub(crate) fn exits(walls: &BitGrid, cell: Cell) -> impl Iterator<Item = Direction> {
    Direction::ALL.into_iter().filter(move |&direction| walls.is_clear(cell.step(direction)))
}

/// The cells of a shortest walk from `goal` back to `start`, or none if there is no walk.
pub(crate) fn shortest_walk(walls: &BitGrid, [start, goal]: [Cell; 2]) -> Vec<Cell> {
    let index = |cell: Cell| cell.row * walls.size().width + cell.column;
    let (mut way_back, mut closed) = (vec![None; walls.size().area()], walls.clone());
    let mut pending = VecDeque::from_iter(Some(start).filter(|&start| walls.is_clear(start)));
    closed.set(start, true);
    while let Some(cell) = pending.pop_front() {
        if cell == goal {
            return successors(Some(goal), |&cell| way_back[index(cell)].map(|way| cell.step(way))).collect();
        }
        for direction in Direction::ALL {
            let next = cell.step(direction);
            if closed.is_clear(next) {
                closed.set(next, true);
                way_back[index(next)] = Some(direction.opposite());
                pending.push_back(next);
            }
        }
    }
    Vec::new()
}

/// The fewest steps from the start of `board` to its goal. Nothing is in the way on a grid of values.
pub fn walk_length(format: &InputFormat, board: &ProblemBoard) -> Option<usize> {
    let (Grid::Sketch(sketch), Some(letters)) = (&board.grids[0], format.cells.roles()) else {
        return Some(board.size().height + board.size().width - 2);
    };
    let (corners, border) =
        (format.corner_ends(letters.inner_size(sketch.size())), isize::from(letters.has_border));
    let [start, goal] = [0, 1].map(|end| match (letters.ends[end], format.end_positions()[end]) {
        (Some(letter), _) => sketch.marked(letter).next(),
        (_, Some(position)) => Some(format.cell_of(board, position, 0)),
        _ => corners[end].map(|corner| corner.offset(border, border)),
    });
    shortest_walk(sketch.walls(), [start?, goal?]).len().checked_sub(1)
}
