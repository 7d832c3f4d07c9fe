//! Boards of the sliding-tile puzzle: families, edits and every small board.

use gridrace_core::puzzles::tiles::{SHORTEST_SIDE, TileBoard, Tiles};
use gridrace_core::{Direction, Size};

use crate::{Editor, Enumeration, Family, Random, Request};

/// What `walk` takes when the user gives no length.
const USUAL_WALK: u32 = 30;
/// Shrinking tries so many boards of each smaller size.
const SMALLER_BOARDS: u64 = 24;

/// The families for the goal of `rules`. Their boards can be solved, unless the request is for ones that cannot.
pub fn tile_families(rules: Tiles) -> Vec<Family<TileBoard>> {
    let uniform = move |request: &Request, random: &mut Random| {
        with_solvable(rules, shuffled(request.size, random), !request.is_unsolvable)
    };
    let walk = move |request: &Request, random: &mut Random| {
        let length = request.walk_length.unwrap_or(USUAL_WALK);
        with_solvable(rules, walked(rules.goal(request.size), length, random), !request.is_unsolvable)
    };
    let (smallest, claim) =
        (Size::square(SHORTEST_SIDE), "The end of a random walk from the goal, of 30 moves or --walk-length");
    vec![
        Family::new("uniform", "Every arrangement that can be solved is equally likely", smallest, uniform),
        Family::new("walk", claim, smallest, walk).with_walk_length(),
    ]
}

/// Every arrangement of the tiles, of which half can be solved.
pub fn tile_enumeration() -> Enumeration<TileBoard> {
    let count = |size: Size| match size.height.min(size.width) {
        ..SHORTEST_SIDE => Some(0),
        _ => TileBoard::check_size(size).ok().and((1..=size.area() as u64).try_fold(1, u64::checked_mul)),
    };
    Enumeration::new(count, |size, mut number| {
        let mut tiles: Vec<u8> = (0..size.area() as u8).collect();
        for cell in 0..tiles.len() {
            let choices = (tiles.len() - cell) as u64;
            tiles.swap(cell, cell + (number % choices) as usize);
            number /= choices;
        }
        board(size, &tiles)
    })
}

/// Edits that keep a board solvable, or unsolvable. A simpler board is smaller, or has its tiles nearer to home.
#[derive(Clone, Copy, Debug)]
pub struct TileEditor(pub Tiles);

impl Editor<TileBoard> for TileEditor {
    fn simpler<'a>(&'a self, own: &'a TileBoard) -> Box<dyn Iterator<Item = TileBoard> + 'a> {
        let (Self(rules), size) = (*self, own.size());
        let mut sizes: Vec<Size> = size.sizes_within().collect();
        sizes.retain(|&smaller| smaller != size && TileBoard::check_size(smaller).is_ok());
        sizes.sort_by_key(|smaller| smaller.area());
        // Taking a row away changes every path, so a fresh board is as likely to keep a fault as a cut one.
        let smaller = sizes.into_iter().flat_map(move |size| {
            (0..SMALLER_BOARDS).map(move |index| {
                let random = &mut Random::for_item(0, "smaller tiles", index);
                let near = walked(rules.goal(size), 2 * index as u32, random);
                with_solvable(
                    rules,
                    if size.area() <= 9 && index % 2 == 1 { shuffled(size, random) } else { near },
                    rules.is_solvable(own),
                )
            })
        });
        let (cells, goal) = (size.area(), rules.goal(size));
        let homeward = (0..cells * cells).filter_map(move |pair| {
            let (home, third) = (pair / cells, pair % cells);
            let away = own.tiles().iter().position(|&tile| tile == goal.tiles()[home])?;
            rotated(own, [away, home, third])
        });
        let slid = Direction::ALL.into_iter().filter_map(|way| {
            let mut next = *own;
            next.slide(way).map(|_| next)
        });
        let nearer = homeward.chain(slid).filter(move |next| rules.manhattan(next) < rules.manhattan(own));
        Box::new(smaller.chain(nearer))
    }

    fn mutate(&self, own: &TileBoard, random: &mut Random) -> Option<TileBoard> {
        if random.chance(0.5) {
            return Some(walked(*own, random.within(1..=4) as u32, random));
        }
        rotated(own, [(); 3].map(|()| random.below(own.tiles().len())))
    }
}

fn board(size: Size, tiles: &[u8]) -> TileBoard {
    TileBoard::new(size, tiles).expect("the size is within the limits, and each tile is there once")
}

fn shuffled(size: Size, random: &mut Random) -> TileBoard {
    let mut tiles: Vec<u8> = (0..size.area() as u8).collect();
    random.shuffle(&mut tiles);
    board(size, &tiles)
}

/// No move undoes the one before it.
fn walked(mut board: TileBoard, length: u32, random: &mut Random) -> TileBoard {
    let (mut back, mut moves) = (None, 0);
    while moves < length {
        let way = Direction::ALL[random.below(4)];
        if Some(way) != back && board.slide(way).is_some() {
            (back, moves) = (Some(way.opposite()), moves + 1);
        }
    }
    board
}

/// Swapping two tiles pairs each solvable board with an unsolvable one.
fn with_solvable(rules: Tiles, own: TileBoard, is_solvable: bool) -> TileBoard {
    let swap = |&tile: &u8| if matches!(tile, 1 | 2) { 3 - tile } else { tile };
    let swapped = || board(own.size(), &own.tiles().iter().map(swap).collect::<Vec<_>>());
    if rules.is_solvable(&own) == is_solvable { own } else { swapped() }
}

/// Takes the tile on each of `cells` to the next, if they are three different tiles. That keeps the parity.
fn rotated(own: &TileBoard, cells @ [first, second, third]: [usize; 3]) -> Option<TileBoard> {
    let mut tiles = own.tiles().to_vec();
    let are_tiles =
        first != second && second != third && third != first && cells.iter().all(|&cell| tiles[cell] != 0);
    tiles.swap(first, second);
    tiles.swap(first, third);
    are_tiles.then(|| board(own.size(), &tiles))
}
