//! A shape in space as plain lines, for drawing. `jostle` does not re-export this.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::piece::Piece;
use super::shape::{Shape3, Source, piece_of};

const SIDES_OF_A_CIRCLE: usize = 32;

/// Calls `visit` with each edge of `shape`, in its own coordinates. A sphere is three circles, and a point one edge
/// of no length.
pub fn for_each_wire(shape: &Shape3, visit: &mut dyn FnMut([Vec3; 2])) {
    match piece_of(shape).map_err(|composite| &composite.source) {
        Ok(Piece::Sphere(center, radius)) => capsule([center; 2], radius, visit),
        Ok(Piece::Capsule(ends, radius)) => capsule(ends, radius, visit),
        Ok(Piece::Triangle(corners)) => rings(&corners, [&[0, 1, 2][..]], visit),
        Ok(piece @ Piece::Box(_)) => {
            for (corner, step) in (0..8).flat_map(|corner| [1, 2, 4].map(|step| (corner, step))) {
                let ends = [piece.corner(corner), piece.corner(corner | step)];
                if ends[0] != ends[1] {
                    visit(ends);
                }
            }
        }
        Ok(Piece::Hull(hull)) => rings(
            hull.corners(),
            hull.facets().iter().map(|facet| &facet.ring[..]),
            visit,
        ),
        Err(Source::Mesh {
            vertices,
            triangles,
            ..
        }) => rings(
            vertices,
            triangles.iter().map(|triangle| &triangle[..]),
            visit,
        ),
        Err(Source::Compound { members, .. }) => members
            .iter()
            .for_each(|member| for_each_wire(member, visit)),
    }
}

/// Each edge once, though two rings share it.
fn rings<'a>(
    vertices: &[Vec3],
    rings: impl IntoIterator<Item = &'a [u32]>,
    visit: &mut dyn FnMut([Vec3; 2]),
) {
    let edges_of = |ring: &'a [u32]| ring.iter().zip(ring.iter().cycle().skip(1));
    let edges: BTreeSet<[u32; 2]> = rings
        .into_iter()
        .flat_map(edges_of)
        .map(|(&a, &b)| [a.min(b), a.max(b)])
        .collect();
    edges
        .into_iter()
        .for_each(|edge| visit(edge.map(|index| vertices[index as usize])));
}

/// Its outline in two planes through its axis, and a circle at each end.
fn capsule(ends: [Vec3; 2], radius: f32, visit: &mut dyn FnMut([Vec3; 2])) {
    if radius == 0.0 {
        return visit(ends);
    }
    let [from, to] = ends.map(|end| end.as_dvec3());
    let axis = (to - from).normalize_or(DVec3::Y);
    let (u, v) = axis.any_orthonormal_pair();
    let mut arc = |center: DVec3, start: DVec3, toward: DVec3, sides: usize| {
        let point = |step: usize| {
            let (sin, cos) = libm::sincos(TAU * step as f64 / SIDES_OF_A_CIRCLE as f64);
            (center + (start * cos + toward * sin) * f64::from(radius)).as_vec3()
        };
        (0..sides).for_each(|step| visit([point(step), point(step + 1)]));
    };
    for side in [u, v] {
        arc(to, side, axis, SIDES_OF_A_CIRCLE / 2);
        arc(from, side, -axis, SIDES_OF_A_CIRCLE / 2);
    }
    arc(from, u, v, SIDES_OF_A_CIRCLE);
    if from != to {
        arc(to, u, v, SIDES_OF_A_CIRCLE);
        for side in [u, v, -u, -v] {
            visit([from, to].map(|end| (end + side * f64::from(radius)).as_vec3()));
        }
    }
}
