//! Programs that are given as source files.

mod build;
mod code;
mod compiler;
mod dependencies;
mod export;
mod flatten;
mod java;
mod language;
mod python;

pub(crate) use self::language::*;
pub use self::{code::*, compiler::*, export::*};
