//! The charts of one file of results: a file for each kind.

mod effort;
mod profile;
mod ranking;
mod scaling;
mod times;

use std::collections::BTreeMap;

use maud::Markup;

use super::pens::Pens;
use super::plot::{HALF_PAGE, PAGE};
use crate::results::{Results, Row, WorkloadRecord, rankings};

/// A section of the page.
pub(super) struct Topic {
    pub(super) heading: &'static str,
    /// How to read its charts.
    pub(super) guide: &'static str,
    pub(super) charts: Vec<Chart>,
}

pub(super) struct Chart {
    /// What its file is named after.
    pub(super) name: String,
    pub(super) svg: Markup,
}

/// The topics that `results` have something to show for.
pub(super) fn topics(results: &Results, pens: &Pens) -> Vec<Topic> {
    let heats = Heat::all(results);
    let width = if heats.len() == 1 { PAGE } else { HALF_PAGE };
    let of_heats = |chart: fn(&Heat<'_>, &Pens, f64) -> Option<Chart>| {
        heats.iter().filter_map(|heat| chart(heat, pens, width)).collect()
    };
    let topics = [
        (
            "Ranking",
            ranking::GUIDE,
            rankings(results).iter().map(|one| ranking::chart(one, pens, width)).collect(),
        ),
        ("Times", times::GUIDE, of_heats(|heat, pens, _| times::chart(heat, pens))),
        ("Work against time", effort::GUIDE, of_heats(effort::chart)),
        ("Scaling", scaling::GUIDE, scaling::charts(results, pens)),
        ("Performance profile", profile::GUIDE, of_heats(profile::chart)),
    ];
    let topics = topics.into_iter().map(|(heading, guide, charts)| Topic { heading, guide, charts });
    topics.filter(|topic| !topic.charts.is_empty()).collect()
}

/// The results of one puzzle and variant: what engines are compared within.
struct Heat<'a> {
    game: String,
    workloads: Vec<(&'a WorkloadRecord, Vec<&'a Row>)>,
}

impl<'a> Heat<'a> {
    fn all(results: &'a Results) -> Vec<Self> {
        let mut heats: Vec<Self> = Vec::new();
        for workload in &results.workloads {
            let (game, entry) = (workload.game(), (workload, results.rows_of(workload).collect()));
            match heats.iter_mut().find(|heat| heat.game == game) {
                Some(heat) => heat.workloads.push(entry),
                None => heats.push(Self { game, workloads: vec![entry] }),
            }
        }
        heats
    }

    fn rows(&self) -> impl Iterator<Item = &'a Row> + Clone {
        self.workloads.iter().flat_map(|(_, rows)| rows).copied()
    }

    /// The engines with a row that `is_drawn`, each once.
    fn engines(&self, pens: &Pens, is_drawn: impl Fn(&Row) -> bool) -> Vec<&'a str> {
        let engines =
            self.rows().filter(|row| is_drawn(row)).map(|row| (pens.place(&row.engine), &*row.engine));
        BTreeMap::from_iter(engines).into_values().collect()
    }
}

/// A legend of names alone.
fn names<'a>(engines: &[&'a str]) -> impl Iterator<Item = (&'a str, String)> {
    engines.iter().map(|&engine| (engine, String::new()))
}
