//! Reads boards of letters as people really save them, and says where a bad one goes wrong.

use fearless_simd::{Level, Simd, dispatch};

use super::{Boards, Entry, Input, Location, ReadError, Scanner, plain_row, quoted, until_error};
use crate::{BitGrid, Cell, Flaw, GridBoard, GridFormat, Size, Sketch};

/// Streams the boards of `input`: each a header `H W`, then H rows of W letters.
///
/// Any line ends, byte-order marks, blank lines, stray blanks, blanks between cells, either letter case, a
/// title above the first header, a missing `0 0` and a whole board on one line all read as the clean file
/// does. Anything else is an error with its line, column and cause.
pub fn read_grids<B: GridBoard>(input: Input) -> Boards<B> {
    let mut reader = GridReader::new(input, B::FORMAT, None);
    until_error(move || match reader.board() {
        Ok(board) => Ok(board.map(Entry::new)),
        Err(error) => Err(error.in_board(reader.boards + 1)),
    })
}

pub(crate) struct GridReader {
    pub(crate) scanner: Scanner,
    /// The first word of the line that ends a file, if that could be taken for a row.
    closing_word: Option<String>,
    /// Whether what follows a grid may be letters too, and so is no extra row.
    pub(crate) may_have_lines_after: bool,
    format: GridFormat,
    level: Level,
    /// How many have been read whole.
    boards: u64,
    /// Where each mark of the current board stands in the text.
    mark_locations: Vec<(Cell, Location)>,
    mark_counts: Vec<usize>,
    /// The column and letter of each mark of the current row.
    marks_in_row: Vec<(usize, u8)>,
}

impl GridReader {
    pub(crate) fn new(input: Input, format: GridFormat, closing_word: Option<String>) -> Self {
        Self {
            scanner: Scanner::new(input),
            closing_word,
            may_have_lines_after: false,
            format,
            level: Level::new(),
            boards: 0,
            mark_locations: Vec::new(),
            mark_counts: vec![0; format.marks.len()],
            marks_in_row: Vec::new(),
        }
    }

    fn board<B: GridBoard>(&mut self) -> Result<Option<B>, ReadError> {
        let Some((header, size)) = self.header()? else { return Ok(None) };
        self.board_after(header, size, B::from_sketch).map(Some)
    }

    /// Reads the rows that follow a `header`, and makes a board of them.
    pub(crate) fn board_after<B>(
        &mut self,
        header: Location,
        size: Size,
        from_sketch: impl FnOnce(Sketch) -> Result<B, Flaw>,
    ) -> Result<B, ReadError> {
        let mut sketch = Sketch::new(BitGrid::new(size));
        self.mark_locations.clear();
        self.mark_counts.fill(0);
        self.rows(&mut sketch, header.line)?;
        let board = from_sketch(sketch).map_err(|flaw| {
            let mark = self.mark_locations.iter().find(|(cell, _)| Some(*cell) == flaw.cell);
            self.scanner.error(mark.map_or(header, |&(_, location)| location), flaw.cause)
        })?;
        self.boards += 1;
        Ok(board)
    }

    fn header(&mut self) -> Result<Option<(Location, Size)>, ReadError> {
        match self.scanner.skip_space()? {
            None if self.boards == 0 => return Err(self.error_here("the file is empty")),
            None => return Ok(None),
            Some(_) if self.boards == 0 && !self.scanner.is_at_two_numbers()? => {
                self.title("a header `HEIGHT WIDTH`")?
            }
            Some(_) => {}
        }
        let location = self.scanner.location();
        match (self.side("height")?, self.side("width")?) {
            (0, 0) if self.format.closed_by_zeros => match self.scanner.skip_space()? {
                None => Ok(None),
                Some(_) => Err(self.error_here("text after the closing `0 0`")),
            },
            (0, _) | (_, 0) => {
                Err(self.scanner.error(location, "a board needs at least one row and one column"))
            }
            (height, width) => Ok(Some((location, Size::new(height, width)))),
        }
    }

    /// Skips the first line, unless that could drop a board or hide a mistyped header.
    pub(crate) fn title(&mut self, expected: &str) -> Result<(), ReadError> {
        let location = self.scanner.location();
        let title = self.scanner.rest_of_line("a title")?;
        let after_numbers =
            title.rsplit(|character: char| character.is_ascii_digit()).next().unwrap_or_default();
        let words = || after_numbers.split_whitespace();
        let ends_in_rows =
            words().map(str::len).sum::<usize>() > 1 && words().all(|word| self.is_letters(word));
        let rows_follow = self.scanner.skip_space()?.is_none() || {
            let next = self.scanner.peek_token()?;
            self.is_letters(&next)
        };
        if ends_in_rows || rows_follow {
            return Err(self
                .scanner
                .error(location, format!("expected {expected}, found {}", quoted(&title))));
        }
        Ok(())
    }

    fn side(&mut self, name: &str) -> Result<usize, ReadError> {
        if self.scanner.skip_space()?.is_none() {
            return Err(self.error_here(format!("the file ends before the header gives the {name}")));
        }
        let (location, token) = (self.scanner.location(), self.scanner.token()?);
        let limit = self.format.longest_side;
        let cause = match token.parse() {
            _ if !token.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("expected the board's {name} as a whole number, found {}", quoted(&token))
            }
            Ok(side) if side <= limit => return Ok(side),
            _ => format!("the {name} {} is past the limit of {limit}", quoted(&token)),
        };
        Err(self.scanner.error(location, cause))
    }

    /// Each row has a line of its own, or else all share one: a mixture is a row of the wrong length.
    fn rows(&mut self, sketch: &mut Sketch, header_line: u64) -> Result<(), ReadError> {
        let Size { height, width } = sketch.size();
        let too_long =
            |row: usize| format!("row {row} is longer than the {width} letters that the header gives");
        let mut last_line = 0;
        let mut overflow_of_first_row = None;
        let mut row = 0;
        while row < height {
            if self
                .scanner
                .skip_space()?
                .is_none_or(|next| next.is_ascii_digit() && self.letter(next).is_err())
            {
                return Err(match overflow_of_first_row {
                    Some(location) if self.scanner.location().line != last_line => {
                        self.scanner.error(location, too_long(1))
                    }
                    _ => {
                        self.error_here(format!("row {} is missing: the header gives {height} rows", row + 1))
                    }
                });
            }
            let location = self.scanner.location();
            match (location.line == last_line, overflow_of_first_row) {
                (true, None) if row == 1 => overflow_of_first_row = Some(location),
                (true, None) => return Err(self.error_here(too_long(row))),
                (false, Some(location)) => return Err(self.scanner.error(location, too_long(1))),
                _ => {}
            }
            let rows = if overflow_of_first_row.is_some() { row..row + 1 } else { row..height };
            let plain = dispatch!(self.level, simd => self.plain_rows(simd, sketch, rows))?;
            if plain == 0 {
                self.row_by_letter(sketch, row, too_long).map_err(|error| {
                    // If the header has its own line, a few extra letters mean that row 1 is too long, not
                    // that row 2 follows on the same line.
                    let overflow =
                        overflow_of_first_row.filter(|location| row == 1 && location.line != header_line);
                    overflow.map_or(error, |location| self.scanner.error(location, too_long(1)))
                })?;
            }
            last_line = location.line + plain.saturating_sub(1) as u64;
            row += plain.max(1);
        }
        match self.scanner.skip_space()? {
            Some(next) if next.is_ascii_digit() || self.may_have_lines_after => Ok(()),
            Some(_) if self.closing_word.is_some() && self.scanner.peek_token().ok() == self.closing_word => {
                Ok(())
            }
            Some(_) if self.scanner.location().line == last_line => Err(self.error_here(too_long(height))),
            Some(_) if self.scanner.peek_token().is_ok_and(|token| self.is_letters(&token)) => {
                Err(self.error_here(format!("more rows than the {height} that the header gives")))
            }
            _ => Ok(()),
        }
    }

    /// The fast path: takes as many of `rows` as are written cleanly, and says how many that is.
    #[inline(always)]
    fn plain_rows<S: Simd>(
        &mut self,
        simd: S,
        sketch: &mut Sketch,
        rows: std::ops::Range<usize>,
    ) -> Result<usize, ReadError> {
        let (width, format) = (sketch.size().width, self.format);
        for row in rows.clone() {
            let Some((letters, ending)) = self.scanner.line_of_width(width)? else {
                return Ok(row - rows.start);
            };
            if !plain_row::pack(simd, &format, letters, width, sketch.walls.row_mut(row)) {
                std::hint::cold_path();
                self.marks_in_row.clear();
                if !plain_row::find_marks(simd, &format, letters, width, &mut self.marks_in_row) {
                    return Ok(row - rows.start);
                }
                let start = self.scanner.location();
                for index in 0..self.marks_in_row.len() {
                    let (column, letter) = self.marks_in_row[index];
                    let location = Location { column: start.column + column as u64, ..start };
                    self.mark(sketch, Cell::new(row, column), letter, location);
                }
            }
            self.scanner.end_line(width + ending);
        }
        Ok(rows.len())
    }

    /// The slow path: takes one row letter by letter.
    fn row_by_letter(
        &mut self,
        sketch: &mut Sketch,
        row: usize,
        too_long: impl Fn(usize) -> String,
    ) -> Result<(), ReadError> {
        let width = sketch.size().width;
        for column in 0..width {
            let Some(character) = self.scanner.skip_blanks()? else {
                let cause = format!(
                    "row {} ends after {column} of the {width} letters that the header gives",
                    row + 1
                );
                return Err(self.error_here(cause));
            };
            let (cell, letter) = (Cell::new(row, column), self.letter(character)?);
            sketch.walls.set(cell, letter == self.format.wall);
            self.mark(sketch, cell, letter, self.scanner.location());
            self.scanner.advance(1, 1);
        }
        match self.scanner.peek_token()?.chars().next() {
            None => Ok(()),
            Some(extra) => self.letter(extra).and(Err(self.error_here(too_long(row + 1)))),
        }
    }

    /// Keeps one mark past the most that a board can have, which is enough for the board to be refused.
    fn mark(&mut self, sketch: &mut Sketch, cell: Cell, letter: u8, location: Location) {
        if let Some(kind) = self.format.marks.iter().position(|mark| mark.letter == letter)
            && self.mark_counts[kind] <= self.format.marks[kind].at_most
        {
            self.mark_counts[kind] += 1;
            sketch.marks.push((cell, letter));
            self.mark_locations.push((cell, location));
        }
    }

    fn letter(&self, character: char) -> Result<u8, ReadError> {
        u8::try_from(character).ok().and_then(|byte| self.format.letter_for(byte)).ok_or_else(|| {
            let letters: String = self.format.letters().map(char::from).collect();
            self.error_here(format!(
                "unknown letter {}: a board is made of `{letters}`",
                quoted(&character.to_string())
            ))
        })
    }

    fn is_letters(&self, token: &str) -> bool {
        token.bytes().all(|byte| self.format.letter_for(byte).is_some())
    }

    pub(crate) fn error_here(&self, cause: impl Into<String>) -> ReadError {
        self.scanner.error_here(cause)
    }
}
