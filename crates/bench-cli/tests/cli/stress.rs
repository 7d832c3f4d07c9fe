//! `stress`, on wrong solutions and on programs that misbehave.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::sandbox::{Ran, Sandbox, UNHURRIED, fixture};
use crate::zoo::solution;

fn on_sample(flags: &str, script: &str) -> Ran {
    Sandbox::with_sample().run(&format!("stress sample.in {flags} -- sh -c {}", shell_words::quote(script)))
}

fn is_alive(process: &str) -> bool {
    Ran::of(Command::new("sh").args(["-c", &format!("kill -0 {}", process.trim())])).code == 0
}

#[test]
fn a_misread_rule_shrinks_to_30_cells_and_replays() {
    let faults =
        [("crate", "allows-repeat"), ("crate", "forbids-undo"), ("sliding", "walks-through-the-king")];
    for (puzzle, fault) in faults {
        let sandbox = Sandbox::new();
        let ran =
            sandbox.run(&format!("stress --puzzle {puzzle} {UNHURRIED} -- {}", solution(puzzle, fault)));
        let ran = ran.exits(1).says("wrong answer").says("Input:");
        let input = sandbox.read("gridrace-stress/failure.in");
        let cells = input.chars().filter(|c| !c.is_ascii_digit() && !c.is_whitespace()).count();
        assert!(cells <= 30, "{fault}:\n{input}");
        sandbox.run("validate gridrace-stress").exits(0);
        assert_eq!(sandbox.feed("solve", &input).stdout, sandbox.read("gridrace-stress/failure.ans"));
        let original = sandbox.read("gridrace-stress/original.in");
        let replay = ran.stdout.lines().find_map(|line| line.split_once("gridrace stress ")).unwrap().1;
        sandbox.run(&format!("stress {replay}")).exits(1).says("wrong answer");
        assert_eq!(sandbox.read("gridrace-stress/original.in"), original);
    }
}

#[test]
fn stale_state_shrinks_to_two_datasets_whatever_the_threads() {
    let program = solution("sliding", "keeps-the-last-frame");
    let [one, three] = [1, 3].map(|threads| {
        let sandbox = Sandbox::new();
        let flags = format!("--puzzle sliding {UNHURRIED} --threads {threads}");
        sandbox.run(&format!("stress {flags} -- {program}")).exits(1).says("on 2 boards");
        sandbox.read("gridrace-stress/failure.in")
    });
    assert_eq!(one, three);
}

#[test]
fn shards_share_the_inputs_of_a_right_program() {
    let sandbox = Sandbox::new();
    sandbox
        .write("many/a.in", fixture("tests/cases/sliding-small.in"))
        .write("many/b.in", fixture("samples/sliding-sample.in"));
    for (shard, tested) in [("1/2", "1 input: 300 boards"), ("2/2", "1 input: 5 boards")] {
        let ran = sandbox
            .run(&format!("stress many {UNHURRIED} --shard {shard} -- {}", solution("sliding", "right")));
        ran.exits(0).says(tested).says("no failure").says("slowest.in");
    }
}

#[test]
fn each_misbehaviour_gets_its_verdict() {
    on_sample(UNHURRIED, "echo oops >&2; kill -SEGV $$").exits(1).says("crash").says("SIGSEGV").says("oops");
    on_sample(UNHURRIED, "echo 16; exit 3").exits(1).says("exit code 3");
    on_sample(UNHURRIED, "exec yes").exits(1).says("output limit");
    on_sample(UNHURRIED, r"printf '\377\033[2J'").exits(1).says(r"got `\xff\x1b[2J`");
    on_sample("--time-limit 0.1", "yes >&2").exits(1).says("time limit");
    on_sample(&format!("{UNHURRIED} --memory-limit 20"), "tail /dev/zero").exits(1).says("memory limit");
}

#[test]
fn a_time_limit_does_not_hide_a_wrong_answer() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("two.in", "1 2\nSE\n").write("slow.sh", "read h w; [ $h = 1 ] || sleep 100; echo 7");
    let ran = sandbox.run("stress sample.in two.in --time-limit 1 -- sh slow.sh");
    ran.exits(1).says("wrong answer").says("time-limit.in");
}

#[test]
fn a_run_that_never_finishes_is_no_pass() {
    on_sample("--seconds 0.2", "sleep 100").exits(2).says("raise --seconds");
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_the_group_and_holds_the_pipes_is_killed() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(
        "fork.sh",
        "setsid sh -c 'echo $$ >pid; exec sleep 100' &\nuntil [ -s pid ]; do :; done; echo 16",
    );
    sandbox.run(&format!("stress sample.in {UNHURRIED} -- sh fork.sh")).exits(0);
    assert!(!is_alive(&sandbox.read("pid")));
}

#[test]
fn nothing_outlives_a_gridrace_that_is_killed() {
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            holds()
        })
    };
    let sandbox = Sandbox::with_sample();
    let arguments =
        format!("stress sample.in {UNHURRIED} -- sh -c 'echo $$ >new; mv new pid; exec sleep 100'");
    let mut gridrace = sandbox.command(&arguments).stdout(Stdio::null()).spawn().unwrap();
    assert!(eventually(&|| sandbox.path("pid").exists()) && is_alive(&sandbox.read("pid")));
    gridrace.kill().unwrap();
    gridrace.wait().unwrap();
    assert!(eventually(&|| !is_alive(&sandbox.read("pid"))));
}

#[test]
fn bad_usage_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("stress --puzzle crate -- ./missing").exits(2).says("cannot run `./missing`");
    sandbox.run("stress --puzzle sliding --size 51 -- true").exits(2).says("outside the contest's");
    sandbox.run("stress --puzzle octile -- true").exits(2).says("no contest format");
    sandbox.write("work/notes.txt", "mine");
    sandbox.run("stress --puzzle crate --out work -- true").exits(2).says("other work");
}
