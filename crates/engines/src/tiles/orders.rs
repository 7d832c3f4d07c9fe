//! Numbers the orders in which the tiles of a pattern can come, when the board is read row by row.

/// The most tiles in a pattern.
pub(super) const MOST_TILES: usize = 8;
/// An order has this many bits for each tile's place in its pattern. The first tile on the board has the highest.
pub(super) const BITS: u32 = 3;
/// The bits of the last four tiles.
const TAIL_BITS: u32 = 4 * BITS;

/// An order's rank is its Lehmer code. The digits of the last four tiles depend only on those four, and the digits of
/// the others only on the others, so two small tables give it.
#[derive(Debug)]
pub(super) struct Orders {
    tiles: usize,
    head: Box<[u16; 1 << TAIL_BITS]>,
    tail: Box<[u16; 1 << TAIL_BITS]>,
}

pub(super) fn factorial(number: usize) -> usize {
    (1..=number).product()
}

impl Orders {
    pub(super) fn new(tiles: usize) -> Self {
        let (mut head, mut tail) = (Box::new([0; 1 << TAIL_BITS]), Box::new([0; 1 << TAIL_BITS]));
        let tail_orders = factorial(tiles.min(4));
        for (rank, order) in all_orders(tiles).into_iter().enumerate() {
            head[(order >> TAIL_BITS) as usize] = (rank - rank % tail_orders) as u16;
            tail[order as usize % (1 << TAIL_BITS)] = (rank % tail_orders) as u16;
        }
        Self { tiles, head, tail }
    }

    pub(super) fn count(&self) -> usize {
        factorial(self.tiles)
    }

    #[inline]
    pub(super) fn rank(&self, order: u32) -> usize {
        let [head, tail] = [order >> TAIL_BITS, order].map(|part| part as usize % (1 << TAIL_BITS));
        usize::from(self.head[head] + self.tail[tail])
    }

    /// For each two places that are at most `reach` apart, `from` and then `to`: the rank that each rank becomes when
    /// the tile at one place goes to the other, and those between shift along.
    pub(super) fn shifts(&self, reach: usize) -> Vec<Vec<Vec<u16>>> {
        let orders = all_orders(self.tiles);
        let shift = |from: usize, to: usize| {
            let [from, to] = [from, to].map(|place| BITS * (self.tiles - 1 - place) as u32);
            let shifted = |&order: &u32| {
                let (tile, others) =
                    (order >> from & 7, (order >> BITS >> from << from) | (order % (1 << from)));
                self.rank((others >> to << BITS | tile) << to | (others % (1 << to))) as u16
            };
            orders.iter().map(shifted).collect()
        };
        let row = |from: usize| {
            (0..self.tiles)
                .map(|to| if from.abs_diff(to) <= reach { shift(from, to) } else { Vec::new() })
                .collect()
        };
        (0..self.tiles).map(row).collect()
    }
}

/// By rank.
fn all_orders(tiles: usize) -> Vec<u32> {
    let mut orders = vec![(0, 0u8)];
    for _ in 0..tiles {
        let longer = |&(order, used): &(u32, u8)| {
            let unused = (0..tiles as u32).filter(move |tile| used >> tile & 1 == 0);
            unused.map(move |tile| (order << BITS | tile, used | 1 << tile))
        };
        orders = orders.iter().flat_map(longer).collect();
    }
    orders.into_iter().map(|(order, _)| order).collect()
}
