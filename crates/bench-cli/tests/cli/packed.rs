//! A plug-in puzzle with too many states for a proof, whose space may be wrong.

use std::io::{self, Write};
use std::ops::ControlFlow;

use gridrace::text::{Boards, Entry, Input};
use gridrace::*;

use crate::plugged_in;
use crate::sandbox::{Ran, Sandbox};

/// Takes a number to 0 by steps of 1 or 7, up or down. A board is the number and the name of a flaw in the space.
#[derive(Clone)]
struct Countdown;

#[derive(Clone, Default)]
struct Line(i64, String);

const STEPS: [i64; 4] = [-7, -1, 1, 7];

impl Puzzle for Countdown {
    type Board = Line;
    type Position = i64;
    type Move = i64;
    type Space = Stored<Line>;

    fn read(&self, input: Input) -> Boards<Line> {
        let text = io::read_to_string(input).unwrap();
        let (number, flaw) = text.trim().split_once(' ').unwrap();
        Box::new(std::iter::once(Ok(Entry::new(Line(number.parse().unwrap(), flaw.to_owned())))))
    }
    fn write(&self, Line(number, flaw): &Line, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{number} {flaw}")
    }
    fn size(&self, _: &Line) -> Size {
        Size::square(1)
    }
    fn format_answer(&self, answer: Answer) -> String {
        format!("{:?}", answer.cost())
    }
    fn start(&self, board: &Line) -> i64 {
        board.0
    }
    fn moves(&self, _: &Line, _: &i64, visit: impl FnMut(i64)) {
        STEPS.into_iter().for_each(visit);
    }
    fn apply(&self, _: &Line, number: &mut i64, step: i64) -> Result<Cost, &'static str> {
        *number += step;
        Ok(1)
    }
    fn is_solved(&self, _: &Line, number: &i64) -> bool {
        *number == 0
    }
    fn load(&self, board: &Line, space: &mut Stored<Line>) {
        space.load(board.clone());
    }
    fn spell(&self, space: &mut Stored<Line>, path: &[State], moves: Sink<'_, i64>) -> ControlFlow<()> {
        path.windows(2).map(|edge| space.packed(edge[1]) - space.packed(edge[0])).try_for_each(moves)
    }
}

impl Line {
    fn has(&self, flaw: &str) -> bool {
        self.1.contains(flaw)
    }
}

impl PackedSpace for Line {
    type Packed = i64;

    fn shape(&self) -> Shape {
        let shape = Shape::new(usize::MAX, 1..=1).with_to_goal();
        let shape = if self.has("forwards") { shape } else { shape.with_predecessors() };
        let shape = if self.has("unsolvable") { shape.with_solvable(false) } else { shape };
        if self.has("inconsistent") { shape.with_inconsistent_bounds() } else { shape }
    }
    fn start(&self) -> i64 {
        self.0
    }
    fn is_goal(&self, number: i64) -> bool {
        number == 0
    }
    fn successors(&self, number: i64, mut visit: impl FnMut(i64, Cost)) {
        STEPS.into_iter().for_each(|step| visit(number + step, 1));
    }
    fn predecessors(&self, number: i64, mut visit: impl FnMut(i64, Cost)) {
        if !self.has("forwards") {
            STEPS.into_iter().skip(self.has("lopsided").into()).for_each(|step| visit(number + step, 1));
        }
    }
    fn goals(&self, mut visit: impl FnMut(i64)) {
        if !self.has("forwards") {
            visit(0);
        }
    }
    fn to_goal(&self, number: i64) -> Cost {
        let bound = number.unsigned_abs().div_ceil(7);
        match () {
            () if self.has("tripled") => 3 * bound,
            () if self.has("halfway") && number == self.0 / 2 => bound + 50,
            () if self.has("behind") && number == self.0 + 21 => bound + 50,
            () if self.has("plus-one") => bound + Cost::from(number != 0),
            () if self.has("patchy") && number % 2 == 0 => 0,
            () => bound,
        }
    }
}

#[test]
#[ignore = "it is the program that the other tests run"]
fn main() {
    let entry = || PuzzleEntry::new("countdown", "", Countdown);
    plugged_in::main(|arguments| Registry::new().puzzle(entry()).run(arguments));
}

fn run(command: &str, flaws: &str) -> Ran {
    let sandbox = Sandbox::new();
    // The sample of the far board does not join its ends.
    sandbox.write("board.in", format!("{} {flaws}\n", if flaws.contains("far") { 50_000 } else { 5000 }));
    plugged_in::run("packed::main", &sandbox, &format!("mine {command} board.in --puzzle countdown"))
}

#[test]
fn a_sound_space_passes_on_the_word_of_one_engine() {
    for flaws in
        ["none", "forwards", "patchy inconsistent", "far patchy inconsistent", "patchy inconsistent forwards"]
    {
        run("check --engine dijkstra", flaws).exits(0).says("no findings");
    }
}

#[test]
fn a_space_is_blamed_for_a_bound_that_is_too_high_though_no_engine_disagrees() {
    let cases = [
        ("tripled", "the bound to the goal falls from"),
        ("halfway", "the bound to the goal falls from"),
        ("plus-one forwards", "falls from 2 to 0"),
        ("patchy", "the bound to the goal falls from"),
        ("behind forwards", "the bound to the goal falls from"),
        ("far tripled inconsistent", "above the true cost"),
        ("far tripled inconsistent forwards", "and a legal path costs"),
        ("unsolvable", "declared unsolvable"),
        ("lopsided", "lack the edge"),
        ("tripled inconsistent forwards", "above the true cost"),
    ];
    for (flaws, fault) in cases {
        run("check --engine astar", flaws).exits(1).says("state space fails its audit").says(fault);
    }
    run("bench --engine astar,wastar --samples 1", "tripled").exits(1).says("fails its audit");
}
