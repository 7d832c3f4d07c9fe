//! A map and a scenario, split at the first `|`, are refused or give queries whose ends are on the map.

#![no_main]

use gridrace_core::Puzzle;
use gridrace_core::puzzles::octile::Octile;
use gridrace_core::text::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(split) = bytes.iter().position(|&byte| byte == b'|') else { return };
    let map = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&map, &bytes[..split]).unwrap();
    let octile = Octile::default().with_map(map.path());
    for entry in octile.read(Input::text(&bytes[split + 1..])).flatten() {
        let size = entry.board.map().size();
        assert!(size.contains(entry.board.start()) && size.contains(entry.board.goal()));
    }
});
