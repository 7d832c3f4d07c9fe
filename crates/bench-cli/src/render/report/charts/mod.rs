//! The charts of one file of results: a file for each kind.

mod chart;
mod effort;
mod profile;
mod ranking;
mod scaling;
mod times;

pub(crate) use chart::Chart;
use chart::PuzzleResults;

use super::plot::{HALF_PAGE, PAGE};
use super::series_styles::SeriesStyles;
use crate::records::{Results, rankings};

/// A section of the page.
pub(super) struct Topic {
    pub(super) heading: &'static str,
    /// How to read its charts.
    pub(super) guide: &'static str,
    pub(super) charts: Vec<Chart>,
}

/// The topics that `results` have something to show for.
pub(super) fn topics(results: &Results, styles: &SeriesStyles) -> Vec<Topic> {
    let heats = PuzzleResults::all(results);
    let width = if heats.len() == 1 { PAGE } else { HALF_PAGE };
    let of_heats = |chart: fn(&PuzzleResults<'_>, &SeriesStyles, f64) -> Option<Chart>| {
        heats.iter().filter_map(|heat| chart(heat, styles, width)).collect()
    };
    let topics = [
        (
            "Ranking",
            ranking::GUIDE,
            rankings(results).iter().map(|one| ranking::chart(one, styles, width)).collect(),
        ),
        ("Times", times::GUIDE, of_heats(|heat, styles, _| times::chart(heat, styles))),
        ("Work against time", effort::GUIDE, of_heats(effort::chart)),
        ("Scaling", scaling::GUIDE, scaling::charts(results, styles)),
        ("Performance profile", profile::GUIDE, of_heats(profile::chart)),
    ];
    let topics = topics.into_iter().map(|(heading, guide, charts)| Topic { heading, guide, charts });
    topics.filter(|topic| !topic.charts.is_empty()).collect()
}
