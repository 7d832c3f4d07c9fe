//! What the user asks of `suite`, and what a package is made of besides its tests. Only this file knows whether that came
//! with a puzzle or from a user.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use gridrace_harness::{BoardFile, Convention, KattisPackage, Task, files_in};
use gridrace_system::{Context, NamedFile, ProcessLimits, Program, files};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Helpers, PackageFolder, Problem, Role, Statement, StatementBody, WithFaults, read_statement, scripts,
    strict_validator,
};

#[derive(Clone, Copy)]
pub struct TestSuite<'a> {
    pub task: &'a Task,
    pub materials: Materials<'a>,
    pub folder: &'a PackageFolder,
    pub solutions: &'a [(Role, &'a Program)],
    /// The user's own inputs.
    pub added: &'a [BoardFile],
    pub time_limit: Option<Duration>,
    /// Its time is the limit only if none is given and no accepted solution passes.
    pub limits: ProcessLimits,
    /// For each wrong or slow solution that passes the usual tests.
    pub search_time: Duration,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub enum Materials<'a> {
    Puzzle(&'a KattisPackage),
    Problem(&'a Problem),
}

impl<'a> Materials<'a> {
    /// Those that came with a puzzle.
    pub fn texts(self) -> Option<&'a KattisPackage> {
        if let Self::Puzzle(texts) = self { Some(texts) } else { None }
    }

    fn problem(self) -> Option<&'a Problem> {
        if let Self::Problem(problem) = self { Some(problem) } else { None }
    }

    /// The files of the samples, unless the format has its own.
    pub fn sample_files(self, cx: &Context) -> Result<Option<Vec<BoardFile>>> {
        self.problem().map(|problem| files_in(cx, &problem.samples)).transpose()
    }

    pub(crate) fn statement(self, cx: &Context, folder: &PackageFolder) -> Result<WithFaults> {
        let texts = match self {
            Self::Problem(problem) => return read_statement(cx, problem, folder),
            Self::Puzzle(texts) => texts,
        };
        let (title, body) = (Some(texts.title), StatementBody::Latex(texts.statement.to_owned()));
        Ok((Statement { title, body, language: "en".to_owned(), pictures: Vec::new() }, Vec::new()))
    }

    /// The accepted solution. A puzzle's is written to `scratch`.
    pub(crate) fn reference(self, scratch: &Path) -> Result<Program> {
        let (name, text) = match self {
            Self::Problem(problem) => return Ok(problem.reference.clone()),
            Self::Puzzle(texts) => texts.solution,
        };
        files::write_all_in(scratch, &[(name.to_owned(), text.into())])?;
        Program::from_file(name, scratch)
    }

    pub(crate) fn helpers(self, cx: &Context, reference: &Program) -> Result<Helpers> {
        let Self::Problem(Problem { validators, checker, format, unsolvable, .. }) = self else {
            // A plug-in's solution may be in a language that gridrace cannot build.
            let reference = reference.export(cx).ok().filter(|own| own.is_submission);
            return Ok(Helpers { reference, ..Helpers::default() });
        };
        Ok(Helpers {
            reference: Some(reference.export(cx)?),
            validators: validators
                .programs
                .iter()
                .map(|validator| validator.export(cx))
                .collect::<Result<_>>()?,
            forbidden_answer: unsolvable.clone().filter(|_| format.must_be_solvable),
            checker: checker.as_ref().map(|checker| checker.program.export(cx)).transpose()?,
        })
    }

    /// The validator of the exact format.
    pub(crate) fn format_validator(self) -> NamedFile {
        match self {
            Self::Puzzle(&KattisPackage { validator: (name, text), .. }) => (name.to_owned(), text.into()),
            Self::Problem(problem) => ("validate.cpp".to_owned(), strict_validator(&problem.format).into()),
        }
    }

    /// The files of the output validator, if there is one. A checker's convention is known once it has accepted an output.
    pub(crate) fn output_validator(self, helpers: &Helpers) -> Option<Vec<NamedFile>> {
        let checker = self.problem()?.checker.as_ref()?;
        let convention = checker.convention().unwrap_or(Convention::Testlib);
        Some(scripts::output_validator(helpers.checker.as_ref()?, &checker.arguments, convention))
    }

    /// A hash of all that the generated tests follow from.
    pub(crate) fn plan(self, seed: u64, helpers: &Helpers) -> String {
        // The exported validator states the whole format. A puzzle has neither part.
        let format = self.problem().map(|problem| strict_validator(&problem.format));
        let rules = self.problem().map(|_| (&helpers.validators, &helpers.forbidden_answer));
        format!("{:016x}", xxh3_64(format!("{seed} {format:?} {rules:?}").as_bytes()))
    }
}
