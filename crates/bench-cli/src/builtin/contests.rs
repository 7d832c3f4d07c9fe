//! The two contest problems.

use anyhow::Result;
use gridrace_contest::STRICT_READER;
use gridrace_core::puzzles::crate_chucking::CrateChucking;
use gridrace_core::puzzles::sliding::Sliding;
use gridrace_core::{Cost, Size};
use gridrace_engines::{CrateBitboard, SlidingBitboard};
use gridrace_gen::{crate_enumeration, crate_families, sliding_enumeration, sliding_families};
use gridrace_harness::{Flag, KattisPackage, PuzzleEntry};

use crate::builtin::crate_misreadings;

/// The text of a file of this crate, whose path is the parts joined.
macro_rules! text {
    ($($part:literal),*) => {
        include_str!(concat!("../../", $($part),*))
    };
}

/// The package whose texts are in `kattis/FOLDER`.
macro_rules! kattis_package {
    ($title:literal, $folder:literal) => {
        KattisPackage::new(
            $title,
            text!("kattis/", $folder, "/problem.en.tex"),
            ("validate.cpp", [STRICT_READER, text!("kattis/", $folder, "/validate.cpp")].concat().leak()),
            ("solution.cpp", text!("kattis/", $folder, "/solution.cpp")),
        )
    };
}

/// Sizes that are not square, that every family can fill, and that both contests allow.
const OBLONGS: [Size; 2] = [Size::new(28, 37), Size::new(35, 29)];

pub(crate) fn crate_chucking() -> PuzzleEntry<CrateChucking> {
    let summary = "Tip a 2x1x1 crate from S to E, never the same way twice in a row";
    let costs_help = "The energy of toppling, rolling and standing up, each 0 to 1000 [default: 1,2,3]";
    let repeat_help = "Allow the same direction twice in a row";
    let bitboard = "Bit-parallel BFS on 8x8 tiles, for small costs";
    let (source, misreadings) = (Some("Crate Chucking, on Kattis"), Some(crate_misreadings as _));
    PuzzleEntry::new("crate", summary, CrateChucking::default())
        .engine::<CrateBitboard>("bitboard", bitboard)
        .grid()
        .contest(CrateChucking::CONTEST)
        .kattis(KattisPackage { source, misreadings, ..kattis_package!("Tipping a Crate", "crate") })
        .families(crate_families())
        .enumeration(crate_enumeration())
        .with(|own| own.format().standard.checked_sizes = &OBLONGS)
        .flag(Flag::with_value("costs", "TOPPLE,ROLL,STAND", costs_help, with_costs).with_default("1,2,3"))
        .flag(Flag::switch("allow-repeat", repeat_help, |rules: CrateChucking| rules.with_repeat(true)))
        .benchmark_variant(&[("costs", Some("0,1,1"))])
        .benchmark_variant(&[("costs", Some("1,7,1000"))])
        .tested_variant(&[("costs", Some("0,0,0"))])
        .tested_variant(&[("allow-repeat", None)])
        .tested_variant(&[("costs", Some("9,0,4")), ("allow-repeat", None)])
        .sample(text!("samples/crate-sample-1.in"), text!("samples/crate-sample-1.ans"))
        .sample(text!("samples/crate-sample-2.in"), text!("samples/crate-sample-2.ans"))
}

fn with_costs(rules: CrateChucking, text: &str) -> Result<CrateChucking, String> {
    let costs: Option<Vec<Cost>> = text.split(',').map(|cost| cost.trim().parse().ok()).collect();
    let costs = costs.and_then(|costs| <[Cost; 3]>::try_from(costs).ok());
    let changed = costs.and_then(|[topple, roll, stand]| rules.with_costs(topple, roll, stand));
    let highest = CrateChucking::HIGHEST_COST;
    changed.ok_or_else(|| format!("give three whole numbers from 0 to {highest}, such as 1,2,3"))
}

pub(crate) fn sliding() -> PuzzleEntry<Sliding> {
    let source = Some("ICPC Asia Tokyo 2012");
    PuzzleEntry::new("sliding", "Slide a 2x2 king through pawns to the top-left corner", Sliding::default())
        .engine::<SlidingBitboard>("bitboard", "A* on buckets, with bit-parallel floods for the open squares")
        .grid()
        .contest(Sliding::CONTEST)
        .kattis(KattisPackage { source, ..kattis_package!("Sliding the King", "sliding") })
        .families(sliding_families())
        .enumeration(sliding_enumeration())
        .with(|own| own.format().standard.checked_sizes = &OBLONGS)
        .sample(text!("samples/sliding-sample.in"), text!("samples/sliding-sample.ans"))
}
