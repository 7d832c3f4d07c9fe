//! Boards, paths and searches as pictures, and the colours and canvas that charts share with them.

mod canvas;
mod captions;
mod colour;
mod layers;
pub mod svg;
pub mod terminal;

pub(crate) use self::{canvas::*, colour::*, layers::*};
