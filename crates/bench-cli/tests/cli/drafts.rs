//! `init` on samples: the format that it finds, and what follows from its guesses.
#![cfg(unix)]

use crate::problems::{edit, quarry};
use crate::sandbox::{Sandbox, UNHURRIED};

#[test]
fn init_finds_each_shape() {
    let shapes = [
        ("2\n3 2\nS.#\n..G\n2 1\nSG\n", &["\"W H\"", "\"counted\"", "start = \"S\""][..]),
        ("1 3\nS.G\n2 1\nS\nG\n0 0\n", &["\"H W\"", "\"until 0 0\""]),
        ("3\n1 2 3\n4 5 6\n7 8 90\n", &["header = \"H\"", "values = [1, 90]", "\"one\""]),
        ("2 3\n0 1 0\n0 0 0\n", &["floor = \"0\"", "spaced = true"]),
        ("3 4\n7\n####\n#@E#\n####\n", &["\"H W\\nK\"", "border = true", "goal = \"E\""]),
        (
            "3 5 4\n1 2\n..#..\n#.##.\n...#.\n3 3\n2 4\n1 3\n3 5\n",
            &["sr sc\ngrid\nrepeat Q: r c\n", "{ \"sr sc\" = \".\", \"r c\" = \"any\" }"],
        ),
        ("2 3\n..#\n#..\n1\n0 2\n", &["first-index = 0"]),
        ("3 5 4\nABCDA\nBCDAB\nCADBD\n", &["letters = \"A-D\"", "letters-used = \"K\""]),
        ("3 4\n5 20 9\n.#..\n....\n##..\nURRDLLU\n", &["A[H]\ngrid\nS[L] of DLRU\n"]),
        ("2 3\n.#.\n...\n#..\n..#\n", &["grid\ngrid\n"]),
        ("2 3\n.#.\n...\n10 20 30\n40 50 60\n", &["grid\nrepeat H: A[W]\n"]),
        ("3 4 2\n.#..\n....\n##..\n1 1 2 3\n2 2 3 4\n", &["where = [\"r <= r2\", \"c <= c2\"]"]),
        ("2 3\n.#.\n...\n3\nL 2\nR 5\nL 7\n", &["grid\nQ\nrepeat Q: S[1] of LR a\n"]),
        ("2 3\n5 -1 7\n-1 30 2\n", &["wall = -1"]),
        ("..#\n#..\n", &["grid 2 3"]),
    ];
    for (sample, parts) in shapes {
        let sandbox = Sandbox::new();
        let draft = sandbox.feed("init -", sample).exits(0).stdout;
        assert!(parts.iter().all(|part| draft.contains(part)), "{draft}");
        assert_eq!(
            sandbox.feed("init -", format!("\u{feff}{}", sample.replace('\n', " \r\n"))).stdout,
            draft
        );
        sandbox.write("p.toml", draft).feed("validate --problem p.toml -", sample).exits(0);
        let generated = sandbox.run("gen --problem p.toml --family maze").exits(0).stdout;
        sandbox.feed("validate --problem p.toml -", generated).exits(0);
    }
}

#[test]
fn more_samples_settle_what_one_cannot() {
    let sandbox = Sandbox::new();
    sandbox
        .write("1.in", "2 2\n.#\n..\n")
        .write("2.in", "3 1\n..#\n")
        .write("3.in", "..\n..\n")
        .write("4.in", "#..\n");
    sandbox.run("init 1.in").exits(0).says("header = \"H W\"").says("the samples also read as `W H / grid`");
    sandbox.run("init 1.in 2.in").exits(0).says("header = \"W H\"");
    sandbox.run("init 3.in 4.in").exits(0).says("format = \"\"\"\ngrid\n").says("W = [1, 10]");
}

#[test]
fn what_cannot_be_explained_is_named_with_its_line() {
    Sandbox::new()
        .feed("init -", "2 3\n...\n.#.\n2\n1 1 2\n2 1 1 2 3\n7 7\nx y\n1 2 3 4 5 6 7\n1 2\n3\n4 5 6\n")
        .exits(2)
        .says("no one format fits")
        .says(": line ");
    Sandbox::new()
        .feed("init -", "1 2\n0.5 1.25\n")
        .exits(2)
        .says("line 2: a problem file cannot state fractions");
    Sandbox::new().feed("init -", "").exits(2).says("no one format fits");
}

#[test]
fn guessed_limits_give_no_pass_and_are_named_in_a_failure() {
    let sandbox = quarry();
    std::fs::remove_file(sandbox.path("p.toml")).unwrap();
    let said = sandbox.run("init sample.in --out p.toml").exits(0).stderr;
    let line = sandbox.read("p.toml").lines().position(|line| line.starts_with("ranges")).unwrap() + 1;
    assert!(said.contains(&format!("p.toml: line {line}: a guess: the limits of H, W, K")), "{said}");
    edit(&sandbox, "reference.cpp", "echo 1");
    let stress = |flags: &str| sandbox.run(&format!("stress --problem p.toml {flags}"));
    stress("--seconds 3 -- echo 1")
        .exits(2)
        .says("limits in p.toml are guesses")
        .says("delete `guessed = true`");
    stress("sample.in -- echo 1").exits(0);
    stress(&format!("{UNHURRIED} -- echo 2"))
        .exits(1)
        .says("relies on them")
        .says("H may be 2 (in the samples, 3)");
    edit(&sandbox, "guessed = true", "");
    assert!(!stress("--seconds 3 --allow-partial -- echo 1").exits(0).stdout.contains("guess"));
}
