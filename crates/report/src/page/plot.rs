//! A chart with two axes and a legend.

use maud::{Markup, html};

use crate::{
    Axis, Chart, Colour, Figure, HALF_PAGE, Legend, Medium, SeriesStyles, TEXT, at, fitted, text_width,
};

const TOP: f64 = 8.0;
const RIGHT: f64 = 24.0;
/// The room under the x axis, for its numbers and its caption.
const BELOW: f64 = 44.0;

pub(crate) struct Plot<'a> {
    pub title: String,
    /// On the page.
    pub width: f64,
    pub is_square: bool,
    pub x_axis: Captioned<'a>,
    /// If there are any, they stand for 0, 1, 2 and so on along the x axis.
    pub x_names: Vec<String>,
    pub y_axis: Captioned<'a>,
    pub styles: &'a SeriesStyles,
    /// Sentences under the legend.
    pub notes: Vec<String>,
}

type Captioned<'a> = (Axis, &'a str);

impl<'a> Plot<'a> {
    /// Half a page wide, with no notes.
    pub(crate) fn new(styles: &'a SeriesStyles, title: String, [x_axis, y_axis]: [Captioned<'a>; 2]) -> Self {
        Self {
            title,
            width: HALF_PAGE,
            is_square: false,
            x_names: Vec::new(),
            x_axis,
            y_axis,
            styles,
            notes: Vec::new(),
        }
    }

    /// The room to the left of the y axis.
    fn left(&self) -> f64 {
        if self.styles.medium == Medium::Page { 84.0 } else { 66.0 }
    }

    /// The width and the height within the axes.
    fn size(&self) -> (f64, f64) {
        let width = self.styles.medium.width(self.width) - self.left() - RIGHT;
        let height = if self.styles.medium == Medium::Page { 290.0 } else { 170.0 };
        (width, if self.is_square { width } else { height })
    }

    pub(crate) fn position(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let (width, height) = self.size();
        (self.x_axis.0.position(x, width), height - self.y_axis.0.position(y, height))
    }

    pub(crate) fn marker(&self, engine: &str, point: (f64, f64), tooltip: &str) -> Markup {
        let (x, y) = self.position(point);
        self.styles.marker(engine, x, y, Some(tooltip))
    }

    pub(crate) fn line(&self, engine: &str, points: impl Iterator<Item = (f64, f64)>) -> Markup {
        self.polyline(points, Colour::of_engine(engine), 1.8)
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
        let (medium, (width, height)) = (self.styles.medium, self.size());
        let (legend, legend_height) = self.styles.legend(legend, medium.width(self.width));
        let (x_axis, y_axis, colour) = (&self.x_axis.0, &self.y_axis.0, medium.axis_colour());
        let x_label = |tick: f64| match &self.x_names[..] {
            [] => x_axis.unit.label(tick),
            names => names.get(tick as usize).cloned().unwrap_or_default(),
        };
        let frame = html! {
            g fill=(colour) {
                (vertical_grid(x_axis, width, height, &[height + 16.0], x_label))
                @for tick in y_axis.ticks(if self.is_square { most_ticks(width) } else { 8 }) {
                    @let y = height - y_axis.position(tick, height);
                    line x2=(width) y1=(y) y2=(y) stroke=(Colour::GRID) {}
                    text x="-6" y=(y + 4.0) text-anchor="end" font-size="11" { (y_axis.unit.label(tick)) }
                }
                (at(width / 2.0, height + 34.0, axis_caption(self.x_axis.1, width + RIGHT)))
                g transform="rotate(-90)" { (at(-height / 2.0, -53.0, axis_caption(self.y_axis.1, height + TOP))) }
            }
            path d={ "M0 0V" (height) "H" (width) } fill="none" stroke=(colour) stroke-width="0.8" {}
            (data)
        };
        let legend_top = TOP + height + BELOW;
        let body = html! { (at(self.left(), TOP, frame)) (at(0.0, legend_top, legend)) };
        let (width, height) = (medium.width(self.width), legend_top + legend_height);
        medium.chart(name, Figure { title: &self.title, width, height, body, notes: &self.notes })
    }
}

/// Centred on the origin. A long one is set smaller, before any of it is left out.
pub(crate) fn axis_caption(caption: &str, room: f64) -> Markup {
    let size = (room / text_width(caption, 1.0)).floor().clamp(8.0, TEXT);
    html! { text text-anchor="middle" font-size=(size) { (fitted(caption, size, room)) } }
}

/// How many labels fit side by side. A square plot has as many on both axes.
fn most_ticks(width: f64) -> usize {
    (width / 45.0) as usize
}

/// A vertical line at each tick of `axis`, with its label at each of `label_heights`.
pub(crate) fn vertical_grid(
    axis: &Axis,
    width: f64,
    height: f64,
    label_heights: &[f64],
    label: impl Fn(f64) -> String,
) -> Markup {
    html! {
        g font-size="11" text-anchor="middle" {
            @for tick in axis.ticks(most_ticks(width)) {
                @let x = axis.position(tick, width);
                line x1=(x) x2=(x) y2=(height) stroke=(Colour::GRID) {}
                @for y in label_heights { text x=(x) y=(y) { (label(tick)) } }
            }
        }
    }
}

/// A legend of names alone.
pub(crate) fn name_legend<'a>(engines: &[&'a str]) -> Legend<'a> {
    engines.iter().map(|&engine| (engine, String::new())).collect()
}
