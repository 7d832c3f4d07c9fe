//! `--revisions` and `--build`: the two sides of a comparison, as git has them.

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Result, bail};
use gridrace_harness::Gap;
use gridrace_race::{Comparison, NEW, OLD, SIDES};
use gridrace_system::{Changes, Checkout, Context, Program, Revision, files};
use itertools::Itertools;

/// For gridrace or a plug-in.
const USUAL_BUILD: &str = "cargo build --release";

#[derive(clap::Args)]
pub(crate) struct RevisionOptions {
    /// Compare two git revisions of your --external or --program, or else of gridrace or a plug-in [default NEW: the working tree]
    #[arg(long, num_args = 1..=2, value_names = ["OLD", "NEW"], conflicts_with = "builds", action = clap::ArgAction::Set)]
    revisions: Vec<String>,
    /// A shell command to run in each copy first [default: none, or `cargo build --release` for gridrace or a plug-in]
    #[arg(long, value_name = "CMD", requires = "revisions")]
    build: Option<String>,
}

impl RevisionOptions {
    pub(crate) fn is_given(&self) -> bool {
        !self.revisions.is_empty()
    }

    /// Both sides, exported and built, or else the gap of the first that does not build. The files of an `adapter` that
    /// a side lacks are taken from the working tree.
    pub(crate) fn build<'a>(
        &self,
        cx: &Context,
        checkout: &'a Checkout,
        adapter: Option<&Program>,
        is_gridrace: bool,
    ) -> Result<Result<Revisions<'a>, Gap>> {
        let [old, new] =
            [OLD, NEW].map(|side| checkout.version(self.revisions.get(side).map(String::as_str)));
        let (old, new) = (old?, new?);
        // From here on there are scratch folders to remove.
        cx.catch_interrupts();
        let mut sides = [Revision::export(checkout, old)?, Revision::export(checkout, new)?];
        let script = self.build.as_deref().or(is_gridrace.then_some(USUAL_BUILD));
        if let Some(adapter) = adapter {
            let of_build = script.iter().flat_map(|script| script.split_whitespace()).map(OsStr::new);
            let words = adapter.words().iter().map(AsRef::as_ref).chain(of_build);
            sides.iter_mut().try_for_each(|revision| revision.borrow_files(words.clone()))?;
        }
        let changes = Changes::between(&sides, adapter);
        for (revision, side) in sides.iter_mut().zip(SIDES) {
            if let Some(script) = script
                && let Some(ending) = revision.build(cx, script)?
            {
                let what = format!(
                    "{side}, {}, does not build, as `{script}` ended with {ending}",
                    revision.version
                );
                return Ok(Err(Gap::essential(what, "mend --build, or choose another revision")));
            }
        }
        Ok(Ok(Revisions { sides, changes }))
    }

    /// `arguments` without these two flags and their values.
    pub(crate) fn left_out_of<'a>(&self, mut arguments: &'a [String]) -> Vec<&'a String> {
        let mut kept = Vec::new();
        while let Some(word) = arguments.split_off_first() {
            match word.as_str() {
                "--revisions" => _ = arguments.split_off(..self.revisions.len()),
                "--build" => _ = arguments.split_off_first(),
                _ if word.starts_with("--revisions=") || word.starts_with("--build=") => {}
                _ => kept.push(word),
            }
        }
        kept
    }
}

pub(crate) struct Revisions<'a> {
    /// OLD and NEW.
    sides: [Revision<'a>; 2],
    changes: Changes,
}

impl Revisions<'_> {
    /// `program` as each side runs it.
    pub(crate) fn programs(&mut self, program: &Program) -> Result<Vec<Program>> {
        self.changes.watch();
        self.sides.iter().map(|revision| revision.moved_here(program)).collect()
    }

    /// What cargo has built on each side: the executable that has this program's name, or else the only one.
    pub(crate) fn executables(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        let find = |revision: &Revision| {
            let mut built =
                revision.folders().map(|folder| files::executables_in(&folder.join("target/release")));
            let built = built.find(|own| !own.is_empty()).unwrap_or_default();
            let namesake = built.iter().find(|path| path.ends_with(cx.program_name()));
            match namesake.or(built.iter().exactly_one().ok()) {
                Some(path) => Ok(path.clone()),
                None if built.is_empty() => {
                    bail!(
                        "{} has no executable in target/release: give --external or --program",
                        revision.version
                    )
                }
                None => bail!(
                    "{} has several executables: run `compare` from the one to compare",
                    revision.version
                ),
            }
        };
        self.sides.iter().map(find).collect()
    }

    /// Puts the revisions in the place of the scratch folders, which are about to go.
    pub(crate) fn describe_in(&self, cx: &Context, comparison: &mut Comparison) {
        [comparison.old, comparison.new] = self.sides.each_ref().map(|revision| revision.version.to_string());
        comparison.findings.iter_mut().for_each(|finding| finding.command = cx.own_command());
        let has_run = comparison.results.iter().any(|row| row.ratio.is_some());
        let borrowed = self.sides.iter().flat_map(|revision| &revision.borrowed).unique();
        comparison.notes.extend(borrowed.map(|name| {
            format!("{} was taken from the working tree, as one of the revisions lacks it.", name.display())
        }));
        comparison.gaps.extend(self.changes.are_untraceable().then(|| {
            let what = "nothing shows that the command ran the revisions' code";
            Gap::partial(what, "set TMPDIR to a file system that keeps times of access, such as /dev/shm")
        }));
        comparison.gaps.extend(self.changes.missed().filter(|_| has_run).map(|name| {
            let what = format!(
                "the revisions differ in {}, but the command read none of their code",
                name.display()
            );
            Gap::essential(
                what,
                "have it run the code in its current folder and not an installed copy, or give --build",
            )
        }));
    }
}
