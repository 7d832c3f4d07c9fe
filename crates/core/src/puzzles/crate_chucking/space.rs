//! The crate's graph: twelve states a cell, for three poses and four last directions.
//!
//! A *placement* is a cell and a pose, and a state is a placement and the direction that led to it. One
//! byte a placement says which tips are legal, so expanding a state reads one byte and a row of a small
//! table. A wall two cells thick round the board takes the place of bounds checks. When repeats are
//! allowed the last direction does not matter, and is always stored as the first.

use fearless_simd::{Level, dispatch};

use super::bounds::LowerBounds;
use super::{CrateBoard, CrateChucking, Pose};
use crate::{Cell, Cost, Direction, Shape, Space, State};

/// The farthest that a tip reaches.
const BORDER: usize = 2;
/// The start has no last direction, so it uses a state number of a border cell, which is otherwise unused.
const START: State = 0;
/// Tips are found for whole vectors of cells, as a scalar remainder would take most of a small board's loading.
const VECTOR_BYTES: usize = 32;

/// The state space of [`CrateChucking`].
#[derive(Clone, Debug, Default)]
pub struct CrateSpace {
    rules: CrateChucking,
    stride: u32,
    /// The border included.
    cells: usize,
    /// 1 for floor, 0 for a box or the border.
    floor: Vec<u8>,
    /// For each cell and pose, a bit for each direction that it can tip.
    tips: Vec<[u8; 3]>,
    /// For each pose and direction.
    effects: [[TipEffect; 4]; 3],
    /// For each last direction, a bit for each direction that may come next.
    allowed: [u8; 4],
    start: u32,
    goal: u32,
    start_cell: Cell,
    goal_cell: Cell,
    bounds: LowerBounds,
}

/// What a tip adds to the first state of its placement, and its energy.
#[derive(Clone, Copy, Debug, Default)]
struct TipEffect {
    step: i32,
    energy: u32,
}

impl CrateSpace {
    pub(super) fn load(&mut self, rules: &CrateChucking, board: &CrateBoard) {
        let size = board.walls().size();
        let stride = size.width + BORDER;
        if (self.rules, self.stride) != (*rules, stride as u32) {
            (self.rules, self.stride) = (*rules, stride as u32);
            self.tabulate_effects();
        }
        self.cells = (size.height + 2 * BORDER) * stride + BORDER;
        self.floor.clear();
        self.floor.resize(self.cells + VECTOR_BYTES, 0);
        for row in 0..size.height {
            board.walls().unpack_clear(row, &mut self.floor[(row + BORDER) * stride..]);
        }
        dispatch!(Level::new(), _simd => self.find_tips());
        let standing_on = |cell: Cell| (((cell.row + BORDER) * stride + cell.column) * 3) as u32;
        (self.start, self.goal) = (standing_on(board.start()), standing_on(board.goal()));
        (self.start_cell, self.goal_cell) = (board.start(), board.goal());
        self.bounds.prepare(rules, size);
    }

    fn tabulate_effects(&mut self) {
        let (rules, stride) = (&self.rules, self.stride);
        self.allowed = [0, 1, 2, 3].map(|last| if rules.allow_repeat { 0b1111 } else { 0b1111 ^ 1 << last });
        self.effects = Pose::ALL.map(|pose| {
            Direction::ALL.map(|direction| {
                let (next, rows, columns) = pose.tipped(direction);
                let step = (rows * stride as isize + columns) * 3 + next as isize - pose as isize;
                let last = if rules.allow_repeat { 0 } else { direction as i32 };
                TipEffect { step: step as i32 * 4 + last, energy: pose.energy(direction, rules) as u32 }
            })
        });
    }

    /// The compiler vectorizes this, and needs byte shuffles to do it well.
    #[inline(always)]
    fn find_tips(&mut self) {
        let stride = self.stride as usize;
        let (first, count) =
            (BORDER * stride, (self.cells - 2 * BORDER * stride - BORDER).next_multiple_of(VECTOR_BYTES));
        let shifted = |rows: isize, columns: isize| {
            &self.floor[first.wrapping_add_signed(rows * stride as isize + columns)..][..count]
        };
        // Through an array's `map` the compiler would lose sight of the lengths, and check every index.
        let (up2, up, down, down2) = (shifted(-2, 0), shifted(-1, 0), shifted(1, 0), shifted(2, 0));
        let (left2, left, right, right2) = (shifted(0, -2), shifted(0, -1), shifted(0, 1), shifted(0, 2));
        let (up_right, down_left, down_right) = (shifted(-1, 1), shifted(1, -1), shifted(1, 1));
        let bits = |up: u8, down: u8, left: u8, right: u8| up | down << 1 | left << 2 | right << 3;
        self.tips.resize(self.floor.len(), [0; 3]);
        for (i, tips) in (0..count).zip(&mut self.tips[first..][..count]) {
            *tips = [
                bits(up[i] & up2[i], down[i] & down2[i], left[i] & left2[i], right[i] & right2[i]),
                bits(up[i] & up_right[i], down[i] & down_right[i], left[i], right2[i]),
                bits(up[i], down2[i], left[i] & down_left[i], right[i] & down_right[i]),
            ];
        }
    }

    /// The first cell under the crate at `state`, and its pose.
    #[inline]
    pub fn placement(&self, state: State) -> (Cell, Pose) {
        let placement = self.placement_number(state);
        let (row, column) = (placement / 3 / self.stride, placement / 3 % self.stride);
        (Cell::new(row as usize - BORDER, column as usize), Pose::ALL[placement as usize % 3])
    }

    /// The direction that may not be used next at `state`, if there is one.
    #[inline]
    pub fn forbidden(&self, state: State) -> Option<Direction> {
        (state != START && !self.rules.allow_repeat).then_some(Direction::ALL[state as usize % 4])
    }

    /// The tip that leads from one state to the next.
    pub(super) fn direction(&self, from: State, to: State) -> Direction {
        let (from, to) = (self.placement(from).0, self.placement(to).0);
        match (to.row.cmp(&from.row), to.column < from.column) {
            (std::cmp::Ordering::Less, _) => Direction::Up,
            (std::cmp::Ordering::Greater, _) => Direction::Down,
            (_, true) => Direction::Left,
            (_, false) => Direction::Right,
        }
    }

    #[inline]
    fn placement_number(&self, state: State) -> u32 {
        if state == START { self.start } else { state / 4 }
    }

    #[inline]
    fn tips(&self, placement: u32) -> u8 {
        self.tips.as_flattened()[placement as usize]
    }

    /// The last directions that `placement` has a state for. Any tip can be undone, so a placement can be
    /// entered by the opposite of each way out.
    #[inline]
    fn last_directions(&self, placement: u32) -> u8 {
        let tips = self.tips(placement);
        if self.rules.allow_repeat {
            u8::from(tips != 0)
        } else {
            (tips & 0b0101) << 1 | (tips & 0b1010) >> 1
        }
    }

    /// The rows and columns from `origin` to the crate, and its pose and last direction as one number.
    #[inline]
    fn relative_to(&self, origin: Cell, state: State) -> ((isize, isize), usize) {
        let (cell, _) = self.placement(state);
        let offset = (cell.row as isize - origin.row as isize, cell.column as isize - origin.column as isize);
        (offset, state as usize % 12)
    }
}

/// The indices of the set bits, lowest first.
#[inline]
fn set_bits(bits: u8) -> impl Iterator<Item = u32> {
    let mut bits = u32::from(bits);
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() % 4);
        bits &= bits.wrapping_sub(1);
        index
    })
}

impl Space for CrateSpace {
    fn shape(&self) -> Shape {
        let [topple, roll, stand] = self.rules.costs();
        let costs = topple.min(roll).min(stand)..=topple.max(roll).max(stand);
        Shape::new(self.cells * 12, costs).with_predecessors().with_to_goal().with_from_start()
    }

    fn start(&self) -> State {
        START
    }

    #[inline]
    fn is_goal(&self, state: State) -> bool {
        state / 4 == self.goal
    }

    #[inline]
    fn successors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        let (mut placement, mut allowed) = (state / 4, self.allowed[state as usize % 4]);
        if state == START {
            std::hint::cold_path();
            (placement, allowed) = (self.start, 0b1111);
        }
        let effects = &self.effects[placement as usize % 3];
        for direction in set_bits(self.tips(placement) & allowed) {
            let TipEffect { step, energy } = effects[direction as usize];
            visit(self, (placement * 4).wrapping_add_signed(step), energy.into());
        }
    }

    #[inline]
    fn predecessors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        if state == START {
            return;
        }
        let (placement, last) = (state / 4, state % 4);
        let (undos, forbidden) =
            if self.rules.allow_repeat { (self.tips(placement), 0) } else { (1 << (last ^ 1), 1 << last) };
        for undo in set_bits(undos) {
            let before = (placement * 4)
                .wrapping_add_signed(self.effects[placement as usize % 3][undo as usize].step)
                / 4;
            let energy = self.effects[before as usize % 3][undo as usize ^ 1].energy.into();
            for earlier in set_bits(self.last_directions(before) & !forbidden) {
                visit(self, before * 4 + earlier, energy);
            }
            if before == self.start {
                visit(self, START, energy);
            }
        }
    }

    fn goals(&self, visit: impl FnMut(State)) {
        set_bits(self.last_directions(self.goal)).map(|last| self.goal * 4 + last).for_each(visit);
    }

    #[inline]
    fn to_goal(&self, state: State) -> Cost {
        if state == START {
            return self.bounds.to_goal(self.start_cell, Pose::Standing, None, self.goal_cell);
        }
        let (offset, state_in_cell) = self.relative_to(self.goal_cell, state);
        self.bounds.to_origin(offset, state_in_cell)
    }

    #[inline]
    fn from_start(&self, state: State) -> Cost {
        let (offset, state_in_cell) = self.relative_to(self.start_cell, state);
        if self.rules.allow_repeat {
            let any_last = (state_in_cell..state_in_cell + 4)
                .map(|state_in_cell| self.bounds.origin_to(offset, state_in_cell));
            return any_last.fold(Cost::MAX, Cost::min);
        }
        self.bounds.origin_to(offset, state_in_cell)
    }

    fn cell(&self, state: State) -> Option<Cell> {
        Some(self.placement(state).0)
    }

    fn memory(&self) -> usize {
        self.floor.capacity() + self.tips.capacity() * 3 + self.bounds.memory()
    }
}
