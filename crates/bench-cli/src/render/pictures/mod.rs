//! Boards, paths and searches as pictures, and the colours and canvas that charts share with them.

mod attempt;
mod canvas;
mod colour;
mod layers;
mod palette;
mod scene;
pub(crate) mod svg;
pub(crate) mod terminal;
mod trail;

pub(crate) use canvas::{MARGIN, TEXT, at, document, fitted, text_width};
pub(crate) use colour::Colour;
pub(crate) use palette::Palette;
pub(crate) use scene::Scene;
