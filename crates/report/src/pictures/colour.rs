//! Colours, for pages and for terminals. An engine's follows from its name, so it is the same in every picture.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{Color, RgbColor};
use derive_more::Display;
use gridrace_harness::{Scene, Trace};

/// `0xRRGGBB`. It prints as CSS.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
#[display("#{_0:06x}")]
pub(crate) struct Colour(pub u32);

impl Colour {
    const BLACK: Self = Self(0x000000);
    pub(crate) const WHITE: Self = Self(0xffffff);
    pub(crate) const INK: Self = Self(0x1f2530);
    /// For text that matters less.
    pub(crate) const FAINT: Self = Self(0x5c6573);
    pub(crate) const RULE: Self = Self(0xcfd4dc);
    pub(crate) const GRID: Self = Self(0xe7eaee);
    pub(crate) const WALL: Self = Self(0x454d5a);
    /// Costly ground is shaded with it.
    pub(crate) const EARTH: Self = Self(0x7a5a2e);

    /// Shade `band` of `bands`, from pale to dark, so that order can be read without telling hues apart.
    pub(crate) fn shade(self, band: usize, bands: usize) -> Self {
        const PURE_AT: f64 = 0.78;
        let share = band as f64 / (bands - 1) as f64;
        self.mixed(if share < PURE_AT { Self::WHITE } else { Self::BLACK }, (share - PURE_AT).abs())
    }

    /// Black or white, whichever is easier to read on this.
    pub(crate) fn ink(self) -> Self {
        let [red, green, blue] = self.channels().map(f64::from);
        if 0.3 * red + 0.59 * green + 0.11 * blue > 128.0 { Self::BLACK } else { Self::WHITE }
    }

    fn mixed(self, other: Self, share: f64) -> Self {
        let pairs = self.channels().into_iter().zip(other.channels());
        let mixed = pairs.map(|(own, other)| f64::from(own) * (1.0 - share) + f64::from(other) * share);
        Self(mixed.fold(0, |colour, channel| colour << 8 | channel.round() as u32))
    }

    fn channels(self) -> [u8; 3] {
        let [_, channels @ ..] = self.0.to_be_bytes();
        channels
    }
}

impl From<Colour> for Color {
    fn from(colour: Colour) -> Self {
        let [red, green, blue] = colour.channels();
        Self::Rgb(RgbColor(red, green, blue))
    }
}

/// Okabe and Ito's colours, and six of Paul Tol's, which colour-blind readers can tell apart.
const BUILT_IN: [(&str, u32); 13] = [
    ("bitboard", 0xd55e00),
    ("astar", 0x0072b2),
    ("dijkstra", 0x009e73),
    ("bucket", 0xe69f00),
    ("bidirectional", 0xcc79a7),
    ("zero-one", 0x56b4e9),
    ("literal", 0x808080),
    ("jps", 0x44aa99),
    ("subgoals", 0xcc6677),
    ("transit", 0x661100),
    ("hubs", 0x6699cc),
    ("idastar", 0x997700),
    ("fifteen", 0xcc3311),
];
/// For all other engines. Most are from Paul Tol's muted scheme, which is made for the same readers.
const SPARE: [u32; 6] = [0x332288, 0x882255, 0x999933, 0x222222, 0xaa4499, 0x117733];

/// The engines of one picture or report, each with an index that no other has.
pub(crate) struct Palette(BTreeMap<String, usize>);

impl Palette {
    /// A name that is not built in picks a spare index by its hash, or the next if that is taken.
    pub(crate) fn new<'a>(engines: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut indices, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for engine in BTreeSet::from_iter(engines) {
            let index = BUILT_IN.iter().position(|(name, _)| *name == engine).unwrap_or_else(|| {
                let preferred = xxhash_rust::xxh3::xxh3_64(engine.as_bytes()) as usize % SPARE.len();
                let first_spare = BUILT_IN.len() + taken.len() / SPARE.len() * SPARE.len();
                let mut choices = (preferred..).map(|choice| first_spare + choice % SPARE.len());
                choices.find(|&index| taken.insert(index)).expect("this round of spares is not full")
            });
            indices.insert(engine.to_owned(), index);
        }
        Self(indices)
    }

    pub(crate) fn index(&self, engine: &str) -> usize {
        self.0[engine]
    }

    pub(crate) fn colour(&self, engine: &str) -> Colour {
        let index = self.index(engine);
        Colour(BUILT_IN.get(index).map_or_else(|| SPARE[(index - BUILT_IN.len()) % SPARE.len()], |own| own.1))
    }
}

/// The colour of the engine of `trace`, among those of `scene`.
pub(crate) fn engine_colour(scene: &Scene, trace: &Trace) -> Colour {
    Palette::new(scene.traces.iter().map(|trace| &*trace.attempt.engine)).colour(&trace.attempt.engine)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_follows_from_the_name_and_no_two_engines_share_a_place() {
        let (alone, among) = (Palette::new(["mine"]), Palette::new(["astar", "mine", "bucket"]));
        assert_eq!(alone.colour("mine"), among.colour("mine"));
        let names: Vec<String> = (0..20).map(|number| format!("program {number}")).collect();
        let many = Palette::new(names.iter().map(String::as_str).chain(BUILT_IN.map(|own| own.0)));
        assert_eq!(BTreeSet::from_iter(many.0.values()).len(), names.len() + BUILT_IN.len());
    }
}
