//! Reads boards in either of two forms: `H W` and the tiles, or a square board on one line, as the papers list them.

use std::collections::{HashMap, VecDeque};

use super::{TileBoard, Tiles};
use crate::text::{Boards, Entry, Input, Location, ReadError, Scanner, quoted, until_error};
use crate::{Flaw, Size};

/// Boards are read this many at a time, so that each can be told how many like it there are.
const READ_AHEAD: usize = 16_384;

/// A number as it was typed, and where.
type Number = (Location, u64);

pub(super) fn read(rules: Tiles, input: Input) -> Boards<TileBoard> {
    let (mut reader, mut waiting) = (Reader::new(input), VecDeque::new());
    let mut scrambled: HashMap<Size, u32> = HashMap::new();
    until_error(move || {
        if waiting.is_empty() {
            while waiting.len() < READ_AHEAD && matches!(waiting.back(), None | Some(Ok(Some(_)))) {
                let next = waiting.push_back_mut(reader.next_board());
                if let Ok(Some(board)) = next {
                    let count = scrambled.entry(board.size()).or_default();
                    *count = count.saturating_add(rules.is_scrambled(board).into());
                }
            }
        }
        let counted = |board: TileBoard| board.among_scrambled(scrambled[&board.size()]);
        Ok(waiting.pop_front().expect("it was just filled")?.map(counted).map(Entry::new))
    })
}

/// All of `head` if it starts with a board. If it only has the look of one, it still gets this reader's error.
pub(super) fn resemblance(head: &[u8]) -> usize {
    if matches!(Reader::new(Input::text(head)).next_board(), Ok(Some(_))) {
        return head.len();
    }
    let is_all_numbers =
        head.iter().all(|&byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || byte == b',');
    let numbers = head.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    usize::from(is_all_numbers && numbers > 4)
}

struct Reader {
    scanner: Scanner,
    boards: u64,
}

impl Reader {
    fn new(input: Input) -> Self {
        Self { scanner: Scanner::new(input), boards: 0 }
    }

    fn next_board(&mut self) -> Result<Option<TileBoard>, ReadError> {
        let board = self.board().map_err(|error| error.in_board(self.boards + 1))?;
        if board.is_none() && self.boards == 0 {
            return Err(self.scanner.error_here("the file has no board"));
        }
        self.boards += 1;
        Ok(board)
    }

    fn board(&mut self) -> Result<Option<TileBoard>, ReadError> {
        let first = match self.line() {
            // The first line of a file may be a title, or the names of columns.
            Err(NoNumbers::Words(_)) if self.boards == 0 => self.line(),
            line => line,
        };
        let Some(first) = first.map_err(NoNumbers::into_error)? else { return Ok(None) };
        let place = first[0].0;
        let (size, tiles) = match first[..] {
            [(_, height), (_, width)] => {
                let [height, width] = [height, width].map(|side| usize::try_from(side).unwrap_or(usize::MAX));
                let size = Size::new(height, width);
                TileBoard::check_size(size).map_err(|flaw| self.scanner.error(place, flaw.cause))?;
                (size, self.rows(size, place)?)
            }
            _ => {
                let side = first.len().isqrt();
                if !(3..=5).contains(&side) || first.len() > side * side + 1 {
                    let expected =
                        "a header `H W`, or a board of 9, 16 or 25 numbers after an optional serial number";
                    let cause = format!("expected {expected}, found a line of {} numbers", first.len());
                    return Err(self.scanner.error(place, cause));
                }
                (Size::square(side), first[first.len() - side * side..].to_vec())
            }
        };
        let too_large = tiles.iter().find(|(_, tile)| *tile > u8::MAX.into());
        too_large.map_or(Ok(()), |&(place, tile)| {
            Err(self.scanner.error(place, format!("there is no tile {tile}")))
        })?;
        let numbers: Vec<u8> = tiles.iter().map(|&(_, tile)| tile as u8).collect();
        TileBoard::new(size, &numbers).map(Some).map_err(|Flaw { cell, cause }| {
            self.scanner.error(cell.map_or(place, |cell| tiles[cell.row * size.width + cell.column].0), cause)
        })
    }

    /// The tiles after the `header`: a row on each line, or all of them on one.
    fn rows(&mut self, size: Size, header: Location) -> Result<Vec<Number>, ReadError> {
        let mut tiles = Vec::new();
        while tiles.len() < size.area() {
            let Some(row) = self.line().map_err(NoNumbers::into_error)? else {
                let cause = format!(
                    "the file ends after {} of this board's {} rows",
                    tiles.len() / size.width,
                    size.height
                );
                return Err(self.scanner.error(header, cause));
            };
            if row.len() != size.width && (row.len() != size.area() || !tiles.is_empty()) {
                let cause = format!("expected a row of {} numbers, found {}", size.width, row.len());
                return Err(self.scanner.error(row[0].0, cause));
            }
            tiles.extend(row);
        }
        Ok(tiles)
    }

    /// The numbers of the next line that has any. A `#` starts a comment.
    fn line(&mut self) -> Result<Option<Vec<Number>>, NoNumbers> {
        let mut numbers = Vec::new();
        while numbers.is_empty() && self.scanner.skip_space().map_err(NoNumbers::Bad)?.is_some() {
            let (start, text) =
                (self.scanner.location(), self.scanner.rest_of_line("a line").map_err(NoNumbers::Bad)?);
            let (text, mut column) = (text.split('#').next().unwrap_or_default(), start.column);
            for token in text.split([' ', '\t', ',', ';', '[', ']', '(', ')', '{', '}', '"']) {
                let place = Location { column, ..start };
                column += token.chars().count() as u64 + 1;
                // A serial number may be written as `1.` or `1:`.
                let digits =
                    if numbers.is_empty() { token.strip_suffix(['.', ':']).unwrap_or(token) } else { token };
                match digits.parse() {
                    Ok(number) => numbers.push((place, number)),
                    Err(_) if token.is_empty() => {}
                    Err(_) => {
                        let error = self
                            .scanner
                            .error(place, format!("expected a whole number, found {}", quoted(token)));
                        // A board with a slip in its first number must not pass for a title.
                        let has_few_numbers = text
                            .split([' ', '\t', ',', ';'])
                            .filter(|word| word.parse::<u8>().is_ok())
                            .count()
                            < 4;
                        let is_words =
                            numbers.is_empty() && token.starts_with(char::is_alphabetic) && has_few_numbers;
                        return Err(if is_words { NoNumbers::Words(error) } else { NoNumbers::Bad(error) });
                    }
                }
            }
        }
        Ok(Some(numbers).filter(|numbers| !numbers.is_empty()))
    }
}

/// Why a line is not one of numbers.
enum NoNumbers {
    /// It could be a title.
    Words(ReadError),
    Bad(ReadError),
}

impl NoNumbers {
    fn into_error(self) -> ReadError {
        let (Self::Words(error) | Self::Bad(error)) = self;
        error
    }
}
