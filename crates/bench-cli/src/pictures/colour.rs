//! Colours, for pages and for terminals.

use std::fmt;

use clap::builder::styling::{Color, RgbColor};

/// `0xRRGGBB`. It prints as CSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub(super) u32);

impl Colour {
    pub(super) const BLACK: Self = Self(0x000000);
    pub(super) const WHITE: Self = Self(0xffffff);

    /// A shade that darkens as `share` goes from 0 to 1, so that order can be read without telling hues apart.
    pub(super) fn shade(self, share: f64) -> Self {
        const PURE_AT: f64 = 0.75;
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

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

impl From<Colour> for Color {
    fn from(colour: Colour) -> Self {
        let [red, green, blue] = colour.channels();
        Self::Rgb(RgbColor(red, green, blue))
    }
}
