//! The relation of two shapes without rotation, in exact arithmetic.

use std::cmp::Ordering;

use jostle_geometry::exact::{Exact, ExactVec2, turn};

use super::difference::{Difference, Edge, Side};
use crate::Relation;

impl Difference<'_> {
    #[cold]
    pub(super) fn exact_relation(&self) -> Relation {
        debug_assert!(self.is_exact);
        let radius = Exact::sum(&[self.a.radius, self.b.radius]);
        let radius_squared = &radius * &radius;
        let ends = |side: &Side<'_>, corner: usize| {
            [side.corners[corner], side.corners[side.after(corner)]]
        };
        let tolerance = self.tolerance();

        // How the origin's distance from the polygon's border compares with the radius.
        let mut border = self.compare_corner(0, 0, &radius_squared);
        let mut inside = self.a.corners.len() + self.b.corners.len() > 2;
        // The edge of `b` is reversed in the difference, and so is the sign.
        let exact_turn = |a, b, _, _| turn(ends(&self.a, a), ends(&self.b, b)).reverse();
        self.merge_edges(exact_turn, |edge| {
            let projection = edge.projection();
            let is_far = projection.distance_squared.sqrt() > self.radius + tolerance;
            // `f64` settles an edge that is clearly far, so only the few near ones cost exact arithmetic.
            if is_far && projection.across.abs() > tolerance {
                inside &= projection.across < 0.0;
                return;
            }
            let [from, to] = if edge.is_of_a {
                ends(&self.a, edge.a)
            } else {
                ends(&self.b, edge.b)
            };
            let vector = ExactVec2::sum(if edge.is_of_a {
                [to, -from]
            } else {
                [from, -to]
            });
            let start = self.exact_corner(edge.a, edge.b);
            let across = vector.cross(&start);
            inside &= across.sign().is_lt();
            border =
                border.min(self.compare_edge(&edge, &start, &vector, &across, &radius_squared));
        });
        if inside {
            Relation::Overlapping
        } else {
            Relation::of_gap(border)
        }
    }

    fn exact_corner(&self, a: usize, b: usize) -> ExactVec2 {
        ExactVec2::sum([
            self.a.corners[a],
            -self.b.corners[b],
            self.a.position,
            -self.b.position,
        ])
    }

    fn compare_corner(&self, a: usize, b: usize, radius_squared: &Exact) -> Ordering {
        let corner = self.exact_corner(a, b);
        (corner.dot(&corner) - radius_squared.clone()).sign()
    }

    /// How the origin's distance from an edge compares with the radius. The edge's end is left to
    /// the next edge, which starts there.
    fn compare_edge(
        &self,
        edge: &Edge,
        start: &ExactVec2,
        vector: &ExactVec2,
        across: &Exact,
        radius_squared: &Exact,
    ) -> Ordering {
        let along = -start.dot(vector);
        let length_squared = vector.dot(vector);
        if along.sign().is_le() || (along - length_squared.clone()).sign().is_ge() {
            return self.compare_corner(edge.a, edge.b, radius_squared);
        }
        // `across` is the distance times the length, so compare the squares of both products.
        (across * across - radius_squared * &length_squared).sign()
    }
}
