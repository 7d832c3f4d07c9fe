//! Reads and writes `.scen` files.

use std::collections::{HashMap, VecDeque};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::lengths::Lengths;
use super::map_reader::{self, ONLY_2D};
use super::{Map, Octile, Query, map_search};
use crate::text::{Boards, Entry, Input, Location, ReadError, Scanner, quoted, until_error};
use crate::{Cell, Size};

/// Whether the lengths are all 0 shows only across many. So does their precision, as trailing zeros are dropped.
const QUERIES_READ_AHEAD: usize = 16_384;
/// Maps kept for scenarios that go back and forth between a few.
const MAPS_KEPT: usize = 8;

/// The lengths are expected answers only under the usual rules.
pub(super) fn read(input: Input, rules: Octile) -> Boards<Query> {
    let usual_rules = rules.is_usual();
    let (path, scanner) = (input.path().map(Path::to_owned), Scanner::new(input));
    let mut reader = ScenarioReader { scanner, path, rules, maps: VecDeque::new(), queries: 0 };
    let (mut ahead, mut lengths, mut last_map) = (VecDeque::new(), Lengths::default(), PathBuf::new());
    let mut queries_by_map = HashMap::<(u64, Size), u64>::new();
    until_error(move || {
        while ahead.is_empty()
            || (ahead.len() < QUERIES_READ_AHEAD && matches!(ahead.back(), Some(Ok(Some(_)))))
        {
            let query = reader.query().map_err(|error| error.in_board(reader.queries + 1));
            if let Ok(Some(query)) = &query {
                lengths.observe(&query.length);
                *queries_by_map.entry((query.map.digest, query.map.size())).or_default() += 1;
            }
            ahead.push_back(query);
            // Queries keep their maps in memory, so a file of many maps is read less far ahead.
            if reader.maps.len() == MAPS_KEPT {
                break;
            }
        }
        let Some(mut query) = ahead.pop_front().unwrap_or(Ok(None))? else { return Ok(None) };
        query.queries_on_map = queries_by_map[&(query.map.digest, query.map.size())];
        let other_file = (query.map.path.as_os_str() != last_map).then(|| query.map.path.clone());
        other_file.iter().for_each(|path| last_map.clone_from(path));
        Ok(Some(Entry { other_file, bucket: Some(query.bucket), ..lengths.entry(query, usual_rules) }))
    })
}

/// The line of `query`, which names the map's `file`.
pub(super) fn line(Query { map, start, goal, bucket, length, .. }: &Query, file: &Path) -> String {
    let Size { height, width } = map.size();
    let ends = format!("{}\t{}\t{}\t{}", start.column, start.row, goal.column, goal.row);
    format!("{bucket}\t{}\t{width}\t{height}\t{ends}\t{length}\n", file.display())
}

struct ScenarioReader {
    scanner: Scanner,
    path: Option<PathBuf>,
    rules: Octile,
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
            let nothing = self.scanner.error_here("the scenario has no query");
            return if self.queries == 0 { Err(nothing) } else { Ok(None) };
        }
        let (location, line) = (self.scanner.location(), self.scanner.rest_of_line("a line")?);
        let fields = fields(&line, location);
        if line.trim_end().ends_with(".3dmap") {
            return Err(self
                .scanner
                .error(location, format!("this is a 3D scenario (`.3dscen`), {ONLY_2D}")));
        }
        // A map's name may have spaces in it, so the numbers are counted from the end.
        let [bucket, name, .., width, height, start_x, start_y, goal_x, goal_y, length] = &fields[..] else {
            let cause =
                "a query has 9 fields: bucket, map, width, height, start x and y, goal x and y, length";
            return Err(self.scanner.error(location, format!("{cause}; found {}", fields.len())));
        };
        let bucket = self.number(bucket, "bucket")? as u64;
        let size = Size::new(self.number(height, "height")?, self.number(width, "width")?);
        let map = self.map(line[name.offset..width.offset].trim_end(), size, name.location)?;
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
        Ok(Some(Query { map, start, goal, bucket, length: length.text.to_owned(), queries_on_map: 1 }))
    }

    fn version(&mut self) -> Result<(), ReadError> {
        map_reader::refuse_voxels(&mut self.scanner)?;
        if self.scanner.peek_token()?.eq_ignore_ascii_case("type") {
            return Err(self
                .scanner
                .error_here("this is a map: give the `.scen` file that holds its queries"));
        }
        self.scanner.skip_title_before("version")?;
        self.scanner.keyword("version")?;
        self.scanner.skip_blanks()?;
        match (self.scanner.location(), self.scanner.token()?.as_str()) {
            (_, "1" | "1.0") => Ok(()),
            (location, "") => Err(self.scanner.error(location, "expected `1` after `version`")),
            (location, other) => {
                let version = quoted(&format!("version {other}"));
                Err(self.scanner.error(
                    location,
                    format!("this is a {version} scenario, and gridrace reads only `version 1`"),
                ))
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

    /// The first map of `size` in the places where `name` may lie, or else the first of any size.
    fn map(&mut self, name: &str, size: Size, location: Location) -> Result<Arc<Map>, ReadError> {
        if let Some((_, map)) = self.maps.iter().find(|(known, map)| known == name && map.size() == size) {
            return Ok(Arc::clone(map));
        }
        let places = map_search::places(name, self.path.as_deref(), self.rules.map.as_deref());
        let read = |path: &PathBuf| {
            // A map that the user chose may be a pipe, which can be read only once.
            let absolute = std::path::absolute(path).unwrap_or_default();
            if let Some((_, map)) = self.maps.iter().find(|(_, map)| map.path == absolute) {
                return Ok(Arc::clone(map));
            }
            let input = Input::open(path).map_err(|error| {
                let advice = "put it there, or give its file or folder as --map";
                self.scanner.error(location, format!("cannot open the map {path:?}: {error}; {advice}"))
            })?;
            map_reader::read(input, &self.rules).map(Arc::new)
        };
        let mut found = places.iter().filter(|path| path.exists() && !path.is_dir()).map(read);
        let first = found.next().unwrap_or_else(|| read(&places[0]))?;
        let map = if first.size() == size {
            first
        } else {
            found.flatten().find(|map| map.size() == size).unwrap_or(first)
        };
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
