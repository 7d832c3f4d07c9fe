//! A judge's test package: what it holds, and the folder that it is kept in.

mod configuration;
mod contents;
mod folder;
mod format;
mod manifest;
pub mod scripts;
mod solution;

pub use self::{configuration::*, contents::*, folder::*, format::*, manifest::*, solution::*};
