//! `show`, in the terminal and as a picture.

use crate::sandbox::{Ran, Sandbox, fixture};

const CORRIDOR: &str = "2 4\nS..E\nBBBB\n";

fn show(arguments: &str, board: &str) -> Ran {
    Sandbox::new().feed(&format!("show --puzzle crate --allow-repeat {arguments}"), board)
}

/// The picture that `show` makes of the board that `gen` makes.
fn picture(generated: &str, arguments: &str) -> String {
    let sandbox = Sandbox::new();
    let board = sandbox.run(&format!("gen {generated}")).exits(0).stdout;
    sandbox.feed(&format!("show --svg board.svg {arguments}"), board).exits(0);
    sandbox.read("board.svg")
}

#[test]
fn the_path_is_drawn_on_the_letters_and_a_pipe_gets_no_colour() {
    let ran = show("", CORRIDOR).exits(0);
    let lines: Vec<&str> = ran.stdout.lines().map(str::trim_end).collect();
    assert_eq!(lines, ["crate allow-repeat 2x4: cost 4 in 2 moves", "S → → E", "B B B B"]);
}

#[test]
fn an_unsolvable_board_is_still_drawn() {
    show("", "1 3\nSBE\n").exits(0).says("no solution\nS B E");
}

#[test]
fn a_file_of_many_boards_gives_the_first_or_the_one_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("five.in", fixture("samples/sliding-sample.in"));
    sandbox.run("show five.in").exits(0).says("cost 11 in 11 moves").says("--board N");
    assert_eq!(sandbox.run("show five.in --board 4").exits(0).says("cost 382 ").stderr, "");
    sandbox.run("show five.in --board 6").exits(2).says("five.in has 5 boards");
}

#[test]
fn searches_stand_side_by_side_in_their_order() {
    let sandbox = Sandbox::new();
    sandbox.write("line.map", "type octile\nheight 1\nwidth 7\nmap\n.......\n");
    sandbox.write("line.scen", "version 1\n0 line.map 7 1 3 0 6 0 3\n");
    let ran = sandbox.run("show line.scen --engine dijkstra,astar").exits(0);
    let row: Vec<&str> = ran.stdout.lines().nth(3).unwrap().split_whitespace().collect();
    let (dijkstra, astar) = row.split_at(7);
    assert_eq!(astar.concat(), "...S→→E");
    let [far, near] = [dijkstra[1], dijkstra[2]].map(|digit| digit.parse::<u8>().unwrap());
    assert!(near < far, "{}", ran.stdout);
}

#[test]
fn engines_that_decline_or_run_out_are_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", sandbox.run("gen --puzzle crate --family open --size 60").stdout);
    sandbox.run("show a.in --engine dijkstra --max-expanded 500").exits(0);
    sandbox.run("show a.in --svg a.svg --engine literal,dijkstra --max-expanded 500").exits(2);
    let svg = sandbox.read("a.svg");
    for part in ["literal declined: brute force", ">out of budget<", "501 states expanded", "explored first"]
    {
        assert!(svg.contains(part), "no {part:?} in {svg}");
    }
    assert!(!svg.contains("trail"));
}

#[test]
fn a_large_board_and_a_long_path_make_small_pictures() {
    let searches = picture("--puzzle crate --family maze --size 200", "--engine dijkstra,astar");
    assert_eq!(searches.matches("class=\"trail\"").count(), 2);
    assert!(searches.len() < 500_000, "{}", searches.len());

    let path = picture("--puzzle sliding --family longest --size 50", "");
    let moves = path.split(" moves").next().unwrap().rsplit(' ').next().unwrap().replace(',', "");
    assert!(moves.parse::<u64>().unwrap() > 1_000_000 && path.len() < 50_000, "{moves}, {}", path.len());

    assert!(picture("--puzzle crate --family open --size 8x1500", "").contains("Each square is 3x3 cells."));
}

#[test]
fn bad_usage_is_refused_and_the_board_is_never_overwritten() {
    show("--engine astra", CORRIDOR).exits(2).says("did you mean `astar`?");
    let sandbox = Sandbox::new();
    sandbox.write("set/a.in", CORRIDOR).write("set/b.in", CORRIDOR);
    sandbox.run("show set").exits(2).says("more than one file");
    sandbox.run("show set/a.in --svg ./set/a.in").exits(2).says("is an input");
    assert_eq!(sandbox.read("set/a.in"), CORRIDOR);
}
