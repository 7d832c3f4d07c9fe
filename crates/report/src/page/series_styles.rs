//! How each engine is drawn: a colour, and a shape for readers and printers that have no colour.

use std::collections::HashMap;

use gridrace_race::Row;
use itertools::Itertools;
use maud::{Markup, html};

use crate::{Colour, MARGIN, Palette, TEXT, at, fitted, label, text_width};

/// A circle, a square, a diamond, triangles up and down, a plus and a cross, all of about the same area.
const SHAPES: [&str; 7] = [
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-3.4-3.4h6.8v6.8h-6.8z",
    "M0-4.8l4.8 4.8-4.8 4.8-4.8-4.8z",
    "M0-4.8l4.8 8.4h-9.6z",
    "M0 4.8l4.8-8.4h-9.6z",
    "M-1.6-4.6h3.2v3h3v3.2h-3v3h-3.2v-3h-3v-3.2h3z",
    "M0-2l2.2-2.2 2 2L2 0l2.2 2.2-2 2L0 2l-2.2 2.2-2-2L-2 0l-2.2-2.2 2-2z",
];
const LEGEND_LINE: f64 = 20.0;

/// Each engine, and what follows its name.
pub(crate) type Legend<'a> = Vec<(&'a str, String)>;

pub(crate) struct SeriesStyles {
    /// An engine's index is where it comes in legends and lanes.
    pub palette: Palette,
    /// Each engine's name as it is shown.
    labels: HashMap<String, String>,
    /// The engine of each label that a row has.
    engines_by_label: HashMap<String, String>,
}

impl SeriesStyles {
    pub(crate) fn new<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> Self {
        let by_engine = rows.clone().into_group_map_by(|row| row.engine.clone());
        let labels = by_engine.into_iter().map(|(engine, rows)| (engine, label(&rows))).collect();
        let engines_by_label = rows.clone().map(|row| (label(&[row]), row.engine.clone())).collect();
        Self { palette: Palette::new(rows.map(|row| row.engine.as_str())), labels, engines_by_label }
    }

    pub(crate) fn label(&self, engine: &str) -> String {
        self.labels[engine].clone()
    }

    /// The engines of `rows`, each once, in the order of their indices.
    pub(crate) fn engines<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Vec<&'a str> {
        rows.map(|row| &*row.engine).unique().sorted_by_key(|engine| self.palette.index(engine)).collect()
    }

    /// The marker of the engine with this `label`, to stand in a line of text.
    pub(crate) fn icon(&self, label: &str) -> Markup {
        html! {
            @if let Some(engine) = self.engines_by_label.get(label) {
                svg.marker viewBox="-6 -6 12 12" aria-hidden="true" { (self.marker(engine, 0.0, 0.0, None)) }
            }
        }
    }

    /// The engine's shape at `x` and `y`. It is hollow when the solid shapes have run out.
    pub(crate) fn marker(&self, engine: &str, x: f64, y: f64, tooltip: Option<&str>) -> Markup {
        let (index, colour) = (self.palette.index(engine), self.palette.colour(engine));
        let (fill, stroke, stroke_width) =
            if index < SHAPES.len() { (colour, Colour::WHITE, 0.6) } else { (Colour::WHITE, colour, 1.5) };
        html! {
            path.datum[tooltip.is_some()] transform=(format!("translate({x:.1} {y:.1})"))
                d=(SHAPES[index % SHAPES.len()]) fill=(fill) stroke=(stroke) stroke-width=(stroke_width) {
                @if let Some(tooltip) = tooltip { title { (self.label(engine)) ": " (tooltip) } }
            }
        }
    }

    /// Each engine's marker, its name and a suffix, wrapped to `width`, and the height of it all.
    pub(crate) fn legend(&self, entries: Legend<'_>, width: f64) -> (Markup, f64) {
        let room = width - 2.0 * MARGIN;
        let (mut x, mut y) = (0.0, 0.0);
        let mut drawn = Vec::new();
        for (engine, suffix) in entries {
            let label = self.label(engine) + &suffix;
            let length = 15.0 + text_width(&label, TEXT);
            if x > 0.0 && x + length > room {
                (x, y) = (0.0, y + LEGEND_LINE);
            }
            let name = html! { text x="15" { (fitted(&label, TEXT, room - 15.0)) } };
            drawn.push(at(MARGIN + x, y, html! { (self.marker(engine, 5.0, -4.0, None)) (name) }));
            x += length + 12.0;
        }
        let height = if drawn.is_empty() { 0.0 } else { y + LEGEND_LINE };
        (html! { @for entry in drawn { (entry) } }, height)
    }
}
