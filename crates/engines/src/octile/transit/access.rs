//! For each corner, the transit nodes at which its paths up the hierarchy first meet the core.

use std::ops::Range;

use gridrace_core::{Cost, Observer, Run, State, Stop};

use super::area::Area;
use super::core_table::{CoreTable, Node};
use super::hierarchy::{Edge, Hierarchy};
use crate::octile::corners::Corners;

/// A way from a corner up to a transit node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Access {
    pub(super) cost: Cost,
    pub(super) node: Node,
    /// The place of its first edge among those of the corner.
    edge: u32,
}

#[derive(Clone, Debug)]
struct Entry {
    accesses: Range<u32>,
    area: Area,
}

#[derive(Debug)]
pub(super) struct AccessLists {
    entries: Vec<Entry>,
    accesses: Vec<Access>,
}

impl AccessLists {
    /// `below_core` are the other corners, in the order in which they were taken out.
    pub(super) fn of(
        hierarchy: &Hierarchy,
        core: &CoreTable,
        below_core: &[State],
        corners: &Corners,
        run: &mut Run<impl Observer>,
    ) -> Result<Self, Stop> {
        let entries = vec![Entry { accesses: 0..0, area: Area::EMPTY }; corners.len()];
        let mut lists = Self { entries, accesses: Vec::new() };
        for (node, &corner) in (0..).zip(core.corners()) {
            lists.set(corner, &[Access { cost: 0, node, edge: 0 }], Area::EMPTY);
        }

        let (mut cheapest, mut kept) = (Cheapest::default(), Vec::<Access>::new());
        for &corner in below_core.iter().rev() {
            run.poll()?;
            let mut area = Area::of(corners.cell(corner));
            cheapest.reset(core);
            for (place, edge) in (0..).zip(hierarchy.edges(corner)) {
                cheapest.offer(lists.accesses(edge.to()), edge.cost, place);
                area = area.union(lists.area(edge.to()));
            }
            let mut offered: Vec<_> =
                cheapest.iter().map(|(node, cost, edge)| Access { cost, node, edge }).collect();
            offered.sort_unstable_by_key(|access| access.cost);

            // A node that is reached as cheaply through a nearer one adds nothing.
            kept.clear();
            for access in offered {
                let detour = |near: &Access| core.row(near.node)[access.node as usize] + near.cost;
                if kept.iter().all(|near| detour(near) > access.cost) {
                    kept.push(access);
                }
            }
            lists.set(corner, &kept, area);
        }
        lists.accesses.shrink_to_fit();

        Ok(lists)
    }

    fn set(&mut self, corner: State, accesses: &[Access], area: Area) {
        let first = self.accesses.len() as u32;
        self.accesses.extend(accesses);
        self.entries[corner as usize] = Entry { accesses: first..self.accesses.len() as u32, area };
    }

    #[inline(always)]
    pub(super) fn accesses(&self, corner: State) -> &[Access] {
        let Range { start, end } = self.entries[corner as usize].accesses;
        &self.accesses[start as usize..end as usize]
    }

    /// Holds every corner below the core that a path up from `corner` can reach.
    #[inline(always)]
    pub(super) fn area(&self, corner: State) -> Area {
        self.entries[corner as usize].area
    }

    #[inline(always)]
    pub(super) fn is_below_core(&self, corner: State) -> bool {
        self.area(corner) != Area::EMPTY
    }

    /// The edges from `corner` up to `node`, one of its accesses, each with the corner that it leaves.
    pub(super) fn path<'a>(
        &'a self,
        hierarchy: &'a Hierarchy,
        mut corner: State,
        node: Node,
    ) -> impl Iterator<Item = (State, &'a Edge)> {
        std::iter::from_fn(move || {
            let access =
                self.accesses(corner).iter().find(|access| access.node == node && access.cost > 0)?;
            let edge = &hierarchy.edges(corner)[access.edge as usize];
            Some((std::mem::replace(&mut corner, edge.to()), edge))
        })
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.accesses[..])
    }
}

/// Merges lists of accesses, and keeps the cheapest way to each node.
#[derive(Debug, Default)]
pub(super) struct Cheapest {
    /// For each transit node, the least cost so far and the `source` that offered it.
    ways: Vec<(Cost, u32)>,
    /// Its first `count` are the nodes that have a way. It has one spare place, so that a write needs no branch.
    nodes: Vec<Node>,
    count: usize,
}

impl Cheapest {
    const NO_WAY: (Cost, u32) = (Cost::MAX, 0);

    #[inline]
    pub(super) fn reset(&mut self, core: &CoreTable) {
        for &node in &self.nodes[..std::mem::take(&mut self.count)] {
            self.ways[node as usize] = Self::NO_WAY;
        }
        self.ways.resize(core.corners().len(), Self::NO_WAY);
        self.nodes.resize(core.corners().len() + 1, 0);
    }

    /// Offers each of `accesses`, at `extra` more than its cost.
    #[inline(always)]
    pub(super) fn offer(&mut self, accesses: &[Access], extra: Cost, source: u32) {
        let (ways, nodes, mut count) = (&mut self.ways[..], &mut self.nodes[..], self.count);
        for access in accesses {
            let (way, cost) = (&mut ways[access.node as usize], access.cost + extra);
            nodes[count] = access.node;
            count += usize::from(way.0 == Cost::MAX);
            *way = std::hint::select_unpredictable(cost < way.0, (cost, source), *way);
        }
        self.count = count;
    }

    /// Each node that was offered, with its least cost and the source of that.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (Node, Cost, u32)> {
        self.nodes[..self.count]
            .iter()
            .map(|&node| (node, self.ways[node as usize].0, self.ways[node as usize].1))
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.ways[..]) + size_of_val(&self.nodes[..])
    }
}
