//! The landmark, or differential, heuristic (Goldberg and Harrelson 2005; Sturtevant et al. 2009).

use std::sync::Arc;

use gridrace_core::{
    Cost, Heuristic, Observer, Parameter, Preparation, Prepared, Puzzle, Run, Shape, Space, State, Stop,
};

use crate::storage::DijkstraQueue;

/// Bounds the cost between two states by the difference of their exact distances from a landmark, for the best of
/// a few landmarks, and never by less than the space's own bound.
///
/// Each landmark is the state farthest from those before it. Every connected part of the map gets its own
/// landmarks, which share one table, as no query leaves its part.
///
/// - **Needs:** boards that [share a map](Puzzle::map_key), [`Space::predecessors`], and edges that cost the same both ways.
/// - **Time:** to prepare, a Dijkstra over the map for each landmark and one more.
/// - **Memory:** 8 bytes for each state and landmark.
#[derive(Clone, Debug)]
pub struct Landmarks {
    count: usize,
    table: Option<Arc<Table>>,
    /// That of the board that is loaded.
    map_key: Option<u64>,
    /// For each landmark, the least and the greatest distance of a goal.
    goals: Vec<(Cost, Cost)>,
    /// The same for the start.
    start: Vec<(Cost, Cost)>,
}

#[derive(Debug)]
struct Table {
    /// What it was prepared for. On another map, or under other costs, it would give wrong answers.
    key: (Option<u64>, Shape),
    /// For each state in turn, its distance from each landmark.
    distances: Vec<Cost>,
}

impl Default for Landmarks {
    fn default() -> Self {
        Self { count: 8, table: None, map_key: None, goals: Vec::new(), start: Vec::new() }
    }
}

impl Landmarks {
    #[inline]
    fn distances_of(&self, state: State) -> &[Cost] {
        self.table.as_ref().map_or(&[], |table| &table.distances[state as usize * self.count..][..self.count])
    }

    /// The most by which a distance of `state` lies outside its range in `ends`.
    #[inline]
    fn bound(&self, state: State, ends: &[(Cost, Cost)]) -> Cost {
        let gap = |(&own, &(least, greatest)): (&Cost, &(Cost, Cost))| {
            least.saturating_sub(own).max(own.saturating_sub(greatest))
        };
        self.distances_of(state).iter().zip(ends).map(gap).fold(0, Cost::max)
    }

    /// Widens each of `ranges` to hold the distance of `state`.
    fn include(&self, state: State, ranges: &mut Vec<(Cost, Cost)>) {
        ranges.resize(self.count, (Cost::MAX, 0));
        for (&own, (least, greatest)) in self.distances_of(state).iter().zip(ranges) {
            (*least, *greatest) = (own.min(*least), own.max(*greatest));
        }
    }
}

impl<P: Puzzle> Heuristic<P> for Landmarks {
    fn load(&mut self, puzzle: &P, board: &P::Board) {
        self.map_key = puzzle.map_key(board);
    }

    fn load_space(&mut self, space: &P::Space) -> Result<(), Stop> {
        let Some(table) = &self.table else {
            return Err(Stop::declined(
                "landmarks need preparation, which is only for a puzzle whose boards share a map",
            ));
        };
        if table.key != (self.map_key, space.shape()) {
            return Err(Stop::declined("the landmarks have not been prepared for this map and these rules"));
        }
        let (mut start, mut goals) = (std::mem::take(&mut self.start), std::mem::take(&mut self.goals));
        start.clear();
        goals.clear();
        self.include(space.start(), &mut start);
        space.goals(|goal| self.include(goal, &mut goals));
        (self.start, self.goals) = (start, goals);
        Ok(())
    }

    #[inline]
    fn to_goal(&self, space: &P::Space, state: State) -> Cost {
        self.bound(state, &self.goals).max(space.to_goal(state))
    }

    #[inline]
    fn from_start(&self, space: &P::Space, state: State) -> Cost {
        self.bound(state, &self.start).max(space.from_start(state))
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::whole("count", "The number of landmarks", &mut self.count, 1..=256)]
    }

    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<impl Observer>) -> Preparation {
        let mut space = P::Space::default();
        puzzle.load(map, &mut space);
        if !space.shape().has_predecessors() || !is_undirected(&mut space, run)? {
            return Err(Stop::declined(
                "landmarks need predecessors, and edges that cost the same both ways",
            ));
        }
        let distances = distances_from_landmarks(&mut space, self.count, run)?;
        let bytes = size_of_val(&distances[..]);
        Ok(Some(Prepared::new(Table { key: (puzzle.map_key(map), space.shape()), distances }, bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.table = Some(prepared.table());
    }
}

pub(crate) fn distances_from_landmarks(
    space: &mut impl Space,
    count: usize,
    run: &mut Run<impl Observer>,
) -> Result<Vec<Cost>, Stop> {
    let (shape, mut flood) = (space.shape(), DijkstraQueue::default());
    // The table, and about three more words a state while it is built.
    run.require_memory((shape.states() as u64).saturating_mul(8 * (count as u64 + 3)))?;
    flood.labels.reset_for(shape, false, run)?;

    // Each part's states, with their distances from the nearest landmark, or at first from some state of the part.
    let mut parts: Vec<Vec<(State, Cost)>> = Vec::new();
    let mut part = Vec::new();
    for state in 0..shape.states() as State {
        part.clear();
        spread_from(&mut flood, state, space, run, |state, cost| part.push((state, cost)))?;
        parts.extend((part.len() > 1).then(|| std::mem::take(&mut part)));
    }

    let mut distances = vec![0; shape.states() * count];
    for landmark in 0..count {
        flood.reset(shape.states(), false);
        for part in &mut parts {
            let (farthest, _) = *part.iter().max_by_key(|(_, nearest)| nearest).expect("a part has states");
            spread_from(&mut flood, farthest, space, run, |_, _| {})?;
            for (state, nearest) in part {
                let distance = flood.labels.get(*state).expect("a part is connected both ways");
                distances[*state as usize * count + landmark] = distance;
                *nearest = if landmark == 0 { distance } else { distance.min(*nearest) };
            }
        }
    }
    Ok(distances)
}

/// Whether every edge has a twin that leads back at the same cost.
fn is_undirected(space: &mut impl Space, run: &mut Run<impl Observer>) -> Result<bool, Stop> {
    let (mut leaving, mut entering) = (Vec::new(), Vec::new());
    for state in 0..space.shape().states() as State {
        run.poll()?;
        space.successors(state, |_, next, edge| leaving.push((next, edge)));
        space.predecessors(state, |_, next, edge| entering.push((next, edge)));
        if leaving != entering {
            leaving.sort_unstable();
            entering.sort_unstable();
        }
        if !leaving.drain(..).eq(entering.drain(..)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Labels and visits the part of `source`, unless it has labels already.
fn spread_from(
    flood: &mut DijkstraQueue,
    source: State,
    space: &mut impl Space,
    run: &mut Run<impl Observer>,
    mut visit: impl FnMut(State, Cost),
) -> Result<(), Stop> {
    if flood.labels.get(source).is_none() {
        flood.reach(source, 0, source);
    }
    while let Some((state, cost)) = flood.settle() {
        visit(state, cost);
        run.expand(space, state)?;
        space.successors(state, |_, next, edge| flood.reach(next, cost + edge, state));
    }
    Ok(())
}
