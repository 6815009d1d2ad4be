//! Takes the pairs that have a polygon through the methods in lanes, a group at a time.

use jostle_geometry::Pose;
use jostle_geometry::plane::{Form, SmallPolygon, form_of, is_origin, prefetch_edges};
use jostle_runtime::BitSet;
use jostle_runtime::Table;

use super::kind::{Kind, Placed};
use super::pairs::{BATCH, Batch};
use crate::Manifold;
use crate::plane::contact::{as_small, comes_later};
use crate::plane::convex::sat_lanes::{
    Circles, Contacts, GROUP, Polygons, Turned, with_circles, with_polygons,
};

/// Polygons are fetched this many groups ahead, since they lie all over memory.
const GROUPS_AHEAD: usize = 2;

#[inline(never)]
pub(super) fn polygons_and_circles<B: Placed>(
    batch: &mut Batch<'_, B, impl Table<B> + ?Sized, impl FnMut(usize, [&B; 2], Manifold)>,
    places: &[u8],
) {
    if places.is_empty() {
        return;
    }
    let simd = batch.simd;
    let mut rooms = [const { None }; GROUP];
    let circle_is_first = |pair: &[&B; 2]| pair[0].kind() == Kind::Circle;
    in_groups(
        batch,
        places,
        #[inline(always)]
        |pair| prefetch_edges(pair[usize::from(circle_is_first(pair))].posed().0),
        #[inline(always)]
        |pairs, places, found| {
            let mut polygons = Polygons::NONE;
            let mut circles = Circles {
                radii: [&0.0; GROUP],
                poses: [&Pose::IDENTITY; GROUP],
                come_first: 0,
            };
            let mut unfit = 0;
            for (lane, (&place, room)) in places.iter().zip(&mut rooms).enumerate() {
                let pair = &pairs[usize::from(place)];
                let is_first = circle_is_first(pair);
                let (circle, pose) = pair[usize::from(!is_first)].posed();
                let Form::Circle { radius, .. } = form_of(circle) else {
                    unreachable!("its kind says that it is a circle");
                };
                circles.radii[lane] = radius;
                circles.poses[lane] = pose;
                circles.come_first |= u64::from(is_first) << lane;
                unfit |= put(&mut polygons, lane, pair[usize::from(is_first)], room);
            }
            with_circles(simd, &polygons, &circles, found);
            found.undecided |= unfit;
        },
    );
}

#[inline(never)]
pub(super) fn polygons<B: Placed>(
    batch: &mut Batch<'_, B, impl Table<B> + ?Sized, impl FnMut(usize, [&B; 2], Manifold)>,
    places: &[u8],
) {
    if places.is_empty() {
        return;
    }
    let simd = batch.simd;
    let mut rooms = [const { [None, None] }; GROUP];
    let mut turned: [Turned; 2] = Default::default();
    in_groups(
        batch,
        places,
        #[inline(always)]
        |pair| pair.iter().for_each(|body| prefetch_edges(body.posed().0)),
        #[inline(always)]
        |pairs, places, found| {
            let mut sides = [Polygons::NONE; 2];
            let mut unfit = 0;
            for (lane, (&place, [room_a, room_b])) in places.iter().zip(&mut rooms).enumerate() {
                let [a, b] = pairs[usize::from(place)];
                unfit |= put(&mut sides[0], lane, a, room_a);
                unfit |= put(&mut sides[1], lane, b, room_b);
            }
            let prefers_b = |lane: usize| {
                let pair = places.get(lane).map(|&place| pairs[usize::from(place)]);
                pair.is_some_and(|[a, b]| comes_later(a.posed(), b.posed()))
            };
            with_polygons(simd, &sides, &prefers_b, &mut turned, found);
            found.undecided |= unfit;
        },
    );
}

/// Puts a body in a lane, and a box's polygon in `room`. It returns the lane's bit if the body is unfit for that.
#[inline(always)]
fn put<'a>(
    polygons: &mut Polygons<'a>,
    lane: usize,
    body: &'a impl Placed,
    room: &'a mut Option<SmallPolygon>,
) -> u64 {
    let (shape, pose) = body.posed();
    polygons.poses[lane] = pose;
    polygons.polygons[lane] =
        if let (Kind::Polygon, Form::Polygon(polygon)) = (body.kind(), form_of(shape)) {
            polygon.known_small()
        } else {
            let Ok(small) = as_small(shape, room) else {
                return 1 << lane;
            };
            polygons.are_centered &= is_origin(small.anchor);
            small
        };
    0
}

/// Has `find` work out the contacts of each group of `places`, for whose pairs it calls `fetch` well before.
#[inline(always)]
fn in_groups<'a, B: Placed>(
    batch: &mut Batch<'a, B, impl Table<B> + ?Sized, impl FnMut(usize, [&B; 2], Manifold)>,
    places: &[u8],
    fetch: impl Fn(&[&B; 2]),
    mut find: impl FnMut(&[[&'a B; 2]; BATCH], &[u8], &mut Contacts),
) {
    let mut found = Contacts::default();
    let (first, later) = places.split_at(places.len().min(GROUPS_AHEAD * GROUP));
    first
        .iter()
        .for_each(|&place| fetch(&batch.pairs[usize::from(place)]));
    let mut ahead = later.chunks(GROUP);
    for group in places.chunks(GROUP) {
        // Fetches that follow each other closely wait for their pages' addresses side by side.
        for &place in ahead.next().unwrap_or_default() {
            fetch(&batch.pairs[usize::from(place)]);
        }
        find(&batch.pairs, group, &mut found);
        let lanes = (1 << group.len()) - 1;
        for lane in BitSet::ones(lanes & !found.undecided) {
            batch.finish(group[lane], found.manifold(lane));
        }
        for lane in BitSet::ones(lanes & found.undecided) {
            batch.finish_alone(group[lane]);
        }
    }
}
