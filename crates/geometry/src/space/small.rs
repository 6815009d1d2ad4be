//! A polytope of few corners, laid out for the separating axis test in lanes of `f32`.

use glam::{DVec3, Vec3};
use jostle_boxes::Aabb3;

use super::shell::Shell;
use super::vectors::normal_of;

/// A hull of more corners takes the general method.
pub const MOST_CORNERS: usize = 64;
/// So does one that reaches further than so many times its thickness. At its sharp edges, a point that is within
/// rounding of all its planes could be far outside it.
const MOST_SLENDERNESS: f64 = 32.0;

/// `N` numbers of each of eight things.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Block<const N: usize>(pub [[f32; 8]; N]);

/// An edge, and the arc of normals between its two faces.
///
/// A normal `n` that is square to it lies on that arc, or opposite, if `|n · sideways| <= |n · outward|`.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Edge {
    /// One end, and then the length.
    pub start: [f32; 4],
    /// A unit vector.
    pub direction: [f32; 4],
    /// The middle of the arc, times the sine of half its angle.
    pub outward: [f32; 4],
    /// Square to both of those, times the cosine.
    pub sideways: [f32; 4],
}

/// Each list is made up to a multiple of eight with copies of its first entry.
#[derive(Debug)]
pub struct SmallPolytope {
    /// What its points are relative to: the origin, unless that lies far off.
    pub center: Vec3,
    /// No corner is further from there.
    pub reach: f32,
    /// How many corners it has.
    pub corner_count: usize,
    /// Their x, y and z.
    pub corners: Box<[Block<3>]>,
    /// The unit normal of each face, and its distance.
    pub planes: Box<[Block<4>]>,
    /// Its edges.
    pub edges: Box<[Edge]>,
    /// The two faces of each, without the copies.
    pub faces_of_edges: Box<[[u8; 2]]>,
}

impl SmallPolytope {
    pub(super) fn new(
        corners: &[Vec3],
        shell: &Shell,
        bounds: &Aabb3,
        thickness: f64,
    ) -> Option<Self> {
        let is_around_origin = bounds.contains(&Aabb3::default());
        let center = if is_around_origin {
            Vec3::ZERO
        } else {
            bounds.center()
        };
        let points: Vec<DVec3> = corners
            .iter()
            .map(|corner| corner.as_dvec3() - center.as_dvec3())
            .collect();
        let reach = points
            .iter()
            .map(|point| point.length())
            .fold(0.0, f64::max);
        if corners.len() > MOST_CORNERS || reach > MOST_SLENDERNESS * thickness {
            return None;
        }

        let normal_at = |triangle: u32| {
            normal_of(shell.corners(triangle).map(|index| corners[index as usize])).normalize()
        };
        let mut normals: Vec<Vec3> = Vec::new();
        let mut face_of = |triangle: u32| {
            let normal = normal_at(triangle).as_vec3();
            let known = normals.iter().position(|&known| known == normal);
            known.unwrap_or_else(|| {
                normals.push(normal);
                normals.len() - 1
            }) as u8
        };
        let mut edges = Vec::new();
        let mut faces_of_edges = Vec::new();
        for triangle in shell.live() {
            let ring = shell.corners(triangle);
            for (side, neighbor) in shell.neighbors(triangle).into_iter().enumerate() {
                let faces = [face_of(triangle), face_of(neighbor)];
                if faces[0] < faces[1] {
                    let ends =
                        [ring[side], ring[(side + 1) % 3]].map(|index| points[index as usize]);
                    edges.push(Edge::new(ends, [triangle, neighbor].map(normal_at)));
                    faces_of_edges.push(faces);
                }
            }
        }
        edges.resize(edges.len().next_multiple_of(8), *edges.first()?);
        let plane_of = |normal: &Vec3| {
            let heights = points.iter().map(|point| point.dot(normal.as_dvec3()));
            normal
                .extend(heights.fold(f64::MIN, f64::max) as f32)
                .to_array()
        };
        Some(Self {
            center,
            reach: reach as f32,
            corner_count: corners.len(),
            corners: blocks_of(
                &points
                    .iter()
                    .map(|point| point.as_vec3().to_array())
                    .collect::<Vec<_>>(),
            ),
            planes: blocks_of(&normals.iter().map(plane_of).collect::<Vec<_>>()),
            edges: edges.into(),
            faces_of_edges: faces_of_edges.into(),
        })
    }
}

impl Edge {
    fn new([from, to]: [DVec3; 2], [left, right]: [DVec3; 2]) -> Self {
        let direction = (to - from).normalize();
        let middle = left.midpoint(right);
        let row =
            |vector: DVec3, last: f64| vector.extend(last).to_array().map(|number| number as f32);
        Self {
            start: row(from, from.distance(to)),
            direction: row(direction, 0.0),
            outward: row(middle.normalize() * (0.5 * left.distance(right)), 0.0),
            sideways: row(direction.cross(middle), 0.0),
        }
    }
}

fn blocks_of<const N: usize>(items: &[[f32; N]]) -> Box<[Block<N>]> {
    let block_of = |eight: &[[f32; N]]| {
        Block(std::array::from_fn(|row| {
            std::array::from_fn(|lane| eight.get(lane).unwrap_or(&items[0])[row])
        }))
    };
    items.chunks(8).map(block_of).collect()
}
