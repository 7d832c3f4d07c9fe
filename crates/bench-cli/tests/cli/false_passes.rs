//! `stress` passes a program only if all that it was asked to test was tested.
#![cfg(unix)]

use crate::packages::{script, small_quarry, suite};
use crate::problems::{SAMPLE, add_keys, edit, quarry};
use crate::sandbox::{Sandbox, UNHURRIED, fixture};
use crate::zoo::solution;

/// A problem of up to `side` by `side` whose every answer is 1, with a `big.sh` that does `action` above 12 rows.
pub(crate) fn ones(side: usize, action: &str) -> Sandbox {
    let sandbox = quarry();
    edit(&sandbox, "[1, 100]", &format!("[1, {side}]"));
    edit(&sandbox, "reference.rs", "echo 1");
    sandbox.write("big.sh", format!("read h w k; [ $h -gt 12 ] && {action}; echo 1"));
    sandbox
}

#[test]
fn a_program_that_hangs_when_the_time_is_up_does_not_pass() {
    let ran = ones(60, "sleep 100").run("stress --problem p.toml --seconds 3 --time-limit 50 -- sh big.sh");
    ran.exits(2).says("no verdict");
    // It passes the largest boards, and hangs on some that come later.
    let sandbox = ones(60, "[ $h -lt 60 ] && [ -e seen ] && sleep 100; [ $h = 60 ] && touch seen");
    sandbox
        .run("stress --problem p.toml --seconds 6 --time-limit 50 -- sh big.sh")
        .exits(2)
        .says("may be too slow");
    assert!(sandbox.path("gridrace-stress/time-limit.in").is_file());
}

#[test]
fn a_pass_must_reach_the_largest_size() {
    let sandbox = ones(60, "sleep 100");
    edit(&sandbox, "echo 1", "sh big.sh");
    let stress = |flags: &str| {
        sandbox.run(&format!("stress --problem p.toml --seconds 4 --time-limit 50 {flags} -- echo 1"))
    };
    stress("").exits(2).says("of up to 60x60");
    stress("--allow-partial").exits(0).says("Not covered: no board above");
    stress("--size 12").exits(0).says("of up to 12x12");
    add_keys(&sandbox, "generator = \"sh -c 'cat sample.in'\"");
    stress("--family generator").exits(2).says("no board above 3x4");
}

#[test]
fn a_validator_that_wants_a_rare_shape_does_not_lower_the_size() {
    let sandbox = ones(60, "exit 1");
    add_keys(&sandbox, "validator = 'sh rare.sh'");
    sandbox.write("rare.sh", "read h w k; [ $h -le 8 ] && [ $(($(cksum | cut -d' ' -f1) % 8)) = 0 ]");
    sandbox.run("stress --problem p.toml --seconds 8 -- sh big.sh").exits(2).says("no verdict");
}

#[test]
fn under_a_bound_on_the_area_the_longest_sides_are_tried() {
    let sandbox = ones(4096, "[ $h -gt 2000 ] && exit 1");
    add_keys(&sandbox, "validator = 'sh area.sh'");
    sandbox.write("area.sh", "read h w k; [ $((h * w)) -le 10000 ]");
    assert!(sandbox.run("gen --problem p.toml").exits(0).stdout.starts_with("100 100 "));
    sandbox.run("stress --problem p.toml --seconds 60 -- sh big.sh").exits(1).says("on a board of 2001x1");
}

#[test]
fn a_file_is_run_whole_or_refused() {
    let sandbox = quarry();
    edit(&sandbox, "boards = \"one\"", "boards = \"counted\"\nmost-boards = 2");
    sandbox.write("three.in", format!("3\n{}", SAMPLE.repeat(3)));
    for command in ["stress", "shrink", "bench"] {
        sandbox
            .run(&format!("{command} three.in --problem p.toml --program true"))
            .exits(2)
            .says("`most-boards`");
    }
    sandbox.run("solve three.in --problem p.toml").exits(2).says("`most-boards`");
    sandbox.write("many.in", fixture("tests/cases/sliding-small.in"));
    sandbox.write("first.sh", format!("{} | head -n 40", solution("sliding", "right")));
    sandbox.run("stress many.in --seconds 5 -- sh first.sh").exits(1).says("First met on 300 boards");
}

#[test]
fn answers_beside_an_input_hold_the_reference_to_account() {
    let sandbox = small_quarry();
    sandbox.write("right.py", script("")).write("sample.ans", "\u{feff}5 \r\n");
    let commands = ["stress sample.in", "bench sample.in --samples 1", "suite --out p --add sample.in"];
    let run = |command: &str| sandbox.run(&format!("{command} --problem p.toml --program right.py"));
    run(commands[0]).exits(0);
    sandbox.write("sample.ans", "4\n");
    for command in
        commands.into_iter().chain(["shrink sample.in", "compare sample.in --program reference.rs"])
    {
        run(command).exits(1).says("reference").says("disagrees with sample.ans");
    }
    assert_eq!(sandbox.run("solve sample.in --problem p.toml").exits(0).stdout, "5\n");
}

#[test]
fn answers_that_differ_from_a_proof_are_the_files_fault() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("sample.ans", "17\n");
    sandbox
        .run(&format!("stress sample.in {UNHURRIED} -- echo 16"))
        .exits(1)
        .says("wrong answer in the `.ans` file");
}

#[test]
fn a_submission_that_does_not_compile_is_a_finding_and_one_that_cannot_be_run_a_gap() {
    let sandbox = small_quarry();
    suite(&sandbox, "").exits(0);
    sandbox.write("p/submissions/accepted/other.kt", "fun main() {}");
    suite(&sandbox, "").exits(2).says("`accepted/other.kt` was not run").says("does not support `.kt`");
    suite(&sandbox, "--allow-partial").exits(0);
    sandbox.write("p/submissions/accepted/broken.py", "def main(:");
    suite(&sandbox, "").exits(1).says("DOES NOT COMPILE").says("SyntaxError");
}

#[test]
fn a_tenth_of_the_tests_are_of_each_kind() {
    // Walls stop the first only if most cells are walls, and any wall stops the second.
    for (condition, rare) in [("walls * 4 > cells * 3", "-1\n"), ("walls > 0 || cells < 9", "1\n")] {
        let sandbox = ones(30, "");
        edit(&sandbox, "echo 1", "count.rs");
        sandbox.write(
            "count.rs",
            format!(
                "fn main() {{ let text = std::io::read_to_string(std::io::stdin()).unwrap();
                 let (walls, cells) = (text.matches('#').count(), text.lines().skip(1).map(str::len).sum::<usize>());
                 println!(\"{{}}\", if {condition} {{ -1 }} else {{ 1 }}) }}"
            ),
        );
        suite(&sandbox, "").exits(0).says("40 secret tests");
        let answers = sandbox.shell("cat p/data/secret/*.ans").stdout;
        assert!(answers.split_inclusive('\n').filter(|answer| *answer == rare).count() >= 4, "{answers}");
        let last = sandbox.shell("ls p/data/secret/*solvable.desc | tail -n 1").stdout;
        let command = sandbox.read(last.trim()).split_once("Made by: ").unwrap().1.to_owned();
        assert_eq!(sandbox.shell(&command).stdout, sandbox.read(&last.trim().replace(".desc", ".in")));
    }
}

#[test]
fn a_slowest_input_whose_answer_is_not_checked_has_no_verdict() {
    let sandbox = ones(9, "true");
    edit(&sandbox, "echo 1", "sleep 100");
    let ran = sandbox.run("evolve --problem p.toml --maximize time --steps 1 -- echo 1");
    ran.exits(2).says("before the answer was checked");
}
