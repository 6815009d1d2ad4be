use glam::Vec3;
use jostle_geometry::space::centered_radius;
use jostle_geometry::{Pose3, Shape3};
use jostle_runtime::SimdLevel;

use super::composite::{Pair, Posed};
use super::convex::Nearest;
use super::quick::{Outcome, quick_contact};
use super::upright::Upright;
use crate::Manifold;
use crate::balls::sphere_contact;
use crate::results::narrowed3;

/// [`contact`](crate::contact) in space, with one point of contact. [`manifolds3`](crate::manifolds3) has up to four.
pub fn contact3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Option<Manifold<Vec3>> {
    let (pose_a, pose_b) = (pose_a.into(), pose_b.into());
    if !(pose_a.is_finite() && pose_b.is_finite()) {
        return None;
    }
    contact3_on(SimdLevel::best(), (a, &pose_a), (b, &pose_b))
}

/// The same for finite poses, on a given level of vector instructions.
pub fn contact3_on(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>) -> Option<Manifold<Vec3>> {
    if let (Some(radius_a), Some(radius_b)) = (centered_radius(a.0), centered_radius(b.0))
        && let Some(found) = sphere_contact((a.1.position(), radius_a), (b.1.position(), radius_b))
    {
        return (found.depth >= 0.0).then_some(found);
    }
    if let Some(both) = Upright::of(a, b) {
        return both.contact();
    }
    match quick_contact(simd, a, b) {
        Outcome::Apart => None,
        Outcome::Undecided => by_pieces(a, b),
        Outcome::Overlapping {
            normal,
            depth,
            point,
        } => {
            let normal = Vec3::from(normal);
            let point = point.map_or_else(|| by_clipping(a, b, normal), Vec3::from);
            Some(Manifold {
                points: [point; 2],
                normal,
                depth,
            })
        }
    }
}

#[inline(never)]
fn by_pieces(a: Posed<'_>, b: Posed<'_>) -> Option<Manifold<Vec3>> {
    Pair::of(a, b).contact()
}

/// The point of contact of two convex shapes that overlap along `normal`.
#[inline(never)]
fn by_clipping(a: Posed<'_>, b: Posed<'_>, normal: Vec3) -> Vec3 {
    let normal = normal.as_dvec3().normalize();
    narrowed3(Pair::of(a, b).with_pieces([0; 2], |pieces| {
        pieces.middle_of_contact(&Nearest::along(normal, pieces.gap_along(normal)))
    }))
}
