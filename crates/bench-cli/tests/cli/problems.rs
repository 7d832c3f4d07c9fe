//! A user's own problem: its file, `init`, and the commands that take `--problem`.
#![cfg(unix)]

use crate::sandbox::{Sandbox, UNHURRIED, fixture};

pub(crate) const SAMPLE: &str = "3 4 1\nS.o.\n.#o.\n.#oG\n";

/// The example `quarry`, with a `wrong.rs` that visits each cell once, however many charges are left.
pub(crate) fn quarry() -> Sandbox {
    let (sandbox, reference) = (Sandbox::new(), fixture("examples/problems/quarry/reference.rs"));
    let wrong = reference.replace("seen.insert(next)", "seen.insert((next.0, next.1))");
    assert_ne!(wrong, reference);
    sandbox.write("p.toml", fixture("examples/problems/quarry/problem.toml")).write("sample.in", SAMPLE);
    sandbox.write("reference.rs", reference).write("wrong.rs", wrong);
    sandbox
}

/// Puts `keys` at the top of the problem file.
pub(crate) fn add_keys(sandbox: &Sandbox, keys: &str) {
    sandbox.write("p.toml", format!("{keys}\n{}", sandbox.read("p.toml")));
}

pub(crate) fn edit(sandbox: &Sandbox, old: &str, new: &str) {
    let text = sandbox.read("p.toml");
    assert!(text.contains(old), "{text}");
    sandbox.write("p.toml", text.replace(old, new));
}

fn cells(input: &str) -> usize {
    input.lines().skip(1).map(str::len).sum()
}

#[test]
fn a_sample_and_one_edit_lead_to_a_shrunk_failure() {
    let sandbox = quarry();
    sandbox.run("init sample.in --out p.toml").exits(2).says("exists");
    sandbox.write("p.toml", sandbox.run("init sample.in").exits(0).stdout);
    edit(&sandbox, "reference.cpp", "reference.rs");
    let ran = sandbox
        .run(&format!("stress --problem p.toml {UNHURRIED} -- wrong.rs"))
        .exits(1)
        .says("as the truth");
    assert!(ran.stdout.lines().last().unwrap().starts_with("Failed: wrong answer"));
    let input = sandbox.read("gridrace-stress/failure.in");
    assert!(cells(&input) <= 30, "{input}");
    sandbox.run("validate --problem p.toml gridrace-stress").exits(0);
    assert_eq!(
        sandbox.feed("solve --problem p.toml", input).stdout,
        sandbox.read("gridrace-stress/failure.ans")
    );
    let replay = ran.stdout.lines().find_map(|line| line.split_once("gridrace stress ")).unwrap().1;
    let replayed = sandbox.run(&format!("stress --format json {replay}")).exits(1).json();
    assert_eq!((&replayed["verdict"], &replayed["reference"]), (&"failed".into(), &"reference.rs".into()));
}

#[test]
fn the_usual_commands_take_a_problem() {
    let sandbox = quarry();
    assert_eq!(sandbox.run("solve --problem p.toml sample.in").exits(0).stdout, "5\n");
    sandbox.run("show --problem p.toml sample.in").exits(0).says("o");
    sandbox
        .feed("validate --problem p.toml -", SAMPLE.replace("4 1", "4 11"))
        .exits(1)
        .says("outside 0 to 10");
    sandbox.feed("validate --problem p.toml -", SAMPLE.replace('S', "s")).exits(1);
    let evolved = sandbox.run("evolve --problem p.toml --size 4 --steps 20").exits(0).stdout;
    sandbox.feed("validate --problem p.toml -", evolved).exits(0);
    sandbox.run("bench --problem p.toml sample.in --samples 1 --program reference.rs --save a.json").exits(0);
    assert!(sandbox.read("a.json").contains("\"reference\": \"reference.rs\""));
    sandbox.run("compare --problem p.toml sample.in --programs reference.rs 'echo 4'").exits(1).says("`4`");
    sandbox.run("check --problem p.toml").exits(2).says("engine");
    sandbox.run("bench --problem p.toml").exits(2).says("--program");
}

#[test]
fn shrink_takes_a_failing_input_and_refuses_a_passing_one() {
    let sandbox = quarry();
    let rows = ["So..oG...\n".to_owned(), "....#####\n".repeat(9)].concat();
    sandbox.write("judge.in", format!("10 9 1\n{rows}"));
    sandbox
        .run("shrink sample.in --problem p.toml --out small.in -- wrong.rs")
        .exits(2)
        .says("does not fail");
    assert!(!sandbox.path("small.in").exists());
    let flags = format!("--problem p.toml {UNHURRIED}");
    sandbox.run(&format!("shrink judge.in {flags} --out small.in -- wrong.rs")).exits(0).says("Shrunk from");
    assert!(cells(&sandbox.read("small.in")) <= 12);
    sandbox.run(&format!("stress small.in {flags} -- wrong.rs")).exits(1);
}

#[test]
fn every_input_passes_the_validator_shrunk_ones_too() {
    let sandbox = quarry();
    add_keys(&sandbox, "validator = \"sh odd.sh\"");
    sandbox.write("odd.sh", "read h w k; [ $((w % 2)) = 1 ] && exit 42; exit 43");
    sandbox.write(
        "spy.sh",
        "read h w k; echo $w >>widths; [ $h -gt 3 ] && exit 9; { echo $h $w $k; cat; } | \"$@\"",
    );
    let solve = format!("{} solve --problem p.toml", shell_words::quote(crate::sandbox::GRIDRACE));
    sandbox.run(&format!("stress --problem p.toml {UNHURRIED} -- sh spy.sh {solve}")).exits(1).says("4x1");
    assert!(sandbox.read("widths").lines().all(|width| width.parse::<u32>().unwrap() % 2 == 1));
    sandbox.run("validate --problem p.toml sample.in").exits(1).says("validator");
}

#[test]
fn the_checker_judges_and_is_not_trusted_blindly() {
    let sandbox = quarry();
    add_keys(&sandbox, "checker = \"sh check.sh\"");
    let stress = |output: &str| {
        sandbox.run(&format!("stress sample.in --problem p.toml --seconds 2 -- echo {output}"))
    };
    sandbox.write("check.sh", "[ $(cat $2) -ge $(cat $3) ] || { echo too small; exit 1; }");
    stress("7").exits(0);
    stress("-2").exits(1).says("too small");
    sandbox.write("check.sh", "exit 1");
    stress("7").exits(1).says("rejects the reference's own output").says("says nothing of the program");
}

#[test]
fn a_failing_reference_is_never_the_programs_fault() {
    let sandbox = quarry();
    edit(&sandbox, "reference.rs", "sh -c 'exit 3'");
    let ran = sandbox.run(&format!("stress --problem p.toml {UNHURRIED} -- true"));
    ran.exits(1).says("crash of the reference").says("says nothing of the program");
}

#[test]
fn the_generators_boards_are_used() {
    let sandbox = quarry();
    add_keys(&sandbox, "generator = \"sh make.sh\"");
    sandbox.write("make.sh", "cat sample.in");
    assert_eq!(sandbox.run("gen --problem p.toml --family generator").exits(0).stdout, SAMPLE);
    let ran = sandbox.run(&format!("stress --problem p.toml --family generator {UNHURRIED} -- echo 4"));
    ran.exits(1).says("from `generator`");
    sandbox.write("make.sh", "echo 3 4");
    sandbox.run("gen --problem p.toml --family generator").exits(2).says("make.sh");
}

#[test]
fn a_mistake_in_the_file_names_its_line() {
    let mistakes = [
        ("unsolvable", "unsolveable", "line 4: ", "did you mean `unsolvable`"),
        ("K = [0, 10]", "K = [10, 0]", "line 8: ", "its least and then its most"),
        ("boards = \"one\"", "boards = \"countd\"", "line 9: ", "did you mean `counted`"),
        ("goal = \"G\"", "goal = \"S\"", "line 15: ", "used twice"),
        ("goal = \"G\"", "checker = \"c\"", "line 15: ", "above the first table"),
    ];
    for (old, new, line, cause) in mistakes {
        let sandbox = quarry();
        edit(&sandbox, old, new);
        sandbox.run("gen --problem p.toml").exits(2).says(line).says(cause);
    }
}

#[test]
fn the_search_for_time_ends_with_a_valid_input_past_the_limit() {
    let sandbox = quarry();
    sandbox.write("slow.sh", "read h w k; [ $k = 10 ] && [ $h = 6 ] && sleep 100; echo 0");
    let flags = "--problem p.toml --maximize time --size 6 --seconds 600 --time-limit 2 --out slow.in";
    sandbox.run(&format!("evolve {flags} -- sh slow.sh")).exits(0).says("past the limit");
    assert!(sandbox.read("slow.in").starts_with("6 6 10\n"));
    sandbox.run("validate --problem p.toml slow.in").exits(0);
    let evolve = |program: &str| {
        sandbox.run(&format!("evolve --puzzle sliding --maximize time --size 5 --steps 1 -- {program}"))
    };
    evolve("true").exits(1).says("printed nothing");
    evolve("echo 99").exits(1).says("the program is wrong");
    let ran = evolve(&crate::zoo::solution("sliding", "right")).exits(0);
    // Noise picks the winner, which may be of a family that makes smaller boards.
    sandbox.feed("validate", ran.says("typical random board").stdout).exits(0).says("valid, 30 boards");
}

#[test]
fn a_lettered_end_keeps_away_from_the_one_in_a_corner() {
    let sandbox = quarry();
    edit(&sandbox, "start = \"S\"\n", "");
    for seed in 1..=12 {
        let board = sandbox
            .run(&format!("gen --problem p.toml --family open --size 9 --seed {seed}"))
            .exits(0)
            .stdout;
        let mut rows = board.lines().skip(1).enumerate();
        let steps = rows.find_map(|(row, letters)| Some(row + letters.find('G')?)).unwrap();
        assert!(steps >= 8, "{board}");
    }
}

#[test]
fn answers_of_several_words_are_accepted_and_blame_the_right_board() {
    let sandbox = quarry();
    edit(&sandbox, "boards = \"one\"", "boards = \"counted\"");
    edit(&sandbox, "reference.rs", "sh cases.sh");
    sandbox.write("cases.sh", "read count; for case in $(seq $count); do echo Case $case: INF; done");
    sandbox.write("two.in", "2\n1 2 0\nSG\n1 3 0\nS.G\n").write("two.ans", "Case 1: INF\nCase 2: INF\n");
    sandbox.run("bench two.in --problem p.toml --samples 1 --program 'sh cases.sh'").exits(0);
    sandbox.write("wrong.sh", "sh cases.sh | sed 's/1: INF/1: 0/'");
    sandbox
        .run("bench two.in --problem p.toml --samples 1 --program 'sh wrong.sh'")
        .exits(1)
        .says("number 1 of");
}
