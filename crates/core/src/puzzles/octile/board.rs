//! A map, and a query on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::space::LegalSteps;
use crate::{BitGrid, Cell, Size};

/// What a cell of a map is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Terrain {
    /// `.`, `G`, `S` or `E`: passable.
    Land,
    /// `W`: passable, but never to or from land.
    Water,
    /// `@`, `O`, `T`, or off the map.
    Blocked,
}

/// A parsed `.map` file, which all its queries share.
#[derive(Debug)]
pub struct Map {
    pub(super) path: PathBuf,
    blocked: BitGrid,
    water: BitGrid,
    pub(super) legal_steps: Arc<LegalSteps>,
    /// A hash of the cells.
    pub(super) digest: u64,
}

impl Map {
    /// A map that is land wherever it is neither `blocked` nor `water`. It has no file.
    ///
    /// # Panics
    /// If the two grids differ in size.
    pub fn new(blocked: BitGrid, water: BitGrid) -> Self {
        assert_eq!(blocked.size(), water.size());
        let mut cells = Xxh3::new();
        let rows = (0..blocked.size().height).flat_map(|row| [blocked.row(row), water.row(row)]);
        rows.flatten().for_each(|word| cells.update(&word.to_le_bytes()));
        let legal_steps = Arc::new(LegalSteps::new(&blocked, &water));
        Self { path: PathBuf::new(), blocked, water, legal_steps, digest: cells.digest() }
    }

    /// The file that it was read from, unless it was made by [`new`](Self::new).
    pub fn file(&self) -> Option<&Path> {
        Some(self.path.as_path()).filter(|path| !path.as_os_str().is_empty())
    }

    /// The height and width.
    #[inline]
    pub fn size(&self) -> Size {
        self.blocked.size()
    }

    /// The cells that cannot be entered at all.
    #[inline]
    pub fn walls(&self) -> &BitGrid {
        &self.blocked
    }

    /// For each cell in reading order, a bit for each of [`Step::ALL`](super::Step::ALL) that is legal from it. The
    /// way back is then legal too.
    #[inline]
    pub fn legal_steps(&self) -> &[u8] {
        &self.legal_steps.steps
    }

    /// What `cell` is.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Terrain {
        match (self.blocked.is_clear(cell), self.water.is_clear(cell)) {
            (false, _) => Terrain::Blocked,
            (true, false) => Terrain::Water,
            (true, true) => Terrain::Land,
        }
    }

    /// The map as a `.map` file, in the letters that every reader knows.
    pub fn text(&self) -> String {
        let Size { height, width } = self.size();
        let letter = move |row, column| match self.terrain(Cell::new(row, column)) {
            Terrain::Land => '.',
            Terrain::Water => 'W',
            Terrain::Blocked => '@',
        };
        let rows =
            (0..height).flat_map(|row| (0..width).map(move |column| letter(row, column)).chain(['\n']));
        format!("type octile\nheight {height}\nwidth {width}\nmap\n{}", rows.collect::<String>())
    }
}

/// One line of a scenario: a map and two cells on it.
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) map: Arc<Map>,
    pub(super) start: Cell,
    pub(super) goal: Cell,
    pub(super) bucket: u64,
    /// The optimal length, as the file spells it.
    pub(super) length: String,
    pub(super) queries_on_map: u64,
}

impl Query {
    /// A query with no published length, unless an endpoint is off the map.
    pub fn new(map: Arc<Map>, start: Cell, goal: Cell) -> Option<Self> {
        let is_on_map = map.size().contains(start) && map.size().contains(goal);
        is_on_map.then(|| Self { map, start, goal, bucket: 0, length: "0".to_owned(), queries_on_map: 1 })
    }

    /// Another query on the same map, with no published length, unless an endpoint is off the map.
    pub fn with_ends(&self, start: Cell, goal: Cell) -> Option<Self> {
        Some(Self { queries_on_map: self.queries_on_map, ..Self::new(Arc::clone(&self.map), start, goal)? })
    }

    /// The map.
    #[inline]
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// How many queries its scenario is known to have on this map. It counts this one, those before it, and the
    /// thousands that the reader has looked ahead.
    #[doc(hidden)]
    pub fn queries_on_map(&self) -> u64 {
        self.queries_on_map
    }

    /// Where the path begins.
    #[inline]
    pub fn start(&self) -> Cell {
        self.start
    }

    pub(super) fn has_blocked_end(&self) -> bool {
        [self.start, self.goal].into_iter().any(|end| self.map.terrain(end) == Terrain::Blocked)
    }

    /// Where the path ends.
    #[inline]
    pub fn goal(&self) -> Cell {
        self.goal
    }
}
