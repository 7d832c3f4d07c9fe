//! Writes a problem's inputs, in their one exact form.

use std::io::{self, Write};

use super::{Framing, Grid, InputFormat, ProblemBoard, Shape, Statement};
use crate::text::write_rows;

impl InputFormat {
    /// One input of `boards`.
    pub fn text<'a>(&self, boards: impl ExactSizeIterator<Item = &'a ProblemBoard>) -> String {
        let mut text = Vec::new();
        self.write(boards, &mut text).expect("a vector takes any bytes");
        String::from_utf8(text).expect("letters are ASCII")
    }

    fn write<'a>(
        &self,
        mut boards: impl ExactSizeIterator<Item = &'a ProblemBoard>,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        if self.framing == Framing::Counted {
            writeln!(out, "{}", boards.len())?;
        }
        boards.try_for_each(|board| self.write_board(board, out))?;
        if let Framing::Until(words) = &self.framing {
            writeln!(out, "{}", words.join(" "))?;
        }
        Ok(())
    }

    fn write_board(&self, board: &ProblemBoard, out: &mut Vec<u8>) -> io::Result<()> {
        let mut grids = board.grids.iter();
        for statement in &self.statements {
            let Statement::Line { variables, .. } = statement else {
                self.write_grid(grids.next().expect("a board has every grid"), out)?;
                continue;
            };
            let written = Vec::from_iter(variables.clone().filter(|&own| self.variables[own].is_written));
            for line in 0..written.first().map_or(0, |&first| board.fields[first].lines().len()) {
                for &variable in &written {
                    let values = board.fields[variable].line(line);
                    match &self.variables[variable].shape {
                        Shape::Word(_, letters) if !values.is_empty() => {
                            out.extend(values.iter().map(|&index| letters[index as usize]).chain([b' ']));
                        }
                        _ => values.iter().try_for_each(|value| write!(out, "{value} "))?,
                    }
                }
                end_line(out);
            }
        }
        Ok(())
    }

    fn write_grid(&self, grid: &Grid, out: &mut Vec<u8>) -> io::Result<()> {
        let cells = &self.cells;
        if let (Grid::Sketch(sketch), false) = (grid, cells.is_spaced) {
            return write_rows(&cells.grid, sketch, out);
        }
        for row in cells.values(grid).cells.chunks(grid.size().width) {
            for &value in row {
                match cells.alphabet.get(value as usize) {
                    Some(&letter) => out.push(letter),
                    None => write!(out, "{value}")?,
                }
                out.extend(cells.is_spaced.then_some(b' '));
            }
            end_line(out);
        }
        Ok(())
    }
}

/// In place of the space after the last word.
fn end_line(out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b' ');
    out.push(b'\n');
}
