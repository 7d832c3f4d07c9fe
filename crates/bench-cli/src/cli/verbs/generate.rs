//! `gen`: seeded boards.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::iter::{repeat, zip};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use gridrace_contest::InputName;
use gridrace_harness::{
    AUTO, BoardFile, Case, DefaultFamilies, Excerpt, Recipe, Source, Task, TaskSelection, Usage, Verdict,
    Workload,
};
use gridrace_race::Solving;
use gridrace_system::{Context, files, print, tell};
use itertools::Itertools;

use crate::cli::{FamilyOptions, PROBLEM};

/// Generate boards from a seed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace gen --puzzle crate --family random --density 0.2 --size 10x30 --solvable
  gridrace gen --puzzle sliding --size 12 --count 20 --out boards
  gridrace gen --puzzle octile --family rooms --size 64 --out maps
  gridrace gen arena.map --count 1000 --out scenarios
  gridrace gen --problem gems.toml --family maze

With no --family, the boards are `mixed`.")]
pub(crate) struct Options {
    /// A `.map` file, to write a scenario for
    #[arg(value_name = "MAP", conflicts_with_all = FamilyOptions::NOT_FOR_FILES, conflicts_with_all = ["test", PROBLEM])]
    map: Option<PathBuf>,
    /// The puzzle
    #[arg(long, value_name = "NAME", required_unless_present_any = [PROBLEM, "map"])]
    puzzle: Option<String>,
    /// Write a file for each board here; `octile` needs it, for its maps
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write into a folder that is not empty
    #[arg(long, requires = "out")]
    force: bool,
    /// Generate one test of a package again. Copy the value from the test's description
    #[arg(long, value_name = "KIND:N", conflicts_with = "out", conflicts_with_all = FamilyOptions::FLAGS)]
    test: Option<InputName>,
    #[command(flatten)]
    boards: FamilyOptions,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        if let Some(map) = &self.map {
            return self
                .write_scenario(cx, tasks, BoardFile::new(cx, map.clone()))
                .map(|()| Verdict::default());
        }
        let task = &tasks.one(self.puzzle.as_deref(), &[])?;
        let wanted = self.boards.selection(DefaultFamilies::Mixture(1));
        let (format, names) = (&task.format, wanted.families.iter().map(String::as_str).collect_vec());
        // The rules decide which boards are solvable, and whether a scenario gets its lengths.
        if wanted.solvable.is_none() && self.test.is_none() && format.maps.is_none() {
            let why = "the boards are the same under all rules, unless you ask for solvable ones";
            format.flags.refuse(|flag| flag.changes_rules && !flag.changes_boards, why)?;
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
            let query = format.maps.as_ref().map(|maps| maps.published(&board, task.answers.guess(&board)));
            format.save(cx, &path, &[query.unwrap_or(board)])?;
        }
        Ok(())
    }

    /// Without a folder it prints the scenario, which then names the user's own file.
    fn write_scenario(&self, cx: &Context, tasks: &TaskSelection, map: BoardFile) -> Result<()> {
        let task = &tasks.one(self.puzzle.as_deref(), std::slice::from_ref(&map))?;
        let (format, name) = (&task.format, map.name().to_owned());
        let maps = format.maps.as_ref().filter(|_| map.is_map(format));
        let maps =
            maps.with_context(|| format!("{name} is not a `.map` file, which starts with `type octile`"))?;
        let can_be_named = !map.is_pipe() && !name.contains(char::is_whitespace);
        ensure!(
            self.out.is_some() || can_be_named,
            "a scenario cannot name {name}: give --out DIR, for a copy of the map"
        );
        let stem = map.path().file_stem().filter(|_| !map.is_pipe()).unwrap_or("queries".as_ref());
        let path =
            self.out.as_ref().map(|out| out.join(format!("{}.{}", stem.display(), format.extension())));
        let map = Source::File(map.with_queries(self.boards.map_queries()));
        let workload = Workload::new(task, map, Excerpt::default(), None);
        workload.ensure_fits_in_memory()?;
        self.out.iter().try_for_each(|folder| files::make_empty_folder(folder, self.force))?;

        let (puzzle, file) = (task.require_puzzle("`gen MAP`")?, workload.file().expect("it is a file"));
        let (solving, mut solved) =
            (Solving { file, puzzle, engine: &puzzle.engine(AUTO)?, limits: tasks.limits }, Vec::new());
        solving.run(|cases, outcomes| {
            zip(cases, outcomes).try_for_each(|(case, outcome)| {
                let outcome = outcome.map_err(|panic| anyhow!(solving.describe(case, panic)))?;
                let answer = outcome.map_err(|stop| anyhow!(solving.describe(case, stop)))?;
                solved.push((answer.cost(), maps.published(&case.board, answer)));
                Ok(())
            })
        })?;
        let queries = solved.into_iter().sorted_by_key(|own| own.0).map(|own| own.1).collect_vec();
        let Some(path) = path else { return print(&format.text(&queries)) };
        cx.write(&path, &format.text_for(cx, &path, &queries, Usage::Publication)?)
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
