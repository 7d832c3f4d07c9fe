//! Grid maps: walk to any of eight neighbours, on land or in water. By default the rules are those of the Moving AI
//! benchmarks, which cut no corner and have no costs.

mod ground;
mod legal_steps;
mod legend;
mod lengths;
mod map;
mod map_reader;
mod map_search;
mod map_writer;
mod movement;
mod query;
mod resemblance;
mod rules;
mod scenario;
mod space;
mod step_lengths;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use ground::{CellCost, Ground, Terrain};
pub use legend::Legend;
pub use map::Map;
pub use movement::{Diagonals, Movement, StepCost};
pub use query::Query;
pub use rules::Step;
pub use space::OctileSpace;

use step_lengths::StepLengths;
use xxhash_rust::xxh3::xxh3_64;

use crate::text::{Boards, Input, ReadError};
use crate::{Answer, Cell, Cost, Puzzle, Sink, Size, State};

/// No path may be able to cost more, since a search from both ends adds up several costs.
const HIGHEST_PATH_COST: u128 = 1 << 61;

/// Shortest paths on grid maps, read from `.scen` files.
///
/// ```
/// use std::sync::Arc;
///
/// use gridrace_core::puzzles::octile::{Diagonals, Ground, Map, Movement, Octile, Query, Step};
/// use gridrace_core::{Answer, Cell, Puzzle, Size};
///
/// let costs = [["1", "2.5"], ["1", "1"]].map(|row| row.map(|cost| cost.parse().unwrap()));
/// let map = Map::from_fn(Size::square(2), |cell| Ground::Land(costs[cell.row][cell.column]));
/// let four = Movement { diagonals: Diagonals::None, ..Movement::default() };
/// let rules = Octile::default().with_movement(four)?.for_costs(costs.concat());
///
/// let (mut at, goal) = (Cell::new(0, 0), Cell::new(0, 1));
/// let (query, right) = (Query::new(Arc::new(map), at, goal).unwrap(), Step::between(at, goal));
/// let cost = rules.apply(&query, &mut at, right)?;
/// assert_eq!(rules.format_answer(Answer::Solved(cost)), "2.50000000");
/// # Ok::<(), &str>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Octile {
    /// The user's own map, or folder of maps.
    map: Option<PathBuf>,
    movement: Movement,
    legend: Legend,
    /// Every cell's cost must be a multiple of it.
    finest_cost: CellCost,
    /// The step lengths, if the diagonal is not the usual square root of 2.
    chosen_lengths: Option<StepLengths>,
    /// This field and those after it are computed by `with_units`. A step costs its length times the sum of some cells'
    /// costs, each counted in the finest cost.
    lengths: StepLengths,
    /// What the steps cost where every cell costs 1.
    plain: StepLengths,
    /// A hash of all that decides the edges of a map. It is 0 by default.
    key: u64,
}

impl Default for Octile {
    fn default() -> Self {
        let (movement, legend, lengths) = (Movement::default(), Legend::default(), StepLengths::default());
        let (map, chosen_lengths) = (None, None);
        Self {
            map,
            movement,
            legend,
            finest_cost: CellCost::ONE,
            chosen_lengths,
            lengths,
            plain: lengths,
            key: 0,
        }
    }
}

impl Octile {
    /// The most rows or columns of a map.
    pub const LONGEST_SIDE: usize = 4096;

    /// The cost of a step along a row or column: a length of 1.
    /// Under other rules than the default ones, costs are in other [units](Self::step_costs).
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
        Some(Self { chosen_lengths: Some(StepLengths::with_diagonal(length)?), ..self }.with_units())
    }

    /// These rules, and then the same with ever rougher values of the square root of 2, if they use it. Each leaves
    /// room for a higher [cost](Self::highest_cost) than the one before.
    #[doc(hidden)]
    pub fn with_rougher_roots(self) -> Vec<Self> {
        let has_root = self.chosen_lengths.is_none() && self.movement.diagonals != Diagonals::None;
        let roots = StepLengths::rougher_roots().filter(|_| has_root);
        let rougher = roots.map(|root| Self { chosen_lengths: Some(root), ..self.clone() }.with_units());
        std::iter::once(self.clone()).chain(rougher).collect()
    }

    /// Moves by `movement`, unless that makes no sense.
    pub fn with_movement(self, movement: Movement) -> Result<Self, &'static str> {
        if !movement.is_defined() {
            return Err("the step cost `area` cannot be used when corners may be cut");
        }
        if movement.diagonals == Diagonals::None && self.chosen_lengths.is_some() {
            return Err("with 4 neighbours no step is diagonal, so a diagonal length cannot be given");
        }
        Ok(Self { movement, ..self }.with_units())
    }

    /// Reads the letters of maps by `legend`. The lengths in a scenario then do not hold.
    pub fn with_terrain(self, legend: Legend) -> Self {
        let costs = legend.costs();
        Self { legend, ..self }.for_costs(costs)
    }

    /// Counts in units that are fine enough for cells of these `costs`. Whole costs never need it.
    pub fn for_costs(self, costs: impl IntoIterator<Item = CellCost>) -> Self {
        Self { finest_cost: costs.into_iter().fold(self.finest_cost, CellCost::common_divisor), ..self }
            .with_units()
    }

    fn with_units(self) -> Self {
        let is_four_connected = self.movement.diagonals == Diagonals::None;
        let lengths = if is_four_connected {
            StepLengths::FOUR_CONNECTED
        } else {
            self.chosen_lengths.unwrap_or_default()
        };
        let plain = lengths.times(self.movement.step_cost.terms() * self.in_units(CellCost::ONE));
        let hash = |movement: Movement, [lengths, plain]: [StepLengths; 2]| {
            let steps = [lengths.straight, plain.straight, plain.diagonal];
            xxh3_64(format!("{} {} {steps:?}", movement.diagonals as u8, movement.step_cost as u8).as_bytes())
        };
        let key = hash(self.movement, [lengths, plain]) ^ hash(Movement::default(), Default::default());
        Self { lengths, plain, key, ..self }
    }

    fn in_units(&self, cost: CellCost) -> Cost {
        (cost.thousandths() / self.finest_cost.thousandths()).into()
    }

    /// How it moves.
    pub fn movement(&self) -> Movement {
        self.movement
    }

    /// What the letters of its maps stand for.
    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    /// The length of a diagonal step, unless that is the square root of 2.
    pub fn chosen_diagonal(&self) -> Option<f64> {
        self.chosen_lengths.map(|own| own.diagonal as f64 / own.straight as f64)
    }

    /// Whether these are the rules that a scenario's lengths are for.
    pub fn is_usual(&self) -> bool {
        self.key == 0 && self.legend.is_empty()
    }

    /// The costs of a straight and of a diagonal step across cells that cost 1. Where there is no diagonal step, the
    /// second is that of two straight ones.
    #[inline]
    pub fn step_costs(&self) -> (Cost, Cost) {
        (self.plain.straight, self.plain.diagonal)
    }

    /// The highest cost of a cell with which no path across so many `cells` can overflow.
    pub fn highest_cost(&self, cells: usize) -> f64 {
        (HIGHEST_PATH_COST * 1000 / (cells.max(1) as u128 * u128::from(self.plain.diagonal))) as f64 / 1000.0
    }

    /// Says why the costs of `map` cannot be added up exactly, if they cannot. [Loading](Puzzle::load) such a map panics.
    pub fn check_costs(&self, map: &Map) -> Result<(), String> {
        if map
            .weights
            .as_ref()
            .is_some_and(|own| own.divisor.thousandths() % self.finest_cost.thousandths() != 0)
        {
            return Err("the map has a cost with decimals: name its letter in --terrain too".to_owned());
        }
        let ([_, costliest], cells) = (map.cost_range(), map.size().area());
        if u128::from(costliest.thousandths()) * cells as u128 * u128::from(self.plain.diagonal)
            > HIGHEST_PATH_COST * 1000
        {
            let highest = self.highest_cost(cells);
            let limit = format!(
                "on a map of {} no cell may cost more than {highest}, and one costs {costliest}",
                map.size()
            );
            return Err(format!(
                "a path's cost could overflow: {limit}; give --terrain lower costs, or fewer decimals"
            ));
        }
        Ok(())
    }

    /// Whether a file that starts with `head` is a map, and not a scenario.
    pub fn is_map(head: &[u8]) -> bool {
        resemblance::is_map(head)
    }

    /// Reads a `.map` file.
    pub fn read_map(&self, input: Input) -> Result<Map, ReadError> {
        map_reader::read(input, self)
    }

    /// `map` as a file that these rules read back, unless it has more costs than there are letters.
    pub fn map_text(&self, map: &Map) -> Option<String> {
        map_writer::text(map, &self.legend)
    }

    /// Whether `text` is a file of `map` with nothing unusual in it, which any reader would understand.
    pub fn is_plain_map_text(&self, text: &str, map: &Map) -> bool {
        map_writer::is_plain_file(text, map, &self.legend)
    }

    /// `query` as a scenario has it, if it has `answer`. Only the usual rules give it a length, and any gives it a bucket.
    pub fn published(&self, query: &Query, answer: Answer) -> Query {
        /// The Moving AI scenarios put lengths in buckets of this width.
        const BUCKET_WIDTH: Cost = 4;
        let has_length = answer != Answer::Unsolvable && self.is_usual() && !query.map.is_weighted();
        let length = if has_length { self.format_answer(answer) } else { "0".to_owned() };
        Query {
            bucket: answer.cost().unwrap_or(0) / (BUCKET_WIDTH * self.plain.straight),
            length,
            ..query.clone()
        }
    }

    /// A scenario's line for `query`, which names its map's `file`.
    pub fn scenario_line(query: &Query, file: &Path) -> String {
        scenario::line(query, file)
    }
}

impl Puzzle for Octile {
    type Board = Query;
    type Position = Cell;
    type Move = Step;
    type Space = OctileSpace;

    fn read(&self, input: Input) -> Boards<Query> {
        scenario::read(input, self.clone())
    }

    fn write(&self, query: &Query, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(scenario::line(query, &query.map.path).as_bytes())
    }

    fn identity(&self, Query { map, start, goal, .. }: &Query) -> Option<Vec<u8>> {
        let (Size { height, width }, digest) = (map.size(), map.digest);
        let ends = format!("{} {} {} {}", start.column, start.row, goal.column, goal.row);
        Some(format!("{digest:016x} {width} {height} {ends}").into_bytes())
    }

    #[inline]
    fn map_key(&self, query: &Query) -> Option<u64> {
        let Size { height, width } = query.map.size();
        Some(query.map.digest ^ self.key ^ ((height as u64) << 32 | width as u64))
    }

    fn without_query(&self, query: &Query) -> Option<Query> {
        Query::new(Arc::clone(&query.map), Cell::new(0, 0), Cell::new(0, 0))
    }

    fn opening(&self) -> &'static str {
        "version 1\n"
    }

    fn resemblance(&self, head: &[u8]) -> usize {
        resemblance::of(head)
    }

    fn size(&self, query: &Query) -> Size {
        query.map().size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        let length = |cost: Cost| format!("{:.8}", cost as f64 / self.plain.straight as f64);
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
        step.take(self, query.map(), position)
    }

    #[inline]
    fn is_solved(&self, query: &Query, position: &Cell) -> bool {
        *position == query.goal() && query.map().terrain(*position) != Terrain::Blocked
    }

    fn footprint(&self, position: &Cell, mut visit: impl FnMut(Cell)) {
        visit(*position);
    }

    fn load(&self, query: &Query, space: &mut OctileSpace) {
        space.load(self, query);
    }

    fn spell(&self, space: &mut OctileSpace, path: &[State], moves: Sink<'_, Step>) -> ControlFlow<()> {
        path.windows(2)
            .try_for_each(|edge| moves(Step::between(space.position(edge[0]), space.position(edge[1]))))
    }
}
