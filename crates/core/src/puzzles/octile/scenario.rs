//! Reads and writes `.scen` files.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Map, Octile, Query, map_reader};
use crate::text::{Boards, Entry, Input, Location, Published, ReadError, Scanner, quoted, until_error};
use crate::{Cell, Cost, Size};

/// Trailing zeros are dropped from lengths, so their precision shows only across many of them.
const QUERIES_READ_AHEAD: usize = 16_384;
/// Maps kept for scenarios that go back and forth between a few.
const MAPS_KEPT: usize = 8;

pub(super) fn read(input: Input, map: Option<PathBuf>) -> Boards<Query> {
    let folder = input.path().and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
    let mut reader =
        ScenarioReader { scanner: Scanner::new(input), folder, map, maps: VecDeque::new(), queries: 0 };
    let mut ahead = VecDeque::new();
    let mut precision = Precision::default();
    until_error(move || {
        while ahead.is_empty()
            || (ahead.len() < QUERIES_READ_AHEAD && matches!(ahead.back(), Some(Ok(Some(_)))))
        {
            let query = reader.query().map_err(|error| error.in_board(reader.queries + 1));
            if let Ok(Some(query)) = &query {
                precision.observe(&query.length);
            }
            ahead.push_back(query);
            if reader.maps.len() == MAPS_KEPT {
                break;
            }
        }
        let query = ahead.pop_front().unwrap_or(Ok(None))?;
        Ok(query.map(|query| Entry { published: Some(precision.published(&query)), board: query }))
    })
}

pub(super) fn write(query: &Query, out: &mut dyn Write) -> io::Result<()> {
    let Query { map, start, goal, bucket, length } = query;
    let Size { height, width } = map.size();
    let ends = format!("{}\t{}\t{}\t{}", start.column, start.row, goal.column, goal.row);
    writeln!(out, "{bucket}\t{}\t{width}\t{height}\t{ends}\t{length}", map.path.display())
}

struct ScenarioReader {
    scanner: Scanner,
    folder: PathBuf,
    map: Option<PathBuf>,
    /// By the name that the scenario gives them.
    maps: VecDeque<(String, Arc<Map>)>,
    queries: u64,
}

struct Field<'a> {
    text: &'a str,
    offset: usize,
    location: Location,
}

impl ScenarioReader {
    fn query(&mut self) -> Result<Option<Query>, ReadError> {
        if self.queries == 0 {
            self.version()?;
        }
        if self.scanner.skip_space()?.is_none() {
            let nothing = self.scanner.error(self.scanner.location(), "the scenario has no query");
            return if self.queries == 0 { Err(nothing) } else { Ok(None) };
        }
        let (location, line) = (self.scanner.location(), self.scanner.rest_of_line("a line")?);
        let fields = fields(&line, location);
        // A map's name may have spaces in it, so the numbers are counted from the end.
        let [bucket, name, .., width, height, start_x, start_y, goal_x, goal_y, length] = &fields[..] else {
            let cause =
                "a query has 9 fields: bucket, map, width, height, start x and y, goal x and y, length";
            return Err(self.scanner.error(location, format!("{cause}; found {}", fields.len())));
        };
        let bucket = self.number(bucket, "bucket")? as u64;
        let size = Size::new(self.number(height, "height")?, self.number(width, "width")?);
        let map = self.map(line[name.offset..width.offset].trim_end(), name.location)?;
        if size != map.size() {
            let sides = |size: Size| format!("{} wide and {} high", size.width, size.height);
            let cause = format!(
                "the query's map is {}, but {} is {}",
                sides(size),
                map.path.display(),
                sides(map.size())
            );
            return Err(self.scanner.error(width.location, cause));
        }
        let (start, goal) =
            (self.endpoint(start_x, start_y, "start", size)?, self.endpoint(goal_x, goal_y, "goal", size)?);
        if !length.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
            || length.text.parse::<f64>().is_err()
        {
            let cause = format!("expected the length as a decimal number, found {}", quoted(length.text));
            return Err(self.scanner.error(length.location, cause));
        }
        self.queries += 1;
        Ok(Some(Query { map, start, goal, bucket, length: length.text.to_owned() }))
    }

    fn version(&mut self) -> Result<(), ReadError> {
        self.scanner.skip_space()?;
        if self.scanner.peek_token()?.eq_ignore_ascii_case("type") {
            return Err(self.scanner.error(
                self.scanner.location(),
                "this is a map: give the `.scen` file that holds its queries",
            ));
        }
        self.scanner.skip_title_before("version")?;
        self.scanner.keyword("version")?;
        self.scanner.skip_blanks()?;
        match (self.scanner.location(), self.scanner.token()?.as_str()) {
            (_, "1" | "1.0") => Ok(()),
            (location, other) => {
                Err(self.scanner.error(location, format!("expected version 1, found {}", quoted(other))))
            }
        }
    }

    fn number(&self, field: &Field<'_>, name: &str) -> Result<usize, ReadError> {
        field.text.parse().map_err(|_| {
            self.scanner.error(
                field.location,
                format!("expected the {name} as a whole number, found {}", quoted(field.text)),
            )
        })
    }

    fn endpoint(&self, x: &Field<'_>, y: &Field<'_>, name: &str, size: Size) -> Result<Cell, ReadError> {
        let cell = Cell::new(self.number(y, &format!("{name} y"))?, self.number(x, &format!("{name} x"))?);
        if size.contains(cell) {
            return Ok(cell);
        }
        let cause = format!(
            "the {name} at x {}, y {} is off the map, which is {} wide and {} high",
            x.text, y.text, size.width, size.height
        );
        Err(self.scanner.error(if cell.column >= size.width { x.location } else { y.location }, cause))
    }

    /// Published scenarios name folders that do not exist, so a map is first looked for beside its scenario.
    fn map(&mut self, name: &str, location: Location) -> Result<Arc<Map>, ReadError> {
        let name = if self.map.is_some() { "" } else { name };
        if let Some((_, map)) = self.maps.iter().find(|(known, _)| known == name) {
            return Ok(Arc::clone(map));
        }
        let beside = self.folder.join(name.rsplit(['/', '\\']).next().unwrap_or(name));
        let as_named = Some(self.folder.join(name)).filter(|path| !beside.exists() && path.is_file());
        let path = self.map.clone().or(as_named).unwrap_or(beside);
        let input = Input::open(&path).map_err(|error| {
            self.scanner.error(
                location,
                format!("cannot open the map {path:?}: {error}; put it there, or give --map"),
            )
        })?;
        let map = Arc::new(map_reader::read(input)?);
        self.maps.truncate(MAPS_KEPT - 1);
        self.maps.push_front((name.to_owned(), Arc::clone(&map)));
        Ok(map)
    }
}

fn fields(line: &str, first: Location) -> Vec<Field<'_>> {
    let (mut offset, mut location) = (0, first);
    let pieces = line.split([' ', '\t']).map(|text| {
        let field = Field { text, offset, location };
        offset += text.len() + 1;
        location.column += text.chars().count() as u64 + 1;
        field
    });
    pieces.filter(|field| !field.text.is_empty()).collect()
}

/// The most decimals and significant digits that a file's lengths show.
#[derive(Default)]
struct Precision {
    decimals: usize,
    digits: usize,
}

impl Precision {
    fn observe(&mut self, length: &str) {
        self.decimals = self.decimals.max(length.split_once('.').map_or(0, |(_, decimals)| decimals.len()));
        self.digits = self.digits.max(length.trim_start_matches(['0', '.']).replace('.', "").len());
    }

    /// Allows half a unit of the last digit, and 1e-7 of the length for the rounded square roots of 2 that
    /// the published lengths were computed with. No file is rounded to fewer than 2 decimals or 6 digits.
    fn published(&self, query: &Query) -> Published {
        let length: f64 = query.length.parse().unwrap_or_default();
        if length == 0.0 && query.start != query.goal {
            return Published::new(format!("{} (unreachable)", query.length), None);
        }
        let sixth_digit = if self.digits <= 6 { 10f64.powf(length.log10().floor() - 5.0) } else { 0.0 };
        let unit = 0.1f64.powi(self.decimals.max(2) as i32).max(sixth_digit);
        let slack = unit / 2.0 + length * 1e-7;
        let cost = |length: f64| length * Octile::STRAIGHT as f64;
        Published::new(
            &query.length,
            Some(cost(length - slack).ceil() as Cost..=cost(length + slack) as Cost),
        )
    }
}
