//! Packs a cleanly written row into bits, 64 letters at a time. The fastest engines would otherwise spend
//! most of their time waiting for the reader.

use fearless_simd::{Simd, prelude::*, u8x64};

use crate::GridFormat;

/// Sets `walls` from the first `width` of `letters`, which are padded to a multiple of 64. Every letter that
/// is neither wall nor floor goes to `other` with its column; the row fails if that returns `false`.
#[inline(always)]
pub(super) fn pack<S: Simd>(
    simd: S,
    format: &GridFormat,
    letters: &[u8],
    width: usize,
    walls: &mut [u64],
    mut other: impl FnMut(usize, u8) -> bool,
) -> bool {
    for (index, (word, chunk)) in walls.iter_mut().zip(letters.as_chunks::<64>().0).enumerate() {
        let in_row = u64::MAX >> 64usize.saturating_sub(width - index * 64);
        let vector = u8x64::load_array_ref(simd, chunk);
        *word = vector.simd_eq(format.wall).to_bitmask() & in_row;
        let mut others = !(*word | vector.simd_eq(format.floor).to_bitmask()) & in_row;
        while others != 0 {
            let bit = others.trailing_zeros() as usize;
            if !other(index * 64 + bit, chunk[bit]) {
                return false;
            }
            others &= others - 1;
        }
    }
    true
}
