//! `show`: a board, its best path, and what each engine explored.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Status;
use super::options::{BudgetOptions, Invocation};
use crate::model::{AnyEngine, AnyPuzzle, BoardFile, Case, Cases, files_in};
use crate::render::pictures::{svg, terminal};
use crate::render::{Scene, print};
use crate::system::files;
use crate::system::units::counted;

/// Draw a board and its best path, or what each engine explores
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace show boards.in --board 3
  gridrace show boards.in --engine dijkstra,astar --svg race.svg
  gridrace gen --puzzle crate --family maze --size 20 | gridrace show")]
pub(super) struct Options {
    /// A file of boards [default: standard input]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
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
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let Ok([file]) = <[BoardFile; 1]>::try_from(files_in(self.file.as_slice())?) else {
            bail!("the folder has more than one file of boards: give one of them");
        };
        let game = file.recognize(&invocation.games(self.puzzle.as_deref())?)?;
        let mut cases = file.cases(&game)?;
        let scene = self.scene(&game, &pick(&mut cases, self.board.unwrap_or(1), &file)?, invocation)?;
        match &self.svg {
            None => print(&terminal::coloured(&scene))?,
            Some(path) => {
                files::refuse_to_overwrite_inputs(path, &[file.path()])?;
                files::write(path, svg::picture(&scene))?;
                print(&terminal::captions(&scene))?;
            }
        }
        if self.board.is_none() && cases.next().transpose()?.is_some() {
            eprintln!("note: this is the first board of {}; --board N draws another", file.name());
        }
        Ok(Status::finding_if(scene.has_finding()))
    }

    fn scene(&self, game: &AnyPuzzle, case: &Case, invocation: &Invocation<'_>) -> Result<Scene> {
        let limits = self.budget.limits(invocation);
        let racers: Vec<&AnyEngine> =
            self.engines.iter().map(|name| game.engine(name)).collect::<Result<_>>()?;
        if racers.is_empty() {
            Scene::of_path(game, &case.board, &game.auto, &limits)
        } else {
            Scene::of_searches(game, &case.board, &racers, &limits)
        }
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
