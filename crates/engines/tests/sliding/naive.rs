//! The king's graph with one whole flood for each open square.

use std::collections::VecDeque;

use gridrace_core::{BitGrid, Cell, Direction};

pub(crate) fn under(king: Cell) -> [Cell; 4] {
    [king, king.offset(0, 1), king.offset(1, 0), king.offset(1, 1)]
}

/// The two cells that the king steps onto.
pub(crate) fn side(king: Cell, step: Direction) -> [Cell; 2] {
    let mut entered = under(king.step(step)).into_iter().filter(|cell| !under(king).contains(cell));
    [entered.next().unwrap(), entered.next().unwrap()]
}

/// The fewest slides that take the `open` squares to each side of the king.
pub(crate) fn walks(walls: &BitGrid, king: Cell, open: [Cell; 2]) -> [Option<u32>; 4] {
    let size = walls.size();
    let index = |cell: Cell| cell.row * size.width + cell.column;
    let distances = open.map(|source| {
        let mut distances = vec![None; size.area()];
        let mut queue = VecDeque::from([(source, 0)]);
        while let Some((cell, distance)) = queue.pop_front() {
            if walls.is_clear(cell) && distances[index(cell)].is_none() && !under(king).contains(&cell) {
                distances[index(cell)] = Some(distance);
                queue.extend(Direction::ALL.map(|way| (cell.step(way), distance + 1)));
            }
        }
        distances
    });
    let distance = |which: usize, cell| size.contains(cell).then(|| distances[which][index(cell)])?;
    Direction::ALL.map(|step| {
        let [one, other] = side(king, step);
        [(one, other), (other, one)]
            .into_iter()
            .filter_map(|(a, b)| Some(distance(0, a)? + distance(1, b)?))
            .min()
    })
}
