//! Reads a `.map` file.

use super::{Ground, Legend, Map, Octile};
use crate::Size;
use crate::text::{Input, ReadError, Scanner, quoted};

const LONGEST_SIDE: usize = Octile::LONGEST_SIDE;
/// Starts the line after the rows, with which a map may give its own letters their costs.
pub(super) const OWN_LEGEND: &str = "terrain";
pub(super) const ONLY_2D: &str =
    "and gridrace reads only the 2D benchmarks: `.scen` files and their `.map` files";

pub(super) fn read(input: Input, rules: &Octile) -> Result<Map, ReadError> {
    let path = input.path().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    let mut scanner = Scanner::new(input);
    let (start, size) = (scanner.location(), header(&mut scanner)?);
    let mut rows = Rows::new(&rules.legend, size);
    let own = rows.read(&mut scanner, size).and_then(|()| own_legend(&mut scanner, size));
    // The user's costs go before the map's.
    let with = |legend: Legend, (letter, ground): (u8, Ground)| legend.with(letter, ground.cost());
    let legend = rules.legend.named().fold(own.clone().unwrap_or_default(), with);
    if let Some((_, error)) = rows.unknown.into_iter().find(|&(letter, _)| legend.ground(letter).is_none()) {
        return Err(error);
    }
    own?;
    let grounds: [Ground; 256] =
        std::array::from_fn(|letter| legend.ground(letter as u8).unwrap_or(Ground::Blocked));
    let mut map =
        Map::from_fn(size, |cell| grounds[usize::from(rows.letters[cell.row * size.width + cell.column])]);
    rules.check_costs(&map).map_err(|why| scanner.error(start, why))?;
    map.path = path.unwrap_or_default();
    Ok(map)
}

struct Rows {
    letters: Vec<u8>,
    /// Whether each byte has a meaning, or is among the `unknown`.
    is_familiar: [bool; 256],
    /// Each letter that has no meaning yet, with the error for its first cell.
    unknown: Vec<(u8, ReadError)>,
}

impl Rows {
    fn new(legend: &Legend, size: Size) -> Self {
        let is_familiar = std::array::from_fn(|letter| legend.ground(letter as u8).is_some());
        Self { letters: Vec::with_capacity(size.area()), is_familiar, unknown: Vec::new() }
    }

    fn read(&mut self, scanner: &mut Scanner, Size { height, width }: Size) -> Result<(), ReadError> {
        for row in 1..=height {
            if scanner.skip_space()?.is_none() {
                let cause = format!("row {row} is missing: the header gives {height} rows");
                return Err(scanner.error_here(cause));
            }
            if let Some((line, ending)) = scanner.line_of_width(width)?
                && line[..width].iter().all(|&letter| self.is_familiar[usize::from(letter)])
            {
                self.letters.extend(&line[..width]);
                scanner.end_line(width + ending);
                continue;
            }
            for column in 0..width {
                let Some(letter) = scanner.skip_blanks()? else {
                    let cause =
                        format!("row {row} ends after {column} of the {width} letters that the header gives");
                    return Err(scanner.error_here(cause));
                };
                self.take(scanner, letter)?;
            }
            if scanner.skip_blanks()?.is_some() {
                let cause = format!("row {row} is longer than the {width} letters that the header gives");
                return Err(scanner.error_here(cause));
            }
        }
        Ok(())
    }

    fn take(&mut self, scanner: &mut Scanner, letter: char) -> Result<(), ReadError> {
        let cause = || format!("unknown letter {}: a map is made of `.GSE@OTW`", quoted(&letter.to_string()));
        if !letter.is_ascii_graphic() {
            return Err(scanner.error_here(cause() + ", and the ASCII letters that --terrain names"));
        }
        if !std::mem::replace(&mut self.is_familiar[letter as usize], true) {
            let cause = format!(
                "{}; give this one its cost, as in --terrain '{letter}=2' or '{letter}=blocked'",
                cause()
            );
            self.unknown.push((letter as u8, scanner.error_here(cause)));
        }
        self.letters.push(letter as u8);
        scanner.advance(1, 1);
        Ok(())
    }
}

/// Reads what follows the rows.
fn own_legend(scanner: &mut Scanner, size: Size) -> Result<Legend, ReadError> {
    let mut legend = Legend::default();
    if scanner.skip_space()?.is_some()
        && scanner.peek_token().is_ok_and(|own| own.eq_ignore_ascii_case(OWN_LEGEND))
    {
        scanner.keyword(OWN_LEGEND)?;
        let (location, line) = (scanner.location(), scanner.rest_of_line("a line")?);
        legend = line.parse().map_err(|why: String| scanner.error(location, why))?;
    }
    if scanner.skip_space()?.is_some() {
        let cause = format!("more rows than the {} that the header gives", size.height);
        return Err(scanner.error_here(cause));
    }
    Ok(legend)
}

/// Fails if the file is one of the benchmarks' voxel maps.
pub(super) fn refuse_voxels(scanner: &mut Scanner) -> Result<(), ReadError> {
    scanner.skip_space()?;
    if scanner.peek_token()?.eq_ignore_ascii_case("voxel") {
        return Err(scanner.error_here(format!("this is a 3D voxel map (`.3dmap`), {ONLY_2D}")));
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
        if scanner.skip_space()?.is_none() {
            return Err(scanner.error_here(format!("the file ends before the header gives the {name}")));
        }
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
