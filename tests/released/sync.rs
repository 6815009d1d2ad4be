//! Saves, deltas and the queries of the past.

use std::fmt::Debug;
use std::io::{self, Read, Write};

use jostle::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::pin::{AllAuto, is};

/// The calls of each kind of world.
fn on_any_world<S: Dimension<D>, const D: usize, P: Placement<S>>(
    world: &mut WorldOf<S, D, P>,
    file: &mut (impl Read + Write),
    id: BodyId,
) -> Result<(), Error> {
    type Loaded<S, const D: usize, P, E> = Result<WorldOf<S, D, P>, E>;
    is::<Vec<u8>>(world.to_bytes());
    is::<io::Result<()>>(world.to_writer(&mut *file));
    is::<Loaded<S, D, P, Error>>(WorldOf::from_bytes(&[]));
    is::<Loaded<S, D, P, Error>>(WorldOf::from_bytes_with(&[], LoadOptions::<D>::new()));
    is::<Loaded<S, D, P, LoadError>>(WorldOf::from_reader(&mut *file));
    is::<Loaded<S, D, P, LoadError>>(WorldOf::from_reader_with(file, LoadOptions::<D>::new()));

    let feed = &mut Feed::<S, P>::new(0);
    is::<Delta<S, P>>(world.delta_of(feed, &[id])?);
    let delta: Delta<S, P> = world.delta(feed, Filter::ALL)?;
    let changes: ViewChanges = world.follow(&delta)?;
    is::<[&[BodyId]; 2]>([changes.entered(), changes.left()]);
    is::<[Option<BodyId>; 2]>([world.local_id(id), world.leader_id(id)]);
    is::<Option<u64>>(world.leader_frame());
    Ok(())
}

signatures! {
    impl[S: Geometry, P: Placement<S>] for Feed<S, P>;
    fn new(id: u64) -> Feed<S, P>;
    fn id(this: &Feed<S, P>) -> u64;
    fn restart(this: &mut Feed<S, P>);
}
implements! { Feed<Shape, Pose>: Send + Sync + Unpin + Debug }
const _: fn(Feed, Delta) =
    |feed, delta| is::<(Feed<Shape, Pose>, Delta<Shape, Pose>)>((feed, delta));

signatures! {
    impl[S: Geometry, P: Placement<S>] for Delta<S, P>;
    fn feed_id(this: &Delta<S, P>) -> u64;
    fn number(this: &Delta<S, P>) -> u64;
    fn frame(this: &Delta<S, P>) -> u64;
    fn is_full(this: &Delta<S, P>) -> bool;
    fn to_bytes(this: &Delta<S, P>) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Result<Delta<S, P>, Error>;
}
implements! { Delta: Send + Sync + Unpin + Clone + Debug + PartialEq }

signatures! {
    impl[const D: usize] for LoadOptions<D>;
    fn new() -> LoadOptions<D>;
    fn with_pair_filter(this: LoadOptions<D>, accepts = impl Fn([BodyId; 2], [u64; 2]) -> bool + Send + Sync + 'static) -> LoadOptions<D>;
    fn with_finder(this: LoadOptions<D>, finder = impl PairFinder<D> + Clone + 'static) -> LoadOptions<D>;
    fn with_missing_callbacks_allowed(this: LoadOptions<D>, is_allowed: bool) -> LoadOptions<D>;
}
implements! { LoadOptions: Send + Sync + Unpin + Clone + Default + Debug }

/// The queries that the past has gained.
fn in_the_past<S: Dimension<D>, const D: usize, P: Placement<S>>(
    past: &Past<'_, S, D, P>,
    id: BodyId,
    shape: &S,
    pose: P,
    point: P::Point,
    motion: S::Vector,
    aabb: Aabb<D>,
) {
    let all = Filter::ALL;
    let ray = Ray::new(point, point);
    is::<(usize, bool, bool)>((past.len(), past.is_empty(), past.contains(id)));
    is::<(Option<&S>, Option<u64>)>((past.shape(id), past.tag(id)));
    is::<Option<Body<S, P>>>(past.body(id));
    is::<Option<(BodyId, Body<S, P>)>>(past.bodies().next());
    is::<[Vec<BodyId>; 3]>([
        past.bodies_at(point, all),
        past.bodies_in_box(aabb, all),
        past.bodies_within(point, 1.0, all),
    ]);
    past.bodies_at_into(point, all, &mut Vec::new());
    past.bodies_in_box_into(aabb, all, &mut Vec::new());
    past.bodies_within_into(point, 1.0, all, &mut Vec::new());
    past.bodies_meeting_into(shape, pose, all, &mut Vec::new());
    past.cast_rays(&[ray], 1.0, all, &mut Vec::new());
    is::<[bool; 3]>([
        past.meets_any(shape, pose, all),
        past.cast_ray_any(ray, 1.0, all),
        past.sweep_any(shape, pose, motion, all),
    ]);
    is::<Vec<BodyHit<S::Vector, P::Point>>>(past.sweep_all(shape, pose, motion, all));
    is::<Vec<Nearby<P::Point>>>(past.nearest(point, 1, all));
    is::<Result<Closest<P::Point>, Error>>(past.distance(id, id));
    is::<Result<(), Error>>(past.find_neighbors(all, &mut Neighbors::within(1.0)));
}

implements! { ViewChanges: AllAuto + Clone + Debug + Default + Eq }
implements! { FormatError: AllAuto + Copy + Eq + std::error::Error + Into<Error> }
implements! { LoadError: Send + Sync + std::error::Error + From<Error> + From<io::Error> }
const _: fn(LoadError) = |error| match error {
    LoadError::Io(error) => is::<io::Error>(error),
    LoadError::Refused(Error::Format(error)) => match error {
        FormatError::Foreign { expected: text, .. } | FormatError::Invalid { reason: text, .. } => {
            is::<&str>(text)
        }
        FormatError::CutShort { len, needed, .. } => is::<[u64; 2]>([len, needed]),
        FormatError::TrailingBytes { count, .. } => is::<u64>(count),
        FormatError::Newer {
            version, supported, ..
        } => is::<[u32; 2]>([version, supported]),
        FormatError::OtherWorld {
            dimensions,
            is_wide,
            ..
        } => is::<(u8, bool)>((dimensions, is_wide)),
        other => is::<bool>(other == FormatError::Damaged),
    },
    LoadError::Refused(Error::HistoryTooShort { frames, .. }) => is::<usize>(frames),
    LoadError::Refused(
        Error::MissedDelta { number: count, .. } | Error::LateDelta { number: count, .. },
    ) => is::<u64>(count),
    other => is::<bool>(matches!(
        other,
        LoadError::Refused(Error::NeedsPairFilter | Error::NeedsFinder)
    )),
};

implements! { (Shape, Shape3, Mask, Aabb2, Aabb3, Ray, Ray<DVec3>): Serialize + DeserializeOwned }
implements! { (Pose, Pose3, WidePose, WidePose3, Body, WideBody3, BodyId): Serialize + DeserializeOwned }
implements! { (Contact, Contact<Vec3, DVec3>, Event, EventKind, Change): Serialize + DeserializeOwned }
