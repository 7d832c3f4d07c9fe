//! Reads a `.map` file.

use std::sync::LazyLock;

use super::{Map, Terrain};
use crate::text::{Input, ReadError, Scanner, quoted};
use crate::{BitGrid, Cell, Size};

const LONGEST_SIDE: usize = 4096;
pub(super) const ONLY_2D: &str =
    "and gridrace reads only the 2D benchmarks: `.scen` files and their `.map` files";

pub(super) fn read(input: Input) -> Result<Map, ReadError> {
    let path = input.path().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    let mut scanner = Scanner::new(input);
    let size = header(&mut scanner)?;
    let (mut blocked, mut water) = (BitGrid::new(size), BitGrid::new(size));
    for row in 0..size.height {
        if scanner.skip_space()?.is_none() {
            let cause = format!("row {} is missing: the header gives {} rows", row + 1, size.height);
            return Err(scanner.error(scanner.location(), cause));
        }
        if let Some((letters, ending)) = scanner.line_of_width(size.width)?
            && pack(&letters[..size.width], blocked.row_mut(row), water.row_mut(row))
        {
            scanner.end_line(size.width + ending);
            continue;
        }
        for column in 0..size.width {
            let cause = match scanner.skip_blanks()? {
                Some(letter) if let Some(terrain) = u8::try_from(letter).ok().and_then(terrain_of) => {
                    blocked.set(Cell::new(row, column), terrain == Terrain::Blocked);
                    water.set(Cell::new(row, column), terrain == Terrain::Water);
                    scanner.advance(1, 1);
                    continue;
                }
                Some(other) => {
                    format!("unknown letter {}: a map is made of `.GSE@OTW`", quoted(&other.to_string()))
                }
                None => format!(
                    "row {} ends after {column} of the {} letters that the header gives",
                    row + 1,
                    size.width
                ),
            };
            return Err(scanner.error(scanner.location(), cause));
        }
        if scanner.skip_blanks()?.is_some() {
            let cause =
                format!("row {} is longer than the {} letters that the header gives", row + 1, size.width);
            return Err(scanner.error(scanner.location(), cause));
        }
    }
    if scanner.skip_space()?.is_some() {
        return Err(scanner
            .error(scanner.location(), format!("more rows than the {} that the header gives", size.height)));
    }
    let mut map = Map::new(blocked, water);
    map.path = path.unwrap_or_default();
    Ok(map)
}

fn terrain_of(letter: u8) -> Option<Terrain> {
    match letter.to_ascii_uppercase() {
        b'.' | b'G' | b'S' | b'E' => Some(Terrain::Land),
        b'W' => Some(Terrain::Water),
        b'@' | b'O' | b'T' => Some(Terrain::Blocked),
        _ => None,
    }
}

/// Packs a row into bits, and says whether it was nothing but a map's letters.
fn pack(letters: &[u8], blocked: &mut [u64], water: &mut [u64]) -> bool {
    // A table has no branch to mispredict on a map of noise.
    static TERRAIN: LazyLock<[Option<Terrain>; 256]> =
        LazyLock::new(|| std::array::from_fn(|letter| terrain_of(letter as u8)));
    let (table, mut is_clean) = (&*TERRAIN, true);
    for (chunk, words) in letters.chunks(64).zip(blocked.iter_mut().zip(water)) {
        let (mut blocked, mut water) = (0, 0);
        for terrain in chunk.iter().rev().map(|&letter| table[usize::from(letter)]) {
            blocked = blocked << 1 | u64::from(terrain == Some(Terrain::Blocked));
            water = water << 1 | u64::from(terrain == Some(Terrain::Water));
            is_clean &= terrain.is_some();
        }
        (*words.0, *words.1) = (blocked, water);
    }
    is_clean
}

/// Fails if the file is one of the benchmarks' voxel maps.
pub(super) fn refuse_voxels(scanner: &mut Scanner) -> Result<(), ReadError> {
    scanner.skip_space()?;
    if scanner.peek_token()?.eq_ignore_ascii_case("voxel") {
        return Err(
            scanner.error(scanner.location(), format!("this is a 3D voxel map (`.3dmap`), {ONLY_2D}"))
        );
    }
    Ok(())
}

fn header(scanner: &mut Scanner) -> Result<Size, ReadError> {
    refuse_voxels(scanner)?;
    scanner.skip_title_before("type")?;
    scanner.keyword("type")?;
    scanner.keyword("octile")?;
    let mut side = |name: &str| {
        scanner.keyword(name)?;
        scanner.skip_space()?;
        let (location, token) = (scanner.location(), scanner.token()?);
        token.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side)).ok_or_else(|| {
            scanner.error(
                location,
                format!("the {name} must be from 1 to the limit of {LONGEST_SIDE}, not {}", quoted(&token)),
            )
        })
    };
    let size = Size::new(side("height")?, side("width")?);
    scanner.keyword("map")?;
    Ok(size)
}
