//! What holds of all families alike.

use std::collections::HashSet;
use std::io::Cursor;

use gridrace_core::puzzles::crate_chucking::CrateChucking;
use gridrace_core::puzzles::octile::Terrain;
use gridrace_core::puzzles::sliding::Sliding;
use gridrace_core::puzzles::tiles::Tiles;
use gridrace_core::text::{ContestLimits, validate_grids};
use gridrace_core::{GridBoard, Puzzle, Size};
use gridrace_gen::{Family, Kind, Request, crate_families, octile_families, sliding_families, tile_families};

use crate::measure::{answer, family, query_text, text};

fn board<B: 'static>(family: &Family<B>, size: Size, seed: u64) -> B {
    family.generate(&Request::new(size), seed, 0).unwrap()
}

fn assert_fills_every_size<B: GridBoard>(families: Vec<Family<B>>, contest: ContestLimits, closing: &str) {
    let (largest, limit) = (contest.largest().height, B::FORMAT.longest_side());
    for family in families {
        let least = family.smallest().height.min(family.smallest().width);
        let small = Size::square(26).sizes_within();
        let large =
            [largest, limit].into_iter().flat_map(|side| [Size::new(side, least), Size::new(least, side)]);
        for (seed, size) in (0..).zip(small.chain(large).chain([contest.largest()])) {
            let made = match family.generate(&Request::new(size), seed, 0) {
                Ok(board) => board,
                Err(error) => {
                    assert!(error.to_string().ends_with(&format!("smallest size is {}", family.smallest())));
                    continue;
                }
            };
            let made_size = made.sketch().size();
            assert!(
                made_size == size || family.kind() == Kind::Edge && made_size.fits_in(size),
                "{}",
                family.name()
            );
            if contest.allows(size) {
                let file = Cursor::new(text(&made) + closing);
                assert_eq!(validate_grids::<B>(family.name(), file, contest).unwrap(), 1);
            }
        }
    }
}

#[test]
fn every_size_gives_a_valid_board_or_names_the_smallest() {
    assert_fills_every_size(crate_families(), CrateChucking::CONTEST, "");
    assert_fills_every_size(sliding_families(), Sliding::CONTEST, Sliding::default().closing());
}

#[test]
fn every_size_gives_a_map_with_its_ends_on_land() {
    for family in octile_families() {
        let least = family.smallest().height;
        let small = Size::square(26).sizes_within();
        let sizes = small.chain([Size::new(4096, least), Size::new(least, 4096), Size::new(300, 260)]);
        for (seed, size) in (0..).zip(sizes.filter(|&size| family.fits(size).is_ok())) {
            let query = board(&family, size, seed);
            let ends = [query.start(), query.goal()].map(|end| query.map().terrain(end));
            let (made, is_edge) = (query.map().size(), family.kind() == Kind::Edge);
            assert!(ends == [Terrain::Land; 2] && made.fits_in(size), "{}", family.name());
            assert!(is_edge || (made == size && query.start() != query.goal()), "{}", family.name());
        }
    }
}

fn assert_varied<B: 'static>(families: Vec<Family<B>>, text: fn(&B) -> String) {
    assert_eq!(families.iter().map(Family::name).collect::<HashSet<_>>().len(), families.len());
    for family in families {
        assert!(family.claim().len() <= 75, "{}", family.name());
        let boards: HashSet<String> =
            (0..20).map(|seed| text(&board(&family, Size::square(40), seed))).collect();
        assert!(boards.len() >= 16, "`{}` gave {} boards from 20 seeds", family.name(), boards.len());
    }
}

#[test]
fn names_are_unique_and_seeds_give_different_boards() {
    assert_varied(crate_families(), text);
    assert_varied(sliding_families(), text);
    assert_varied(octile_families(), query_text);
}

fn assert_has_density<B: 'static>(families: Vec<Family<B>>, walls: fn(&B) -> usize) {
    for family in families.into_iter().filter(Family::takes_density) {
        for percent in [0, 30, 100] {
            let mut request = Request::new(Size::square(100));
            request.density = Some(percent as f64 / 100.0);
            let walls = walls(&family.generate(&request, 1, 0).unwrap());
            assert!(walls.abs_diff(percent * 100) < 200, "{walls} walls at {percent}%");
        }
    }
}

#[test]
fn density_is_the_share_of_walls() {
    assert_has_density(crate_families(), |board| board.walls().count());
    assert_has_density(octile_families(), |query| query.map().walls().count());
}

fn assert_longest<P: Puzzle>(puzzle: P, families: Vec<Family<P::Board>>, size: Size, at_least: u64) {
    let longest = answer(&puzzle, &board(&family(families.clone(), "longest"), size, 0)).cost();
    assert!(longest >= Some(at_least), "{longest:?}");
    for other in families {
        assert!(answer(&puzzle, &board(&other, size, 0)).cost() <= longest, "{}", other.name());
    }
}

#[test]
fn longest_is_longest_at_the_contests_sizes() {
    assert_longest(CrateChucking::default(), crate_families(), Size::square(200), 70_000);
    assert_longest(Sliding::default(), sliding_families(), Size::square(50), 1_500_000);
}

/// A line for each family, with the FNV-1a hash of some of its boards.
fn hashes<B: 'static>(puzzle: &str, families: Vec<Family<B>>, text: fn(&B) -> String) -> String {
    let line = |family: Family<B>| {
        let sizes = if puzzle == "tiles" {
            [Size::new(3, 4), Size::square(5)]
        } else {
            [Size::new(29, 37), Size::square(50)]
        };
        let sizes = [family.smallest(), sizes[0], sizes[1]];
        let boards = (0..12).map(|seed| text(&board(&family, sizes[seed as usize % 3], seed)));
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = boards.flat_map(String::into_bytes).fold(0xcbf2_9ce4_8422_2325, mix);
        format!("{puzzle} {} {hash:016x}\n", family.name())
    };
    families.into_iter().map(line).collect()
}

/// A new family adds a line to the file. No line ever changes.
#[test]
fn a_seed_gives_the_same_board_for_ever() {
    let hashes = hashes("crate", crate_families(), text)
        + &hashes("sliding", sliding_families(), text)
        + &hashes("octile", octile_families(), query_text)
        + &hashes("tiles", tile_families(Tiles::default()), |board| format!("{:?}", board.tiles()));
    assert!(hashes.lines().eq(include_str!("golden.txt").lines()), "the boards now hash to:\n{hashes}");
}
