//! Writes a package to its folder. What differs between the formats' files is in `layout`, and DOMjudge's archive is made
//! from those.

mod changes;
mod configuration;
mod domjudge;
mod layout;
mod markdown;
mod plain_text;
mod statement;

pub use self::{changes::*, configuration::*};
pub(crate) use self::{markdown::*, plain_text::*};
