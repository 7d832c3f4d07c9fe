//! A program that runs the command line more than once.
#![cfg(unix)]

use std::process::{Command, ExitCode};

use gridrace::*;

use crate::plugged_in;
use crate::sandbox::Sandbox;

/// Presses Ctrl-C, and searches until that stops it.
#[derive(Default)]
struct Interrupts;

impl Search for Interrupts {
    fn search(
        &mut self,
        _: &mut impl Space,
        run: &mut Run<impl Observer>,
        _: Option<&mut Vec<State>>,
    ) -> Outcome {
        Command::new("sh").args(["-c", &format!("kill -INT {}", std::process::id())]).status().unwrap();
        loop {
            run.poll()?;
        }
    }
}

#[test]
#[ignore = "an entry point for other tests"]
fn plugged_in_main() {
    plugged_in::main(|arguments| {
        let registry = || Registry::new().search::<Interrupts>("interrupts", "");
        assert_eq!(registry().run("first check a.in --engine interrupts".split(' ')), ExitCode::from(130));
        if arguments == ["conformance"] {
            return registry().conformance("bucket").map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS);
        }
        registry().run(arguments)
    });
}

#[test]
fn an_interrupt_ends_only_its_own_run() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "2 3\nS..\nE..\n");
    let after_interrupt =
        |command_line| plugged_in::run("embedding::plugged_in_main", &sandbox, command_line);
    after_interrupt("second check a.in --engine astar")
        .exits(0)
        .says("Checked 1 board, 1 proved: no findings");
    after_interrupt("conformance").exits(0);
    // `solve` has nothing to keep, so Ctrl-C ends it as it would in a first run.
    assert!(
        !after_interrupt("second solve a.in --engine interrupts")
            .exits(130)
            .stdout
            .contains("out of budget\n")
    );
}
