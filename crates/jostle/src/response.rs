//! What to do about a contact, as small functions on plain numbers.
//!
//! A normal is a unit vector. An infinite mass stands for a body that cannot be moved; a mass that
//! is not above zero counts as infinite too. For whole worlds see
//! [`relax`](crate::World::relax) and [`move_and_slide`](crate::World::move_and_slide).

use crate::Vector;

/// The moves that leave two bodies only touching, where the lighter one gives way more.
///
/// `normal` points from the first to the second, as a contact's does.
pub fn push_apart<V: Vector>(normal: V, depth: f32, masses: [f32; 2]) -> [V; 2] {
    let [first, second] = shares(masses);
    [normal * (-depth * first), normal * (depth * second)]
}

/// `velocity` without its part into a surface whose outward normal is `normal`.
pub fn stop<V: Vector>(velocity: V, normal: V) -> V {
    rebound(velocity, normal, 0.0)
}

/// `velocity` mirrored off a surface whose outward normal is `normal`, unless it leads away already.
pub fn reflect<V: Vector>(velocity: V, normal: V) -> V {
    rebound(velocity, normal, 1.0)
}

/// The velocities of two bodies after they bounce, unless they are parting already.
///
/// `normal` points from the first to the second. Momentum is kept. With a `restitution` of 1 so is
/// energy, and with 0 they go on together along the normal.
pub fn bounce<V: Vector>(
    velocities: [V; 2],
    masses: [f32; 2],
    normal: V,
    restitution: f32,
) -> [V; 2] {
    let closing = (velocities[0] - velocities[1]).wide_dot(normal).max(0.0) as f32;
    let [first, second] = push_apart(normal, closing * (1.0 + restitution), masses);
    [velocities[0] + first, velocities[1] + second]
}

fn rebound<V: Vector>(velocity: V, normal: V, restitution: f32) -> V {
    let still = V::default();
    bounce([still, velocity], [f32::INFINITY, 1.0], normal, restitution)[1]
}

/// How much of a push each of two bodies takes.
fn shares(masses: [f32; 2]) -> [f32; 2] {
    let inverse = masses.map(|mass| {
        if mass > 0.0 {
            f64::from(mass).recip()
        } else {
            0.0
        }
    });
    let total = inverse[0] + inverse[1];
    inverse.map(|inverse| {
        if total > 0.0 {
            (inverse / total) as f32
        } else {
            0.0
        }
    })
}
