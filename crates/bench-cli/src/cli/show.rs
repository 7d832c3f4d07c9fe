//! `show`: a board, its best path, and what each engine explored.

use std::path::PathBuf;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::interface::FILES;
use super::options::BudgetOptions;
use crate::experiments::trace::trace_board;
use crate::model::{BoardFile, Case, Cases, Invocation, STANDARD_INPUT, files_in};
use crate::records::Verdict;
use crate::render::pictures::{svg, terminal};
use crate::system::output::{print, tell};
use crate::system::units::counted;
use crate::system::{files, memory};

/// Draw a board and its best path, or what each engine explores
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace show boards.in --board 3
  gridrace show boards.in --engine dijkstra,astar --svg race.svg
  gridrace gen --puzzle crate --family maze --size 20 | gridrace show")]
pub(super) struct Options {
    /// A file of boards [default: standard input]
    #[arg(id = FILES, value_name = "FILE", default_value = STANDARD_INPUT, hide_default_value = true)]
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
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        if invocation.problem.is_some() {
            self.budget.refuse("a problem has no engines")?;
        }
        let Ok([file]) = <[BoardFile; 1]>::try_from(files_in(&[self.file])?) else {
            bail!("the folder has more than one file of boards: give one of them");
        };
        let puzzle = invocation.puzzle_of(self.puzzle.as_deref(), std::slice::from_ref(&file))?;
        let mut cases = file.cases(&puzzle)?;
        let case = pick(&mut cases, self.board.unwrap_or(1), &file)?;
        let engines: Vec<_> = self.engines.iter().map(|name| puzzle.engine(name)).try_collect()?;
        match &self.svg {
            Some(path) => {
                if path.is_file() {
                    file.find_other_files(&puzzle);
                }
                files::ensure_writable(path)?;
            }
            None => memory::require(
                terminal::memory_for(puzzle.size(&case.board), engines.len()),
                "this picture as text",
                "give --svg",
            )?,
        }
        let scene = trace_board(&puzzle, &case.board, &engines, &self.budget.limits(invocation))?;
        match &self.svg {
            None => print(&terminal::coloured(&scene))?,
            Some(path) => {
                files::write(path, &svg::picture(&scene))?;
                files::print_beside(path, &terminal::captions_only(&scene))?;
            }
        }
        if self.board.is_none() && cases.next().transpose()?.is_some() {
            tell(format!("note: this is the first board of {}; --board N draws another", file.name()));
        }
        Ok(scene.verdict())
    }
}

fn pick(cases: &mut Cases, number: u64, file: &BoardFile) -> Result<Case> {
    let mut boards = 0;
    for case in cases {
        let case = case?;
        if case.number == number {
            return Ok(case);
        }
        boards = case.number;
    }
    bail!("{} has {}, so there is no board {number}", file.name(), counted(boards, "board"))
}
