//! Volume, centroid and inertia tensor.

use std::f64::consts::PI;

use glam::{DVec3, Mat3, Vec3};

use super::shape::{Shape3, core_of};

/// What a solver needs to know of a [`Shape3`] at a density of 1. Multiply the volume and the inertia by yours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties3 {
    volume: f32,
    centroid: Vec3,
    inertia: Mat3,
}

impl MassProperties3 {
    /// The volume, which is 0 for a point or a flat box.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// The centre of mass in the shape's own coordinates.
    pub fn centroid(&self) -> Vec3 {
        self.centroid
    }

    /// The inertia tensor about the centroid.
    pub fn inertia(&self) -> Mat3 {
        self.inertia
    }
}

impl Shape3 {
    /// Its volume, centroid and inertia tensor.
    pub fn mass_properties(&self) -> MassProperties3 {
        let (core, radius) = core_of(self);
        let radius = f64::from(radius);
        let (min, max) = (core.min().as_dvec3(), core.max().as_dvec3());
        let (volume, inertia_per_volume) = if radius > 0.0 {
            (
                4.0 / 3.0 * PI * radius * radius * radius,
                DVec3::splat(0.4 * radius * radius),
            )
        } else {
            let size = max - min;
            let squares = size * size;
            let across = DVec3::new(
                squares.y + squares.z,
                squares.x + squares.z,
                squares.x + squares.y,
            );
            (size.element_product(), across / 12.0)
        };
        MassProperties3 {
            volume: volume as f32,
            centroid: min.midpoint(max).as_vec3(),
            inertia: Mat3::from_diagonal((inertia_per_volume * volume).as_vec3()),
        }
    }
}
