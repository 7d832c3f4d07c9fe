//! `show`: a board, its best path, and what each engine explored.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use gridrace_harness::{BoardFile, Case, Cases, STANDARD_INPUT, Scene, TaskSelection, Verdict, files_in};
use gridrace_report::{svg, terminal};
use gridrace_system::{Context, counted, memory, print, tell};
use itertools::Itertools;

use crate::cli::{BudgetOptions, QueryOptions};

/// Draw a board and its best path, or what each engine explores
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace show boards.in --board 3
  gridrace show boards.in --engine dijkstra,astar --svg race.svg
  gridrace show arena.map --from 3,5 --to 40,12
  gridrace gen --puzzle crate --family maze --size 20 | gridrace show")]
pub(crate) struct Options {
    /// A file of boards, or a map [default: standard input]
    #[arg(value_name = "FILE", default_value = STANDARD_INPUT, hide_default_value = true)]
    file: PathBuf,
    /// The puzzle [default: what the file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// Which board of the file, from 1 [default: the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    board: Option<u64>,
    /// Draw what these engines explore, side by side
    #[arg(long = "engine", value_name = "A,B", value_delimiter = ',')]
    engines: Vec<String>,
    /// Write the picture to this file, and print only its captions
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    queries: QueryOptions,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        if tasks.problem.is_some() {
            self.budget.refuse("a problem has no engines")?;
        }
        let Ok([file]) = <[BoardFile; 1]>::try_from(files_in(cx, &[self.file])?) else {
            bail!("the folder has more than one file of boards: give one of them");
        };
        let task = tasks.one(self.puzzle.as_deref(), std::slice::from_ref(&file))?;
        let file = self.queries.apply(file, &task.format)?;
        let mut cases = file.cases(&task.format)?;
        let case = pick(&mut cases, self.board.unwrap_or(1), &file)?;
        let engines: Vec<_> =
            self.engines.iter().map(|name| task.require_puzzle("--engine")?.engine(name)).try_collect()?;
        if let Some(path) = &self.svg {
            file.protect_from(path, &task.format);
            cx.ensure_writable(path)?;
        } else {
            let needed = terminal::memory_for(task.format.size(&case.board), engines.len());
            memory::require(needed, "this picture as text", "give --svg")?;
        }
        let scene = Scene::of(&task, &case.board, &engines, self.budget.limits(tasks)?)?;
        match &self.svg {
            None => print(&terminal::coloured(&scene))?,
            Some(path) => {
                cx.write(path, &svg::picture(&scene))?;
                cx.print_beside(path, &terminal::captions_only(&scene))?;
            }
        }
        if self.board.is_none() && cases.next().transpose()?.is_some() {
            tell(format!("note: this is the first board of {}; --board N draws another", file.name()));
        }
        Ok(scene.verdict())
    }
}

fn pick(cases: &mut Cases, number: u64, file: &BoardFile) -> Result<Case> {
    let last = cases.take(number as usize).process_results(|cases| cases.last())?;
    let boards = counted(last.as_ref().map_or(0, |case| case.number), "board");
    let case = last.filter(|case| case.number == number);
    case.with_context(|| format!("{} has {boards}, so there is no board {number}", file.name()))
}
