//! The tables of `bench`.

use super::{Table, bytes, counted, duration, grouped, ratio, strong};
use crate::results::{Growth, Ranking, Results, Row, RowStatus, TimedBy, WorkloadRecord, growths, rankings};

/// A table for each puzzle and variant, then the findings, and last the rankings.
pub(crate) fn race_text(results: &Results) -> String {
    let mut parts = vec![format!("gridrace {} on {}\n", results.build.version, results.machine)];
    for workloads in results.workloads.chunk_by(|one, other| one.game() == other.game()) {
        let (table, notes) = times(results, workloads);
        parts.push(format!("{}\n{}{}", strong(&workloads[0].game()), table.text(), notes.concat()));
    }
    parts.extend(results.findings.iter().map(ToString::to_string));
    parts.extend(growths(results).chunk_by(|one, other| one.game == other.game).map(growth_text));
    parts.extend(rankings(results).iter().map(ranking_text));
    parts.extend(results.partial.then(|| "Interrupted: these results are partial.\n".to_owned()));
    parts.join("\n")
}

/// An engine that declined is named once below the table, and not in a row of every workload.
fn times(results: &Results, workloads: &[WorkloadRecord]) -> (Table, Vec<String>) {
    let mut table =
        Table::new(["workload", "engine", "median", "95% interval", "ratio", "expanded", "memory"])
            .numbers_from(2);
    let mut notes = Vec::new();
    for workload in workloads {
        let (declined, mut rows): (Vec<&Row>, Vec<&Row>) =
            results.rows_of(workload).partition(|row| row.status == RowStatus::Declined);
        notes.extend(
            declined.iter().map(|row| {
                format!("{} declined: {}.\n", row.engine, row.reason.as_deref().unwrap_or_default())
            }),
        );
        rows.sort_by_key(|row| row.median_ns.unwrap_or(u64::MAX));
        let fastest = rows.first().and_then(|row| row.median_ns).unwrap_or(1).max(1);
        let labels = [workload.short_name().to_owned(), format!("  {}", counted(workload.boards, "board"))];
        for (place, row) in rows.iter().enumerate() {
            let mark = if row.timed_by == TimedBy::Process { " *" } else { "" };
            notes.extend(
                (!mark.is_empty())
                    .then(|| "* Timed as a whole process, with its start and its reading.\n".to_owned()),
            );
            let label = labels.get(place).cloned().unwrap_or_default();
            table.add([label, format!("{}{mark}", row.engine)].into_iter().chain(figures(row, fastest)));
        }
    }
    notes.sort();
    notes.dedup();
    (table, notes)
}

fn figures(row: &Row, fastest: u64) -> [String; 5] {
    let time = |nanoseconds: u64| duration(nanoseconds as f64);
    [
        row.median_ns.map_or_else(|| row.status.name().to_owned(), time),
        row.low_ns
            .zip(row.high_ns)
            .map(|(low, high)| format!("{} - {}", time(low), time(high)))
            .unwrap_or_default(),
        row.median_ns.map(|median| ratio(median as f64 / fastest as f64)).unwrap_or_default(),
        row.expanded.map(grouped).unwrap_or_default(),
        row.memory_bytes.map(bytes).unwrap_or_default(),
    ]
}

fn ranking_text(ranking: &Ranking) -> String {
    let mut table = Table::new(["rank", "engine", "time"]).numbers_from(2);
    for (place, (engine, time)) in ranking.places.iter().enumerate() {
        table.add([(place + 1).to_string(), engine.clone(), ratio(*time)]);
    }
    let title = strong(&format!("Ranking: {}", ranking.game));
    let unranked = match &ranking.unranked[..] {
        [] => String::new(),
        engines => format!("Finished too few to rank: {}.\n", engines.join(", ")),
    };
    format!(
        "{title} (geometric mean over {})\n{}{unranked}",
        counted(ranking.workloads as u64, "workload"),
        table.text()
    )
}

fn growth_text(growths: &[Growth]) -> String {
    let mut table = Table::new(["family", "engine", "sizes", "time", "expanded"]).numbers_from(2);
    let power = |exponent: Option<f64>| exponent.map(|exponent| format!("{exponent:.2}")).unwrap_or_default();
    for Growth { family, engine, points, time_exponent, expanded_exponent, .. } in growths {
        let figures = [points.len().to_string(), power(*time_exponent), power(*expanded_exponent)];
        table.add([family.clone(), engine.clone()].into_iter().chain(figures));
    }
    format!(
        "{} (the exponent k in cells^k)\n{}",
        strong(&format!("Growth: {}", growths[0].game)),
        table.text()
    )
}
