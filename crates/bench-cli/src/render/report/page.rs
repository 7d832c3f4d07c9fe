//! The page round the charts.

use std::collections::HashSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::charts::Topic;
use super::series_styles::SeriesStyles;
use super::tables;
use crate::records::{Results, TimedBy};
use crate::system::units::counted;

/// Has the browser itself refuse scripts and the network.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// One file of results. Times from different runs are not fair to rank together.
pub(super) struct Chapter {
    pub(super) file: String,
    pub(super) results: Results,
    pub(super) topics: Vec<Topic>,
}

pub(super) fn page(chapters: &[Chapter], styles: &SeriesStyles, command: &str) -> Markup {
    let files: Vec<&str> = chapters.iter().map(|chapter| chapter.file.as_str()).collect();
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "gridrace report: " (files.join(", ")) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    p.brand { "gridrace report" }
                    @if files.len() > 1 {
                        nav {
                            @for (number, file) in (1..).zip(&files) { a href={ "#file-" (number) } { (file) } }
                        }
                    }
                }
                main { @for (number, one) in (1..).zip(chapters) { (chapter(styles, one, number)) } }
                footer { "This page was made by " code { (command) } }
            }
        }
    }
}

fn chapter(styles: &SeriesStyles, Chapter { file, results, topics }: &Chapter, number: usize) -> Markup {
    let boards = results.workloads.iter().map(|workload| workload.boards).sum();
    let engines: HashSet<_> = results.results.iter().map(|row| &row.engine).collect();
    html! {
        article id={ "file-" (number) } {
            h1 { (file) }
            p.summary {
                (counted(engines.len() as u64, "engine")) " on " (counted(boards, "board")) " in "
                (counted(results.workloads.len() as u64, "workload")) ", with "
                @match results.findings.len() {
                    0 => "no findings",
                    findings => strong { (counted(findings as u64, "finding")) },
                }
                "."
            }
            div.cautions { @for caution in cautions(results) { p { (caution) } } }
            @if !results.findings.is_empty() {
                h2 { "Findings" }
                @for finding in &results.findings { (tables::finding(finding)) }
            }
            @for topic in topics {
                section {
                    h2 { (topic.heading) }
                    p.guide { (topic.guide) }
                    div.charts { @for chart in &topic.charts { (chart.svg) } }
                }
            }
            @if !results.results.is_empty() {
                h2 { "Every figure" }
                (tables::figures(results, styles))
            }
            h2 { "Machine and commands" }
            (tables::origin(results))
        }
    }
}

/// What a reader should know before trusting the charts.
fn cautions(results: &Results) -> impl Iterator<Item = &'static str> {
    let rows = || results.results.iter();
    let cautions = [
        (results.partial, "These results are partial: the run was cut short, or a shard is missing."),
        (results.shard.is_some(), "This is one shard of the boards. Merge the shards to see them all."),
        (results.build.profile == "debug", "A debug build took these times, so they mean little."),
        (
            rows().all(|row| row.median_ns.is_none()),
            "No engine has a time here, so there are no times to chart.",
        ),
        (
            rows().any(|row| row.timed_by == TimedBy::Process),
            "An engine marked * was timed as a whole process, with its start and its reading.",
        ),
    ];
    cautions.into_iter().filter_map(|(applies, caution)| applies.then_some(caution))
}
