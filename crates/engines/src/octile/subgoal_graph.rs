//! The simple subgoal graph of a map (Uras, Koenig and Hernández 2013).
//!
//! Two cells are *in direct reach* if every path that would be shortest between them on an empty map is legal and
//! passes no corner. The graph joins the corners that are, each pair at its distance across open ground.
//!
//! **Why it is exact.** Take a shortest path through as many corners as any has. If some stretch between two of
//! them were not in direct reach, an obstacle or a corner would lie in its parallelogram, and reordering its steps
//! would lead it through one more corner. That holds under every rule, since a [corner](super::corners) is just a cell at
//! which an obstacle keeps two steps from being swapped. So a query needs only the graph, the edges from its two ends, and a test of
//! whether those are in direct reach of each other.

use gridrace_core::{Cell, Cost, State};

use super::corners::{Corners, is_corner};
use super::grid::Grid;
use super::heading::Heading;
use super::rays::{Ray, Rays};
use super::steps::{DIAGONAL, STRAIGHT, each, sides};

/// Finds the corners in direct reach of any cell.
#[derive(Debug)]
pub(super) struct DirectReach {
    pub(super) corners: Corners,
    rays: Rays,
}

impl DirectReach {
    pub(super) fn of(grid: &Grid, corners: Corners) -> Self {
        Self {
            corners,
            rays: Rays::of(
                grid,
                #[inline(always)]
                |cuts_corners, _, legal| is_corner(cuts_corners, legal),
            ),
        }
    }

    /// Visits the corners by which a path from `cell` enters the graph: itself if it is one, or else those in direct
    /// reach. Each comes with its distance, and the heading from `cell` to it.
    #[inline(always)]
    pub(super) fn entrances(
        &self,
        grid: &Grid,
        cell: Cell,
        mut visit: impl FnMut(State, Cost, Option<Heading>),
    ) {
        let own_index = grid.index_of(cell);
        if is_corner(grid.cuts_corners, grid.legal[own_index]) {
            return visit(self.corners.number(own_index), 0, None);
        }
        self.scan(
            grid,
            cell,
            DIAGONAL,
            #[inline(always)]
            |Sighting { index, heading, diagonals, straights }| {
                visit(self.corners.number(index), grid.metric.cost(diagonals, straights), Some(heading));
            },
        );
    }

    /// About how many edges the graph has for each corner, going by a few of them.
    pub(super) fn edges_per_corner(&self, grid: &Grid) -> f64 {
        let sample = (0..self.corners.len() as State).step_by(self.corners.len() / 128 + 1);
        let (count, mut ends) = (sample.len().max(1), 0);
        for corner in sample {
            self.scan(grid, self.corners.cell(corner), DIAGONAL, |_| ends += 1);
        }
        f64::from(ends) / (2 * count) as f64
    }

    /// Visits the corners in direct reach of `from`, along its row and column and in the quadrants of `diagonals`.
    /// Returns how many diagonal steps it took.
    ///
    /// The rays that leave a diagonal can only get shorter: what lies past the end of an earlier one has that
    /// obstacle or corner in its parallelogram.
    #[inline(always)]
    fn scan(&self, grid: &Grid, from: Cell, diagonals: u8, mut visit: impl FnMut(Sighting)) -> usize {
        let mut clearances = [usize::MAX; 4];
        for step in each(STRAIGHT) {
            shorten(
                self.rays.ray(grid, from, step),
                &mut clearances[step % 4],
                (Heading::along(step), 0),
                &mut visit,
            );
        }
        let mut all_steps = 0;
        for diagonal in each(diagonals) {
            let [mut height, mut width] = sides(diagonal).map(|side| clearances[side]);
            for (steps, [vertical, horizontal]) in (1..).zip(self.rays.along(grid, from, diagonal)) {
                all_steps += 1;
                // Open ground is tested first, as it is far more common.
                if vertical.legal_steps() != u8::MAX && is_corner(grid.cuts_corners, vertical.legal_steps()) {
                    visit(Sighting {
                        index: vertical.index,
                        heading: Heading::along(diagonal),
                        diagonals: steps,
                        straights: 0,
                    });
                    break;
                }
                shorten(
                    vertical,
                    &mut height,
                    (Heading::between(diagonal, vertical.step), steps),
                    &mut visit,
                );
                shorten(
                    horizontal,
                    &mut width,
                    (Heading::between(diagonal, horizontal.step), steps),
                    &mut visit,
                );
            }
        }
        all_steps
    }

    pub(super) fn memory(&self) -> usize {
        self.corners.memory() + self.rays.memory()
    }
}

/// A corner that a scan found, and the steps to it.
struct Sighting {
    index: usize,
    heading: Heading,
    diagonals: usize,
    straights: usize,
}

/// If `ray`, which begins after `diagonals`, is shorter than `limit`, it becomes the limit, and its corner is visited.
#[inline(always)]
fn shorten(
    ray: Ray<'_>,
    limit: &mut usize,
    (heading, diagonals): (Heading, usize),
    visit: &mut impl FnMut(Sighting),
) {
    let clearance = ray.clearance();
    if clearance < *limit {
        *limit = clearance;
        if let (index, true) = ray.stop(clearance) {
            visit(Sighting { index, heading, diagonals, straights: clearance + 1 });
        }
    }
}

/// The edges between corners, each in both directions.
#[derive(Debug)]
pub(super) struct SubgoalGraph {
    /// Where the neighbours of each corner begin, and where the last one's end.
    starts: Vec<u32>,
    neighbours: Vec<State>,
}

/// What the scans for a graph have taken so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    pub(super) diagonal_steps: usize,
    pub(super) edges: usize,
}

impl SubgoalGraph {
    /// Builds the graph, unless `check` fails. That is asked after the scans of each corner.
    pub(super) fn of<E>(
        grid: &Grid,
        reach: &DirectReach,
        mut check: impl FnMut(Progress) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (corners, mut edges, mut diagonal_steps) = (&reach.corners, Vec::new(), 0);
        let mut starts = vec![0; corners.len() + 1];
        // Reach is mutual, so each corner looks only for those after it.
        for corner in 0..corners.len() as State {
            let from = corners.cell(corner);
            let (own_index, downwards) = (grid.index_of(from), 1 << 5 | 1 << 7);
            diagonal_steps += reach.scan(grid, from, downwards, |Sighting { index, .. }| {
                if index > own_index {
                    edges.push([corner, corners.number(index)]);
                }
            });
            check(Progress { diagonal_steps, edges: edges.len() })?;
        }

        edges.as_flattened().iter().for_each(|&end| starts[end as usize] += 1);
        (1..starts.len()).for_each(|corner| starts[corner] += starts[corner - 1]);
        let mut neighbours = vec![0; 2 * edges.len()];
        for [from, to] in edges.into_iter().flat_map(|[one, other]| [[one, other], [other, one]]) {
            starts[from as usize] -= 1;
            neighbours[starts[from as usize] as usize] = to;
        }
        Ok(Self { starts, neighbours })
    }

    #[inline(always)]
    pub(super) fn neighbours(&self, corner: State) -> &[State] {
        &self.neighbours[self.starts[corner as usize] as usize..self.starts[corner as usize + 1] as usize]
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.neighbours[..])
    }
}
