//! The points of contact on one surface, and the four that stand for them all.

use glam::{DVec2, DVec3, Vec3};
use jostle_geometry::chain::monotone_chain;
use smallvec::SmallVec;

use super::difference::Difference;
use crate::results::{narrowed3, rounded_normal};
use crate::surface::{MOST_POINTS, depth_of_gap, joined};
use crate::{ContactPoint, SurfaceManifold};

/// A point of contact before it is rounded.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// In the world, midway between the surfaces.
    pub at: DVec3,
    pub gap: f64,
    pub id: u64,
}

pub(crate) type Spots = SmallVec<[Spot; 8]>;

/// What makes no difference to a manifold.
#[derive(Clone, Copy)]
pub(crate) struct Tolerances {
    /// A gap of this is none.
    touch: f64,
    /// Two gaps that differ by this are the same.
    gap: f64,
    /// A point that lies this near to the outline of the others is left out.
    outline: f64,
}

impl Tolerances {
    pub(crate) fn of(pieces: &Difference<'_>) -> Self {
        /// The normals that make one surface differ by up to this angle, which moves the point of a round piece.
        const SPREAD_OF_NORMALS: f64 = 1e-3;
        Self {
            touch: pieces.depth_tolerance(),
            gap: pieces.blur(),
            outline: pieces.blur() + SPREAD_OF_NORMALS * pieces.radius,
        }
    }
}

/// The manifold of one or more `spots`. `ids` has those that the same two shapes have used, and gets the new ones.
pub(crate) fn manifold_of(
    normal: DVec3,
    spots: &[Spot],
    tolerances: Tolerances,
    ids: &mut SmallVec<[u64; 16]>,
) -> SurfaceManifold<Vec3> {
    let points = outermost(normal, spots, tolerances)
        .into_iter()
        .map(|spot| {
            let mut id = spot.id;
            while ids.contains(&id) {
                id = joined(id, 0);
            }
            ids.push(id);
            ContactPoint {
                position: narrowed3(spot.at),
                depth: depth_of_gap(if spot.gap.abs() <= tolerances.touch {
                    0.0
                } else {
                    spot.gap
                }),
                id,
            }
        });
    SurfaceManifold::new(rounded_normal(normal), points)
}

/// Up to four that span most of the area, among them one that is as deep as any.
fn outermost(normal: DVec3, spots: &[Spot], tolerances: Tolerances) -> Spots {
    let (u, v) = normal.any_orthonormal_pair();
    let flat = |spot: &Spot| DVec2::new(u.dot(spot.at - spots[0].at), v.dot(spot.at - spots[0].at));
    let mut sorted: SmallVec<[(DVec2, &Spot); 16]> =
        spots.iter().map(|spot| (flat(spot), spot)).collect();
    sorted.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.0.y.total_cmp(&b.0.y)));
    sorted.dedup_by_key(|(place, _)| *place);
    let mut ring = monotone_chain(&sorted, |a, b, c| {
        ((b.0 - a.0).perp_dot(c.0 - a.0) + 0.0).total_cmp(&0.0)
    });

    let deepest = spots.iter().fold(
        &spots[0],
        |best, spot| if spot.gap < best.gap { spot } else { best },
    );
    let lacks_depth = |ring: &[(DVec2, &Spot)]| {
        ring.iter()
            .all(|(_, spot)| spot.gap > deepest.gap + tolerances.gap)
    };
    while ring.len() > 1 {
        let cost_of = |index: usize| {
            let [before, own, after] =
                [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()].0);
            let chord = after - before;
            let share = (chord.dot(own - before) / chord.length_squared().max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0);
            let height = own.distance(before + chord * share);
            // Only the leading bits of an area count, so that rounding does not choose among equal corners.
            let area = (height * chord.length()).to_bits() >> 46;
            (height > tolerances.outline, area, ring[index].1.id, index)
        };
        let Some((stands_out, .., index)) = (0..ring.len()).map(cost_of).min() else {
            break;
        };
        if stands_out && ring.len() + usize::from(lacks_depth(&ring)) <= MOST_POINTS {
            break;
        }
        ring.remove(index);
    }
    let mut chosen: Spots = ring.iter().map(|&(_, &spot)| spot).collect();
    if lacks_depth(&ring) {
        chosen.push(*deepest);
    }
    chosen
}
