//! The SVG document that every picture and chart is drawn in. `maud` escapes all text that goes into it.

use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthChar;

use crate::{Colour, Line};

/// The space between a card's edge and what it holds.
pub(crate) const MARGIN: f64 = 20.0;
/// The size of ordinary text.
pub(crate) const TEXT: f64 = 12.0;
pub(crate) const NOTE: f64 = 11.0;
pub(crate) const NOTE_LINE: f64 = 15.0;

/// A titled card. It brings its own white, so it reads the same on a light page and a dark one.
pub(crate) fn svg_card(width: f64, height: f64, title: &str, body: Markup) -> Markup {
    const TITLE: f64 = 15.0;
    const TITLE_LINE: f64 = 19.0;
    // Bold letters are wider.
    let lines = wrapped(title, TITLE + 1.0, width - 2.0 * MARGIN);
    let lower = (lines.len() - 1) as f64 * TITLE_LINE;
    let (width, height) = (width.ceil(), height.ceil() + lower);
    let card = html! {
        rect x="0.5" y="0.5" width=(width - 1.0) height=(height - 1.0) rx="8"
            fill=(Colour::WHITE) stroke=(Colour::RULE) {}
        @for (index, line) in lines.iter().enumerate() {
            text x=(MARGIN) y=(31.0 + index as f64 * TITLE_LINE) font-size=(TITLE) font-weight="bold" { (line) }
        }
        @if lower > 0.0 { (at(0.0, lower, body)) } @else { (body) }
    };
    svg_document(width, height, title, card)
}

/// `title` is for those who cannot see it.
pub(crate) fn svg_document(width: f64, height: f64, title: &str, body: Markup) -> Markup {
    let (width, height) = (width.ceil(), height.ceil());
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(title)
            font-family="Helvetica, Arial, sans-serif" font-size=(TEXT) fill=(Colour::INK) { (body) }
    };
    // XML has no escape for these.
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    PreEscaped(svg.0.replace(is_forbidden, "\u{fffd}"))
}

/// `body`, with its origin at `x` and `y`.
pub(crate) fn at(x: f64, y: f64, body: Markup) -> Markup {
    html! { g transform=(format!("translate({x:.1} {y:.1})")) { (body) } }
}

/// `lines` of faint text from the left margin, the first at `top`. Each takes [`NOTE_LINE`].
pub(crate) fn note_lines(lines: &[String], top: f64, room: f64) -> Markup {
    html! {
        @for (index, line) in lines.iter().enumerate() {
            text x=(MARGIN) y=(top + index as f64 * NOTE_LINE) font-size=(NOTE) fill=(Colour::FAINT) {
                (fitted(line, NOTE, room))
            }
        }
    }
}

/// About how wide `text` is. Only the reader's fonts could say exactly.
pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(ems).sum::<f64>() * size
}

/// `text` in lines no wider than `room`.
pub(crate) fn wrapped(text: &str, size: f64, room: f64) -> Vec<String> {
    Line { width: room / size, padding: 0.0, measure: |text| text_width(text, 1.0) }.wrap(text, room / size)
}

/// The contents of a `text` element: `text`, or if that is wider than `room` its two ends and a tooltip.
pub(crate) fn fitted(text: &str, size: f64, room: f64) -> Markup {
    if text_width(text, size) <= room {
        return html! { (text) };
    }
    let half = |letters: &mut dyn Iterator<Item = char>| {
        let mut left = (room / size - 1.0) / 2.0;
        let fits = |&letter: &char| {
            left -= ems(letter);
            left >= 0.0
        };
        letters.take_while(fits).collect::<Vec<char>>()
    };
    let head: String = half(&mut text.chars()).into_iter().collect();
    let tail: String = half(&mut text.chars().rev()).into_iter().rev().collect();
    html! { (head) "…" (tail) title { (text) } }
}

/// The rough width of `letter` in Helvetica, as a share of the font size.
fn ems(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' => 0.24,
        ' ' | 'f' | 'r' | 't' | '.' | ',' | ':' | '/' | '-' | '(' | ')' => 0.32,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.92,
        'A'..='Z' | '&' => 0.72,
        _ => 0.58 * letter.width().unwrap_or(2) as f64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_ends_and_stays_text() {
        let shown = fitted("<aaaaaaaaaaaaaaaaaaaa>", 10.0, 46.0).0;
        assert_eq!(shown, "&lt;aa…aa&gt;<title>&lt;aaaaaaaaaaaaaaaaaaaa&gt;</title>");
    }
}
