//! Up to four corners of a difference, and the point of their hull that is nearest to the origin.

use glam::DVec3;
use jostle_geometry::space::steady_cross;

use super::difference::Vertex;

#[derive(Clone, Copy)]
pub(super) struct Simplex {
    vertices: [Vertex; 4],
    /// The share of each in the nearest point.
    weights: [f64; 4],
    len: usize,
}

/// The nearest point on a part of a simplex.
#[derive(Clone, Copy)]
struct Foot {
    /// It is square to that part to within rounding, however short it is, and so makes a good normal.
    at: DVec3,
    /// Zero for the corners that have no share in it.
    weights: [f64; 4],
}

impl Simplex {
    #[inline]
    pub(super) fn of(vertex: Vertex) -> Self {
        Self {
            vertices: [vertex; 4],
            weights: [1.0, 0.0, 0.0, 0.0],
            len: 1,
        }
    }

    #[inline]
    pub(super) fn vertices(&self) -> &[Vertex] {
        &self.vertices[..self.len]
    }

    /// The nearest point, made of one `part` of each vertex.
    #[inline]
    pub(super) fn blend(&self, part: impl Fn(&Vertex) -> DVec3) -> DVec3 {
        let shares = self.vertices().iter().zip(self.weights);
        shares.map(|(vertex, weight)| part(vertex) * weight).sum()
    }

    /// Takes in a corner that lies nearer, keeps only those that the nearest point needs, and returns that point.
    #[inline]
    pub(super) fn add(&mut self, vertex: Vertex) -> DVec3 {
        debug_assert!(self.len < 4);
        self.vertices[self.len] = vertex;
        let points = [0, 1, 2, 3].map(|index| self.vertices[index].at);
        let foot = match self.len {
            1 => on_edge(&points, [0, 1]),
            2 => on_triangle(&points, [0, 1, 2]),
            _ => in_tetrahedron(&points),
        };
        let count = self.len + 1;
        self.len = 0;
        for index in 0..count {
            // Each is written, and the cursor passes only those that count.
            self.vertices[self.len] = self.vertices[index];
            self.weights[self.len] = foot.weights[index];
            self.len += usize::from(foot.weights[index] > 0.0);
        }
        debug_assert!(self.len > 0);
        foot.at
    }
}

/// The share of each corner of a triangle, which may have no area, in its point nearest to the origin.
pub(crate) fn weights_of([a, b, c]: [DVec3; 3]) -> [f64; 3] {
    let [weights @ .., _] = on_triangle(&[a, b, c, c], [0, 1, 2]).weights;
    weights
}

#[inline]
fn on_edge(points: &[DVec3; 4], [first, second]: [usize; 2]) -> Foot {
    let [from, to] = [points[first], points[second]];
    let edge = to - from;
    let before = -from.dot(edge);
    let after = to.dot(edge);
    let mut weights = [0.0; 4];
    if before <= 0.0 || after <= 0.0 {
        let end = if before <= 0.0 { first } else { second };
        weights[end] = 1.0;
        return Foot {
            at: points[end],
            weights,
        };
    }
    let inverse = (before + after).recip();
    weights[first] = after * inverse;
    weights[second] = before * inverse;
    let rough = from + edge * weights[second];
    Foot {
        at: rough - edge * (rough.dot(edge) * inverse),
        weights,
    }
}

#[inline]
fn on_triangle(points: &[DVec3; 4], corners: [usize; 3]) -> Foot {
    let [a, b, c] = corners.map(|index| points[index]);
    let normal = steady_cross(b - a, c - a);
    // The signed area that the origin spans with the side opposite each corner.
    let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| normal.dot(from.cross(to - from)));
    if areas.iter().all(|&area| area > 0.0) {
        let inverse = areas.iter().sum::<f64>().recip();
        let mut weights = [0.0; 4];
        (0..3).for_each(|index| weights[corners[index]] = areas[index] * inverse);
        return Foot {
            at: normal * (normal.dot(a) / normal.length_squared()),
            weights,
        };
    }
    let beyond = (0..3).filter(|&index| areas[index] <= 0.0);
    nearest(
        beyond.map(|index| on_edge(points, [corners[(index + 1) % 3], corners[(index + 2) % 3]])),
    )
}

fn in_tetrahedron(points: &[DVec3; 4]) -> Foot {
    /// The face opposite each corner, all wound alike.
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];
    let volumes = FACES.map(|face| {
        let [a, b, c] = face.map(|index| points[index]);
        a.dot(steady_cross(b - a, c - a))
    });
    let total: f64 = volumes.iter().sum();
    let is_within = |index: usize| volumes[index] * total.signum() > 0.0;
    if (0..4).all(is_within) {
        return Foot {
            at: DVec3::ZERO,
            weights: volumes.map(|volume| volume / total),
        };
    }
    // In a flat one the sign of the whole is noise, so every face is tried.
    let is_flat = total.abs() <= 1e-6 * volumes.iter().map(|volume| volume.abs()).sum::<f64>();
    let beyond = (0..4).filter(|&index| is_flat || !is_within(index));
    nearest(beyond.map(|index| on_triangle(points, FACES[index])))
}

#[inline]
fn nearest(feet: impl Iterator<Item = Foot>) -> Foot {
    let nearer = |best: Foot, foot: Foot| {
        if foot.at.length_squared() < best.at.length_squared() {
            foot
        } else {
            best
        }
    };
    feet.reduce(nearer).expect("the origin is beyond a side")
}
