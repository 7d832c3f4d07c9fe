//! Python's values as the engines take them. Whatever does not fit is a `ValueError`.

use gridrace::engines::{Diagonals, GridRules, Pathfinder, StepCost};
use itertools::Itertools;
use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A row and a column.
pub(crate) type Position = (usize, usize);

pub(crate) fn value_error(why: impl ToString) -> PyErr {
    PyValueError::new_err(why.to_string())
}

pub(crate) fn rules(
    connectivity: i64,
    cut_corners: &str,
    step_cost: &str,
    diagonal: Option<f64>,
) -> PyResult<GridRules> {
    let diagonals = match (connectivity, named("cut_corners", cut_corners, &Diagonals::BY_CUT_CORNERS)?) {
        (8, diagonals) => diagonals,
        (4, Diagonals::CutNoCorner) => Diagonals::None,
        (4, _) => {
            return Err(value_error("with connectivity=4 no step is diagonal, so leave out cut_corners"));
        }
        _ => return Err(value_error(format!("connectivity must be 4 or 8, and not {connectivity}"))),
    };
    Ok(GridRules { diagonals, step_cost: named("step_cost", step_cost, &StepCost::BY_NAME)?, diagonal })
}

fn named<T: Copy>(argument: &str, name: &str, values: &[(&str, T)]) -> PyResult<T> {
    let names = || values.iter().map(|own| format!("{:?}", own.0)).join(" or ");
    let value = values.iter().find(|own| own.0 == name).map(|own| own.1);
    value.ok_or_else(|| value_error(format!("{argument} must be {}, and not {name:?}", names())))
}

/// `value` is a tuple, a list or an array of two whole numbers.
pub(crate) fn position(value: &Bound<'_, PyAny>) -> PyResult<Position> {
    let pair = value.extract::<Position>().or_else(|_| value.extract::<[usize; 2]>().map(Position::from));
    pair.map_err(|_| {
        value_error(format!("a cell is (row, column), in whole numbers from 0, and not {value:?}"))
    })
}

/// The height, the width, and the costs row by row.
pub(crate) fn costs(value: &Bound<'_, PyAny>) -> PyResult<(usize, usize, Vec<f64>)> {
    // The masked cells of a masked array are blocked.
    let array = Array::of(&value.py().import("numpy.ma")?.call_method1("filled", (value, 0))?)?;
    let &[height, width] = &array.shape[..] else {
        return Err(array.wrong_shape("costs", "(rows, columns)"));
    };
    Pathfinder::size_of(height, width).map_err(value_error)?;
    Ok((height, width, array.values("costs", "biuf", "float64")?))
}

/// `value`, which is called `name`, has a row for each cell.
pub(crate) fn positions(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<Position>> {
    let array = Array::of(value)?;
    match array.shape[..] {
        [0] | [0, 2] => return Ok(Vec::new()),
        [_, 2] => {}
        _ => return Err(array.wrong_shape(name, "(queries, 2)")),
    }
    let position = |(row, column): (i64, i64)| {
        let position = usize::try_from(row).ok().zip(usize::try_from(column).ok());
        position.ok_or_else(|| {
            value_error(format!("{name} has ({row}, {column}), but rows and columns count from 0"))
        })
    };
    array.values(name, "iu", "int64")?.into_iter().tuples().map(position).collect()
}

/// A new NumPy array of `values`.
pub(crate) fn to_array<'py>(py: Python<'py>, shape: &[usize], values: &[f64]) -> PyResult<Bound<'py, PyAny>> {
    let array = py.import("numpy")?.call_method1("empty", (shape, "float64"))?;
    if !values.is_empty() {
        PyBuffer::get(&array)?.copy_from_slice(py, values)?;
    }
    Ok(array)
}

struct Array<'py> {
    array: Bound<'py, PyAny>,
    shape: Vec<usize>,
}

impl<'py> Array<'py> {
    fn of(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        let array = value.py().import("numpy")?.call_method1("asarray", (value,))?;
        Ok(Self { shape: array.getattr("shape")?.extract()?, array })
    }

    fn wrong_shape(&self, name: &str, wanted: &str) -> PyErr {
        value_error(format!(
            "{name} must have the shape {wanted}, and not ({})",
            self.shape.iter().join(", ")
        ))
    }

    /// Row by row, as `dtype`. `kinds` has NumPy's letter for each kind of number that it may hold.
    fn values<T: Element>(&self, name: &str, kinds: &str, dtype: &str) -> PyResult<Vec<T>> {
        let (py, own) = (self.array.py(), self.array.getattr("dtype")?);
        if !kinds.contains(own.getattr("kind")?.extract::<char>()?) {
            let wanted = if kinds.contains('f') { "real" } else { "whole" };
            return Err(value_error(format!("{name} must hold {wanted} numbers, and not {own}")));
        }
        // `C` and `A` ask for memory that is in order and aligned, and copy only if it is not.
        PyBuffer::get(&py.import("numpy")?.call_method1("require", (&self.array, dtype, "CA"))?)?.to_vec(py)
    }
}
