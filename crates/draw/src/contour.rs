//! The lines where a mesh ends or turns away from the eye.

use std::collections::HashMap;

use jostle::Vec3;
use jostle::glam::DVec3;

/// Rings of vertices that wind around a point once for each triangle over it, seen along the last of `axes`.
///
/// With all triangles turned to face the eye, two neighbours run opposite ways along their edge, unless the surface
/// folds there. Such edges cancel, so a smooth mesh leaves about the square root of its edges.
pub(crate) fn contour(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    axes: [usize; 3],
) -> Vec<Vec<u32>> {
    let firsts = firsts_at_each_place(vertices);
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| firsts[index as usize]);
        let corners = [a, b, c].map(|index| vertices[index as usize].as_dvec3());
        let way = if faces_away(corners, axes) { -1 } else { 1 };
        for (from, to) in [(a, b), (b, c), (c, a)] {
            edges.push(if from < to {
                ([from, to], way)
            } else {
                ([to, from], -way)
            });
        }
    }
    edges.sort_unstable();

    let mut exits = vec![Vec::new(); vertices.len()];
    for same in edges.chunk_by(|a, b| a.0 == b.0) {
        let [low, high] = same[0].0;
        let surplus: i32 = same.iter().map(|(_, way)| way).sum();
        let (from, to) = if surplus > 0 {
            (low, high)
        } else {
            (high, low)
        };
        exits[from as usize].extend((0..surplus.abs()).map(|_| to));
    }
    rings_along(exits)
}

/// For each vertex, the first that lies where it does.
fn firsts_at_each_place(vertices: &[Vec3]) -> Vec<u32> {
    let mut firsts = HashMap::with_capacity(vertices.len());
    let first_of = |(index, vertex): (u32, &Vec3)| {
        *firsts
            .entry(vertex.to_array().map(f32::to_bits))
            .or_insert(index)
    };
    (0..).zip(vertices).map(first_of).collect()
}

/// A triangle seen edge on is judged as if from a little aside, or a flat mesh with two faces would cancel itself.
fn faces_away([a, b, c]: [DVec3; 3], axes: [usize; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    let mut parts = axes.into_iter().rev().map(|axis| normal[axis]);
    parts
        .find(|&part| part != 0.0)
        .is_some_and(f64::is_sign_negative)
}

/// As many edges leave each vertex as reach it, so a walk can end only where it began.
fn rings_along(mut exits: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
    let mut rings = Vec::new();
    for start in 0..exits.len() {
        let mut ring = Vec::new();
        let mut at = start;
        while let Some(next) = exits[at].pop() {
            ring.push(next);
            at = next as usize;
        }
        if !ring.is_empty() {
            rings.push(ring);
        }
    }
    rings
}
