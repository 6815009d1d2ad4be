//! Two capsules or spheres, by the nearest points of their axes.

use glam::{DVec3, Vec3A};

use super::outcome::Outcome;

/// Axes whose sine has a smaller square than this are parallel, as far as `f32` can tell.
const LEAST_SQUARED_SINE: f64 = 1e-14;

/// A segment grown by a radius.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub center: Vec3A,
    /// From there to an end. That of a sphere is zero.
    pub half: Vec3A,
    pub radius: f32,
}

#[inline(always)]
pub(super) fn two_capsules(a: &Capsule, b: &Capsule, error: f32) -> Outcome {
    let [on_a, on_b] = nearest_points([a.center, a.half], [b.center, b.half]);
    let distance = on_a.distance(on_b);
    // Axes that cross have no direction between them.
    if distance <= f64::from(error) {
        return Outcome::Undecided;
    }
    let depth = a.radius + b.radius - distance as f32;
    Outcome::of_depth(depth, error, || {
        let normal = ((on_b - on_a) / distance).as_vec3a();
        (
            normal,
            Some(on_a.as_vec3a() + normal * (a.radius - 0.5 * depth)),
        )
    })
}

/// Those of two segments, each given by its middle and the way to an end. Parallel ones give the middle of the stretch
/// in which they lie side by side.
#[inline(always)]
pub(super) fn nearest_points(a: [Vec3A; 2], b: [Vec3A; 2]) -> [DVec3; 2] {
    let [center_a, half_a] = a.map(|vector| vector.as_dvec3());
    let [center_b, half_b] = b.map(|vector| vector.as_dvec3());
    let between = center_b - center_a;
    let [square_a, square_b] =
        [half_a, half_b].map(|half| half.length_squared() + f64::MIN_POSITIVE);
    let [inverse_a, inverse_b] = [square_a.recip(), square_b.recip()];
    let [along_a, along_b, shared] = [between.dot(half_a), between.dot(half_b), half_a.dot(half_b)];
    let within = |share: f64| share.clamp(-1.0, 1.0);

    // The nearest point of the lines is brought onto one segment, then onto the other, and back.
    let normal = half_a.cross(half_b);
    let share_a = if normal.length_squared() > LEAST_SQUARED_SINE * square_a * square_b {
        within(between.cross(half_b).dot(normal) / normal.length_squared())
    } else {
        within((along_a - shared) * inverse_a).midpoint(within((along_a + shared) * inverse_a))
    };
    let share_b = within((share_a * shared - along_b) * inverse_b);
    let share_a = within((share_b * shared + along_a) * inverse_a);
    [center_a + half_a * share_a, center_b + half_b * share_b]
}
