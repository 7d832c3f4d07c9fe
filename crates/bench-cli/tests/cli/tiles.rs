//! `tiles`: its files, and verdicts and budgets where the states are too many for a proof.

use std::fs;

use gridrace::puzzles::tiles::{TileBoard, TileSpace, Tiles};
use gridrace::{Cost, Heuristic, Registry, Space, State};

use crate::plugged_in;
use crate::sandbox::{Ran, Sandbox, list};

/// Its answer is 30.
const BOARD: &str = "4 4\n 6  5  8  1\n 4 11  7  3\n 0 12 10  2\n13  9 14 15\n";
/// No search without tables could hold its states.
const FAR: &str = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 1 6\n";

fn with_board() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("board.in", BOARD);
    sandbox
}

#[test]
fn every_usual_form_gives_the_same_board() {
    let forms = [
        "3 3\n1 4 2\n3 0 5\n6 7 8\n",
        "3 3\r\n1 4 2 3 0 5 6 7 8",
        "1 4 2 3 0 5 6 7 8\n",
        "\u{feff}  17\t1 4 2 3 0 5 6 7 8 \n\n",
        "17. 1 4 2 3 0 5 6 7 8 # an easy one\n",
        "The 8-puzzle\n[1, 4, 2, 3, 0, 5, 6, 7, 8]\n",
        "board;a;b;c;d;e;f;g;h;i\n1;1;4;2;3;0;5;6;7;8\n",
    ];
    for form in forms {
        assert_eq!(Sandbox::new().feed("solve --moves", form).exits(0).stdout, "2 U L\n", "{form:?}");
    }
}

#[test]
fn a_bad_board_is_refused_with_its_place() {
    let cases = [
        ("3 3\n1 4 2\n3 0 5\n6 7 7\n", "line 4, column 5, board 1: a second 7"),
        ("1 4 2 3 9 5 6 7 8\n", "line 1, column 9, board 1: there is no tile 9"),
        ("3 3\n1 4 2\n3 0\n6 7 8\n", "line 3, column 1, board 1: expected a row of 3 numbers, found 2"),
        ("3 3\n1 4 2\n", "the file ends after 1 of this board's 3 rows"),
        ("6 6\n", "each side must be from 2 to 5"),
        ("1 4 2 3 0 5 6 7\n", "found a line of 8 numbers"),
        ("l 4 2 3 0 5 6 7 8\n1 4 2 3 0 5 6 7 8\n", "expected a whole number, found `l`"),
        ("2 2\n0 1\n2 99999\n", "there is no tile 99999"),
        ("", "the file has no board"),
    ];
    for (text, message) in cases {
        Sandbox::new().feed("solve --puzzle tiles", text).exits(2).says(message);
    }
}

#[test]
fn the_flags_change_the_goal_and_the_costs() {
    let solve = |flags: &str| {
        Sandbox::new().feed(&format!("solve --moves {flags}"), "2 3\n1 2 3\n0 4 5\n").exits(0).stdout
    };
    assert_eq!(solve("--goal blank-last"), "2 R R\n");
    assert_eq!(solve("--goal blank-last --tile-cost heavy"), "9 R R\n");
    assert_eq!(
        Sandbox::new().feed("solve", "0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15").exits(0).stdout,
        "unsolvable\n"
    );
}

#[test]
fn generated_boards_are_solvable_unless_the_user_says() {
    let sandbox = Sandbox::new();
    let answers = |generate: &str, rules: &str| {
        let boards =
            sandbox.run(&format!("gen --puzzle tiles --count 20 {generate} {rules}")).exits(0).stdout;
        sandbox.feed(&format!("solve --engine astar {rules}"), boards).exits(0).stdout
    };
    for rules in ["", "--goal blank-last"] {
        assert!(!answers("--size 2x4,3x2", rules).contains("unsolvable"));
        assert_eq!(answers("--size 5 --unsolvable", rules), "unsolvable\n".repeat(20));
        assert_eq!(answers("--size 5 --family walk --walk-length 5", rules), "5\n".repeat(20));
    }
    sandbox
        .run("gen --puzzle tiles --family uniform --walk-length 5")
        .exits(2)
        .says("takes no --walk-length");
}

#[test]
fn it_runs_only_when_named() {
    let puzzles = |flags: &str| {
        let summary =
            Sandbox::new().run(&format!("check --size 3 --count 2 --format json {flags}")).exits(0).json();
        list(&summary["engines"]).iter().filter(|row| row["puzzle"] == "tiles").count()
    };
    assert_eq!(puzzles("--engine astar"), 0);
    assert_eq!(puzzles("--engine astar --family walk"), 1);
    assert_eq!(puzzles("--engine idastar:linear-conflict"), 1);
    assert!(!Sandbox::with_sample().run("check sample.in --engine all").exits(0).stdout.contains("idastar"));
    assert_eq!(Sandbox::with_sample().run("solve sample.in --engine idastar").exits(0).stdout, "16\n");
}

#[test]
fn the_verdict_says_where_the_optimum_comes_from() {
    let sandbox = with_board();
    let last_line = |command: &str| {
        let text = sandbox.run(command).exits(0).stdout;
        assert!(!text.contains("proved"), "{text}");
        text.lines().last().unwrap().to_owned()
    };
    for verb in ["check board.in", "bench board.in --counts-only"] {
        assert!(
            last_line(&format!("{verb} --engine astar,idastar")).contains("from optimal engines that agree")
        );
        assert!(last_line(&format!("{verb} --engine wastar:w=5")).contains("from one built-in engine"));
    }
    let row = &sandbox.run("check board.in --engine wastar:w=5 --format json").json()["engines"][0];
    assert!(row["cost_ratio"].as_f64().unwrap() > 1.0);
    sandbox.run("check board.in --engine astar --prove").exits(2).says("too many states for a proof");
    sandbox
        .run(
            "check --family uniform --size 5 --count 1 --engine greedy --max-expanded 200000 --max-memory 80",
        )
        .exits(2)
        .says("the optimum of 1 of 1 board is not known");
    sandbox.write("board.ans", "30\n");
    assert!(last_line("bench board.in --counts-only --engine wastar").contains("held to the file's optimum"));
    sandbox
        .run("check --puzzle tiles --size 3 --count 1 --engine idastar:pdb --audit")
        .exits(0)
        .says("1 proved");
}

#[test]
fn a_wrong_answer_file_blames_no_engine() {
    for (answer, message) in
        [("32", "has a legal path of 30"), ("28", "the engines answer 30, and no proof says")]
    {
        for engine in ["astar", "wastar:w=1.01"] {
            let sandbox = with_board();
            let ran = sandbox
                .write("board.ans", answer)
                .run(&format!("check board.in --engine {engine} --format json"));
            let summary = ran.exits(1).says(message).json();
            assert_eq!(list(&summary["findings"]).len(), 1);
            assert_eq!(summary["engines"][0]["wrong"], 0);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_external_engine_is_held_to_the_optimum() {
    let check_in = |sandbox: Sandbox, answer: u32| {
        sandbox.write("engine.sh", format!("while read line; do read rows columns; for _ in $(seq $rows); do read row; done; echo {answer}; done"));
        sandbox.run("check board.in --engine astar --external 'mine=sh engine.sh'")
    };
    let (check, disputed) = (|answer| check_in(with_board(), answer), with_board());
    check(30).exits(0).says("from one built-in engine");
    check(28).exits(1).says("mine answers 28").says("2 2\n");
    check(32).exits(1).says("mine answers 32");
    // The file and the built-in engine differ, so agreeing with either is no fault.
    disputed.write("board.ans", "28");
    let text = check_in(disputed, 28).exits(1).stdout;
    assert!(text.contains("unsettled dispute") && !text.contains("mine answers"), "{text}");
}

/// It overestimates, on boards of more than 9 cells alone.
#[derive(Default)]
struct Inflated;

impl Heuristic<Tiles> for Inflated {
    fn load(&mut self, _: &Tiles, _: &TileBoard) {}

    fn to_goal(&self, space: &TileSpace, state: State) -> Cost {
        space.to_goal(state) * if space.graph().size().area() > 9 { 5 } else { 1 }
    }
}

#[test]
#[ignore = "it is the program that the next test runs"]
fn main() {
    plugged_in::main(|arguments| Registry::new().heuristic::<Tiles, Inflated>("inflated", "").run(arguments));
}

#[test]
fn a_built_in_search_under_a_plug_in_heuristic_is_no_authority() {
    let ran = plugged_in::run(
        "tiles::main",
        &with_board(),
        "mine check board.in --engine nbs:inflated --format json",
    );
    let summary = ran.exits(1).says("has a legal path of").json();
    let board = summary["findings"][0]["board"].as_str().unwrap();
    assert!(board.split_whitespace().count() < 2 + 16, "{board}");
}

#[cfg(unix)]
#[test]
fn two_builds_are_compared_on_a_board_with_no_proof() {
    let script = "own=$(command -v gridrace); gridrace compare --builds $own $own board.in --engine astar --seconds 1 --noise-floor 90";
    let text = with_board().shell(script).says("best OLD").stdout;
    assert!(!text.contains("unfinished"), "{text}");
}

#[test]
fn memory_is_a_budget() {
    let sandbox = Sandbox::new();
    sandbox.write("far.txt", FAR);
    let flags = "far.txt --engine astar --max-memory 5";
    assert_eq!(
        sandbox.run(&format!("solve {flags}")).exits(2).says("filled its 5.00 MB").stdout,
        "out of budget\n"
    );
    sandbox.run(&format!("check {flags}")).exits(2).says("as its 5.00 MB of memory filled, with ");
    sandbox.run(&format!("bench {flags}")).exits(2).says("out of budget").says(" expanded and ");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_is_a_budget_too() {
    let sandbox = Sandbox::new();
    sandbox.write("far.txt", FAR.repeat(2));
    let script = "ulimit -v 500000; gridrace check far.txt --threads 2 --engine astar,dijkstra,bae";
    sandbox.shell(script).exits(2).says("bae ran out of budget on 2 boards as its");
}

#[test]
fn tables_are_kept_and_a_damaged_one_is_built_again() {
    let sandbox = with_board();
    let solve = || {
        let mut command = sandbox.command("solve board.in --engine fifteen:tiles=5");
        let ran = Ran::of(command.env("XDG_CACHE_HOME", sandbox.path("cache"))).exits(0);
        assert_eq!(ran.stdout, "30\n");
        ran.stderr
    };
    assert_eq!(solve(), "");
    let files: Vec<_> =
        fs::read_dir(sandbox.path("cache/gridrace/tables")).unwrap().map(|own| own.unwrap().path()).collect();
    let (whole, modified) =
        (fs::read(&files[0]).unwrap(), || fs::metadata(&files[0]).unwrap().modified().unwrap());
    let built = modified();
    assert_eq!((solve(), modified()), (String::new(), built));

    let mut flipped = whole.clone();
    flipped[1000] ^= 1;
    for damaged in [flipped, whole[1..].to_vec(), [&whole[..], b"x"].concat(), fs::read(&files[1]).unwrap()] {
        fs::write(&files[0], damaged).unwrap();
        assert!(solve().contains("is damaged, so it is built again"));
        assert!(fs::read(&files[0]).unwrap() == whole);
    }
}

#[test]
fn a_picture_has_the_numbers_and_the_moves() {
    let sandbox = Sandbox::new();
    let text = sandbox.feed("show", "2 2\n1 3\n2 0\n").exits(0).stdout;
    assert_eq!(text, "tiles 2x2: cost 2 in 2 moves\n 1  3\n 2  .\n\nThe blank moves:\nU L\n");
    sandbox.feed("show --svg board.svg", "2 2\n1 3\n2 0\n").exits(0);
    assert!([">1<", ">2<", ">3<", ">U L<"].iter().all(|part| sandbox.read("board.svg").contains(part)));
}

#[test]
fn evolution_finds_the_hardest_small_board() {
    Sandbox::new().run("evolve --puzzle tiles --size 2x3 --steps 3000").exits(0).says("answer 21");
}
