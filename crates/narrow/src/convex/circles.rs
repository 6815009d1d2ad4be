//! Two circles, by their squared distance.

use glam::Vec2;

use super::{ROUNDING, Undecided};
use crate::{Manifold, Relation};

#[inline(always)]
pub(crate) fn contact(
    center_a: Vec2,
    radius_a: f32,
    center_b: Vec2,
    radius_b: f32,
) -> Result<Option<Manifold>, Undecided> {
    let between = center_b.as_dvec2() - center_a.as_dvec2();
    let (squared, reach) = (
        between.length_squared(),
        f64::from(radius_a) + f64::from(radius_b),
    );
    if squared > reach * reach * (1.0 + ROUNDING) {
        return Ok(None);
    }
    if squared >= reach * reach * (1.0 - ROUNDING) || squared == 0.0 {
        return Err(Undecided);
    }
    let distance = squared.sqrt();
    let normal = between / distance;
    let middle = (center_a.as_dvec2()
        + center_b.as_dvec2()
        + normal * (f64::from(radius_a) - f64::from(radius_b)))
        * 0.5;
    Ok(Some(Manifold::rounded(
        Relation::Overlapping,
        normal,
        reach - distance,
        [middle; 2],
    )))
}
