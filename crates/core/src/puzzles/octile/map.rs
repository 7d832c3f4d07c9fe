//! A map, which all its queries share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::Xxh3;

use super::legal_steps::LegalSteps;
use super::{CellCost, Diagonals, Ground, Terrain};
use crate::{BitGrid, Cell, Size};

/// The terrain and the cost of each cell.
#[derive(Debug)]
pub struct Map {
    pub(super) path: PathBuf,
    blocked: BitGrid,
    water: BitGrid,
    /// None if every cell costs 1.
    pub(super) weights: Option<Arc<Weights>>,
    /// Those of the usual rule, which tuned engines read in their inner loops.
    usual_steps: Arc<LegalSteps>,
    /// Those of the other rules, each found when it is first needed.
    other_steps: [OnceLock<Arc<LegalSteps>>; 3],
    /// A hash of the cells.
    pub(super) digest: u64,
}

/// The costs of a map's cells.
#[derive(Debug)]
pub(super) struct Weights {
    /// Every cost is a multiple of it.
    pub(super) divisor: CellCost,
    /// Each cell's cost over the `divisor`, in reading order. A wall has 0.
    pub(super) multiples: Vec<u32>,
    pub(super) cheapest: CellCost,
    pub(super) costliest: CellCost,
}

impl Weights {
    fn of(costs: impl Iterator<Item = Option<CellCost>> + Clone) -> Option<Self> {
        let mut all = costs.clone().flatten().map(|cost| [cost; 3]);
        let widen = |[divisor, least, most]: [CellCost; 3], [cost, ..]: [CellCost; 3]| {
            [cost.common_divisor(divisor), cost.min(least), cost.max(most)]
        };
        let first = all.next()?;
        let [divisor, cheapest, costliest] = all.fold(first, widen);
        let multiples = costs.map(|cost| cost.map_or(0, |own| own.thousandths() / divisor.thousandths()));
        Some(Self { divisor, multiples: multiples.collect(), cheapest, costliest })
    }
}

impl Map {
    /// A map that is plain land wherever it is neither `blocked` nor `water`. It has no file.
    ///
    /// # Panics
    /// If the two grids differ in size.
    pub fn new(blocked: BitGrid, water: BitGrid) -> Self {
        assert_eq!(blocked.size(), water.size());
        Self::with_weights(blocked, water, None)
    }

    /// A map whose cells each have their own `ground`, as from an array of costs. It has no file.
    pub fn from_fn(size: Size, ground: impl Fn(Cell) -> Ground) -> Self {
        let (mut blocked, mut water, mut is_weighted) = (BitGrid::new(size), BitGrid::new(size), false);
        for row in 0..size.height {
            let words = blocked.row_mut(row).iter_mut().zip(water.row_mut(row));
            for ((blocked, water), first) in words.zip((0..).step_by(64)) {
                let (mut walls, mut wet) = (0, 0);
                // There is no branch to mispredict on a map of noise.
                for own in
                    (first..size.width.min(first + 64)).rev().map(|column| ground(Cell::new(row, column)))
                {
                    walls = walls << 1 | u64::from(own == Ground::Blocked);
                    wet = wet << 1 | u64::from(own == Ground::Water);
                    is_weighted |= matches!(own, Ground::Land(_)) & (own != Ground::PLAIN);
                }
                (*blocked, *water) = (walls, wet);
            }
        }
        let weights =
            is_weighted.then(|| Weights::of(size.cells().map(|cell| ground(cell).cost()))).flatten();
        Self::with_weights(blocked, water, weights)
    }

    fn with_weights(blocked: BitGrid, water: BitGrid, weights: Option<Weights>) -> Self {
        let mut cells = Xxh3::new();
        let rows = (0..blocked.size().height).flat_map(|row| [blocked.row(row), water.row(row)]);
        rows.flatten().for_each(|word| cells.update(&word.to_le_bytes()));
        if let Some(Weights { divisor, multiples, .. }) = &weights {
            multiples.iter().for_each(|own| cells.update(&(own * divisor.thousandths()).to_le_bytes()));
        }
        let usual_steps = Arc::new(LegalSteps::new(&blocked, &water, Diagonals::CutNoCorner));
        let (weights, other_steps, digest) = (weights.map(Arc::new), Default::default(), cells.digest());
        Self { path: PathBuf::new(), blocked, water, weights, usual_steps, other_steps, digest }
    }

    /// The file that it was read from, if any.
    pub fn file(&self) -> Option<&Path> {
        Some(self.path.as_path()).filter(|path| !path.as_os_str().is_empty())
    }

    /// The height and width.
    #[inline]
    pub fn size(&self) -> Size {
        self.blocked.size()
    }

    /// The cells that cannot be entered at all.
    #[inline]
    pub fn walls(&self) -> &BitGrid {
        &self.blocked
    }

    /// For each cell in reading order, a bit for each of [`Step::ALL`](super::Step::ALL) that is legal from it under the
    /// usual rule. The way back is then legal too.
    #[inline]
    pub fn legal_steps(&self) -> &[u8] {
        &self.usual_steps.steps
    }

    /// As [`legal_steps`](Self::legal_steps), under any rule.
    pub fn legal_steps_under(&self, diagonals: Diagonals) -> &[u8] {
        &self.step_table(diagonals).steps
    }

    #[inline]
    pub(super) fn step_table(&self, diagonals: Diagonals) -> &Arc<LegalSteps> {
        let Some(index) = (diagonals as usize).checked_sub(1) else { return &self.usual_steps };
        self.other_steps[index]
            .get_or_init(|| Arc::new(LegalSteps::new(&self.blocked, &self.water, diagonals)))
    }

    /// Where a step may go from `cell`.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Terrain {
        match (self.blocked.is_clear(cell), self.water.is_clear(cell)) {
            (false, _) => Terrain::Blocked,
            (true, false) => Terrain::Water,
            (true, true) => Terrain::Land,
        }
    }

    /// The terrain of `cell`, with its cost.
    #[inline]
    pub fn ground(&self, cell: Cell) -> Ground {
        match (self.terrain(cell), &self.weights) {
            (Terrain::Blocked, _) => Ground::Blocked,
            (Terrain::Water, _) => Ground::Water,
            (Terrain::Land, None) => Ground::PLAIN,
            (Terrain::Land, Some(weights)) => {
                let multiple = weights.multiples[cell.row * self.size().width + cell.column];
                let cost = CellCost::from_thousandths(multiple * weights.divisor.thousandths());
                Ground::Land(cost.expect("it was a cost"))
            }
        }
    }

    /// Whether some cell costs other than 1.
    #[inline]
    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The lowest and the highest cost of a cell.
    pub fn cost_range(&self) -> [CellCost; 2] {
        self.weights.as_ref().map_or([CellCost::ONE; 2], |own| [own.cheapest, own.costliest])
    }
}
