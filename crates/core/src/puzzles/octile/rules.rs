//! The rules, word for word. Nothing here is shared with the state space.

use std::fmt;

use super::{Diagonals, Map, Octile, StepCost, Terrain};
use crate::{Cell, Cost};

/// A step to one of the eight neighbours. It prints as `U`, `DR` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    rows: i8,
    columns: i8,
}

impl Step {
    /// The four straight steps, then the four diagonal ones.
    pub const ALL: [Self; 8] = {
        const fn step(rows: i8, columns: i8) -> Step {
            Step { rows, columns }
        }
        [step(-1, 0), step(1, 0), step(0, -1), step(0, 1), step(-1, -1), step(1, 1), step(-1, 1), step(1, -1)]
    };

    /// The step that leads from `from` towards `to`.
    pub fn between(from: Cell, to: Cell) -> Self {
        Self { rows: to.row.cmp(&from.row) as i8, columns: to.column.cmp(&from.column) as i8 }
    }

    /// The rows and columns that the step adds.
    pub const fn delta(self) -> (isize, isize) {
        (self.rows as isize, self.columns as isize)
    }

    #[inline]
    pub(super) fn take(self, rules: &Octile, map: &Map, position: &mut Cell) -> Result<Cost, &'static str> {
        let ((rows, columns), from) = (self.delta(), *position);
        let (to, here) = (from.offset(rows, columns), map.terrain(from));
        let can_enter = |cell| here != Terrain::Blocked && map.terrain(cell) == here;
        if !can_enter(to) {
            return Err("the cell cannot be entered from here");
        }
        let is_diagonal = rows != 0 && columns != 0;
        if is_diagonal {
            let beside = || (can_enter(from.offset(rows, 0)), can_enter(from.offset(0, columns)));
            match rules.movement.diagonals {
                Diagonals::CutNoCorner if beside() != (true, true) => return Err("the step cuts a corner"),
                Diagonals::CutOneCorner if beside() == (false, false) => {
                    return Err("the step cuts two corners");
                }
                Diagonals::None => return Err("the step is diagonal"),
                _ => {}
            }
        }
        *position = to;
        Ok(match (map.is_weighted(), is_diagonal) {
            (true, _) => self.weighted_cost(rules, map, from),
            (false, true) => rules.plain.diagonal,
            (false, false) => rules.plain.straight,
        })
    }

    #[cold]
    fn weighted_cost(self, rules: &Octile, map: &Map, from: Cell) -> Cost {
        let (rows, columns) = self.delta();
        let (to, is_diagonal) = (from.offset(rows, columns), rows != 0 && columns != 0);
        let sum = |cells: &[Cell]| {
            cells.iter().filter_map(|&own| map.ground(own).cost()).map(|own| rules.in_units(own)).sum()
        };
        let terms: Cost = match rules.movement.step_cost {
            StepCost::Enter => sum(&[to]),
            StepCost::Mean => sum(&[from, to]),
            StepCost::Area if is_diagonal => sum(&[from, to, from.offset(rows, 0), from.offset(0, columns)]),
            StepCost::Area => sum(&[from, to, from, to]),
        };
        terms * if is_diagonal { rules.lengths.diagonal } else { rules.lengths.straight }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            ["U", "", "D"][(self.rows + 1) as usize],
            ["L", "", "R"][(self.columns + 1) as usize]
        )
    }
}
