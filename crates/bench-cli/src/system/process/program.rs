//! An outside command that can be run many times.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Error, Result, ensure};
use derive_more::Display;
use parking_lot::Mutex;

use super::execution::{Execution, Job, ProcessLimits};
use super::source::{BuildError, ExportedProgram, Rules, SourceCode, on_search_path, why_it_cannot_run};
use super::supervisor::{Session, Supervisor};
use crate::system::{deadline, files};

/// A command or a source file that reads boards on standard input and prints answers. Any number of threads may run it.
#[derive(Clone, Display)]
#[display("{}", shell_words::join(self.words()))]
pub(crate) struct Program {
    /// As the user gave them.
    arguments: Vec<OsString>,
    /// Passed after `arguments`, and not displayed. Programs that differ only in these share their supervisors.
    more_arguments: Vec<OsString>,
    /// Where it runs. An empty path is gridrace's own folder.
    folder: PathBuf,
    rules: Rules,
    /// What is really run, or why the source file does not compile.
    built: Arc<OnceLock<Result<Vec<OsString>, BuildError>>>,
    idle_supervisors: Arc<Mutex<Vec<Supervisor>>>,
    measures_queueing: bool,
}

impl Program {
    /// The executable or the source file, then its arguments.
    pub(crate) fn new(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        Self::in_folder(arguments.into_iter().map(Into::into).collect(), Path::new(""))
    }

    /// The `command` of a file in `folder`, where it then runs.
    pub(crate) fn from_file(command: &str, folder: &Path) -> Result<Self> {
        let mut arguments = split(command, folder)?;
        if let Some(first) = arguments.first_mut()
            && folder.join(&first).is_file()
            && SourceCode::named(first.as_ref(), folder, Rules::Usual).is_none()
        {
            *first = Path::new(".").join(&first).into();
        }
        Self::in_folder(arguments, folder)
    }

    /// The submission at `path`, which is built and run as a judge does under a limit of `memory` bytes.
    pub(crate) fn submission(path: &Path, memory: u64) -> Result<Self> {
        let program = Self::in_folder(vec![std::path::absolute(path)?.into()], &path.with_file_name(""))?;
        Ok(Self { rules: Rules::Package { memory: memory.div_ceil(1 << 20) }, ..program })
    }

    fn in_folder(arguments: Vec<OsString>, folder: &Path) -> Result<Self> {
        ensure!(!arguments.is_empty(), "the command is empty");
        // Any word may name a script, and so may a word inside one, as in `sh -c 'python3 a.py'`.
        for word in &arguments {
            files::protect(folder.join(word));
            for part in word.to_string_lossy().split(|c: char| c.is_whitespace() || ";&|<>()='\"".contains(c))
            {
                files::protect(folder.join(part));
                // It may be a module, as in `python3 -m package.solution`.
                files::protect(folder.join(part.replace('.', "/") + ".py"));
            }
        }
        on_search_path(arguments[0].as_ref()).iter().for_each(files::protect);
        let (more_arguments, built, idle_supervisors) = Default::default();
        Ok(Self {
            arguments,
            more_arguments,
            folder: folder.to_owned(),
            rules: Rules::Usual,
            built,
            idle_supervisors,
            measures_queueing: false,
        })
    }

    /// Compiles a source file now, so that no clock includes it and a mistake shows early. Running does it too.
    pub(crate) fn build(&self) -> Result<&[OsString]> {
        Ok(self.command()?)
    }

    fn command(&self) -> Result<&[OsString], BuildError> {
        let first = Path::new(&self.arguments[0]);
        let build = || match self.source() {
            Some(source) => Ok([&source.build()?[..], &self.arguments[1..]].concat()),
            None => why_it_cannot_run(first, &self.folder).map_or_else(
                || Ok(self.arguments.clone()),
                |why| Err(BuildError::Unavailable(format!("cannot run `{self}`: {why}"))),
            ),
        };
        self.built.get_or_init(build).as_deref().map_err(BuildError::clone)
    }

    /// The same program with `more` arguments.
    pub(crate) fn with_arguments(&self, more: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.more_arguments.extend(more.into_iter().map(Into::into));
        program
    }

    /// Its runs then have an [`unqueued_time`](Execution::unqueued_time), which takes a little of another core.
    pub(crate) fn measuring_queueing(self) -> Self {
        Self { measures_queueing: true, ..self }
    }

    /// As [`build`](Self::build), for a caller to whom a failure is no error.
    pub(crate) fn built(self) -> Result<Self, BuildError> {
        self.command()?;
        Ok(self)
    }

    pub(crate) fn export(&self) -> Result<ExportedProgram> {
        ExportedProgram::new(&self.arguments, &self.folder)
    }

    /// Whether gridrace builds it. Its [`shell_words`](Self::shell_words) may then name a build that an edit outdates.
    pub(crate) fn is_source(&self) -> bool {
        self.source().is_some()
    }

    /// Whether it is a submission in Python, and `python3` stands in for a judge's PyPy.
    pub(crate) fn lacks_pypy(&self) -> bool {
        self.source().is_some_and(|code| code.has_stand_in_compiler())
    }

    fn source(&self) -> Option<SourceCode> {
        SourceCode::named(self.arguments[0].as_ref(), &self.folder, self.rules)
    }

    /// Where its source code is, or else its first word.
    pub(crate) fn path(&self) -> PathBuf {
        let script = self.arguments.iter().map(|word| self.folder.join(word)).rfind(|path| path.exists());
        script.unwrap_or_else(|| self.arguments[0].clone().into())
    }

    /// The words with which a shell in its folder runs it.
    pub(crate) fn shell_words(&self) -> impl Iterator<Item = String> {
        let words = self.build().unwrap_or(&self.arguments).iter().chain(&self.more_arguments);
        words.map(|word| word.to_string_lossy().into_owned())
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        self.arguments.iter().map(|word| word.to_string_lossy().into_owned())
    }

    /// Runs once. `None` means that it [had to stop](deadline::must_stop). A program that cannot be started is an error.
    /// Whatever the program started is dead when this returns.
    pub(crate) fn run(&self, input: &[u8], limits: ProcessLimits) -> Result<Option<Execution>> {
        self.run_job(&Job { input, limits, is_cancelled: &deadline::must_stop })
    }

    /// As [`run`](Self::run), where `None` means that the job was cancelled.
    pub(crate) fn run_job(&self, job: &Job<'_>) -> Result<Option<Execution>> {
        if (job.is_cancelled)() {
            return Ok(None);
        }
        let command = self.build()?;
        let run = || {
            let idle = self.idle_supervisors.lock().pop();
            let mut supervisor = idle.map_or_else(|| Supervisor::start(command, &self.folder), Ok)?;
            // A supervisor that is dropped kills what it is running.
            anyhow::Ok(
                supervisor
                    .run(job, &self.more_arguments, self.measures_queueing)?
                    .inspect(|_| self.idle_supervisors.lock().push(supervisor)),
            )
        };
        run().with_context(|| format!("cannot run `{self}`"))
    }

    /// Starts a process that stays, to answer requests.
    pub(crate) fn start_session(&self) -> Result<Session> {
        Session::start(&[self.build()?, &self.more_arguments].concat())
    }
}

/// Splits `command` into words as a shell would, and expands nothing. The path of a file in `folder` stays whole,
/// spaces and all.
fn split(command: &str, folder: &Path) -> Result<Vec<OsString>> {
    if folder.join(command).is_file() {
        return Ok(vec![command.into()]);
    }
    Ok(shell_words::split(command)?.into_iter().map(Into::into).collect())
}

impl FromStr for Program {
    type Err = Error;

    fn from_str(command: &str) -> Result<Self> {
        Self::new(split(command, Path::new(""))?)
    }
}
