//! Finds how sample inputs are laid out: by trying each likely format, until one writes them back as they are.

use std::iter::once;
use std::sync::Arc;

use gridrace_core::Size;
use gridrace_core::problem::{Framing, InputFormat, Letters, Number, ProblemBoard, Slot};
use gridrace_core::text::Input;
use itertools::{Itertools, iproduct};

const MOST_HEADER_LINES: usize = 3;
const MOST_HEADER_NUMBERS: usize = 10;
/// For the problem's own numbers, in turn.
const NAMES: [&str; MOST_HEADER_NUMBERS] = ["K", "L", "M", "N", "P", "Q", "R", "S", "T", "U"];

/// The words of each line that has any.
type Lines<'a> = Vec<Vec<&'a str>>;

/// A format that fits all of `samples`, and the boards of each. It takes any letter: all but `.` are marks.
pub(crate) fn find_shape(samples: &[String]) -> Option<(InputFormat, Vec<Vec<ProblemBoard>>)> {
    let samples = samples.iter().map(|text| lines_after_title(text)).collect_vec();
    // The rows of a grid of digits would also pass for a longer header.
    candidates(samples.first()?).sorted_by_key(|format| format.numbers.len()).find_map(|format| {
        let shared = Arc::new(format.clone());
        Some((format, samples.iter().map(|lines| boards(&shared, lines)).collect::<Option<_>>()?))
    })
}

fn lines(text: &str) -> Lines<'_> {
    let words = text.split(['\n', '\r']).map(|line| line.split_whitespace().collect_vec());
    words.filter(|words| !words.is_empty()).collect()
}

fn lines_after_title(text: &str) -> Lines<'_> {
    let mut lines = lines(text);
    lines.drain(..usize::from(lines.first().is_some_and(|first| !is_numbers(first))));
    lines
}

fn is_numbers(line: &[&str]) -> bool {
    line.iter().all(|word| word.parse::<i64>().is_ok())
}

/// The likeliest first.
fn candidates(sample: &Lines<'_>) -> impl Iterator<Item = InputFormat> {
    let others =
        (b'!'..=b'~').filter(|&letter| letter != b'.').map(|letter| (letter, 0..=usize::MAX)).collect();
    let letters = Letters { floor: b'.', wall: None, ends: [None; 2], others };
    let grid = letters.grid_format();
    let closing = Framing::Until(sample.last().into_iter().flatten().map(|&word| word.to_owned()).collect());
    let framings = [Framing::Counted, Framing::Plain, closing];
    let shapes = iproduct!([false, true], 1..=MOST_HEADER_LINES, framings, [false, true]);
    shapes.flat_map(move |(is_square, lines, framing, is_spaced)| {
        let header = sample.iter().skip(usize::from(framing == Framing::Counted)).take(lines);
        let lengths = header.filter(|line| is_numbers(line)).map(Vec::len).collect_vec();
        let total = Some(lengths.iter().sum())
            .filter(|&total| total <= MOST_HEADER_NUMBERS && lengths.len() == lines);
        let sides = (0..total.unwrap_or(0)).permutations(if is_square { 1 } else { 2 });
        let letters = letters.clone();
        sides.sorted_by_key(|sides| sides.iter().sum::<usize>()).map(move |sides| {
            let (header, numbers) = header_with(&lengths, &sides);
            InputFormat {
                header,
                numbers,
                smallest: Size::square(1),
                largest: Size::square(grid.longest_side()),
                framing: framing.clone(),
                most_boards: 1,
                is_spaced,
                letters: letters.clone(),
                grid,
                has_border: false,
                has_open_corners: false,
            }
        })
    })
}

/// Lines of `lengths`, in which the words at `sides` are the height and the width, or the one side.
fn header_with(lengths: &[usize], sides: &[usize]) -> (Vec<Vec<Slot>>, Vec<Number>) {
    let (mut indices, mut numbers) = (0.., Vec::new());
    let mut slot = |index: usize| match sides.iter().position(|&side| side == index) {
        Some(_) if sides.len() == 1 => Slot::Side,
        Some(0) => Slot::Height,
        Some(_) => Slot::Width,
        None => {
            numbers.push(Number { name: NAMES[numbers.len()].to_owned(), range: i64::MIN..=i64::MAX });
            Slot::Number(numbers.len() - 1)
        }
    };
    let header = lengths.iter().map(|&length| indices.by_ref().take(length).map(&mut slot).collect());
    (header.collect(), numbers)
}

/// The boards of `sample`, if `format` writes them as it has them. The reader alone would forgive too much.
fn boards(format: &Arc<InputFormat>, sample: &Lines<'_>) -> Option<Vec<ProblemBoard>> {
    let text = sample.iter().map(|words| words.join(" ")).chain(once(String::new())).join("\n");
    let boards: Vec<_> = format.read(Input::text(text)).map_ok(|entry| entry.board).try_collect().ok()?;
    (!boards.is_empty() && lines(&format.text(boards.iter())) == *sample).then_some(boards)
}
