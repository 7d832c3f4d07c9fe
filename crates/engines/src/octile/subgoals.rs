//! The fastest search that a few milliseconds of preparation can buy.
//!
//! # The idea
//!
//! In rooms, mazes and dungeons each corner sees few others. The [subgoal graph](super::subgoal_graph) is then so
//! small that it takes a millisecond to build, and less to search from end to end. So [landmarks](super::query_graph),
//! each of which is such a search, become affordable, and A* goes almost straight to the goal.
//!
//! Elsewhere the graph is dense or large, and building it is given up. Among scattered obstacles, or wherever a
//! scan finds very many jump points, the search then takes [single steps](super::every_cell). On all other maps it
//! [jumps](super::jump_points).
//!
//! # Why it is exact
//!
//! Each of the three searches is exact, as its own module explains. The choice goes by counts of work and never by a
//! clock, so it is the same on every machine.

use gridrace_core::puzzles::octile::{Octile, Query, Step};
use gridrace_core::{
    Answer, Engine, Observer, Outcome, Preparation, Prepared, Run, Search, Sink, Space, State, Stop,
};

use super::canonical::CanonicalSearch;
use super::corners::{Corners, has_scattered_obstacles};
use super::every_cell::EveryCell;
use super::grid::{Grid, Rule};
use super::jump_points::{Jump, JumpPoints};
use super::map_table::MapTable;
use super::query_graph::{GraphWithLandmarks, Joins};
use super::subgoal_graph::{DirectReach, Progress, SubgoalGraph};
use super::waypoints::Waypoints;
use crate::AStar;

/// The work that is allowed for a map of 512x512, and what each part takes, in nanoseconds of a slow machine.
const BUDGET: usize = 3_000_000;
const SCAN_PER_CORNER: usize = 60;
const SCAN_PER_EDGE: usize = 30;
const SCAN_PER_DIAGONAL_STEP: usize = 25;
const FLOOD_PER_CORNER: usize = 110;
const FLOOD_PER_EDGE: usize = 32;

/// More landmarks cost a query as much as they save.
const MOST_LANDMARKS: usize = 8;
/// With more edges than this for each corner, jumps are faster. They follow only those that bend round it.
const MOST_EDGES_PER_CORNER: usize = 5;
/// Scans that find more run a long way past sparse obstacles. Single steps go nearly straight to the goal there.
const MOST_JUMP_POINTS_IN_A_SCAN: usize = 120;

/// A* with landmarks on the subgoal graph of an [`Octile`] map. Where that graph would be large, it is
/// [`Jps`](super::Jps) or A* on canonical paths.
///
/// - **Needs:** cells of equal cost, and to be [prepared](Engine::prepare), which takes under 5 ms for each 512x512 cells.
/// - **Time:** that of A* on the corners, or on the cells at worst.
/// - **Memory:** a byte or two a cell, and 8 more if it takes single steps.
#[derive(Debug, Default)]
pub struct Subgoals {
    method: MapTable<(Rule, Method)>,
    astar: AStar,
    joins: Joins,
    path: Vec<State>,
    canonical: CanonicalSearch,
    jumps: Vec<Jump>,
    waypoints: Waypoints,
}

#[derive(Debug)]
enum Method {
    Graph(GraphWithLandmarks),
    Jumps(JumpPoints),
    SingleSteps,
}

impl Method {
    fn choose(query: &Query, grid: &Grid, run: &mut Run<impl Observer>) -> Result<Self, Stop> {
        let area = grid.size.area();
        let corners = Corners::of(grid)?;
        let is_scattered = has_scattered_obstacles(query.map());
        // Where corners are so many that they skip few cells, nothing beats single steps.
        if corners.len() > area / if is_scattered { 8 } else { 4 } {
            return Ok(Self::SingleSteps);
        }
        let (count, reach) = (corners.len(), DirectReach::of(grid, corners));
        // Scans are longer on a large map, and miss the cache, so its further cells count for half.
        let budget = BUDGET + area.saturating_sub(512 * 512) * BUDGET / (2 * 512 * 512);

        let (mut scans, mut flood) = (0, 1);
        let graph = SubgoalGraph::of(grid, &reach, |Progress { diagonal_steps, edges }| {
            scans = SCAN_PER_CORNER * count + SCAN_PER_EDGE * edges + SCAN_PER_DIAGONAL_STEP * diagonal_steps;
            flood = FLOOD_PER_CORNER * count + FLOOD_PER_EDGE * edges;
            let beats_jumps = is_scattered || edges <= MOST_EDGES_PER_CORNER * count;
            (scans <= budget && beats_jumps).then_some(()).ok_or(())
        });
        Ok(match graph {
            Ok(graph) => {
                // Each landmark takes a flood, and one more flood chooses the first.
                let landmarks = ((budget - scans) / flood).saturating_sub(1).min(MOST_LANDMARKS);
                Self::Graph(GraphWithLandmarks::new(reach, graph, landmarks, query, grid.metric, run)?)
            }
            Err(()) if is_scattered => Self::SingleSteps,
            Err(()) => {
                let points = JumpPoints::of(grid, reach.corners);
                match points.found_by_a_scan(query, grid) > MOST_JUMP_POINTS_IN_A_SCAN {
                    true => Self::SingleSteps,
                    false => Self::Jumps(points),
                }
            }
        })
    }
}

impl Engine<Octile> for Subgoals {
    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        let Self { method, astar, joins, path, canonical, jumps, waypoints } = self;
        let (rule, method) = method.get(puzzle, query)?;
        let grid = &rule.on(query.map());
        waypoints.solve(query, grid, moves, |waypoints| match method {
            _ if grid.is_open_between(query.start(), query.goal()) => {
                Ok(Answer::Solved(grid.metric.distance(query.start(), query.goal())))
            }
            Method::Graph(graph) => {
                let mut space = graph.space(query, grid, joins);
                path.clear();
                let answer = astar.search(&mut space, run, waypoints.is_some().then_some(path))?;
                if let Some(waypoints) = waypoints {
                    waypoints.extend(path.iter().filter_map(|&state| space.cell(state)));
                }
                Ok(answer)
            }
            Method::Jumps(points) => {
                canonical.solve(points.nodes(query, grid, jumps), grid, query, run, waypoints)
            }
            Method::SingleSteps => canonical.solve(EveryCell::new(query, grid), grid, query, run, waypoints),
        })
    }

    fn prepare(&mut self, puzzle: &Octile, map: &Query, run: &mut Run<impl Observer>) -> Preparation {
        let rule = Rule::of(puzzle, map.map())?;
        let method = Method::choose(map, &rule.on(map.map()), run)?;
        let bytes = match &method {
            Method::Graph(graph) => graph.memory(),
            Method::Jumps(points) => points.memory(),
            Method::SingleSteps => 0,
        };
        Ok(Some(MapTable::share(puzzle, map, (rule, method), bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.method.adopt(prepared);
    }

    fn memory(&self) -> usize {
        let lists = self.path.capacity() * size_of::<State>() + size_of_val(&self.jumps[..]);
        self.astar.memory() + self.joins.memory() + self.canonical.memory() + self.waypoints.memory() + lists
    }
}
