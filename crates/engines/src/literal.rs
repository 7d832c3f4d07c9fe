//! Brute force over the literal rules.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use gridrace_core::{Answer, Cost, Engine, Observer, Outcome, Puzzle, Run, Sink, Stop};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Tries every move of the statement at every position, cheapest first. It uses nothing of the state space,
/// which makes it the reference for the engines that do.
///
/// - **Needs:** a board within [`Puzzle::brute_force_limit`].
/// - **Time and memory:** a hash table entry for each whole position.
pub struct Literal<P: Puzzle> {
    /// Indices into `nodes`, found by their positions.
    numbers: HashTable<usize>,
    nodes: Vec<Node<P>>,
    heap: BinaryHeap<Reverse<(Cost, usize)>>,
}

struct Node<P: Puzzle> {
    position: P::Position,
    cost: Cost,
    /// The node before, and the move from it.
    parent: Option<(usize, P::Move)>,
}

impl<P: Puzzle> Default for Literal<P> {
    fn default() -> Self {
        Self { numbers: HashTable::new(), nodes: Vec::new(), heap: BinaryHeap::new() }
    }
}

impl<P: Puzzle> Literal<P> {
    #[inline(always)]
    fn relax(&mut self, node: Node<P>, run: &mut Run<impl Observer>) {
        let Self { numbers, nodes, heap } = self;
        let (cost, hash) = (node.cost, FxBuildHasher.hash_one(&node.position));
        let number = match numbers.find(hash, |&known| nodes[known].position == node.position) {
            Some(&known) if nodes[known].cost <= cost => return,
            Some(&known) => {
                nodes[known] = node;
                known
            }
            None => {
                nodes.push(node);
                let rehash = |&known: &usize| FxBuildHasher.hash_one(&nodes[known].position);
                *numbers.insert_unique(hash, nodes.len() - 1, rehash).get()
            }
        };
        heap.push(Reverse((cost, number)));
        run.push();
    }

    fn moves_to(&self, number: usize) -> impl Iterator<Item = P::Move> {
        let links =
            std::iter::successors(self.nodes[number].parent, |&(before, _)| self.nodes[before].parent);
        links.map(|(_, step)| step).collect::<Vec<_>>().into_iter().rev()
    }
}

impl<P: Puzzle> Engine<P> for Literal<P> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        let limit = puzzle.brute_force_limit();
        if puzzle.size(board).area() > limit {
            return Err(Stop::declined(format!("brute force stops at {limit} cells")));
        }
        self.numbers.clear();
        self.nodes.clear();
        self.heap.clear();
        self.relax(Node { position: puzzle.start(board), cost: 0, parent: None }, run);

        while let Some(Reverse((cost, number))) = self.heap.pop() {
            run.pop();
            if cost > self.nodes[number].cost {
                continue;
            }
            let here = self.nodes[number].position.clone();
            if puzzle.is_solved(board, &here) {
                let _ = moves.map(|moves| self.moves_to(number).try_for_each(moves));
                return Ok(Answer::Solved(cost));
            }
            run.expand_many(1)?;
            // Any of the tables may be about to double.
            if run.max_memory().is_some_and(|most| 2 * self.memory() as u64 > most) {
                return Err(run.out_of_memory());
            }
            if run.is_tracing() {
                puzzle.footprint(&here, |cell| run.trace(cell));
            }
            puzzle.moves(board, &here, |step| {
                let mut position = here.clone();
                if let Ok(move_cost) = puzzle.apply(board, &mut position, step) {
                    run.generate();
                    self.relax(Node { position, cost: cost + move_cost, parent: Some((number, step)) }, run);
                }
            });
        }
        Ok(Answer::Unsolvable)
    }

    fn memory(&self) -> usize {
        self.numbers.capacity() * size_of::<usize>()
            + self.nodes.capacity() * size_of::<Node<P>>()
            + self.heap.capacity() * size_of::<(Cost, usize)>()
    }
}
