//! A scene as text: the board's own letters, with arrows for the path and digits for the order of a search.
//! Colour adds nothing that the characters do not say.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use gridrace_core::{Cell, VectorLevel};

use super::attempt::Trace;
use super::colour::Colour;
use super::scene::Scene;
use crate::model::{AnyEngine, AnyPuzzle, Board, SearchLimits};
use crate::render::strong;

const WIDTH: usize = 100;
const GAP: usize = 3;
/// One for each digit from 1.
const BANDS: usize = 9;
const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '•', '→'], ['↙', '↓', '↘']];

/// `board` without colour, with the path that `racer` finds drawn on it.
pub(crate) fn plain(game: &AnyPuzzle, board: &Board, racer: &AnyEngine) -> Result<String> {
    let scene = Scene::of_path(game, board, racer, &SearchLimits::unbounded(VectorLevel::Portable))?;
    let rows = board_lines(&scene, &scene.attempts[0], cell_width(&scene));
    Ok(rows.iter().map(|row| without_colour(row).trim_end().to_owned() + "\n").collect())
}

/// The panels, as many abreast as fit, and what there is to say about them.
pub(crate) fn coloured(scene: &Scene) -> String {
    let cell_width = cell_width(scene);
    let panel = |attempt| {
        let mut lines = heading(scene, attempt);
        lines.extend(board_lines(scene, attempt, cell_width));
        lines
    };
    let panels: Vec<Vec<String>> = scene.attempts.iter().map(panel).collect();
    let pitch = panels.iter().flatten().map(|line| width(line)).max().unwrap_or(0) + GAP;
    let mut parts: Vec<String> =
        panels.chunks(((WIDTH + GAP) / pitch).max(1)).map(|panels| abreast(panels, pitch)).collect();
    let key = "Explored cells go from 1, the first, to 9, the last. Arrows are the path.";
    let notes = scene.shows_search.then(|| key.to_owned()).into_iter().chain(scene.remarks());
    parts.extend(Some(notes.map(|note| note + "\n").collect::<String>()).filter(|notes| !notes.is_empty()));
    parts.join("\n")
}

/// What [`coloured`] says, without the boards.
pub(crate) fn captions(scene: &Scene) -> String {
    let headings = scene.attempts.iter().map(|attempt| heading(scene, attempt).join(", "));
    headings.chain(scene.remarks()).map(|line| line + "\n").collect()
}

fn heading(scene: &Scene, attempt: &Trace) -> Vec<String> {
    if scene.shows_search {
        vec![strong(&attempt.engine), attempt.verdict.clone(), attempt.work()]
    } else {
        vec![format!("{}: {}", strong(&scene.title), attempt.verdict)]
    }
}

/// Two characters make a square cell, but standing side by side matters more.
fn cell_width(scene: &Scene) -> usize {
    let abreast = scene.attempts.len().min(2);
    if abreast * (2 * scene.sketch.size().width + GAP) <= WIDTH + GAP { 2 } else { 1 }
}

fn board_lines(scene: &Scene, attempt: &Trace, cell_width: usize) -> Vec<String> {
    let bands: HashMap<Cell, usize> = attempt.banded(BANDS).collect();
    let on = |paper: Colour| Style::new().bg_color(Some(paper.into())).fg_color(Some(paper.ink().into()));
    let colour = scene.palette.colour(&attempt.engine);
    let look = |cell: Cell| {
        let letter = char::from(scene.format.letter_at(&scene.sketch, cell));
        if scene.sketch.mark_at(cell).is_some() {
            (letter, Style::new().bold().invert())
        } else if let Some(&(across, down)) = attempt.trail.covered.get(&cell) {
            let style = AnsiColor::Black.on(AnsiColor::BrightYellow);
            (ARROWS[(down + 1) as usize][(across + 1) as usize], style)
        } else if !scene.sketch.walls().is_clear(cell) {
            (letter, on(Colour::WALL).fg_color(Some(Colour::FAINT.into())))
        } else if let Some(&band) = bands.get(&cell) {
            (char::from(b'1' + band as u8), on(colour.shade(band, BANDS)))
        } else {
            (letter, Style::new().dimmed())
        }
    };
    let size = scene.sketch.size();
    let line = |row| {
        let cells: Vec<_> = (0..size.width).map(|column| look(Cell::new(row, column))).collect();
        cells.chunk_by(|one, other| one.1 == other.1).fold(String::new(), |mut line, run| {
            let text: String =
                run.iter().flat_map(|cell| [cell.0, ' '].into_iter().take(cell_width)).collect();
            let _ = write!(line, "{style}{text}{style:#}", style = run[0].1);
            line
        })
    };
    (0..size.height).map(line).collect()
}

fn abreast(panels: &[Vec<String>], pitch: usize) -> String {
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
