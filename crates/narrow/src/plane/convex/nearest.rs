//! Contact and distance: the point of the difference's border that is nearest to the origin.

use glam::DVec2;

use super::clip::Face;
use super::difference::{Difference, Edge, Projection, Side};
use crate::results::{narrowed, rounded_depth};
use crate::{Closest, Manifold, Relation};

/// By what share of the scale a clipped point may be shallower than the contact. It is far above the
/// rounding of `f64`, and far below what `f32` can show.
const CLIPPING_SLACK: f64 = 1e-10;

/// The shortest way between two shapes, or out of each other.
pub(crate) struct Nearest {
    /// The distance between the surfaces, negative where they overlap.
    pub gap: f64,
    /// From `a` toward `b`.
    pub normal: DVec2,
    /// Its end on the polygon of `a`, before the radius is added, from the first corner of `a`.
    on_a: DVec2,
    /// The edge that gives the normal, unless two corners do.
    face: Option<Edge>,
}

impl Nearest {
    /// Whose face gives the normal: 0 for `a` and 1 for `b`. It is nobody's between two corners.
    pub(crate) fn side_of_face(&self) -> Option<usize> {
        self.face.map(|edge| usize::from(!edge.is_of_a))
    }
}

/// The points `p` with `normal.dot(p) >= offset`, where the normal is a unit vector.
#[derive(Clone, Copy)]
pub(crate) struct HalfPlane {
    pub normal: DVec2,
    pub offset: f64,
}

impl HalfPlane {
    /// How far `point` lies within it.
    pub(crate) fn height(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

impl Difference<'_> {
    pub(crate) fn contact(&self) -> Option<Manifold> {
        let nearest = self.nearest();
        let relation = self.relation_at(&nearest);
        (relation != Relation::Apart).then(|| {
            Manifold::rounded(
                relation,
                nearest.normal,
                -nearest.gap,
                self.points(&nearest),
            )
        })
    }

    pub(crate) fn closest(&self) -> Closest {
        let nearest = self.nearest();
        if self.relation_at(&nearest) != Relation::Apart {
            return Closest {
                distance: 0.0,
                points: [narrowed(self.points(&nearest)[0]); 2],
            };
        }
        let on_a = self.anchor + nearest.on_a + nearest.normal * f64::from(self.a.radius);
        let points = [on_a, on_a + nearest.normal * nearest.gap].map(narrowed);
        Closest {
            distance: rounded_depth(Relation::Overlapping, nearest.gap),
            points,
        }
    }

    pub(crate) fn relation(&self) -> Relation {
        self.relation_at(&self.nearest())
    }

    pub(super) fn relation_at(&self, nearest: &Nearest) -> Relation {
        if nearest.gap.abs() > self.tolerance() {
            Relation::of_gap(nearest.gap.total_cmp(&0.0))
        } else if self.is_exact {
            self.exact_relation()
        } else {
            Relation::Touching
        }
    }

    pub(crate) fn nearest(&self) -> Nearest {
        let tolerance = self.tolerance();
        let mut best: Option<(Edge, Projection)> = None;
        let mut inside = true;
        self.for_each_edge(|edge| {
            let projection = edge.projection();
            inside &= projection.across < -tolerance;
            if best
                .as_ref()
                .is_none_or(|(_, best)| projection.distance_squared < best.distance_squared)
            {
                best = Some((edge, projection));
            }
        });
        let Some((edge, projection)) = best else {
            // Two points or circles. If their centres coincide, any normal is as good.
            let normal = (-self.offset).try_normalize().unwrap_or(DVec2::X);
            return Nearest {
                gap: self.offset.length() - self.radius,
                normal,
                on_a: DVec2::ZERO,
                face: None,
            };
        };

        let distance = projection.distance_squared.sqrt();
        let gap = if inside { -distance } else { distance } - self.radius;
        let on_a = self.a.corner(edge.a)
            + if edge.is_of_a {
                edge.vector * projection.share
            } else {
                DVec2::ZERO
            };
        // Further from the edge than from its line, the origin lies off a corner.
        if !inside && distance > projection.across.abs() + tolerance {
            let corner = edge.start + edge.vector * projection.share;
            return Nearest {
                gap,
                normal: -corner / corner.length(),
                on_a,
                face: None,
            };
        }
        // A flat difference has each edge twice, and the one found may face away.
        let faces_away = !inside && projection.across < -tolerance;
        Nearest {
            gap,
            normal: if faces_away {
                -projection.normal
            } else {
                projection.normal
            },
            on_a,
            face: Some(edge),
        }
    }

    /// The points of contact, in the world.
    pub(super) fn points(&self, nearest: &Nearest) -> [DVec2; 2] {
        self.points_within(nearest, self.tolerance())
    }

    /// The same where a gap of `slack` counts as contact.
    pub(crate) fn points_within(&self, nearest: &Nearest, slack: f64) -> [DVec2; 2] {
        let between =
            nearest.on_a + nearest.normal * (f64::from(self.a.radius) + nearest.gap * 0.5);
        let points = (nearest.face).and_then(|edge| self.points_on(edge, nearest, slack));
        points
            .unwrap_or([between; 2])
            .map(|point| self.anchor + point)
    }

    /// Where the shapes meet on a face, from the first corner of `a`. There is nothing if the
    /// deepest corner lies a hair beside the face, so that clipping cuts it off.
    fn points_on(&self, edge: Edge, nearest: &Nearest, slack: f64) -> Option<[DVec2; 2]> {
        let a = (&self.a, edge.a, DVec2::ZERO);
        let b = (&self.b, edge.b, -self.offset);
        let (reference, incident, normal) = if edge.is_of_a {
            (a, b, nearest.normal)
        } else {
            (b, a, -nearest.normal)
        };
        let ends = |(side, corner, origin): (&Side<'_>, usize, DVec2)| {
            [corner, side.after(corner)].map(|corner| origin + side.corner(corner))
        };
        let face = Face {
            ends: ends(reference),
            normal,
            radius: reference.0.radius.into(),
        };

        // Of the two edges at the deepest corner, the one that lies flatter on the face is the incident one.
        let (side, deepest, origin) = incident;
        let slope = |corner: usize| normal.dot(side.edge(corner).normalize_or_zero()).abs();
        let incident_edge = if slope(deepest) <= slope(side.before(deepest)) {
            deepest
        } else {
            side.before(deepest)
        };
        let points = face.contact_points(
            ends((side, incident_edge, origin)),
            side.radius.into(),
            slack,
        );
        let gap = |point: DVec2| 2.0 * (normal.dot(point - face.ends[0]) - face.radius);
        (gap(points[0]).min(gap(points[1])) <= nearest.gap + CLIPPING_SLACK * self.scale)
            .then_some(points)
    }
}
