//! A problem's checker, which judges an output where several are right.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program, files};
use serde::Deserialize;

/// How a checker is called, and how it answers.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER` accepts with 0, and exits with 3 if the answer is wrong.
    Testlib,
    /// `checker INPUT ANSWER FOLDER <OUTPUT` accepts with 42 and rejects with 43.
    Kattis,
}

/// What a checker made of an output, with its own words.
pub enum Opinion {
    Accepted,
    Rejected(String),
    /// It is the expected answer that is wrong.
    AnswerIsWrong(String),
    /// The checker gave no verdict.
    Crashed(String),
}

pub struct OutputChecker {
    pub program: Program,
    convention: OnceLock<Convention>,
}

impl OutputChecker {
    pub fn new(program: Program, convention: Option<Convention>) -> Self {
        Self { program, convention: convention.map(OnceLock::from).unwrap_or_default() }
    }

    /// It is known from the problem file, or once the checker has accepted an output.
    pub fn convention(&self) -> Option<Convention> {
        self.convention.get().copied()
    }

    /// The first `output` must be the reference's, as the convention is the one under which that is accepted.
    pub fn check(&self, cx: &Context, input: &str, answer: &str, output: &[u8]) -> Result<Opinion> {
        let ask = |way, output| self.ask(cx, way, [input.as_bytes(), output, answer.as_bytes()]);
        if let Some(convention) = self.convention() {
            return ask(convention, output);
        }
        let advice = "set `checker-convention` to \"testlib\" or \"kattis\" in the problem file";
        let ambiguous = |why| anyhow!("the checker `{}` {why}: {advice}", self.program);
        let both = "accepts the reference's output as testlib's, and rejects it as Kattis's";
        // Kattis's goes first, since a common library of theirs writes its complaint about testlib's arguments to a file.
        let (convention, opinion) = match ask(Convention::Kattis, output)? {
            // One that takes its output from a file would have been shown the answer there.
            Opinion::Accepted => {
                let junk = [ask(Convention::Kattis, b"")?, ask(Convention::Kattis, b"? ?\n?\n?\n")?];
                let accepts_junk = matches!(junk, [Opinion::Accepted, Opinion::Accepted]);
                ensure!(!accepts_junk, ambiguous("exits with 42 whatever is on its standard input"));
                (Convention::Kattis, Opinion::Accepted)
            }
            kattis => match (ask(Convention::Testlib, output)?, kattis) {
                (Opinion::Accepted, Opinion::Crashed(_)) => (Convention::Testlib, Opinion::Accepted),
                (Opinion::Accepted, _) => bail!(ambiguous(both)),
                (Opinion::Crashed(testlib), Opinion::Crashed(kattis)) if testlib != kattis => {
                    return Ok(Opinion::Crashed(format!("{testlib}; called as at Kattis, {kattis}")));
                }
                (opinion, Opinion::Crashed(_)) | (_, opinion) => return Ok(opinion),
            },
        };
        self.convention.get_or_init(|| convention);
        Ok(opinion)
    }

    /// `texts` are the input, the output and the answer.
    fn ask(&self, cx: &Context, convention: Convention, texts: [&[u8]; 3]) -> Result<Opinion> {
        let write = || {
            let folder = files::scratch_folder()?;
            let whole = std::path::absolute(folder.path())?;
            let paths = ["input", "output", "answer", "feedback/"].map(|name| whole.join(name));
            paths.iter().zip(texts).try_for_each(|(path, text)| fs::write(path, text))?;
            fs::create_dir(&paths[3]).map(|()| (folder, paths))
        };
        let (_folder, [input, output, answer, feedback]) =
            write().context("cannot write the checker's files")?;
        let (arguments, stdin) = match convention {
            Convention::Testlib => ([&input, &output, &answer], &b""[..]),
            Convention::Kattis => ([&input, &answer, &feedback], texts[1]),
        };
        let execution = self.program.with_arguments(arguments).run(cx, stdin, ProcessLimits::for_helper())?;
        let said = remark(&execution, &feedback);
        let words = || said.clone().unwrap_or_else(|| execution.ending.to_string());
        // A script's `assert` is a usual way to reject.
        let has_rejected = |code| !execution.has_crashed() || code < 126 && execution.has_failed_assertion();
        Ok(match (convention, execution.ending) {
            (Convention::Testlib, Ending::Exit(0)) => Opinion::Accepted,
            (Convention::Kattis, Ending::Exit(42)) => Opinion::Accepted,
            (Convention::Kattis, Ending::Exit(43)) => Opinion::Rejected(words()),
            (Convention::Testlib, Ending::Exit(3)) => Opinion::AnswerIsWrong(words()),
            (Convention::Testlib, Ending::Exit(code)) if has_rejected(code) => Opinion::Rejected(words()),
            (_, ending) => {
                let after = said.map(|line| format!(", after `{line}`")).unwrap_or_default();
                Opinion::Crashed(format!("it ended with {ending}{after}"))
            }
        })
    }
}

/// Kattis's checkers speak in the folder `feedback`, testlib's on standard error, and others often on standard output.
fn remark(execution: &Execution, feedback: &Path) -> Option<String> {
    let first_line = |text: &[u8]| String::from_utf8_lossy(text).trim().lines().next().map(str::to_owned);
    let in_file = |name: &str| first_line(&fs::read(feedback.join(name)).ok()?);
    let said = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"].into_iter().find_map(in_file);
    let said = said.or_else(|| execution.last_error_line()).or_else(|| first_line(&execution.stdout));
    said.map(|line| line.chars().take(200).collect())
}
