//! A band for each workload, in which each engine has a lane for its median and interval.

use gridrace_race::{PuzzleResults, Row, RowStatus, WorkloadRecord, ranks};
use gridrace_system::{counted, duration};
use itertools::{Itertools, chain};
use maud::{Markup, html};

use crate::{
    Axis, Chart, Colour, Figure, MARGIN, SeriesStyles, TEXT, Unit, at, axis_caption, declines, fitted,
    name_legend, text_width, vertical_grid,
};

pub(super) const GUIDE: &str = "\
    The median time for all of a workload's boards, on a log scale. The line through a marker is its 95% \
    interval, which may be narrower than the marker.";

/// The column on the right, which names the fastest.
const FASTEST_COLUMN: f64 = 130.0;
const LANE: f64 = 7.0;
const LINE: f64 = 15.0;
const STRIPE: Colour = Colour(0xf6f7f9);

pub(super) fn chart(results: &PuzzleResults<'_>, styles: &SeriesStyles) -> Option<Chart> {
    let engines = styles.engines(results.rows().filter(|row| row.median_ns.is_some()));
    engines.first()?;
    let captions: Vec<_> = results.workloads.iter().map(|(workload, rows)| caption(workload, rows)).collect();
    let widest = captions.iter().flatten().map(|line| text_width(line, TEXT));
    let most_lines = captions.iter().map(Vec::len).max()? as f64;
    let left = widest.fold(130.0, f64::max).min(300.0).ceil() + 20.0;
    let times = results.rows().flat_map(|row| [row.low_ns, row.median_ns, row.high_ns]).flatten();
    let full_width = styles.medium.full_width();
    let bands = Bands {
        axis: Axis::around(Unit::Nanoseconds, times.map(|time| time as f64)),
        left,
        width: full_width - 2.0 * MARGIN - left - FASTEST_COLUMN,
        pitch: (engines.len() as f64 * LANE).max(most_lines * LINE) + 12.0,
        engines: &engines,
        styles,
    };
    let (legend, legend_height) = styles.legend(name_legend(&engines), full_width);
    let (top, height) = (28.0 + legend_height, results.workloads.len() as f64 * bands.pitch);
    let table = html! {
        @for index in (0..results.workloads.len()).step_by(2) {
            rect y=(index as f64 * bands.pitch) width=(full_width - 2.0 * MARGIN) height=(bands.pitch)
                fill=(STRIPE) {}
        }
        g fill=(styles.medium.axis_colour()) {
            @let label = |tick| Unit::Nanoseconds.label(tick);
            (at(left, 0.0, vertical_grid(&bands.axis, bands.width, height, &[-7.0, height + 16.0], label)))
        }
        text x=(full_width - 2.0 * MARGIN - 8.0) y="-7" text-anchor="end" font-size="11" fill=(Colour::FAINT) {
            "fastest"
        }
        @for (index, (_, rows)) in results.workloads.iter().enumerate() {
            (at(0.0, (index as f64 + 0.5) * bands.pitch, bands.band(&captions[index], rows)))
        }
    };
    let bottom = top + height + 34.0;
    let caption = axis_caption("median time of the workload", bands.width);
    let body = html! { (at(0.0, 4.0, legend)) (at(MARGIN, top, table)) (at(MARGIN + left + bands.width / 2.0, bottom, caption)) };
    let (title, notes) = (&format!("{}: median time", results.puzzle), &declines(results.rows()));
    let figure = Figure { title, width: full_width, height: bottom + 8.0, body, notes };
    Some(styles.medium.chart(format!("times {}", results.puzzle), figure))
}

struct Bands<'a> {
    axis: Axis,
    left: f64,
    width: f64,
    pitch: f64,
    engines: &'a [&'a str],
    styles: &'a SeriesStyles,
}

impl Bands<'_> {
    /// One workload's band, centred on y = 0.
    fn band(&self, caption: &[String], rows: &[&Row]) -> Markup {
        let fastest = self.fastest(rows);
        html! {
            @for (index, line) in caption.iter().enumerate() {
                @let (size, colour) = if index == 0 { (TEXT, Colour::INK) } else { (11.0, Colour::FAINT) };
                text x="8" y=((index as f64 - caption.len() as f64 / 2.0) * LINE + 12.0) font-size=(size)
                    fill=(colour) { (fitted(line, size, self.left - 20.0)) }
            }
            @for row in rows { @if let Some(lane) = self.lane(row) { (lane) } }
            @if let Some((time, engines)) = fastest {
                (at(self.styles.medium.full_width() - 2.0 * MARGIN - 8.0, 0.0, html! {
                    text y="-3" text-anchor="end" font-weight="bold" { (duration(time as f64)) }
                    text y="12" text-anchor="end" font-size="11" fill=(Colour::FAINT) {
                        (fitted(&engines, 11.0, FASTEST_COLUMN - 16.0))
                    }
                }))
            }
        }
    }

    /// The least median, and its engine or all that tie with it.
    fn fastest(&self, rows: &[&Row]) -> Option<(u64, String)> {
        let timed = rows.iter().filter(|row| row.median_ns.is_some());
        let timed = timed.sorted_by_key(|row| row.median_ns).collect_vec();
        let intervals = timed.iter().map_while(|row| {
            let ((low, high), median) = row.interval().zip(row.median_ns)?;
            Some([low, median, high].map(|time| time as f64))
        });
        let tied = ranks(&intervals.collect_vec()).into_iter().filter(|&rank| rank == 1).count().max(1);
        let engines = timed.iter().take(tied).map(|row| self.styles.label(&row.engine)).join(" = ");
        Some((timed.first()?.median_ns?, engines))
    }

    fn lane(&self, row: &Row) -> Option<Markup> {
        let (low, high) = row.interval().unwrap_or((row.median_ns?, row.median_ns?));
        let times = [low, row.median_ns?, high].map(|time| time as f64);
        let [low, median, high] = times.map(|time| self.left + self.axis.position(time, self.width));
        let lane = self.engines.iter().position(|engine| *engine == row.engine)?;
        let y = (lane as f64 - (self.engines.len() - 1) as f64 / 2.0) * LANE;
        let ends = row.interval().map(|_| format!(" ({} to {})", duration(times[0]), duration(times[2])));
        let tooltip = duration(times[1]) + &ends.unwrap_or_default();
        Some(html! {
            line x1=(low) x2=(high) y1=(y) y2=(y) stroke=(Colour::of_engine(&row.engine)) stroke-width="2" {}
            (self.styles.marker(&row.engine, median, y, Some(&tooltip)))
        })
    }
}

/// The lines beside a band: the workload, its number of boards, and who failed on them.
fn caption(workload: &WorkloadRecord, rows: &[&Row]) -> Vec<String> {
    let failures = [RowStatus::Wrong, RowStatus::OutOfBudget].into_iter().filter_map(|status| {
        let engines = rows.iter().filter(|row| row.status == status).map(|row| &row.engine).join(", ");
        (!engines.is_empty()).then(|| format!("{status}: {engines}"))
    });
    chain([workload.parts.short_name(), counted(workload.boards, "board")], failures).collect()
}
