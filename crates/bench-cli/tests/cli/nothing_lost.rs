//! Inputs, results and evidence survive awkward paths, signals and other runs.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Ran, Sandbox};

const BOARD: &str = "2 3\nS..\nE..\n";
const BENCH: &str = "gridrace bench a.in --engine astar --samples 1";

fn with_board() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", BOARD);
    sandbox
}

fn rerun_command(ran: &Ran) -> &str {
    let (_, rest) = ran.stdout.split_once("Replay:\n").or(ran.stdout.split_once("reproduce:")).unwrap();
    rest.lines().next().unwrap()
}

#[test]
fn no_input_is_overwritten_under_any_name() {
    let sandbox = with_board();
    sandbox.write("a.ans", "6\n").write("right", "echo 6");
    sandbox
        .write("a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n")
        .write("a.scen", "version 1\n0 a.map 2 1 0 0 1 0 1\n");
    sandbox
        .shell(&format!("ln -s a.in soft; ln a.in hard; mkdir d; {BENCH} --shard 1/1 --save 1.json"))
        .exits(0);
    let commands = [
        (format!("{BENCH} --save"), &["a.in", "./d/../a.in", "soft", "hard", "a.ans"][..]),
        (format!("{BENCH} --program 'sh right' --save"), &["right"]),
        (format!("{BENCH} --program 'sh -c \"sh right;true\"' --save"), &["right"]),
        (format!("{BENCH} >>a.in --save"), &["a.in"]),
        ("gridrace bench - <a.in --save".to_owned(), &["a.in"]),
        ("gridrace bench a.scen --save".to_owned(), &["a.map"]),
        ("gridrace show a.scen --svg".to_owned(), &["a.map", "a.scen"]),
        ("gridrace show a.in --svg".to_owned(), &["hard", "a.ans"]),
        ("gridrace merge 1.json --save".to_owned(), &["1.json"]),
        ("gridrace report - <1.json --out".to_owned(), &["1.json"]),
    ];
    for (command, targets) in commands {
        for target in targets {
            let before = sandbox.read(target);
            let ran = sandbox.shell(&format!("{command} {target}")).exits(2).says("is an input");
            assert_eq!((sandbox.read(target), ran.stdout), (before, String::new()), "{command}");
        }
    }
}

#[test]
fn a_link_is_written_through_and_the_mode_is_kept() {
    let sandbox = with_board();
    sandbox
        .write("d/real.json", "")
        .shell("chmod 640 d/real.json; ln -s real.json d/link; ln -s d/new.json dangling; ln -s loop loop");
    for (link, real) in [("d/link", "d/real.json"), ("dangling", "d/new.json")] {
        sandbox.shell(&format!("{BENCH} --save {link}")).exits(0);
        assert!(sandbox.path(link).is_symlink() && sandbox.read(real).contains("samples_ns"));
    }
    assert_eq!(fs::metadata(sandbox.path("d/real.json")).unwrap().permissions().mode() & 0o777, 0o640);
    sandbox.shell(&format!("{BENCH} --save loop")).exits(2).says("cannot write");
}

#[test]
fn standard_output_takes_a_file_and_nothing_else() {
    let sandbox = with_board();
    for rest in
        ["-", "/dev/stdout", "- --format json", "/dev/stdout >x; cat x", "/dev/fd/3 3>y >/dev/null; cat y"]
    {
        assert_eq!(sandbox.shell(&format!("{BENCH} --save {rest}")).exits(0).json()["format"], 1);
    }
    assert!(sandbox.run("show a.in --svg -").says("cost 6").stdout.ends_with("</svg>\n"));
    assert!(sandbox.run("report x --out -").stdout.starts_with("<!DOCTYPE"));
    for command in [
        "gen --puzzle crate --out -",
        "suite --puzzle crate --out -",
        "report x --svg -",
        "stress a.in --out - -- true",
    ] {
        sandbox.run(command).exits(2);
    }
    assert!(!sandbox.path("-").exists());
}

#[test]
fn two_signals_in_a_row_are_one_request_and_an_ignored_one_stays_ignored() {
    let bench = |start: &str, signals: &str| {
        let sandbox = with_board();
        sandbox.write("b.in", "1 2\nSE\n");
        // The program signals on the second workload, so the first is finished by then.
        sandbox.write("stop", format!("if grep -q SE; then {signals}; echo impossible; else echo 6; fi"));
        let ran = sandbox
            .shell(&format!("echo $$ >pid; {start} exec {BENCH} b.in --program 'sh stop' --save out.json"));
        (ran.code, sandbox.read_json("out.json")["partial"].clone())
    };
    assert_eq!(bench("", "kill -TERM $(cat pid); kill -INT $(cat pid); sleep 60"), (130, true.into()));
    assert_eq!(bench("trap '' HUP;", "kill -HUP $(cat pid); sleep 0.2"), (0, false.into()));
}

#[test]
fn a_suite_that_is_killed_leaves_nothing() {
    for signal in ["INT", "KILL"] {
        let sandbox = Sandbox::without_compiler();
        sandbox.write(
            "suite",
            format!(
                "exec gridrace suite --puzzle sliding --out p --wrong \"sh -c 'kill -{signal} $$; sleep 60'\""
            ),
        );
        sandbox.shell("sh suite; rm suite");
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0, "{signal}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_standard_error_that_cannot_be_written_changes_no_exit_code() {
    let sandbox = with_board();
    for command in [
        "solve nosuch.in",
        "evolve --from a.in --steps 5",
        "check --exhaustive 1x3",
        "solve a.in --engine astar --max-expanded 0",
    ] {
        let usual = sandbox.run(command);
        assert!(!usual.stderr.is_empty(), "{command}");
        assert_eq!(
            sandbox.shell(&format!("gridrace {command} 2>/dev/full")).exits(usual.code).stdout,
            usual.stdout
        );
    }
}

#[test]
fn stress_keeps_its_finding_when_its_folder_is_gone() {
    let sandbox = with_board();
    sandbox.write("spoil", "rm -rf out; touch out; echo 7");
    let ran =
        sandbox.shell("mkdir tmp; TMPDIR=$PWD/tmp gridrace stress a.in --threads 1 --out out -- sh spoil");
    let ran = ran.exits(1).says("warning: cannot make the folder").says("got `7`");
    assert_eq!(sandbox.read(rerun_command(&ran).split_whitespace().nth(2).unwrap()), "1 2\nSE\n");
}

#[test]
fn a_later_stress_run_leaves_the_evidence_of_an_earlier_one() {
    let sandbox = with_board();
    let first = sandbox.shell("gridrace stress a.in -- echo impossible").exits(1);
    sandbox.write("gridrace-stress/failure.in", "edited");
    sandbox.shell("gridrace stress a.in -- echo 6").exits(0);
    sandbox.shell("grep -q edited gridrace-stress/run-*/failure.in").exits(0);
    assert!(!sandbox.path("gridrace-stress/failure.in").exists());
    sandbox.shell("gridrace stress a.in -- echo 7").exits(1);
    sandbox.shell(rerun_command(&first)).exits(1).says("expected `6`, got `impossible`");
    assert_eq!(sandbox.read("gridrace-stress/failure.ans"), "impossible\n");
}

#[test]
fn force_keeps_edited_files_and_replaces_those_that_gridrace_wrote() {
    const STATEMENT: &str = "p/problem_statement/problem.en.tex";
    let sandbox = Sandbox::without_compiler();
    sandbox.run("suite --puzzle sliding --out p").exits(0);
    let statement = sandbox.read(STATEMENT);
    sandbox.write(STATEMENT, crate::sandbox::fixture("kattis/crate/problem.en.tex"));
    sandbox.run("suite --puzzle sliding --out p --force --memory-limit 200").exits(0);
    assert!(
        sandbox.read(STATEMENT) == statement && sandbox.read("p/problem.yaml").ends_with("memory: 191\n")
    );
    sandbox.write(STATEMENT, "My own words");
    sandbox.run("suite --puzzle sliding --out p --force").exits(0).says("kept problem_statement");
    assert_eq!(sandbox.read(STATEMENT), "My own words");
    let added = sandbox.read("p/data/secret/04-crowd.in");
    sandbox.run("suite --puzzle sliding --out p --force --seed 2 --add p/data/secret/04-crowd.in").exits(0);
    assert_eq!(sandbox.read("p/data/secret/04-crowd.in"), added);
}

#[test]
fn printed_commands_survive_awkward_names() {
    for name in ["-a b", "it's \"x\"", "{a,b}", "a\x1b[2J\tb\n"] {
        let sandbox = with_board();
        sandbox.write(&format!("{name}.sh"), "echo 7");

        let quote = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
        let (folder, script) = (quote(name), quote(&format!("./{name}.sh")));
        let stress = sandbox.shell(&format!("gridrace stress a.in --out={folder} -- sh {script}")).exits(1);
        sandbox.shell(rerun_command(&stress)).exits(1).says("got `7`");
        let bench = sandbox
            .shell(&format!("{BENCH} --out={folder} --program {}", quote(&format!("sh {script}"))))
            .exits(1);
        assert_eq!(sandbox.shell(rerun_command(&bench)).exits(0).stdout, "7\n", "{name:?}");
    }
}

#[test]
fn an_escape_in_a_file_name_never_reaches_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("d/\x1b[2J.in", BOARD.repeat(2)).write("d/\x1b[2J.ans", "6 6").write("e/\x1b[2J.in", "x");
    let commands = [
        "validate d",
        "solve e",
        "solve d --engine astar --max-expanded 0",
        "show d",
        "check d --allow-repeat",
        "show d/* d/*",
        "bench d --samples 1",
        "bench d --samples 1 --save - 2>&- | CLICOLOR_FORCE=1 gridrace report - --out -",
        "bench d --samples 1 --format csv",
        "stress d --out d/$'\\e[2J' -- echo 7",
    ];
    for command in commands {
        // This makes the output what a terminal would get.
        let ran = sandbox.shell(&format!("CLICOLOR_FORCE=1 gridrace {command} 2>&1"));
        assert!(ran.stdout.contains('/') && !ran.stdout.contains("\x1b[2J"), "{command}: {ran:?}");
    }
}

#[test]
fn a_finding_from_a_pipe_is_reproduced_from_its_saved_board() {
    let sandbox = Sandbox::new();
    sandbox.write("a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    let ran = sandbox.shell(r"printf 'version 1\n0 a.map 2 1 0 0 1 0 5\n' | gridrace check -").exits(1);
    sandbox.shell(rerun_command(&ran)).exits(1).says("is 5, but 1.00000000 is proved");
}

#[test]
fn gen_warns_of_an_answer_that_no_longer_fits_and_json_escapes_every_control() {
    let sandbox = Sandbox::new();
    let generate = |seed| {
        sandbox
            .run(&format!("gen --puzzle crate --family maze --size 9 --out d --force --seed {seed}"))
            .exits(0)
    };
    generate(1);
    sandbox.write("d/crate-maze-9x9-1.ans", "1");
    assert_eq!(generate(1).stderr, "");
    generate(2).says("is now the answer to another board");
    let ran = sandbox.write("\u{9b}.in", BOARD).run("bench \u{9b}.in --samples 1 --format json");
    assert!(!ran.stdout.contains('\u{9b}') && ran.json()["workloads"][0]["name"] == "\u{9b}.in");
}

#[test]
fn save_replaces_only_results() {
    let sandbox = Sandbox::with_sample();
    let bench = |file: &str| sandbox.run(&format!("bench sample.in --counts-only --shard 1/1 --save {file}"));
    sandbox.write("empty.json", "");
    for file in ["a.json", "a.json", "empty.json"] {
        bench(file).exits(0);
    }
    for text in ["print(16)\n", r#"{"format": 1, "name": "my settings"}"#] {
        sandbox.write("mine", text);
        bench("mine").exits(2).says("holds something other than results");
        sandbox.run("merge a.json --save mine").exits(2);
        assert_eq!(sandbox.read("mine"), text);
    }
}

#[test]
fn a_python_module_is_an_input() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("mine/sol.py", "print(7)\n");
    sandbox
        .run("shrink sample.in --program 'python3 -m mine.sol' --out mine/sol.py")
        .exits(2)
        .says("is an input");
}
