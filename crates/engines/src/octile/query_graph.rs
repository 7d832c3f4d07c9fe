//! The subgoal graph as a [`Space`], with the two ends of a query joined to it and landmarks for its lower bound.

use gridrace_core::puzzles::octile::Query;
use gridrace_core::{Cell, Cost, Observer, Run, Shape, Space, State, Stop};

use super::grid::Grid;
use super::steps::Metric;
use super::subgoal_graph::{DirectReach, SubgoalGraph};
use crate::heuristics::distances_of_landmarks;

#[derive(Debug)]
pub(super) struct GraphWithLandmarks {
    reach: DirectReach,
    graph: SubgoalGraph,
    landmarks: usize,
    /// For each corner in turn, its distance from each landmark.
    distances: Vec<Cost>,
}

/// How the ends of a query join the graph.
#[derive(Debug, Default)]
pub(super) struct Joins {
    from_start: Vec<(State, Cost)>,
    to_goal: Vec<(State, Cost)>,
    /// For each corner, whether it is in `to_goal`.
    sees_goal: Vec<bool>,
    /// The goal's distance from each landmark.
    goal_distances: Vec<Cost>,
}

impl GraphWithLandmarks {
    /// `map` is any query on the map.
    pub(super) fn new(
        reach: DirectReach,
        graph: SubgoalGraph,
        landmarks: usize,
        map: &Query,
        metric: Metric,
        run: &mut Run<impl Observer>,
    ) -> Result<Self, Stop> {
        let bare = Self { reach, graph, landmarks: 0, distances: Vec::new() };
        let mut space = QueryGraph { table: &bare, joins: &Joins::default(), query: map, metric };
        let distances = match landmarks {
            0 => Vec::new(),
            _ => distances_of_landmarks(&mut space, landmarks, 1, run)?,
        };
        Ok(Self { landmarks, distances, ..bare })
    }

    /// The space of `query`, whose ends must not be in direct reach of each other.
    #[inline]
    pub(super) fn space<'a>(&'a self, query: &'a Query, grid: &Grid, joins: &'a mut Joins) -> QueryGraph<'a> {
        let Joins { from_start, to_goal, sees_goal, goal_distances } = joins;
        to_goal.iter().for_each(|&(corner, _)| sees_goal[corner as usize] = false);
        sees_goal.resize(self.reach.corners.len(), false);
        for (end, list) in [(query.start(), &mut *from_start), (query.goal(), &mut *to_goal)] {
            list.clear();
            self.reach.entrances(grid, end, |corner, cost, _| list.push((corner, cost)));
        }

        goal_distances.clear();
        goal_distances.resize(self.landmarks, if to_goal.is_empty() { 0 } else { Cost::MAX });
        for &(corner, rest) in &*to_goal {
            sees_goal[corner as usize] = true;
            for (least, own) in goal_distances.iter_mut().zip(self.distances_of(corner)) {
                *least = (own + rest).min(*least);
            }
        }
        QueryGraph { table: self, joins, query, metric: grid.metric }
    }

    #[inline(always)]
    fn distances_of(&self, corner: State) -> &[Cost] {
        &self.distances[corner as usize * self.landmarks..][..self.landmarks]
    }

    pub(super) fn memory(&self) -> usize {
        self.reach.memory() + self.graph.memory() + size_of_val(&self.distances[..])
    }
}

impl Joins {
    pub(super) fn memory(&self) -> usize {
        let entrances = (self.from_start.capacity() + self.to_goal.capacity()) * size_of::<(State, Cost)>();
        entrances + self.sees_goal.len() + size_of_val(&self.goal_distances[..])
    }
}

/// Its states are the corners, then the start and the goal.
pub(super) struct QueryGraph<'a> {
    table: &'a GraphWithLandmarks,
    joins: &'a Joins,
    query: &'a Query,
    metric: Metric,
}

impl Space for QueryGraph<'_> {
    fn shape(&self) -> Shape {
        Shape::new(self.table.reach.corners.len() + 2, 0..=Cost::MAX).with_to_goal()
    }

    fn start(&self) -> State {
        self.table.reach.corners.ends()[0]
    }

    #[inline]
    fn is_goal(&self, state: State) -> bool {
        state == self.table.reach.corners.ends()[1]
    }

    #[inline(always)]
    fn successors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        let (corners, [start, goal]) = (&self.table.reach.corners, self.table.reach.corners.ends());
        if state == start {
            self.joins.from_start.iter().for_each(|&(corner, cost)| visit(self, corner, cost));
        } else if state != goal {
            let here = corners.cell(state);
            for &next in self.table.graph.neighbours(state) {
                visit(self, next, self.metric.distance(here, corners.cell(next)));
            }
            if self.joins.sees_goal.get(state as usize) == Some(&true) {
                visit(self, goal, self.metric.distance(here, self.query.goal()));
            }
        }
    }

    #[inline(always)]
    fn to_goal(&self, state: State) -> Cost {
        if state >= self.start() {
            return 0;
        }
        let open_ground = self.metric.distance(self.table.reach.corners.cell(state), self.query.goal());
        let pairs = self.joins.goal_distances.iter().zip(self.table.distances_of(state));
        pairs.fold(open_ground, |bound, (goal, own)| bound.max(goal.abs_diff(*own)))
    }

    fn cell(&self, state: State) -> Option<Cell> {
        Some(self.table.reach.corners.cell_in(self.query, state))
    }
}
