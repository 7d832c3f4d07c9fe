//! Your own bounded search, with a parameter and a counter: XDP (Chen and Sturtevant 2019).
//!
//! `cargo run --release --example bounded -- bench --engine astar,wastar:w=2,xdp:w=2`

use std::process::ExitCode;

use gridrace::engines::{Heap, Labels};
use gridrace::{Answer, Cost, Guarantee, Observer, Outcome, Parameter, Registry, Run, Search, Space, State};

/// Like weighted A*, it stays within `w` of the optimal cost and never reopens a state. But it keeps its slack for
/// the end of the path.
struct Xdp {
    w: f64,
    labels: Labels,
    open: Heap<(State, Cost)>,
}

impl Default for Xdp {
    fn default() -> Self {
        Self { w: 1.5, labels: Labels::default(), open: Heap::default() }
    }
}

/// The paper's convex downward parabola. The bits of a positive number keep its order.
fn key(w: f64, g: Cost, h: Cost) -> Cost {
    let (g, h) = (g as f64, h as f64);
    (g + (2.0 * w - 1.0) * h + ((g - h).powi(2) + 4.0 * w * g * h).sqrt()).to_bits()
}

impl Search for Xdp {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let (Self { w, labels, open }, start) = (self, space.start());
        labels.reset_for(space.shape(), path.is_some(), run)?;
        labels.improve(start, 0, start);
        open.clear();
        open.push(0, (start, 0));

        while let Some((_, (state, g))) = open.pop() {
            if !labels.is_current(state, g) {
                run.count("stale", 1);
                continue;
            }
            if space.is_goal(state) {
                labels.trace(state, path);
                return Ok(Answer::Solved(g));
            }
            labels.close(state);
            run.expand(space, state)?;
            space.successors(state, |space, next, edge| {
                run.generate();
                if labels.improve(next, g + edge, state) {
                    open.push(key(*w, g + edge, space.to_goal(next)), (next, g + edge));
                }
            });
        }
        Ok(Answer::Unsolvable)
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::number("w", "The bound on the cost", &mut self.w, 1.0..=100.0)]
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::of_factor(self.w)
    }

    fn memory(&self) -> usize {
        self.labels.memory() + self.open.memory()
    }
}

fn main() -> ExitCode {
    Registry::new().search::<Xdp>("xdp", "Bounded search on a convex downward parabola").main()
}

#[test]
fn xdp_keeps_its_bound() {
    let registry = Registry::new().search::<Xdp>("xdp", "");
    registry.conformance("xdp").unwrap();
    registry.conformance_on("octile", "xdp:landmarks:w=1.05").unwrap();
}
