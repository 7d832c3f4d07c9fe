use crate::sandbox::{Ran, Sandbox, fixture};

/// The last score and the first, from `GOAL LAST, from FIRST in N steps`.
fn scores(ran: &Ran) -> (f64, f64) {
    let words: Vec<&str> = ran.stderr.split([' ', ',']).collect();
    (words[1].parse().unwrap(), words[4].parse().unwrap())
}

#[test]
fn the_board_is_valid_and_has_the_answer_that_was_reported() {
    for puzzle in ["crate", "sliding"] {
        let sandbox = Sandbox::new();
        let ran = sandbox
            .run(&format!("evolve --puzzle {puzzle} --size 7x9 --steps 3000"))
            .exits(0)
            .says("3000 steps");
        let (last, first) = scores(&ran);
        assert!(last > first && ran.stdout.starts_with("7 9\n"), "{ran:?}");
        sandbox.feed("validate", &ran.stdout).exits(0);
        assert_eq!(sandbox.feed("solve --engine dijkstra", &ran.stdout).stdout, format!("{last}\n"));
    }
}

#[test]
fn steps_give_the_same_board_on_any_number_of_threads() {
    let board = |flags: &str| {
        let evolve = "evolve --puzzle crate --maximize ratio:astar/bidirectional --size 10 --steps 1000";
        Sandbox::new().run(&format!("{evolve} {flags}")).exits(0).stdout
    };
    assert_eq!(board("--threads 1"), board("--threads 3"));
    assert_ne!(board("--threads 1"), board("--threads 1 --seed 2"));
}

#[test]
fn boards_stay_solvable_unless_allowed_not_to() {
    let answer = |flags: &str| {
        let sandbox = Sandbox::new();
        let evolve = "evolve --puzzle crate --maximize ratio:dijkstra/bidirectional --size 12 --steps 500";
        sandbox.feed("solve", sandbox.run(&format!("{evolve} {flags}")).exits(0).stdout).exits(0).stdout
    };
    assert_ne!(answer(""), "impossible\n");
    assert_eq!(answer("--allow-unsolvable"), "impossible\n");
}

#[test]
fn it_starts_from_the_best_board_of_a_file() {
    let sandbox = Sandbox::with_sample();
    let ran = sandbox.feed("evolve --from - --steps 0", fixture("samples/sliding-sample.in")).exits(0);
    assert_eq!(scores(&ran), (6807.0, 6807.0));
    let expanded = |file: &str| {
        let report = sandbox.run(&format!("check {file} --engine dijkstra --format json")).exits(0).json();
        report["engines"][0]["expanded"].as_f64().unwrap()
    };
    let evolve = "evolve --from sample.in --maximize expanded:dijkstra";
    let ran = sandbox.run(&format!("{evolve} --steps 2000")).exits(0);
    sandbox.write("evolved.in", &ran.stdout);
    assert_eq!(scores(&ran), (expanded("evolved.in"), expanded("sample.in")));
    assert!(scores(&ran).0 > scores(&ran).1, "{ran:?}");
    let ran = sandbox.run(&format!("{evolve} --seconds 0.2")).exits(0);
    assert!(scores(&ran).0 >= scores(&ran).1);
    assert_eq!(ran.stdout.lines().next(), sandbox.read("sample.in").lines().next());
}

#[test]
fn what_cannot_be_done_is_a_usage_error() {
    for (flags, message) in [
        ("--puzzle crate --maximize speed", "`speed` is not a goal"),
        ("--puzzle crate --maximize ratio:astar", "`ratio:astar` is not a goal"),
        ("--puzzle crate --maximize expanded:astra", "did you mean `astar`"),
        ("--puzzle crate --size 1x2", "none can be solved"),
        ("--puzzle crate --size 5000", "past the limit"),
        ("--puzzle sliding --size 2", "the smallest size is 2x3"),
        ("--puzzle crate --size 30 --maximize expanded:astar --max-expanded 0", "astar: out of budget"),
        ("--puzzle crate --allow-unsolvable", "no answer to maximize"),
        ("--puzzle octile", "--out"),
        ("--puzzle crate --steps 1 --seconds 1", "cannot be used with"),
    ] {
        assert_eq!(Sandbox::new().run(&format!("evolve {flags}")).exits(2).says(message).stdout, "");
    }
}
