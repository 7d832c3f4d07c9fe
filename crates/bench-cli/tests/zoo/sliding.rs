//! A contestant's solution of the sliding puzzle, with one fault switched on by its argument.
//! `right` switches on none, and `list` prints the faults.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

const FAULTS: [&str; 14] = [
    "pairs-in-reading-order",
    "walks-through-the-king",
    "king-moves-free",
    "forgets-the-side",
    "counts-king-steps",
    "sixteen-bits",
    "eight-bit-walks",
    "infinity-is-a-million",
    "loses-row-50",
    "swaps-height-and-width",
    "walks-at-most-30",
    "only-up-and-left",
    "misses-the-solved-board",
    "keeps-the-last-frame",
];
/// Cells are numbered row by row, in a grid with a border of obstacles.
const PITCH: i32 = 52;
const CELLS: usize = (PITCH * PITCH) as usize;
const CORNER: i32 = PITCH + 1;
const FAR: i32 = 100_000_000;
const STEPS: [i32; 4] = [-PITCH, PITCH, -1, 1];
const KING: [i32; 4] = [0, 1, PITCH, PITCH + 1];
/// The two cells that the king enters with each step.
const SIDES: [[i32; 2]; 4] =
    [[-PITCH, 1 - PITCH], [2 * PITCH, 2 * PITCH + 1], [-1, PITCH - 1], [2, PITCH + 2]];

fn main() {
    let fault = std::env::args().nth(1).unwrap();
    if fault == "list" {
        return println!("{}", FAULTS.join("\n"));
    }
    assert!(fault == "right" || FAULTS.contains(&fault.as_str()));
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (mut words, mut frame) = (input.split_whitespace(), [b'*'; CELLS]);
    while let [height @ 1..=50, width] = [(); 2].map(|()| words.next().unwrap().parse::<usize>().unwrap()) {
        frame = frame.map(|old| if fault == "keeps-the-last-frame" && old != b'*' { b'o' } else { b'*' });
        for (row, letters) in words.by_ref().take(height).enumerate() {
            for (column, letter) in letters.bytes().enumerate() {
                let is_lost = match fault.as_str() {
                    "loses-row-50" => row == 49,
                    "swaps-height-and-width" => row >= width || column >= height,
                    _ => false,
                };
                frame[(row + 1) * PITCH as usize + column + 1] =
                    if is_lost && letter == b'o' { b'*' } else { letter };
            }
        }
        let moves =
            solve(&frame, &fault).filter(|&moves| fault != "infinity-is-a-million" || moves < 1_000_000);
        println!(
            "{}",
            moves.map_or(-1, |moves| if fault == "sixteen-bits" { moves & 0xffff } else { moves })
        );
    }
}

/// The moves that take an open square from `start` to each cell beside the king.
fn walks(frame: &[u8; CELLS], king: i32, start: i32, fault: &str) -> [[i32; 2]; 4] {
    let mut moves = [FAR; CELLS];
    moves[start as usize] = 0;
    let mut queue = VecDeque::from([start]);
    let radius = if fault == "walks-at-most-30" { 30 } else { FAR };
    let king_is_solid = fault != "walks-through-the-king";
    let mut unmet =
        SIDES.as_flattened().iter().filter(|&offset| frame[(king + offset) as usize] != b'*').count();
    while let Some(cell) = queue.pop_front().filter(|&cell| unmet > 0 && moves[cell as usize] < radius) {
        unmet -= usize::from(SIDES.as_flattened().contains(&(cell - king)));
        for next in STEPS.map(|step| cell + step) {
            let is_blocked = frame[next as usize] == b'*' || (king_is_solid && KING.contains(&(next - king)));
            if !is_blocked && moves[next as usize] == FAR {
                moves[next as usize] = moves[cell as usize] + 1;
                queue.push_back(next);
            }
        }
    }
    let narrowed = |walk: i32| if fault == "eight-bit-walks" && walk < FAR { walk & 0xff } else { walk };
    SIDES.map(|side| side.map(|offset| narrowed(moves[(king + offset) as usize])))
}

fn solve(frame: &[u8; CELLS], fault: &str) -> Option<i32> {
    let cells_of = |letter| (0..CELLS as i32).filter(move |&cell| frame[cell as usize] == letter);
    let open = [cells_of(b'.').next()?, cells_of(b'.').next_back()?];
    let mut queue = BinaryHeap::from([Reverse((0, 0, cells_of(b'X').next()?, open, 0))]);
    let mut settled = [false; 4 * CELLS];
    while let Some(Reverse((rank, moves, king, open, state))) = queue.pop() {
        if king == CORNER && (state != 0 || fault != "misses-the-solved-board") {
            return Some(moves);
        }
        if std::mem::replace(&mut settled[state], true) {
            continue;
        }
        let [first, second] = open.map(|start| walks(frame, king, start, fault));
        for direction in (0..4).filter(|direction| fault != "only-up-and-left" || direction % 2 == 0) {
            let [in_order, crossed] = [0, 1].map(|end| first[direction][end] + second[direction][1 - end]);
            let walk = if fault == "pairs-in-reading-order" { in_order } else { in_order.min(crossed) };
            let (moves, king) =
                (moves + walk + i32::from(fault != "king-moves-free"), king + STEPS[direction]);
            let rank = if fault == "counts-king-steps" { rank + 1 } else { moves };
            let state = 4 * king as usize + if fault == "forgets-the-side" { 0 } else { direction };
            if walk < FAR {
                queue.push(Reverse((
                    rank,
                    moves,
                    king,
                    SIDES[direction ^ 1].map(|offset| king + offset),
                    state,
                )));
            }
        }
    }
    None
}
