//! A scene as text: the board's own letters, with arrows for the path and digits for the order of a search.
//! Colour adds nothing that the characters do not say.

use anstyle::{AnsiColor, Style};
use gridrace_core::{Cell, Size};
use gridrace_harness::{MOST_SHADES, Scene, Trace};
use gridrace_system::printable;
use itertools::{Itertools, chain};

use super::captions;
use crate::{Colour, WIDTH, strong};

const GAP: usize = 3;
/// One for each digit from 1.
const BANDS: usize = 9;
/// For each shade of cost, from the cheapest.
const GROUNDS: [char; MOST_SHADES] = ['.', ':', '+', '*', '#'];
const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '•', '→'], ['↙', '↓', '↘']];

/// The board of the first panel, without colour.
pub(crate) fn plain(scene: &Scene) -> String {
    let rows = board_lines(scene, scene.traces.first(), cell_width(scene));
    rows.iter().map(|row| without_colour(row).trim_end().to_owned() + "\n").collect()
}

/// The panels, as many side by side as fit, and what there is to say about them.
pub fn coloured(scene: &Scene) -> String {
    let cell_width = cell_width(scene);
    let panel = |trace| [heading(scene, trace), board_lines(scene, trace, cell_width)].concat();
    let panels: Vec<Vec<String>> = scene.panels().into_iter().map(panel).collect();
    let pitch = panels.iter().flatten().map(|line| width(line)).max().unwrap_or(0) + GAP;
    let mut parts: Vec<String> =
        panels.chunks(((WIDTH + GAP) / pitch).max(1)).map(|panels| side_by_side(panels, pitch)).collect();
    let key = "Explored cells go from 1, the first, to 9, the last. Arrows are the path.";
    let grounds =
        GROUNDS.iter().zip(captions::cost_ranges(scene)).map(|(letter, range)| format!("`{letter}` {range}"));
    let grounds = scene
        .costs
        .as_ref()
        .filter(|_| scene.details.values.is_none())
        .map(|_| format!("Costs: {}.", grounds.format(", ")));
    let notes = chain!(
        (scene.shows_search && scene.numbers.is_none()).then(|| key.to_owned()),
        grounds,
        captions::remarks(scene)
    );
    parts.extend(notes.map(|note| printable(&note) + "\n").reduce(|all, note| all + &note));
    parts.join("\n")
}

/// About the most bytes that [`coloured`] takes: each cell's colour codes, in three copies of the text.
pub fn memory_for(size: Size, engines: usize) -> u64 {
    (size.area() * engines.max(1)) as u64 * 100
}

/// What [`coloured`] says, without the boards.
pub fn captions_only(scene: &Scene) -> String {
    let headings = scene.panels().into_iter().map(|trace| heading(scene, trace).join(", "));
    let remarks = captions::remarks(scene).into_iter().map(|remark| printable(&remark));
    headings.chain(remarks).map(|line| line + "\n").collect()
}

fn heading(scene: &Scene, trace: Option<&Trace>) -> Vec<String> {
    if let Some(trace) = trace.filter(|_| scene.shows_search) {
        vec![strong(&trace.attempt.engine), captions::outcome(trace), captions::work(trace)]
    } else {
        vec![captions::headline(&strong(&printable(&scene.title)), scene)]
    }
}

/// Two characters make a cell square. One is used if two panels would not otherwise fit side by side.
fn cell_width(scene: &Scene) -> usize {
    let columns = scene.traces.len().clamp(1, 2);
    if columns * (2 * scene.sketch.size().width + GAP) <= WIDTH + GAP { 2 } else { 1 }
}

fn board_lines(scene: &Scene, trace: Option<&Trace>, cell_width: usize) -> Vec<String> {
    if let Some(numbers) = &scene.numbers {
        let tile = |&number: &u8| if number == 0 { " .".to_owned() } else { format!("{number:2}") };
        return numbers.chunks(scene.sketch.size().width).map(|row| row.iter().map(tile).join(" ")).collect();
    }
    if let Some(values) = &scene.details.values {
        return value_lines(scene, values);
    }
    let search = trace.map(|trace| (&trace.explored, Colour::of_engine(&trace.attempt.engine)));
    let look = |cell: Cell| {
        let letter = char::from(scene.format.letter_at(&scene.sketch, cell));
        if scene.sketch.mark_at(cell).is_some() {
            (letter, Style::new().bold().invert())
        } else if let Some((across, down)) = trace.and_then(|trace| trace.path.arrival(cell)) {
            let style = AnsiColor::Black.on(AnsiColor::BrightYellow);
            (ARROWS[(down + 1) as usize][(across + 1) as usize], style)
        } else if !scene.sketch.walls().is_clear(cell) {
            (letter, on(Colour::WALL).fg_color(Some(Colour::FAINT.into())))
        } else if let Some((explored, colour)) = search
            && let Some(band) = explored.band(cell, BANDS)
        {
            (char::from(b'1' + band as u8), on(colour.shade(band, BANDS)))
        } else if let Some(shade @ 1..) = scene.costs.as_ref().and_then(|costs| costs.at(cell)) {
            (GROUNDS[shade], on(Colour::EARTH.shade(shade, MOST_SHADES + 1)))
        } else {
            (letter, Style::new().dimmed())
        }
    };
    let size = scene.sketch.size();
    let line = |row| {
        let cells: Vec<_> = (0..size.width).map(|column| look(Cell::new(row, column))).collect();
        let paint = |run: &[(char, Style)]| {
            let text = run.iter().flat_map(|cell| [cell.0, ' '].into_iter().take(cell_width)).join("");
            format!("{style}{text}{style:#}", style = run[0].1)
        };
        cells.chunk_by(|one, other| one.1 == other.1).map(paint).collect()
    };
    (0..size.height).map(line).collect()
}

fn on(paper: Colour) -> Style {
    Style::new().bg_color(Some(paper.into())).fg_color(Some(paper.ink().into()))
}

/// A grid of numbers in columns. The mark of a position comes before its cell's number.
fn value_lines(scene: &Scene, values: &[i64]) -> Vec<String> {
    let Size { height, width } = scene.sketch.size();
    let text = |cell: Cell| {
        let mark = scene.sketch.mark_at(cell).map(char::from);
        format!("{}{}", mark.iter().join(""), values[cell.row * width + cell.column])
    };
    let longest = scene.sketch.size().cells().map(|cell| text(cell).len()).max().unwrap_or(0);
    let painted = |cell: Cell| {
        let shade = scene.costs.as_ref().and_then(|costs| costs.at(cell));
        let style = on(shade.map_or(Colour::WALL, |shade| Colour::EARTH.shade(shade, MOST_SHADES + 1)));
        format!("{style}{:>longest$} {style:#}", text(cell))
    };
    (0..height).map(|row| (0..width).map(|column| painted(Cell::new(row, column))).collect()).collect()
}

fn side_by_side(panels: &[Vec<String>], pitch: usize) -> String {
    let line = |row: usize| {
        let padded = panels.iter().map(|panel| panel[row].clone() + &" ".repeat(pitch - width(&panel[row])));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    (0..panels[0].len()).map(line).collect()
}

fn width(line: &str) -> usize {
    without_colour(line).chars().count()
}

fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
