//! Your own puzzle: Bloxorz (POJ 3322). Tip a 2x1x1 block until it stands on the goal, in the fewest moves.
//!
//! `#` is no floor, `.` is floor, `E` is floor that cannot bear a standing block, `O` is the goal, and one or
//! two `X` are the block.
//!
//! `cargo run --release --example bloxorz -- bench --puzzle bloxorz`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;

use gridrace::generators::{Family, Random, Request};
use gridrace::puzzles::crate_chucking::Pose;
use gridrace::text::{self, Boards, Input};
use gridrace::{
    Answer, BitGrid, Cell, Cost, Direction, Flaw, GridBoard, GridFormat, Mark, Puzzle, PuzzleEntry,
    PuzzleList, Registry, Shape, Sink, Size, Sketch, Space, State,
};

#[derive(Clone)]
struct Board {
    sketch: Sketch,
    /// The cells under the two halves, in reading order. They are the same when the block stands.
    block: [Cell; 2],
    goal: Cell,
}

/// With this the board is read, written, shrunk, evolved and drawn.
impl GridBoard for Board {
    const FORMAT: GridFormat = GridFormat::new(
        b'.',
        b'#',
        &[Mark::new(b'E'), Mark::new(b'O').at_most(1), Mark::new(b'X').at_most(2)],
    )
    .with_longest_side(500)
    .closed_by_zeros();

    fn from_sketch(sketch: Sketch) -> Result<Self, Flaw> {
        let block = match sketch.marked(b'X').collect::<Vec<_>>()[..] {
            [] => return Err(Flaw::new("the board has no block `X`")),
            [cell] => [cell; 2],
            [first, second] if [first.offset(0, 1), first.offset(1, 0)].contains(&second) => [first, second],
            [.., last] => return Err(Flaw::at(last, "the block is one `X`, or two side by side")),
        };
        Ok(Self { block, goal: sketch.only(b'O', "goal")?, sketch })
    }

    fn sketch(&self) -> &Sketch {
        &self.sketch
    }
}

#[derive(Clone)]
struct Bloxorz;

impl Puzzle for Bloxorz {
    type Board = Board;
    type Position = [Cell; 2];
    type Move = Direction;
    type Space = Graph;

    fn read(&self, input: Input) -> Boards<Board> {
        text::read_grids(input)
    }

    fn write(&self, board: &Board, out: &mut dyn Write) -> io::Result<()> {
        text::write_grid(board, out)
    }

    fn closing(&self) -> &'static str {
        "0 0\n"
    }

    fn resemblance(&self, head: &[u8]) -> usize {
        Board::FORMAT.resemblance(head)
    }

    fn size(&self, board: &Board) -> Size {
        board.sketch.size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        answer.cost().map_or_else(|| "Impossible".to_owned(), |moves| moves.to_string())
    }

    fn start(&self, board: &Board) -> [Cell; 2] {
        board.block
    }

    fn moves(&self, _: &Board, _: &[Cell; 2], visit: impl FnMut(Direction)) {
        Direction::ALL.into_iter().for_each(visit);
    }

    fn apply(&self, board: &Board, block: &mut [Cell; 2], way: Direction) -> Result<Cost, &'static str> {
        *block = match *block {
            [a, b] if a == b => [a.step(way), a.step(way).step(way)],
            [a, b] if a.step(way) == b => [b.step(way); 2],
            [a, b] if b.step(way) == a => [a.step(way); 2],
            [a, b] => [a.step(way), b.step(way)],
        };
        block.sort();
        match *block {
            [a, b] if !board.sketch.walls().is_clear(a) || !board.sketch.walls().is_clear(b) => {
                Err("the block falls off")
            }
            [a, b] if a == b && board.sketch.mark_at(a) == Some(b'E') => Err("the floor breaks"),
            _ => Ok(1),
        }
    }

    fn is_solved(&self, board: &Board, block: &[Cell; 2]) -> bool {
        *block == [board.goal; 2]
    }

    fn footprint(&self, block: &[Cell; 2], visit: impl FnMut(Cell)) {
        block.iter().copied().for_each(visit);
    }

    fn load(&self, board: &Board, graph: &mut Graph) {
        let (walls, [first, second]) = (board.sketch.walls(), board.block);
        graph.size = walls.size();
        graph.is_legal.clear();
        for cell in graph.size.cells() {
            let halves = [cell, cell.offset(0, 1), cell.offset(1, 0)];
            graph.is_legal.extend(halves.map(|other| walls.is_clear(cell) && walls.is_clear(other)));
        }
        for weak in board.sketch.marked(b'E') {
            let standing = graph.state(weak, Pose::Standing);
            graph.is_legal[standing as usize] = false;
        }
        graph.start =
            graph.state(first, Pose::ALL[second.column - first.column + 2 * (second.row - first.row)]);
        graph.goal = board.goal;
    }

    fn spell(&self, graph: &mut Graph, path: &[State], moves: Sink<'_, Direction>) -> ControlFlow<()> {
        let way =
            |edge: &[State]| Direction::ALL.into_iter().find(|&way| graph.tip(edge[0], way) == Some(edge[1]));
        path.windows(2).filter_map(way).try_for_each(moves)
    }
}

/// Three states a cell, one for each pose.
#[derive(Default)]
struct Graph {
    size: Size,
    is_legal: Vec<bool>,
    start: State,
    goal: Cell,
}

impl Graph {
    fn state(&self, cell: Cell, pose: Pose) -> State {
        ((cell.row * self.size.width + cell.column) * 3 + pose as usize) as State
    }

    fn placement(&self, state: State) -> (Cell, Pose) {
        let cell = state as usize / 3;
        (Cell::new(cell / self.size.width, cell % self.size.width), Pose::ALL[state as usize % 3])
    }

    fn tip(&self, state: State, way: Direction) -> Option<State> {
        let (cell, pose) = self.placement(state);
        let (pose, rows, columns) = pose.tipped(way);
        let cell = Some(cell.offset(rows, columns)).filter(|&cell| self.size.contains(cell))?;
        Some(self.state(cell, pose)).filter(|&next| self.is_legal[next as usize])
    }
}

impl Space for Graph {
    fn shape(&self) -> Shape {
        Shape::new(self.is_legal.len(), 1..=1).with_predecessors().with_to_goal()
    }

    fn start(&self) -> State {
        self.start
    }

    fn is_goal(&self, state: State) -> bool {
        state == self.state(self.goal, Pose::Standing)
    }

    fn successors(&mut self, state: State, mut visit: impl FnMut(&Self, State, Cost)) {
        Direction::ALL
            .into_iter()
            .filter_map(|way| self.tip(state, way))
            .for_each(|next| visit(self, next, 1));
    }

    /// Every tip can be undone.
    fn predecessors(&mut self, state: State, visit: impl FnMut(&Self, State, Cost)) {
        self.successors(state, visit);
    }

    fn goals(&self, mut visit: impl FnMut(State)) {
        visit(self.state(self.goal, Pose::Standing));
    }

    /// A tip moves the block's centre by at most three half cells.
    fn to_goal(&self, state: State) -> Cost {
        let (cell, pose) = self.placement(state);
        let down = (2 * cell.row + usize::from(pose == Pose::AlongColumn)).abs_diff(2 * self.goal.row);
        let across = (2 * cell.column + usize::from(pose == Pose::AlongRow)).abs_diff(2 * self.goal.column);
        (down.div_ceil(3) + across.div_ceil(3)) as Cost
    }

    fn cell(&self, state: State) -> Option<Cell> {
        Some(self.placement(state).0)
    }
}

fn scattered(request: &Request, random: &mut Random) -> Board {
    let mut sketch =
        Sketch::new(BitGrid::from_fn(request.size, |_| random.chance(request.density.unwrap_or(0.1))));
    request.size.cells().filter(|_| random.chance(0.1)).for_each(|cell| sketch.mark(cell, b'E'));
    let mut cells: Vec<Cell> = request.size.cells().collect();
    random.shuffle(&mut cells);
    sketch.mark(cells[0], b'X');
    sketch.mark(cells[1], b'O');
    Board::from_sketch(sketch).expect("it has one block and one goal")
}

fn registry() -> Registry<impl PuzzleList> {
    let family =
        Family::new("random", "Holes and weak floor by chance", Size::new(1, 2), scattered).with_density();
    let entry = PuzzleEntry::new("bloxorz", "Tip a block until it stands on the goal", Bloxorz)
        .grid()
        .families([family]);
    Registry::new().puzzle(entry.sample("1 6\nXX.EEO\n1 6\nXXE..O\n0 0\n", "3 Impossible"))
}

fn main() -> ExitCode {
    registry().main()
}

#[test]
fn the_space_passes_its_audit_and_agrees_with_the_rules() {
    registry().conformance("bidirectional").unwrap();
    assert_eq!(
        registry().run("bloxorz check --puzzle bloxorz --size 8 --audit".split(' ')),
        ExitCode::SUCCESS
    );
}
