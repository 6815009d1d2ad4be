use std::fmt;
use std::sync::LazyLock;

use fearless_simd::{Level, f32x8, f64x8, prelude::*};

/// A set of vector instructions that this machine has.
///
/// The best one is used unless you choose another. The choice changes the speed, never a result.
#[derive(Clone, Copy)]
pub struct SimdLevel(Level);

impl SimdLevel {
    /// The fastest level of this machine.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(Level::new);
        Self(*BEST)
    }

    /// Every level of this machine, from scalar code to the best.
    pub fn available() -> Vec<Self> {
        let best = Self::best().0;
        let mut levels = vec![Self(Level::fallback())];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let lesser = [
                best.as_sse2().map(Level::Sse2),
                best.as_sse4_2().map(Level::Sse4_2),
                best.as_avx2().map(Level::Avx2),
            ];
            levels.extend(lesser.into_iter().flatten().map(Self));
        }
        levels.push(Self(best));
        levels.dedup();
        levels
    }

    /// `scalar`, `sse2`, `sse4.2`, `avx2`, `avx512`, `neon` or `simd128`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(_) => "simd128",
            _ => "scalar",
        }
    }
}

/// The token to dispatch on. It is no method, so that `fearless_simd` stays out of jostle's API.
#[inline]
pub fn level_of(level: SimdLevel) -> Level {
    level.0
}

/// A loop over two or three axes that is sure to be unrolled, so that the vectors which it indexes
/// can stay in registers.
#[inline(always)]
pub fn for_each_axis<const D: usize>(mut run: impl FnMut(usize)) {
    const { assert!(D == 2 || D == 3) };
    run(0);
    run(1);
    if D == 3 {
        run(2);
    }
}

/// Each lane, rounded to `f32`.
#[inline(always)]
pub fn narrowed_lanes<S: Simd>(numbers: f64x8<S>) -> f32x8<S> {
    let (low, high) = numbers.split();
    low.narrow(high)
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for SimdLevel {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for SimdLevel {}

impl fmt::Debug for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
