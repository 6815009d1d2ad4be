//! Volume, centroid and inertia tensor.

use std::collections::HashMap;
use std::f64::consts::PI;

use glam::{DMat3, DVec3, Mat3, Vec3};

use super::piece::Piece;
use super::pose::Pose3;
use super::shape::{Shape3, Source, piece_of};

/// What a solver needs to know of a [`Shape3`] at a density of 1. Multiply the volume and the inertia by yours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties3 {
    volume: f32,
    centroid: Vec3,
    inertia: Mat3,
}

impl MassProperties3 {
    /// The volume, which is 0 for a flat shape or an open mesh.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// The centre of mass in the shape's own coordinates. Without a volume it is the middle of the shape's box.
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
    ///
    /// A closed mesh whose triangles are all wound alike counts as the solid within it, and any other as nothing.
    /// Where the members of a compound overlap, each counts.
    pub fn mass_properties(&self) -> MassProperties3 {
        let mass = Mass::of(self);
        let bounds = self.bounds(Pose3::IDENTITY);
        let middle = match piece_of(self) {
            Ok(piece) => middle_of(&piece),
            Err(_) => middle_of(&Piece::Box(bounds)),
        };
        let [x, y, z] = mass.spread.diagonal().to_array();
        let products = mass.spread - DMat3::from_diagonal(mass.spread.diagonal());
        let inertia = DMat3::from_diagonal(DVec3::new(y + z, x + z, x + y)) - products;
        MassProperties3 {
            volume: mass.volume as f32,
            centroid: if mass.volume > 0.0 {
                mass.centroid
            } else {
                middle
            }
            .as_vec3(),
            inertia: inertia.as_mat3(),
        }
    }
}

fn middle_of(piece: &Piece<'_>) -> DVec3 {
    let bounds = piece.core_bounds();
    bounds.min().as_dvec3().midpoint(bounds.max().as_dvec3())
}

#[derive(Clone, Copy)]
struct Mass {
    volume: f64,
    centroid: DVec3,
    /// The second moments about the centroid: the integral of each product of two coordinates.
    spread: DMat3,
}

impl Mass {
    const NONE: Self = Self {
        volume: 0.0,
        centroid: DVec3::ZERO,
        spread: DMat3::ZERO,
    };

    fn of(shape: &Shape3) -> Self {
        match piece_of(shape).map_err(|composite| &composite.source) {
            Ok(Piece::Sphere(center, radius)) => Self::of_capsule([center; 2], radius.into()),
            Ok(Piece::Capsule(ends, radius)) => Self::of_capsule(ends, radius.into()),
            Ok(piece) if piece.thickness() == 0.0 => Self::NONE,
            Ok(piece @ Piece::Box(aabb)) => {
                let size = aabb.max().as_dvec3() - aabb.min().as_dvec3();
                let volume = size.element_product();
                Self {
                    volume,
                    centroid: middle_of(&piece),
                    spread: DMat3::from_diagonal(size * size * volume / 12.0),
                }
            }
            Err(Source::Mesh { corners, .. }) if !is_closed(corners) => Self::NONE,
            Err(Source::Compound { members, .. }) => {
                members.iter().map(Self::of).fold(Self::NONE, Self::with)
            }
            _ => Self::within(shape.vertices(), shape.triangles()),
        }
    }

    fn of_capsule(ends: [Vec3; 2], radius: f64) -> Self {
        let [from, to] = ends.map(|end| end.as_dvec3());
        let length = from.distance(to);
        let squared = radius * radius;
        let ball = 4.0 / 3.0 * PI * squared * radius;
        let cylinder = PI * squared * length;
        let across = ball * squared / 5.0 + cylinder * squared / 4.0;
        // Each half of the ball is moved out by half the length, and has its centroid 3/8 of the radius further.
        let along = ball * (squared / 5.0 + length * (length / 4.0 + 3.0 / 8.0 * radius))
            + cylinder * length * length / 12.0;
        let axis = (to - from).normalize_or_zero();
        Self {
            volume: ball + cylinder,
            centroid: from.midpoint(to),
            spread: DMat3::IDENTITY * across + square_of(axis) * (along - across),
        }
    }

    /// A closed surface is the sum of signed tetrahedra, from one of its vertices to each triangle.
    fn within(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let apex = vertices[triangles[0][0] as usize].as_dvec3();
        let mut volume = 0.0;
        let mut unsigned = 0.0;
        let mut first = DVec3::ZERO;
        let mut second = DMat3::ZERO;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].as_dvec3() - apex);
            let own = a.dot(b.cross(c)) / 6.0;
            volume += own;
            unsigned += a.length() * b.length() * c.length();
            first += (a + b + c) * (own / 4.0);
            second +=
                (square_of(a) + square_of(b) + square_of(c) + square_of(a + b + c)) * (own / 20.0);
        }
        // A sheet with two sides is closed too, and has only the volume that rounding leaves.
        if volume.abs() <= 16.0 * f64::EPSILON * unsigned {
            return Self::NONE;
        }
        let centroid = first / volume;
        // A mesh that is wound clockwise has the sign of everything turned.
        Self {
            volume: volume.abs(),
            centroid: apex + centroid,
            spread: (second - square_of(centroid) * volume) * volume.signum(),
        }
    }

    fn with(self, other: Self) -> Self {
        if other.volume == 0.0 {
            return self;
        }
        let volume = self.volume + other.volume;
        let share = other.volume / volume;
        let between = other.centroid - self.centroid;
        Self {
            volume,
            centroid: self.centroid + between * share,
            spread: self.spread + other.spread + square_of(between) * (self.volume * share),
        }
    }
}

/// The outer product of a vector with itself.
fn square_of(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// Whether each edge is run through as often one way as the other. It goes by places, since files repeat vertices.
fn is_closed(triangles: &[[Vec3; 3]]) -> bool {
    let mut balances = HashMap::<[[u32; 3]; 2], i64>::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *balances.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i64;
        }
    }
    balances.values().all(|&balance| balance == 0)
}
