//! Which puzzle or problem a command is about.

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::{BoardFile, Catalog, FlagSettings, SearchLimits, Task};

pub struct TaskSelection {
    pub catalog: Catalog,
    /// The puzzles' own flags that the user gave.
    pub flags: FlagSettings,
    /// The user's own problem, which then stands for every puzzle.
    pub problem: Option<Task>,
    /// For the engines that prove answers.
    pub limits: SearchLimits,
}

impl TaskSelection {
    /// That of the puzzle `name`, or without one of every puzzle that takes the user's flags.
    pub fn all(&self, name: Option<&str>) -> Result<Vec<Task>> {
        self.problem.clone().map_or_else(|| self.under(name, &self.flags), |problem| Ok(vec![problem]))
    }

    pub(crate) fn under(&self, name: Option<&str>, flags: &FlagSettings) -> Result<Vec<Task>> {
        let puzzles = self.catalog.puzzles(name, flags)?;
        Ok(puzzles.into_iter().map(|puzzle| Task::of_puzzle(puzzle, self.limits)).collect())
    }

    /// That of the puzzle `name`, or without one that of the first of `files`.
    pub fn one(&self, name: Option<&str>, files: &[BoardFile]) -> Result<Task> {
        let tasks = self.all(name)?;
        files.first().map_or(Ok(&tasks[0]), |file| self.recognize(file, &tasks)).cloned()
    }

    /// The one of `tasks` that `file` holds. If the flags rule out its puzzle, the error blames them and not the file.
    pub fn recognize<'a>(&self, file: &BoardFile, tasks: &'a [Task]) -> Result<&'a Task> {
        let index = |tasks: &[Task]| file.recognize(&tasks.iter().map(|task| &*task.format).collect_vec());
        let task = &tasks[index(tasks)?];
        if self.flags.is_empty() || file.is_pipe() {
            return Ok(task);
        }
        let reads = |own: &Task| matches!(file.cases(&own.format).map(|mut all| all.next()), Ok(Some(Ok(_))));
        let every = self.under(None, &FlagSettings::default())?;
        if let Ok(held) = index(&every).map(|index| &every[index])
            && held.format.name != task.format.name
            && !reads(task)
            && reads(held)
        {
            let (flags, [held, other]) =
                (self.flags.arguments().join(" "), [held, task].map(|own| own.format.name));
            bail!("{} holds `{held}` boards, but `{flags}` is read as a flag of `{other}`", file.name());
        }
        Ok(task)
    }
}
