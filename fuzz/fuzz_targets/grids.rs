//! Any bytes are refused, or read as boards that survive being written and read again.
//! What the strict reader accepts is exactly what the writer makes.

#![no_main]

use gridrace_core::GridBoard;
use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::puzzles::sliding::{Sliding, SlidingBoard};
use gridrace_core::text::{ContestLimits, Input, read_grids, validate_grids, write_grid};

fn check<B: GridBoard>(bytes: &[u8], limits: ContestLimits, closing: &[u8]) {
    B::FORMAT.resemblance(bytes);
    let mut file = Vec::new();
    for entry in read_grids::<B>(Input::text(bytes)).flatten() {
        let mut text = Vec::new();
        write_grid(&entry.board, &mut text).unwrap();
        file.extend(&text);
        let again = read_grids::<B>(Input::text(text)).next().unwrap().unwrap();
        assert_eq!(again.board.sketch(), entry.board.sketch());
    }
    if validate_grids::<B>("bytes", std::io::Cursor::new(bytes.to_vec()), limits).is_ok() {
        assert_eq!([&file, closing].concat(), bytes);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check::<CrateBoard>(bytes, CrateChucking::CONTEST, b"");
    check::<SlidingBoard>(bytes, Sliding::CONTEST, b"0 0\n");
});
