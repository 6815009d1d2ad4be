//! A box or a small hull, in the one form that the tests in lanes take.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{Vec3A, Vec4};
use jostle_geometry::space::{Block, Edge, SmallPolytope};
use jostle_runtime::transposed;

use super::lanes::{LANES, Vectors};

/// Its lists are those of a [`SmallPolytope`].
#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub corner_count: usize,
    pub corners: &'a [Block<3>],
    pub planes: &'a [Block<4>],
    pub edges: &'a [Edge],
    pub faces_of_edges: &'a [[u8; 2]],
    /// By how much the places of the edges are multiplied. All boxes share those of one cube.
    stretch: Vec3A,
}

/// The lists that a box has of its own. Face `2 * axis` is the upper one across that axis.
pub(super) struct BoxLists {
    corners: [Block<3>; 1],
    planes: [Block<4>; 1],
    half: Vec3A,
}

/// One [`Edge`], or one in each lane.
#[derive(Clone, Copy)]
pub(super) struct Edges<V> {
    pub start: V,
    pub direction: V,
    pub outward: V,
    pub sideways: V,
}

/// The edges of the cube from -1 to 1, and their faces.
static CUBE: ([Edge; 16], [[u8; 2]; 12]) = {
    let none = [0.0; 4];
    let mut edges = [Edge {
        start: none,
        direction: none,
        outward: none,
        sideways: none,
    }; 16];
    let mut faces = [[0; 2]; 12];
    let mut index = 0;
    while index < edges.len() {
        let axis = index % 12 / 4;
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        let [low_u, low_v] = [index & 1, index >> 1 & 1];
        let [sign_u, sign_v] = [1.0 - 2.0 * low_u as f32, 1.0 - 2.0 * low_v as f32];
        let edge = &mut edges[index];
        edge.start = [-1.0, -1.0, -1.0, 2.0];
        edge.direction[axis] = 1.0;
        [edge.start[u], edge.start[v]] = [sign_u, sign_v];
        [edge.outward[u], edge.outward[v]] = [sign_u * FRAC_1_SQRT_2, sign_v * FRAC_1_SQRT_2];
        [edge.sideways[u], edge.sideways[v]] = [-edge.outward[v], edge.outward[u]];
        faces[index % 12] = [(2 * u + low_u) as u8, (2 * v + low_v) as u8];
        index += 1;
    }
    (edges, faces)
};

impl BoxLists {
    #[inline(always)]
    pub(super) fn new(half: Vec3A) -> Self {
        let [x, y, z] = half.to_array();
        let corners = [
            [-x, x, -x, x, -x, x, -x, x],
            [-y, -y, y, y, -y, -y, y, y],
            [-z, -z, -z, -z, z, z, z, z],
        ];
        let planes = [
            [1.0, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0],
            [0.0, 0.0, 1.0, -1.0, 0.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 0.0, 0.0, 1.0, -1.0, 0.0, 0.0],
            [x, x, y, y, z, z, x, x],
        ];
        Self {
            corners: [Block(corners)],
            planes: [Block(planes)],
            half,
        }
    }

    #[inline(always)]
    pub(super) fn solid(&self) -> Solid<'_> {
        Solid {
            corner_count: 8,
            corners: &self.corners,
            planes: &self.planes,
            edges: &CUBE.0,
            faces_of_edges: &CUBE.1,
            stretch: self.half,
        }
    }
}

impl<'a> Solid<'a> {
    #[inline(always)]
    pub(super) fn of(hull: &'a SmallPolytope) -> Self {
        Self {
            corner_count: hull.corner_count,
            corners: &hull.corners,
            planes: &hull.planes,
            edges: &hull.edges,
            faces_of_edges: &hull.faces_of_edges,
            stretch: Vec3A::ONE,
        }
    }

    #[inline(always)]
    pub(super) fn edge(&self, index: usize) -> Edges<Vec3A> {
        let edge = &self.edges[index];
        let vector = |row: [f32; 4]| Vec3A::from_vec4(Vec4::from_array(row));
        Edges {
            start: vector(edge.start) * self.stretch,
            direction: vector(edge.direction),
            outward: vector(edge.outward),
            sideways: vector(edge.sideways),
        }
    }

    /// The middle of an edge, and the way from there to its end.
    #[inline(always)]
    pub(super) fn span_of_edge(&self, index: usize) -> [Vec3A; 2] {
        let Edges {
            start, direction, ..
        } = self.edge(index);
        let half = direction * self.stretch * (0.5 * self.edges[index].start[3]);
        [start + half, half]
    }

    /// Eight edges, and their lengths.
    #[inline(always)]
    pub(super) fn edges_in_lanes<S: Simd>(
        &self,
        simd: S,
        eight: [&Edge; LANES],
    ) -> (Edges<Vectors<S>>, f32x8<S>) {
        macro_rules! rows {
            ($row:ident) => {{
                let [x, y, z, last] = transposed(
                    simd,
                    #[inline(always)]
                    |lane| &eight[lane].$row,
                );
                (Vectors { x, y, z }, last)
            }};
        }
        let (start, length) = rows!(start);
        let stretch = Vectors::splat(simd, self.stretch);
        let direction = rows!(direction).0;
        let edges = Edges {
            start: start * stretch,
            direction,
            outward: rows!(outward).0,
            sideways: rows!(sideways).0,
        };
        (edges, length * (direction * direction).dot(stretch))
    }

    /// How far `point` lies above the face that it is highest above.
    #[inline(always)]
    pub(super) fn height_of<S: Simd>(&self, simd: S, point: Vec3A) -> f32 {
        let mut least = f32x8::splat(simd, f32::MAX);
        for block in self.planes {
            least = least.min(depths_below(block, Vectors::splat(simd, point)));
        }
        -least.reduce_min()
    }
}

impl<S: Simd> Edges<Vectors<S>> {
    /// Which of the `normals`, or their opposites, lie on the arcs, and a number whose sign says which of the two.
    #[inline(always)]
    pub(super) fn have(&self, normals: Vectors<S>) -> (mask32x8<S>, f32x8<S>) {
        let outward = normals.dot(self.outward);
        (
            normals.dot(self.sideways).abs().simd_lt(outward.abs()),
            outward,
        )
    }
}

/// How far a point lies below each of eight planes.
#[inline(always)]
pub(super) fn depths_below<S: Simd>(planes: &Block<4>, point: Vectors<S>) -> f32x8<S> {
    let simd = point.x.simd;
    f32x8::load_array_ref(simd, &planes.0[3]) - Vectors::load(simd, planes).dot(point)
}
