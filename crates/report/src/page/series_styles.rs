//! How each engine is drawn: a colour, and a shape for readers and printers that have no colour.

use std::collections::HashMap;

use gridrace_harness::{base_name, settings};
use gridrace_race::{Row, compare_values, grouped_in_order};
use itertools::Itertools;
use maud::{Markup, html};

use crate::{
    Colour, MARGIN, MARKER_SHAPES, Medium, TEXT, UserLabels, at, fitted, label, marker_number, text_width,
    timing, with_timing,
};

/// A circle, a square, a diamond, triangles up and down, a plus and a cross, all of about the same area.
const SHAPES: [&str; MARKER_SHAPES] = [
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-3.4-3.4h6.8v6.8h-6.8z",
    "M0-4.8l4.8 4.8-4.8 4.8-4.8-4.8z",
    "M0-4.8l4.8 8.4h-9.6z",
    "M0 4.8l4.8-8.4h-9.6z",
    "M-1.6-4.6h3.2v3h3v3.2h-3v3h-3.2v-3h-3v-3.2h3z",
    "M0-2l2.2-2.2 2 2L2 0l2.2 2.2-2 2L0 2l-2.2 2.2-2-2L-2 0l-2.2-2.2 2-2z",
];

const LEGEND_LINE: f64 = 18.0;

/// Each engine, and what follows its name.
pub(crate) type Legend<'a> = Vec<(&'a str, String)>;

pub(crate) struct SeriesStyles {
    pub medium: Medium,
    user_labels: UserLabels,
    /// Each engine's position in legends, and its name as it is shown.
    shown: HashMap<String, (usize, String)>,
    /// The engine of each label that a row has.
    engines_by_label: HashMap<String, String>,
}

impl SeriesStyles {
    /// Algorithms are in the order in which they were run, and each one's variants in that of their parameters.
    pub(crate) fn new<'a>(
        rows: impl Iterator<Item = &'a Row> + Clone,
        user_labels: UserLabels,
        medium: Medium,
    ) -> Self {
        let by_engine = grouped_in_order(rows.clone(), |&row| &*row.engine);
        let by_algorithm = grouped_in_order(by_engine, |(engine, _)| base_name(engine));
        let ordered = by_algorithm.into_values().flat_map(|variants| {
            variants.into_iter().sorted_by(|(one, _), (other, _)| {
                let pairs =
                    settings(one).zip(settings(other)).map(|(one, other)| compare_values(one.1, other.1));
                pairs.fold(settings(one).count().cmp(&settings(other).count()), std::cmp::Ordering::then)
            })
        });
        let shown = ordered.enumerate().map(|(position, (engine, rows))| {
            // A paper has no room to repeat a bound that the name shows.
            let shows_bound =
                settings(engine).any(|(_, value)| value.parse() == Ok(rows[0].guarantee.factor()));
            let bare = (medium == Medium::Paper && shows_bound).then(|| engine.to_owned());
            let given = user_labels.of(engine).or(bare).map(|label| with_timing(label, timing(&rows)));
            (engine.to_owned(), (position, given.unwrap_or_else(|| label(&rows))))
        });
        let engines_by_label = rows.map(|row| (label(&[row]), row.engine.clone())).collect();
        Self { medium, shown: shown.collect(), user_labels, engines_by_label }
    }

    /// `engine` may also be an algorithm whose parameter was swept.
    pub(crate) fn label(&self, engine: &str) -> String {
        let known = self.shown.get(engine).map(|(_, label)| label.clone());
        known.or_else(|| self.user_labels.of(engine)).unwrap_or_else(|| engine.to_owned())
    }

    /// Where `engine` comes in legends and lanes.
    pub(crate) fn position(&self, engine: &str) -> usize {
        self.shown[engine].0
    }

    /// The engines of `rows`, each once and in order.
    pub(crate) fn engines<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Vec<&'a str> {
        rows.map(|row| &*row.engine).unique().sorted_by_key(|engine| self.position(engine)).collect()
    }

    /// The marker of the engine with this `label`, to stand in a line of text.
    pub(crate) fn icon(&self, label: &str) -> Markup {
        html! {
            @if let Some(engine) = self.engines_by_label.get(label) {
                svg.marker viewBox="-6 -6 12 12" aria-hidden="true" { (self.marker(engine, 0.0, 0.0, None)) }
            }
        }
    }

    /// The engine's shape at `x` and `y`. Each shape comes solid and hollow.
    pub(crate) fn marker(&self, engine: &str, x: f64, y: f64, tooltip: Option<&str>) -> Markup {
        let (number, colour) = (marker_number(engine), Colour::of_engine(engine));
        let is_solid = (number / SHAPES.len()).is_multiple_of(2);
        let (fill, stroke, stroke_width) =
            if is_solid { (colour, Colour::WHITE, 0.6) } else { (Colour::WHITE, colour, 1.5) };
        html! {
            path.datum[tooltip.is_some()] transform=(format!("translate({x:.1} {y:.1})"))
                d=(SHAPES[number % SHAPES.len()]) fill=(fill) stroke=(stroke) stroke-width=(stroke_width) {
                @if let Some(tooltip) = tooltip { title { (self.label(engine)) ": " (tooltip) } }
            }
        }
    }

    /// Each engine's marker, its name and a suffix, in as many columns as fit `width`, and the height of it all.
    pub(crate) fn legend(&self, entries: Legend<'_>, width: f64) -> (Markup, f64) {
        const MARKER_ROOM: f64 = 15.0;
        const GAP: f64 = 12.0;
        let room = width - 2.0 * MARGIN;
        let labels = entries.iter().map(|(engine, suffix)| self.label(engine) + suffix).collect_vec();
        let widths = |columns: usize| {
            let widest = |column| {
                labels
                    .iter()
                    .skip(column)
                    .step_by(columns)
                    .map(|own| text_width(own, TEXT))
                    .fold(0.0, f64::max)
            };
            (0..columns).map(|column| MARKER_ROOM + widest(column) + GAP).collect_vec()
        };
        let columns = (1..=labels.len())
            .rfind(|&columns| widths(columns).iter().sum::<f64>() <= room + GAP)
            .unwrap_or(1);
        let widths = widths(columns);
        let legend = html! {
            @for (index, ((engine, _), label)) in entries.iter().zip(&labels).enumerate() {
                @let x = MARGIN + widths[..index % columns].iter().sum::<f64>();
                (at(x, (index / columns) as f64 * LEGEND_LINE + TEXT, html! {
                    (self.marker(engine, 5.0, -4.0, None))
                    text x=(MARKER_ROOM) { (fitted(label, TEXT, room - MARKER_ROOM)) }
                }))
            }
        };
        (legend, labels.len().div_ceil(columns) as f64 * LEGEND_LINE)
    }
}
