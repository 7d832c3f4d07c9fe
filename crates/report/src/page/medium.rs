//! Whether a chart is for the page or for a paper, and what goes round it there.

use maud::{Markup, html};

use crate::{Colour, MARGIN, NOTE, NOTE_LINE, at, note_lines, svg_card, svg_document, wrapped};

/// The width of the page, in pixels.
pub(crate) const PAGE: f64 = 1080.0;
/// Two of these fill the page, with a gap.
pub(crate) const HALF_PAGE: f64 = 532.0;
/// And three of these.
pub(crate) const THIRD_PAGE: f64 = 349.0;
/// Set in one column of two, a chart this wide has text of about 8 points.
const COLUMN: f64 = 340.0;
/// The same across both columns.
const BOTH_COLUMNS: f64 = 720.0;
/// The height of a card's title.
const TITLE_ROOM: f64 = 40.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Page,
    Paper,
}

pub(crate) struct Chart {
    /// What its file is named after.
    pub name: String,
    pub svg: Markup,
}

/// A chart, but for what goes round it.
pub(crate) struct Figure<'a> {
    pub title: &'a str,
    pub width: f64,
    pub height: f64,
    pub body: Markup,
    /// Sentences on what it is drawn from.
    pub notes: &'a [String],
}

impl Medium {
    /// The width of a chart that is `on_page` wide there.
    pub(crate) fn width(self, on_page: f64) -> f64 {
        if self == Self::Page { on_page } else { COLUMN }
    }

    /// The width of a chart that needs all the room there is.
    pub(crate) fn full_width(self) -> f64 {
        if self == Self::Page { PAGE } else { BOTH_COLUMNS }
    }

    /// The colour of the axes and their numbers.
    pub(crate) fn axis_colour(self) -> Colour {
        if self == Self::Page { Colour::FAINT } else { Colour::INK }
    }

    /// A paper has its own caption, so there the title and the notes are only the file's description.
    pub(crate) fn chart(
        self,
        name: String,
        Figure { title, width, height, body, notes }: Figure<'_>,
    ) -> Chart {
        let svg = match self {
            Self::Paper => svg_document(
                width,
                height,
                title,
                html! {
                    desc { (title) ". " (notes.join(" ")) }
                    rect width="100%" height="100%" fill=(Colour::WHITE) {}
                    (body)
                },
            ),
            Self::Page => {
                let (room, top) = (width - 2.0 * MARGIN, TITLE_ROOM + height + NOTE_LINE);
                let lines: Vec<_> = notes.iter().flat_map(|note| wrapped(note, NOTE, room)).collect();
                let body = html! { (at(0.0, TITLE_ROOM, body)) (note_lines(&lines, top, room)) };
                svg_card(width, top + lines.len() as f64 * NOTE_LINE, title, body)
            }
        };
        Chart { name, svg }
    }
}
