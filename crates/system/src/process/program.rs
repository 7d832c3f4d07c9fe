//! A command that can be run many times.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context as _, Error, Result, ensure};
use derive_more::Display;
use itertools::{Itertools, chain};
use parking_lot::Mutex;
use which::which;

use crate::{
    BuildError, BuildRules, Context, Execution, ExportedProgram, ProcessLimits, RunOrder, Session,
    SourceCode, Supervisor, shell, why_it_cannot_run,
};

/// A command or a source file that reads boards on standard input and prints answers. Any number of threads may run it.
#[derive(Clone, Default, Display)]
#[display("{}", shell_words::join(arguments.iter().map(|word| word.to_string_lossy())))]
pub struct Program {
    /// As the user gave them.
    arguments: Vec<OsString>,
    /// Passed after `arguments`, and not displayed. Programs that differ only in these share their supervisors.
    more_arguments: Vec<OsString>,
    /// Where it runs. An empty path is gridrace's own folder.
    folder: PathBuf,
    /// As `NAME=VALUE`, for its environment.
    variables: Vec<OsString>,
    rules: BuildRules,
    /// What is really run, or why the source file does not compile.
    built: Arc<Mutex<Option<Built>>>,
    idle_supervisors: Arc<Mutex<Vec<Supervisor>>>,
    measures_queueing: bool,
}

type Built = Result<Vec<OsString>, BuildError>;

impl Program {
    /// The executable or the source file, then its arguments.
    pub fn new(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        Self::in_folder(arguments.into_iter().map(Into::into).collect(), Path::new(""))
    }

    /// The `command` of a file in `folder`, where it then runs.
    pub fn from_file(command: &str, folder: &Path) -> Result<Self> {
        let mut arguments = split(command, folder)?;
        if let Some(first) = arguments.first_mut()
            && folder.join(&first).is_file()
            && SourceCode::named(first.as_ref(), folder, BuildRules::Usual).is_none()
        {
            *first = Path::new(".").join(&first).into();
        }
        Self::in_folder(arguments, folder)
    }

    /// The submission at `path`, which is built and run as a judge does under a limit of `memory` bytes.
    pub fn submission(path: &Path, memory: u64) -> Result<Self> {
        let program = Self::in_folder(vec![std::path::absolute(path)?.into()], &path.with_file_name(""))?;
        Ok(Self { rules: BuildRules::Package { memory: memory.div_ceil(1 << 20) }, ..program })
    }

    pub(crate) fn in_folder(arguments: Vec<OsString>, folder: &Path) -> Result<Self> {
        ensure!(!arguments.is_empty(), "the command is empty");
        Ok(Self { arguments, folder: folder.to_owned(), ..Self::default() })
    }

    /// As the user gave them.
    pub fn words(&self) -> &[OsString] {
        &self.arguments
    }

    /// For a program that has not been built yet.
    pub(crate) fn with_variable(mut self, name: &str, value: &OsStr) -> Self {
        self.variables.push([name.as_ref(), value].join("=".as_ref()));
        self
    }

    /// Marks the files that its command names as inputs. Building does it too.
    pub fn protect(&self, cx: &Context) {
        self.possible_files().for_each(|path| cx.protect(path));
    }

    /// The paths that its command may name. Most are of no file.
    fn possible_files(&self) -> impl Iterator<Item = PathBuf> {
        let is_separator = |c: char| c.is_whitespace() || ";&|<>()='\"".contains(c);
        // Any word may name a script, and so may a word inside one, as in `sh -c 'python3 a.py'`.
        let mut words = self.arguments.clone();
        for part in self.arguments.iter().map(|word| word.display()).join(" ").split(is_separator) {
            // It may be a module, as in `python3 -m package.solution`.
            words.extend([part.into(), (part.replace('.', "/") + ".py").into()]);
        }
        chain(words.into_iter().unique().map(|word| self.folder.join(word)), which(&self.arguments[0]))
    }

    /// Compiles a source file now, so that no clock includes it and a mistake shows early. Running does it too.
    pub fn build(&self, cx: &Context) -> Result<(), BuildError> {
        self.command(cx).map(drop)
    }

    fn command(&self, cx: &Context) -> Built {
        let mut kept = self.built.lock();
        kept.clone().unwrap_or_else(|| {
            self.protect(cx);
            let built = match (self.source(), why_it_cannot_run(self.arguments[0].as_ref(), &self.folder)) {
                (Some(source), _) => source.build(cx).map(|words| [&words, &self.arguments[1..]].concat()),
                (None, Some(why)) => Err(BuildError::Unavailable(format!("cannot run `{self}`: {why}"))),
                (None, None) => Ok(self.arguments.clone()),
            };
            let env = self.variables.first().map(|_| "env".into());
            let built = built.map(|words| chain!(env, self.variables.clone(), words).collect());
            // A build that had to stop may succeed later.
            *kept = (built.is_ok() || !cx.must_stop()).then(|| built.clone());
            built
        })
    }

    /// The same program with `more` arguments.
    pub fn with_arguments(&self, more: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.more_arguments.extend(more.into_iter().map(Into::into));
        program
    }

    /// Its runs then have an [`unqueued_time`](Execution::unqueued_time), which takes a little of another core.
    pub fn measuring_queueing(&self) -> Self {
        Self { measures_queueing: true, ..self.clone() }
    }

    pub fn export(&self, cx: &Context) -> Result<ExportedProgram> {
        ExportedProgram::new(cx, &self.arguments, &self.folder)
    }

    /// Whether gridrace builds it. Its [`shell_command`](Self::shell_command) may then name a build that an edit outdates.
    pub fn is_source(&self) -> bool {
        self.source().is_some()
    }

    /// Whether it is a submission in Python, and `python3` stands in for a judge's PyPy.
    pub fn lacks_pypy(&self) -> bool {
        self.source().is_some_and(|code| which(code.language.compilers(self.rules)[0]).is_err())
    }

    fn source(&self) -> Option<SourceCode> {
        SourceCode::named(self.arguments[0].as_ref(), &self.folder, self.rules)
    }

    /// Where its source code is, or else its first word.
    pub fn path(&self) -> PathBuf {
        let script = self.arguments.iter().map(|word| self.folder.join(word)).rfind(|path| path.exists());
        script.unwrap_or_else(|| self.arguments[0].clone().into())
    }

    /// The executables and the source files that its command names, with the headers and modules that those use. Other
    /// files may be its logs, so they are left out.
    pub fn code_files(&self, cx: &Context) -> Vec<PathBuf> {
        let of_source = |source: SourceCode| source.own_files(cx).unwrap_or(source.files);
        let of_file = |path: PathBuf| match SourceCode::in_place(&path, self.rules) {
            Some(source) => of_source(source),
            None => which(Path::new(".").join(path)).into_iter().collect(),
        };
        let folder = self.source().filter(|_| self.folder.join(&self.arguments[0]).is_dir());
        let files = self.possible_files().filter(|path| path.is_file()).flat_map(of_file);
        chain(folder.into_iter().flat_map(of_source), files).collect()
    }

    /// How a shell runs it.
    pub fn shell_command(&self) -> String {
        let built = self.built.lock().clone().and_then(Result::ok).unwrap_or_else(|| self.arguments.clone());
        let command = shell::command(chain(&built, &self.more_arguments).map(|word| word.to_string_lossy()));
        match &*self.folder.to_string_lossy() {
            "" => command,
            folder => format!("(cd {} && {command})", shell::command([folder])),
        }
    }

    /// Runs once, with `input` as a file on standard input. Whatever the program started is dead when this returns.
    ///
    /// A program that cannot be started is an error, and so is a run that had to [stop](crate::Stopped).
    pub fn run(&self, cx: &Context, input: &[u8], limits: ProcessLimits) -> Result<Execution> {
        cx.go_on()?;
        let (command, idle) = (self.command(cx)?, self.idle_supervisors.lock().pop());
        let (more_arguments, measures_queueing) = (self.more_arguments.clone(), self.measures_queueing);
        let supervise = || {
            let mut supervisor = idle.map_or_else(|| Supervisor::start(cx, &command, &self.folder), Ok)?;
            // A supervisor that is dropped kills what it is running.
            let run = supervisor.run(cx, RunOrder { more_arguments, limits, measures_queueing }, input)?;
            self.idle_supervisors.lock().push(supervisor);
            anyhow::Ok(run)
        };
        supervise().with_context(|| format!("cannot run `{self}`"))
    }

    /// Starts a process that stays, to answer requests.
    pub fn start_session(&self, cx: &Context) -> Result<Session> {
        Session::start(cx, &[&self.command(cx)?[..], &self.more_arguments].concat(), &self.folder)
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
