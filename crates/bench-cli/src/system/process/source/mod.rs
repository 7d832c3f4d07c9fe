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

pub(crate) use code::entry_point;
pub(super) use code::{SourceCode, on_search_path, why_it_cannot_run};
pub(crate) use compiler::BuildError;
pub(crate) use export::{ExportedProgram, NamedFile};
pub(super) use language::Rules;
