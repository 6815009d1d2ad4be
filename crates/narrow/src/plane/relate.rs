use fearless_simd::dispatch;
use glam::Vec2;
use jostle_geometry::plane::{Form, Hierarchy, form_of};
use jostle_geometry::{Pose, Shape};
use jostle_runtime::{SimdLevel, level_of};

use super::composite::{Pair, relation_of_rings};
use super::contact::{Posed, contact, is_convex, two_polygons};
use super::convex::Undecided;
use super::tiles::ball_contact;
use crate::Relation;

/// Whether two shapes are apart, touch or overlap.
///
/// For poses without rotation the answer is exact. With rotation it is right unless the shapes are
/// within a few units in the last place of touching. A pose that is not finite gives `Apart`.
#[inline]
pub fn relate(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Relation {
    relation_of((a, &pose_a.into()), (b, &pose_b.into()))
}

fn relation_of(a: Posed<'_>, b: Posed<'_>) -> Relation {
    if !(a.1.is_finite() && b.1.is_finite()) {
        return Relation::Apart;
    }
    // A contact of polygons takes their clipping, and a concave one a search for the way out. The relation
    // needs neither.
    let quick = match (form_of(a.0), form_of(b.0)) {
        (Form::Polygon(_) | Form::Box(_), Form::Polygon(_) | Form::Box(_)) => {
            dispatch!(level_of(SimdLevel::best()), simd => two_polygons::<_, false>(simd, a, b))
        }
        (
            Form::Tiles(tiles),
            &Form::Circle {
                center: Vec2::ZERO,
                radius,
            },
        ) => ball_contact(tiles.cells(a.1), a.1, b.1.position(), radius),
        (
            &Form::Circle {
                center: Vec2::ZERO, ..
            },
            Form::Tiles(_),
        ) => return relation_of(b, a),
        _ => Err(Undecided),
    };
    match quick {
        Ok(found) => found.relation(),
        Err(Undecided) if is_convex(a.0) && is_convex(b.0) => {
            contact(a.0, *a.1, b.0, *b.1).map_or(Relation::Apart, |found| found.relation())
        }
        Err(Undecided) => {
            relation_of_rings(a, b).unwrap_or_else(|Undecided| relation_of_pieces(a, b))
        }
    }
}

pub(super) fn relation_of_pieces(a: Posed<'_>, b: Posed<'_>) -> Relation {
    let whole = Pair::of_pieces(a, b);
    let are_apart = |of_a, of_b| Pair::new((of_a, a.1), (of_b, b.1)).relation() == Relation::Apart;
    // Where the borders of two large polygons do not meet, each connected part of one's border lies all within the
    // other polygon or all outside.
    if whole.a.is_large()
        && whole.b.is_large()
        && let (Some([border_a, samples_a]), Some([border_b, samples_b])) =
            (Hierarchy::border(a.0), Hierarchy::border(b.0))
        && are_apart(border_a, border_b)
    {
        let is_outside = are_apart(samples_a, whole.b) && are_apart(whole.a, samples_b);
        return if is_outside {
            Relation::Apart
        } else {
            Relation::Overlapping
        };
    }
    whole.relation()
}
