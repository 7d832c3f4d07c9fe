//! Boards for a user's own problem. This serves the other gridrace crates, and is no part of the promised API.
//!
//! Generating, editing and shrinking all end in one `Builder`, which walks the format and makes each value fit it.

mod builder;
mod editor;
mod generation;
mod letter_counts;
mod line_edits;
mod numbers;
mod positions;
mod resizing;
mod value_edits;
mod value_layouts;

pub use self::builder::fitted;
pub use self::editor::ProblemEditor;
pub use self::generation::problem_families;
pub(crate) use self::generation::{Canvas, Drawn, family};
pub use self::resizing::stretched;
pub use crate::walks::walk_length;
