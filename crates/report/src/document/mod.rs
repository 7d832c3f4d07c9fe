//! Paragraphs and tables, and the formats that they print in.

mod blocks;
mod finding;
mod latex;
mod layout;
mod style;
mod table;

pub use self::{blocks::*, style::*, table::*};
pub(crate) use self::{finding::*, layout::*};
