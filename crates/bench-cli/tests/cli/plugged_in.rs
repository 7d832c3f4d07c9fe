//! Runs the command line of a registry that a test has built, in a process of its own.

use std::process::{Command, ExitCode};

use crate::sandbox::{Ran, Sandbox};

const ARGUMENTS: &str = "PLUGGED_IN_ARGUMENTS";
const FIRST_LINE: &str = "(the command line starts here)\n";

/// The body of an ignored test that stands for a plugged-in program's `main`.
pub(crate) fn main(run: impl FnOnce(Vec<String>) -> ExitCode) {
    let Ok(arguments) = std::env::var(ARGUMENTS) else { return };
    print!("{FIRST_LINE}");
    let code = run(shell_words::split(&arguments).unwrap());
    std::process::exit((0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap().into());
}

/// Starts this test program again at the test `main`, with the file `stdin` of `sandbox` as its input.
pub(crate) fn run(main: &str, sandbox: &Sandbox, command_line: &str) -> Ran {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([main, "--exact", "--ignored", "--nocapture", "--quiet"]);
    if let Ok(input) = std::fs::File::open(sandbox.path("stdin")) {
        command.stdin(input);
    }
    let ran = Ran::of(command.env(ARGUMENTS, command_line).current_dir(sandbox.path("")));
    Ran { stdout: ran.stdout.split_once(FIRST_LINE).unwrap().1.to_owned(), ..ran }
}
