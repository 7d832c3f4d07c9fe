//! Runs `gridrace` in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const GRIDRACE: &str = env!("CARGO_BIN_EXE_gridrace");

/// Where source files are compiled to, in place of the user's own cache.
const CACHE: &str = env!("CARGO_TARGET_TMPDIR");

/// So long that no test meets the end: each stops at its finding.
pub(crate) const UNHURRIED: &str = "--seconds 600 --time-limit 100";

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A file of this package, such as `samples/crate-sample-1.in`.
pub(crate) fn fixture(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// With the folders that its commands are looked for in.
pub(crate) struct Sandbox(TempDir, String);

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap(), std::env::var("PATH").unwrap())
    }

    /// It has `sample.in`, a `crate` board whose answer is 16.
    pub(crate) fn with_sample() -> Self {
        let sandbox = Self::new();
        sandbox.write("sample.in", fixture("samples/crate-sample-1.in"));
        sandbox
    }

    /// `g++` fails in it, which spares `suite` the long runs of its own solution.
    pub(crate) fn without_compiler() -> Self {
        let Self(folder, path) = Self::new();
        Self(folder, format!("{}/tests/cases/no-compiler:{path}", env!("CARGO_MANIFEST_DIR")))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `gridrace` with `arguments`, split as a shell would.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(GRIDRACE);
        command.args(shell_words::split(arguments).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", CACHE).env("PATH", &self.1);
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs `script` in bash, where `gridrace` is the program under test.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Ran {
        let folders = format!("{}:{}", Path::new(GRIDRACE).parent().unwrap().display(), self.1);
        Ran::of(
            Command::new("bash")
                .args(["-c", script])
                .env("PATH", folders)
                .env("XDG_CACHE_HOME", CACHE)
                .current_dir(self.0.path())
                .stdin(Stdio::null()),
        )
    }

    /// Runs with `input` as standard input.
    pub(crate) fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        self.write(".stdin", input);
        Ran::of(self.command(arguments).stdin(fs::File::open(self.path(".stdin")).unwrap()))
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // Whether a line of progress comes depends on the machine's speed.
        let stderr = stderr.split_inclusive('\n').filter(|line| !line.starts_with("progress: ")).collect();
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `text` is on standard output or standard error.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
