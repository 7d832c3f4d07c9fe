//! A buffered reader that tracks its line and column, and refuses overlong tokens and runs of blanks.

use std::io::{ErrorKind, Read};

use super::{Input, ReadError, quoted};

/// The most characters in a token, a title or a line of a scenario.
const LONGEST_TEXT: usize = 4096;
/// The most blanks in a row on one line.
const LONGEST_GAP: u64 = 65_536;
/// A read fills at most this much, which leaves the cache to the engine.
const BUFFER_SIZE: usize = 64 * 1024;
/// Spare bytes at the end of the buffer, so that a vector load may overrun a row.
const PADDING: usize = 64;

/// A line and a column, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) line: u64,
    pub(crate) column: u64,
}

pub(crate) struct Scanner {
    input: Input,
    buffer: Vec<u8>,
    next: usize,
    end: usize,
    exhausted: bool,
    location: Location,
}

/// Spaces and tabs, the no-break space of web pages, and the byte-order mark inside joined files.
fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{c}' | '\u{a0}' | '\u{feff}')
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

impl Scanner {
    pub(crate) fn new(input: Input) -> Self {
        let location = Location { line: 1, column: 1 };
        Self { input, buffer: vec![0; BUFFER_SIZE + PADDING], next: 0, end: 0, exhausted: false, location }
    }

    pub(crate) fn location(&self) -> Location {
        self.location
    }

    pub(crate) fn error(&self, location: Location, cause: impl Into<String>) -> ReadError {
        ReadError::new(self.input.name(), location.line, location.column, cause)
    }

    /// The unread bytes: at least `wanted` of them, unless the input ends sooner.
    #[inline]
    fn ahead(&mut self, wanted: usize) -> Result<&[u8], ReadError> {
        if self.end - self.next < wanted {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.next..self.end])
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<(), ReadError> {
        if !self.exhausted {
            self.buffer.copy_within(self.next..self.end, 0);
            (self.next, self.end) = (0, self.end - self.next);
        }
        while !self.exhausted && self.end < wanted {
            match self.input.read(&mut self.buffer[self.end..BUFFER_SIZE]) {
                Ok(length) => (self.exhausted, self.end) = (length == 0, self.end + length),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    return Err(ReadError { is_io: true, ..self.error(self.location, error.to_string()) });
                }
            }
        }
        Ok(())
    }

    /// The character `offset` bytes ahead, and its length. A byte that is not UTF-8 reads as U+FFFD.
    #[inline]
    fn character_at(&mut self, offset: usize) -> Result<Option<(char, usize)>, ReadError> {
        match self.ahead(offset + 1)?.get(offset) {
            None => Ok(None),
            Some(&byte) if byte.is_ascii() => Ok(Some((byte as char, 1))),
            Some(_) => {
                let bytes = &self.ahead(offset + 4)?[offset..];
                let valid = bytes[..bytes.len().min(4)]
                    .utf8_chunks()
                    .next()
                    .and_then(|chunk| chunk.valid().chars().next());
                Ok(Some(valid.map_or((char::REPLACEMENT_CHARACTER, 1), |valid| (valid, valid.len_utf8()))))
            }
        }
    }

    /// Skips blanks, and gives the character after them unless the line or the input ends there.
    pub(crate) fn skip_blanks(&mut self) -> Result<Option<char>, ReadError> {
        let first = self.location;
        loop {
            match self.character_at(0)? {
                Some((character, length)) if is_blank(character) => self.advance(length, 1),
                other => return Ok(other.map(|found| found.0).filter(|&found| !is_line_end(found))),
            }
            if self.location.column - first.column > LONGEST_GAP {
                return Err(self.error(first, format!("more than {LONGEST_GAP} blanks in a row")));
            }
        }
    }

    /// Skips blanks and line ends, and gives the character after them unless the input ends there.
    pub(crate) fn skip_space(&mut self) -> Result<Option<char>, ReadError> {
        loop {
            if let Some(character) = self.skip_blanks()? {
                return Ok(Some(character));
            }
            match self.ahead(2)? {
                [] => return Ok(None),
                [b'\r', b'\n', ..] => self.end_line(2),
                _ => self.end_line(1),
            }
        }
    }

    /// The next character, unless a word ends here.
    pub(crate) fn next_in_word(&mut self) -> Result<Option<char>, ReadError> {
        Ok(self
            .character_at(0)?
            .map(|found| found.0)
            .filter(|&found| !is_blank(found) && !is_line_end(found)))
    }

    /// The text up to the next blank or line end.
    pub(crate) fn peek_token(&mut self) -> Result<String, ReadError> {
        Ok(self.text_until(|character| is_blank(character) || is_line_end(character), "a token")?.0)
    }

    /// The rest of the line.
    pub(crate) fn peek_line(&mut self) -> Result<String, ReadError> {
        Ok(self.text_until(is_line_end, "a line")?.0)
    }

    /// Takes the text up to the next blank or line end.
    pub(crate) fn token(&mut self) -> Result<String, ReadError> {
        let (text, length) =
            self.text_until(|character| is_blank(character) || is_line_end(character), "a token")?;
        self.advance(length, text.chars().count());
        Ok(text)
    }

    /// Takes the rest of the line, which a message calls `what`. Blanks other than tabs become spaces.
    pub(crate) fn rest_of_line(&mut self, what: &str) -> Result<String, ReadError> {
        let (text, length) = self.text_until(is_line_end, what)?;
        self.advance(length, text.chars().count());
        Ok(text.replace(|character| character != '\t' && is_blank(character), " "))
    }

    /// Skips the first line of a file, unless it opens with `word`.
    pub(crate) fn skip_title_before(&mut self, word: &str) -> Result<(), ReadError> {
        if self.skip_space()?.is_none() {
            return Err(self.error_here("the file is empty"));
        }
        if !self.peek_token()?.eq_ignore_ascii_case(word) {
            let (location, title) = (self.location, self.rest_of_line("a title")?);
            self.skip_space()?;
            if !self.peek_token()?.eq_ignore_ascii_case(word) {
                return Err(self.error(location, format!("expected `{word}`, found {}", quoted(&title))));
            }
        }
        Ok(())
    }

    /// An error at the next byte.
    pub(crate) fn error_here(&self, cause: impl Into<String>) -> ReadError {
        self.error(self.location, cause)
    }

    /// Takes the next token, which must be `word` in either case.
    pub(crate) fn keyword(&mut self, word: &str) -> Result<(), ReadError> {
        self.skip_space()?;
        match (self.location, self.token()?) {
            (_, token) if token.eq_ignore_ascii_case(word) => Ok(()),
            (_, token) if token.is_empty() => Err(self.error_here(format!("the file ends before `{word}`"))),
            (location, token) => {
                Err(self.error(location, format!("expected `{word}`, found {}", quoted(&token))))
            }
        }
    }

    /// Whether the rest of the line could be a header: only digits and blanks, up to its end or the first
    /// digit of a second number.
    pub(crate) fn is_at_two_numbers(&mut self) -> Result<bool, ReadError> {
        let mut offset = 0;
        let (mut tokens, mut in_token) = (0, false);
        while let Some((character, length)) = self.character_at(offset)? {
            if is_line_end(character) || tokens == 2 || offset > LONGEST_TEXT {
                break;
            }
            if !character.is_ascii_digit() && !is_blank(character) {
                return Ok(false);
            }
            tokens += usize::from(!in_token && character.is_ascii_digit());
            in_token = character.is_ascii_digit();
            offset += length;
        }
        Ok(true)
    }

    fn text_until(&mut self, ends: impl Fn(char) -> bool, what: &str) -> Result<(String, usize), ReadError> {
        let (mut text, mut offset) = (String::new(), 0);
        for _ in 0..=LONGEST_TEXT {
            match self.character_at(offset)? {
                Some((character, length)) if !ends(character) => {
                    text.push(character);
                    offset += length;
                }
                _ => return Ok((text, offset)),
            }
        }
        Err(self.error_here(format!("{what} longer than {LONGEST_TEXT} characters")))
    }

    /// The rest of the line if it is exactly `width` bytes, followed by 64 bytes of arbitrary padding, and
    /// the length of its line end. A line that the buffer cannot hold is never given.
    #[inline]
    pub(crate) fn line_of_width(&mut self, width: usize) -> Result<Option<(&[u8], usize)>, ReadError> {
        let ending = match self.ahead((width + 2).min(BUFFER_SIZE))?.get(width..) {
            Some([b'\n', ..]) => 1,
            Some([b'\r', b'\n', ..]) => 2,
            _ => return Ok(None),
        };
        Ok(Some((&self.buffer[self.next..self.next + width + PADDING], ending)))
    }

    /// Moves along the line.
    #[inline]
    pub(crate) fn advance(&mut self, bytes: usize, characters: usize) {
        self.next += bytes;
        self.location.column += characters as u64;
    }

    /// Moves past `bytes` that finish the line.
    #[inline]
    pub(crate) fn end_line(&mut self, bytes: usize) {
        self.next += bytes;
        self.location = Location { line: self.location.line + 1, column: 1 };
    }
}
