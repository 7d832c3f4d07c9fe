//! Every board that is generated or edited fits its format, and the exported validator agrees with the reader.
#![cfg(unix)]

use std::io::{Cursor, Write};
use std::process::{Command, Stdio};
use std::sync::Arc;

use gridrace_contest::{read_problem, strict_validator};
use gridrace_core::Size;
use gridrace_core::problem::{InputFormat, ProblemBoard};
use gridrace_gen::problem::{ProblemEditor, problem_families};
use gridrace_gen::{Editor, Random, Request};
use gridrace_system::{Context, Host};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

/// The `[input]` and `[cells]` of problems that between them use the whole language.
const FORMATS: [(&str, &str); 10] = [
    (
        r##"header = "H W\nsr sc tr tc wr wc"
            ranges = { H = [1, 12], W = [1, 12] }
            positions = { "sr sc" = ".", "tr tc" = ".", "wr wc" = "#" }
            where = ["sr != tr or sc != tc"]"##,
        "floor = \".\"\nwall = \"#\"",
    ),
    (
        r#"format = "H W Q\nsr sc\ngrid\nrepeat Q: r c"
           ranges = { H = [1, 40000], W = [1, 40000], Q = [1, "H * W"] }
           positions = { "sr sc" = ".", "r c" = "any" }
           where = ["H * W <= 60", 'count(".") >= 2', "sr != r or sc != c"]"#,
        r##"floor = "."
            wall = "#""##,
    ),
    (
        r#"format = "H W\ngrid\nQ\nrepeat Q: x1 y1 x2 y2 v"
           ranges = { H = [1, 12], W = ["H", 12], Q = [0, 9], v = ["-H", "x2 + 1e17"] }
           positions = { "y1 x1" = "any", "y2 x2" = "any" }
           first-index = 0
           where = ["x1 <= x2 && y1 <= y2"]"#,
        "values = [-1e18, \"H * W\"]",
    ),
    (
        r#"header = "H W K"
           ranges = { H = [1, 9], W = [1, 9], K = [1, 26] }
           boards = "counted"
           most-boards = 3
           where = ["sum(H * W) <= 100"]"#,
        r#"letters = "A-Z"
           letters-used = "K"
           each-letter = [1, 7]"#,
    ),
    (
        r#"format = "T\nN K\ngrid N N\ngrid N N"
           ranges = { T = [0, 5], N = [1, 9], K = [0, "min(10^9 / N, 1e9 ^ N * 7)"] }
           where = ["N % 2 == 1"]"#,
        "values = [1, 1000]\nwall = -1",
    ),
    (
        r#"format = "H W K\nA[H] B[K - 1]\ngrid\nrepeat H: C[W]\nS[L] of ^>v<"
           ranges = { H = [3, 9], W = [3, 9], K = [1, 5], A = [0, "W"], B = [-5, 5], C = [1, 9], L = [1, 20] }
           boards = "until 0 0 0"
           where = ['count("ab") <= K']"#,
        r##"floor = "."
            wall = "#"
            start = "S"
            others = { a = [0, "K"], b = [0, 2] }
            border = true"##,
    ),
    (
        r#"format = "grid 2 N\n"
           ranges = { N = [1, 12] }
           spaced = true"#,
        r#"floor = 0
           wall = 1
           open-corners = true"#,
    ),
    ("format = \"grid\"\nranges = { H = [1, 9], W = [1, 9] }", "values = [0, 3]"),
    (
        r#"format = "grid 4 4\nQ\nrepeat Q: D[1] of UDLR n P[n] of a-c"
           ranges = { Q = [1, 6], n = [0, 5] }
           boards = "until EOF""#,
        "letters = \"xo.\"",
    ),
    (
        r#"format = "H W R C K\ngrid\ngrid R C"
           ranges = { H = [1, 9], W = [1, 9], R = [1, "H"], C = [1, "W"], K = [0, 81] }
           where = ["count('*') == K", "abs(H - W) <= max(2, R)"]"#,
        "floor = \".\"\nwall = \"*\"",
    ),
];

fn formats() -> Vec<Arc<InputFormat>> {
    let (folder, cx) = (tempfile::tempdir().unwrap(), Context::new(Host::default()));
    let path = folder.path().join("problem.toml");
    let format = |(input, cells): (&str, &str)| {
        std::fs::write(&path, format!("reference = \"true\"\n[input]\n{input}\n[cells]\n{cells}\n")).unwrap();
        Arc::clone(&read_problem(&cx, &path).unwrap().format)
    };
    FORMATS.map(format).into()
}

fn generated(format: &Arc<InputFormat>) -> Vec<ProblemBoard> {
    let (families, sizes) = (problem_families(format), [(1, 1), (1, 40), (3, 4), (7, 5), (12, 12)]);
    let requests = iproduct!(&families, sizes, 0..3);
    requests
        .map(|(family, (height, width), index)| {
            family.generate(&Request::new(Size::new(height, width)), 1, index).unwrap().unwrap()
        })
        .collect()
}

fn read_strictly(format: &Arc<InputFormat>, text: &str) -> Result<Vec<ProblemBoard>, String> {
    let boards = format.validate("input", Cursor::new(text.to_owned())).map_err(|error| error.to_string())?;
    format.broken_total(boards.iter()).map(ToString::to_string).map_or(Ok(boards), Err)
}

fn assert_fits(format: &Arc<InputFormat>, board: &ProblemBoard) {
    let text = format.text([board].into_iter());
    assert_eq!(read_strictly(format, &text), Ok(vec![board.clone()]), "{text}");
}

#[test]
fn generated_and_edited_boards_read_back_as_they_are() {
    formats().par_iter().for_each(|format| {
        let (editor, random) = (ProblemEditor(Arc::clone(format)), &mut Random::new(1));
        let (boards, mut edits) = (generated(format), [0; 4]);
        boards.iter().for_each(|board| assert_fits(format, board));
        for board in boards.iter().step_by(4) {
            let mutants = (0..20).filter_map(|_| editor.mutate(board, random)).collect();
            let resized = (0..5).filter_map(|_| editor.resized(board, Size::square(12), random)).collect();
            let kinds: [Vec<_>; 4] =
                [mutants, resized, editor.variants(board), editor.simpler(board).take(150).collect()];
            kinds.iter().flatten().for_each(|edited| assert_fits(format, edited));
            edits.iter_mut().zip(kinds).for_each(|(count, kind)| *count += kind.len());
        }
        let has_one_size = format.smallest() == format.largest();
        assert!(
            edits.iter().enumerate().all(|(kind, &count)| count > 20 || kind == 1 && has_one_size),
            "{edits:?}"
        );
    });
}

#[test]
fn shrinking_ends_at_a_tiny_input() {
    for format in formats() {
        let largest = generated(&format)
            .into_iter()
            .max_by_key(|board| format.text([board].into_iter()).len())
            .unwrap();
        let shrunk = gridrace_gen::shrink(&ProblemEditor(Arc::clone(&format)), largest, |_| {
            std::ops::ControlFlow::Continue(true)
        });
        let text = format.text([&shrunk].into_iter());
        assert!(text.len() <= 70, "{text}");
    }
}

#[test]
fn a_position_stays_on_its_cell_when_the_board_is_turned_or_cut() {
    let format = &formats()[2];
    let text = "3 4\n1 2 3 4\n5 6 7 8\n9 10 11 12\n1\n2 1 2 1 0\n";
    let (board, editor) = (&read_strictly(format, text).unwrap()[0], ProblemEditor(Arc::clone(format)));
    let under = |board: &ProblemBoard| {
        format.cells.value_at(&board.grids[0], format.cell_of(board, &format.positions[0], 0))
    };
    let has_the_cell = |own: &ProblemBoard| format.cells.values(&own.grids[0]).cells.contains(&7);
    let cut = editor.simpler(board).filter(|own| own.size() != board.size());
    let moved = editor
        .variants(board)
        .into_iter()
        .chain(cut)
        .filter(|own| has_the_cell(own) && own.fields[2].number(0) > 0)
        .collect_vec();
    assert!(moved.len() > 6 && moved.iter().all(|own| under(own) == 7));
}

/// `text` with one byte changed, dropped or doubled, or with one line dropped or doubled.
fn damaged(text: &str, random: &mut Random) -> String {
    let mut parts =
        if random.chance(0.8) { text.split("").collect_vec() } else { text.split_inclusive('\n').collect() };
    let (index, other) = (random.below(parts.len()), *random.pick(&parts).unwrap());
    match random.below(4) {
        0 => drop(parts.remove(index)),
        1 => parts.insert(index, parts[index]),
        2 => parts[index] = other,
        _ => parts[index] = random.pick(&["0", "1", "9", "-", " ", "#", ".", "Z"]).unwrap(),
    }
    parts.concat()
}

#[test]
fn the_exported_validator_accepts_just_what_the_reader_does() {
    formats().par_iter().for_each(|format| {
        let (folder, random) = (tempfile::tempdir().unwrap(), &mut Random::new(2));
        std::fs::write(folder.path().join("validate.cpp"), strict_validator(format)).unwrap();
        let flags = ["-std=gnu++17", "-Wall", "-Werror", "-D_GLIBCXX_ASSERTIONS", "validate.cpp"];
        assert!(Command::new("g++").args(flags).current_dir(&folder).status().unwrap().success());
        let (boards, mut verdicts) = (generated(format), [0; 2]);
        for (index, first) in boards.iter().enumerate() {
            let several = [first, &boards[index / 2], first];
            let clean = format.text(several.into_iter().take(1 + index % format.most_boards.min(3)));
            for text in [damaged(&clean, random), damaged(&clean, random), clean] {
                let mut validator = Command::new(folder.path().join("a.out"))
                    .stdin(Stdio::piped())
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap();
                validator.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
                let read = read_strictly(format, &text).map(drop);
                assert_eq!(
                    validator.wait().unwrap().code(),
                    Some(if read.is_ok() { 42 } else { 43 }),
                    "{read:?}\n{text}"
                );
                verdicts[usize::from(read.is_ok())] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
    });
}
