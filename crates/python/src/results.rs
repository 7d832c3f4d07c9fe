//! `load`: saved results as tables.

use std::ffi::CString;
use std::io;
use std::path::PathBuf;

use gridrace_race::Results;
use gridrace_system::Context;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::value_error;

const TABLES: [&str; 5] = ["results", "per_board", "workloads", "findings", "growth"];

/// The tables of a file that `gridrace bench --save` wrote: "results", "per_board", "workloads", "findings" and "growth".
///
/// Each is a list of rows that `pandas.DataFrame` takes. It warns if the run was cut short.
#[pyfunction]
pub(crate) fn load(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    let results = py.detach(|| Results::load(&Context::default(), &path)).map_err(|error| {
        match error.root_cause().downcast_ref::<io::Error>() {
            Some(cause) => io::Error::new(cause.kind(), format!("{error:#}")).into(),
            None => value_error(format!("{error:#}")),
        }
    })?;
    if results.partial {
        let warning = format!("{} is partial: some rows or boards are lacking", path.display());
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning).map_err(value_error)?, 1)?;
    }
    let (saved, tables) = (py.import("json")?.call_method1("loads", (results.to_json(),))?, PyDict::new(py));
    TABLES.into_iter().try_for_each(|name| tables.set_item(name, saved.get_item(name)?))?;
    Ok(tables)
}
