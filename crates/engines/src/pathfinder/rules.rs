//! How to move on a grid of costs.

use std::f64::consts::SQRT_2;

use gridrace_core::puzzles::octile::{Diagonals, Movement, Octile, StepCost};

use super::GridError;

/// How to move. By default a step goes to any of eight neighbours, cuts no corner, and costs its length times the cost
/// of the cell that it enters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GridRules {
    /// When a diagonal step is legal. [`Diagonals::None`] leaves four neighbours.
    pub diagonals: Diagonals,
    /// Whose costs a step pays.
    pub step_cost: StepCost,
    /// The length of a diagonal step, from 1 to 2. By default it is the square root of 2.
    pub diagonal: Option<f64>,
}

impl TryFrom<GridRules> for Octile {
    type Error = GridError;

    fn try_from(GridRules { diagonals, step_cost, diagonal }: GridRules) -> Result<Self, GridError> {
        let is_root = |length: &f64| (length - SQRT_2).abs() < 1e-7;
        let rules = match diagonal.filter(|length| !is_root(length)) {
            Some(length) => Self::default().with_diagonal(&format!("{length:.9}")),
            None => Some(Self::default()),
        };
        let rules = rules.ok_or(GridError::BadRules("the length of a diagonal step must be from 1 to 2"))?;
        rules.with_movement(Movement { diagonals, step_cost }).map_err(GridError::BadRules)
    }
}
