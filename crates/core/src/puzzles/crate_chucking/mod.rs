//! Crate Chucking: tip a 2x1x1 crate from `S` to `E`, never using one direction twice in a row.

mod board;
mod bounds;
mod pose;
mod rules;
mod space;

use std::io::{self, Write};
use std::ops::ControlFlow;

pub use board::CrateBoard;
pub use bounds::LowerBounds;
pub use pose::Pose;
pub use rules::CratePosition;
pub use space::CrateSpace;

use crate::text::{self, Boards, ContestLimits, Input};
use crate::{Answer, Cell, Cost, Direction, GridBoard, Puzzle, Sink, Size, State};

/// The crate puzzle under one rule variant. The default is the contest's: costs 1, 2 and 3, no repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrateChucking {
    topple: Cost,
    roll: Cost,
    stand: Cost,
    allow_repeat: bool,
}

impl Default for CrateChucking {
    fn default() -> Self {
        Self { topple: 1, roll: 2, stand: 3, allow_repeat: false }
    }
}

impl CrateChucking {
    /// What the contest allows in a file.
    pub const CONTEST: ContestLimits = ContestLimits::new(Size::square(1), Size::square(200));

    /// The most that a move may cost.
    pub const HIGHEST_COST: Cost = 1000;

    /// Other costs for toppling, rolling and standing up, unless one is past [`Self::HIGHEST_COST`].
    pub fn with_costs(self, topple: Cost, roll: Cost, stand: Cost) -> Option<Self> {
        (topple.max(roll).max(stand) <= Self::HIGHEST_COST).then_some(Self { topple, roll, stand, ..self })
    }

    /// Allows or forbids the same direction twice in a row.
    pub fn with_repeat(self, allow_repeat: bool) -> Self {
        Self { allow_repeat, ..self }
    }

    /// The costs of toppling, rolling and standing up.
    pub fn costs(&self) -> [Cost; 3] {
        [self.topple, self.roll, self.stand]
    }

    /// Whether the same direction may be used twice in a row.
    pub fn allows_repeat(&self) -> bool {
        self.allow_repeat
    }
}

impl Puzzle for CrateChucking {
    type Board = CrateBoard;
    type Position = CratePosition;
    type Move = Direction;
    type Space = CrateSpace;

    fn read(&self, input: Input) -> Boards<CrateBoard> {
        text::read_grids(input)
    }

    fn write(&self, board: &CrateBoard, out: &mut dyn Write) -> io::Result<()> {
        text::write_grid(board, out)
    }

    fn resemblance(&self, head: &[u8]) -> usize {
        CrateBoard::FORMAT.resemblance(head)
    }

    fn size(&self, board: &CrateBoard) -> Size {
        board.sketch().size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        answer.cost().map_or_else(|| "impossible".to_owned(), |energy| energy.to_string())
    }

    fn start(&self, board: &CrateBoard) -> CratePosition {
        CratePosition::standing_on(board.start())
    }

    #[inline]
    fn moves(&self, _: &CrateBoard, _: &CratePosition, visit: impl FnMut(Direction)) {
        Direction::ALL.into_iter().for_each(visit);
    }

    #[inline]
    fn apply(
        &self,
        board: &CrateBoard,
        position: &mut CratePosition,
        step: Direction,
    ) -> Result<Cost, &'static str> {
        position.tip(self, board, step)
    }

    #[inline]
    fn is_solved(&self, board: &CrateBoard, position: &CratePosition) -> bool {
        position.cells() == [board.goal(); 2]
    }

    fn footprint(&self, position: &CratePosition, mut visit: impl FnMut(Cell)) {
        let [first, second] = position.cells();
        visit(first);
        if second != first {
            visit(second);
        }
    }

    fn load(&self, board: &CrateBoard, space: &mut CrateSpace) {
        space.load(self, board);
    }

    fn spell(&self, space: &mut CrateSpace, path: &[State], moves: Sink<'_, Direction>) -> ControlFlow<()> {
        path.windows(2).try_for_each(|edge| moves(space.direction(edge[0], edge[1])))
    }
}
