//! Colours, for pages and for terminals. An engine's follows from its name, so it is the same in every picture.

use anstyle::{Color, RgbColor};
use derive_more::Display;
use xxhash_rust::xxh3::xxh3_64;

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

/// Okabe and Ito's colours, and some of Paul Tol's, which colour-blind readers can tell apart. Each has the number of a
/// marker too. Engines that often race each other differ in both.
const BUILT_IN: [(&str, u32, usize); 20] = [
    ("bitboard", 0xd55e00, 0),
    ("astar", 0x0072b2, 1),
    ("dijkstra", 0x009e73, 2),
    ("bucket", 0xe69f00, 3),
    ("bidirectional", 0xcc79a7, 4),
    ("zero-one", 0x56b4e9, 5),
    ("literal", 0x808080, 6),
    ("jps", 0x44aa99, 7),
    ("subgoals", 0xcc6677, 8),
    ("transit", 0x661100, 9),
    ("hubs", 0x6699cc, 10),
    ("idastar", 0x997700, 11),
    ("fifteen", 0xcc3311, 12),
    ("greedy", 0x222222, 13),
    ("wastar", 0xee7733, 0),
    ("bae", 0x117733, 4),
    ("mm", 0x999933, 2),
    ("nbs", 0xaa4499, 3),
    ("astar:landmarks", 0x332288, 5),
    ("wastar:landmarks", 0x882255, 6),
];
/// Any other engine's colour lies on the circle through these.
const CIRCLE: [u32; 7] = [0x4422aa, 0x9933cc, 0xee3377, 0xdd6611, 0xbbaa00, 0x228833, 0x00aaaa];
pub(crate) const MARKER_SHAPES: usize = 7;
/// Each shape comes solid and hollow.
const MARKERS: usize = 2 * MARKER_SHAPES;

impl Colour {
    /// It depends on no other engine, so two names may get colours that are close. Their markers then seldom match.
    pub(crate) fn of_engine(engine: &str) -> Self {
        if let Some(&(_, colour, _)) = BUILT_IN.iter().find(|(name, ..)| *name == engine) {
            return Self(colour);
        }
        let along = look(engine).0 * CIRCLE.len() as f64;
        let [from, to] = [0, 1].map(|next| Self(CIRCLE[(along as usize + next) % CIRCLE.len()]));
        from.mixed(to, along.fract())
    }
}

/// A number that picks the engine's marker.
pub(crate) fn marker_number(engine: &str) -> usize {
    BUILT_IN.iter().find(|(name, ..)| *name == engine).map_or_else(|| look(engine).1, |&(.., marker)| marker)
}

/// How far round the circle the colour of `engine` is, from 0 to 1, and its marker. Both follow from a hash, but a
/// number at the end of the name turns them further, so that the values of a sweep are spread out and in order.
fn look(engine: &str) -> (f64, usize) {
    let numbered =
        engine.rsplit_once('=').and_then(|(rest, value)| Some((rest, value.parse::<f64>().ok()?.ln())));
    let (name, logarithm) = numbered.filter(|(_, logarithm)| logarithm.is_finite()).unwrap_or((engine, 0.0));
    // This sets the usual weights, from 1.1 to 10, about a tenth of the circle apart.
    let turn = (0.62 * logarithm.abs().sqrt().copysign(logarithm)).rem_euclid(1.0);
    let hash = xxh3_64(name.as_bytes());
    let (start, marker) = (f64::from((hash >> 48) as u16) / 65536.0, usize::from(hash as u16));
    ((start + turn).fract(), marker + (turn * MARKERS as f64) as usize)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_usual_weights_have_markers_of_their_own() {
        let markers =
            [1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0].map(|w| marker_number(&format!("wastar:w={w}")) % MARKERS);
        assert!(markers.iter().all_unique());
    }

    #[test]
    fn no_two_engines_share_a_colour() {
        let weights = (11..40).map(|tenths| format!("wastar:w={}", f64::from(tenths) / 10.0));
        let names = weights.chain(BUILT_IN.map(|own| own.0.to_owned()));
        assert_eq!(names.duplicates_by(|name| Colour::of_engine(name).0).next(), None);
    }
}
