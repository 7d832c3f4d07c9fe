//! A scene as an SVG file. Its size follows from the board's, and never from the length of a path.

use std::collections::BTreeMap;

use gridrace_core::Cell;
use gridrace_harness::{Scene, Trace};
use maud::{Markup, html};

use super::captions;
use crate::{Colour, MARGIN, NOTE_LINE, Squares, TEXT, at, fitted, note_lines, svg_card, text_width};

const SMALLEST_NUMBERS: f64 = 7.0;
const BANDS: usize = 16;
const MOST_COLUMNS: usize = 4;
const GAP: f64 = 24.0;

/// Where the panels start, below the title.
const TOP: f64 = 48.0;
/// A letter on more cells than this is a kind of floor, and not a piece or a goal.
const LARGEST_PIECE: usize = 4;
/// The side of the smallest cell that has room for its letter.
const LETTERED: f64 = 12.0;
/// That of the costliest ground. It lies over what was explored, so that both show.
const GROUND_OPACITY: f64 = 0.5;
const BADGE: f64 = 15.0;
const FLOOR: Colour = Colour(0xf6f7f9);
const MARKED_FLOOR: Colour = Colour(0xe8dfc4);
const PATH_CELLS: Colour = Colour(0xffe49a);

pub fn picture(scene: &Scene) -> String {
    let layout = Layout::of(scene);
    let panels = scene.panels();
    let rows = panels.len().div_ceil(layout.columns);
    let (above, below) = if scene.shows_search { (26.0, 64.0) } else { (0.0, 0.0) };
    let pitch = (layout.panel_width + GAP, above + layout.height() + below + GAP);
    let title = if scene.shows_search {
        format!("{}: what each engine explored", scene.title)
    } else {
        captions::headline(&scene.title, scene)
    };
    let mut remarks = captions::remarks(scene);
    let costs = captions::cost_ranges(scene).join(", ");
    let what = if scene.details.values.is_some() { "Values" } else { "Costs" };
    remarks.extend(
        scene.costs.as_ref().map(|_| format!("{what}, from the palest ground to the darkest: {costs}.")),
    );
    let side = layout.squares.cells_per_side;
    remarks.extend((side > 1).then(|| format!("Each square is {side}x{side} cells.")));
    let words =
        remarks.iter().map(|remark| text_width(remark, TEXT)).fold(text_width(&title, 16.0), f64::max);
    let width = (layout.columns as f64 * pitch.0 - GAP).max(words.min(720.0));
    let bottom = TOP + rows as f64 * pitch.1 - GAP;
    let body = html! {
        defs { path #walls d=(layout.squares.mostly(|cell| !scene.sketch.walls().is_clear(cell))) {} }
        @for (index, trace) in panels.into_iter().enumerate() {
            @let (row, column) = ((index / layout.columns) as f64, (index % layout.columns) as f64);
            (at(MARGIN + column * pitch.0, TOP + above + row * pitch.1, layout.panel(trace)))
        }
        (note_lines(&remarks, bottom + 24.0, width))
    };
    let height =
        bottom + remarks.len() as f64 * NOTE_LINE + MARGIN + if remarks.is_empty() { 0.0 } else { 6.0 };
    svg_card(width + 2.0 * MARGIN, height, &title, body).0 + "\n"
}

struct Layout<'a> {
    scene: &'a Scene,
    squares: Squares,
    columns: usize,
    /// Pixels to the side of a square.
    scale: f64,
    panel_width: f64,
}

impl<'a> Layout<'a> {
    fn of(scene: &'a Scene) -> Self {
        let squares = Squares::of(scene.sketch.size());
        let (height, width) = (squares.size.height as f64, squares.size.width as f64);
        let most_columns = if width > 3.0 * height { 1 } else { MOST_COLUMNS };
        let panels = scene.panels().len();
        let columns = panels.div_ceil(panels.div_ceil(most_columns));
        let scale = (1040.0 / columns as f64 / width).min(800.0 / height).min(36.0).floor().max(1.0);
        // Whole pixels keep the cells even.
        let scale = if width * scale < 220.0 { scale + 1.0 } else { scale };
        Self { scene, squares, columns, scale, panel_width: (width * scale).max(220.0) }
    }

    fn height(&self) -> f64 {
        self.squares.size.height as f64 * self.scale
    }

    fn panel(&self, trace: Option<&Trace>) -> Markup {
        let Some(trace) = trace else { return self.board(None, Colour::INK) };
        let (colour, width) = (Colour::of_engine(&trace.attempt.engine), self.panel_width);
        let most = self.scene.traces.iter().map(|trace| trace.attempt.counters.expanded).fold(1, u64::max);
        let outcome = captions::outcome(trace);
        let name_room = width - text_width(&outcome, TEXT) - 8.0;
        let work = html! {
            text y="20" { (captions::work(trace)) }
            rect y="26" width=(width) height="8" rx="2" fill=(Colour::GRID) {}
            rect y="26" width=((width * trace.attempt.counters.expanded as f64 / most as f64).ceil()) height="8" rx="2"
                fill=(colour) {}
            @if !trace.explored.is_empty() { (at(0.0, 56.0, key(colour))) }
        };
        html! {
            (self.board(Some(trace), colour))
            @if self.scene.shows_search {
                text y="-9" font-size="14" font-weight="bold" {
                    (fitted(&trace.attempt.engine, 15.0, name_room.max(60.0)))
                }
                text x=(width) y="-9" text-anchor="end" fill=(Colour::FAINT) { (outcome) }
                (at(0.0, self.height(), work))
            }
        }
    }

    fn board(&self, trace: Option<&Trace>, colour: Colour) -> Markup {
        let Self { scene, squares, scale, .. } = *self;
        let mut letters: BTreeMap<u8, Vec<Cell>> = BTreeMap::new();
        scene.sketch.marks().iter().for_each(|&(cell, letter)| letters.entry(letter).or_default().push(cell));
        let marked_floor = letters.values().filter(|cells| cells.len() > LARGEST_PIECE).flatten().copied();
        let cells = || scene.sketch.size().cells();
        let path_cells = cells().filter(|&cell| {
            !scene.shows_search && trace.is_some_and(|trace| trace.path.arrival(cell).is_some())
        });
        let explored = cells().filter_map(|cell| Some((cell, trace?.explored.band(cell, BANDS)?)));
        let bands = squares.bands(explored, BANDS).into_iter().enumerate();
        let floors =
            [(squares.holding(marked_floor), MARKED_FLOOR), (squares.holding(path_cells), PATH_CELLS)];
        let layers = floors.into_iter().chain(bands.map(|(band, data)| (data, colour.shade(band, BANDS))));
        let shades = scene.costs.as_ref().map_or(0, |costs| costs.ranges.len());
        let grounds = scene
            .costs
            .as_ref()
            .map(|costs| squares.bands(cells().filter_map(|cell| Some((cell, costs.at(cell)?))), shades));
        let grounds = grounds.into_iter().flatten().enumerate().skip(1).filter(|(_, data)| !data.is_empty());
        let (line, stroke) =
            (trace.map(|trace| Squares::line(&trace.path)).unwrap_or_default(), (1.3 / scale).max(0.16));
        // A wider line beneath sets the path off from the shades, and from walls as thin as the path.
        let (outline, spread) = if scene.shows_search { (Colour::WHITE, 2.4) } else { (PATH_CELLS, 5.0) };
        let width = squares.size.width as f64 * scale;
        // The numbers of a grid are written if the longest fits in a cell.
        let digits =
            scene.details.values.iter().flatten().map(|value| value.to_string().len()).max().unwrap_or(0);
        let value_size = (scale * 1.5 / digits.max(3) as f64).floor();
        let values = scene.details.values.iter().filter(|_| value_size >= SMALLEST_NUMBERS).flatten();
        html! {
            rect width=(width) height=(self.height()) fill=(FLOOR) stroke=(Colour::WALL) {}
            g transform={ "scale(" (scale) ")" } fill="none" {
                g shape-rendering="crispEdges" {
                    @for (data, colour) in layers.filter(|layer| !layer.0.is_empty()) {
                        path stroke=(colour) d=(data) {}
                    }
                    @for (shade, data) in grounds {
                        path stroke=(Colour::EARTH) opacity=(format!("{:.2}", GROUND_OPACITY * shade as f64 / (shades - 1) as f64)) d=(data) {}
                    }
                    use href="#walls" stroke=(Colour::WALL) {}
                }
                @if !line.is_empty() {
                    g stroke-linecap="round" stroke-linejoin="round" {
                        path stroke=(outline) stroke-width=(format!("{:.2}", spread * stroke)) d=(line) {}
                        path.trail stroke=(Colour::INK) stroke-width=(format!("{stroke:.2}")) d=(line) {}
                    }
                }
            }
            @if let Some(trace) = trace.filter(|_| !line.is_empty()) {
                @let (x, y) = self.centre(&trace.path.footprint);
                (at(x, y, html! { circle r="4.5" stroke=(Colour::WHITE) stroke-width="1.5" {} }))
            }
            g text-anchor="middle" font-weight="bold" {
                @for (cell, value) in cells().zip(values) {
                    @let (x, y) = self.centre(&[cell]);
                    text x=(x) y=(y) dy="0.36em" font-size=(value_size) font-weight="normal" { (value) }
                }
                @for (&letter, cells) in &letters { (self.marks(&char::from(letter).to_string(), cells)) }
                @for (cell, number) in cells().zip(scene.numbers.iter().flatten()).filter(|own| *own.1 > 0) {
                    (self.marks(&number.to_string(), &[cell]))
                }
            }
        }
    }

    /// A letter in each cell where there is room, and otherwise a badge on each piece.
    fn marks(&self, letter: &str, cells: &[Cell]) -> Markup {
        let has_room = self.scale >= LETTERED;
        let is_lettered = has_room || letter.starts_with(char::is_alphabetic);
        let side = match (has_room, is_lettered) {
            (true, _) => self.scale - 2.0,
            (false, true) => BADGE,
            (false, false) => self.scale.max(BADGE / 3.0),
        };
        let size = (side * if self.scene.numbers.is_some() { 0.5 } else { 0.72 }).round();
        let is_piece = cells.len() <= LARGEST_PIECE;
        let touch = |one: &Cell, next: &Cell| {
            !has_room && one.row.abs_diff(next.row) <= 1 && one.column.abs_diff(next.column) <= 1
        };
        html! {
            @if has_room || is_piece {
                @for (x, y) in cells.chunk_by(touch).map(|piece| self.centre(piece)) {
                    (at(x, y, html! {
                        @if is_piece {
                            rect x=(-side / 2.0) y=(-side / 2.0) width=(side) height=(side) rx="3"
                                fill=(Colour::WHITE) stroke=(Colour::INK) stroke-width="1.5" {}
                        }
                        @if is_lettered { text dy="0.36em" font-size=(size) { (letter) } }
                    }))
                }
            }
        }
    }

    fn centre(&self, cells: &[Cell]) -> (f64, f64) {
        let pixels = self.scale / self.squares.cells_per_side as f64;
        let mean = |axis: fn(&Cell) -> usize| {
            (cells.iter().map(|cell| axis(cell) as f64).sum::<f64>() / cells.len() as f64 + 0.5) * pixels
        };
        (mean(|cell| cell.column), mean(|cell| cell.row))
    }
}

/// What the shades mean.
fn key(colour: Colour) -> Markup {
    html! {
        g fill=(Colour::FAINT) font-size="11" {
            text x="66" text-anchor="end" { "explored first" }
            @for band in 0..BANDS {
                rect x=(72 + 5 * band) y="-8" width=(5 * (BANDS - band)) height="8"
                    fill=(colour.shade(band, BANDS)) {}
            }
            text x=(78 + 5 * BANDS) { "last" }
        }
    }
}
