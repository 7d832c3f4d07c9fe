//! Your own puzzle with too many states to number: sort a stack of pancakes in the fewest flips of its top.
//!
//! `cargo run --release --example pancakes -- bench --puzzle pancakes --size 1x16 --engine astar,idastar,bae`

use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;

use gridrace::{generators::Family, text::*, *};

/// Each pancake's size, from the top down. On file it is a line with each of 1 to N, for an N below 64.
type Stack = Vec<u8>;

#[derive(Clone)]
struct Pancakes;

impl Puzzle for Pancakes {
    type Board = Stack;
    type Position = Stack;
    type Move = usize;
    type Space = Stored<Graph>;

    fn read(&self, input: Input) -> Boards<Stack> {
        let name = input.name().to_owned();
        let lines = (1..).zip(BufReader::new(input).lines().map(|line| line.unwrap_or("?".to_owned())));
        Box::new(lines.filter(|(_, line)| !line.trim().is_empty()).map(move |(number, line)| {
            let stack: Stack = line.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
            let is_valid = stack.len() < 64 && (1..=stack.len() as u8).all(|size| stack.contains(&size));
            is_valid.then(|| Entry::new(stack)).ok_or(ReadError::new(&name, number, 1, "give 1 to N, N < 64"))
        }))
    }
    fn write(&self, stack: &Stack, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", stack.iter().map(u8::to_string).collect::<Vec<_>>().join(" "))
    }
    fn size(&self, stack: &Stack) -> Size {
        Size::new(1, stack.len())
    }
    fn format_answer(&self, answer: Answer) -> String {
        answer.cost().map_or("unsolvable".to_owned(), |flips| flips.to_string())
    }
    fn start(&self, stack: &Stack) -> Stack {
        stack.clone()
    }
    fn moves(&self, _: &Stack, stack: &Stack, visit: impl FnMut(usize)) {
        (2..=stack.len()).for_each(visit);
    }
    fn apply(&self, _: &Stack, stack: &mut Stack, count: usize) -> Result<Cost, &'static str> {
        stack.get_mut(..count).map(<[u8]>::reverse).map(|()| 1).ok_or("the stack is not so tall")
    }
    fn is_solved(&self, _: &Stack, stack: &Stack) -> bool {
        stack.is_sorted()
    }
    fn load(&self, stack: &Stack, space: &mut Stored<Graph>) {
        space.load(Graph(stack.clone()));
    }
    fn spell(&self, space: &mut Stored<Graph>, path: &[State], moves: Sink<'_, usize>) -> ControlFlow<()> {
        let differ = |edge: &[State], at: usize| space.packed(edge[0])[at] != space.packed(edge[1])[at];
        path.windows(2).filter_map(|edge| (1..64).rfind(|count| differ(edge, count - 1))).try_for_each(moves)
    }
}

/// A state is a stack on top of larger pancakes that are in order. The first of those serves as the plate.
#[derive(Default)]
struct Graph(Stack);

impl PackedSpace for Graph {
    type Packed = [u8; 64];

    fn shape(&self) -> Shape {
        let orders = (1..=self.0.len()).fold(1, usize::saturating_mul);
        Shape::new(orders, 1..=1).with_predecessors().with_to_goal().with_from_start()
    }
    fn start(&self) -> [u8; 64] {
        std::array::from_fn(|place| self.0.get(place).copied().unwrap_or(place as u8 + 1))
    }
    fn is_goal(&self, state: [u8; 64]) -> bool {
        state.is_sorted()
    }
    fn successors(&self, state: [u8; 64], mut visit: impl FnMut([u8; 64], Cost)) {
        for count in 2..=self.0.len() {
            let mut next = state;
            next[..count].reverse();
            visit(next, 1);
        }
    }
    fn predecessors(&self, state: [u8; 64], visit: impl FnMut([u8; 64], Cost)) {
        self.successors(state, visit);
    }
    fn goals(&self, mut visit: impl FnMut([u8; 64])) {
        visit(std::array::from_fn(|place| place as u8 + 1));
    }
    /// The gap heuristic (Helmert 2010): a flip parts one pair of neighbours, so it closes at most one gap.
    fn to_goal(&self, state: [u8; 64]) -> Cost {
        state.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count() as Cost
    }
    fn from_start(&self, state: [u8; 64]) -> Cost {
        let mut places = [0; 65];
        (1..).zip(self.start()).for_each(|(place, size)| places[usize::from(size)] = place);
        self.to_goal(state.map(|size| places[usize::from(size)]))
    }
}

fn registry() -> Registry<impl PuzzleList> {
    let family = Family::new("uniform", "Any order", Size::square(1), |request, random| {
        let mut stack: Stack = (1..=request.size.width as u8).collect();
        random.shuffle(&mut stack);
        stack
    });
    let entry = PuzzleEntry::new("pancakes", "Sort a stack by flipping its top", Pancakes);
    Registry::new().puzzle(entry.sizes(Size::new(1, 16), 63).families([family]))
}

fn main() -> std::process::ExitCode {
    registry().main()
}

#[test]
fn the_graph_agrees_with_the_rules() {
    registry().conformance_on("pancakes", "idastar").unwrap();
}
