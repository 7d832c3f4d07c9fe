//! Why a grid or a query is refused.

use gridrace_core::Size;
use gridrace_core::puzzles::octile::Octile;

/// Why a [`Pathfinder`](super::Pathfinder) refuses a grid or a query. Cells are given as `(row, column)`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The height or the width is 0, or past the limit.
    #[error("a grid has from 1 to {most} rows and columns, and this one is {0}", most = Octile::LONGEST_SIDE)]
    BadSize(Size),
    /// There is not one cost for each cell.
    #[error("a grid of {0} needs {cells} costs, and {1} were given", cells = .0.area())]
    WrongCount(Size, usize),
    /// A cell's cost is negative, no number, or so extreme that a sum could not hold it.
    #[error("the cost at {0:?} is {1:?}: give a cost from 1e-100 to 1e100, or 0 for a blocked cell")]
    BadCost((usize, usize), f64),
    /// The low costs would be lost in a sum with the high ones. It has the lowest and the highest.
    #[error(
        "the costs run from {0:e} to {1:e}, which is too far apart to add them up accurately: round them to fewer \
         digits, and give 0 for a cell that must not be entered"
    )]
    CostsTooFarApart(f64, f64),
    /// The rules make no sense.
    #[error("{0}")]
    BadRules(&'static str),
    /// A cell is not on the grid.
    #[error("{0:?} is off the grid of {1}: a cell is (row, column), counted from 0")]
    OffTheGrid((usize, usize), Size),
    /// The [`Budget`](gridrace_core::Budget) of the call ran out.
    #[error("the search was stopped")]
    Stopped,
}
