//! Whether a contact with a piece is one with the surface of the whole.
//!
//! It goes by what lies around the point of contact, and not by shared indices. So it serves for open and crossing
//! meshes, for the members of a compound and for separate bodies alike.

use glam::DVec3;
use jostle_geometry::{Pose3, Shape3};

use super::pair::{Pair, STOP, Side, Way};
use crate::NeighborShapes;
use crate::space::convex::{Core, Difference, Nearest};

/// Normals with a greater cosine than this, a milliradian apart, belong to one surface.
pub(super) const SAME_SURFACE: f64 = 1.0 - 5e-7;
/// With one greater than this, a microradian, a normal is that of a face.
const SAME_FACE: f64 = 1.0 - 5e-13;
/// A face is looked at from so many blurs off it, and as far in from its rim.
const STANDOFF: f64 = 4.0;

pub(crate) type Neighbors<'a> = NeighborShapes<'a, Shape3, Pose3>;

/// A piece, and all that may adjoin it.
pub(super) struct Solid<'a> {
    pub core: &'a Core<'a>,
    side: &'a Side<'a>,
    neighbors: Neighbors<'a>,
    blur: f64,
}

impl Pair<'_> {
    /// The pieces of `a` and `b`, each in its solid.
    pub(super) fn solids<'s>(
        &'s self,
        pieces: &Difference<'s>,
        neighbors: Neighbors<'s>,
    ) -> [Solid<'s>; 2] {
        let blur = pieces.blur();
        let sides = [
            (pieces.a, &self.a, Neighbors::NONE),
            (pieces.b, &self.b, neighbors),
        ];
        sides.map(|(core, side, neighbors)| Solid {
            core,
            side,
            neighbors,
            blur,
        })
    }

    /// Whether the normal of two pieces is one of both solids.
    pub(super) fn is_on_surfaces(
        &self,
        pieces: &Difference<'_>,
        nearest: &Nearest,
        neighbors: Neighbors<'_>,
    ) -> bool {
        if self.is_convex() && neighbors.shapes.is_empty() {
            return true;
        }
        let [a, b] = self.solids(pieces, neighbors);
        let normal = nearest.normal;
        let faces = [
            a.has_face(normal, SAME_FACE),
            b.has_face(-normal, SAME_FACE),
        ];
        // Two meshes that lie side by side touch on the rims of triangles which do not face each other.
        let are_meshes = [&a, &b]
            .iter()
            .all(|solid| !solid.is_alone() && solid.core.piece.thickness() == 0.0);
        let faces = faces.map(|is_face| is_face && !are_meshes);
        let is_plain =
            |solid: &Solid<'_>, is_face: bool| solid.is_alone() || (is_face && solid.is_hollow());
        if is_plain(&a, faces[0]) && is_plain(&b, faces[1]) {
            return true;
        }
        let on_b = pieces.witness(nearest);
        let on_a = on_b - normal * (nearest.gap + pieces.radius) - pieces.offset;
        a.is_open(on_a, normal, faces[0]) && b.is_open(on_b, -normal, faces[1])
    }
}

impl Solid<'_> {
    pub(super) fn is_alone(&self) -> bool {
        self.side.whole.is_ok() && self.neighbors.shapes.is_empty()
    }

    /// Whether nothing in it has a volume, which could cover a face.
    fn is_hollow(&self) -> bool {
        self.side.thicknesses()[1] == 0.0 && self.neighbors.shapes.is_empty()
    }

    pub(super) fn has_face(&self, outward: DVec3, least_cosine: f64) -> bool {
        let mut has_face = false;
        self.core
            .for_each_face(|normal, _| has_face |= normal.dot(outward) > least_cosine);
        has_face
    }

    /// Whether a unit vector that leaves the core at `point` leaves the whole solid too.
    pub(super) fn is_open(&self, point: DVec3, outward: DVec3, is_face: bool) -> bool {
        if self.is_alone() {
            return true;
        }
        if is_face {
            return self.is_hollow() || !self.is_covered(point, outward);
        }
        // An edge or a corner is none of the whole where another piece goes on from it, further out.
        let point = point + outward * self.core.radius;
        !self.has_other_at(point, |other| {
            -other.gap_along(-outward) > self.blur
                && other
                    .nearest_within(self.blur)
                    .is_some_and(|nearest| nearest.gap <= self.blur)
        })
    }

    /// Whether another piece lies on a face at `point`.
    fn is_covered(&self, point: DVec3, outward: DVec3) -> bool {
        let standoff = STANDOFF * self.blur;
        let inward = (self.core.middle - point).reject_from_normalized(outward);
        let share = (2.0 * standoff / self.core.piece.thickness()).min(1.0 / 64.0);
        self.has_other_at(point + inward * share + outward * standoff, |other| {
            other.is_deeper_than(0.25 * self.blur)
        })
    }

    /// Whether `test` holds for the difference of a point of the core and another piece near it.
    fn has_other_at(&self, point: DVec3, test: impl Fn(&Difference<'_>) -> bool) -> bool {
        let origin = Core::origin();
        let point = self.core.in_world(point);
        let has_one = |side: &Side<'_>, own: Option<u32>| {
            let mut is_found = false;
            side.search(
                &origin,
                (point, 0.0),
                Way::Within,
                self.blur,
                &mut |number| {
                    is_found = own != Some(number)
                        && test(&Difference::new(&origin, &side.core(number)).with_a_moved(point));
                    if is_found { STOP } else { self.blur }
                },
            );
            is_found
        };
        has_one(self.side, Some(self.core.number))
            || self
                .neighbors
                .shapes
                .iter()
                .any(|&neighbor| has_one(&Side::of(neighbor), None))
    }
}
