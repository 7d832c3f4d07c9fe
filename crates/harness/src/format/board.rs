//! A board of any puzzle, alone and as one case of a workload.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use derive_more::Display;
use gridrace_core::text::Published;
use gridrace_core::{Answer, Size};
use gridrace_gen::{Editor, Random};

/// A board that only its own [`BoardFormat`](crate::BoardFormat) can look into. A clone is cheap.
#[derive(Clone)]
pub struct Board(Arc<dyn Any + Send + Sync>);

impl Board {
    pub fn new<B: Send + Sync + 'static>(board: B) -> Self {
        Self(Arc::new(board))
    }

    pub fn typed<B: 'static>(&self) -> &B {
        self.0.downcast_ref().expect("a board stays with the puzzle that made it")
    }
}

/// An editor of boards of type `B`, as an editor of [`Board`]s.
pub struct ErasedEditor<B>(pub Box<dyn Editor<B>>);

impl<B: Send + Sync + 'static> Editor<Board> for ErasedEditor<B> {
    fn simpler<'a>(&'a self, board: &'a Board) -> Box<dyn Iterator<Item = Board> + 'a> {
        Box::new(self.0.simpler(board.typed()).map(Board::new))
    }

    fn mutate(&self, board: &Board, random: &mut Random) -> Option<Board> {
        self.0.mutate(board.typed(), random).map(Board::new)
    }

    fn variants(&self, board: &Board) -> Vec<Board> {
        self.0.variants(board.typed()).into_iter().map(Board::new).collect()
    }

    fn resized(&self, board: &Board, most: Size, random: &mut Random) -> Option<Board> {
        self.0.resized(board.typed(), most, random).map(Board::new)
    }
}

/// One board of a workload.
#[derive(Clone)]
pub struct Case {
    /// Its number in the whole workload, from 1.
    pub number: u64,
    pub board: Board,
    pub expected: Option<Expected>,
    /// What the reader has to say about the file's answers.
    pub note: Option<&'static str>,
    /// Its group of like difficulty, if its file says.
    pub bucket: Option<u64>,
    /// A file that was read for it besides its own, such as a map.
    pub other_file: Option<Box<Path>>,
    /// Its family or its file, where one input may have boards of several.
    pub source: Option<Arc<str>>,
    /// Its right answer, once that is checked.
    pub optimum: Option<Answer>,
}

// A larger one is moved by a call to `memcpy`, which slows `solve` on tiny boards by a tenth.
const _: () = assert!(size_of::<Result<Case>>() <= 128);

impl Case {
    /// A board with no expected answer.
    pub fn new(number: u64, board: Board) -> Self {
        let (expected, note, bucket, other_file) = (None, None, None, None);
        Self { number, board, expected, note, bucket, other_file, source: None, optimum: None }
    }

    pub fn from_source(source: &str, board: Board) -> Self {
        Self { source: Some(source.into()), ..Self::new(1, board) }
    }

    pub fn numbered(boards: &[Board]) -> Vec<Self> {
        (1..).zip(boards).map(|(number, board)| Self::new(number, board.clone())).collect()
    }
}

/// An answer that came with a board.
#[derive(Clone, Display)]
pub enum Expected {
    /// A length in a scenario, or the like, which the board's own file gives.
    Published(Box<Published>),
    /// A word of an `.ans` file.
    #[display("{}", _0.escape_debug())]
    Word(String),
}

/// A stream of cases. Nothing follows an error.
pub type Cases = Box<dyn Iterator<Item = Result<Case>> + Send>;

pub fn boards_of(cases: &[Case]) -> Vec<Board> {
    cases.iter().map(|case| case.board.clone()).collect()
}
