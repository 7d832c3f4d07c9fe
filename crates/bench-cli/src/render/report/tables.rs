//! The parts of the page that are words and figures.

use maud::{Markup, html};

use super::series_styles::SeriesStyles;
use crate::experiments::check::Finding;
use crate::records::{Build, Results, Row, RowStatus, WorkloadRecord};
use crate::system::units::{bytes, counted, duration, grouped, ratio};

/// A table with more rows than this starts folded.
const MOST_OPEN: usize = 20;

pub(super) fn finding(finding: &Finding) -> Markup {
    let facts = [
        ("First seen", finding.first_seen.as_ref()),
        ("Saved", finding.file.as_ref()),
        ("Unshrunk", finding.original_file.as_ref()),
    ];
    html! {
        div.finding {
            h3 { (finding.culprit) ": " (finding.kind) " on " (finding.puzzle) }
            p { (finding.message) }
            @if let Some(board) = &finding.board { pre { (board) } }
            dl {
                @for (engine, answer) in &finding.answers { dt { (engine) } dd { (answer) } }
                @if finding.boards > 0 { dt { "Seen on" } dd { (counted(finding.boards, "board")) } }
                @for (term, fact) in facts { @if let Some(fact) = fact { dt { (term) } dd { (fact) } } }
                dt { "Reproduce" } dd { code { (finding.command) } }
            }
        }
    }
}

pub(super) fn figures(results: &Results, styles: &SeriesStyles) -> Markup {
    html! {
        details open[results.results.len() <= MOST_OPEN] {
            summary {
                (counted(results.results.len() as u64, "row"))
                ": times, counters, and the arguments that give each workload"
            }
            table {
                thead { tr {
                    th { "engine" }
                    @for name in ["median", "95% interval", "ratio", "samples", "expanded", "memory"] {
                        th.number { (name) }
                    }
                } }
                @for workload in &results.workloads { (workload_rows(results, workload, styles)) }
            }
        }
    }
}

fn workload_rows(results: &Results, workload: &WorkloadRecord, styles: &SeriesStyles) -> Markup {
    let mut rows: Vec<&Row> = results.rows_of(workload).collect();
    rows.sort_by_key(|row| row.median_ns.unwrap_or(u64::MAX));
    let fastest = rows.first().and_then(|row| row.median_ns).unwrap_or(1).max(1);
    let time = |nanoseconds: Option<u64>| nanoseconds.map(|time| duration(time as f64));
    let interval = |row: &Row| Some(format!("{} to {}", time(row.low_ns)?, time(row.high_ns)?));
    html! {
        tbody {
            tr { th colspan="7" {
                (workload.game()) ", " (workload.short_name())
                code { (shell_words::join(&workload.arguments)) }
            } }
            @for row in rows {
                tr {
                    td {
                        svg.marker viewBox="-6 -6 12 12" aria-hidden="true" {
                            (styles.marker(&row.engine, 0.0, 0.0, None))
                        }
                        (styles.label(&row.engine))
                    }
                    @if row.status == RowStatus::Timed {
                        @for figure in [
                            time(row.median_ns),
                            interval(row),
                            row.median_ns.map(|median| ratio(median as f64 / fastest as f64)),
                            Some(grouped(row.samples_ns.len() as u64)),
                            row.expanded.map(grouped),
                            row.memory_bytes.map(bytes),
                        ] { td.number { (figure.unwrap_or_default()) } }
                    } @else {
                        td.reason colspan="6" {
                            (row.status.name())
                            @if let Some(reason) = &row.reason { ": " (reason) }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn origin(results: &Results) -> Markup {
    let build =
        |build: &Build| format!("gridrace {}, {}, rustc {}", build.version, build.profile, build.rustc);
    html! {
        dl.origin {
            dt { "Command" } dd { code { (results.command) } }
            @if results.merged_from.is_empty() {
                dt { "Machine" } dd { (results.machine) }
                dt { "Build" } dd { (build(&results.build)) }
            }
            @for origin in &results.merged_from {
                dt { "Shard " (origin.shard) } dd { (origin.machine) "; " (build(&origin.build)) }
            }
        }
    }
}
