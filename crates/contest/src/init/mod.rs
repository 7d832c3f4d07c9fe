//! Drafts a problem file from sample inputs.
//!
//! An input outside the real limits would be a false alarm, so the guesses stay near what the samples show.

mod shape;
mod text;

use anyhow::{Result, bail};
use gridrace_core::problem::{Framing, InputFormat, Letters, ProblemBoard};
use gridrace_core::{Cell, Size};
use gridrace_harness::{BoardFile, covering, read_short_text};
use gridrace_system::Context;
use itertools::Itertools;

pub(crate) use self::shape::*;
pub use self::text::*;

/// Samples are small, and hardly any problem's limit on a side or a number is below this.
const LEAST_LIMIT: usize = 10;
/// The usual letters of each role, the likeliest first.
const FLOORS: &[u8] = b".0_-o1";
const WALLS: &[u8] = b"#X*x@1BW";
const ENDS: [&[u8]; 2] = [b"Ss@APJ", b"GgETtFfeDB$"];

/// What sample inputs show of their problem.
pub struct ProblemDraft {
    /// It fits every sample. Its ranges and the roles of its letters are guesses.
    pub format: InputFormat,
    pub boards: Vec<ProblemBoard>,
}

pub fn draft_problem(cx: &Context, files: &[BoardFile]) -> Result<ProblemDraft> {
    let read = |file: &BoardFile| read_short_text(cx, file.path(), 4, "a sample");
    let texts: Vec<_> = files.iter().map(read).try_collect()?;
    let Some((mut format, samples)) = find_shape(&texts) else {
        let names = files.iter().map(BoardFile::name).join(", ");
        let rule = "up to 3 lines of whole numbers that give its size, then its rows, with one ASCII character a cell";
        bail!("no one format fits {names}: each board must be {rule}");
    };
    let most_boards = samples.iter().map(Vec::len).max().unwrap_or(1);
    let is_one = most_boards == 1 && format.framing == Framing::Plain;
    format.most_boards = if is_one { 1 } else { most_boards.max(LEAST_LIMIT) };
    let boards = samples.concat();
    guess_ranges(&mut format, &boards);
    format.letters = guess_letters(&format, &boards);
    guess_edges(&mut format, &boards);
    Ok(ProblemDraft { format, boards })
}

fn guess_ranges(format: &mut InputFormat, boards: &[ProblemBoard]) {
    format.largest = boards.iter().map(|board| board.sketch.size()).fold(Size::square(LEAST_LIMIT), covering);
    for (index, number) in format.numbers.iter_mut().enumerate() {
        let values = || boards.iter().map(|board| board.numbers[index]);
        number.range = values().fold(1, i64::min)..=values().fold(LEAST_LIMIT as i64, i64::max);
    }
}

fn guess_letters(format: &InputFormat, boards: &[ProblemBoard]) -> Letters {
    let count = |board: &ProblemBoard| {
        board.sketch.size().cells().counts_by(|cell| format.grid.letter_at(&board.sketch, cell))
    };
    let counts = boards.iter().map(count).collect_vec();
    let each = |letter: u8| counts.iter().map(move |counts| counts.get(&letter).copied().unwrap_or(0));
    let mut left = counts.iter().flat_map(|counts| counts.keys().copied()).unique().sorted().collect_vec();
    let are_weights = left.iter().filter(|letter| letter.is_ascii_digit()).count() > 2;
    let commonest = left.iter().copied().max_by_key(|&letter| each(letter).sum::<usize>()).unwrap_or(b'.');
    let mut take = |usual: &[u8], suits: &dyn Fn(u8) -> bool| {
        let letter = usual.iter().copied().find(|letter| left.contains(letter) && suits(*letter))?;
        left.retain(|&other| other != letter);
        Some(letter)
    };
    let floor = take(FLOORS, &|_| true).or_else(|| take(&[commonest], &|letter| letter != WALLS[0]));
    let ends = ENDS.map(|usual| take(usual, &|letter| each(letter).all(|count| count == 1)));
    let wall = take(WALLS, &|letter| !are_weights || !letter.is_ascii_digit());
    let other = |letter: u8| match each(letter).minmax().into_option().unwrap_or_default() {
        _ if are_weights && letter.is_ascii_digit() => (letter, 0..=format.largest.area()),
        (least, most) => (letter, least.min(1)..=most),
    };
    Letters { floor: floor.unwrap_or(FLOORS[0]), wall, ends, others: left.into_iter().map(other).collect() }
}

fn guess_edges(format: &mut InputFormat, boards: &[ProblemBoard]) {
    let InputFormat { grid, ref letters, .. } = *format;
    let has_border = boards.iter().all(|ProblemBoard { sketch, .. }| {
        let Size { height, width } = sketch.size();
        let is_inside =
            |cell: &Cell| (1..height - 1).contains(&cell.row) && (1..width - 1).contains(&cell.column);
        let mut border = sketch.size().cells().filter(|cell| !is_inside(cell));
        height.min(width) > 2 && border.all(|cell| Some(grid.letter_at(sketch, cell)) == letters.wall)
    });
    format.has_border = has_border;
    format.smallest = Size::square(if has_border { 3 } else { 1 });
    let border = isize::from(has_border);
    let are_corners_floor = boards.iter().all(|ProblemBoard { sketch, .. }| {
        let mut corners = format.corner_ends(format.inner_size(sketch.size())).into_iter().flatten();
        corners.all(|corner| grid.letter_at(sketch, corner.offset(border, border)) == format.letters.floor)
    });
    format.has_open_corners =
        are_corners_floor && format.letters.wall.is_some() && format.letters.ends == [None; 2];
}
