//! The cells whose shortest paths from one root pass no hub yet.

use gridrace_core::{State, Stop};

use super::flood::{Flood, Settled};
use super::graph::{Direction, Graph};
use super::labels::{GrowingLabels, Packing, Spread, fetch};
use super::paths::TreeNode;
use crate::octile::steps::each;

/// A test of a label seldom reads more of its nearest hubs than this.
const ENTRIES_FETCHED: usize = 16;

/// Its root is the first cell, and each other one comes after all those on its ways back.
pub(super) type Region = Vec<Settled>;

/// The scratch memory of one thread that finds regions and works on them.
pub(super) struct RegionFinder<'a> {
    graph: &'a Graph,
    flood: Flood,
    root_label: Spread,
    /// A number for each cell of the region in hand.
    values: Vec<u64>,
}

impl<'a> RegionFinder<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            flood: Flood::default(),
            root_label: Spread::default(),
            values: vec![0; graph.size.area()],
        }
    }

    /// The region of a root. `labels` has those that floods in each direction have made, or in the only one.
    pub(super) fn find(
        &mut self,
        (root, direction): (State, Direction),
        labels: &[GrowingLabels],
        packing: Packing,
    ) -> Result<Region, Stop> {
        let (theirs, own) =
            (&labels[direction as usize], labels[labels.len() - 1 - direction as usize].label(root));
        let mut region = Vec::new();
        let fetch_nearest = |cells: &[State]| {
            cells
                .iter()
                .filter_map(|&cell| theirs.label(cell).rchunks(ENTRIES_FETCHED).next())
                .for_each(fetch);
        };
        self.root_label.add(packing, own, 0);
        let flooded = self.flood.run((self.graph, packing), (root, direction), fetch_nearest, |settled| {
            let (label, limit) = (theirs.label(settled.cell), packing.key(settled.cost + 1, 0));
            // Only a hub that is no farther than the root can be on the way, and those come last.
            let mut near = label.rchunks(4).take_while(|some| some[some.len() - 1].key < limit);
            let passes_hub =
                near.any(|some| self.root_label.meet(packing, some).fold(u64::MAX, u64::min) < limit);
            if !passes_hub {
                region.push(settled);
            }
            !passes_hub
        });
        self.root_label.remove(packing, own);
        flooded.map(|()| region)
    }

    /// Notes for `settled` the highest value on any of its ways back, its `own` among them.
    #[inline(always)]
    pub(super) fn highest_on_the_way(&mut self, settled: &Settled, own: u64) -> u64 {
        let before = each(settled.steps_back).map(|step| self.graph.neighbour(settled.cell, step));
        let highest = before.fold(own, |highest, cell| highest.max(self.values[cell as usize]));
        self.values[settled.cell as usize] = highest;
        highest
    }

    /// Drops each cell that has a way back through one that `is_hub`.
    pub(super) fn prune(&mut self, region: &mut Region, is_hub: impl Fn(State) -> bool) {
        region.retain(|settled| self.highest_on_the_way(settled, is_hub(settled.cell).into()) == 0);
    }

    /// One way back for each cell.
    pub(super) fn tree(&mut self, region: &Region, is_source: impl Fn(State) -> bool) -> Vec<TreeNode> {
        let node = |(index, settled): (u64, &Settled)| {
            self.values[settled.cell as usize] = index;
            let step = settled.step_back();
            let parent =
                step.map_or(0, |step| self.values[self.graph.neighbour(settled.cell, step) as usize]);
            TreeNode {
                parent: parent as u32,
                step_to_parent: step.unwrap_or(0) as u8,
                is_source: is_source(settled.cell),
            }
        };
        (0..).zip(region).map(node).collect()
    }
}
