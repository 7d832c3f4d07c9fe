//! Colours, for pages and for terminals.

use anstyle::{Color, RgbColor};
use derive_more::Display;

/// `0xRRGGBB`. It prints as CSS.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
#[display("#{_0:06x}")]
pub(crate) struct Colour(pub(crate) u32);

impl Colour {
    const BLACK: Self = Self(0x000000);
    pub(crate) const WHITE: Self = Self(0xffffff);
    pub(crate) const INK: Self = Self(0x1f2530);
    /// For text that matters less.
    pub(crate) const FAINT: Self = Self(0x5c6573);
    pub(crate) const RULE: Self = Self(0xcfd4dc);
    pub(crate) const GRID: Self = Self(0xe7eaee);
    pub(super) const WALL: Self = Self(0x454d5a);

    /// Shade `band` of `bands`, from pale to dark, so that order can be read without telling hues apart.
    pub(super) fn shade(self, band: usize, bands: usize) -> Self {
        const PURE_AT: f64 = 0.78;
        let share = band as f64 / (bands - 1) as f64;
        if share < PURE_AT {
            self.mixed(Self::WHITE, PURE_AT - share)
        } else {
            self.mixed(Self::BLACK, share - PURE_AT)
        }
    }

    /// Black or white, whichever is easier to read on this.
    pub(super) fn ink(self) -> Self {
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
