//! A package as the files of its format.

use anyhow::{Result, ensure};
use gridrace_system::{Context, NamedFile, shell, tell};

use super::{domjudge, statement};
use crate::{
    CONFIGURATION, Change, Changes, Configuration, Description, Package, PackageFolder, PackageFormat,
    PackageTest, SAMPLES, SECRET, TIME_LIMIT, TestOrigin, scripts,
};

/// Only accepted solutions decide the limit. The newer format would let wrong ones raise it.
const SUBMISSION_RULES: &str =
    "wrong_answer:\n  use_for_time_limit: false\nrun_time_error:\n  use_for_time_limit: false\n";

impl Package {
    /// Makes `folder` hold it, and keeps what the user wrote there.
    pub fn write(
        &self,
        cx: &Context,
        folder: &PackageFolder,
        mut configuration: Configuration,
    ) -> Result<()> {
        let mut writer =
            Writer { package: self, folder, program: &cx.program_name(), changes: Changes::new() };
        let title =
            self.statement.title.map(str::to_owned).or_else(|| statement::title(&self.statement.body));
        let title = title.unwrap_or_else(|| self.task.format.name.to_owned());
        configuration.complete(self, &title, folder);
        writer.write_over(CONFIGURATION, configuration.to_string());
        statement::files(self, folder, &title).into_iter().for_each(|(file, text)| writer.write(file, text));
        writer.validators();
        writer.submissions();
        self.tests.iter().try_for_each(|test| writer.test(test))?;
        match self.format {
            PackageFormat::Legacy => writer.time_limit(),
            PackageFormat::V2025 => writer.groups(),
        }
        let archived = domjudge::contents(self, folder.after(&writer.changes), configuration);
        writer.write(self.archive_name(), domjudge::zipped(cx, &archived)?);
        for (file, _) in writer.changes.iter().filter(|(file, change)| folder.refuses(file, change)) {
            let advice = "delete it to have it written anew";
            tell(format!("note: kept {file}, which is not as `suite` would write it; {advice}"));
        }
        folder.save(&writer.changes, self.manifest())
    }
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
        let Package { helpers, format, format_validator, output_validator, .. } = self.package;
        self.write_all("input_validators", vec![format_validator.clone()]);
        for (number, validator) in (1..).zip(&helpers.validators) {
            let name = if number == 1 { "rules".to_owned() } else { format!("rules{number}") };
            self.write_all(&format!("input_validators/{name}"), scripts::input_validator(validator));
        }
        if let (Some(reference), Some(answer)) = (&helpers.reference, &helpers.forbidden_answer) {
            let several = self.package.task.format.boards_per_input() > 1;
            self.write_all(
                "input_validators/solvable",
                scripts::solvable_validator(reference, answer, several),
            );
        }
        match (output_validator.clone(), &helpers.reference) {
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
                    let contents = self.folder.contents(file).unwrap_or_default();
                    self.changes.insert(file.clone(), Change::Update(contents));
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

    fn test(&mut self, PackageTest { stem, test, origin }: &PackageTest) -> Result<()> {
        let [input, answers] = ["in", "ans"].map(|extension| format!("{stem}.{extension}"));
        if let TestOrigin::Kept(old_stem) = origin {
            for file in self.folder.files(&format!("{old_stem}.")) {
                self.changes.insert(file.to_owned(), Change::Remove);
                let contents = self.folder.contents(file).unwrap_or_default();
                self.changes.insert(file.replacen(old_stem, stem, 1), Change::Update(contents));
            }
            if !self.folder.is_users(&format!("{old_stem}.in")) {
                self.changes.insert(input, Change::Update(test.input().to_owned().into()));
            }
            if !self.folder.is_users(&format!("{old_stem}.ans")) {
                self.write(answers, test.answers.clone());
            }
            return Ok(());
        }
        let is_free = !self.folder.is_users(&answers);
        ensure!(is_free, "{answers} has no input, and a new test needs its name: move it");
        if let TestOrigin::Generated(description) | TestOrigin::Added(description) = origin {
            self.describe(stem, description);
        }
        // What cannot be made again counts as the user's, so that no later run replaces it.
        let is_added = matches!(origin, TestOrigin::Added(_));
        let change = |is_users| if is_users { Change::HandOver } else { Change::Write };
        self.changes.insert(input, change(is_added)(test.input().to_owned().into()));
        self.changes.insert(answers, change(is_added && test.given.is_some())(test.answers.clone().into()));
        Ok(())
    }

    fn describe(&mut self, stem: &str, Description { purpose, arguments, .. }: &Description) {
        let command = shell::command([self.program].into_iter().chain(arguments.iter().map(String::as_str)));
        let made_by = if arguments.is_empty() { String::new() } else { format!("\nMade by: {command}") };
        let text = format!("{purpose}.{made_by}");
        let yaml = format!("description: |\n  {}\n", text.replace('\n', "\n  "));
        match self.package.format {
            PackageFormat::Legacy => self.write(format!("{stem}.desc"), text + "\n"),
            PackageFormat::V2025 => self.write(format!("{stem}.yaml"), yaml),
        }
    }

    fn groups(&mut self) {
        let has_checker = self.package.helpers.checker.is_some();
        let arguments = if has_checker { Vec::new() } else { self.package.comparison.judge_flags() };
        // A number among them must be a string all the same.
        let quoted =
            |flag: String| if flag.starts_with(char::is_alphabetic) { flag } else { format!("\"{flag}\"") };
        let arguments = arguments.into_iter().map(quoted).collect::<Vec<_>>().join(", ");
        let secret = self.package.tests.iter().filter_map(|own| own.stem.strip_prefix(SECRET));
        let groups = secret.filter_map(|stem| Some(stem.split_once('/')?.0));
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
