//! The tests of a package before any search: those that it has already, the samples, the generated ones, and the user's.

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use gridrace_harness::{Board, BoardFile, Case, FatalFault, Task, Test};
use gridrace_system::{Context, files, tell};
use itertools::{Itertools, chain};
use rayon::prelude::*;

use crate::{
    ALL_REJECTED_REMEDY, ASSORTED, AnswerKind, Choice, Description, GENERATED_TESTS, InputName, InputSource,
    Manifest, Materials, PackageFolder, PackageFormat, PackageTest, SAMPLES, SECRET, Scale, TestOrigin,
    TestSuite, hash, select_tests,
};

/// The group of the user's tests.
const OWN: &str = "7-own";
/// For a problem that names none.
const PICKED_SAMPLES: usize = 2;
/// One test in this many is chosen to be of each kind of answer, which leaves a tenth when more are added.
const TESTS_PER_KIND: usize = 8;

pub(crate) struct TestSet<'a> {
    cx: &'a Context,
    task: &'a Task,
    pub source: &'a InputSource<'a>,
    materials: Materials<'a>,
    folder: &'a PackageFolder,
    pub tests: Vec<PackageTest>,
    /// A sentence for each of the user's files that a judge would refuse.
    pub faults: Vec<String>,
}

impl<'a> TestSet<'a> {
    /// Tests are generated anew only under `--force`, or if those of the package `are_outdated`.
    pub(crate) fn new(
        suite: &TestSuite<'a>,
        source: &'a InputSource<'a>,
        are_outdated: bool,
    ) -> Result<Self> {
        let (cx, TestSuite { task, materials, folder, .. }) = (source.cx, *suite);
        let mut set = Self { cx, task, source, materials, folder, tests: vec![], faults: vec![] };
        let generates =
            folder.is_forced || are_outdated || !folder.files(SECRET).any(|file| file.ends_with(".in"));
        // A mistake in these should show before the long work.
        let added: Vec<_> = suite.added.iter().map(|file| set.read_tests(file, true)).try_collect()?;
        set.keep_tests(generates)?;
        set.add_samples()?;
        if generates {
            set.generate()?;
        }
        for (file, tests) in suite.added.iter().zip(added) {
            let stem = file.path().file_stem().filter(|&stem| stem != "-");
            let name = stem.map_or("own".into(), |stem| stem.to_string_lossy());
            for test in tests {
                let description =
                    Description { group: OWN, purpose: "The setter's own".to_owned(), arguments: Vec::new() };
                set.add(None, &files::portable_name(&name), description, test);
            }
        }
        if generates || folder.manifest.as_ref().is_some_and(Manifest::is_first_version) {
            AnswerKind::all_of(task).try_for_each(|kind| set.add_enough_of(kind))?;
        }
        Ok(set)
    }

    fn has(&self, input: &str) -> bool {
        self.tests.iter().any(|own| own.test.input() == input)
    }

    /// Adds `test` under `number` or else the next. If it is among the secret tests already, that one now stays for good.
    pub(crate) fn add(&mut self, number: Option<usize>, name: &str, description: Description, test: Test) {
        let mut stem = self.stem(description.group, number, name);
        let is_replaceable = |own: &PackageTest| match &own.origin {
            TestOrigin::Kept(old) => !self.folder.is_users_test(old),
            origin => matches!(origin, TestOrigin::Generated(_)),
        };
        let twin = self.tests.iter().position(|own| own.test.input() == test.input() && is_replaceable(own));
        if let Some(index) = twin.filter(|_| description.group == OWN) {
            stem = self.tests.remove(index).stem;
        }
        if !self.has(test.input()) {
            self.tests.push(PackageTest { stem, test, origin: TestOrigin::Added(description) });
        }
    }

    /// That of a secret test, with `number` or else the next.
    fn stem(&self, group: &str, number: Option<usize>, name: &str) -> String {
        let numbers = self.tests.iter().filter(|own| !own.is_sample()).filter_map(PackageTest::number);
        let number = number.unwrap_or_else(|| numbers.fold(GENERATED_TESTS, usize::max).saturating_add(1));
        self.folder.format.secret_stem(group, &format!("{number:02}-{name}"))
    }

    /// With its answers as judges want them: no line ends in a space.
    fn with_answers(&self, test: Test) -> Result<Test> {
        let mut test = self.task.answer(self.cx, test)?.map_err(|run| run.fatal())?;
        let answers: String = test.answers.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        (test.accepted_output, test.answers) =
            (test.accepted_output.filter(|_| answers == test.answers), answers);
        Ok(test)
    }

    pub(crate) fn answered(&self, boards: &[Board]) -> Result<Test> {
        self.with_answers(Test::of_boards(&self.task.format, boards))
    }

    fn keep_tests(&mut self, generates: bool) -> Result<()> {
        let folder = self.folder;
        let is_kept = |stem: &&str| folder.is_users_test(stem) || !generates && stem.starts_with(SECRET);
        let stems =
            folder.test_files().filter_map(|file| file.strip_suffix(".in")).filter(is_kept).collect_vec();
        let progress = self.cx.progress("reading tests", Some(stems.len() as u64));
        let kept = stems.par_iter().map(|stem| self.kept_test(stem).inspect(|_| progress.inc(1)));
        self.tests = kept.collect::<Vec<_>>().into_iter().try_collect()?;
        for (stem, own) in stems.iter().zip(&self.tests) {
            let [input, answers] = ["in", "ans"].map(|extension| format!("{stem}.{extension}"));
            if folder.is_users(&input)
                && folder.contents(&input).as_deref() != Some(own.test.input().as_bytes())
            {
                self.faults.push(format!(
                    "A judge will refuse {input}, which is not in the exact format. `validate` says where. Or move it \
                     out and give it to --add, which writes a clean copy"
                ));
            }
            if folder.is_users(&answers) && own.test.given.is_none() && own.test.checker.is_none() {
                self.faults.push(format!("{answers} is empty: delete it to have it written"));
            }
            if own.stem != *stem {
                let why = "as the format allows no test outside a group";
                tell(format!("note: {input} moves to {}.in, {why}", own.stem));
            }
        }
        Ok(())
    }

    fn kept_test(&self, stem: &str) -> Result<PackageTest> {
        let folder = self.folder;
        let file = BoardFile::new(self.cx, folder.path(&format!("{stem}.in")));
        let tests = self.read_tests(&file, folder.is_users(&format!("{stem}.ans")));
        let is_users = folder.is_users(&format!("{stem}.in"));
        let remedy = if is_users { "mend or move it" } else { "give --force to make it anew" };
        let explain = |error: anyhow::Error| {
            if FatalFault::is(&error) { error } else { anyhow!("{error:#}: {remedy}") }
        };
        let Ok([test]) = <[_; 1]>::try_from(tests.map_err(explain)?) else {
            bail!("{} has more boards than one input may: move it out, and give it to --add", file.name())
        };
        let needs_groups = folder.format == PackageFormat::V2025;
        let loose = stem.strip_prefix(SECRET).filter(|name| needs_groups && !name.contains('/'));
        let new_stem = loose.map_or(stem.to_owned(), |name| folder.format.secret_stem(OWN, name));
        let is_free = loose.is_none() || folder.files(&format!("{new_stem}.")).next().is_none();
        ensure!(is_free, "{stem}.in would replace the files of {new_stem}: rename it");
        Ok(PackageTest { stem: new_stem, test, origin: TestOrigin::Kept(stem.to_owned()) })
    }

    /// A test for each input that `file` makes. If it `may_have_answers` beside it, those must be right.
    fn read_tests(&self, file: &BoardFile, may_have_answers: bool) -> Result<Vec<Test>> {
        let (format, name) = (&self.task.format, file.name());
        let cases: Vec<Case> = file.contest_cases(format, "`suite`")?;
        ensure!(!cases.is_empty(), "{name} has no board");
        let inputs = format.inputs(self.cx, name, &cases)?;
        let has_answers = may_have_answers && file.answers_path().is_some_and(|path| path.is_file());
        let tests = if has_answers {
            // A problem's answers cannot be cut where its boards are, so this refuses a file that is too long.
            format.inputs_of_file(self.cx, name, &cases)?;
            Test::of_file(file, format, &inputs)?
        } else {
            inputs.iter().map(|cases| Test::new(format, cases.to_vec())).collect()
        };
        let tests: Result<_> = tests.into_iter().map(|test| self.with_answers(test)).collect();
        tests.with_context(|| format!("on {name}"))
    }

    fn add_samples(&mut self) -> Result<()> {
        let named = self.materials.sample_files(self.cx)?;
        let are_picked = named.as_ref().is_some_and(Vec::is_empty);
        let read = |file| self.read_tests(file, true);
        let samples: Vec<Test> = match &named {
            Some(files) if !are_picked => files.iter().map(read).flatten_ok().try_collect()?,
            Some(_) => self.pick_samples()?,
            None => self.task.samples()?,
        };
        let (deleted, count) = (&self.folder.deleted_samples, samples.len());
        for (number, test) in (1..).zip(samples) {
            let mut stems = chain([number], count + 1..).map(|number| format!("{SAMPLES}{number}"));
            let is_free = |stem: &String| self.tests.iter().all(|own| own.stem != *stem);
            // A picked sample is as good as the one that the user put in its place.
            let stem = if are_picked {
                stems.next().filter(|stem| is_free(stem) && !deleted.contains_key(&format!("{stem}.in")))
            } else {
                stems.find(is_free)
            };
            let is_here = self.tests.iter().any(|own| own.is_sample() && own.test.input() == test.input());
            let is_deleted = deleted.values().contains(&hash(test.input().as_bytes()));
            if let Some(stem) = stem.filter(|_| !is_here && !is_deleted) {
                self.tests.push(PackageTest { stem, test, origin: TestOrigin::Sample });
            }
        }
        Ok(())
    }

    /// Inputs of a few boards that a person can read, with different answers.
    fn pick_samples(&self) -> Result<Vec<Test>> {
        let inputs = (1..40).map(|index| InputName { scale: Scale::Small, index }.boards(self.source));
        let few = |mut boards: Vec<Board>| {
            boards.truncate(2);
            let is_worth_showing = !boards.is_empty() && self.task.answers.guess(&boards[0]).cost() > Some(2);
            let is_picked = is_worth_showing && self.task.format.accepts(self.cx, &boards)?;
            is_picked.then(|| self.answered(&boards)).transpose()
        };
        let tests = inputs.map(|boards| few(boards?)).flatten_ok();
        tests.process_results(|all| all.unique_by(|test| test.answers.clone()).take(PICKED_SAMPLES).collect())
    }

    /// A kept test stands for the one of its name.
    fn generate(&mut self) -> Result<()> {
        let choices = (1..).zip(select_tests(self.source, self.materials.texts())?).collect_vec();
        let progress = self.cx.progress("answering", Some(choices.len() as u64));
        let answer = |(number, choice)| self.generated(Some(number), choice).inspect(|_| progress.inc(1));
        let mut tests: Vec<_> = choices.into_par_iter().map(answer).collect::<Result<_>>()?;
        tests.retain(|new| {
            self.tests.iter().all(|own| own.stem != new.stem && own.test.input() != new.test.input())
        });
        self.tests.extend(tests);
        let has_secret = self.tests.iter().any(|own| !own.is_sample());
        ensure!(has_secret, "the validator rejected every input: {ALL_REJECTED_REMEDY}");
        Ok(())
    }

    fn generated(&self, number: Option<usize>, choice: Choice) -> Result<PackageTest> {
        let Choice { name, description, boards } = choice;
        let origin = || format!("on the input of `{}`", description.arguments.join(" "));
        let test = self.answered(&boards).with_context(origin)?;
        let stem = self.stem(description.group, number, name);
        Ok(PackageTest { stem, test, origin: TestOrigin::Generated(description) })
    }

    /// Each new test of `kind` takes the place of an assorted one that lacks it, if one was just generated.
    fn add_enough_of(&mut self, kind: AnswerKind) -> Result<()> {
        let (task, mut candidates) = (self.task, kind.candidates(self.source));
        let is_short = |(count, all): (usize, usize)| count * TESTS_PER_KIND < all;
        while is_short(kind.share(&self.tests, task))
            && let Some(choice) = candidates.next().transpose()?
        {
            if choice.boards.is_empty() || self.has(&task.format.text(&choice.boards)) {
                continue;
            }
            let spare = self.tests.iter().rposition(|own| {
                matches!(own.origin, TestOrigin::Generated(Description { group: ASSORTED, .. }))
                    && !kind.is_in(&own.test, task)
            });
            let new = self.generated(spare.and_then(|index| self.tests[index].number()), choice)?;
            if kind.is_in(&new.test, task) && self.tests.iter().all(|own| own.stem != new.stem) {
                spare.map(|index| self.tests.remove(index));
                self.tests.push(new);
            }
        }
        Ok(())
    }
}
