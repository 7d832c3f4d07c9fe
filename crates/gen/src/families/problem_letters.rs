//! Puts a problem's letters on a wall layout. What they mean is not known, so each goes where any might matter.

use gridrace_core::problem::{InputFormat, Letters};
use gridrace_core::{BitGrid, Cell, Direction, Sketch};

use crate::Random;
use crate::walks::exits;

/// The kinds of place for a letter.
#[derive(Clone, Copy)]
enum Place {
    Floor,
    /// On a shortest walk, first where it is one cell wide.
    OnWalk,
    DeadEnd,
    BesideAnEnd,
    /// In place of a wall, as a door is.
    Wall,
}

const PLACES: [Place; 5] = [Place::Floor, Place::OnWalk, Place::DeadEnd, Place::BesideAnEnd, Place::Wall];

pub(super) struct Lettering<'a> {
    format: &'a InputFormat,
    letters: &'a Letters,
    walls: BitGrid,
    ends: [Cell; 2],
    walk: Vec<Cell>,
    may_replace_walls: bool,
    /// The cells of each [`Place`] that have not been tried.
    places: [Vec<Cell>; 5],
    /// The cells that have a letter, or must stay floor.
    taken: BitGrid,
    marks: Vec<(Cell, u8)>,
}

impl<'a> Lettering<'a> {
    /// The format must [have room](InputFormat::has_room) on `walls`. `walk` joins the `ends`, if anything does.
    pub(super) fn new(
        format: &'a InputFormat,
        letters: &'a Letters,
        walls: BitGrid,
        ends: [Cell; 2],
        walk: Vec<Cell>,
        may_replace_walls: bool,
    ) -> Self {
        let (taken, places, marks) = (BitGrid::new(walls.size()), Default::default(), Vec::new());
        Self { format, letters, walls, ends, walk, may_replace_walls, places, taken, marks }
    }

    pub(super) fn finish(mut self, random: &mut Random) -> Sketch {
        let (format, letters, size) = (self.format, self.letters, self.walls.size());
        self.find_places(random);
        if letters.has_open_corners {
            format.corner_ends(size).into_iter().flatten().for_each(|corner| self.taken.set(corner, true));
        }
        for (letter, end) in letters.ends.into_iter().zip(self.ends) {
            if let Some(letter) = letter.filter(|&letter| !self.put(end, letter)) {
                self.put_required(letter, Place::Floor);
            }
        }
        self.put_others(random);
        let mut sketch = Sketch::new(if letters.wall.is_some() { self.walls } else { BitGrid::new(size) });
        // In this order each mark is added at the end.
        self.marks.sort_unstable();
        self.marks.into_iter().for_each(|(cell, letter)| sketch.mark(cell, letter));
        sketch
    }

    fn find_places(&mut self, random: &mut Random) {
        let walls = &self.walls;
        let around = |cell: Cell| Direction::ALL.map(|direction| cell.step(direction));
        let (floor, blocked): (Vec<_>, _) = walls.size().cells().partition(|&cell| walls.is_clear(cell));
        let dead_ends = floor.iter().copied().filter(|&cell| exits(walls, cell).count() == 1).collect();
        let beside = self.ends.into_iter().flat_map(around).filter(|&cell| walls.is_clear(cell)).collect();
        self.places = [floor, std::mem::take(&mut self.walk), dead_ends, beside, blocked];
        self.places.iter_mut().for_each(|cells| random.shuffle(cells));
        self.places[Place::OnWalk as usize].sort_by_key(|&cell| exits(walls, cell).count() <= 2);
    }

    fn put_others(&mut self, random: &mut Random) {
        let letters = self.letters;
        let mut others = letters.others.clone();
        random.shuffle(&mut others);
        let kinds = PLACES.len() - usize::from(!self.may_replace_walls);
        let favourites = Vec::from_iter(
            others
                .iter()
                .map(|_| if random.chance(0.35) { Place::Floor } else { PLACES[random.below(kinds)] }),
        );
        for ((letter, range), &place) in others.iter().zip(&favourites) {
            (0..*range.start()).for_each(|_| self.put_required(*letter, place));
        }
        let mut spare = Vec::from_iter(others.iter().map(|(_, range)| range.end() - range.start()));
        // With no wall letter, the highest letter stands in for walls, as it is often the largest weight.
        if letters.wall.is_none()
            && let Some(last) = (0..others.len()).max_by_key(|&other| others[other].0)
        {
            while spare[last] > 0 && self.put_at(Place::Wall, others[last].0) {
                spare[last] -= 1;
            }
        }
        let room = self.places[Place::Floor as usize].len();
        let is_dense = random.chance(if letters.wall.is_some() { 0.25 } else { 0.7 });
        for (((letter, _), spare), favourite) in others.iter().zip(spare).zip(favourites) {
            let (most, share) = (spare.min(room), room / (others.len() + 1));
            let count = match random.below(12) {
                _ if is_dense => random.within(share / 2..=share * 3 / 2),
                0..2 => 0,
                2..7 => random.within(1..=3),
                7..10 => random.within(1..=most.min(share)),
                10 => random.within(0..=most),
                _ => most,
            };
            for _ in 0..count.min(most) {
                let place = if random.chance(0.6) { favourite } else { PLACES[random.below(kinds)] };
                let _ = !is_dense && self.put_at(place, *letter) || self.put_at(Place::Floor, *letter);
            }
        }
    }

    fn put_required(&mut self, letter: u8, favourite: Place) {
        let _ = [favourite, Place::Floor, Place::Wall].into_iter().any(|place| self.put_at(place, letter));
    }

    /// Says whether any such place was left.
    fn put_at(&mut self, place: Place, letter: u8) -> bool {
        while let Some(cell) = self.places[place as usize].pop() {
            if self.put(cell, letter) {
                return true;
            }
        }
        false
    }

    /// Says whether `cell` was free.
    fn put(&mut self, cell: Cell, letter: u8) -> bool {
        let is_free = self.taken.is_clear(cell);
        if is_free {
            self.taken.set(cell, true);
            self.marks.push((cell, letter));
        }
        is_free
    }
}
