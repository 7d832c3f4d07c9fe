//! Files as people save them read as the clean file does, and all else is an error with its location.

use std::io::{self, Read};

use gridrace_core::puzzles::{crate_chucking::CrateBoard, sliding::SlidingBoard};
use gridrace_core::text::{Input, ReadError, read_grids, write_grid};
use gridrace_core::{BitGrid, Cell, GridBoard, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn read<B: GridBoard>(input: Input) -> Result<Vec<B>, ReadError> {
    read_grids(input).map(|entry| entry.map(|entry| entry.board)).collect()
}

fn written<B: GridBoard>(boards: &[B]) -> String {
    let mut bytes = Vec::new();
    boards.iter().for_each(|board| write_grid(board, &mut bytes).unwrap());
    String::from_utf8(bytes).unwrap()
}

fn random_walls(random: &mut Xoshiro256PlusPlus) -> BitGrid {
    let width = [3, 7, 63, 64, 65, 128, 130][random.random_range(0..7)];
    BitGrid::from_fn(Size::new(random.random_range(2..6), width), |_| random.random_bool(0.3))
}

fn as_people_save(clean: &str) -> Vec<Vec<u8>> {
    let each_line =
        |change: fn(&str) -> String| clean.lines().map(|line| change(line) + "\n").collect::<String>();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', " "),
        clean.replace('\n', "\u{a0}"),
        clean.trim_end().to_owned(),
        clean.to_uppercase(),
        clean.to_lowercase(),
        format!("\u{feff}{clean}"),
        format!("Sample Input 1\n{clean}"),
        format!("\n2012 Tokyo, Problem E\n\n{clean}"),
        each_line(|line| format!(" \t{line}  ")),
        each_line(|line| if line.contains(' ') { line.to_owned() } else { line.replace("", " ") }),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

/// Gives its bytes a few at a time, as a pipe may.
struct Trickle(io::Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1 + self.0.position() as usize % 5);
        self.0.read(&mut buffer[..length])
    }
}

fn assert_all_forms_read_alike<B: GridBoard + PartialEq + std::fmt::Debug>(boards: &[B], closing: &str) {
    let clean = written(boards);
    for bytes in as_people_save(&clean).into_iter().chain(as_people_save(&(clean.clone() + closing))) {
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        assert_eq!(read::<B>(Input::text(bytes.clone())).as_deref(), Ok(boards), "{shown}");
        assert_eq!(
            read::<B>(Input::new("pipe", Trickle(io::Cursor::new(bytes)))).as_deref(),
            Ok(boards),
            "{shown}"
        );
    }
}

#[test]
fn every_saved_form_reads_as_the_clean_file() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..30 {
        let crates = [(); 3]
            .map(|()| CrateBoard::new(random_walls(random), Cell::new(0, 2), Cell::new(1, 0)).unwrap());
        assert_all_forms_read_alike(&crates, "");
        let open = [Cell::new(0, 0), Cell::new(1, 0)];
        let slidings =
            [(); 3].map(|()| SlidingBoard::new(random_walls(random), Cell::new(0, 1), open).unwrap());
        assert_all_forms_read_alike(&slidings, "0 0\n");
    }
}

#[test]
fn a_damaged_file_is_refused_or_keeps_every_letter() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let letters = |text: &[u8]| {
        text.iter().filter(|byte| b".BSEbse".contains(byte)).map(u8::to_ascii_uppercase).collect::<Vec<_>>()
    };
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut text = b"2 3\nS.B\nE..\n1 2\nSE\n3 2\n.S\nB.\n.E\n".to_vec();
        for _ in 0..random.random_range(1..4) {
            let index = random.random_range(0..text.len());
            let byte = b" \n\r\t.BSEs0123x\xc2\xff"[random.random_range(0..16)];
            drop(
                text.splice(
                    index..index + random.random_range(0..2),
                    random.random_bool(0.7).then_some(byte),
                ),
            );
        }
        if let Ok(boards) = read::<CrateBoard>(Input::text(text.clone())) {
            let first_header = text.iter().position(u8::is_ascii_digit).unwrap();
            assert_eq!(
                letters(written(&boards).as_bytes()),
                letters(&text[first_header..]),
                "{}",
                text.escape_ascii()
            );
            accepted += 1;
        }
    }
    assert!(accepted > 500);
}

#[track_caller]
fn assert_refused<B: GridBoard + std::fmt::Debug>(
    text: &str,
    (line, column, board): (u64, u64, u64),
    cause: &str,
) {
    let error = read::<B>(Input::text(text)).unwrap_err();
    assert!(error.cause.contains(cause), "{error}");
    assert_eq!((error.line, error.column, error.board), (line, column, Some(board)), "{error}");
}

#[test]
fn crate_errors_give_the_location_and_the_cause() {
    let refused = assert_refused::<CrateBoard>;
    refused("", (1, 1, 1), "empty");
    refused("2 3\nS.\nE..\n", (2, 3, 1), "row 1 ends after 2");
    refused("2 3\nS...\nE..\n", (2, 4, 1), "row 1 is longer");
    refused("2 3\nS..\nE.. .\n", (3, 5, 1), "row 2 is longer");
    refused("2 3\nS . . .\nE . .\n", (2, 7, 1), "row 1 is longer");
    refused("4 2\nS . . .\n. . . E\n", (2, 5, 1), "row 1 is longer");
    refused("3 3\nS..\nE..\n1 2\nSE\n", (4, 1, 1), "row 3 is missing");
    refused("2 3\nS..\nE..\n...\n", (4, 1, 1), "more rows than the 2");
    refused("1 2\nSE\n2 3\nS.é\nE..\n", (4, 3, 2), "unknown letter `é`");
    refused("2 3\n...\nE..\n", (1, 1, 1), "no start");
    refused("2 3\nS..\nE.S\n", (3, 3, 1), "a second start");
    refused("S..\nE..\n", (1, 1, 1), "expected a header");
    refused("2x3\nS..\nE..\n", (1, 1, 1), "expected a header");
    refused("1 x2 SE\n1 2\nSE\n", (1, 1, 1), "expected a header");
    refused("1 2\nSE\nthe end\n", (3, 1, 2), "whole number");
    refused("0 0\n", (1, 1, 1), "at least one row");
    refused("999999999 999999999\n", (1, 1, 1), "past the limit of 4096");
    refused("1 99999999999999999999999\n", (1, 3, 1), "past the limit of 4096");
}

#[test]
fn sliding_errors_give_the_location_and_the_cause() {
    let refused = assert_refused::<SlidingBoard>;
    refused("3 3\nXXo\nX.X\no.o\n", (3, 3, 1), "not one 2x2 block");
    refused("3 3\nXXX\nXX.\no.o\n", (2, 3, 1), "not one 2x2 block");
    refused("3 3\nXXo\nXXo\no.o\n", (4, 2, 1), "only one open square");
    refused("3 3\nXX.\nXX.\no..\n", (4, 2, 1), "a third open square");
    refused("3 3\nXXo\nXX.\no.o\n0 0\n3 3\n", (6, 1, 2), "text after the closing");
    refused("1025 3\n", (1, 1, 1), "past the limit of 1024");
}

#[test]
fn an_endless_line_is_refused() {
    for opening in ["", "2 ", "2 2\n", "1 2\nSE\n"] {
        for byte in [b'.', b'S', b'7', b' ', b'a', 0, 0xff] {
            assert!(
                read::<CrateBoard>(Input::new("endless", opening.as_bytes().chain(io::repeat(byte))))
                    .is_err()
            );
        }
    }
}
