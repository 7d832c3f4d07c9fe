//! `show` and `evolve` on engines that follow a script, whatever the board.

use gridrace::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace::*;

use crate::broken::Mismatched;
use crate::plugged_in;
use crate::sandbox::{Ran, Sandbox};

const CORRIDOR: &str = "2 4\nS..E\n...B\n";

/// Explores one cell, then tips right `MOVES` times and claims `COST`. With no moves it panics.
#[derive(Default)]
struct Scripted<const MOVES: usize, const COST: u64>;

impl<const MOVES: usize, const COST: u64> Engine<CrateChucking> for Scripted<MOVES, COST> {
    fn solve(
        &mut self,
        _: &CrateChucking,
        _: &CrateBoard,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Direction>>,
    ) -> Outcome {
        run.trace(Cell::new(1, 1));
        assert!(MOVES > 0, "<lost>");
        let _ = moves.map(|moves| [Direction::Right; MOVES].into_iter().try_for_each(moves));
        Ok(Answer::Solved(COST))
    }
}

#[test]
#[ignore = "an entry point for other tests"]
fn plugged_in_main() {
    let registry = Registry::new()
        .engine::<CrateChucking, Scripted<2, 4>>("right", "")
        .engine::<CrateChucking, Scripted<2, 5>>("dear", "")
        .engine::<CrateChucking, Scripted<1, 4>>("short", "")
        .engine::<CrateChucking, Scripted<0, 4>>("panics", "")
        .puzzle(PuzzleEntry::new("undrawn", "", Mismatched::default()));
    plugged_in::main(|arguments| registry.run(arguments));
}

fn run(sandbox: &Sandbox, arguments: &str) -> Ran {
    let command_line = format!("scripted {arguments}");
    plugged_in::run("scripted::plugged_in_main", sandbox.write("corridor.in", CORRIDOR), &command_line)
}

#[test]
fn a_faulty_engine_is_a_finding_and_what_it_did_is_still_drawn() {
    let sandbox = Sandbox::new();
    let show = |rest: &str| run(&sandbox, &format!("show corridor.in --allow-repeat --engine right,{rest}"));
    show("right").exits(0);
    let faults = [
        ("dear", "dear has a wrong path: it costs 4"),
        ("dear", "The engines disagree"),
        ("short", "ends short of the goal"),
        ("panics", "&lt;lost&gt;"),
    ];
    for (name, remark) in faults {
        show(&format!("{name} --svg {name}.svg")).exits(1);
        assert!(sandbox.read(&format!("{name}.svg")).contains(remark), "{name}");
        assert_eq!(show(name).exits(1).stdout.matches(". 1 . B").count(), 2, "{name}");
    }
}

#[test]
fn plain_text_is_the_board_alone_or_says_that_there_is_no_drawing() {
    let sandbox = Sandbox::new();
    run(&sandbox, "show corridor.in --puzzle undrawn")
        .exits(2)
        .says("error: the puzzle `undrawn` has no drawing, which a picture needs\n");
    sandbox.write("row.in", "1 4\nS..E\n");
    sandbox.run("stress row.in --allow-repeat -- echo impossible").exits(1).says("board 1:\nS → → E\n\n");
}

#[test]
fn a_panic_or_a_disagreement_halts_the_search() {
    let evolve = |rest: &str| run(&Sandbox::new(), &format!("evolve --from corridor.in --maximize {rest}"));
    evolve("ratio:right/right --steps 10").exits(0);
    // A search that went on would outlast any test run.
    evolve("ratio:dear/right --seconds 1000000").exits(1).says("dear answers 5, but right answers 4\n");
    evolve("expanded:panics --seconds 1000000").exits(1).says("on this board panics panicked");
}
