//! An input's format: how its boards are read, written, generated, edited and drawn. It knows no rule and no answer.

mod answer_file;
mod board;
mod board_format;
mod family;
mod file;
mod flag;
mod inputs;
mod maps;
mod replayed;
mod syntax;
mod valid_size;

pub use self::{
    answer_file::*, board::*, board_format::*, family::*, file::*, flag::*, inputs::*, maps::*, replayed::*,
    syntax::*, valid_size::*,
};
