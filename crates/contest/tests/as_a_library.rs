//! `stress` as a function, in an executable that is not gridrace.
#![cfg(unix)]

use std::ffi::OsString;
use std::time::Duration;

use gridrace_contest::{Purpose, StressTest, read_problem};
use gridrace_system::{Context, Host, ProcessLimits, Program, serve_as_supervisor};

/// Its answer is the number of rows.
const PROBLEM: &str = r##"
reference = "sh -c 'read rows rest; echo $rows'"
[input]
header = "H W"
ranges = { H = [1, 9], W = [1, 9] }
[cells]
floor = "."
wall = "#"
"##;

#[test]
#[ignore = "an entry point for other tests"]
fn supervisor() {
    let Ok(program) = std::env::var("PROGRAM") else { return };
    serve_as_supervisor(&program.lines().map(OsString::from).collect::<Vec<_>>());
}

/// This test program, less what its harness prints.
fn supervisor_command() -> Vec<OsString> {
    let script = r#"PROGRAM=$(printf '%s\n' "$@") "$0" supervisor --exact --ignored --quiet | grep --line-buffered '^{'"#;
    vec!["sh".into(), "-c".into(), script.into(), std::env::current_exe().unwrap().into()]
}

#[test]
fn any_host_can_stress_a_program_and_its_inputs_are_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.toml");
    std::fs::write(&path, PROBLEM).unwrap();
    let cx = &Context::new(Host { supervisor: supervisor_command(), ..Host::default() });
    let task = &read_problem(cx, &path).unwrap().task();
    let program = &Program::new(["sh", "-c", "read rows rest; echo $((rows % 3))"]).unwrap();
    let (limits, time) = (ProcessLimits::default(), Duration::from_secs(120));
    let stress = StressTest {
        task,
        program,
        limits,
        files: &[],
        samples: &[],
        purpose: Purpose::AnyFault,
        families: &[],
        size: None,
        seed: 1,
        shard: None,
        time,
    };

    let failure = stress.run(cx, &folder.path().join("out"), false).unwrap().failure.unwrap();
    assert_eq!(failure.test.input(), "3 1\n.\n.\n.\n");
    assert_eq!(failure.cause(), Some("answer 1: expected `3`, got `0`"));

    assert!(cx.write(&path, "").unwrap_err().to_string().contains("is an input"));
    Context::default().write(&path, "").unwrap();
}
