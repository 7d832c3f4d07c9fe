//! Keeps a benchmark's finished work on disk while it runs.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_system::{Context, tell};
use parking_lot::Mutex;

use crate::Results;

/// Saving disturbs the timing, so it is done between two slices, if the last save is this old.
const BETWEEN_SLICES: Duration = Duration::from_secs(2);
/// One board can take hours, so another thread saves what is finished once the last save is this old.
const LONGEST_UNSAVED: Duration = Duration::from_secs(8);
const WATCH_PERIOD: Duration = Duration::from_millis(500);
/// A file of more rows and answers than this takes too long to write again each time, so new rows are appended.
const MOST_REWRITTEN: usize = 50_000;

pub(crate) struct Checkpoints<'a> {
    cx: &'a Context,
    /// With none, the results are only gathered.
    path: Option<&'a Path>,
    state: Mutex<State>,
}

struct State {
    results: Results,
    has_unsaved_work: bool,
    last_save: Instant,
    /// What is still to be appended. None while the file is written whole.
    to_append: Option<Results>,
}

impl<'a> Checkpoints<'a> {
    pub(crate) fn new(cx: &'a Context, path: Option<&'a Path>, results: Results) -> Self {
        let state = State { results, has_unsaved_work: false, last_save: Instant::now(), to_append: None };
        Self { cx, path, state: Mutex::new(state) }
    }

    /// Runs `work`, which [adds](Self::add) the rows.
    pub(crate) fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let (_until_dropped, is_over) = mpsc::channel::<()>();
            scope.spawn(move || {
                while self.path.is_some()
                    && is_over.recv_timeout(WATCH_PERIOD) == Err(RecvTimeoutError::Timeout)
                {
                    self.save_if_older_than(LONGEST_UNSAVED);
                }
            });
            work()
        })
    }

    /// Adds the rows of a `slice`. Its findings and `resume` are those of the whole run so far.
    pub(crate) fn add(&self, slice: Results) -> Result<()> {
        {
            let State { results, to_append, has_unsaved_work, .. } = &mut *self.state.lock();
            to_append.iter_mut().try_for_each(|own| own.continue_with(slice.clone()))?;
            results.continue_with(slice)?;
            *has_unsaved_work = true;
        }
        self.save_if_older_than(BETWEEN_SLICES);
        Ok(())
    }

    pub(crate) fn into_results(self) -> Results {
        self.state.into_inner().results
    }

    /// A failure does not end the run, whose results can still be printed, or saved later.
    fn save_if_older_than(&self, age: Duration) {
        let State { results, has_unsaved_work, last_save, to_append } = &mut *self.state.lock();
        let Some(path) = self.path.filter(|_| *has_unsaved_work && last_save.elapsed() >= age) else {
            return;
        };
        let saved = match to_append.take() {
            Some(more) => more.append_to(path),
            None => results.save(self.cx, path),
        };
        (*last_save, *has_unsaved_work) = (Instant::now(), saved.is_err());
        match saved {
            Err(error) => tell(format!("warning: the work so far is not saved: {error:#}")),
            Ok(())
                if results.per_board.len() + results.results.len() + results.boards() as usize
                    > MOST_REWRITTEN =>
            {
                *to_append = Some(Results::default());
            }
            Ok(()) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{BoardAnswer, FORMAT, Resume, Row, WorkloadRecord};

    /// The boards from `first` to `last` of one workload, on each of which an engine expands two states.
    fn slice(first: u64, last: u64) -> Results {
        let (boards, answers) =
            (last + 1 - first, (first..=last).map(|board| BoardAnswer { board, answer: None }));
        let (hash, answers) = (format!("{boards:016x}"), answers.collect());
        Results {
            workloads: vec![WorkloadRecord { boards, cells: boards, hash, answers, ..Default::default() }],
            results: vec![Row { boards, expanded: Some(2 * boards), ..Row::default() }],
            resume: Some(Resume::default()),
            ..Results::default()
        }
    }

    #[test]
    fn a_large_file_is_appended_to_and_loses_only_a_torn_end() {
        let (cx, folder) = (&Context::default(), gridrace_system::files::scratch_folder().unwrap());
        let large = MOST_REWRITTEN as u64;
        for path in ["race.json", "race.json.gz"].map(|name| folder.path().join(name)) {
            let checkpoints = Checkpoints::new(
                cx,
                Some(&path),
                Results { format: FORMAT, partial: true, ..Results::default() },
            );
            let mut files = Vec::new();
            for (first, last) in [(1, large), (large + 1, large + 5), (large + 6, large + 7)] {
                checkpoints.add(slice(first, last)).unwrap();
                checkpoints.save_if_older_than(Duration::ZERO);
                files.push(fs::read(&path).unwrap());
            }
            assert!(files[2].starts_with(&files[1]) && files[1].starts_with(&files[0]));
            let expanded = || Results::load(&Context::default(), &path).unwrap().results[0].expanded;
            assert_eq!(expanded(), Some(2 * (large + 7)));
            fs::write(&path, &files[2][..files[1].len() + 40]).unwrap();
            assert_eq!(expanded(), Some(2 * (large + 5)));
        }
    }
}
