//! Boards for gridrace: seeded families, every small board, a search for worse ones, and shrinking.
//!
//! Nothing here knows an engine. Evolution takes a score, and shrinking a predicate.

mod editor;
mod enumeration;
mod evolve;
mod families;
mod family;
mod grid_editor;
mod header_numbers;
mod maps;
mod random;
mod shrink;
mod tiles;
mod walks;

pub use editor::Editor;
pub use enumeration::{
    Enumeration, crate_enumeration, octile_enumeration, octile_enumeration_of, sliding_enumeration,
};
pub use evolve::{Evolution, Scored};
pub use families::{crate_families, octile_families, sliding_families};
pub use family::{Family, Kind, Request, TooSmall};
pub use grid_editor::{GridEditor, OctileEditor};
pub use maps::{like_queries, map_queries, repainted};
pub use random::Random;
pub use shrink::{shorten, shrink};
pub use tiles::{TileEditor, tile_enumeration, tile_families};

/// Boards for a user's own problem. This serves the `gridrace` crate, and is no part of the promised API.
#[doc(hidden)]
pub mod problem {
    pub use crate::families::problem_families;
    pub use crate::grid_editor::ProblemEditor;
    pub use crate::walks::walk_length;
}
