//! The tests of a package before any search: those that it has already, the samples, the generated ones, and the user's.

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::answer_kinds::AnswerKind;
use super::request::TestSuite;
use super::selection::{ASSORTED, Choice, GENERATED_TESTS, select_tests};
use crate::experiments::oracle::Oracle;
use crate::experiments::stress::{InputName, InputSource, Scale};
use crate::model::{AnswerFile, Board, BoardFile, Case, files_in};
use crate::records::package::{
    Description, Manifest, PackageFolder, PackageFormat, PackageTest, SAMPLES, SECRET, TestOrigin,
};
use crate::records::{FatalFault, Test};
use crate::system::output::tell;
use crate::system::{files, progress};

/// The group of the user's tests.
const OWN: &str = "7-own";
/// For a problem that names none.
const PICKED_SAMPLES: usize = 2;
/// One test in this many is chosen to be of each kind of answer, which leaves a tenth when more are added.
const TESTS_PER_KIND: usize = 8;

/// A test, and whether the user gave its answers.
type ReadTest = (Test, bool);

pub(super) struct TestSet<'a> {
    oracle: &'a Oracle,
    folder: &'a PackageFolder,
    pub(super) tests: Vec<PackageTest>,
    /// A sentence for each of the user's files that a judge would refuse.
    pub(super) faults: Vec<String>,
}

impl<'a> TestSet<'a> {
    /// Tests are generated anew only under `--force`, or if those of the package `are_outdated`.
    pub(super) fn gather(
        suite: &TestSuite<'a>,
        source: &InputSource<'a>,
        are_outdated: bool,
    ) -> Result<Self> {
        let (oracle, folder) = (source.oracle, suite.folder);
        let mut set = Self { oracle, folder, tests: Vec::new(), faults: Vec::new() };
        let generates =
            folder.is_forced || are_outdated || !folder.files(SECRET).any(|file| file.ends_with(".in"));
        // A mistake in these should show before the long work.
        let added: Vec<_> = suite.added.iter().map(|file| set.read_tests(file, true)).try_collect()?;
        set.keep_tests(generates)?;
        set.add_samples(source)?;
        if generates {
            set.generate(source)?;
        }
        for (file, tests) in suite.added.iter().zip(added) {
            let name = file
                .path()
                .file_stem()
                .filter(|&stem| stem != "-")
                .map_or("own".into(), |stem| stem.to_string_lossy());
            for test in tests {
                let description =
                    Description { group: OWN, purpose: "The setter's own".to_owned(), arguments: Vec::new() };
                set.add(None, &files::portable_name(&name), description, test);
            }
        }
        if generates || folder.manifest.as_ref().is_some_and(Manifest::is_first_version) {
            AnswerKind::all_of(&oracle.puzzle).try_for_each(|kind| set.add_enough_of(kind, source))?;
        }
        Ok(set)
    }

    fn has(&self, input: &str) -> bool {
        self.tests.iter().any(|own| own.test.input == input)
    }

    /// Adds `test` under `number` or else the next. If it is among the secret tests already, that one now stays for good.
    pub(super) fn add(
        &mut self,
        number: Option<usize>,
        name: &str,
        description: Description,
        test: ReadTest,
    ) {
        let (mut stem, (test, has_given_answers)) = (self.stem(description.group, number, name), test);
        let is_replaceable = |own: &PackageTest| match &own.origin {
            TestOrigin::Kept(old) => !self.folder.is_users_test(old),
            origin => matches!(origin, TestOrigin::Generated(_)),
        };
        let twin = self.tests.iter().position(|own| own.test.input == test.input && is_replaceable(own));
        if let Some(place) = twin.filter(|_| description.group == OWN) {
            stem = self.tests.remove(place).stem;
        }
        if !self.has(&test.input) {
            self.tests.push(PackageTest {
                stem,
                test,
                origin: TestOrigin::Added(description),
                has_given_answers,
            });
        }
    }

    /// That of a secret test, with `number` or else the next.
    fn stem(&self, group: &str, number: Option<usize>, name: &str) -> String {
        let numbers = self.tests.iter().filter(|own| !own.is_sample()).filter_map(PackageTest::number);
        let number = number.unwrap_or_else(|| numbers.fold(GENERATED_TESTS, usize::max).saturating_add(1));
        self.folder.format.secret_stem(group, &format!("{number:02}-{name}"))
    }

    /// With its answers as judges want them: no line ends in a space.
    pub(super) fn answered(&self, boards: &[Board], given: Option<&AnswerFile>) -> Result<Test> {
        let test = self.oracle.test(boards, given)?;
        let answers: String = test.answers.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        Ok(Test {
            accepted_output: test.accepted_output.filter(|_| answers == test.answers),
            answers,
            ..test
        })
    }

    fn keep_tests(&mut self, generates: bool) -> Result<()> {
        let folder = self.folder;
        let is_kept = |stem: &&str| folder.is_users_test(stem) || !generates && stem.starts_with(SECRET);
        let stems =
            folder.test_files().filter_map(|file| file.strip_suffix(".in")).filter(is_kept).collect_vec();
        let progress = progress::bar("reading tests", Some(stems.len() as u64));
        let kept = stems.par_iter().map(|stem| self.kept_test(stem).inspect(|_| progress.inc(1)));
        self.tests = kept.collect::<Vec<_>>().into_iter().try_collect()?;
        for (stem, own) in stems.iter().zip(&self.tests) {
            let [input, answers] = ["in", "ans"].map(|extension| format!("{stem}.{extension}"));
            if folder.is_users(&input)
                && folder.contents(&input).as_deref() != Some(own.test.input.as_bytes())
            {
                self.faults.push(format!(
                    "A judge will refuse {input}, which is not in the exact format. `validate` says where. Or move it \
                     out and give it to --add, which writes a clean copy"
                ));
            }
            if folder.is_users(&answers) && !own.has_given_answers && own.test.checker.is_none() {
                self.faults.push(format!("{answers} is empty: delete it to have it written"));
            }
            if own.stem != *stem {
                tell(format!(
                    "note: {input} moves to {}.in, as the format allows no test outside a group",
                    own.stem
                ));
            }
        }
        Ok(())
    }

    fn kept_test(&self, stem: &str) -> Result<PackageTest> {
        let folder = self.folder;
        let file = BoardFile::new(folder.path(&format!("{stem}.in")));
        let tests = self.read_tests(&file, folder.is_users(&format!("{stem}.ans")));
        let remedy = if folder.is_users(&format!("{stem}.in")) {
            "mend or move it"
        } else {
            "give --force to make it anew"
        };
        let explain = |error: anyhow::Error| {
            if FatalFault::is(&error) { error } else { anyhow!("{error:#}: {remedy}") }
        };
        let Ok([(test, has_given_answers)]) = <[_; 1]>::try_from(tests.map_err(explain)?) else {
            bail!("{} has more boards than one input may: move it out, and give it to --add", file.name())
        };
        let loose = stem
            .strip_prefix(SECRET)
            .filter(|name| !name.contains('/') && folder.format == PackageFormat::V2025);
        let new_stem = loose.map_or(stem.to_owned(), |name| folder.format.secret_stem(OWN, name));
        ensure!(
            loose.is_none() || folder.files(&format!("{new_stem}.")).next().is_none(),
            "{stem}.in would replace the files of {new_stem}: rename it"
        );
        Ok(PackageTest { stem: new_stem, test, origin: TestOrigin::Kept(stem.to_owned()), has_given_answers })
    }

    /// A test for each input that `file` makes. If it `may_have_answers` beside it, those must be right.
    fn read_tests(&self, file: &BoardFile, may_have_answers: bool) -> Result<Vec<ReadTest>> {
        let (puzzle, name) = (&self.oracle.puzzle, file.name());
        let cases: Vec<Case> = file.contest_cases(puzzle, "`suite`")?;
        ensure!(!cases.is_empty(), "{name} has no board");
        let inputs = puzzle.inputs(name, &cases)?;
        let has_answers = may_have_answers && file.answers_path().is_some_and(|path| path.is_file());
        let answers = if has_answers {
            // A problem's answers cannot be cut where its boards are, so this refuses a file that is too long.
            puzzle.inputs_of_file(name, &cases)?;
            AnswerFile::beside(file, puzzle, &inputs)?
        } else {
            vec![None; inputs.len()]
        };
        let answered = |(cases, answers): (&[Case], Option<AnswerFile>)| {
            let boards = cases.iter().map(|case| case.board.clone()).collect_vec();
            anyhow::Ok((self.answered(&boards, answers.as_ref())?, answers.is_some()))
        };
        inputs
            .into_iter()
            .zip(answers)
            .map(answered)
            .collect::<Result<_>>()
            .with_context(|| format!("on {name}"))
    }

    fn add_samples(&mut self, source: &InputSource<'_>) -> Result<()> {
        let named = self.oracle.puzzle.problem().map(|problem| files_in(&problem.samples)).transpose()?;
        let are_picked = named.as_ref().is_some_and(Vec::is_empty);
        let samples: Vec<ReadTest> = match named {
            Some(files) if !are_picked => {
                files.iter().map(|file| self.read_tests(file, true)).flatten_ok().try_collect()?
            }
            Some(_) => self.pick_samples(source)?.into_iter().map(|test| (test, false)).collect(),
            None => self.oracle.samples()?.into_iter().map(|test| (test, false)).collect(),
        };
        let (folder, count) = (self.folder, samples.len());
        for (number, (test, has_given_answers)) in (1..).zip(samples) {
            let mut stems = chain([number], count + 1..).map(|number| format!("{SAMPLES}{number}"));
            let is_free = |stem: &String| self.tests.iter().all(|own| own.stem != *stem);
            // A picked sample is as good as the one that the user put in its place.
            let stem = if are_picked {
                stems.next().filter(|stem| is_free(stem) && !folder.has_deleted_sample_at(stem))
            } else {
                stems.find(is_free)
            };
            let is_here = self.tests.iter().any(|own| own.is_sample() && own.test.input == test.input);
            if let Some(stem) = stem.filter(|_| !is_here && !folder.has_deleted_sample_with(&test.input)) {
                self.tests.push(PackageTest { stem, test, origin: TestOrigin::Sample, has_given_answers });
            }
        }
        Ok(())
    }

    /// Inputs of a few boards that a person can read, with different answers.
    fn pick_samples(&self, source: &InputSource<'_>) -> Result<Vec<Test>> {
        let inputs = (1..40).map(|index| InputName { scale: Scale::Small, index }.boards(source));
        let few = |mut boards: Vec<Board>| {
            boards.truncate(2);
            let is_worth_showing = !boards.is_empty() && self.oracle.guess(&boards[0]).cost() > Some(2);
            (is_worth_showing && self.oracle.puzzle.accepts(&boards)?)
                .then(|| self.answered(&boards, None))
                .transpose()
        };
        let tests = inputs.map(|boards| few(boards?)).flatten_ok();
        tests.process_results(|tests| {
            tests.unique_by(|test| test.answers.clone()).take(PICKED_SAMPLES).collect()
        })
    }

    /// A kept test stands for the one of its name.
    fn generate(&mut self, source: &InputSource<'_>) -> Result<()> {
        let choices = (1..).zip(select_tests(source)?).collect_vec();
        let progress = progress::bar("answering", Some(choices.len() as u64));
        let tests = choices
            .into_par_iter()
            .map(|(number, choice)| self.generated(Some(number), choice).inspect(|_| progress.inc(1)));
        let mut tests: Vec<_> = tests.collect::<Result<_>>()?;
        tests.retain(|new| {
            self.tests.iter().all(|own| own.stem != new.stem && own.test.input != new.test.input)
        });
        self.tests.extend(tests);
        ensure!(
            self.tests.iter().any(|own| !own.is_sample()),
            "the validator rejected every input: check it against `gen`, or give the problem a `generator`"
        );
        Ok(())
    }

    fn generated(
        &self,
        number: Option<usize>,
        Choice { name, description, boards }: Choice,
    ) -> Result<PackageTest> {
        let test = self
            .answered(&boards, None)
            .with_context(|| format!("on the input of `{}`", description.arguments.join(" ")))?;
        let stem = self.stem(description.group, number, name);
        Ok(PackageTest { stem, test, origin: TestOrigin::Generated(description), has_given_answers: false })
    }

    /// Each new test of `kind` takes the place of an assorted one that lacks it, if one was just generated.
    fn add_enough_of(&mut self, kind: AnswerKind, source: &InputSource<'_>) -> Result<()> {
        let (puzzle, mut candidates) = (&self.oracle.puzzle, kind.candidates(source));
        let is_short = |(count, all): (usize, usize)| count * TESTS_PER_KIND < all;
        while is_short(kind.share(&self.tests, puzzle))
            && let Some(choice) = candidates.next().transpose()?
        {
            if choice.boards.is_empty() || self.has(&puzzle.text(&choice.boards)) {
                continue;
            }
            let spare = self.tests.iter().rposition(|own| {
                matches!(own.origin, TestOrigin::Generated(Description { group: ASSORTED, .. }))
                    && !kind.is_in(&own.test, puzzle)
            });
            let new = self.generated(spare.and_then(|place| self.tests[place].number()), choice)?;
            if kind.is_in(&new.test, puzzle) && self.tests.iter().all(|own| own.stem != new.stem) {
                spare.map(|place| self.tests.remove(place));
                self.tests.push(new);
            }
        }
        Ok(())
    }
}
