//! The least that king steps can cost: what they would on an endless board with no obstacles.

use crate::{Cost, Direction};

/// A step round a corner: each open square walks 3, and the king slides.
const TURN: Cost = 7;
/// A step straight on: each open square walks 5, and the king slides.
const STRAIGHT: Cost = 11;

/// The least cost of taking the king `rows` down and `columns` right, just after it stepped `last`.
///
/// The best plan turns at every step while it has both ways to go, and then runs straight. The bound is
/// consistent because the step straight back, which costs only 1, is not an edge of the space.
#[inline]
pub(super) fn least_cost(rows: isize, columns: isize, last: Direction) -> Cost {
    let (down, across) = (rows.unsigned_abs() as Cost, columns.unsigned_abs() as Cost);
    let (last_rows, last_columns) = last.delta();
    let is_running_the_long_way =
        if down > across { last_rows * rows > 0 } else { last_columns * columns > 0 };
    let straights = down.abs_diff(across).saturating_sub(Cost::from(!is_running_the_long_way));
    TURN * (down + across) + (STRAIGHT - TURN) * straights
}
