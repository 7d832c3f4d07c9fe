//! Which vector instructions this machine has.

use fearless_simd::Level;
use gridrace_core::VectorLevel;

/// The levels that this machine can run, lowest first. The first is always [`VectorLevel::Portable`].
pub fn vector_levels() -> Vec<VectorLevel> {
    let levels = [VectorLevel::Portable, VectorLevel::Avx2, VectorLevel::Avx512];
    levels.into_iter().filter(|&level| best_up_to(level).0 == level).collect()
}

/// The best level that the machine has and `limit` allows, and its token for `fearless_simd::dispatch!`.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(crate) fn best_up_to(limit: VectorLevel) -> (VectorLevel, Level) {
    let detected = Level::new();
    match (detected.as_avx512(), detected.as_avx2()) {
        (Some(avx512), _) if limit >= VectorLevel::Avx512 => (VectorLevel::Avx512, Level::Avx512(avx512)),
        (_, Some(avx2)) if limit >= VectorLevel::Avx2 => (VectorLevel::Avx2, Level::Avx2(avx2)),
        _ => (VectorLevel::Portable, Level::baseline()),
    }
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
pub(crate) fn best_up_to(_limit: VectorLevel) -> (VectorLevel, Level) {
    (VectorLevel::Portable, Level::baseline())
}
