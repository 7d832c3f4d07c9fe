//! Dijkstra's search from one cell, which can be pruned and which keeps every tie.

use gridrace_core::{Cost, State, Stop};

use super::graph::{Direction, Graph};
use super::labels::Packing;
use crate::octile::steps::{each, opposite};
use crate::storage::BucketRing;

/// Each flood goes through a ring of about so many buckets.
const WIDEST_COST_RATIO: Cost = 1 << 16;

/// Declines a graph whose edge costs are too large or too far apart. In any other, a flood's costs fit in 56 bits.
pub(super) fn check_costs(graph: &Graph, packing: Packing) -> Result<(), Stop> {
    match graph.shape.costliest_edge() {
        costliest if costliest > packing.highest_cost() => Err(too_many_digits()),
        costliest if costliest / WIDEST_COST_RATIO > graph.shape.cheapest_edge() => {
            Err(Stop::declined(format!("one step costs over {WIDEST_COST_RATIO} times as much as another")))
        }
        _ => Ok(()),
    }
}

fn too_many_digits() -> Stop {
    Stop::declined("a path's cost is too large to store; use lower costs, or fewer decimals")
}

/// A cell that a flood has settled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settled {
    pub(super) cost: Cost,
    pub(super) cell: State,
    /// Each step that begins a cheapest way back to the root.
    pub(super) steps_back: u8,
}

impl Settled {
    /// The step back that the cell's own path takes. The root has none.
    #[inline(always)]
    pub(super) fn step_back(&self) -> Option<usize> {
        each(self.steps_back).next()
    }
}

const UNREACHED: u64 = u64::MAX;

#[derive(Debug, Default)]
pub(super) struct Flood {
    /// For each cell, its cost so far above a byte for its steps back.
    ways: Vec<u64>,
    reached: Vec<State>,
    ring: BucketRing<State>,
    bucket: Vec<State>,
}

impl Flood {
    /// Visits cells, each after those on its ways back, and goes on from one only if `goes_on` says so. Before it visits
    /// some, it shows them to `look_ahead`. It fails if it comes to a cost that `packing` cannot hold.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        (graph, packing): (&Graph, Packing),
        (root, direction): (State, Direction),
        look_ahead: impl Fn(&[State]),
        mut goes_on: impl FnMut(Settled) -> bool,
    ) -> Result<(), Stop> {
        let Self { ways, reached, ring, bucket } = self;
        reached.drain(..).for_each(|cell| ways[cell as usize] = UNREACHED);
        ways.resize(graph.size.area(), UNREACHED);
        ring.reset(graph.shape, bucket)?;
        ways[root as usize] = 0;
        reached.push(root);
        ring.push(0, root);
        while ring.take_next(bucket) {
            look_ahead(bucket);
            for &cell in bucket.iter() {
                let way = ways[cell as usize];
                let settled = Settled { cost: way >> 8, cell, steps_back: way as u8 };
                if settled.cost > packing.highest_cost() {
                    return Err(too_many_digits());
                }
                // A cell is queued once in a bucket, and may have moved to an earlier one since.
                if !ring.is_current(settled.cost) || !goes_on(settled) {
                    continue;
                }
                let (legal, costs) = graph.edges(cell, direction);
                for step in each(legal) {
                    let (next, cost) = (graph.neighbour(cell, step), settled.cost + costs[step % 8]);
                    let (way, back) = (&mut ways[next as usize], 1 << opposite(step));
                    let known = *way >> 8;
                    if cost >= known {
                        *way |= if cost == known { back } else { 0 };
                        continue;
                    }
                    if *way == UNREACHED {
                        reached.push(next);
                    }
                    *way = cost << 8 | back;
                    if !ring.are_in_one_bucket(cost, known) {
                        ring.push(cost, next);
                    }
                }
            }
        }
        Ok(())
    }

    /// The steps from `cell`, which the last flood settled, back to its root.
    pub(super) fn way_back(&self, graph: &Graph, mut cell: State) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let step = each(self.ways[cell as usize] as u8).next()?;
            cell = graph.neighbour(cell, step);
            Some(step as u8)
        })
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.ways[..]) + self.reached.capacity() * size_of::<State>() + self.ring.memory()
    }
}
