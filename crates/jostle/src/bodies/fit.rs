//! Whether a body is small enough for a world that wraps around.
//!
//! Two movers, each under half a period wide, meet at one image at most. A static body may fill the period, since it
//! never meets another, nor its own images.

use crate::coordinates::{Located, Period};
use crate::dimension::{Posed, Wide, WideOps};
use crate::{BodyId, Dimension, Error};

/// Covers the rounding of a map that is made to fill the period, as a share of that.
const ROUNDING: f64 = 1e-5;

/// The error names the body by `id`.
pub(super) fn check_fit<S: Dimension<D>, const D: usize>(
    period: &Period<Wide<S>>,
    id: Option<BodyId>,
    (shape, turned): Posed<'_, S>,
    is_static: bool,
) -> Result<(), Error> {
    if !period.wraps() {
        return Ok(());
    }
    let size_at = |pose: &S::Pose| {
        Located::new(shape, pose, S::Vector::default())
            .region()
            .size()
    };
    let widths = if is_static {
        size_at(turned)
    } else {
        // Either holds it however it turns.
        Wide::<S>::ZERO + (2.0 * shape.reach()).min(size_at(&S::Pose::default()).length())
    };
    let fits = |axis: usize| {
        if is_static {
            widths[axis] <= period.along(axis) * (1.0 + ROUNDING)
        } else {
            widths[axis] < 0.5 * period.along(axis)
        }
    };
    match (0..D).find(|&axis| !fits(axis)) {
        Some(axis) => Err(Error::TooLargeForPeriod {
            id,
            axis,
            width: widths[axis] as f32,
            period: period.along(axis),
        }),
        None => Ok(()),
    }
}
