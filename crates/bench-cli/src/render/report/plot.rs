//! What every chart gives, and the frame of one with two axes and a legend.

use maud::{Markup, html};

use super::axis::Axis;
use super::series_styles::SeriesStyles;
use crate::render::pictures::{Colour, MARGIN, at, svg_card};

/// The width of the page, in pixels.
pub(super) const PAGE: f64 = 1080.0;
/// Two of these fill the page, with a gap.
pub(super) const HALF_PAGE: f64 = 532.0;
const LEFT: f64 = 84.0;
const TOP: f64 = 48.0;
const RIGHT: f64 = MARGIN + 8.0;
const HEIGHT: f64 = 290.0;

pub(super) struct Plot<'a> {
    pub(super) title: String,
    pub(super) width: f64,
    /// Each axis with its caption.
    pub(super) x_axis: (Axis, &'a str),
    pub(super) y_axis: (Axis, &'a str),
    pub(super) styles: &'a SeriesStyles,
}

impl Plot<'_> {
    pub(super) fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (self.x_axis.0.place(x, self.width - LEFT - RIGHT), HEIGHT - self.y_axis.0.place(y, HEIGHT))
    }

    pub(super) fn marker(&self, engine: &str, point: (f64, f64), tooltip: &str) -> Markup {
        let (x, y) = self.place(point);
        self.styles.marker(engine, x, y, Some(tooltip))
    }

    pub(super) fn line(&self, engine: &str, points: impl Iterator<Item = (f64, f64)>) -> Markup {
        let places: Vec<_> = points.map(|point| self.place(point)).map(|(x, y)| format!("{x},{y}")).collect();
        html! {
            polyline points=(places.join(" ")) fill="none" stroke=(self.styles.colour(engine))
                stroke-width="1.8" stroke-linejoin="round" {}
        }
    }

    /// The whole chart: `data` within its axes, and the legend.
    pub(super) fn draw<'a>(&self, data: Markup, legend: impl Iterator<Item = (&'a str, String)>) -> Markup {
        let (legend, legend_height) = self.styles.legend(legend, self.width);
        let (y_axis, legend_top) = (&self.y_axis.0, TOP + HEIGHT + 66.0);
        let width = self.width - LEFT - RIGHT;
        let frame = html! {
            (vertical_grid(&self.x_axis.0, width, HEIGHT, &[HEIGHT + 17.0]))
            g fill=(Colour::FAINT) {
                @for tick in y_axis.ticks(8) {
                    @let y = HEIGHT - y_axis.place(tick, HEIGHT);
                    line x2=(width) y1=(y) y2=(y) stroke=(Colour::GRID) {}
                    text x="-7" y=(y + 4.0) text-anchor="end" font-size="11" { (y_axis.unit.label(tick)) }
                }
                text x=(width / 2.0) y=(HEIGHT + 38.0) text-anchor="middle" { (self.x_axis.1) }
                text transform="rotate(-90)" x=(-HEIGHT / 2.0) y="-55" text-anchor="middle" { (self.y_axis.1) }
            }
            rect width=(width) height=(HEIGHT) fill="none" stroke=(Colour::RULE) {}
            (data)
        };
        let body = html! { (at(LEFT, TOP, frame)) (at(0.0, legend_top, legend)) };
        svg_card(self.width, legend_top + legend_height, &self.title, body)
    }
}

/// A vertical line at each tick of `axis`, with its label at each of `label_heights`.
pub(super) fn vertical_grid(axis: &Axis, width: f64, height: f64, label_heights: &[f64]) -> Markup {
    html! {
        g fill=(Colour::FAINT) font-size="11" text-anchor="middle" {
            @for tick in axis.ticks((width / 50.0) as usize) {
                @let x = axis.place(tick, width);
                line x1=(x) x2=(x) y2=(height) stroke=(Colour::GRID) {}
                @for y in label_heights { text x=(x) y=(y) { (axis.unit.label(tick)) } }
            }
        }
    }
}

pub(crate) struct Chart {
    /// What its file is named after.
    pub(crate) name: String,
    pub(crate) svg: Markup,
}

/// A legend of names alone.
pub(super) fn name_legend<'a>(engines: &[&'a str]) -> impl Iterator<Item = (&'a str, String)> {
    engines.iter().map(|&engine| (engine, String::new()))
}
