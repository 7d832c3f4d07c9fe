//! The charts of the page. Each kind has a file here, and a line in [`topics`].

mod profile;
mod ranking;
mod scaling;
mod times;
mod work;

use super::plot::{Chart, HALF_PAGE, PAGE};
use super::series_styles::SeriesStyles;
use crate::records::{PuzzleResults, Results, rankings};

/// A section of the page.
pub(super) struct Topic {
    pub(super) heading: &'static str,
    /// How to read its charts.
    pub(super) guide: &'static str,
    pub(super) charts: Vec<Chart>,
}

/// The topics that `results` have something to show for.
pub(super) fn topics(results: &Results, styles: &SeriesStyles) -> Vec<Topic> {
    let (puzzles, rankings) = (results.by_puzzle(), rankings(results));
    let width = if puzzles.len() == 1 { PAGE } else { HALF_PAGE };
    let for_each_puzzle = |chart: fn(&PuzzleResults<'_>, &SeriesStyles, f64) -> Option<Chart>| {
        puzzles.iter().filter_map(|results| chart(results, styles, width)).collect()
    };
    let topics = [
        ("Ranking", ranking::GUIDE, rankings.iter().map(|one| ranking::chart(one, styles, width)).collect()),
        ("Times", times::GUIDE, for_each_puzzle(|results, styles, _| times::chart(results, styles))),
        ("Work against time", work::GUIDE, for_each_puzzle(work::chart)),
        ("Scaling", scaling::GUIDE, scaling::charts(results, styles)),
        ("Performance profile", profile::GUIDE, for_each_puzzle(profile::chart)),
    ];
    let topics = topics.into_iter().map(|(heading, guide, charts)| Topic { heading, guide, charts });
    topics.filter(|topic| !topic.charts.is_empty()).collect()
}
