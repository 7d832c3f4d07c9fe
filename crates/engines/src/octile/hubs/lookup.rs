//! Answers a query from the labels.

use std::hint::black_box;
use std::ops::ControlFlow;

use gridrace_core::puzzles::octile::{Query, Step};
use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Sink, State, Stop};

use super::flood::Flood;
use super::graph::Direction;
use super::index::Index;
use super::labels::{Packing, Spread, fetch};
use super::paths::follow_chain;
use crate::octile::steps::opposite;

/// The scratch memory of queries.
#[derive(Debug, Default)]
pub(super) struct Lookup {
    ends: [End; 2],
    hubs_of_start: Spread,
}

/// The start or the goal.
#[derive(Debug, Default)]
struct End {
    /// The labelled cells that a path from it can meet first, with their costs. That is itself, if it has a label.
    gates: Vec<(State, Cost)>,
    flood: Flood,
    /// From this end to where the two meet.
    steps: Vec<u8>,
}

impl End {
    /// Finds the gates of `cell`, and the cost of a way to the `other` end that passes none.
    #[inline(always)]
    fn open(
        &mut self,
        index: &Index,
        (cell, direction): (State, Direction),
        other: State,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Cost>, Stop> {
        self.gates.clear();
        if index.label(cell, direction, 0).is_empty() {
            return self.flood_to_gates(index, (cell, direction), other, run);
        }
        self.gates.push((cell, 0));
        Ok(None)
    }

    #[inline(never)]
    fn flood_to_gates(
        &mut self,
        index: &Index,
        (cell, direction): (State, Direction),
        other: State,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Cost>, Stop> {
        let (mut direct, mut expanded) = (None, 0);
        self.flood.run(
            (&index.graph, index.packing),
            (cell, direction),
            |_| (),
            |settled| {
                let is_gate = !index.label(settled.cell, direction, 0).is_empty();
                if is_gate {
                    self.gates.push((settled.cell, settled.cost));
                } else if settled.cell == other {
                    direct = Some(settled.cost);
                }
                expanded += u64::from(!is_gate);
                !is_gate
            },
        )?;
        run.expand_many(expanded).map(|()| direct)
    }

    /// Starts its steps with those to `cell`, a gate or another cell that it flooded.
    fn walk_to(&mut self, index: &Index, cell: State) {
        self.steps.clear();
        if self.gates != [(cell, 0)] {
            self.steps
                .extend(self.flood.way_back(&index.graph, cell).map(|step| opposite(step.into()) as u8));
            self.steps.reverse();
        }
    }

    /// Walks to the gate that is best for `hub`, and tells where the path goes on from it.
    #[inline(always)]
    fn walk_towards(
        &mut self,
        index: &Index,
        hub: usize,
        (direction, level): (Direction, usize),
    ) -> Option<usize> {
        let way = |&(gate, extra): &(State, Cost)| {
            let entry =
                index.label(gate, direction, level).iter().find(|own| index.packing.hub(own.key) == hub)?;
            Some((extra + index.packing.cost(entry.key), gate, entry.path))
        };
        let (_, gate, path) = self.gates.iter().filter_map(way).min()?;
        self.walk_to(index, gate);
        Some(path as usize)
    }
}

impl Lookup {
    /// The ends of `query` must differ.
    #[inline(always)]
    pub(super) fn solve(
        &mut self,
        index: &Index,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        let Self { ends: [from, to], hubs_of_start } = self;
        let [start, goal] =
            [query.start(), query.goal()].map(|end| (end.row * index.graph.size.width + end.column) as State);
        let (packing, level) = (index.packing, index.level_between(query.start(), query.goal()));
        let direct = from.open(index, (start, Direction::Forward), goal, run)?;
        to.open(index, (goal, Direction::Backward), start, run)?;

        let labels =
            |direction| move |&(gate, extra): &(State, Cost)| (index.label(gate, direction, level), extra);
        let outward = from.gates.iter().map(labels(Direction::Forward));
        let inward = to.gates.iter().map(labels(Direction::Backward));
        for (label, _) in outward.clone().chain(inward.clone()) {
            fetch(label);
            run.count("lookups", label.len() as u64);
        }
        outward.clone().for_each(|(label, extra)| hubs_of_start.add(packing, label, extra));
        let mut best = Packing::FAR;
        for (label, extra) in inward {
            best = best
                .min(hubs_of_start.meet(packing, label).fold(Packing::FAR, u64::min) + packing.key(extra, 0));
        }
        outward.for_each(|(label, _)| hubs_of_start.remove(packing, label));

        let through_hub = (best < Packing::FAR).then(|| packing.cost(best));
        let Some(cost) = direct.into_iter().chain(through_hub).min() else { return Ok(Answer::Unsolvable) };
        if let Some(moves) = moves {
            if direct == Some(cost) {
                from.walk_to(index, goal);
                to.steps.clear();
            } else {
                self.walk_to_hub(index, packing.hub(best), level);
            }
            // The answer stands even if the sink stops the path early.
            let _ = self.spell(moves);
        }
        Ok(Answer::Solved(cost))
    }

    fn walk_to_hub(&mut self, index: &Index, hub: usize, level: usize) {
        let [from, to] = &mut self.ends;
        let mut outward = from.walk_towards(index, hub, (Direction::Forward, level));
        let mut inward = to.walk_towards(index, hub, (Direction::Backward, level));
        // The two halves take turns, so that they wait for memory at the same time.
        while outward.or(inward).is_some() {
            black_box([outward, inward].map(|start| index.chains[start.unwrap_or(0)]));
            outward = outward.and_then(|start| follow_chain(&index.chains, start, &mut from.steps));
            inward = inward.and_then(|start| follow_chain(&index.chains, start, &mut to.steps));
        }
    }

    fn spell(&self, moves: Sink<'_, Step>) -> ControlFlow<()> {
        let [from, to] = &self.ends;
        from.steps.iter().try_for_each(|&step| moves(Step::ALL[usize::from(step) % 8]))?;
        to.steps.iter().rev().try_for_each(|&step| moves(Step::ALL[opposite(step.into()) % 8]))
    }

    pub(super) fn memory(&self) -> usize {
        let end = |end: &End| {
            end.gates.capacity() * size_of::<(State, Cost)>() + end.flood.memory() + end.steps.capacity()
        };
        self.hubs_of_start.memory() + self.ends.iter().map(end).sum::<usize>()
    }
}
