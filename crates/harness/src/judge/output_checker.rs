//! A problem's checker, which judges an output where several are right.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context as _, Result, anyhow, bail};
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program, files};
use serde::Deserialize;

use crate::{Culprit, Fault, FaultKind};

/// How a checker is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER` accepts with 0, and exits with 3 if the answer is wrong.
    Testlib,
    /// `checker INPUT ANSWER FOLDER <OUTPUT` accepts with 42 and rejects with 43.
    Kattis,
}

pub struct OutputChecker {
    pub program: Program,
    /// They come after the three paths.
    pub arguments: Vec<String>,
    convention: OnceLock<Convention>,
}

impl OutputChecker {
    pub fn new(program: Program, arguments: Vec<String>, convention: Option<Convention>) -> Self {
        Self { program, arguments, convention: convention.map(OnceLock::from).unwrap_or_default() }
    }

    /// It is known from the problem file, or once the checker has accepted an output.
    pub fn convention(&self) -> Option<Convention> {
        self.convention.get().copied()
    }

    /// The fault that it finds: in the program, in the reference, or by giving no verdict in itself. The first `output`
    /// must be the reference's, as the convention is the one under which that is accepted.
    pub fn check(&self, cx: &Context, input: &str, answer: &str, output: &[u8]) -> Result<Option<Fault>> {
        let ask = |way, output| self.ask(cx, way, [input.as_bytes(), output, answer.as_bytes()]);
        if let Some(convention) = self.convention() {
            return ask(convention, output);
        }
        let advice = "set `checker-convention` to \"testlib\" or \"kattis\" in the problem file";
        let ambiguous = |why| anyhow!("the checker `{}` {why}: {advice}", self.program);
        // Kattis's goes first, since a common library of theirs writes its complaint about testlib's arguments to a file.
        let Some(kattis) = ask(Convention::Kattis, output)? else {
            // One that takes its output from a file would have been shown the answer there.
            let objection = ask(Convention::Kattis, b"")?.or(ask(Convention::Kattis, b"? ?\n?\n?\n")?);
            objection.ok_or_else(|| ambiguous("exits with 42 whatever is on its standard input"))?;
            self.convention.get_or_init(|| Convention::Kattis);
            return Ok(None);
        };
        let mut testlib = ask(Convention::Testlib, output)?;
        match &mut testlib {
            Some(_) if kattis.culprit != Culprit::Checker => return Ok(Some(kattis)),
            Some(own) if own.culprit == Culprit::Checker && own.detail != kattis.detail => {
                own.detail += &format!("; called as at Kattis, {}", kattis.detail);
            }
            Some(_) => {}
            None if kattis.culprit == Culprit::Checker => _ = self.convention.set(Convention::Testlib),
            None => {
                bail!(ambiguous("accepts the reference's output as testlib's, and rejects it as Kattis's"))
            }
        }
        Ok(testlib)
    }

    /// `texts` are the input, the output and the answer.
    fn ask(&self, cx: &Context, convention: Convention, texts: [&[u8]; 3]) -> Result<Option<Fault>> {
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
        let execution = self.program.with_arguments(arguments).with_arguments(&self.arguments).run(
            cx,
            stdin,
            ProcessLimits::for_helper(),
        )?;
        let said = remark(&execution, &feedback);
        let words = said.clone().unwrap_or_else(|| execution.ending.to_string());

        let wrong = |culprit, detail| Some(Fault::new(culprit, FaultKind::WrongAnswer, detail));
        Ok(match (convention, execution.ending) {
            (Convention::Testlib, Ending::Exit(0)) | (Convention::Kattis, Ending::Exit(42)) => None,
            (Convention::Kattis, Ending::Exit(43)) => wrong(Culprit::Program, words),
            (Convention::Testlib, Ending::Exit(3)) => wrong(
                Culprit::Reference,
                format!("the checker says that the expected answer is wrong: {words}"),
            ),
            (Convention::Testlib, Ending::Exit(..126 | 193..)) if execution.has_decided() => {
                wrong(Culprit::Program, words)
            }
            (_, ending) => {
                let after = said.map(|line| format!(", after `{line}`")).unwrap_or_default();
                Some(Fault::new(Culprit::Checker, FaultKind::Crash, format!("it ended with {ending}{after}")))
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
