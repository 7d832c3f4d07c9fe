//! Your own engine: Fringe Search, raced on every puzzle.
//!
//! `cargo run --release --example fringe -- bench --engine astar,fringe`

use std::process::ExitCode;

use gridrace::engines::Labels;
use gridrace::{
    Answer, Cost, Observer, Outcome, PuzzleList, Registry, Run, Search, SearchList, Space, State,
};

/// A* with no priority queue. Like IDA* it goes depth first within a limit on cost plus bound, but it keeps
/// the states that the limit cut off, and starts from those when the limit rises.
#[derive(Default)]
struct Fringe {
    labels: Labels,
    now: Vec<Node>,
    later: Vec<Node>,
}

struct Node {
    state: State,
    cost: Cost,
    estimate: Cost,
}

impl Search for Fringe {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let Self { labels, now, later } = self;
        let start = space.start();
        labels.reset(space.shape().states(), path.is_some());
        labels.improve(start, 0, start);
        now.clear();
        later.clear();
        later.push(Node { state: start, cost: 0, estimate: space.to_goal(start) });

        while let Some(limit) = later.iter().map(|node| node.estimate).min() {
            now.extend(later.extract_if(.., |node| node.estimate == limit));
            while let Some(Node { state, cost, .. }) = now.pop() {
                run.pop();
                if !labels.is_current(state, cost) {
                    continue;
                }
                if space.is_goal(state) {
                    labels.trace(state, path);
                    return Ok(Answer::Solved(cost));
                }
                run.expand(space, state)?;
                space.successors(state, |space, next, edge| {
                    run.generate();
                    if labels.improve(next, cost + edge, state) {
                        let node = Node {
                            state: next,
                            cost: cost + edge,
                            estimate: cost + edge + space.to_goal(next),
                        };
                        if node.estimate <= limit {
                            now.push(node)
                        } else {
                            later.push(node)
                        }
                        run.push();
                    }
                });
            }
        }
        Ok(Answer::Unsolvable)
    }

    fn memory(&self) -> usize {
        self.labels.memory() + (self.now.capacity() + self.later.capacity()) * size_of::<Node>()
    }
}

fn registry() -> Registry<impl PuzzleList, impl SearchList> {
    Registry::new().search::<Fringe>("fringe", "Fringe Search: A* on two unsorted lists")
}

fn main() -> ExitCode {
    registry().main()
}

#[test]
fn fringe_conforms() {
    registry().conformance("fringe").unwrap();
}
