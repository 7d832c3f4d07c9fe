//! Weighted A* (Pohl 1970).

use gridrace_core::{Answer, Cost, Guarantee, Observer, Outcome, Parameter, Run, Search, Space, State, Stop};

use super::best_first::{BYTES_PER_STATE_ON_HEAP, BestFirst, Priority};

const IF_NEEDED: &str = "auto";
const ALWAYS: &str = "yes";
const NEVER: &str = "no";

/// Expands states in order of g + w h, which finds a path within w times the optimal cost.
///
/// Under a consistent bound each state is expanded at no more than w times its true cost, so none need be reopened.
/// Under one that is only admissible the guarantee needs reopening.
///
/// - **Needs:** [`Space::to_goal`].
/// - **Time:** under a consistent bound, O(E log E) for the E edges that it looks at.
/// - **Memory:** a label for each state, and a heap entry for each improvement.
#[derive(Clone, Debug)]
pub struct WeightedAStar {
    weight: f64,
    reopen: &'static str,
    best_first: BestFirst,
}

impl Default for WeightedAStar {
    fn default() -> Self {
        Self { weight: 1.5, reopen: IF_NEEDED, best_first: BestFirst::default() }
    }
}

#[derive(Clone, Copy)]
struct WeightedSum {
    weight: f64,
    reopens: bool,
}

impl Priority for WeightedSum {
    /// A key rounded to a whole cost could lose a little on every edge, and so break the guarantee.
    #[inline]
    fn key(self, g: Cost, h: Cost) -> Cost {
        // A signed number converts in one instruction.
        let [g, h] = [g, h].map(|cost| cost.min(i64::MAX as Cost) as i64 as f64);
        (g + self.weight * h).to_bits()
    }

    #[inline]
    fn reopens(self) -> bool {
        self.reopens
    }
}

impl Search for WeightedAStar {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let reopens = self.reopen == ALWAYS || !space.shape().is_consistent();
        if reopens && self.reopen == NEVER {
            return Err(Stop::declined("it must reopen states under a heuristic that is only admissible"));
        }
        let priority = WeightedSum { weight: self.weight, reopens };
        if !priority.reopens {
            return self.best_first.search(priority, space, run, path);
        }
        // A reopened state may have shortened the path since the goal was labelled, so the path is measured.
        let mut own_path = Vec::new();
        let path = path.unwrap_or(&mut own_path);
        Ok(match self.best_first.search(priority, space, run, Some(path))? {
            Answer::Solved(_) => {
                Answer::Solved(path.windows(2).map(|step| edge_cost(space, step[0], step[1])).sum())
            }
            Answer::Unsolvable => Answer::Unsolvable,
        })
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "Whether a cheaper way to an expanded state reopens it; `auto` is only if the guarantee needs that";
        vec![
            Parameter::number("w", "The weight on the heuristic", &mut self.weight, 1.0..=1000.0),
            Parameter::choice("reopen", help, &mut self.reopen, &[IF_NEEDED, ALWAYS, NEVER]),
        ]
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::of_factor(self.weight)
    }

    fn bytes_per_state(&self) -> usize {
        BYTES_PER_STATE_ON_HEAP
    }

    fn needs_consistency(&self) -> bool {
        false
    }

    fn memory(&self) -> usize {
        self.best_first.memory()
    }
}

fn edge_cost(space: &mut impl Space, from: State, to: State) -> Cost {
    let mut cheapest = Cost::MAX;
    space.successors(from, |_, next, edge| {
        if next == to {
            cheapest = cheapest.min(edge);
        }
    });
    cheapest
}
