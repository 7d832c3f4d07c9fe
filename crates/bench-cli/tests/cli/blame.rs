//! A finding names who is at fault: the program, the reference, the checker or the validator.
#![cfg(unix)]

use crate::packages::{small_quarry, suite};
use crate::problems::add_keys;
use crate::sandbox::{Ran, Sandbox, UNHURRIED};

/// Accepts a number that is at least the answer.
pub(crate) const KATTIS_CHECKER: &str = r#"[ -d "$3" ] || exit 1
[ "$(cat)" -ge "$(cat "$2")" ] 2>/dev/null && exit 42
echo too small >"$3/judgemessage.txt"; exit 43"#;

fn with_helper(key: &str, file: &str, text: &str) -> Sandbox {
    let sandbox = small_quarry();
    add_keys(&sandbox, &format!("{key} = '{}{file}'", if file.ends_with(".sh") { "sh " } else { "" }));
    sandbox.write(file, text);
    sandbox
}

fn printing(sandbox: &Sandbox, output: &str) -> Ran {
    sandbox.run(&format!("stress sample.in --problem p.toml {UNHURRIED} -- echo {output}"))
}

fn exported_checker(sandbox: &Sandbox, output: &str) -> i32 {
    sandbox.write("sample.ans", "5\n");
    sandbox.shell(&format!("echo {output} | p/output_validators/checker/run sample.in sample.ans ./")).code
}

#[test]
fn a_checker_that_crashes_convicts_no_program_here_or_at_a_judge() {
    let check = "import os, sys\nword = open(sys.argv[2], errors='replace').read().strip()\n\
                 if word == 'signal': os.kill(os.getpid(), 11)\nif word == 'error': [][0]\n\
                 assert word != 'assert'\nsys.exit(word != open(sys.argv[3]).read().strip())\n";
    let sandbox = with_helper("checker", "check.py", check);
    suite(&sandbox, "").exits(0);
    for output in ["signal", "error"] {
        printing(&sandbox, output).exits(1).says("Failed: crash of the checker");
        sandbox
            .run(&format!("bench sample.in --problem p.toml --program 'echo {output}'"))
            .exits(1)
            .says("the checker failed");
        assert_eq!(exported_checker(&sandbox, output), 1);
    }
    for output in ["assert", "6"] {
        printing(&sandbox, output).exits(1).says("Failed: wrong answer on");
        assert_eq!(exported_checker(&sandbox, output), 43);
    }
}

#[test]
fn a_checker_that_cannot_start_is_a_finding_though_every_output_is_the_references() {
    let sandbox = with_helper("checker", "check.py", "import no_such_module");
    printing(&sandbox, "5").exits(1).says("crash of the checker").says("no_such_module");
    suite(&sandbox, "").exits(1).says("the checker failed");
    assert!(!sandbox.path("p").exists());
    for (key, command) in [("checker", "python3 missing.py"), ("validator", "python3 -m missing")] {
        let sandbox = small_quarry();
        add_keys(&sandbox, &format!("{key} = '{command}'"));
        suite(&sandbox, "").exits(1).says(&format!("the {key} "));
    }
}

#[test]
fn a_checker_must_survive_junk_and_work_as_it_lies_in_the_package() {
    let sandbox = with_helper("checker", "check.py", "import sys\nint(open(sys.argv[2]).read())");
    suite(&sandbox, "").exits(1).says("crashes on an empty output");
    let sandbox = with_helper("checker", "check.sh", ". ./library.sh");
    sandbox.write("library.sh", "cmp -s $2 $3");
    suite(&sandbox, "").exits(1).says("copy of the checker does not work");
}

#[test]
fn a_validator_that_crashes_rejects_nothing() {
    let sandbox = with_helper("validator", "rules.sh", "read h w k; [ $k = 3 ] && kill -SEGV $$; exit 0");
    sandbox.write("three.in", "1 2 3\nSG\n");
    let ran = sandbox.run(&format!("stress --problem p.toml {UNHURRIED} -- reference.rs"));
    ran.exits(1).says("validator").says("SIGSEGV");
    sandbox.run("validate three.in --problem p.toml").exits(1).says("the validator crashed");
    sandbox.run("validate three.in --problem p.toml --kattis").exits(2);
    suite(&sandbox, "").exits(1).says("the validator crashed");
    let sandbox = with_helper("validator", "rules.py", "assert input().endswith('0')");
    sandbox.run("validate sample.in --problem p.toml").exits(1).says("the validator rejects it");
}

#[test]
fn a_kattis_output_validator_needs_no_adapter() {
    let sandbox = with_helper("checker", "check.sh", KATTIS_CHECKER);
    printing(&sandbox, "7").exits(0);
    printing(&sandbox, "-2").exits(1).says("Failed: wrong answer on").says("too small");
    suite(&sandbox, "").exits(0);
    assert_eq!(["7", "4"].map(|output| exported_checker(&sandbox, output)), [42, 43]);
}

#[test]
fn a_key_settles_the_convention_of_a_checker_that_answers_to_both() {
    let sandbox = with_helper("checker", "check.sh", "[ -d $3 ] && exit 43; cmp $2 $3");
    printing(&sandbox, "-2").exits(2).says("`checker-convention`");
    add_keys(&sandbox, "checker-convention = 'testlib'");
    printing(&sandbox, "5").exits(0);
    printing(&sandbox, "-2").exits(1).says("Failed: wrong answer on");
    // It has testlib's arguments and Kattis's exit codes.
    let sandbox = with_helper("checker", "check.sh", "grep -qx 5 $2 && exit 42; exit 43");
    printing(&sandbox, "-2").exits(2).says("whatever is on its standard input");
}

#[test]
fn limits_are_on_cpu_time() {
    let run = |script: &str| {
        Sandbox::with_sample().run(&format!("stress sample.in --time-limit 0.5 -- sh -c '{script}'"))
    };
    run("sleep 0.8; echo 16").exits(0);
    run("sleep 100").exits(1).says("still sleeping or waiting");
    run("(while :; do :; done) & sleep 100").exits(1).says("of CPU time");
}
