//! Reads a problem's inputs. Rows of letters go through the same reader as any other grid's.

use std::io::{Cursor, Read};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{
    CellKind, Field, Formula, Framing, Grid, InputFormat, ProblemBoard, Shape, Statement, ValueGrid, Variable,
};
use crate::text::{
    Boards, Entry, GridReader, Input, Location, ReadError, quoted, until_error, validate_whole,
};
use crate::{Flaw, Size};

/// More than an input with the most values has.
const LONGEST_INPUT: u64 = 1 << 30;

type Parsed<T> = Result<T, ReadError>;

impl InputFormat {
    /// Streams the boards of `input`, as [`read_grids`](crate::text::read_grids) does, but letter case matters.
    /// [`most_boards`](Self::most_boards) and the conditions with a sum are not enforced.
    pub fn read(self: &Arc<Self>, input: Input) -> Boards<ProblemBoard> {
        let mut reader = match Reader::new(self, input) {
            Ok(reader) => reader,
            Err(error) => return Box::new([Err(error)].into_iter()),
        };
        until_error(move || match reader.board() {
            Ok(board) => Ok(board.map(Entry::new)),
            Err(error) => Err(error.in_board(reader.boards + 1)),
        })
    }

    /// The boards of `stream`, if it is byte for byte an input.
    pub fn validate(
        self: &Arc<Self>,
        name: &str,
        stream: impl Read + Send + 'static,
    ) -> Parsed<Vec<ProblemBoard>> {
        validate_whole(
            name,
            stream,
            self.most_boards,
            |input| self.read(input),
            |boards| self.text(boards.iter()),
        )
    }

    /// Whether the input leaves out a side of a grid. It then has one board, which ends with that grid.
    pub fn hides_a_side(&self) -> bool {
        (0..self.variables.len()).any(|own| !self.variables[own].is_written && self.is_side(own))
    }

    fn opens_with_number(&self) -> bool {
        let is_number = |first: &Variable| first.is_written && first.shape == Shape::Number;
        matches!(self.statements[0], Statement::Line { .. }) && is_number(&self.variables[0])
    }

    /// The size of the grid that `text` ends with.
    fn shown_size(&self, text: &str) -> Size {
        let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
        let lines = text.split(['\n', '\r']).filter(|line| !line.chars().all(is_blank));
        let above = self.lines().filter(|line| line.0.clone().any(|own| self.variables[own].is_written));
        let words =
            lines.clone().next_back().unwrap_or_default().split(is_blank).filter(|word| !word.is_empty());
        let width =
            if self.cells.alphabet.is_empty() { words.count() } else { words.flat_map(str::chars).count() };
        Size::new(lines.count().saturating_sub(above.count()), width)
    }
}

struct Reader {
    format: Arc<InputFormat>,
    grids: GridReader,
    /// How many have been read.
    boards: u64,
    /// The number of boards that the file gave.
    count: Option<u64>,
    /// That of the last grid, if the format hides a side.
    shown_size: Size,
    board: ProblemBoard,
    /// Where each line of each variable of `board` starts.
    locations: Vec<Vec<Location>>,
}

impl Reader {
    fn new(format: &Arc<InputFormat>, mut input: Input) -> Parsed<Self> {
        let mut shown_size = Size::default();
        if format.hides_a_side() {
            let (name, mut bytes) = (input.name().to_owned(), Vec::new());
            let read = input.take(LONGEST_INPUT).read_to_end(&mut bytes);
            read.map_err(|error| ReadError {
                is_io: true,
                ..ReadError::new(&name, 1, 1, error.to_string())
            })?;
            shown_size = format.shown_size(&String::from_utf8_lossy(&bytes));
            input = Input::new(name, Cursor::new(bytes));
        }
        let closing_word =
            if let Framing::Until(words) = &format.framing { words.first().cloned() } else { None };
        let (format, grids) = (Arc::clone(format), GridReader::new(input, format.cells.grid, closing_word));
        Ok(Self {
            format,
            grids,
            boards: 0,
            count: None,
            shown_size,
            board: ProblemBoard::default(),
            locations: Vec::new(),
        })
    }

    fn board(&mut self) -> Parsed<Option<ProblemBoard>> {
        if self.boards == 0 {
            self.opening()?;
        }
        if self.is_at_end()? {
            return Ok(None);
        }
        let (format, start) = (Arc::clone(&self.format), self.grids.scanner.location());
        self.board.fields = vec![Field::default(); format.variables.len()];
        self.locations = vec![Vec::new(); format.variables.len()];
        for (statement, after) in format.statements.iter().zip((0..format.statements.len()).rev()) {
            match statement {
                Statement::Line { variables, repeat } => {
                    let lines = repeat.as_ref().map_or(Ok(1), |repeat| self.length(repeat, 0))?;
                    (0..lines).try_for_each(|line| self.line(&format, variables.clone(), line))?;
                }
                Statement::Grid(sides) => {
                    let [height, width] = sides.each_ref().map(|side| self.board.value(side, 0) as usize);
                    let grid = self.grid(&format, Size::new(height, width), start, after == 0)?;
                    self.board.grids.push(grid);
                }
            }
        }
        format.check_lines(&self.board).map_err(|breach| {
            let location = breach.at.map_or(start, |(variable, line)| self.locations[variable][line]);
            self.grids.scanner.error(location, breach.cause)
        })?;
        self.boards += 1;
        Ok(Some(std::mem::take(&mut self.board)))
    }

    /// Skips a title, and reads the number of boards if the format has it.
    fn opening(&mut self) -> Parsed<()> {
        if self.grids.scanner.skip_space()?.is_none() {
            return Err(self.grids.error_here("the file is empty"));
        }
        let is_counted = self.format.framing == Framing::Counted;
        if (is_counted || self.format.opens_with_number())
            && self.grids.scanner.peek_token()?.parse::<i128>().is_err()
            && !self.is_at_closing_line()?
        {
            self.grids.title("the input's first number")?;
        }
        if is_counted {
            self.count = Some(self.number("the number of boards", &(0..=i64::MAX), None)? as u64);
        }
        Ok(())
    }

    fn is_at_end(&mut self) -> Parsed<bool> {
        let has_text = self.grids.scanner.skip_space()?.is_some();
        let is_closing = has_text && self.is_at_closing_line()?;
        let cause = match self.count {
            Some(count) if has_text && count == self.boards => {
                format!("more boards than the {count} that the file gives")
            }
            Some(count) if !has_text && count > self.boards => {
                format!("fewer boards than the {count} that the file gives")
            }
            _ if is_closing => {
                self.grids.scanner.rest_of_line("the closing line")?;
                if self.grids.scanner.skip_space()?.is_none() {
                    return Ok(true);
                }
                "text after the closing line".to_owned()
            }
            _ => return Ok(!has_text),
        };
        Err(self.grids.error_here(cause))
    }

    fn is_at_closing_line(&mut self) -> Parsed<bool> {
        let Framing::Until(words) = &self.format.framing else { return Ok(false) };
        // A whole file on one line is too long to peek at, and so is a long row.
        let may_be = self.grids.scanner.peek_token().is_ok_and(|token| token == words[0]);
        Ok(may_be && self.grids.scanner.peek_line()?.split_whitespace().eq(words))
    }

    /// Reads the line with this `index` in its statement.
    fn line(&mut self, format: &InputFormat, variables: Range<usize>, index: usize) -> Parsed<()> {
        let mut values = Vec::new();
        for variable in variables {
            let Variable { name, shape, is_written, .. } = &format.variables[variable];
            self.grids.scanner.skip_space()?;
            let (location, range) =
                (self.grids.scanner.location(), format.range_on(&self.board, variable, index));
            self.locations[variable].push(location);
            values.clear();
            match shape {
                Shape::Number if *is_written => values.push(self.number(name, &range, None)?),
                Shape::Number => {
                    let sides =
                        format.grids().last().into_iter().flatten().map(|side| side.tree.as_variable());
                    let mut shown = sides.zip([self.shown_size.height, self.shown_size.width]);
                    // The length of a word is known once the word is read.
                    let Some((_, side)) = shown.find(|own| own.0 == Some(variable)) else { continue };
                    values.push(self.within(name, side as i64, &range, location)?);
                }
                Shape::List(length) => {
                    for _ in 0..self.length(length, index)? {
                        values.push(self.number(name, &range, None)?);
                    }
                }
                Shape::Word(length, letters) => {
                    let unread = length.tree.as_variable().filter(|&own| own + 1 == variable);
                    let unread = unread
                        .filter(|&own| self.board.fields[own].lines().len() < self.locations[own].len());
                    let given = unread.is_none().then(|| self.length(length, index)).transpose()?;
                    values = self.word(name, letters, given)?;
                    if let Some(hidden) = unread {
                        let Variable { name, range, .. } = &format.variables[hidden];
                        let length = self.within(
                            name,
                            values.len() as i64,
                            &self.board.range(range, index),
                            location,
                        )?;
                        self.board.fields[hidden].push(&[length]);
                    }
                }
            }
            self.board.fields[variable].push(&values);
        }
        Ok(())
    }

    /// A grid `is_last` if no more of its board follows. `start` is where that begins.
    fn grid(&mut self, format: &InputFormat, size: Size, start: Location, is_last: bool) -> Parsed<Grid> {
        if size.area() > InputFormat::MOST_VALUES {
            let cause = format
                .check_size(size)
                .err()
                .unwrap_or_else(|| Flaw::new(format!("a grid of {size} is too large")));
            return Err(self.grids.scanner.error(start, cause.cause));
        }
        if let CellKind::Numbers { range, wall } = &format.cells.kind {
            let range = self.board.range(range, 0);
            let cells =
                (0..size.area()).map(|_| self.number("a cell", &range, *wall)).collect::<Parsed<_>>()?;
            return Ok(Grid::Values(ValueGrid { size, cells }));
        }
        self.grids.may_have_lines_after = !is_last || format.most_boards > 1 && !format.opens_with_number();
        self.grids.board_after(start, size, |sketch| {
            let sketch = Grid::Sketch(sketch);
            let grid = if format.cells.roles().is_some() {
                sketch
            } else {
                Grid::Values(format.cells.values(&sketch))
            };
            format.check_grid(&self.board, &grid).map(|()| grid)
        })
    }

    fn length(&self, length: &Formula, line: usize) -> Parsed<usize> {
        let (allowed, here) = (0..=InputFormat::MOST_VALUES as i64, self.grids.scanner.location());
        self.within(&length.text, self.board.value(length, line), &allowed, here)
            .map(|length| length as usize)
    }

    /// The next number, which is in `range` or else is the `exception`.
    fn number(&mut self, name: &str, range: &RangeInclusive<i64>, exception: Option<i64>) -> Parsed<i64> {
        let scanner = &mut self.grids.scanner;
        if scanner.skip_space()?.is_none() {
            return Err(self.grids.error_here(format!("the file ends before it gives {name}")));
        }
        let (location, token) = (scanner.location(), scanner.token()?);
        match token.parse() {
            Ok(number) if Some(number) == exception => Ok(number),
            Ok(number) => self.within(name, number, range, location),
            Err(_) => Err(scanner
                .error(location, format!("expected {name} as a whole number, found {}", quoted(&token)))),
        }
    }

    fn within(
        &self,
        name: &str,
        number: i64,
        range: &RangeInclusive<i64>,
        location: Location,
    ) -> Parsed<i64> {
        let cause = || format!("{name} is {number}, outside {} to {}", range.start(), range.end());
        if range.contains(&number) { Ok(number) } else { Err(self.grids.scanner.error(location, cause())) }
    }

    /// The indices of the next word's `letters`. It has the `length`, if one is given.
    fn word(&mut self, name: &str, letters: &[u8], length: Option<usize>) -> Parsed<Vec<i64>> {
        let (scanner, mut word) = (&mut self.grids.scanner, Vec::new());
        let start = scanner.location();
        while length != Some(0)
            && word.len() <= InputFormat::MOST_VALUES
            && let Some(letter) = scanner.next_in_word()?
        {
            let Some(index) = letters.iter().position(|&known| char::from(known) == letter) else {
                let (letter, letters) = (quoted(&letter.to_string()), String::from_utf8_lossy(letters));
                return Err(self
                    .grids
                    .error_here(format!("unknown letter {letter}: {name} is made of `{letters}`")));
            };
            word.push(index as i64);
            scanner.advance(1, 1);
        }
        match length.filter(|&length| length != word.len()) {
            Some(length) => {
                Err(scanner.error(start, format!("{name} has {} letters, and needs {length}", word.len())))
            }
            None => Ok(word),
        }
    }
}
