//! The costs of tips, in layers of the search.
//!
//! A path starts and ends standing, so it topples as often as it stands up. Its energy therefore depends only
//! on ROLL and on the sum TOPPLE + STAND, and which path is best only on their ratio. The contest's 1, 2 and
//! 3 become 1, 1 and 1, and the costs 0, 1 and 1 become 1, 2 and 1.

use gridrace_core::puzzles::crate_chucking::{CrateChucking, Pose};
use gridrace_core::{Cost, Direction};

/// The greatest ROLL in lowest terms, and half the greatest TOPPLE + STAND. The search slows down in
/// proportion to its costs.
const COSTLIEST: u32 = 5;

/// The most layers that a tip and its reverse take under any costs. Where TOPPLE + STAND is 1, all costs are doubled.
pub(super) const LONGEST_RETURN: u32 = 4 * COSTLIEST;

/// The layers that each kind of tip takes. None is 0, and a topple takes no more than a stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LayerCosts {
    pub(super) topple: u32,
    pub(super) roll: u32,
    pub(super) stand: u32,
}

impl LayerCosts {
    /// Every tip takes one layer.
    pub(super) const UNIT: Self = Self { topple: 1, roll: 1, stand: 1 };

    /// The costs for each ratio (topple + stand) / roll that the engine accepts, lowest terms first. The sum is
    /// split evenly between the topple and the stand, which keeps the costliest tip cheap.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let ratios = (1..=COSTLIEST).flat_map(|roll| (1..=2 * COSTLIEST).map(move |both| (both, roll)));
        ratios.map(|(both, roll)| match both {
            1 => Self { topple: 1, roll: 2 * roll, stand: 1 },
            _ => Self { topple: both / 2, roll, stand: both.div_ceil(2) },
        })
    }

    /// The least costs that rank paths as the energies of `puzzle` do, if there are any.
    pub(super) fn new(puzzle: &CrateChucking) -> Option<Self> {
        let [topple, roll, stand] = puzzle.costs();
        if topple + stand == 2 * roll {
            return Some(Self::UNIT);
        }
        Self::all().find(|costs| {
            (topple + stand) * Cost::from(costs.roll) == roll * Cost::from(costs.topple + costs.stand)
        })
    }

    /// The energy under `puzzle` of a path of `layers` that starts and ends standing.
    pub(super) fn energy(self, puzzle: &CrateChucking, layers: u32) -> Cost {
        let [_, roll, _] = puzzle.costs();
        Cost::from(layers) * roll / Cost::from(self.roll)
    }

    /// The layers that a tip from `pose` takes.
    #[inline]
    pub(super) fn of(self, pose: Pose, direction: Direction) -> u32 {
        match (pose, pose.tipped(direction).0) {
            (Pose::Standing, _) => self.topple,
            (_, Pose::Standing) => self.stand,
            _ => self.roll,
        }
    }

    /// The layers that the costliest tip takes.
    #[inline]
    pub(super) fn longest(self) -> u32 {
        self.stand.max(self.roll)
    }

    /// The most layers that a tip and its reverse take.
    #[inline]
    pub(super) fn longest_return(self) -> u32 {
        (self.topple + self.stand).max(2 * self.roll)
    }

    /// About the layers that so many `moves` take, when all kinds are equally common.
    #[inline]
    pub(super) fn of_moves(self, moves: u32) -> u32 {
        (moves * (self.topple + self.roll + self.stand)).div_ceil(3)
    }
}
