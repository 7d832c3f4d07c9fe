//! The ways in which libraries and papers differ on how to move.

/// Which steps there are, and which cells' costs a step pays. The default is the Moving AI benchmarks' rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Movement {
    /// When a diagonal step is legal.
    pub diagonals: Diagonals,
    /// What the length of a step is multiplied by.
    pub step_cost: StepCost,
}

/// When a diagonal step is legal, by the two cells beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Diagonals {
    /// Both must be passable.
    #[default]
    CutNoCorner,
    /// At least one must be.
    CutOneCorner,
    /// Neither need be.
    CutBothCorners,
    /// There is no such step, so the map is four-connected.
    None,
}

/// The cells whose mean cost a step pays for each unit of its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StepCost {
    /// The cell that it enters. A step and its reverse may then differ.
    #[default]
    Enter,
    /// Its two cells.
    Mean,
    /// Its two cells, and for a diagonal the two beside it as well.
    Area,
}

impl Movement {
    /// Every rule there is.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        use Diagonals::{CutBothCorners, CutNoCorner, CutOneCorner};
        let diagonals = [CutNoCorner, Diagonals::None, CutBothCorners, CutOneCorner];
        let with = move |step_cost| diagonals.map(|diagonals| Self { diagonals, step_cost });
        [StepCost::Enter, StepCost::Mean, StepCost::Area]
            .into_iter()
            .flat_map(with)
            .filter(|own| own.is_defined())
    }

    /// A corner that is cut may be a wall, which has no cost to put in the mean of an area.
    pub(super) fn is_defined(self) -> bool {
        self.step_cost != StepCost::Area || matches!(self.diagonals, Diagonals::CutNoCorner | Diagonals::None)
    }
}

impl Diagonals {
    /// The values of `--cut-corners`.
    pub const BY_CUT_CORNERS: [(&str, Self); 3] =
        [("never", Self::CutNoCorner), ("one", Self::CutOneCorner), ("always", Self::CutBothCorners)];
}

impl StepCost {
    /// The values of `--step-cost`.
    pub const BY_NAME: [(&str, Self); 3] =
        [("enter", Self::Enter), ("mean", Self::Mean), ("area", Self::Area)];

    /// How many costs are added up. Costs are in units this many times as fine, so that their mean is whole.
    pub(super) fn terms(self) -> u64 {
        match self {
            Self::Enter => 1,
            Self::Mean => 2,
            Self::Area => 4,
        }
    }
}
