//! The faces of a difference, from the nearest on: the expanding polytope algorithm (van den Bergen, 2001).
//!
//! A hull of some of its corners grows at its nearest triangle, until that is a face of the difference itself. The
//! corners are snapped to a fine grid of whole numbers, on which every test is exact. So the hull stays convex however
//! many corners lie in one plane, each step takes in a new corner, and no limit on the steps is needed.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::DVec3;
use jostle_boxes::ROUNDER_F64;
use jostle_geometry::space::Shell;

use super::difference::Difference;
use super::simplex::Simplex;

/// Coordinates have so many bits. The volume of a tetrahedron then fits `i128`.
const GRID_BITS: u64 = 40;
/// A corner that is no more than this above a triangle, in steps of the grid, lies in its plane.
const IN_PLANE: f64 = 4.0;
/// A depth is right to within so many steps: that, and the snapping of two corners.
const DEPTH_ERROR: f64 = 8.0;

/// A half-space that `b` may move into to be clear of the core of `a`.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    /// A unit vector from `a` toward `b`.
    pub normal: DVec3,
    /// How far it must move along that.
    pub depth: f64,
}

#[derive(Default)]
struct Hull {
    shell: Shell,
    corners: Vec<DVec3>,
    /// The unit normal of each triangle.
    normals: Vec<DVec3>,
    /// The triangles that are not yet known to be faces, by their signed distance.
    waiting: BinaryHeap<Reverse<(i64, u32)>>,
}

impl Difference<'_> {
    /// Bounds the error of a depth.
    #[inline]
    pub(crate) fn depth_tolerance(&self) -> f64 {
        DEPTH_ERROR * self.grid_step()
    }

    /// A power of two, so that snapping keeps equal coordinates equal.
    #[inline]
    fn grid_step(&self) -> f64 {
        let exponent = self.scale.max(1e-100).to_bits() >> 52;
        f64::from_bits((exponent + 1 - GRID_BITS) << 52)
    }

    /// Calls `visit` with the faces of the cores' difference whose planes lie within `limit`, the nearest first and
    /// some more than once. `visit` returns the limit from then on. The result is a depth that all others have.
    pub(super) fn expand(
        &self,
        start: &Simplex,
        mut limit: f64,
        visit: &mut dyn FnMut(Exit) -> f64,
    ) -> f64 {
        let step = self.grid_step();
        let exit_along = |normal: DVec3| Exit {
            normal,
            depth: self.support(normal).at.dot(normal),
        };
        let tetrahedron = match self.tetrahedron(start) {
            Ok(tetrahedron) => tetrahedron,
            Err(normal) => {
                let mut sides = [exit_along(normal), exit_along(-normal)];
                sides.sort_by(|a, b| (a.depth + 0.0).total_cmp(&(b.depth + 0.0)));
                for side in sides {
                    if side.depth > limit {
                        return side.depth;
                    }
                    limit = visit(side);
                }
                return sides[1].depth;
            }
        };
        Hull::with_start(tetrahedron, |hull| {
            while let Some(Reverse((_, triangle))) = hull.waiting.pop() {
                if !hull.shell.is_live(triangle) {
                    continue;
                }
                let normal = hull.normals[triangle as usize];
                let distance = normal.dot(hull.corners[hull.shell.corners(triangle)[0] as usize]);
                if distance * step > limit {
                    return distance * step;
                }
                let furthest = self.support(normal).at;
                let apex = snapped(furthest, step);
                if normal.dot(apex) - distance > IN_PLANE {
                    hull.raise(triangle, apex);
                    continue;
                }
                let depth = normal.dot(furthest);
                limit = visit(Exit { normal, depth });
                if limit == f64::NEG_INFINITY {
                    return depth;
                }
            }
            self.scale
        })
    }

    /// Four snapped corners that span a volume, or else a normal of the plane in which the difference lies.
    fn tetrahedron(&self, start: &Simplex) -> Result<[DVec3; 4], DVec3> {
        let step = self.grid_step();
        let mut known = start
            .vertices()
            .iter()
            .map(|vertex| snapped(vertex.at, step));
        let mut corners = [known.next().unwrap_or_default(); 4];
        for count in 1..4 {
            let [origin, second, third, _] = corners;
            let across = match count {
                1 => DVec3::X,
                2 => (second - origin).normalize().any_orthonormal_vector(),
                _ => unit_normal([origin, second, third]),
            };
            let distance = |point: DVec3| match count {
                1 => point.distance(origin),
                2 => (point - origin).reject_from(second - origin).length(),
                _ => across.dot(point - origin).abs(),
            };
            let sides = [across, -across].into_iter();
            let outermost = sides.map(|side| snapped(self.support(side).at, step));
            let mut candidates = known.by_ref().chain(outermost);
            corners[count] = candidates
                .find(|&point| distance(point) > 0.5 * IN_PLANE)
                .ok_or(across)?;
        }
        let [a, b, c, d] = corners;
        Ok(if is_above([a, b, c], d) {
            [b, a, c, d]
        } else {
            corners
        })
    }
}

impl Hull {
    /// Calls `search` with the hull of a tetrahedron, in the memory of this thread's last.
    fn with_start<R>(tetrahedron: [DVec3; 4], search: impl FnOnce(&mut Self) -> R) -> R {
        thread_local! {
            static SPARE: Cell<Option<Box<Hull>>> = const { Cell::new(None) };
        }
        let mut hull = SPARE
            .try_with(Cell::take)
            .ok()
            .flatten()
            .unwrap_or_default();
        hull.corners.clear();
        hull.normals.clear();
        hull.waiting.clear();
        hull.corners.extend(tetrahedron);
        let added = hull.shell.start([0, 1, 2, 3]);
        hull.measure(added);
        let found = search(&mut hull);
        // A thread that is ending has no use for it.
        let _ = SPARE.try_with(|spare| spare.set(Some(hull)));
        found
    }

    fn raise(&mut self, seen: u32, apex: DVec3) {
        let corners = &self.corners;
        let added = self
            .shell
            .raise(seen, corners.len() as u32, |triangle, indices| {
                // This is off by far less than a step.
                let height =
                    self.normals[triangle as usize].dot(apex - corners[indices[0] as usize]);
                if height.abs() > 1.0 {
                    return height > 0.0;
                }
                is_above(indices.map(|index| corners[index as usize]), apex)
            });
        self.corners.push(apex);
        self.measure(added);
    }

    fn measure(&mut self, added: Range<u32>) {
        for triangle in added {
            let corners = self
                .shell
                .corners(triangle)
                .map(|index| self.corners[index as usize]);
            let normal = unit_normal(corners);
            self.normals.push(normal);
            // In sixteenths of a step, so that equal distances mostly tie, and the first triangle wins.
            self.waiting
                .push(Reverse(((16.0 * normal.dot(corners[0])) as i64, triangle)));
        }
    }
}

#[inline]
fn snapped(point: DVec3, step: f64) -> DVec3 {
    (point / step + ROUNDER_F64) - ROUNDER_F64
}

/// That of three snapped corners which are not on one line, to within some twenty epsilons.
#[inline]
fn unit_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let squared = normal.length_squared();
    if 256.0 * squared > (b - a).length_squared() * (c - a).length_squared() {
        return normal / squared.sqrt();
    }
    DVec3::from(whole_normal([a, b, c]).map(|part| part as f64)).normalize()
}

fn whole_normal([a, b, c]: [DVec3; 3]) -> [i128; 3] {
    let [u, v] = [b - a, c - a].map(whole);
    [[1, 2], [2, 0], [0, 1]].map(|[i, j]| u[i] * v[j] - u[j] * v[i])
}

fn is_above(triangle: [DVec3; 3], point: DVec3) -> bool {
    let terms = whole_normal(triangle)
        .into_iter()
        .zip(whole(point - triangle[0]));
    terms.map(|(a, b)| a * b).sum::<i128>() > 0
}

fn whole(vector: DVec3) -> [i128; 3] {
    vector.to_array().map(|part| (part as i64).into())
}
