use std::io::Read;
use std::process::Stdio;

use crate::sandbox::{Sandbox, fixture};

const ENGINES: [&str; 7] = ["auto", "dijkstra", "zero-one", "bucket", "astar", "bidirectional", "bitboard"];
const CASES: [&str; 5] = [
    "samples/crate-sample-1",
    "samples/crate-sample-2",
    "samples/sliding-sample",
    "tests/cases/crate-small",
    "tests/cases/sliding-small",
];

#[test]
fn every_engine_prints_exactly_the_known_answers() {
    for case in CASES {
        for engine in ENGINES {
            let ran = Sandbox::new()
                .feed(&format!("solve --engine {engine}"), fixture(&format!("{case}.in")))
                .exits(0);
            assert_eq!(
                (ran.stdout, ran.stderr),
                (fixture(&format!("{case}.ans")), String::new()),
                "{case} {engine}"
            );
        }
    }
}

#[test]
fn answers_keep_their_order_on_any_number_of_threads() {
    let boards = fixture("tests/cases/crate-small.in").repeat(40);
    for threads in [1, 2, 7] {
        let ran = Sandbox::new().feed(&format!("solve --threads {threads}"), &boards).exits(0);
        assert!(ran.stdout == fixture("tests/cases/crate-small.ans").repeat(40), "{threads} threads");
    }
}

#[test]
fn moves_follow_the_answer() {
    assert_eq!(
        Sandbox::new().feed("solve --moves", "2 3\nS..\nE..\n1 2\nSE\n").stdout,
        "6 R D L\nimpossible\n"
    );
    let slides = Sandbox::new().feed("solve --moves", fixture("samples/sliding-sample.in")).exits(0).stdout;
    for line in slides.lines() {
        let answer: i64 = line.split(' ').next().unwrap().parse().unwrap();
        assert_eq!(line.split(' ').count() as i64, 1 + answer.max(0));
    }
}

#[test]
fn variants_change_the_answer() {
    let corridor = "1 4\nS..E\n";
    for (flags, answer) in
        [("", "impossible"), ("--allow-repeat", "4"), ("--allow-repeat --costs 1,7,1000", "1001")]
    {
        assert_eq!(Sandbox::new().feed(&format!("solve {flags}"), corridor).stdout.trim(), answer);
    }
    Sandbox::new().feed("solve --costs 1,2,1001", corridor).exits(2).says("0 to 1000");
    Sandbox::new().feed("solve --puzzle sliding --allow-repeat", corridor).exits(2).says("does not apply");
}

#[test]
fn answers_before_a_bad_board_are_printed() {
    let ran = Sandbox::new().feed("solve", "2 3\nS..\nE..\n2 3\nS.\nE..\n").exits(2);
    assert_eq!(ran.says("line 5, column 3, board 2: row 1 ends after 2").stdout, "6\n");
}

#[test]
fn a_budget_is_never_called_impossible() {
    let sandbox = Sandbox::new();
    for puzzle in ["crate", "sliding"] {
        let board = sandbox.run(&format!("gen --puzzle {puzzle} --family maze --size 120 --solvable")).stdout;
        for engine in ENGINES {
            for budget in ["--max-expanded 5", "--timeout 0.000000001"] {
                let ran = sandbox.feed(&format!("solve --engine {engine} {budget}"), &board).exits(2);
                assert_eq!(ran.stdout, "out of budget\n", "{puzzle} {engine} {budget}");
            }
        }
    }
}

#[test]
fn a_decline_and_a_mistyped_name_say_why() {
    let board = fixture("samples/crate-sample-1.in");
    Sandbox::new()
        .feed("solve --engine bitboard --costs 1,7,1000", &board)
        .exits(2)
        .says("bitboard declined");
    Sandbox::new().feed("solve --engine djikstra", &board).exits(2).says("did you mean `dijkstra`?");
    Sandbox::new().feed("solve --puzzle slide", &board).exits(2).says("did you mean `sliding`?");
    Sandbox::new().run("solve missing.in").exits(2).says("cannot open missing.in");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("many.in", "1 2\nSE\n".repeat(50_000));
    let mut child =
        sandbox.command("solve many.in").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
