//! `gen`: seeded boards.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::iter::repeat;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gridrace_contest::InputName;
use gridrace_harness::{Case, DefaultFamilies, Recipe, Task, TaskSelection, Verdict};
use gridrace_system::{Context, files, print, tell};
use itertools::Itertools;

use crate::cli::{FamilyOptions, PROBLEM};

/// Generate boards from a seed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace gen --puzzle crate --family random --density 0.2 --size 10x30 --solvable
  gridrace gen --puzzle sliding --size 12 --count 20 --out boards
  gridrace gen --puzzle octile --family rooms --size 64 --out maps
  gridrace gen --problem gems.toml --family maze

With no --family, the boards are `mixed`.")]
pub(crate) struct Options {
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
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        let task = &tasks.one(self.puzzle.as_deref(), &[])?;
        let wanted = self.boards.selection(DefaultFamilies::Mixture(1));
        let (format, names) = (&task.format, wanted.families.iter().map(String::as_str).collect_vec());
        // The rules decide which boards are solvable, and whether a scenario gets its lengths.
        if wanted.solvable.is_none() && self.test.is_none() && format.maps.is_none() {
            let why = "the boards are the same under all rules, unless you ask for solvable ones";
            format.flags.refuse(|flag| flag.changes_rules, why)?;
        }
        let recipes = || wanted.recipes(cx, format, &names);
        match (self.test, &self.out) {
            (Some(name), _) => print(&name.text(cx, task, wanted.seed)?)?,
            (None, Some(folder)) => self.write_files(cx, task, &recipes()?, folder)?,
            (None, None) => print_boards(cx, task, &recipes()?)?,
        }
        Ok(Verdict::default())
    }

    fn write_files(&self, cx: &Context, task: &Task, recipes: &[Recipe], folder: &Path) -> Result<()> {
        files::make_empty_folder(folder, self.force)?;
        let (format, count) = (&task.format, recipes.iter().map(|recipe| recipe.count).sum());
        let cases = recipes.iter().flat_map(|recipe| repeat(recipe).zip(recipe.cases(cx, task, |_| true)));
        for (recipe, case) in cx.progress("writing", Some(count)).wrap_iter(cases) {
            let (Case { number, board, .. }, digits) = (case?, recipe.count.to_string().len());
            let start = format!("{}-{}-{}", format.name, recipe.family, recipe.request.size);
            let path = folder.join(format!("{start}-{number:0digits$}.{}", format.extension()));
            let answers = path.with_extension("ans");
            let is_same = |earlier: Vec<u8>| earlier == format.text([&board]).as_bytes();
            if answers.exists() && !fs::read(&path).is_ok_and(is_same) {
                tell(format!("warning: {} is now the answer to another board", answers.display()));
            }
            // A scenario has the length of each query.
            let length = format.maps.as_ref().map(|_| task.answers.guess(&board));
            format.save(cx, &path, &[board], length)?;
        }
        Ok(())
    }
}

fn print_boards(cx: &Context, task: &Task, recipes: &[Recipe]) -> Result<()> {
    let format = &task.format;
    ensure!(format.maps.is_none(), "a query and its map are two files: give --out DIR");
    let mut boards =
        recipes.iter().flat_map(|recipe| recipe.cases(cx, task, |_| true)).map_ok(|case| case.board);
    if format.contest.as_ref().is_some_and(|contest| contest.bound_file.is_some()) {
        let boards: Vec<_> = boards.try_collect()?;
        let (most, count) = (format.accepted_prefix(cx, &boards)?, boards.len());
        let remedy = "lower --count, or give --out DIR";
        ensure!(most == count, "one input holds {most} of these {count} boards: {remedy}");
        return print(&format.text(&boards));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    format.syntax.write(&mut boards, &mut out)?;
    Ok(out.flush()?)
}
