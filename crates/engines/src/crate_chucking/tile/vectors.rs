//! Vectors of eight words, and of four, and the operations on them whose best form depends on the vector level.

use fearless_simd::{Simd, prelude::*, u64x4, u64x8};

/// Four words in memory.
pub(crate) type Words = [u64; 4];

/// Eight words in memory.
pub(crate) type Halves = [Words; 2];

/// Whether a register holds eight words. If it does, any [`shuffle`] of them is one instruction. If not, only
/// those within a half are cheap.
#[inline(always)]
pub(crate) fn is_wide<S: Simd>() -> bool {
    S::u64s::LEN == 8
}

/// The words of `one` and then `other` that have these `indices`.
#[inline(always)]
pub(crate) fn shuffle<S: Simd>(one: u64x8<S>, other: u64x8<S>, indices: [u64; 8]) -> u64x8<S> {
    let bytes = u64x8::load_array(one.simd, indices) * 0x0808_0808_0808_0808 + 0x0706_0504_0302_0100;
    one.concat_swizzle_dyn(other, bytes.to_bytes())
}

/// For each two words, the word `ONE` of `one` and then the word `OTHER` of `other`.
#[inline(always)]
pub(crate) fn pair<S: Simd, const ONE: usize, const OTHER: usize>(
    one: u64x4<S>,
    other: u64x4<S>,
) -> u64x4<S> {
    // The compiler merges these into one shuffle. From arrays it would load the words one by one.
    let one = if ONE == 1 { one } else { swap_words(one) };
    one.slide_within_blocks::<1>(if OTHER == 0 { other } else { swap_words(other) })
}

/// Word `w` changes places with word `w ^ 1`.
#[inline(always)]
pub(crate) fn swap_words<S: Simd, V: SimdBase<S, Element = u64>>(words: V) -> V {
    words.slide_within_blocks::<1>(words)
}

/// Word `w` changes places with word `w ^ 2`.
#[inline(always)]
pub(crate) fn swap_pairs<S: Simd>(words: u64x4<S>) -> u64x4<S> {
    words.slide::<2>(words)
}

/// Shifts one half of `words` up and the other down, each word by its own `bits`. The first half goes up if
/// `FIRST_UP`. The bits that are shifted in may be anything.
#[inline(always)]
pub(crate) fn shift_apart<S: Simd, const FIRST_UP: bool>(words: u64x8<S>, bits: &Halves) -> u64x8<S> {
    let (first, second) = (load(words.simd, &bits[0]), load(words.simd, &bits[1]));
    let whole = u64x4::splat(words.simd, 64);
    if is_wide::<S>() {
        // One rotation serves both ways.
        let up = if FIRST_UP { first.combine(whole - second) } else { (whole - first).combine(second) };
        return words << up | words >> (whole.combine(whole) - up);
    }
    let (one, other) = words.split();
    if FIRST_UP { (one << first).combine(other >> second) } else { (one >> first).combine(other << second) }
}

/// The bits of `chosen` where `mask` is set, and of `other` elsewhere.
#[inline(always)]
pub(crate) fn select<S: Simd>(mask: u64x8<S>, chosen: u64x8<S>, other: u64x8<S>) -> u64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = mask.simd.level().as_avx512() {
        // The compiler would take two instructions, and regroup them into longer chains.
        fearless_simd::kernel!(
            #[inline(always)]
            fn select(avx512: Avx512, mask: [u64; 8], chosen: [u64; 8], other: [u64; 8]) -> [u64; 8] {
                let vector = |words| u64x8::load_array(avx512, words).into();
                let bits = std::arch::x86_64::_mm512_ternarylogic_epi64::<0xca>(
                    vector(mask),
                    vector(chosen),
                    vector(other),
                );
                u64x8::simd_from(avx512, bits).to_array()
            }
        );
        return u64x8::load_array(
            mask.simd,
            select(avx512, mask.to_array(), chosen.to_array(), other.to_array()),
        );
    }
    (chosen & mask) | (other & !mask)
}

#[inline(always)]
pub(crate) fn is_empty<S: Simd>(words: u64x8<S>) -> bool {
    if is_wide::<S>() {
        return words.simd_eq(0).all_true();
    }
    let (one, other) = words.split();
    (one | other).simd_eq(0).all_true()
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, words: &Words) -> u64x4<S> {
    u64x4::load_array_ref(simd, words)
}

#[inline(always)]
pub(crate) fn load_halves<S: Simd>(simd: S, words: &Halves) -> u64x8<S> {
    u64x8::from_slice(simd, words.as_flattened())
}

#[inline(always)]
pub(crate) fn store_halves<S: Simd>(vector: u64x8<S>, words: &mut Halves) {
    vector.store_slice(words.as_flattened_mut());
}
