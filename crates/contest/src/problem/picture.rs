//! What a picture of a problem's board shows.

use std::sync::Arc;

use gridrace_core::problem::{Grid, InputFormat, Position, ProblemBoard};
use gridrace_core::{BitGrid, Sketch};
use gridrace_harness::{Board, BoardDetails, Drawing};
use itertools::Itertools;

/// For the positions in turn, but for those that are letters of the problem.
const POSITION_MARKS: &[u8] = b"@?!*+&%$~^=";

pub(crate) fn drawing(format: &Arc<InputFormat>) -> Drawing {
    let [for_sketch, for_details] = [format, format].map(Arc::clone);
    Drawing {
        letters: format.cells.grid,
        sketch: Arc::new(move |board: &Board| sketch(&for_sketch, board.typed())),
        numbers: None,
        details: Some(Arc::new(move |board: &Board| details(&for_details, board.typed()))),
    }
}

fn marks(format: &InputFormat) -> impl Iterator<Item = (&Position, u8)> {
    format
        .positions
        .iter()
        .zip(POSITION_MARKS.iter().copied().filter(|mark| !format.cells.alphabet.contains(mark)))
}

/// The first grid. A position that comes earlier is drawn over a later one.
fn sketch(format: &InputFormat, board: &ProblemBoard) -> Sketch {
    let (cells, wall) = (&format.cells, format.cells.wall_number());
    let mut sketch = match &board.grids[0] {
        Grid::Sketch(sketch) => sketch.clone(),
        Grid::Values(values) if cells.alphabet.is_empty() => {
            Sketch::new(BitGrid::from_fn(values.size, |cell| Some(values[cell]) == wall))
        }
        Grid::Values(values) => cells.sketch(values),
    };
    let marked = marks(format).flat_map(|(position, mark)| {
        let lines = 0..board.fields[position.variables[0]].lines().len();
        lines.map(move |line| (format.cell_of(board, position, line), mark))
    });
    marked.unique_by(|own| own.0).sorted().for_each(|(cell, mark)| sketch.mark(cell, mark));
    sketch
}

fn details(format: &InputFormat, board: &ProblemBoard) -> BoardDetails {
    let name = |variable: usize| &*format.variables[variable].name;
    let key = marks(format).map(|(position, mark)| {
        format!("`{}` marks {}.", char::from(mark), position.variables.map(name).join(" "))
    });
    let second = (board.grids.len() > 1).then(|| "The second grid is not drawn.".to_owned());
    let values = format.cells.alphabet.is_empty().then(|| format.cells.values(&board.grids[0]).cells);
    BoardDetails { values, remarks: key.chain(second).collect() }
}
