//! Measures how far the open squares must walk to reach each side of the king.
//!
//! Open squares are interchangeable, so their walks never block each other. When both start on one side of
//! the king they have opposite parity, as do their two targets. Then one flood from both is enough, and the
//! two walks together cost twice the distance of the farther target.

use super::SlidingBoard;
use crate::{Cell, Direction};

/// The length of a walk that cannot be made.
pub(super) const NO_WALK: u32 = u32::MAX;

/// Floods over the squares of one board. A square is a number: a wall one square thick surrounds the board.
#[derive(Clone, Debug, Default)]
pub struct Walker {
    king: usize,
    open: [usize; 2],
    stride: usize,
    /// 1 where an open square can be, 0 for an obstacle or the frame.
    free: Vec<u8>,
    /// [`NO_WALK`] outside a flood.
    distances: Vec<u32>,
    queue: Vec<usize>,
}

impl Walker {
    /// Prepares for `board`.
    pub fn load(&mut self, board: &SlidingBoard) {
        let size = board.walls().size();
        self.stride = size.width + 1;
        self.free.clear();
        self.free.resize((size.height + 2) * self.stride + 1, 0);
        for row in 0..size.height {
            board.walls().unpack_clear(row, &mut self.free[(row + 1) * self.stride..]);
        }
        self.distances.resize(self.free.len(), NO_WALK);
        (self.king, self.open) = (self.square(board.king()), board.open().map(|cell| self.square(cell)));
    }

    /// The moves that take the open squares from where they start to each side of the king.
    pub fn opening(&mut self) -> [Option<u32>; 4] {
        self.walks_to_sides(self.king, self.open).map(|walk| (walk != NO_WALK).then_some(walk))
    }

    /// The moves that take both open squares from side `from` of the king at `king` to another side, `to`.
    pub fn between(&mut self, king: Cell, from: Direction, to: Direction) -> Option<u32> {
        Some(self.between_sides(self.square(king), from)[to as usize]).filter(|&walk| walk != NO_WALK)
    }

    pub(super) fn squares(&self) -> usize {
        self.free.len()
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        self.free.capacity() + self.distances.capacity() * 4 + self.queue.capacity() * 8
    }

    #[inline]
    pub(super) fn square(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.column
    }

    #[inline]
    pub(super) fn cell(&self, square: usize) -> Cell {
        let (square, stride) = (square as u32, self.stride as u32);
        Cell::new((square / stride) as usize - 1, (square % stride) as usize)
    }

    #[inline]
    pub(super) fn step(&self, square: usize, direction: Direction) -> usize {
        let (rows, columns) = direction.delta();
        square.wrapping_add_signed(rows * self.stride as isize + columns)
    }

    /// The two squares that the king at `king` steps onto in `direction`.
    #[inline]
    pub(super) fn side(&self, king: usize, direction: Direction) -> [usize; 2] {
        let stride = self.stride;
        match direction {
            Direction::Up => [king - stride, king - stride + 1],
            Direction::Down => [king + 2 * stride, king + 2 * stride + 1],
            Direction::Left => [king - 1, king + stride - 1],
            Direction::Right => [king + 2, king + stride + 2],
        }
    }

    #[inline]
    pub(super) fn is_free(&self, squares: [usize; 2]) -> bool {
        squares.iter().all(|&square| self.free[square] == 1)
    }

    /// For each side, the moves that take both open squares there from side `from`. That side itself
    /// gets [`NO_WALK`].
    pub(super) fn between_sides(&mut self, king: usize, from: Direction) -> [u32; 4] {
        let reached = self.distances_to_sides(king, &self.side(king, from));
        let mut walks = reached.map(|[first, second]| first.max(second).saturating_mul(2));
        walks[from as usize] = NO_WALK;
        walks
    }

    /// For each side, the moves that take the open squares there from anywhere, in the better pairing.
    pub(super) fn walks_to_sides(&mut self, king: usize, open: [usize; 2]) -> [u32; 4] {
        let [a, b] = open.map(|square| self.distances_to_sides(king, &[square]));
        [0, 1, 2, 3]
            .map(|side| a[side][0].saturating_add(b[side][1]).min(a[side][1].saturating_add(b[side][0])))
    }

    fn distances_to_sides(&mut self, king: usize, sources: &[usize]) -> [[u32; 2]; 4] {
        let sides = Direction::ALL.map(|direction| self.side(king, direction));
        let targets: Vec<usize> = sides.into_iter().filter(|&side| self.is_free(side)).flatten().collect();
        self.flood(king, sources, &targets, |walker| {
            sides.map(|side| {
                if walker.is_free(side) { side.map(|square| walker.distances[square]) } else { [NO_WALK; 2] }
            })
        })
    }

    /// The shortest walks from `from` to each of `targets`, last square first and without `from`.
    pub(super) fn routes(
        &mut self,
        king: usize,
        from: usize,
        targets: [usize; 2],
    ) -> [Option<Vec<usize>>; 2] {
        self.flood(king, &[from], &targets, |walker| {
            targets.map(|target| {
                let closer = |&square: &usize| {
                    let mut around =
                        Direction::ALL.into_iter().map(|direction| walker.step(square, direction));
                    around.find(|&next| walker.distances[next] < walker.distances[square])
                };
                let length = Some(walker.distances[target]).filter(|&length| length != NO_WALK)?;
                Some(std::iter::successors(Some(target), closer).take(length as usize).collect())
            })
        })
    }

    /// Floods round the king until every target is reached, and lets `read` see the distances.
    fn flood<T>(
        &mut self,
        king: usize,
        sources: &[usize],
        targets: &[usize],
        read: impl FnOnce(&Self) -> T,
    ) -> T {
        let under_king = [king, king + 1, king + self.stride, king + self.stride + 1];
        under_king.iter().for_each(|&square| self.free[square] = 0);
        self.queue.clear();
        self.queue.extend(sources);
        sources.iter().for_each(|&square| self.distances[square] = 0);
        let (mut head, mut found) = (0, 0);
        while head < self.queue.len() && found < targets.len() {
            let square = self.queue[head];
            head += 1;
            for next in Direction::ALL.map(|direction| self.step(square, direction)) {
                if self.free[next] == 1 && self.distances[next] == NO_WALK {
                    self.distances[next] = self.distances[square] + 1;
                    self.queue.push(next);
                }
            }
            found += targets[found..].iter().take_while(|&&target| self.distances[target] != NO_WALK).count();
        }
        under_king.iter().for_each(|&square| self.free[square] = 1);
        let result = read(self);
        self.queue.iter().for_each(|&square| self.distances[square] = NO_WALK);
        result
    }
}
