//! The point nearest to the origin that lies in all of some half-spaces.

use glam::DVec3;

/// Planes at a smaller angle than this, in radians, are parallel.
const LEAST_ANGLE: f64 = 1e-9;

/// The points whose dot product with the unit vector `normal` is at least `offset`.
#[derive(Clone, Copy)]
pub(super) struct HalfSpace {
    pub normal: DVec3,
    pub offset: f64,
}

impl HalfSpace {
    fn shortfall(&self, point: DVec3) -> f64 {
        self.offset - self.normal.dot(point)
    }
}

/// The nearest point that is within `tolerance` of them all, if there is one.
///
/// A half-space that excludes the answer for those before it has the new answer on its plane. So it is sought on that
/// plane in the same way, and then on a line.
pub(super) fn nearest_in_all(spaces: &[HalfSpace], tolerance: f64) -> Option<DVec3> {
    let mut point = DVec3::ZERO;
    for (count, first) in spaces.iter().enumerate() {
        if first.shortfall(point) <= tolerance {
            continue;
        }
        point = first.normal * first.offset;
        for (count, second) in spaces[..count].iter().enumerate() {
            if second.shortfall(point) > tolerance {
                point = nearest_on_line([first, second], &spaces[..count], tolerance)?;
            }
        }
    }
    Some(point)
}

fn nearest_on_line(
    [first, second]: [&HalfSpace; 2],
    others: &[HalfSpace],
    tolerance: f64,
) -> Option<DVec3> {
    let line = first.normal.cross(second.normal);
    let sine = Some(line.length()).filter(|&sine| sine > LEAST_ANGLE)?;
    let line = line / sine;
    let on_first = first.normal * first.offset;
    let mut point = on_first + line.cross(first.normal) * (second.shortfall(on_first) / sine);
    // Each goes further the same way, or else they have no point in common.
    let mut heading = 0.0;
    for other in others {
        let shortfall = other.shortfall(point);
        let slope = other.normal.dot(line);
        if shortfall > tolerance {
            if slope.abs() <= LEAST_ANGLE || slope * heading < 0.0 {
                return None;
            }
            heading = slope;
            point += line * (shortfall / slope);
        }
    }
    others
        .iter()
        .all(|other| other.shortfall(point) <= tolerance)
        .then_some(point)
}
