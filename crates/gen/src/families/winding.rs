//! One corridor that fills the board and turns at random.
//!
//! A snake is nearly as long, but a processor predicts its branches. So this is the slower board for a program whose
//! work grows with the length of the way.

use gridrace_core::{BitGrid, Cell, Direction, Size};

use super::blocks::Blocks;
use crate::Random;
use crate::walks::exits;

const BENDS_FOR_EACH_CELL: usize = 20;
/// A larger board is bent less, to be made in good time.
const MOST_BENDS: usize = 1 << 20;

/// The walls, and the corridor's two ends. No side may be under 3.
pub(super) fn winding(size: Size, random: &mut Random) -> (BitGrid, [Cell; 2]) {
    let mut blocks = Blocks::new(size, 3, random);
    blocks.join_as_tree(None, random);
    let maze = blocks.into_walls();
    // The outline of a maze with no loops is one loop, which is then cut.
    let mut walls = BitGrid::from_fn(size, |cell| {
        !maze.is_clear(cell) || (0..9).all(|index| maze.is_clear(cell.offset(index / 3 - 1, index % 3 - 1)))
    });
    walls.set(Cell::new(0, 1), true);
    for _ in 0..(BENDS_FOR_EACH_CELL * size.area()).min(MOST_BENDS) {
        bend(&mut walls, random.cell(size), random);
    }
    (walls, [Cell::new(0, 0), Cell::new(0, 2)])
}

/// Takes the corridor round `cell`, if it then touches itself nowhere: a corner flips, and a straight run bulges.
fn bend(walls: &mut BitGrid, cell: Cell, random: &mut Random) {
    let ways = {
        let mut exits = exits(walls, cell);
        exits.next().zip(exits.next())
    };
    let Some((one, other)) = ways.filter(|_| walls.is_clear(cell)) else { return };
    let (across, side) = (cell.step(one).step(other), Direction::ALL[random.below(4)]);
    let bulge = [cell.step(one), cell, cell.step(other)].map(|cell| cell.step(side));
    let detour = if across == cell { &bulge[..] } else { &[across] };
    if detour.iter().any(|&cell| walls.get(cell) != Some(true)) {
        return;
    }
    let set_bent = |walls: &mut BitGrid, is_bent: bool| {
        walls.set(cell, is_bent);
        detour.iter().for_each(|&cell| walls.set(cell, !is_bent));
    };
    set_bent(walls, true);
    if detour.iter().any(|&cell| exits(walls, cell).count() != 2) {
        set_bent(walls, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::walks::shortest_walk;

    #[test]
    fn the_only_way_takes_in_all_the_floor() {
        for (height, width) in (3..20).flat_map(|height| [3, 4, 7, 10, 33].map(|width| (height, width))) {
            let size = Size::new(height, width);
            let (walls, ends) = winding(size, &mut Random::new(size.area() as u64));
            assert_eq!(shortest_walk(&walls, ends).len(), size.area() - walls.count(), "{size}");
        }
        let (walls, _) = winding(Size::square(60), &mut Random::new(1));
        assert!(walls.count() < 60 * 60 / 2);
    }
}
