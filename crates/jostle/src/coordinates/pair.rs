//! Two shapes of a charted world at poses in `f32`, and what the narrow phase says of all their images.

use jostle_narrow::{Counting, closest_at, hit_moved_to, manifold_in};

use super::located::Located;
use super::offset::Offset;
use super::period::Period;
use super::site::Site;
use crate::dimension::{PoseOps, Posed, VectorOps, Wide, WideOps};
use crate::{Closest, Dimension, Geometry, Hit, Manifold, Placement, Relation, SimdLevel};

/// One shape and an image of another. Their positions differ by just the offset, if that fits 48 bits.
pub(crate) struct Pair<'a, S: Geometry> {
    /// Its anchor is the first shape's position.
    pub site: Site<S>,
    pub shapes: [&'a S; 2],
    pub poses: [S::Pose; 2],
}

/// Which shape of a pair lies at the origin of its site. Points come out finest there.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    First,
    Second,
}

impl<'a, S: Geometry> Pair<'a, S> {
    /// For shapes that meet, whose points lie by the smaller one.
    #[inline(always)]
    pub(crate) fn new<P: Placement<S>>(
        [a, b]: [&Located<'a, S>; 2],
        offset: Offset<Wide<S>>,
    ) -> Self {
        let origin = if a.reach <= b.reach {
            Origin::First
        } else {
            Origin::Second
        };
        Self::around::<P>(origin, [a, b], offset)
    }

    #[inline(always)]
    fn around<P: Placement<S>>(
        origin: Origin,
        [a, b]: [&Located<'a, S>; 2],
        offset: Offset<Wide<S>>,
    ) -> Self {
        let is_as_it_lies = !P::IS_WIDE && offset.rounded == b.position - a.position;
        let positions = if is_as_it_lies {
            [
                S::Vector::rounded(a.position),
                S::Vector::rounded(b.position),
            ]
        } else if P::IS_WIDE {
            split(offset, origin)
        } else {
            in_the_world_where_exact(split(offset, origin), a.position, offset)
        };
        Self {
            site: Site {
                anchor: a.position,
                at: positions[0],
            },
            shapes: [a.shape, b.shape],
            poses: [
                a.turned.placed_at(positions[0]),
                b.turned.placed_at(positions[1]),
            ],
        }
    }

    #[inline(always)]
    pub(crate) fn posed(&self) -> [Posed<'_, S>; 2] {
        [
            (self.shapes[0], &self.poses[0]),
            (self.shapes[1], &self.poses[1]),
        ]
    }

    #[inline(always)]
    pub(crate) fn point_at<P: Placement<S>>(&self, local: S::Vector) -> P::Point {
        self.site.point_at::<P>(local.widened())
    }

    #[inline]
    pub(crate) fn contact<P: Placement<S>, const D: usize>(
        &self,
        simd: SimdLevel,
    ) -> Option<Manifold<S::Vector, P::Point>>
    where
        S: Dimension<D>,
    {
        let [a, b] = self.posed();
        Some(manifold_in(S::contact(simd, a, b)?, |point| {
            self.point_at::<P>(point)
        }))
    }
}

/// Two positions that differ by `offset`. The narrow phase is exact for those, so each can carry half of its bits.
#[inline(always)]
fn split<V: VectorOps>(offset: Offset<V::Wide>, origin: Origin) -> [V; 2] {
    let high = V::rounded(offset.rounded);
    let low = V::rounded((offset.rounded - high.widened()) + offset.lost);
    // `x * 0.0` is NaN unless `x` is finite. Shapes that are further apart than `f32` reaches stay as far apart as it does.
    let is_too_far = (low.in_lanes() * 0.0).is_nan();
    let parts = if is_too_far {
        [V::default(), V::narrowed(offset.rounded)]
    } else {
        [low, high]
    };
    // Chosen by an index, since a branch on the shapes' sizes would be mispredicted.
    [-parts[origin as usize], parts[1 - origin as usize]]
}

/// `positions`, with the world's own coordinates on each axis where `f32` holds the image's. What the narrow phase takes
/// for a graze goes by the size of the coordinates, and should go by those that a user's positions were rounded to.
#[inline(never)]
fn in_the_world_where_exact<V: VectorOps>(
    positions: [V; 2],
    first: V::Wide,
    offset: Offset<V::Wide>,
) -> [V; 2] {
    let image = offset.shifted(first);
    let second = V::narrowed(image.rounded + image.lost).widened();
    let is_exact = |axis: usize| second[axis] - image.rounded[axis] == image.lost[axis];
    let chosen = |world: V::Wide, local: V| {
        V::narrowed(V::Wide::from_axes(|axis| {
            if is_exact(axis) {
                world[axis]
            } else {
                local.widened()[axis]
            }
        }))
    };
    [chosen(first, positions[0]), chosen(second, positions[1])]
}

/// The contact of `a` with the image of `b` that is deepest in it.
pub(crate) fn deepest_contact<S: Dimension<D>, const D: usize, P: Placement<S>>(
    simd: SimdLevel,
    period: &Period<Wide<S>>,
    [a, b]: [&Located<'_, S>; 2],
) -> Option<Manifold<S::Vector, P::Point>> {
    let mut offsets = a.images_of(b, period, 0.0);
    if offsets.len() == 1 {
        return Pair::new::<P>([a, b], offsets.next()?).contact::<P, D>(simd);
    }
    let contacts = offsets.filter_map(|offset| {
        let contact = Pair::new::<P>([a, b], offset).contact::<P, D>(simd)?;
        Some(((-contact.depth(), offset.rounded.length()), contact))
    });
    let deepest = contacts.reduce(|best, next| if next.0 < best.0 { next } else { best });
    deepest.map(|(_, contact)| contact)
}

/// Whether `a` has `least` relation or more with an image of `b`.
#[inline]
pub(crate) fn meet<S: Dimension<D>, const D: usize, P: Placement<S>>(
    period: &Period<Wide<S>>,
    [a, b]: [&Located<'_, S>; 2],
    least: Relation,
) -> bool {
    a.images_of(b, period, 0.0).any(|offset| {
        let pair = Pair::new::<P>([a, b], offset);
        let [a, b] = pair.posed();
        S::relate(a, b) >= least
    })
}

/// The distance from `a` to the nearest image of `b`, that image's nearest point, and the offset to it.
pub(crate) fn nearest_image<S: Dimension<D>, const D: usize, P: Placement<S>>(
    period: &Period<Wide<S>>,
    [a, b]: [&Located<'_, S>; 2],
) -> Option<(f32, P::Point, Offset<Wide<S>>)> {
    let images = b.images(period, a.position, period.around(a.rough_region(period)));
    let mut nearest: Option<(f32, _, _)> = None;
    for offset in images {
        let pair = Pair::around::<P>(Origin::Second, [a, b], offset);
        let [a, b] = pair.posed();
        let closest = S::distance(a, b)?;
        if nearest.is_none_or(|(least, ..)| closest.distance() < least) {
            nearest = Some((
                closest.distance(),
                pair.point_at::<P>(closest.points()[1]),
                offset,
            ));
        }
    }
    nearest
}

/// The shortest way from `a` to an image of `b`. However long it is, each end is as fine as its shape.
pub(crate) fn closest<S: Dimension<D>, const D: usize, P: Placement<S>>(
    period: &Period<Wide<S>>,
    shapes: [&Located<'_, S>; 2],
) -> Option<Closest<P::Point>> {
    let (distance, second, offset) = nearest_image::<S, D, P>(period, shapes)?;
    let pair = Pair::around::<P>(Origin::First, shapes, offset);
    let [a, b] = pair.posed();
    let first = pair.point_at::<P>(S::distance(a, b)?.points()[0]);
    Some(closest_at(distance, [first, second]))
}

/// Where `a`, moved by `t * motion` for `t` up to `max_t`, first meets the image of `b` at `offset`.
#[inline]
pub(crate) fn cast_at_image<S: Dimension<D>, const D: usize, P: Placement<S>>(
    counting: Counting,
    [a, b]: [&Located<'_, S>; 2],
    mut offset: Offset<Wide<S>>,
    (motion, max_t): (Wide<S>, f32),
) -> Option<Hit<S::Vector, P::Point>> {
    /// The share of its way that a ray is not moved on by, so that it still starts outside a point.
    const RUN_UP: f64 = 1.0 / (1 << 20) as f64;
    let rounded = S::Vector::narrowed(motion);
    // A direction that is rounded to `f32` goes astray in the long run, so such a ray starts just before the body.
    let mut skipped = 0.0;
    let mut start = *a;
    if P::IS_WIDE && rounded.widened() != motion {
        let clear =
            offset.rounded.dot(motion) - 2.0 * f64::from(a.reach + b.reach) * motion.length();
        skipped = ((1.0 - RUN_UP) * clear / motion.dot(motion))
            .max(0.0)
            .min(max_t.into());
        start.position += motion * skipped;
        offset = offset.shifted(-motion * skipped);
    }
    let pair = Pair::around::<P>(Origin::Second, [&start, b], offset);
    let [a, b] = pair.posed();
    let hit = S::cast(counting, a, rounded, (f64::from(max_t) - skipped) as f32, b)?;
    let t = ((skipped + f64::from(hit.t())) as f32).min(max_t);
    Some(hit_moved_to(hit, t, pair.point_at::<P>(hit.point())))
}
