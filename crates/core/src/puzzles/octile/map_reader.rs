//! Reads a `.map` file.

use super::Map;
use crate::text::{Input, ReadError, Scanner, quoted};
use crate::{BitGrid, Cell, Size};

const LONGEST_SIDE: usize = 4096;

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
        for column in 0..size.width {
            let cause = match scanner.skip_blanks()?.map(|letter| letter.to_ascii_uppercase()) {
                Some(letter @ ('.' | 'G' | 'S' | '@' | 'O' | 'T' | 'W')) => {
                    blocked.set(Cell::new(row, column), matches!(letter, '@' | 'O' | 'T'));
                    water.set(Cell::new(row, column), letter == 'W');
                    scanner.advance(1, 1);
                    continue;
                }
                Some(other) => {
                    format!("unknown letter {}: a map is made of `.GS@OTW`", quoted(&other.to_string()))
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

fn header(scanner: &mut Scanner) -> Result<Size, ReadError> {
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
