//! `gen`: seeded boards.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::iter::repeat;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::options::{FamilyOptions, PROBLEM};
use crate::experiments::stress::InputName;
use crate::model::{AnyPuzzle, Case, DefaultFamilies, Invocation, LazyInstance, Recipe, SearchLimits};
use crate::records::Verdict;
use crate::system::output::{print, tell};
use crate::system::{files, progress};

/// Generate boards from a seed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace gen --puzzle crate --family random --density 0.2 --size 10x30 --solvable
  gridrace gen --puzzle sliding --size 12 --count 20 --out boards
  gridrace gen --puzzle octile --family rooms --size 64 --out maps
  gridrace gen --problem gems.toml --family maze

With no --family, the boards are `mixed`.")]
pub(super) struct Options {
    /// The puzzle
    #[arg(long, value_name = "NAME", required_unless_present = PROBLEM)]
    puzzle: Option<String>,
    /// Write a file for each board here; `octile` needs it, for its maps
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write into a folder that is not empty
    #[arg(long, requires = "out")]
    force: bool,
    /// Print a test of `suite`; the test's description has this command
    #[arg(long, value_name = "KIND:N", conflicts_with = "out", conflicts_with_all = FamilyOptions::FLAGS)]
    test: Option<InputName>,
    #[command(flatten)]
    boards: FamilyOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        let puzzle = invocation.puzzle_of(self.puzzle.as_deref(), &[])?;
        // The rules decide which boards are solvable, and whether a scenario gets its lengths.
        if self.boards.selection().solvable.is_none() && self.test.is_none() && puzzle.maps.is_none() {
            puzzle.refuse_flags(
                |flag| flag.changes_rules,
                "the boards are the same under all rules, unless you ask for solvable ones",
            )?;
        }
        let limits = SearchLimits::unbounded(invocation.vector_level);
        if let Some(name) = self.test {
            return print(&name.text(&puzzle, self.boards.seed, limits)?).map(|()| Verdict::default());
        }
        let recipes = self.boards.selection().recipes(&puzzle, DefaultFamilies::Mixture(1))?;
        ensure!(
            self.out.is_some() || puzzle.maps.is_none(),
            "a query and its map are two files: give --out DIR"
        );
        let cases = recipes.iter().flat_map(|recipe| repeat(recipe).zip(recipe.cases(&puzzle, |_| true)));
        if let Some(folder) = &self.out {
            files::make_empty_folder(folder, self.force)?;
            let progress = progress::bar("writing", Some(recipes.iter().map(|recipe| recipe.count).sum()));
            let mut solver = <LazyInstance>::default();
            progress.wrap_iter(cases).try_for_each(|(recipe, case)| {
                let case = case?;
                let path = file_for(folder, &puzzle, recipe, &case);
                let (answers, text) = (path.with_extension("ans"), || puzzle.text([&case.board]));
                if answers.exists() && !fs::read(&path).is_ok_and(|earlier| earlier == text().as_bytes()) {
                    tell(format!("warning: {} is now the answer to another board", answers.display()));
                }
                // A scenario has the length of each query.
                let mut solve = || {
                    solver
                        .run(&puzzle.judges("").ok()?.auto.make, |solver| solver.answer(&case.board, &limits))
                        .ok()?
                        .ok()
                };
                puzzle.save(
                    &path,
                    std::slice::from_ref(&case.board),
                    puzzle.maps.as_ref().and_then(|_| solve()),
                )
            })?;
        } else {
            if let Some(problem) = puzzle.problem() {
                let boards: Vec<_> = cases.map(|(_, case)| Ok(case?.board)).collect::<Result<_>>()?;
                let (most, count) = (problem.accepted_prefix(&boards)?, boards.len());
                ensure!(
                    most == count,
                    "one input holds {most} of these {count} boards: lower --count, or give --out DIR"
                );
                return print(&problem.text(&boards)).map(|()| Verdict::default());
            }
            let mut out = BufWriter::new(io::stdout().lock());
            puzzle.methods.write(&mut cases.map(|(_, case)| Ok(case?.board)), &mut out)?;
            out.flush()?;
        }
        Ok(Verdict::default())
    }
}

fn file_for(folder: &Path, puzzle: &AnyPuzzle, recipe: &Recipe, Case { number, .. }: &Case) -> PathBuf {
    let (digits, extension) = (recipe.count.to_string().len(), puzzle.extension());
    folder.join(format!(
        "{}-{}-{}-{number:0digits$}.{extension}",
        puzzle.name, recipe.family, recipe.request.size
    ))
}
