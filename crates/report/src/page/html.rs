//! The HTML page that holds the charts.

use gridrace_harness::Shard;
use gridrace_race::{Build, Machine, Results};
use gridrace_system::counted;
use itertools::chain;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    COUNTS_ONLY, Document, SeriesStyles, Table, Topic, add_folder_means, add_search_figures,
    coverage_cautions, full_table, timing_cautions, timing_notes,
};

/// Makes the browser refuse scripts and network requests, whatever a user's text holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// A table with more rows than this starts folded.
const MOST_UNFOLDED_ROWS: usize = 20;

/// One file of results. Times from different runs are not fair to rank together.
pub(super) struct Chapter<'a> {
    pub file: &'a str,
    pub results: &'a Results,
    pub topics: Vec<Topic>,
}

pub(super) fn page(chapters: &[Chapter], styles: &SeriesStyles, command: &str) -> Markup {
    let files: Vec<&str> = chapters.iter().map(|chapter| chapter.file).collect();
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
    let icon = |label: &str| styles.icon(label);
    html! {
        article id={ "file-" (number) } {
            h1 { (file) }
            p.summary {
                (counted(results.engine_count(), "engine")) " on " (counted(results.boards(), "board")) " in "
                (counted(results.workloads.len(), "workload")) ", with "
                @match results.findings.len() {
                    0 => "no findings",
                    findings => strong { (counted(findings, "finding")) },
                }
                "."
            }
            div.cautions { @for caution in cautions(results) { p { (caution) } } }
            @if !results.findings.is_empty() {
                (Document::default().heading("Findings").findings(&results.findings).html(&icon))
            }
            @for (heading, guide, charts) in topics {
                section {
                    h2 { (heading) }
                    p.guide { (guide) }
                    div.charts { @for chart in charts { (chart.svg) } }
                }
            }
            (search_figures(results).html(&icon))
            @if !results.results.is_empty() {
                h2 { "Every figure" }
                details open[results.results.len() <= MOST_UNFOLDED_ROWS] {
                    summary {
                        (counted(results.results.len(), "row"))
                        @if results.counts_only { ": counters" } @else { ": times, counters," }
                        " and the arguments that give each workload"
                    }
                    (Document::default().table(full_table(results)).html(&icon))
                }
            }
            h2 { "Machine and commands" }
            div.origin {
                code { (results.command) }
                (Document::default().table(origins(results)).html(&|_| html! {}))
            }
        }
    }
}

fn search_figures(results: &Results) -> Document {
    let mut document = Document::default();
    add_folder_means(&mut document, results);
    results.by_puzzle().iter().for_each(|puzzle| add_search_figures(&mut document, &puzzle.workloads));
    document
}

/// The machine and the build of the run, or of each shard that was merged.
fn origins(results: &Results) -> Table {
    let mut table = Table::new(["run", "machine", "build"]);
    let mut add = |shard: Option<Shard>, machine: &Machine, Build { version, profile, rustc }: &Build| {
        let run = shard.map_or_else(|| "all boards".to_owned(), |shard| format!("shard {shard}"));
        table.add([run, machine.to_string(), format!("gridrace {version}, {profile}, rustc {rustc}")]);
    };
    if results.merged_from.is_empty() {
        add(results.shard, &results.machine, &results.build);
    }
    results.merged_from.iter().for_each(|origin| add(Some(origin.shard), &origin.machine, &origin.build));
    table
}

/// What a reader should know before trusting the charts.
fn cautions(results: &Results) -> impl Iterator<Item = String> {
    let has_times = results.results.iter().any(|row| row.median_ns.is_some());
    let no_chart = "No engine has a time here, so there are no times to chart.";
    let no_times = (!has_times).then(|| if results.counts_only { COUNTS_ONLY } else { no_chart }.to_owned());
    chain!(coverage_cautions(results), no_times, timing_notes(&results.results), timing_cautions(results))
}
