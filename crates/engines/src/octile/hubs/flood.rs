//! Dijkstra's search from one cell, which can be pruned and which keeps every tie.

use gridrace_core::{Cost, State, Stop};

use super::graph::{Direction, Graph};
use super::labels::Packing;
use crate::octile::steps::{each, opposite};
use crate::storage::BucketRing;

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
const TOO_COSTLY: &str = "the costs of its paths have too many digits";

#[derive(Debug, Default)]
pub(super) struct Flood {
    /// For each cell, its cost so far above a byte for its steps back.
    labels: Vec<u64>,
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
        let Self { labels, reached, ring, bucket } = self;
        reached.drain(..).for_each(|cell| labels[cell as usize] = UNREACHED);
        labels.resize(graph.size.area(), UNREACHED);
        ring.reset(graph.shape, bucket)?;
        if graph.shape.costliest_edge() > packing.highest_cost() {
            return Err(Stop::declined(TOO_COSTLY));
        }

        labels[root as usize] = 0;
        reached.push(root);
        ring.push(0, root);
        while ring.take_next(bucket) {
            look_ahead(bucket);
            for &cell in bucket.iter() {
                let label = labels[cell as usize];
                let settled = Settled { cost: label >> 8, cell, steps_back: label as u8 };
                if settled.cost > packing.highest_cost() {
                    return Err(Stop::declined(TOO_COSTLY));
                }
                // A cell is queued once in a bucket, and may have moved to an earlier one since.
                if !ring.is_current(settled.cost) || !goes_on(settled) {
                    continue;
                }
                let (legal, costs) = graph.edges(cell, direction);
                for step in each(legal) {
                    let (next, cost) = (graph.neighbour(cell, step), settled.cost + costs[step % 8]);
                    let (label, back) = (&mut labels[next as usize], 1 << opposite(step));
                    let known = *label >> 8;
                    if cost >= known {
                        *label |= if cost == known { back } else { 0 };
                        continue;
                    }
                    if *label == UNREACHED {
                        reached.push(next);
                    }
                    *label = cost << 8 | back;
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
            let step = each(self.labels[cell as usize] as u8).next()?;
            cell = graph.neighbour(cell, step);
            Some(step as u8)
        })
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.labels[..]) + self.reached.capacity() * size_of::<State>() + self.ring.memory()
    }
}
