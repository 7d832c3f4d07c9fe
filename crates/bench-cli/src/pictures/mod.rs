//! Boards, paths and searches as pictures, and the colours and canvas that charts share with them.

mod attempt;
pub(crate) mod canvas;
mod colour;
mod layers;
mod palette;
mod scene;
pub(crate) mod svg;
pub(crate) mod terminal;
mod trail;

use attempt::Attempt;
pub(crate) use colour::Colour;
pub(crate) use palette::Palette;
pub(crate) use scene::Scene;
