//! A package as the files of its format.

mod configuration;
mod domjudge;
mod markdown;
mod plain_text;
mod statement;
mod validator;

use anyhow::{Result, ensure};

pub(crate) use configuration::{LICENSES, Rights};
pub(super) use domjudge::archive_name;

use crate::records::package::{
    CONFIGURATION, Change, Changes, Configuration, Description, Package, PackageFolder, PackageFormat,
    PackageTest, SAMPLES, SECRET, TIME_LIMIT, TestOrigin, scripts,
};
use crate::system::process::NamedFile;
use crate::system::shell;

/// Only accepted solutions decide the limit. The newer format would let wrong ones raise it.
const SUBMISSION_RULES: &str =
    "wrong_answer:\n  use_for_time_limit: false\nrun_time_error:\n  use_for_time_limit: false\n";

/// What must change in `folder` for it to hold `package`. `program` is gridrace's name in the tests' commands.
pub(crate) fn package_changes(
    package: &Package,
    folder: &PackageFolder,
    mut configuration: Configuration,
    program: &str,
) -> Result<Changes> {
    let mut writer = Writer { package, folder, program, changes: Changes::new() };
    let title = package.puzzle.extras.kattis.map(|texts| texts.title.to_owned());
    let title = title
        .or_else(|| statement::title(&package.statement.body))
        .unwrap_or_else(|| package.puzzle.name.to_owned());
    configuration::complete(&mut configuration, package, &title, folder);
    writer.write_over(CONFIGURATION, configuration.to_string());
    statement::files(package, folder, &title)
        .into_iter()
        .for_each(|(file, contents)| writer.write(file, contents));
    writer.validators();
    writer.submissions();
    package.tests.iter().try_for_each(|test| writer.test(test))?;
    match package.format {
        PackageFormat::Legacy => writer.time_limit(),
        PackageFormat::V2025 => writer.groups(),
    }
    let archive = domjudge::archive(package, folder.after(&writer.changes), configuration)?;
    writer.write(archive_name(package), archive);
    Ok(writer.changes)
}

struct Writer<'a> {
    package: &'a Package,
    folder: &'a PackageFolder,
    program: &'a str,
    changes: Changes,
}

impl Writer<'_> {
    fn write(&mut self, file: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.changes.insert(file.into(), Change::Write(contents.into()));
    }

    /// For a file whose new `contents` have the user's edits in them, or were asked for by a flag.
    fn write_over(&mut self, file: &str, contents: impl Into<Vec<u8>>) {
        let change = if self.folder.is_users(file) { Change::Update } else { Change::Write };
        self.changes.insert(file.to_owned(), change(contents.into()));
    }

    fn time_limit(&mut self) {
        let seconds = self.package.time_limit.time.as_secs_f64();
        let held = self.folder.text(TIME_LIMIT).filter(|held| held.trim().parse() == Ok(seconds));
        self.write_over(TIME_LIMIT, held.unwrap_or(format!("{seconds}\n")));
    }

    fn write_all(&mut self, folder: &str, files: Vec<NamedFile>) {
        files.into_iter().for_each(|(name, contents)| self.write(format!("{folder}/{name}"), contents));
    }

    fn validators(&mut self) {
        let Package { puzzle, helpers, format, .. } = self.package;
        if let Some((name, text)) = puzzle.extras.kattis.map(|texts| texts.validator) {
            self.write(format!("input_validators/{name}"), text);
        }
        if let Some(problem) = puzzle.problem() {
            self.write("input_validators/validate.cpp", validator::input_validator(&problem.format));
        }
        if let Some(validator) = &helpers.validator {
            self.write_all("input_validators/rules", scripts::input_validator(validator));
        }
        match (self.package.output_validator(), &helpers.reference) {
            (Some(_), _) if self.folder.has_users_checker() => {}
            (Some(files), _) => self.write_all(format.checker_folder(), files),
            (None, Some(reference)) if *format == PackageFormat::V2025 => {
                self.write_all("answer_validators/reference", scripts::answer_validator(reference));
            }
            _ => {}
        }
    }

    fn submissions(&mut self) {
        let Package { solutions, time_limit, format, .. } = self.package;
        for solution in solutions {
            let Some(verdict) = solution.folder(time_limit.time, *format) else {
                for file in &solution.earlier_copy {
                    self.changes
                        .insert(file.clone(), Change::Update(self.folder.contents(file).unwrap_or_default()));
                }
                continue;
            };
            // Where the user edited one of a solution's files, the others must stay too.
            let change = if solution.is_pinned { Change::Update } else { Change::Write };
            for (name, contents) in &solution.files {
                self.changes.insert(format!("submissions/{verdict}/{name}"), change(contents.clone()));
            }
        }
        if *format == PackageFormat::V2025 {
            self.write("submissions/submissions.yaml", SUBMISSION_RULES);
        }
    }

    fn test(&mut self, PackageTest { stem, test, origin, has_given_answers }: &PackageTest) -> Result<()> {
        let [input, answers] = ["in", "ans"].map(|extension| format!("{stem}.{extension}"));
        if let TestOrigin::Kept(old_stem) = origin {
            for file in self.folder.files(&format!("{old_stem}.")) {
                self.changes.insert(file.to_owned(), Change::Remove);
                let contents = self.folder.contents(file).unwrap_or_default();
                self.changes.insert(file.replacen(old_stem, stem, 1), Change::Update(contents));
            }
            if !self.folder.is_users(&format!("{old_stem}.in")) {
                self.changes.insert(input, Change::Update(test.input.clone().into()));
            }
            if !self.folder.is_users(&format!("{old_stem}.ans")) {
                self.write(answers, test.answers.clone());
            }
            return Ok(());
        }
        ensure!(
            !self.folder.is_users(&answers),
            "{answers} has no input, and a new test needs its name: move it"
        );
        if let TestOrigin::Generated(description) | TestOrigin::Added(description) = origin {
            self.describe(stem, description);
        }
        // What cannot be made again counts as the user's, so that no later run replaces it.
        let is_added = matches!(origin, TestOrigin::Added(_));
        let change = |is_users| if is_users { Change::HandOver } else { Change::Write };
        self.changes.insert(input, change(is_added)(test.input.clone().into()));
        self.changes.insert(answers, change(is_added && *has_given_answers)(test.answers.clone().into()));
        Ok(())
    }

    fn describe(&mut self, stem: &str, Description { purpose, arguments, .. }: &Description) {
        let command = shell::command([self.program].into_iter().chain(arguments.iter().map(String::as_str)));
        let text = if arguments.is_empty() {
            format!("{purpose}.")
        } else {
            format!("{purpose}.\nMade by: {command}")
        };
        match self.package.format {
            PackageFormat::Legacy => self.write(format!("{stem}.desc"), text + "\n"),
            PackageFormat::V2025 => self
                .write(format!("{stem}.yaml"), format!("description: |\n  {}\n", text.replace('\n', "\n  "))),
        }
    }

    fn groups(&mut self) {
        let has_checker = self.package.helpers.checker.is_some();
        let arguments = if has_checker { "" } else { "case_sensitive" };
        let groups = self
            .package
            .tests
            .iter()
            .filter_map(|own| Some(own.stem.strip_prefix(SECRET)?.split_once('/')?.0));
        for folder in groups.map(|group| format!("{SECRET}{group}/")).chain([SAMPLES.to_owned()]) {
            self.write(folder + "test_group.yaml", format!("output_validator_args: [{arguments}]\n"));
        }
        if has_checker {
            // BAPCtools would otherwise demand that the checker accept the samples' answers in other case and spacing.
            let arguments = "output_validator_args: [case_sensitive, space_change_sensitive]\n";
            self.write("data/valid_output/test_group.yaml".to_owned(), arguments);
        }
    }
}
