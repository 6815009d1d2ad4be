//! Area, centroid and moment of inertia.

use std::f64::consts::PI;

use glam::{DVec2, Vec2};

use super::hierarchy::Hierarchy;
use super::hull::{Hull, edges_of};
use super::shape::Shape;
use super::union::polygon_of;
use crate::ShapeError;

/// Where a round member of a compound overlaps another, half a circle counts as so many sides. They
/// enclose all but a ten-thousandth of it.
const SIDES_OF_HALF_A_CIRCLE: usize = 128;

/// What a solver needs to know of a [`Shape`] at a density of 1. Multiply the area and the inertia by yours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    area: f32,
    centroid: Vec2,
    inertia: f32,
}

impl MassProperties {
    /// The area, which is 0 for points, segments and polylines.
    pub fn area(&self) -> f32 {
        self.area
    }

    /// The centre of mass in the shape's own coordinates. Without an area it is that of the lines, or
    /// else of the points.
    #[doc(alias = "center of mass")]
    pub fn centroid(&self) -> Vec2 {
        self.centroid
    }

    /// The moment of inertia about the centroid.
    pub fn inertia(&self) -> f32 {
        self.inertia
    }
}

impl Shape {
    /// Its area, centroid and moment of inertia. Where members of a compound overlap, that counts once.
    ///
    /// # Errors
    ///
    /// If the members of a compound or the triangles of a mesh cross more than 100,000 times.
    #[doc(alias = "area", alias = "centroid", alias = "inertia")]
    pub fn mass_properties(&self) -> Result<MassProperties, ShapeError> {
        let pieces = || Hierarchy::of(self).pieces();
        // Moments about a far point would cancel.
        let origin = pieces()
            .next()
            .map_or(DVec2::ZERO, |piece| piece.corners()[0].as_dvec2());
        let mut moments = Moments::about(origin);
        if self.may_overlap_itself() {
            for polygon in self.disjoint_polygons(SIDES_OF_HALF_A_CIRCLE)? {
                moments.add_polygon(&polygon, 1.0);
            }
            for round in pieces().filter(|piece| piece.radius > 0.0) {
                moments.add_polygon(&polygon_of(&round, SIDES_OF_HALF_A_CIRCLE), -1.0);
                moments.add_piece(&round);
            }
        } else {
            pieces().for_each(|piece| moments.add_piece(&piece));
        }
        if moments.area > 0.0 {
            let centroid = moments.first / moments.area;
            return Ok(MassProperties {
                area: moments.area as f32,
                centroid: (origin + centroid).as_vec2(),
                inertia: (moments.second - moments.area * centroid.length_squared()) as f32,
            });
        }
        let ends = || pieces().map(|piece| ends_of(&piece));
        let mean = |weight: fn([DVec2; 2]) -> f64| {
            let sum: DVec2 = ends()
                .map(|ends| ends[0].midpoint(ends[1]) * weight(ends))
                .sum();
            Some(sum / ends().map(weight).sum::<f64>()).filter(|mean| mean.is_finite())
        };
        let centroid = mean(|[from, to]| from.distance(to)).or_else(|| mean(|_| 1.0));
        Ok(MassProperties {
            area: 0.0,
            centroid: centroid.unwrap_or_default().as_vec2(),
            inertia: 0.0,
        })
    }
}

fn ends_of(piece: &Hull<'_>) -> [DVec2; 2] {
    let corners = piece.corners();
    [corners[0], corners[corners.len() - 1]].map(|corner| corner.as_dvec2())
}

/// The integrals of 1, `p` and `p²` over an area, where `p` is measured from `origin`.
struct Moments {
    origin: DVec2,
    area: f64,
    first: DVec2,
    second: f64,
}

impl Moments {
    fn about(origin: DVec2) -> Self {
        Self {
            origin,
            area: 0.0,
            first: DVec2::ZERO,
            second: 0.0,
        }
    }

    fn add(&mut self, area: f64, centroid: DVec2, inertia: f64) {
        let arm = centroid - self.origin;
        self.area += area;
        self.first += arm * area;
        self.second += inertia + area * arm.length_squared();
    }

    fn add_polygon(&mut self, corners: &[Vec2], sign: f64) {
        let apex = corners[0].as_dvec2();
        for edge in edges_of(corners) {
            let [from, to] = edge.map(|corner| corner.as_dvec2() - apex);
            let area = 0.5 * sign * from.perp_dot(to);
            let sides = from.length_squared() + to.length_squared() + from.distance_squared(to);
            self.add(area, apex + (from + to) / 3.0, area * sides / 36.0);
        }
    }

    fn add_piece(&mut self, piece: &Hull<'_>) {
        if piece.radius == 0.0 {
            return self.add_polygon(piece.corners(), 1.0);
        }
        // A capsule is a rectangle and two half discs, and a circle one of no length.
        let [from, to] = ends_of(piece);
        let radius = f64::from(piece.radius);
        let length = from.distance(to);
        let rectangle = 2.0 * radius * length;
        let disc = PI * radius * radius;
        let centroid_of_half = 4.0 * radius / (3.0 * PI);
        let of_rectangle = rectangle * (length * length + 4.0 * radius * radius) / 12.0;
        let of_halves =
            disc * (0.5 * radius * radius + 0.25 * length * length + length * centroid_of_half);
        self.add(
            rectangle + disc,
            from.midpoint(to),
            of_rectangle + of_halves,
        );
    }
}
