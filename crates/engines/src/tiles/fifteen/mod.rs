//! The tuned engine for the 15-puzzle: a search on pattern databases, a batch of nodes at a time.
//!
//! Like IDA* it tries every path within a rising bound, and drops only the duplicates that a small table remembers.
//! But it keeps the nodes that a bound cut off, and the next iteration starts from those, the ones that look nearest
//! to the goal first. That repeats no work, and the last iteration, which is half of IDA*'s time, ends almost at once.
//! If the nodes grow too many to keep, later iterations start from the last set that fitted (Bu and Korf 2019).
//!
//! With large tables a board takes only some thousands of nodes, and nearly all the time would go to waiting for
//! memory. So the search works out the table index of every child of a batch, and only then reads the tables. Those
//! reads do not depend on each other, so they overlap.
//!
//! **It is exact** because some shortest path always passes through a kept node: a duplicate is dropped only if its
//! board was reached in as few moves. The sums of the tables are lower bounds, so an iteration that finds no goal shows
//! that there is none within its bound. Every path to the goal has the parity of the sums, so the bound rises by 2.

mod node;
mod recent;

use gridrace_core::puzzles::tiles::{TileBoard, TileSpace, Tiles};
use gridrace_core::{
    Answer, Direction, Engine, Observer, Outcome, Parameter, Preparation, Prepared, Puzzle, Run, Sink, Size,
    Space, Stop,
};

use super::orders::MOST_TILES;
use super::partition::Partition;
use node::{CELLS, FEWEST_TILES, Lookup, Node, SIDE, Tables};
use recent::RecentBoards;

/// The nodes that are expanded together.
const BATCH: usize = 32;
/// No node has more children.
const MOST_CHILDREN: usize = 4;
/// The most nodes that are kept for the next iteration. They take 12 MB.
const MOST_KEPT: usize = 1 << 18;

/// The fastest engine for 4x4 boards on which every move costs 1. `TILES` is the default for the most tiles in a pattern.
///
/// - **Time:** to prepare, that of a [`PatternDatabase`](super::PatternDatabase) of as many tiles.
/// - **Memory:** its tables, and up to about 50 MB of nodes.
pub struct Fifteen<const TILES: usize = MOST_TILES> {
    tiles: usize,
    tables: Option<Tables>,
    space: TileSpace,
    search: BatchSearch,
}

impl<const TILES: usize> Default for Fifteen<TILES> {
    fn default() -> Self {
        Self { tiles: TILES, tables: None, space: TileSpace::default(), search: BatchSearch::default() }
    }
}

#[derive(Default)]
struct BatchSearch {
    /// Some shortest path passes through one of these.
    frontier: Vec<Node>,
    /// The indices of the frontier, from the node that looks nearest to the goal.
    order: Vec<u32>,
    stack: Vec<Node>,
    /// What this iteration has cut off, until that is more than [`MOST_KEPT`].
    cut_off: Vec<Node>,
    recent: RecentBoards,
}

impl BatchSearch {
    /// The goal, by a shortest path from `root`. There must be one.
    fn run(&mut self, root: Node, tables: &Tables, run: &mut Run<impl Observer>) -> Result<Node, Stop> {
        self.cut_off.clear();
        self.cut_off.push(root);
        self.recent.forget();
        let mut bound = root.to_goal();
        loop {
            if self.cut_off.len() <= MOST_KEPT {
                self.advance_frontier();
            } else {
                // The last iteration is done again, so nothing that it met can stand in for a duplicate.
                self.recent.forget();
            }
            run.lower_bound(bound.into());
            if let Some(goal) = self.iterate(bound, tables, run)? {
                return Ok(goal);
            }
            bound += 2;
        }
    }

    /// Makes the nodes that were cut off the frontier, and sorts them by counting.
    fn advance_frontier(&mut self) {
        std::mem::swap(&mut self.frontier, &mut self.cut_off);
        self.cut_off.clear();
        let mut starts = [0; 257];
        self.frontier.iter().for_each(|node| starts[usize::from(node.both_sums()) + 1] += 1);
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        self.order.resize(self.frontier.len(), 0);
        for (index, node) in (0..).zip(&self.frontier) {
            let start = &mut starts[usize::from(node.both_sums())];
            self.order[*start] = index;
            *start += 1;
        }
    }

    /// The goal, if some path within `bound` reaches it.
    fn iterate(
        &mut self,
        bound: u8,
        tables: &Tables,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Node>, Stop> {
        let Self { frontier, order, stack, cut_off, recent } = self;
        let mut waiting = order.iter().map(|&index| frontier[index as usize]);
        let mut children = [Node::default(); BATCH * MOST_CHILDREN];
        let mut lookups = [[Lookup::NONE; 2]; BATCH * MOST_CHILDREN];
        stack.clear();
        loop {
            stack.extend(waiting.by_ref().take(BATCH.saturating_sub(stack.len())));
            if stack.is_empty() {
                return Ok(None);
            }
            let (first, mut count) = (stack.len().saturating_sub(BATCH), 0);
            for parent in stack.drain(first..) {
                if parent.to_goal() == 0 {
                    return Ok(Some(parent));
                }
                run.expand_many(1)?;
                for way in parent.ways() {
                    run.generate();
                    let child = parent.child(way);
                    children[count] = child;
                    count += usize::from(recent.is_new(child.board(), child.moves()));
                }
            }
            let children = &mut children[..count];
            tables.look_up(children, &mut lookups);
            keep(children, stack, |child| child.estimate() <= bound);
            if cut_off.len() <= MOST_KEPT {
                keep(children, cut_off, |child| child.estimate() > bound);
            }
        }
    }

    fn memory(&self) -> usize {
        let nodes = self.frontier.capacity() + self.stack.capacity() + self.cut_off.capacity();
        nodes * size_of::<Node>() + self.order.capacity() * size_of::<u32>() + self.recent.memory()
    }
}

/// Adds to `kept` the `nodes` that pass `test`. No branch could predict which, so their indices are listed without one.
#[inline]
fn keep(nodes: &[Node], kept: &mut Vec<Node>, test: impl Fn(&Node) -> bool) {
    let (mut passed, mut count) = ([0u8; BATCH * MOST_CHILDREN], 0);
    for (index, node) in (0..).zip(nodes) {
        passed[count % passed.len()] = index;
        count += usize::from(test(node));
    }
    kept.extend(passed[..count].iter().map(|&index| nodes[usize::from(index)]));
}

fn check_fit(rules: &Tiles, board: &TileBoard) -> Result<(), Stop> {
    match board.size() == Size::square(SIDE) && !rules.is_heavy {
        true => Ok(()),
        false => Err(Stop::declined("it is for 4x4 boards on which every move costs 1")),
    }
}

impl<const TILES: usize> Engine<Tiles> for Fifteen<TILES> {
    fn solve(
        &mut self,
        rules: &Tiles,
        board: &TileBoard,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Direction>>,
    ) -> Outcome {
        check_fit(rules, board)?;
        let Self { tables, space, search, .. } = self;
        let tables = tables.as_ref().ok_or_else(|| Stop::declined("its tables have not been prepared"))?;
        rules.load(board, space);
        if space.shape().is_solvable() == Some(false) {
            return Ok(Answer::Unsolvable);
        }
        let root = tables.root(&space.graph().tiles(space.packed(space.start()))[..CELLS]);
        let goal = search.run(root, tables, run)?;
        // The space turns a board whose blank ends last half round.
        let mut path = goal.path().map(|way| if rules.is_blank_last { way.opposite() } else { way });
        let _ = moves.map(|moves| path.try_for_each(moves));
        Ok(Answer::Solved(goal.moves().into()))
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "The most tiles in a pattern; fewer make smaller tables and a slower search";
        vec![Parameter::whole("tiles", help, &mut self.tiles, FEWEST_TILES..=MOST_TILES)]
    }

    fn prepare(&mut self, rules: &Tiles, goal: &TileBoard, run: &mut Run<impl Observer>) -> Preparation {
        check_fit(rules, goal)?;
        Partition::prepare(goal.size(), self.tiles, run)
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.tables = Some(Tables::new(prepared.table()));
    }

    fn memory(&self) -> usize {
        self.search.memory()
    }
}
