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
/// Where an edge and its reverse differ in cost, the distances to a landmark are kept as well as those from it.
///
/// - **Needs:** boards that [share a map](Puzzle::map_key), [`Space::predecessors`], and a way back along every edge.
/// - **Time:** to prepare, a Dijkstra over the map for each landmark and one more; or two, if the directions differ.
/// - **Memory:** 8 bytes for each state and landmark, or 16.
#[derive(Clone, Debug)]
pub struct Landmarks {
    count: usize,
    table: Option<Arc<Table>>,
    /// That of the board that is loaded.
    map_key: Option<u64>,
    /// For each landmark, the least distance from it to a goal, and the greatest from a goal to it.
    goals: Vec<(Cost, Cost)>,
    /// For each landmark, the distance from the start to it, and back.
    start: Vec<(Cost, Cost)>,
}

#[derive(Debug)]
struct Table {
    /// What it was prepared for. On another map, or under other costs, it would give wrong answers.
    key: (Option<u64>, Shape),
    /// For each state in turn, its distance from each landmark, and then to each if those differ.
    distances: Vec<Cost>,
    /// How many distances a state has.
    width: usize,
}

impl Default for Landmarks {
    fn default() -> Self {
        Self { count: 8, table: None, map_key: None, goals: Vec::new(), start: Vec::new() }
    }
}

impl Landmarks {
    /// The distances of `state` from the landmarks, and to them. On the `WAY_BACK` the two change places.
    #[inline]
    fn distances_of<const WAY_BACK: bool>(&self, state: State) -> impl Iterator<Item = (Cost, Cost)> {
        let own = self
            .table
            .as_ref()
            .map_or(&[][..], |own| &own.distances[state as usize * own.width..][..own.width]);
        let pairs = own.iter().zip(&own[own.len().saturating_sub(self.count)..]);
        pairs.map(|(&from, &to)| if WAY_BACK { (to, from) } else { (from, to) })
    }

    /// By the triangle inequality, the least cost of a path from `state` to `ends`, or on the `WAY_BACK` from them.
    #[inline]
    fn bound<const WAY_BACK: bool>(&self, state: State, ends: &[(Cost, Cost)]) -> Cost {
        let gap = |((from, to), &(least, greatest)): ((Cost, Cost), &(Cost, Cost))| {
            least.saturating_sub(from).max(to.saturating_sub(greatest))
        };
        self.distances_of::<WAY_BACK>(state).zip(ends).map(gap).fold(0, Cost::max)
    }

    /// Widens each of `ranges` to hold the distances of `state`.
    fn include<const WAY_BACK: bool>(&self, state: State, ranges: &mut Vec<(Cost, Cost)>) {
        ranges.resize(self.count, (Cost::MAX, 0));
        for ((from, to), (least, greatest)) in self.distances_of::<WAY_BACK>(state).zip(ranges) {
            (*least, *greatest) = (from.min(*least), to.max(*greatest));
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
        self.include::<true>(space.start(), &mut start);
        space.goals(|goal| self.include::<false>(goal, &mut goals));
        (self.start, self.goals) = (start, goals);
        Ok(())
    }

    #[inline]
    fn to_goal(&self, space: &P::Space, state: State) -> Cost {
        self.bound::<false>(state, &self.goals).max(space.to_goal(state))
    }

    #[inline]
    fn from_start(&self, space: &P::Space, state: State) -> Cost {
        self.bound::<true>(state, &self.start).max(space.from_start(state))
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::whole("count", "The number of landmarks", &mut self.count, 1..=256)]
    }

    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<impl Observer>) -> Preparation {
        if P::Space::IS_STORED {
            return Err(Stop::declined("landmarks need a space whose states are numbered in advance"));
        }
        let mut space = P::Space::default();
        puzzle.load(map, &mut space);
        let directions = if space.shape().has_predecessors() { directions(&mut space, run)? } else { None };
        let directions = directions
            .ok_or(Stop::declined("landmarks need predecessors, and a way back along every edge"))?;
        let distances = distances_of_landmarks(&mut space, self.count, directions, run)?;
        let (key, width, bytes) =
            ((puzzle.map_key(map), space.shape()), directions * self.count, size_of_val(&distances[..]));
        Ok(Some(Prepared::new(Table { key, distances, width }, bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.table = Some(prepared.table());
    }
}

/// For each state in turn, its distance from each of `count` landmarks, and with two `directions` then to each.
pub(crate) fn distances_of_landmarks(
    space: &mut impl Space,
    count: usize,
    directions: usize,
    run: &mut Run<impl Observer>,
) -> Result<Vec<Cost>, Stop> {
    let (shape, width, mut flood) = (space.shape(), directions * count, DijkstraQueue::default());
    // The table, and about three more words a state while it is built.
    run.require_memory((shape.states() as u64).saturating_mul(8 * (width as u64 + 3)))?;
    flood.labels.reset_for(shape, false, run)?;

    // Each part's states, with their distances from the nearest landmark, or at first from some state of the part.
    let mut parts: Vec<Vec<(State, Cost)>> = Vec::new();
    let mut part = Vec::new();
    for state in 0..shape.states() as State {
        part.clear();
        spread::<false>(&mut flood, state, space, run, |state, cost| part.push((state, cost)))?;
        parts.extend((part.len() > 1).then(|| std::mem::take(&mut part)));
    }

    let mut distances = vec![0; shape.states() * width];
    for landmark in 0..count {
        let farthest =
            |part: &Vec<(State, Cost)>| part.iter().max_by_key(|own| own.1).expect("a part has states").0;
        let places: Vec<State> = parts.iter().map(farthest).collect();
        for column in (landmark..width).step_by(count) {
            let mut record = |state: State, cost| distances[state as usize * width + column] = cost;
            flood.reset(shape.states(), false);
            for &place in &places {
                match column < count {
                    true => spread::<false>(&mut flood, place, space, run, &mut record)?,
                    false => spread::<true>(&mut flood, place, space, run, &mut record)?,
                }
            }
        }
        for (state, nearest) in parts.iter_mut().flatten() {
            let distance = distances[*state as usize * width + landmark];
            *nearest = if landmark == 0 { distance } else { distance.min(*nearest) };
        }
    }
    Ok(distances)
}

/// 1 if every edge has a twin that leads back at the same cost, and 2 if at another. None if some edge has no twin.
fn directions(space: &mut impl Space, run: &mut Run<impl Observer>) -> Result<Option<usize>, Stop> {
    let (mut leaving, mut entering, mut directions) = (Vec::new(), Vec::new(), 1);
    for state in 0..space.shape().states() as State {
        run.poll()?;
        space.successors(state, |_, next, edge| leaving.push((next, edge)));
        space.predecessors(state, |_, next, edge| entering.push((next, edge)));
        if leaving != entering {
            leaving.sort_unstable();
            entering.sort_unstable();
            if !leaving.iter().map(|edge| edge.0).eq(entering.iter().map(|edge| edge.0)) {
                return Ok(None);
            }
            directions = if leaving == entering { directions } else { 2 };
        }
        leaving.clear();
        entering.clear();
    }
    Ok(Some(directions))
}

/// Labels and visits the part of `source`, along the edges or `BACKWARDS`, unless it has labels already.
fn spread<const BACKWARDS: bool>(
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
        let reach = |_: &_, next, edge| flood.reach(next, cost + edge, state);
        if BACKWARDS { space.predecessors(state, reach) } else { space.successors(state, reach) }
    }
    Ok(())
}
