//! Boards for gridrace: seeded families, every small board, a search for worse ones, and shrinking.
//!
//! Nothing here knows an engine. Evolution takes a score, and shrinking a predicate.

mod editor;
mod enumeration;
mod evolve;
mod families;
mod family;
mod grid_editor;
mod maps;
#[doc(hidden)]
pub mod problem;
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
