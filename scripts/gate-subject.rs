//! What `gate-rates` compares: gridrace with one more engine, whose work the executable's name sets.

use std::process::ExitCode;

use gridrace::engines::Dijkstra;
use gridrace::{Observer, Outcome, Registry, Run, Search, Space, State};

/// Each search is this many percent of the usual work.
const STEP: usize = 5;

/// Dijkstra's search, 20 times over in an executable called `NAME-100`, and 22 times in `NAME-110`.
struct Repeated {
    dijkstra: Dijkstra,
    times: usize,
}

impl Default for Repeated {
    fn default() -> Self {
        let name = std::env::args().next().unwrap_or_default();
        let percent: Option<usize> = name.rsplit('-').next().and_then(|percent| percent.parse().ok());
        Self { dijkstra: Dijkstra::default(), times: percent.expect("the name ends in a percentage") / STEP }
    }
}

impl Search for Repeated {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        for _ in 1..self.times {
            std::hint::black_box(self.dijkstra.search(space, run, None))?;
        }
        self.dijkstra.search(space, run, path)
    }
}

fn main() -> ExitCode {
    Registry::new().search::<Repeated>("repeated", "Dijkstra, again and again").main()
}
