//! Moving AI grid maps: walk to any of eight neighbours, on land or in water, never cutting a corner.

mod board;
mod lengths;
mod map_reader;
mod map_search;
mod rules;
mod scenario;
mod space;
mod step_costs;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use board::{Map, Query, Terrain};
pub use rules::Step;
pub use space::OctileSpace;

use step_costs::StepCosts;

use crate::text::{Boards, Input};
use crate::{Answer, Cell, Cost, Puzzle, Sink, Size, State};

/// Shortest paths on Moving AI maps, read from `.scen` files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Octile {
    map: Option<PathBuf>,
    costs: StepCosts,
}

impl Octile {
    /// The cost of a step along a row or column: a length of 1.
    /// Under [`with_diagonal`](Self::with_diagonal), costs are in other units.
    pub const STRAIGHT: Cost = 38_613_965;

    /// The cost of a diagonal step. Its ratio to [`Self::STRAIGHT`] is a convergent of the square root of 2
    /// with a denominator above the length of any path, so whole numbers order all paths as the real root
    /// does.
    pub const DIAGONAL: Cost = 54_608_393;

    /// Uses the map at `path`, whichever map a scenario names. If `path` is a folder, maps are looked for in it.
    pub fn with_map(self, path: impl Into<PathBuf>) -> Self {
        Self { map: Some(path.into()), ..self }
    }

    /// Makes a diagonal step `length` long, if that is a decimal from 1 to 2 with at most 9 places. The lengths in
    /// a scenario then do not hold, and costs are in other [units](Self::step_costs).
    pub fn with_diagonal(self, length: &str) -> Option<Self> {
        Some(Self { costs: StepCosts::with_diagonal(length)?, ..self })
    }

    /// The costs of a straight and of a diagonal step under these rules.
    pub fn step_costs(&self) -> (Cost, Cost) {
        (self.costs.straight, self.costs.diagonal)
    }

    /// A scenario's line for `query`, which names the file `map`. It has the length of `answer` if that is one under the
    /// usual rules, and otherwise the length that it was read with, or 0.
    pub fn scenario_line(&self, query: &Query, map: &Path, answer: Option<Answer>) -> String {
        /// The Moving AI scenarios put lengths in buckets of this width.
        const BUCKET: Cost = 4 * Octile::STRAIGHT;
        match answer.and_then(Answer::cost).filter(|_| self.costs == StepCosts::default()) {
            Some(cost) => {
                scenario::line(query, map, cost / BUCKET, &self.format_answer(Answer::Solved(cost)))
            }
            None => scenario::line(query, map, query.bucket, &query.length),
        }
    }
}

impl Puzzle for Octile {
    type Board = Query;
    type Position = Cell;
    type Move = Step;
    type Space = OctileSpace;

    fn read(&self, input: Input) -> Boards<Query> {
        scenario::read(input, self.map.clone(), self.costs == StepCosts::default())
    }

    fn write(&self, query: &Query, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.scenario_line(query, &query.map.path, None).as_bytes())
    }

    fn identity(&self, Query { map, start, goal, .. }: &Query) -> Option<Vec<u8>> {
        let (Size { height, width }, digest) = (map.size(), map.digest);
        let ends = format!("{} {} {} {}", start.column, start.row, goal.column, goal.row);
        Some(format!("{digest:016x} {width} {height} {ends}").into_bytes())
    }

    #[inline]
    fn map_key(&self, query: &Query) -> Option<u64> {
        let Size { height, width } = query.map.size();
        Some(query.map.digest ^ ((height as u64) << 32 | width as u64))
    }

    fn without_query(&self, query: &Query) -> Option<Query> {
        Query::new(Arc::clone(&query.map), Cell::new(0, 0), Cell::new(0, 0))
    }

    fn opening(&self) -> &'static str {
        "version 1\n"
    }

    /// Maps and the benchmarks' other formats are recognized too, so that the reader can name them.
    fn resemblance(&self, head: &[u8]) -> usize {
        let text = String::from_utf8_lossy(head).to_lowercase();
        let all_lines = || text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let lines: Vec<&str> = all_lines().take(3).collect();
        let has_version = lines.iter().any(|line| line.starts_with("version"));
        let is_query =
            |line: &str| line.split_whitespace().count() >= 9 && (has_version || line.contains(".map"));
        let heading = lines.iter().position(|line| line.starts_with("version") || line.starts_with("voxel"));
        // A grid may have such a title too, but then its height, its width and its letters follow.
        let is_other_format = heading.is_some_and(|heading| {
            let words = all_lines().skip(heading + 1).flat_map(str::split_whitespace);
            !words.map(|word| word.starts_with(char::is_numeric)).take(3).eq([true, true, false])
        });
        let is_map = lines.iter().zip(lines.iter().skip(1)).any(|(line, next)| {
            line.starts_with("type") && (next.starts_with("height") || next.starts_with("width"))
        });
        if is_other_format
            || is_map
            || lines.iter().any(|line| is_query(line) || line.starts_with("type octile"))
        {
            head.len()
        } else {
            usize::from(has_version)
        }
    }

    fn size(&self, query: &Query) -> Size {
        query.map().size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        let length = |cost: Cost| format!("{:.8}", cost as f64 / self.costs.straight as f64);
        answer.cost().map_or_else(|| "unreachable".to_owned(), length)
    }

    fn start(&self, query: &Query) -> Cell {
        query.start()
    }

    fn moves(&self, _: &Query, _: &Cell, visit: impl FnMut(Step)) {
        Step::ALL.into_iter().for_each(visit);
    }

    #[inline]
    fn apply(&self, query: &Query, position: &mut Cell, step: Step) -> Result<Cost, &'static str> {
        step.take(query.map(), self.costs, position)
    }

    #[inline]
    fn is_solved(&self, query: &Query, position: &Cell) -> bool {
        *position == query.goal() && query.map().terrain(*position) != Terrain::Blocked
    }

    fn footprint(&self, position: &Cell, mut visit: impl FnMut(Cell)) {
        visit(*position);
    }

    fn load(&self, query: &Query, space: &mut OctileSpace) {
        space.load(query, self.costs);
    }

    fn spell(&self, space: &mut OctileSpace, path: &[State], moves: Sink<'_, Step>) -> ControlFlow<()> {
        path.windows(2)
            .try_for_each(|edge| moves(Step::between(space.position(edge[0]), space.position(edge[1]))))
    }
}
