//! Your own heuristic: one for `sliding` that sees the obstacles. It runs as `astar:king-walk`.
//!
//! `cargo run --release --example heuristic -- check --puzzle sliding --exhaustive 4x4`

use std::collections::VecDeque;
use std::process::ExitCode;

use gridrace::puzzles::sliding::{Sliding, SlidingBoard, SlidingSpace};
use gridrace::{Cell, Cost, Direction, Heuristic, Registry, Space, State};

/// Every king step but the first takes at least this many moves.
const CHEAPEST_STEP: Cost = 7;
/// Stands for the steps from a square where the king can never reach the corner.
const CUT_OFF: Cost = 1 << 40;

/// The steps that the king would need if the pawns were not there.
#[derive(Default)]
struct KingWalk {
    steps: Vec<Vec<Cost>>,
}

impl Heuristic<Sliding> for KingWalk {
    fn load(&mut self, _: &Sliding, board: &SlidingBoard) {
        let (walls, size) = (board.walls(), board.walls().size());
        let fits = |king: Cell| {
            [(0, 0), (0, 1), (1, 0), (1, 1)]
                .iter()
                .all(|&(down, right)| walls.is_clear(king.offset(down, right)))
        };
        self.steps = vec![vec![CUT_OFF; size.width]; size.height];
        let mut queue = VecDeque::from([(Cell::new(0, 0), 0)]);
        while let Some((king, steps)) = queue.pop_front() {
            if fits(king) && self.steps[king.row][king.column] == CUT_OFF {
                self.steps[king.row][king.column] = steps;
                queue.extend(Direction::ALL.map(|way| (king.step(way), steps + 1)));
            }
        }
    }

    fn to_goal(&self, space: &SlidingSpace, state: State) -> Cost {
        let king = space.king(state);
        // At the start the open squares may already be in place, so the first step can cost as little as 1.
        let steps = if state == space.start() { 0 } else { self.steps[king.row][king.column] };
        space.to_goal(state).max(CHEAPEST_STEP * steps)
    }
}

fn registry() -> Registry {
    Registry::new().heuristic::<Sliding, KingWalk>("king-walk", "A* bounded by the king's own shortest walk")
}

fn main() -> ExitCode {
    registry().main()
}

#[test]
fn the_heuristic_conforms_and_is_consistent() {
    registry().conformance("astar:king-walk").unwrap();
    assert_eq!(
        registry().run("heuristic check --puzzle sliding --exhaustive 3x4".split(' ')),
        ExitCode::SUCCESS
    );
}
