//! What a puzzle must say about itself.

use std::fmt::Display;
use std::hash::Hash;
use std::io::{self, Write};
use std::ops::ControlFlow;

use crate::text::{Boards, Input};
use crate::{Answer, Cell, Cost, Size, Space, State};

/// Takes a path one move at a time, since a path can be too long to hold. It returns `Break` to stop the path
/// early.
pub type Sink<'a, M> = &'a mut dyn FnMut(M) -> ControlFlow<()>;

/// A puzzle: its files, its literal rules and its state space. The value holds the rule variant.
///
/// The literal rules ([`start`](Self::start), [`moves`](Self::moves), [`apply`](Self::apply) and
/// [`is_solved`](Self::is_solved)) are what the space is checked against, so they should share no code with
/// it.
pub trait Puzzle: Clone + Send + Sync + 'static {
    /// One problem to solve.
    type Board: Clone + Send + Sync + 'static;
    /// Everything about a game in progress that the board does not fix.
    type Position: Clone + Eq + Hash + Send + 'static;
    /// One move of the statement. It prints as one word.
    type Move: Copy + Display + Send + 'static;
    /// The graph that engines search.
    type Space: Space + Default + Send + 'static;

    /// Reads boards until the input ends or one is bad. For a grid of letters, call
    /// [`text::read_grids`](crate::text::read_grids).
    fn read(&self, input: Input) -> Boards<Self::Board>;

    /// Writes one board. For a grid of letters, call [`text::write_grid`](crate::text::write_grid).
    fn write(&self, board: &Self::Board, out: &mut dyn Write) -> io::Result<()>;

    /// Bytes that tell `board` from every other, wherever its files lie. Saved results hash these. Only a puzzle
    /// whose written boards name another file needs it: by default the text itself is hashed.
    fn identity(&self, _board: &Self::Board) -> Option<Vec<u8>> {
        None
    }

    /// For a puzzle whose boards are queries on a shared map: a number that tells the map of `board` from every
    /// other. It is asked for before each search, so it must be cheap. Either all boards have one or none has.
    ///
    /// The boards of one map have the same states and edges. Unless the space is [stored](crate::Stored), every state
    /// number may be asked for its edges. For such a space the "map" is whatever its boards share, such as their goal.
    fn map_key(&self, _board: &Self::Board) -> Option<u64> {
        None
    }

    /// A board on the same [map](Self::map_key) that tells nothing of the query. Engines
    /// [prepare](crate::Engine::prepare) from it.
    fn without_query(&self, _board: &Self::Board) -> Option<Self::Board> {
        None
    }

    /// The text before the first board of a file.
    fn opening(&self) -> &'static str {
        ""
    }

    /// The text after the last board of a file.
    fn closing(&self) -> &'static str {
        ""
    }

    /// How much the first bytes of a file look like this puzzle's: the number of them that it explains. When
    /// the user names no puzzle, the one with the best score is chosen.
    fn resemblance(&self, _head: &[u8]) -> usize {
        0
    }

    /// The height and width of `board`.
    fn size(&self, board: &Self::Board) -> Size;

    /// An answer as the judge expects it: one word.
    fn format_answer(&self, answer: Answer) -> String;

    /// The position before the first move.
    fn start(&self, board: &Self::Board) -> Self::Position;

    /// Visits every move worth trying at `position`. Illegal ones may be among them.
    fn moves(&self, board: &Self::Board, position: &Self::Position, visit: impl FnMut(Self::Move));

    /// Makes a move and gives its cost, or says which rule it breaks.
    fn apply(
        &self,
        board: &Self::Board,
        position: &mut Self::Position,
        step: Self::Move,
    ) -> Result<Cost, &'static str>;

    /// Whether the game is won at `position`.
    fn is_solved(&self, board: &Self::Board, position: &Self::Position) -> bool;

    /// The most cells of a board on which trying every position takes under a second.
    fn brute_force_limit(&self) -> usize {
        1024
    }

    /// Visits the cells under the piece that has to reach the goal, for pictures.
    fn footprint(&self, _position: &Self::Position, _visit: impl FnMut(Cell)) {}

    /// Makes `space` the graph of `board`.
    fn load(&self, board: &Self::Board, space: &mut Self::Space);

    /// Turns a path through the loaded `space` into the statement's moves.
    fn spell(&self, space: &mut Self::Space, path: &[State], moves: Sink<'_, Self::Move>) -> ControlFlow<()>;
}
