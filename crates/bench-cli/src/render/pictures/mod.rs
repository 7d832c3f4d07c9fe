//! Boards, paths and searches as pictures, and the colours and canvas that charts share with them.

mod canvas;
mod captions;
mod colour;
mod layers;
mod palette;
pub(crate) mod svg;
pub(crate) mod terminal;

pub(crate) use canvas::{MARGIN, TEXT, at, fitted, svg_card, text_width};
pub(crate) use colour::Colour;
pub(crate) use palette::Palette;
