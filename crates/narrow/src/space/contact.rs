use glam::Vec3;
use jostle_geometry::space::{Form, form_of};
use jostle_geometry::{Pose3, Shape3};

use super::composite::{Pair, Posed};
use super::upright::Upright;
use crate::Manifold;
use crate::balls::sphere_contact;

/// [`contact`](crate::contact) in space, with one point of contact. [`manifolds3`](crate::manifolds3) has up to four.
pub fn contact3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Option<Manifold<Vec3>> {
    contact_of((a, &pose_a.into()), (b, &pose_b.into()))
}

fn contact_of(a: Posed<'_>, b: Posed<'_>) -> Option<Manifold<Vec3>> {
    if !(a.1.is_finite() && b.1.is_finite()) {
        return None;
    }
    if let (Some(radius_a), Some(radius_b)) = (centered_radius(a.0), centered_radius(b.0))
        && let Some(found) = sphere_contact((a.1.position(), radius_a), (b.1.position(), radius_b))
    {
        return (found.depth >= 0.0).then_some(found);
    }
    match Upright::of(a, b) {
        Some(both) => both.contact(),
        None => Pair::of(a, b).contact(),
    }
}

#[inline]
fn centered_radius(shape: &Shape3) -> Option<f32> {
    match *form_of(shape) {
        Form::Sphere {
            center: Vec3::ZERO,
            radius,
        } => Some(radius),
        _ => None,
    }
}
