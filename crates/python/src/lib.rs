//! The Python module `gridrace._gridrace`. Doc comments on what Python sees become its `help`.

mod arguments;
mod check;
mod grid;
mod interrupt;
mod results;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line, and gives its exit code. `launcher` is a command that calls this function in a new process.
#[pyfunction]
fn run_command(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| gridrace::Registry::new().run_as(launcher, arguments))
}

#[pymodule]
mod _gridrace {
    #[pymodule_export]
    use super::{check::check, grid::Grid, grid::Path, results::load, run_command};

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "it is Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
