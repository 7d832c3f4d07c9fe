//! A bar for each engine's mean time.

use gridrace_race::{Place, Ranking};
use gridrace_system::ratio;
use maud::html;

use crate::{
    Chart, Colour, Figure, MARGIN, SeriesStyles, TEXT, at, axis_caption, fitted, rank_label, ranking_basis,
    text_width, ties_note,
};

pub(super) const GUIDE: &str = "\
    Each engine's time over the fastest's, as a geometric mean over the workloads that every ranked engine \
    finished. Shorter is faster. The rank is in brackets.";

const TOP: f64 = 8.0;
const PITCH: f64 = 25.0;

pub(super) fn chart(ranking: &Ranking, styles: &SeriesStyles, width: f64) -> Chart {
    let width = styles.medium.width(width);
    let room = width - 2.0 * MARGIN;
    let widest = ranking.places.iter().map(|own| text_width(&styles.label(own.engine), TEXT + 1.0));
    let names = widest.fold(40.0, f64::max).min(0.45 * room).ceil();
    let (left, slowest) = (names + 26.0, ranking.places.last().map_or(1.0, |last| last.time));
    let mut notes = ranking_basis("Geometric means", ranking);
    notes.extend(ties_note(ranking));
    let bottom = TOP + ranking.places.len() as f64 * PITCH;
    let body = html! {
        @for (index, place @ Place { engine, time, rank, .. }) in ranking.places.iter().enumerate() {
            @let length = ((room - left - 84.0) * time / slowest).ceil();
            (at(MARGIN, TOP + index as f64 * PITCH, html! {
                (styles.marker(engine, 5.0, 9.0, None))
                g font-weight=[rank.filter(|&rank| rank == 1).map(|_| "bold")] {
                    text x="16" y="13" { (fitted(&styles.label(engine), TEXT + 1.0, names)) }
                    rect.datum x=(left) width=(length) height="18" rx="2" fill=(Colour::of_engine(engine)) {}
                    text x=(left + length + 6.0) y="13" { (ratio(*time)) " (" (rank_label(ranking, place)) ")" }
                }
            }))
        }
        (at(width / 2.0, bottom + 12.0, axis_caption("time over the fastest engine's (rank)", room)))
    };
    let title = &format!("{}: ranking", ranking.puzzle);
    let figure = Figure { title, width, height: bottom + 20.0, body, notes: &notes };
    styles.medium.chart(format!("ranking {}", ranking.puzzle), figure)
}
