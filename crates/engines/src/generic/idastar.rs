//! Iterative-deepening A* (Korf 1985).

use std::ops::ControlFlow::{self, Break, Continue};

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Search, Space, State, Stop, Walk};

/// The search is recursive, and a thread's stack holds this many calls.
const MOST_MOVES: u32 = 2_000;

/// Searches depth first within a bound on g + h, and raises the bound to the least sum that it cut off.
///
/// It counts as the papers do: every child is generated, in every iteration, until the first goal. The move that
/// would undo the last is never tried.
///
/// - **Needs:** [`Space::to_goal`], which need only be admissible, and a path of at most 2,000 moves.
/// - **Time:** a visit for each path within the answer. Where many paths lead to one state, as on a map, that is
///   exponential.
/// - **Memory:** the current path. Moves are made in place if the space has a [walk](Space::walk) of its own.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct IdaStar;

struct Iteration<'a, W, O: Observer> {
    walk: W,
    run: &'a mut Run<O>,
    /// The least amount by which a child went past the bound.
    least_excess: Cost,
    /// Why the search ended: the part of the bound that a goal left over, or a stop.
    ending: Result<Cost, Stop>,
    /// From the goal back to the start.
    path: Option<&'a mut Vec<State>>,
}

impl<W: Walk, O: Observer> Iteration<'_, W, O> {
    /// Searches on from the current position, from which a path may cost `spare` and have `moves_left`.
    #[inline(never)]
    fn descend(&mut self, node: W::Node, spare: Cost, moves_left: u32) -> ControlFlow<()> {
        self.visit::<true>(node, spare, moves_left)
    }

    /// A call costs as much as a node, so each one covers two levels.
    #[inline(always)]
    fn visit<const IS_UPPER: bool>(
        &mut self,
        node: W::Node,
        spare: Cost,
        moves_left: u32,
    ) -> ControlFlow<()> {
        if self.walk.is_goal(node) {
            return self.end(node, Ok(spare));
        }
        if let Err(stop) = self.run.expand_many(1) {
            return self.end(node, Err(stop));
        }
        if moves_left == 0 {
            return self.end(node, Err(too_deep()));
        }
        for step in self.walk.moves(node) {
            self.run.generate();
            let (child, edge) = self.walk.child(node, step);
            let least = edge.saturating_add(self.walk.to_goal(child));
            if least > spare {
                self.least_excess = self.least_excess.min(least - spare);
                continue;
            }
            self.walk.make(node, step);
            let flow = match IS_UPPER {
                true => self.visit::<false>(child, spare - edge, moves_left - 1),
                false => self.descend(child, spare - edge, moves_left - 1),
            };
            self.walk.undo(node, step);
            if flow.is_break() {
                return self.add_to_path(node);
            }
        }
        Continue(())
    }

    #[cold]
    fn end(&mut self, node: W::Node, ending: Result<Cost, Stop>) -> ControlFlow<()> {
        self.ending = ending;
        self.add_to_path(node)
    }

    #[cold]
    fn add_to_path(&mut self, node: W::Node) -> ControlFlow<()> {
        self.path.iter_mut().for_each(|path| path.push(self.walk.state(node)));
        Break(())
    }
}

#[cold]
fn too_deep() -> Stop {
    Stop::declined(format!("it follows no path past {MOST_MOVES} moves"))
}

impl Search for IdaStar {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        if !space.shape().has_to_goal() {
            return Err(Stop::declined("the puzzle gives no lower bound to the goal"));
        }
        let mut search = Iteration { walk: space.walk(), run, least_excess: 0, ending: Ok(0), path };
        let start = search.walk.start();
        let mut bound = search.walk.to_goal(start);
        loop {
            search.run.lower_bound(bound);
            search.least_excess = Cost::MAX;
            if search.descend(start, bound, MOST_MOVES).is_break() {
                search.path.iter_mut().for_each(|path| path.reverse());
                return search.ending.map(|spare| Answer::Solved(bound - spare));
            }
            // With nothing cut off, every path has been tried.
            match bound.checked_add(search.least_excess).filter(|&next| next < Cost::MAX) {
                Some(next) => bound = next,
                None => return Ok(Answer::Unsolvable),
            }
        }
    }

    fn needs_consistency(&self) -> bool {
        false
    }

    fn bytes_per_state(&self) -> usize {
        size_of::<State>()
    }
}
