//! Turns costs in floating point into the whole numbers that engines add.
//!
//! The costs are multiplied by the least power of ten that makes them all whole. If the sum along a path could then
//! overflow, the square root of 2 is taken a little less exactly, and if that is not enough the costs are rounded.

use std::sync::Arc;

use gridrace_core::puzzles::octile::{CellCost, Ground, Map, Octile, Query};
use gridrace_core::{Cell, Cost, Size};

use super::GridError;

/// The highest [`CellCost`], in thousandths. A whole number is stored as so many thousandths.
const HIGHEST_WHOLE: f64 = 1e9;
/// Rounding may change a cell's cost by this share: on average, and for each cell but a few that cost less than 1.
const MOST_ROUNDING: f64 = 1e-6;

pub(super) struct ScaledMap {
    pub(super) rules: Octile,
    /// Its ends mean nothing.
    pub(super) query: Query,
    /// What a straight step onto a cell costs if the cell's whole number is 1.
    straight_step: Cost,
    /// A whole number times the first, over the second, is the user's cost. One of them is 1, which saves a rounding.
    unit: [f64; 2],
}

impl ScaledMap {
    /// `costs` are finite, in reading order, and 0 for a blocked cell.
    pub(super) fn new(size: Size, costs: &[f64], rules: &Octile) -> Result<Self, GridError> {
        let passable = costs.iter().copied().filter(|&cost| cost > 0.0);
        let (lowest, highest) =
            passable.clone().fold((f64::MAX, 0.0), |(low, high), cost| (cost.min(low), cost.max(high)));
        let cost_at = |cell: Cell| costs[cell.row * size.width + cell.column];
        if lowest >= highest {
            let map =
                Map::from_fn(size, |cell| if cost_at(cell) > 0.0 { Ground::PLAIN } else { Ground::Blocked });
            return Ok(Self::of(rules.clone(), map, rules.step_costs().0, [lowest, 1.0]));
        }

        let too_far_apart = GridError::CostsTooFarApart(lowest, highest);
        let choices = rules.clone().for_costs(CellCost::from_thousandths(1)).with_rougher_roots();
        let fits = |rules: &Octile, scale: f64| {
            (highest * scale).round() <= (1000.0 * rules.highest_cost(size.area())).min(HIGHEST_WHOLE)
        };
        let powers = (-highest.log10().floor() as i32..).map(|power| 10f64.powi(power));
        let scales = powers.take_while(|&scale| choices.iter().any(|rules| fits(rules, scale)));
        let scale = choose_scale(passable, scales).ok_or(too_far_apart.clone())?;
        let rules = choices.into_iter().find(|rules| fits(rules, scale)).ok_or(too_far_apart)?;
        let map = Map::from_fn(size, |cell| {
            let cost = CellCost::from_thousandths(whole(cost_at(cell), scale) as u32);
            cost.filter(|_| cost_at(cell) > 0.0).map_or(Ground::Blocked, Ground::Land)
        });
        let straight_step = rules.step_costs().0 / 1000;
        Ok(Self::of(rules, map, straight_step, [1.0, scale]))
    }

    fn of(rules: Octile, map: Map, straight_step: Cost, unit: [f64; 2]) -> Self {
        let query = Query::new(Arc::new(map), Cell::default(), Cell::default()).expect("a grid is not empty");
        Self { rules, query, straight_step, unit }
    }

    /// An engine's `cost` in the user's units.
    #[inline]
    pub(super) fn length(&self, cost: Cost) -> f64 {
        let (whole, rest) = (cost / self.straight_step, cost % self.straight_step);
        (whole as f64 + rest as f64 / self.straight_step as f64) * self.unit[0] / self.unit[1]
    }
}

/// No passable cell becomes a blocked one.
fn whole(cost: f64, scale: f64) -> f64 {
    (cost * scale).round().max(1.0)
}

/// The first of `scales` that makes all `costs` whole, or else the last if it rounds them little.
fn choose_scale(
    costs: impl Iterator<Item = f64> + Clone,
    scales: impl Iterator<Item = f64> + Clone,
) -> Option<f64> {
    let is_exact = |cost: f64, scale: f64| {
        let rounded = whole(cost, scale) / scale;
        // The 0.1 of an array of 32-bit floats is meant as 0.1.
        (rounded - cost).abs() <= 4.0 * f64::EPSILON * cost || f64::from(rounded as f32) == cost
    };
    let rounds_little = |&scale: &f64| {
        let errors = costs.clone().map(|cost| (whole(cost, scale) / scale / cost - 1.0).abs());
        // Random costs can be close to 0, so the cheapest 1% may be rounded by the same amount as the next cheapest cost.
        // That cost counts as at most 1, or a narrow road would be rounded as much as the costly cells around it.
        let mut ranked: Vec<f64> = costs.clone().collect();
        let count = ranked.len();
        let low = ranked.select_nth_unstable_by(count / 100, f64::total_cmp).1.min(1.0);
        let is_near = |cost: f64| (whole(cost, scale) / scale - cost).abs() <= MOST_ROUNDING * cost.max(low);
        errors.sum::<f64>() <= MOST_ROUNDING * count as f64 && costs.clone().all(is_near)
    };
    let exact = scales.clone().find(|&scale| costs.clone().all(|cost| is_exact(cost, scale)));
    exact.or_else(|| scales.last().filter(rounds_little))
}
