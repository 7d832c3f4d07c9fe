//! Large inputs under a limit on memory. `scripts/measure-scale` has the times.
#![cfg(target_os = "linux")]

use crate::sandbox::{Ran, Sandbox};

/// Runs `command` on an open board whose labels and parents take 400 MB, within 700 MB of address space.
fn within_little_memory(command: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", sandbox.run("gen --puzzle crate --family open --size 2048").stdout);
    sandbox.shell(&format!("ulimit -v 700000; gridrace {command} --threads 2"))
}

#[test]
fn an_engine_that_would_not_fit_declines_with_the_figure() {
    within_little_memory("check a.in")
        .exits(2)
        .says("bidirectional declined: it needs 80")
        .says("1 too large to prove");
    within_little_memory("show a.in --engine bidirectional --svg a.svg").exits(2).says("it needs 80");
    within_little_memory("solve a.in --engine bidirectional").exits(2).says("it needs 40");
}

#[test]
fn work_that_would_not_fit_is_refused_at_once() {
    within_little_memory("show a.in").exits(2).says("give --svg");
    for command in ["bench", "compare --programs true true"] {
        within_little_memory(&format!("{command} --puzzle crate --family open --count 100000000"))
            .exits(2)
            .says("lower --count");
    }
}
