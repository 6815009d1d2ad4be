use std::fmt::Debug;

use jostle_broad::balls::Numbers;

/// The type of a particle's coordinates: `f32` or `f64`.
pub trait Real:
    Copy + Debug + Default + PartialOrd + Into<f64> + Send + Sync + 'static + Sealed
{
}

impl Real for f32 {}
impl Real for f64 {}

/// Public in name only, since no path leads to it.
pub trait Sealed: Sized {
    fn as_numbers(values: &[Self]) -> Numbers<'_>;
    fn rounded_from(value: f64) -> Self;
}

impl Sealed for f32 {
    #[inline]
    fn as_numbers(values: &[Self]) -> Numbers<'_> {
        Numbers::Single(values)
    }

    #[inline]
    fn rounded_from(value: f64) -> Self {
        value as f32
    }
}

impl Sealed for f64 {
    #[inline]
    fn as_numbers(values: &[Self]) -> Numbers<'_> {
        Numbers::Double(values)
    }

    #[inline]
    fn rounded_from(value: f64) -> Self {
        value
    }
}
