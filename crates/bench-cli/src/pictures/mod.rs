//! Boards, paths and searches as pictures.

mod attempt;
mod colour;
mod palette;
mod scene;
pub(crate) mod terminal;
mod trail;

pub(crate) use attempt::Attempt;
pub(crate) use colour::Colour;
pub(crate) use palette::Palette;
pub(crate) use scene::Scene;
