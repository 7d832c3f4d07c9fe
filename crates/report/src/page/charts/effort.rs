//! The two measures that many charts come in, and the input of those that show one for each query.

use gridrace_race::{BoardRow, PuzzleResults, QueryRows, RowStatus};
use gridrace_system::{duration, grouped};

use crate::{SeriesStyles, Unit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Time,
    Work,
}

impl Effort {
    pub(crate) const BOTH: [Self; 2] = [Self::Time, Self::Work];

    pub(crate) fn pick<T>(self, time: T, work: T) -> T {
        if self == Self::Time { time } else { work }
    }

    /// For the name of a file.
    pub(crate) fn noun(self) -> &'static str {
        self.pick("time", "work")
    }

    /// For an axis.
    pub(crate) fn caption(self) -> &'static str {
        self.pick("time of a query", "states expanded")
    }

    pub(crate) fn unit(self) -> Unit {
        self.pick(Unit::Nanoseconds, Unit::Count)
    }

    pub(crate) fn write(self, figure: f64) -> String {
        self.pick(duration(figure), grouped(figure.round() as u64))
    }

    /// The figure of a query that was finished.
    pub(crate) fn of(self, row: &BoardRow) -> Option<f64> {
        let figure = self.pick(row.median_ns, row.expanded).filter(|_| row.status == RowStatus::Timed);
        figure.map(|figure| figure as f64)
    }

    /// What a chart on a log scale must say if any of `figures` is 0.
    pub(crate) fn zero_note(self, mut figures: impl Iterator<Item = f64>) -> Option<String> {
        figures.any(|figure| figure == 0.0).then(|| format!("0 is drawn as {}.", self.write(1.0)))
    }
}

/// What a chart of single queries is drawn from.
#[derive(Clone, Copy)]
pub(crate) struct PerQuery<'a> {
    pub results: &'a PuzzleResults<'a>,
    pub queries: &'a [QueryRows<'a>],
    pub effort: Effort,
    pub styles: &'a SeriesStyles,
    pub most_dots: usize,
}
