//! What every chart gives, and the frame of one with two axes and a legend.

use maud::{Markup, html};

use crate::{
    Axis, Colour, Legend, Line, MARGIN, NOTE, NOTE_LINE, SeriesStyles, TEXT, at, fitted, note_lines,
    svg_card, text_width,
};

/// The width of the page, in pixels.
pub(crate) const PAGE: f64 = 1080.0;
/// Two of these fill the page, with a gap.
pub(crate) const HALF_PAGE: f64 = 532.0;
/// And three of these.
pub(crate) const THIRD_PAGE: f64 = 349.0;
const LEFT: f64 = 84.0;
const TOP: f64 = 48.0;
const RIGHT: f64 = MARGIN + 8.0;

/// The height that makes a plot of [`THIRD_PAGE`] square.
pub(crate) const SQUARE: f64 = THIRD_PAGE - LEFT - RIGHT;

pub(crate) struct Plot<'a> {
    pub title: String,
    pub width: f64,
    /// Within the axes.
    pub height: f64,
    pub x_axis: Captioned<'a>,
    pub y_axis: Captioned<'a>,
    pub styles: &'a SeriesStyles,
    /// Sentences under the legend.
    pub notes: Vec<String>,
}

type Captioned<'a> = (Axis, &'a str);

impl<'a> Plot<'a> {
    /// Half a page wide, with no notes.
    pub(crate) fn new(styles: &'a SeriesStyles, title: String, [x_axis, y_axis]: [Captioned<'a>; 2]) -> Self {
        Self { title, width: HALF_PAGE, height: 290.0, x_axis, y_axis, styles, notes: Vec::new() }
    }

    pub(crate) fn position(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (
            self.x_axis.0.position(x, self.width - LEFT - RIGHT),
            self.height - self.y_axis.0.position(y, self.height),
        )
    }

    pub(crate) fn marker(&self, engine: &str, point: (f64, f64), tooltip: &str) -> Markup {
        let (x, y) = self.position(point);
        self.styles.marker(engine, x, y, Some(tooltip))
    }

    pub(crate) fn line(&self, engine: &str, points: impl Iterator<Item = (f64, f64)>) -> Markup {
        self.polyline(points, self.styles.palette.colour(engine), 1.8)
    }

    /// A line that stands out from dots of its own colour.
    pub(crate) fn outlined_line(&self, engine: &str, points: &[(f64, f64)]) -> Markup {
        html! { (self.polyline(points.iter().copied(), Colour::WHITE, 4.0)) (self.line(engine, points.iter().copied())) }
    }

    /// A dashed line that is no engine's.
    pub(crate) fn reference_line(&self, from: (f64, f64), to: (f64, f64)) -> Markup {
        html! { g stroke-dasharray="4 3" { (self.polyline([from, to].into_iter(), Colour::FAINT, 1.0)) } }
    }

    fn polyline(&self, points: impl Iterator<Item = (f64, f64)>, colour: Colour, width: f64) -> Markup {
        let positions: Vec<_> =
            points.map(|point| self.position(point)).map(|(x, y)| format!("{x},{y}")).collect();
        html! {
            polyline points=(positions.join(" ")) fill="none" stroke=(colour) stroke-width=(width)
                stroke-linejoin="round" {}
        }
    }

    /// The whole chart: `data` within its axes, the legend and the notes. Its file is named after `name`.
    pub(crate) fn draw(&self, name: String, data: Markup, legend: Legend<'_>) -> Chart {
        let (legend, legend_height) = self.styles.legend(legend, self.width);
        let (width, height) = (self.width - LEFT - RIGHT, self.height);
        let (y_axis, legend_top) = (&self.y_axis.0, TOP + height + 66.0);
        let frame = html! {
            (vertical_grid(&self.x_axis.0, width, height, &[height + 17.0]))
            g fill=(Colour::FAINT) {
                @for tick in y_axis.ticks(if width == height { most_ticks(width) } else { 8 }) {
                    @let y = height - y_axis.position(tick, height);
                    line x2=(width) y1=(y) y2=(y) stroke=(Colour::GRID) {}
                    text x="-7" y=(y + 4.0) text-anchor="end" font-size="11" { (y_axis.unit.label(tick)) }
                }
                text x=(width / 2.0) y=(height + 38.0) text-anchor="middle" { (fitted(self.x_axis.1, TEXT, width)) }
                text transform="rotate(-90)" x=(-height / 2.0) y="-55" text-anchor="middle" {
                    (fitted(self.y_axis.1, TEXT, height))
                }
            }
            rect width=(width) height=(height) fill="none" stroke=(Colour::RULE) {}
            (data)
        };
        let line =
            Line { width: self.width - 2.0 * MARGIN, padding: 0.0, measure: |text| text_width(text, NOTE) };
        let notes = if self.notes.is_empty() { vec![] } else { line.wrap(&self.notes.join(" "), line.width) };
        let top = legend_top + legend_height;
        let body = html! { (at(LEFT, TOP, frame)) (at(0.0, legend_top, legend)) (note_lines(&notes, top, line.width)) };
        Chart { name, svg: svg_card(self.width, top + notes.len() as f64 * NOTE_LINE, &self.title, body) }
    }
}

/// How many labels fit side by side. A square plot has as many on both axes.
fn most_ticks(width: f64) -> usize {
    (width / 45.0) as usize
}

/// A vertical line at each tick of `axis`, with its label at each of `label_heights`.
pub(crate) fn vertical_grid(axis: &Axis, width: f64, height: f64, label_heights: &[f64]) -> Markup {
    html! {
        g fill=(Colour::FAINT) font-size="11" text-anchor="middle" {
            @for tick in axis.ticks(most_ticks(width)) {
                @let x = axis.position(tick, width);
                line x1=(x) x2=(x) y2=(height) stroke=(Colour::GRID) {}
                @for y in label_heights { text x=(x) y=(y) { (axis.unit.label(tick)) } }
            }
        }
    }
}

pub(crate) struct Chart {
    /// What its file is named after.
    pub name: String,
    pub svg: Markup,
}

/// A legend of names alone.
pub(crate) fn name_legend<'a>(engines: &[&'a str]) -> Legend<'a> {
    engines.iter().map(|&engine| (engine, String::new())).collect()
}
