//! Writes a `.map` file.

use std::collections::HashMap;

use super::map_reader::OWN_LEGEND;
use super::{Ground, Legend, Map};
use crate::{Cell, Size};

/// `map` in the usual letters and those of `legend`. Ground that has none of them gets another, which a last line explains.
pub(super) fn text(map: &Map, legend: &Legend) -> Option<String> {
    let Size { height, width } = map.size();
    let (mut letters, mut own, mut last) = (HashMap::new(), Legend::default(), None);
    let mut text = header(height, width);
    for row in 0..height {
        for ground in (0..width).map(|column| map.ground(Cell::new(row, column))) {
            if last.is_none_or(|(before, _)| before != ground) {
                let letter = letters.entry(ground).or_insert_with(|| letter_for(ground, legend, &mut own));
                last = Some((ground, (*letter)?));
            }
            text.extend(last.map(|(_, letter)| char::from(letter)));
        }
        text.push('\n');
    }
    Some(if own.is_empty() { text } else { format!("{text}{OWN_LEGEND} {own}\n") })
}

/// A letter that means `ground` already, or else a free one, which is added to `own`.
fn letter_for(ground: Ground, legend: &Legend, own: &mut Legend) -> Option<u8> {
    let mut known = b".@W".iter().copied().chain(legend.named().map(|named| named.0)).chain(*b"GSOT");
    known.find(|&letter| legend.ground(letter) == Some(ground)).or_else(|| {
        let digit = (1..=9).find(|&digit| ground.cost().is_some_and(|cost| cost.get() == f64::from(digit)));
        let mut letters = digit.map(|digit| b'0' + digit).into_iter().chain((b'!'..=b'~').rev());
        let free = letters.find(|&letter| legend.ground(letter).or(own.ground(letter)).is_none())?;
        *own = std::mem::take(own).with(free, ground.cost());
        // Only `W` is ever water.
        (ground != Ground::Water).then_some(free)
    })
}

/// Whether the file `saved` holds `map`, in a form that any reader understands who knows `legend`.
pub(super) fn is_plain_file(saved: &str, map: &Map, legend: &Legend) -> bool {
    let Size { height, width } = map.size();
    let is_known = |letter| b".GSW@OT".contains(&letter) || legend.named().any(|named| named.0 == letter);
    let grounds: Vec<_> =
        (0..=u8::MAX).map(|letter| legend.ground(letter).filter(|_| is_known(letter))).collect();
    let is_row = |(row, line): (usize, &[u8])| {
        let is_cell =
            |column: usize| grounds[usize::from(line[column])] == Some(map.ground(Cell::new(row, column)));
        (0..width).all(is_cell) && line[width] == b'\n'
    };
    let rows = saved.strip_prefix(&header(height, width));
    let rows = rows.filter(|rows| rows.len() == height * (width + 1));
    rows.is_some_and(|rows| rows.as_bytes().chunks(width + 1).enumerate().all(is_row))
}

fn header(height: usize, width: usize) -> String {
    format!("type octile\nheight {height}\nwidth {width}\nmap\n")
}
