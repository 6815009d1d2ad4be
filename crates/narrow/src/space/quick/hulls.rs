//! Two small hulls, or one and a box, by the separating axis test.
//!
//! All corners of each are measured against all faces of the other. That also rules out most edges: if one corner is at
//! least as deep below both faces of an edge as the least overlap so far, every normal between them has a greater one.
//! Of the few edges that are left, a pair gives an axis where their arcs of normals cross (Gregorius, 2013).

use std::cell::RefCell;

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::Vec3A;
use jostle_geometry::space::{Block, MOST_CORNERS};

use super::boxes::LEAST_SQUARED_SINE;
use super::lanes::{LANES, Least, Vectors, vector_at};
use super::outcome::{Outcome, Placement, across, dot};
use super::points::{CLEARLY, among_corners, between_edges, lowest_corners};
use super::solid::{Edges, Solid, depths_below};

/// By Euler's formula a hull has fewer faces than twice its corners, and fewer edges than three times.
const MOST_FACES: usize = 2 * MOST_CORNERS;
const MOST_EDGES: usize = 256;
/// So many corners have a bit each in a lane.
const CORNERS_A_WORD: usize = 32;

/// Working memory, which would take longer to clear than the test takes.
pub(super) struct Room([Side; 2]);

/// What is known of one solid's faces and edges.
struct Side {
    /// The other's corners, in its coordinates.
    corners: [Block<3>; MOST_CORNERS / LANES],
    /// For each block of its faces, how deep below them each of those is.
    depths: [[Block<1>; MOST_CORNERS]; MOST_FACES / LANES],
    /// For each face, a bit for each corner that is deep enough to rule out an edge.
    deep: [[u32; LANES]; MOST_FACES / LANES],
    edges: [u8; MOST_EDGES],
    edge_count: usize,
}

impl Room {
    /// Calls `test` with that of this thread, unless it is ending.
    #[inline(always)]
    pub(super) fn with(test: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        thread_local! {
            static ROOM: RefCell<Box<Room>> = RefCell::new(Box::new(Room([Side::EMPTY; 2])));
        }
        ROOM.try_with(|room| test(&mut room.borrow_mut()))
            .unwrap_or(Outcome::Undecided)
    }
}

/// Whether the line between their origins parts them, as it does for most that are apart.
#[inline(always)]
pub(super) fn are_plainly_apart<S: Simd>(
    simd: S,
    [a, b]: [&Solid<'_>; 2],
    of_b: &Placement,
) -> bool {
    let squared = dot(of_b.offset, of_b.offset);
    let toward_a = -(of_b.rotation.transpose() * of_b.offset);
    squared - reach(simd, a, of_b.offset) - reach(simd, b, toward_a) > of_b.error * squared.sqrt()
}

#[inline(always)]
fn reach<S: Simd>(simd: S, solid: &Solid<'_>, direction: Vec3A) -> f32 {
    let mut greatest = f32x8::splat(simd, f32::MIN);
    for block in solid.corners {
        greatest = greatest.max(Vectors::load(simd, block).dot(Vectors::splat(simd, direction)));
    }
    greatest.reduce_max()
}

#[inline(always)]
pub(super) fn two_solids<S: Simd>(
    simd: S,
    [a, b]: [&Solid<'_>; 2],
    of_b: &Placement,
    room: &mut Room,
) -> Outcome {
    let error = of_b.error;
    let of_a = of_b.inverse();
    let [side_a, side_b] = &mut room.0;
    let faces_a = side_a.measure(simd, a, b, of_b);
    let on_face_a = faces_a.value();
    if on_face_a < -error {
        return Outcome::Apart;
    }
    let faces_b = side_b.measure(simd, b, a, &of_a);
    let on_face = on_face_a.min(faces_b.value());
    if on_face < -error {
        return Outcome::Apart;
    }

    side_a.list_edges(simd, a, b.corner_count, on_face.max(error));
    side_b.list_edges(simd, b, a.corner_count, on_face.max(error));
    let (on_edges, [edge_a, edge_b]) = least_on_edges(simd, [a, b], [side_a, side_b], of_b);
    let is_on_face = on_face <= on_edges + 0.25 * error;
    let depth = if is_on_face { on_face } else { on_edges };

    Outcome::of_depth(
        depth,
        error,
        #[inline(always)]
        || {
            let (normal, point) = if !is_on_face {
                let own = a.edge(edge_a);
                let normal = across(own.direction, of_b.rotation * b.edge(edge_b).direction);
                let normal = normal * 1.0_f32.copysign(dot(normal, own.outward));
                let [middle, half] = b.span_of_edge(edge_b);
                (
                    normal,
                    between_edges(
                        a.span_of_edge(edge_a),
                        [of_b.place(middle), of_b.rotation * half],
                        normal,
                        error,
                    ),
                )
            } else if on_face == on_face_a {
                let normal = vector_at(a.planes, faces_a.index());
                let corner = sole_corner(simd, b, of_a.rotation * normal, error);
                (
                    normal,
                    corner.map(|corner| of_b.place(corner) + normal * (0.5 * depth)),
                )
            } else {
                let normal = -(of_b.rotation * vector_at(b.planes, faces_b.index()));
                (
                    normal,
                    sole_corner(simd, a, -normal, error)
                        .map(|corner| corner - normal * (0.5 * depth)),
                )
            };
            match point {
                None => (normal, among_corners(simd, [a, b], of_b, normal, depth)),
                found => (normal, found),
            }
        },
    )
}

/// The corner that is lowest along a unit vector, if it clearly is.
#[inline(always)]
fn sole_corner<S: Simd>(simd: S, solid: &Solid<'_>, direction: Vec3A, error: f32) -> Option<Vec3A> {
    let lowest = lowest_corners(simd, solid, direction, CLEARLY * error);
    lowest
        .is_power_of_two()
        .then(|| vector_at(solid.corners, lowest.trailing_zeros() as usize))
}

impl Side {
    const EMPTY: Self = Self {
        corners: [Block([[0.0; LANES]; 3]); _],
        depths: [[Block([[0.0; LANES]]); _]; _],
        deep: [[0; LANES]; _],
        edges: [0; _],
        edge_count: 0,
    };

    /// The overlap along the normal of each face of `own`.
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        own: &Solid<'_>,
        other: &Solid<'_>,
        of_other: &Placement,
    ) -> Least<S> {
        let axes = &of_other.rotation;
        for (block, placed) in other.corners.iter().zip(&mut self.corners) {
            let Vectors { x, y, z } = Vectors::load(simd, block);
            let turned = Vectors::splat(simd, axes.x_axis) * x
                + Vectors::splat(simd, axes.y_axis) * y
                + Vectors::splat(simd, axes.z_axis) * z;
            let Vectors { x, y, z } = turned + Vectors::splat(simd, of_other.offset);
            placed.0 = [*x, *y, *z];
        }

        let mut least = Least::new(simd);
        for (round, (&planes, depths)) in own.planes.iter().zip(&mut self.depths).enumerate() {
            // Two running maxima, so that neither waits for its last turn.
            let mut deepest = [f32x8::splat(simd, f32::MIN); 2];
            let eights = self.corners[..other.corners.len()]
                .iter()
                .zip(depths.as_chunks_mut::<LANES>().0);
            for (Block([x, y, z]), depths) in eights {
                for lane in 0..LANES {
                    let corner = Vectors {
                        x: f32x8::splat(simd, x[lane]),
                        y: f32x8::splat(simd, y[lane]),
                        z: f32x8::splat(simd, z[lane]),
                    };
                    let below = depths_below(&planes, corner);
                    below.store_array(&mut depths[lane].0[0]);
                    deepest[lane % 2] = deepest[lane % 2].max(below);
                }
            }
            least.add(deepest[0].max(deepest[1]), round);
        }
        least
    }

    /// Lists the edges of `own` that may have an overlap below `least`, against so many `corners`.
    #[inline(always)]
    fn list_edges<S: Simd>(&mut self, simd: S, own: &Solid<'_>, corners: usize, least: f32) {
        let corners = corners.next_multiple_of(LANES);
        self.mark_deep(simd, own, 0..corners.min(CORNERS_A_WORD), least);
        let deep = self.deep.as_flattened();
        let is_open = |deep: &[u32], [left, right]: [u8; 2]| {
            deep[usize::from(left) % MOST_FACES] & deep[usize::from(right) % MOST_FACES] == 0
        };
        let mut count = 0;
        for (edge, &faces) in own.faces_of_edges.iter().enumerate() {
            // Each is written, and the cursor passes only those that count.
            self.edges[count % MOST_EDGES] = edge as u8;
            count += usize::from(is_open(deep, faces));
        }
        if corners > CORNERS_A_WORD {
            self.mark_deep(simd, own, CORNERS_A_WORD..corners, least);
            let deep = self.deep.as_flattened();
            count = jostle_runtime::retained(&mut self.edges[..count], |&edge| {
                is_open(deep, own.faces_of_edges[usize::from(edge)])
            })
            .len();
        }
        self.edge_count = count;
    }

    #[inline(always)]
    fn mark_deep<S: Simd>(
        &mut self,
        simd: S,
        own: &Solid<'_>,
        corners: std::ops::Range<usize>,
        least: f32,
    ) {
        for (depths, deep) in self.depths[..own.planes.len()].iter().zip(&mut self.deep) {
            let mut bits = u32x8::splat(simd, 0);
            for eight in depths[corners.clone()].as_chunks::<LANES>().0 {
                let mut byte = u32x8::splat(simd, 0);
                for (lane, depths) in eight.iter().enumerate() {
                    let is_deep = f32x8::load_array_ref(simd, &depths.0[0]).simd_ge(least);
                    byte |= is_deep.select(u32x8::splat(simd, 1 << lane), u32x8::splat(simd, 0));
                }
                bits = bits << 8 | byte;
            }
            bits.store_array(deep);
        }
    }

    #[inline(always)]
    fn edges(&self) -> &[u8] {
        &self.edges[..self.edge_count]
    }
}

/// The least overlap on an axis from two of the listed edges, and which those are.
#[inline(always)]
fn least_on_edges<S: Simd>(
    simd: S,
    [a, b]: [&Solid<'_>; 2],
    [side_a, side_b]: [&Side; 2],
    of_b: &Placement,
) -> (f32, [usize; 2]) {
    let mut best = (f32::MAX, [0; 2]);
    for eight in side_a.edges().chunks(LANES) {
        let edge_in = |lane: usize| usize::from(eight[lane.min(eight.len() - 1)]);
        let (own, _) = a.edges_in_lanes(
            simd,
            std::array::from_fn(
                #[inline(always)]
                |lane| &a.edges[edge_in(lane)],
            ),
        );
        let mut least = Least::new(simd);
        for &index in side_b.edges() {
            let edge = b.edge(index.into());
            let other = Edges {
                start: Vectors::splat(simd, of_b.place(edge.start)),
                direction: Vectors::splat(simd, of_b.rotation * edge.direction),
                outward: Vectors::splat(simd, of_b.rotation * edge.outward),
                sideways: Vectors::splat(simd, of_b.rotation * edge.sideways),
            };
            // Taking off the parallel part keeps the product square to both, however nearly parallel they are.
            let normals = own
                .direction
                .cross(other.direction - own.direction * own.direction.dot(other.direction));
            let squared = normals.dot(normals);
            let (is_on_a, out_of_a) = own.have(normals);
            let (is_on_b, out_of_b) = other.have(normals);
            let counts = is_on_a
                & is_on_b
                & (out_of_a * out_of_b).simd_lt(0.0)
                & squared.simd_gt(LEAST_SQUARED_SINE);
            let overlaps = normals.dot(own.start - other.start) / squared.sqrt().copysign(out_of_a);
            least.add(
                counts.select(overlaps, f32x8::splat(simd, f32::MAX)),
                index.into(),
            );
        }
        if least.value() < best.0 {
            best = (
                least.value(),
                [edge_in(least.index() % LANES), least.index() / LANES],
            );
        }
    }
    best
}
