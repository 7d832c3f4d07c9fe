//! A flag that asks for something that will not happen is an error.

use crate::sandbox::{Sandbox, fixture};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    sandbox
        .write("a.json", fixture("tests/cases/format-1.json"))
        .write("a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    sandbox.write("maze.toml", fixture("examples/problems/maze/problem.toml")).write("bfs.cpp", "");
    sandbox
}

#[test]
fn each_is_refused_by_name() {
    let commands = [
        ("check", "--map a.map"),
        ("check --puzzle octile --exhaustive 2x2", "--map a.map"),
        ("bench --count 1", "--map absent.map"),
        ("gen --puzzle octile --out made", "--map a.map"),
        ("evolve --puzzle octile --out made", "--map a.map"),
        ("compare --program true --program true", "--map a.map"),
        ("list", "--map a.map"),
        ("list", "--allow-repeat"),
        ("validate sample.in", "--costs 1,1,1"),
        ("gen --puzzle crate", "--costs 1,1,1"),
        ("check sample.in", "--seed 2"),
        ("check --exhaustive 2x2", "--seed 2"),
        ("bench sample.in --counts-only", "--seed 2"),
        ("bench sample.in --format bencher", "--per-board"),
        ("bench --problem maze.toml --program true", "--must-expand"),
        ("bench --problem maze.toml --program true", "--max-expanded 5"),
        ("solve --problem maze.toml", "--max-expanded 5"),
        ("show --problem maze.toml", "--timeout 5"),
        ("compare a.json a.json", "--seed 2"),
        ("compare a.json a.json", "--out here"),
        ("stress sample.in --program true", "--seed 2"),
        ("shrink sample.in --program true", "--timeout 1"),
        ("shrink sample.in --engine astar", "--time-limit 1"),
        ("evolve --puzzle crate", "--time-limit 1"),
        ("evolve --puzzle crate --maximize time --program true", "--max-expanded 5"),
    ];
    for (command, flag) in commands {
        let ran = sandbox().run(&format!("{command} {flag}")).exits(2).says("has no effect here");
        ran.says(flag.split(' ').next().unwrap());
    }
}

#[test]
fn a_vector_level_needs_an_engine_to_run() {
    if gridrace::engines::vector_levels().len() > 1 {
        for command in ["list", "report a.json", "validate sample.in", "compare a.json a.json"] {
            sandbox().run(&format!("{command} --simd portable")).exits(2).says("--simd has no effect");
        }
    }
    sandbox().run("solve sample.in --simd portable").exits(0);
}

#[test]
fn a_default_value_and_threads_are_fine() {
    let commands = [
        "validate sample.in --costs 1,2,3 --threads 1",
        "check sample.in --seed 1",
        "compare a.json a.json --out gridrace-findings --threads 2",
        "gen --puzzle crate --size 5 --allow-repeat --solvable",
        "evolve --puzzle crate --size 5 --steps 1 --time-limit 5",
    ];
    for command in commands {
        sandbox().run(command).exits(0);
    }
}

#[test]
fn a_flag_of_another_puzzle_is_blamed_and_not_the_file() {
    for verb in ["check", "bench", "solve", "show"] {
        sandbox()
            .run(&format!("{verb} sample.in --map a.map"))
            .exits(2)
            .says("sample.in holds `crate` boards, but `--map");
    }
}
