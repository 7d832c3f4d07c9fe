//! `bench --save` and `--resume`, with an engine that stops the run at a board of the test's choice.

use serde_json::Value;

use crate::sandbox::{Sandbox, list};

/// Answers queries along one row. At the query that the file `fate` names, it sends a signal to the process in `pid`,
/// once the results are on disk if the signal is KILL. It takes its time, so that a few queries make a slice.
const ENGINE: &str = r#"
import os, sys, time, helper
for line in sys.stdin:
    if line.startswith("map"):
        print("ready", flush=True)
        continue
    goal = int(line.split()[3])
    fate = open("fate").read().split() if os.path.exists("fate") else ["", ""]
    if fate[0] == str(goal):
        while fate[1] == "9" and not os.path.exists("race.json"):
            time.sleep(0.05)
        os.kill(int(open("pid").read()), int(fate[1]))
        time.sleep(0.5)
    time.sleep(float(os.environ.get("PAUSE", 0)))
    print(f"{goal + (goal == int(sys.argv[1])):.3f} expanded={goal}", flush=True)
"#;

/// Two scenarios on a corridor, whose queries have the goals 1 to 12 and 13 to 15.
fn corridor() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("engine.py", ENGINE)
        .write("helper.py", "")
        .write("sets/a.map", format!("type octile\nheight 1\nwidth 16\nmap\n{:.<16}\n", ""));
    for (name, goals) in [("sets/a.scen", 1..13), ("sets/b.scen", 13..16)] {
        let queries: String =
            goals.map(|goal| format!("0\ta.map\t16\t1\t0\t0\t{goal}\t0\t{goal}.000\n")).collect();
        sandbox.write(name, format!("version 1\n{queries}"));
    }
    sandbox
}

/// The arguments of a run in which the engine is wrong on the query with the goal `wrong_at`.
fn arguments(wrong_at: u32) -> String {
    format!(
        "bench sets --engine astar,wastar:w=2 --external 'mine=python3 engine.py {wrong_at}' --counts-only --per-board --threads 1"
    )
}

/// Runs until the engine sends `signal` at the query with that `goal`, and gives the exit code.
fn run_until(sandbox: &Sandbox, arguments: &str, goal: u32, signal: u32, pause: f64) -> i32 {
    sandbox.write("fate", format!("{goal} {signal}"));
    let script = format!(
        "PAUSE={pause} bash -c 'echo $$ >pid; exec \"$@\"' - gridrace {arguments}; code=$?; rm fate; exit $code"
    );
    sandbox.shell(&script).code
}

fn rows(results: &Value) -> [&Value; 4] {
    ["partial", "workloads", "results", "per_board"].map(|field| &results[field])
}

#[test]
fn a_run_that_is_killed_within_a_map_goes_on_to_the_counts_of_an_unbroken_one() {
    let (sandbox, arguments) = (corridor(), arguments(0) + " --save race.json");
    assert_eq!(run_until(&sandbox, &arguments, 12, 9, 0.7), 137);
    let kept = sandbox.read_json("race.json");
    assert!(kept["partial"] == true && (1..12).contains(&kept["workloads"][0]["boards"].as_u64().unwrap()));
    sandbox.run("report race.json").exits(0).says("partial").says("of 12 boards of sets/a.scen");

    sandbox.run(&arguments).exits(2).says("--resume");
    sandbox.run(&format!("{arguments} --resume --max-expanded 99")).exits(2).says("other arguments");
    sandbox
        .write("helper.py", "changed = True")
        .run(&format!("{arguments} --resume"))
        .exits(2)
        .says("has changed");
    let scenario = sandbox.write("helper.py", "").read("sets/a.scen");
    sandbox.write("sets/a.scen", scenario.replacen("\t1\t0\t1.000", "\t2\t0\t2.000", 1));
    sandbox.run(&format!("{arguments} --resume")).exits(2).says("boards of sets/a.scen have changed");
    sandbox.write("sets/a.scen", scenario.replacen("\t1.000", "\t6.000", 1));
    sandbox.run(&format!("{arguments} --resume")).exits(2).says("or their answers");
    assert_eq!(sandbox.write("sets/a.scen", scenario).read_json("race.json"), kept);

    let unbroken = sandbox.run(&arguments.replace("--save race.json", "--format json")).exits(0).json();
    // The second time the file is finished.
    for _ in 0..2 {
        sandbox.run(&format!("{arguments} --resume")).exits(0).says("Checked 15 boards");
        assert_eq!(rows(&sandbox.read_json("race.json")), rows(&unbroken));
    }
}

#[test]
fn a_fault_from_before_the_run_was_stopped_still_fails_it() {
    for (signal, code) in [(9, 137), (15, 1)] {
        let (sandbox, arguments) = (corridor(), arguments(1) + " --save race.json --resume");
        assert_eq!(run_until(&sandbox, &arguments, 14, signal, if signal == 9 { 0.2 } else { 0.0 }), code);
        sandbox.run(&arguments).exits(1).says("Checked 15 boards: 1 finding");
        let results = sandbox.read_json("race.json");
        assert_eq!(list(&results["results"])[2]["reason"], "on 1 of 12 boards");
        sandbox.shell(results["findings"][0]["command"].as_str().unwrap()).exits(1).says("mine");
    }
}

#[test]
fn a_timed_run_that_is_resumed_has_times_for_all_of_its_boards() {
    let sandbox = corridor();
    let arguments = arguments(0).replace("--counts-only", "--samples 2") + " --save race.json.gz";
    sandbox.write("sets/b.scen", "version 1\nno query\n").run(&arguments).exits(2).says("--resume");
    sandbox
        .write("sets/b.scen", corridor().read("sets/b.scen"))
        .run(&format!("{arguments} --resume"))
        .exits(0);
    let results = sandbox.shell("gzip -dc race.json.gz").exits(0).json();
    assert_eq!(list(&results["per_board"]).iter().filter(|row| row["median_ns"].is_u64()).count(), 45);
    assert!(list(&results["results"]).iter().all(|row| list(&row["samples_ns"]).len() == 2));
    sandbox.shell("gridrace report - <race.json.gz").exits(0).says("mean per query");
    sandbox.shell("head -c -4 race.json.gz | gridrace report -").exits(2).says("damaged");
}

#[test]
fn an_interrupt_before_any_board_leaves_earlier_results_alone() {
    let (sandbox, arguments) = (corridor(), arguments(0) + " --save race.json");
    sandbox.run(&arguments).exits(0);
    let earlier = sandbox.read("race.json");
    assert_eq!(run_until(&sandbox, &arguments, 1, 15, 0.0), 130);
    assert_eq!(sandbox.read("race.json"), earlier);
}

#[test]
fn a_finished_run_is_no_pass_for_code_whose_library_has_changed() {
    let sandbox = corridor();
    sandbox.write(
        "engine.py",
        ENGINE.replace("helper", "installed").replace("int(sys.argv[1])", "installed.BAD"),
    );
    let arguments =
        arguments(0).replace("python3", "env PYTHONPATH=site python3 -B") + " --save race.json --resume";
    sandbox.write("site/installed.py", "BAD = 0").run(&arguments).exits(0);
    let finished = sandbox.read("race.json");
    assert_eq!(run_until(&sandbox, &arguments, 14, 15, 0.2), 130);
    assert_eq!(sandbox.read("race.json"), finished);
    sandbox
        .write("site/installed.py", "BAD = 3")
        .run(&arguments)
        .exits(1)
        .says("run again")
        .says("1 finding");
    sandbox.write("site/installed.py", "BAD = 0").run(&arguments).exits(0);
}

#[test]
fn a_finished_run_of_built_in_engines_is_not_timed_again() {
    let (sandbox, arguments) =
        (corridor(), "bench sets --engine astar --samples 2 --save race.json --resume");
    sandbox.run(arguments).exits(0);
    let finished = sandbox.read_json("race.json");
    sandbox.run(arguments).exits(0).says("has 15 boards already");
    assert_eq!(sandbox.read_json("race.json"), finished);
}

#[test]
fn a_run_is_not_resumed_after_any_file_of_its_problem_has_changed() {
    let problem = "reference = 'reference.py'\nvalidator = 'validator.py'\nchecker = 'checker.py'\n\
        checker-convention = 'testlib'\n[input]\nheader = 'H W'\nranges = { H = [1, 9], W = [1, 9] }\n\
        [cells]\nfloor = '.'\nwall = '#'\n";
    let files = [
        ("problem.toml", problem),
        ("reference.py", "print(1)\n"),
        ("validator.py", "pass\n"),
        ("checker.py", "pass\n"),
        ("solution.py", "print(1)\n"),
        ("a.ans", "1\n"),
    ];
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    let arguments = "bench --problem problem.toml a.in b.in --program \"sh -c 'python3 solution.py'\" --samples 1 \
        --save race.json --resume";
    sandbox
        .write("a.in", "1 1\n.\n")
        .write("b.in", "no board\n")
        .run(arguments)
        .exits(2)
        .says("work is saved");
    sandbox.write("b.in", "1 2\n..\n");
    for (name, text) in files {
        sandbox.write(name, format!("{text}# 2\n")).run(arguments).exits(2).says("has changed since");
        sandbox.write(name, text);
    }
    sandbox.run(arguments).exits(0).says("has 1 board already");
}
