//! The world, its bodies and what it reports.

use std::error::Error as StdError;
use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;

use jostle::*;

use crate::pin::{AllAuto, Value, is};

signatures! {
    impl[S: Geometry] for Body<S>;
    fn new(shape: S, pose = impl Into<S::Pose>) -> Body<S>;
    fn with_shape(this: Body<S>, shape: S) -> Body<S>;
    fn with_pose(this: Body<S>, pose = impl Into<S::Pose>) -> Body<S>;
    fn with_tag(this: Body<S>, tag: u64) -> Body<S>;
    fn with_layers(this: Body<S>, layers: u64) -> Body<S>;
    fn with_layer_mask(this: Body<S>, mask: u64) -> Body<S>;
    fn with_mass(this: Body<S>, mass: f32) -> Body<S>;
    fn with_static(this: Body<S>, is_static: bool) -> Body<S>;
    fn with_sensor(this: Body<S>, is_sensor: bool) -> Body<S>;
    fn with_fast(this: Body<S>, is_fast: bool) -> Body<S>;
    fn with_active(this: Body<S>, is_active: bool) -> Body<S>;
    fn with_one_way(this: Body<S>, solid_side: S::Vector) -> Body<S>;
    fn shape(this: &Body<S>) -> &S;
    fn pose(this: &Body<S>) -> S::Pose;
    fn tag(this: &Body<S>) -> u64;
    fn layers(this: &Body<S>) -> u64;
    fn layer_mask(this: &Body<S>) -> u64;
    fn mass(this: &Body<S>) -> f32;
    fn is_static(this: &Body<S>) -> bool;
    fn is_sensor(this: &Body<S>) -> bool;
    fn is_fast(this: &Body<S>) -> bool;
    fn is_active(this: &Body<S>) -> bool;
    fn one_way(this: &Body<S>) -> Option<S::Vector>;
}
implements! { Body<Shape>: AllAuto + Clone + Debug + PartialEq }
implements! { Body<Shape3>: AllAuto + Clone + Debug + PartialEq }

const _: fn(Body3) = is::<Body<Shape3>>;

signatures! {
    impl[V: Vector] for Contact<V>;
    fn a(this: &Contact<V>) -> BodyId;
    fn b(this: &Contact<V>) -> BodyId;
    fn normal(this: &Contact<V>) -> V;
    fn depth(this: &Contact<V>) -> f32;
    fn points(this: &Contact<V>) -> &[V];
    fn relation(this: &Contact<V>) -> Relation;
    fn is_sensor(this: &Contact<V>) -> bool;
    fn time_of_impact(this: &Contact<V>) -> Option<f32>;
    fn flipped(this: Contact<V>) -> Contact<V>;
}
implements! { Contact<Vec2>: Value + AllAuto + Default }
implements! { Contact<Vec3>: Value + AllAuto + Default }

signatures! {
    impl for Event;
    fn kind(this: &Event) -> EventKind;
    fn a(this: &Event) -> BodyId;
    fn b(this: &Event) -> BodyId;
    fn tags(this: &Event) -> [u64; 2];
    fn is_sensor(this: &Event) -> bool;
}
implements! { Event: Value + AllAuto + Eq + Hash }

implements! { EventKind: Value + AllAuto + Eq + Hash }
numbered! { EventKind: Began, Ended; _ }

implements! { BodyState: Value + AllAuto + Eq + Hash }
numbered! { BodyState: Free, Touching, Overlapping, Sensor, Inactive; _ }

signatures! {
    impl for DebugLine;
    fn ends(this: &DebugLine) -> [Vec2; 2];
    fn id(this: &DebugLine) -> BodyId;
    fn state(this: &DebugLine) -> BodyState;
}
implements! { DebugLine: Value + AllAuto }

implements! { Error: Value + AllAuto + StdError + Display + From<ShapeError> + From<BroadError> }
const _: fn(Error) = |value| match value {
    Error::Shape(a) => is::<ShapeError>(a),
    Error::Broad(a) => is::<BroadError>(a),
    Error::StaleId(a) => is::<BodyId>(a),
    Error::NonFinitePose(a) => is::<BodyId>(a),
    Error::NonFinite(a) => is::<&'static str>(a),
    Error::InvalidMass(a) => is::<f32>(a),
    Error::OutOfRange(a) => is::<&'static str>(a),
    Error::LengthMismatch { ids, poses, .. } => is::<(usize, usize)>((ids, poses)),
    Error::InvalidBody { index, reason, .. } => is::<(usize, &'static str)>((index, reason)),
    Error::RepeatedId(a) => is::<BodyId>(a),
    Error::NotInHistory {
        asked,
        oldest,
        newest,
        ..
    } => is::<(f64, u64, u64)>((asked, oldest, newest)),
    Error::OutOfStep(a) => is::<BodyId>(a),
    _ => (),
};

signatures! {
    impl[S: Geometry] for Change<S>;
    fn id(this: &Change<S>) -> BodyId;
}
implements! { Change<Shape>: AllAuto + Clone + Debug + PartialEq }
implements! { Change<Shape3>: AllAuto + Clone + Debug + PartialEq }
const _: fn(Change<Shape>) = |value| match value {
    Change::Inserted { id, body, from } => is::<(BodyId, Body<Shape>, Vec2)>((id, body, from)),
    Change::Moved { id, pose, from } => is::<(BodyId, Pose, Vec2)>((id, pose, from)),
    Change::Removed { id } => is::<BodyId>(id),
    _ => (),
};

signatures! {
    impl[S: Dimension<D>, const D: usize] for Past<'_, S, D>;
    fn pose(this: &Past<'_, S, D>, id: BodyId) -> Option<S::Pose>;
    fn bodies_meeting(this: &Past<'_, S, D>, shape: &S, pose = impl Into<S::Pose>, filter: Filter<'_>) -> Vec<BodyId>;
    fn cast_ray(this: &Past<'_, S, D>, ray: Ray<S::Vector>, max_t: f32, filter: Filter<'_>) -> Option<BodyHit<S::Vector>>;
    fn cast_ray_all(this: &Past<'_, S, D>, ray: Ray<S::Vector>, max_t: f32, filter: Filter<'_>) -> Vec<BodyHit<S::Vector>>;
    fn sweep(this: &Past<'_, S, D>, shape: &S, pose = impl Into<S::Pose>, motion: S::Vector, filter: Filter<'_>) -> Option<BodyHit<S::Vector>>;
}
implements! { Past<'static, Shape, 2>: Send + Sync + Unpin + Debug }
implements! { Past<'static, Shape3, 3>: Send + Sync + Unpin + Debug }

signatures! {
    impl for BodyId;
    const fn index(this: BodyId) -> usize;
    const fn to_bits(this: BodyId) -> u64;
    const fn from_bits(bits: u64) -> BodyId;
}
implements! { BodyId: Value + AllAuto + Default + Eq + PartialOrd + Ord + Hash + Display }

signatures! {
    impl['a] for Slide<'a>;
    const fn side_view(up: Vec2) -> Slide<'a>;
    const fn with_max_slope(this: Slide<'a>, radians: f32) -> Slide<'a>;
    const fn with_snap(this: Slide<'a>, distance: f32) -> Slide<'a>;
    const fn with_drop_through(this: Slide<'a>, drops_through: bool) -> Slide<'a>;
    const fn with_filter(this: Slide<'a>, filter: Filter<'a>) -> Slide<'a>;
}
const _: Slide<'static> = Slide::TOP_DOWN;
implements! { Slide<'static>: Send + Sync + Unpin + Clone + Copy + Debug }

signatures! {
    impl for SlideOutcome;
    fn motion(this: &SlideOutcome) -> Vec2;
    fn hits(this: &SlideOutcome) -> &[BodyHit];
    fn floor(this: &SlideOutcome) -> Option<BodyHit>;
    fn on_floor(this: &SlideOutcome) -> bool;
    fn on_wall(this: &SlideOutcome) -> bool;
    fn on_ceiling(this: &SlideOutcome) -> bool;
    fn remaining(this: &SlideOutcome, velocity: Vec2) -> Vec2;
}
implements! { SlideOutcome: AllAuto + Clone + Debug + PartialEq }

signatures! {
    impl[V: Vector] for BodyHit<V>;
    fn id(this: &BodyHit<V>) -> BodyId;
    fn t(this: &BodyHit<V>) -> f32;
    fn point(this: &BodyHit<V>) -> V;
    fn normal(this: &BodyHit<V>) -> V;
}
implements! { BodyHit<Vec2>: Value + AllAuto }
implements! { BodyHit<Vec3>: Value + AllAuto }

signatures! {
    impl['a] for Filter<'a>;
    const fn layers(layers: u64) -> Filter<'a>;
    const fn excluding(this: Filter<'a>, id: BodyId) -> Filter<'a>;
    const fn without_sensors(this: Filter<'a>) -> Filter<'a>;
    const fn matching(this: Filter<'a>, predicate: &'a (dyn Fn(BodyId, u64) -> bool + Sync)) -> Filter<'a>;
    const fn closing_only(this: Filter<'a>) -> Filter<'a>;
}
const _: Filter<'static> = Filter::ALL;
implements! { Filter<'static>: Send + Sync + Unpin + Clone + Copy + Default + Debug }

signatures! {
    impl[V: Vector] for Nearby<V>;
    fn id(this: &Nearby<V>) -> BodyId;
    fn distance(this: &Nearby<V>) -> f32;
    fn point(this: &Nearby<V>) -> V;
}
implements! { Nearby<Vec2>: Value + AllAuto }
implements! { Nearby<Vec3>: Value + AllAuto }

signatures! {
    impl for Neighbor;
    fn id(this: &Neighbor) -> BodyId;
    fn distance(this: &Neighbor) -> f32;
}
implements! { Neighbor: Value + AllAuto + Default }

signatures! {
    impl[const D: usize] for Neighbors<D>;
    fn within(radius: f32) -> Neighbors<D>;
    fn nearest(this: Neighbors<D>, count: usize) -> Neighbors<D>;
    fn of(this: &Neighbors<D>, id: BodyId) -> &[Neighbor];
    fn iter(this: &Neighbors<D>) -> impl Iterator<Item = (BodyId, &[Neighbor])> + Send;
}
implements! { Neighbors<2>: Send + Sync + Unpin + Clone + Debug }
implements! { Neighbors<3>: Send + Sync + Unpin + Clone + Debug }

const _: fn(World) = is::<WorldOf<Shape, 2>>;

const _: fn(World3) = is::<WorldOf<Shape3, 3>>;

signatures! {
    impl[S: Dimension<D>, const D: usize] for WorldOf<S, D>;
    fn state(this: &WorldOf<S, D>, id: BodyId) -> Option<BodyState>;
    fn changes_since(this: &WorldOf<S, D>, frame: u64) -> Result<Vec<Change<S>>, Error>;
    fn apply(this: &mut WorldOf<S, D>, changes: &[Change<S>]) -> Result<(), Error>;
    fn at(this: &WorldOf<S, D>, time: f64) -> Result<Past<'_, S, D>, Error>;
    fn keep_history(this: &mut WorldOf<S, D>, frames: usize);
    fn find_neighbors(this: &WorldOf<S, D>, filter: Filter<'_>, neighbors: &mut Neighbors<D>) -> Result<(), Error>;
    fn bodies_at(this: &WorldOf<S, D>, point: S::Vector, filter: Filter<'_>) -> Vec<BodyId>;
    fn bodies_in_box(this: &WorldOf<S, D>, aabb: Aabb<D>, filter: Filter<'_>) -> Vec<BodyId>;
    fn bodies_within(this: &WorldOf<S, D>, center: S::Vector, radius: f32, filter: Filter<'_>) -> Vec<BodyId>;
    fn bodies_meeting(this: &WorldOf<S, D>, shape: &S, pose = impl Into<S::Pose>, filter: Filter<'_>) -> Vec<BodyId>;
    fn nearest(this: &WorldOf<S, D>, point: S::Vector, count: usize, filter: Filter<'_>) -> Vec<Nearby<S::Vector>>;
    fn distance(this: &WorldOf<S, D>, a: BodyId, b: BodyId) -> Result<Closest<S::Vector>, Error>;
    fn cast_ray(this: &WorldOf<S, D>, ray: Ray<S::Vector>, max_t: f32, filter: Filter<'_>) -> Option<BodyHit<S::Vector>>;
    fn cast_ray_any(this: &WorldOf<S, D>, ray: Ray<S::Vector>, max_t: f32, filter: Filter<'_>) -> bool;
    fn cast_ray_all(this: &WorldOf<S, D>, ray: Ray<S::Vector>, max_t: f32, filter: Filter<'_>) -> Vec<BodyHit<S::Vector>>;
    fn cast_rays(this: &WorldOf<S, D>, rays: &[Ray<S::Vector>], max_t: f32, filter: Filter<'_>, hits: &mut Vec<Option<BodyHit<S::Vector>>>);
    fn sweep(this: &WorldOf<S, D>, shape: &S, pose = impl Into<S::Pose>, motion: S::Vector, filter: Filter<'_>) -> Option<BodyHit<S::Vector>>;
    fn sweep_any(this: &WorldOf<S, D>, shape: &S, pose = impl Into<S::Pose>, motion: S::Vector, filter: Filter<'_>) -> bool;
    fn sweep_all(this: &WorldOf<S, D>, shape: &S, pose = impl Into<S::Pose>, motion: S::Vector, filter: Filter<'_>) -> Vec<BodyHit<S::Vector>>;
    fn set_poses[P: Into<S::Pose> + Copy + Sync](this: &mut WorldOf<S, D>, ids: &[BodyId], poses = &[P]) -> Result<(), Error>;
    fn set_positions[P: Into<S::Vector> + Copy + Sync](this: &mut WorldOf<S, D>, ids: &[BodyId], positions = &[P]) -> Result<(), Error>;
    fn read_poses(this: &WorldOf<S, D>, ids: &[BodyId], poses: &mut [S::Pose]) -> Result<(), Error>;
    fn read_positions[P: From<S::Vector>](this: &WorldOf<S, D>, ids: &[BodyId], positions = &mut [P]) -> Result<(), Error>;
    fn insert_many(this: &mut WorldOf<S, D>, bodies = impl IntoIterator<Item = Body<S>>) -> Result<Vec<BodyId>, Error>;
    fn remove_many(this: &mut WorldOf<S, D>, ids: &[BodyId]) -> Result<(), Error>;
    fn meets_any(this: &WorldOf<S, D>, shape: &S, pose = impl Into<S::Pose>, filter: Filter<'_>) -> bool;
    fn bodies_at_into(this: &WorldOf<S, D>, point: S::Vector, filter: Filter<'_>, found: &mut Vec<BodyId>);
    fn bodies_in_box_into(this: &WorldOf<S, D>, aabb: Aabb<D>, filter: Filter<'_>, found: &mut Vec<BodyId>);
    fn bodies_within_into(this: &WorldOf<S, D>, center: S::Vector, radius: f32, filter: Filter<'_>, found: &mut Vec<BodyId>);
    fn bodies_meeting_into(this: &WorldOf<S, D>, shape: &S, pose = impl Into<S::Pose>, filter: Filter<'_>, found: &mut Vec<BodyId>);
    fn detect(this: &mut WorldOf<S, D>) -> Result<(), Error>;
    fn contacts(this: &WorldOf<S, D>) -> &[Contact<S::Vector>];
    fn insert(this: &mut WorldOf<S, D>, body: Body<S>) -> Result<BodyId, Error>;
    fn remove(this: &mut WorldOf<S, D>, id: BodyId) -> Result<Body<S>, Error>;
    fn set_pose(this: &mut WorldOf<S, D>, id: BodyId, pose = impl Into<S::Pose>) -> Result<(), Error>;
    fn set_position(this: &mut WorldOf<S, D>, id: BodyId, position: S::Vector) -> Result<(), Error>;
    fn teleport(this: &mut WorldOf<S, D>, id: BodyId, pose = impl Into<S::Pose>) -> Result<(), Error>;
    fn set_shape(this: &mut WorldOf<S, D>, id: BodyId, shape: S) -> Result<(), Error>;
    fn set_active(this: &mut WorldOf<S, D>, id: BodyId, is_active: bool) -> Result<(), Error>;
    fn update(this: &mut WorldOf<S, D>, id: BodyId, change = impl FnOnce(Body<S>) -> Body<S>) -> Result<(), Error>;
    fn events(this: &WorldOf<S, D>) -> &[Event];
    fn contacts_of(this: &WorldOf<S, D>, id: BodyId) -> impl Iterator<Item = Contact<S::Vector>> + Send;
    fn new() -> WorldOf<S, D>;
    fn with_options(options = impl Into<Options>) -> WorldOf<S, D>;
    fn with_finder(finder = impl PairFinder<D> + Clone + 'static, options: Options) -> WorldOf<S, D>;
    fn set_touching_is_contact(this: &mut WorldOf<S, D>, is_contact: bool);
    fn set_pair_filter(this: &mut WorldOf<S, D>, accepts = impl Fn([BodyId; 2], [u64; 2]) -> bool + Send + Sync + 'static);
    fn clear_pair_filter(this: &mut WorldOf<S, D>);
    fn len(this: &WorldOf<S, D>) -> usize;
    fn is_empty(this: &WorldOf<S, D>) -> bool;
    fn contains(this: &WorldOf<S, D>, id: BodyId) -> bool;
    fn pose(this: &WorldOf<S, D>, id: BodyId) -> Option<S::Pose>;
    fn shape(this: &WorldOf<S, D>, id: BodyId) -> Option<&S>;
    fn tag(this: &WorldOf<S, D>, id: BodyId) -> Option<u64>;
    fn body(this: &WorldOf<S, D>, id: BodyId) -> Option<Body<S>>;
    fn bodies(this: &WorldOf<S, D>) -> impl Iterator<Item = (BodyId, Body<S>)> + Send;
    fn frame(this: &WorldOf<S, D>) -> u64;
    fn regions(this: &WorldOf<S, D>) -> Vec<Aabb<D>>;
}
signatures! {
    impl for World;
    fn debug_lines(this: &World) -> Vec<DebugLine>;
    fn relax(this: &mut World, rounds: usize) -> Result<f32, Error>;
    fn move_and_slide(this: &mut World, id: BodyId, motion: Vec2, slide: Slide<'_>) -> Result<SlideOutcome, Error>;
    fn set_tile(this: &mut World, id: BodyId, x: u32, y: u32, is_solid: bool) -> Result<(), Error>;
}
implements! { WorldOf<Shape, 2>: Send + Sync + Unpin + Clone + Default + Debug }
implements! { WorldOf<Shape3, 3>: Send + Sync + Unpin + Clone + Default + Debug }

signatures! {
    mod response;
    fn push_apart[V: Vector](normal = V, depth: f32, masses: [f32; 2]) -> [V; 2];
    fn stop[V: Vector](velocity = V, normal = V) -> V;
    fn reflect[V: Vector](velocity = V, normal = V) -> V;
    fn bounce[V: Vector](velocities = [V; 2], masses: [f32; 2], normal = V, restitution: f32) -> [V; 2];
}

// What code that is generic over the dimension may rely on.
implements! { Shape: Dimension<2> + Geometry<Vector = Vec2, Pose = Pose> }
implements! { Shape3: Dimension<3> + Geometry<Vector = Vec3, Pose = Pose3> }

trait Plain: Clone + Debug + Default + PartialEq + Send + Sync + 'static {}
impl<T: Clone + Debug + Default + PartialEq + Send + Sync + 'static> Plain for T {}

fn in_any_dimension<S: Dimension<D>, const D: usize>(
    shape: S,
    pose: S::Pose,
    vector: S::Vector,
) -> (
    impl Plain + Geometry,
    impl Plain + Copy + From<S::Vector>,
    impl Vector,
) {
    (shape, pose, vector)
}

fn of_any_vector<V: Vector>(vector: V) -> impl Plain + Copy {
    is::<[V; 4]>([
        vector + vector,
        vector - V::default(),
        -vector,
        vector * 2.0,
    ]);
    vector
}

signatures! {
    impl[S: Geometry] for Body<S>;
    fn with_swept_turns(this: Body<S>, are_swept: bool) -> Body<S>;
    fn has_swept_turns(this: &Body<S>) -> bool;
}

signatures! {
    impl['a] for Slide<'a>;
    const fn with_ground_snap(this: Slide<'a>, distance: f32) -> Slide<'a>;
    const fn with_step(this: Slide<'a>, height: f32) -> Slide<'a>;
    const fn with_constant_speed(this: Slide<'a>, has_constant_speed: bool) -> Slide<'a>;
    const fn with_carry(this: Slide<'a>, is_carried: bool) -> Slide<'a>;
    const fn with_push(this: Slide<'a>, heaviest: f32) -> Slide<'a>;
}

signatures! {
    impl for SlideOutcome;
    fn is_crushed(this: &SlideOutcome) -> bool;
    fn pushed(this: &SlideOutcome) -> &[BodyId];
}

signatures! {
    impl[S: Dimension<D>, const D: usize] for WorldOf<S, D>;
    fn set_manifold_margin(this: &mut WorldOf<S, D>, margin: Option<f32>) -> Result<(), Error>;
    fn manifolds(this: &WorldOf<S, D>) -> &[BodyManifold<S::Vector>];
    fn previous_indices(this: &WorldOf<S, D>) -> &[Option<u32>];
    fn first_hit(this: &WorldOf<S, D>, id: BodyId) -> Option<Impact<S>>;
}

signatures! {
    impl[V: Vector] for BodyManifold<V>;
    fn a(this: &BodyManifold<V>) -> BodyId;
    fn b(this: &BodyManifold<V>) -> BodyId;
    fn normal(this: &BodyManifold<V>) -> V;
    fn points(this: &BodyManifold<V>) -> &[ContactPoint<V>];
    fn previous_index(this: &BodyManifold<V>) -> Option<u32>;
}
implements! { BodyManifold<Vec2>: Value + AllAuto }
implements! { BodyManifold<Vec3>: Value + AllAuto }

signatures! {
    impl[S: Geometry] for Impact<S>;
    fn id(this: &Impact<S>) -> BodyId;
    fn t(this: &Impact<S>) -> f32;
    fn point(this: &Impact<S>) -> S::Vector;
    fn normal(this: &Impact<S>) -> S::Vector;
    fn pose(this: &Impact<S>) -> S::Pose;
}
implements! { Impact<Shape>: Value + AllAuto }
implements! { Impact<Shape3>: Value + AllAuto }

fn turned<S: Geometry>(id: BodyId, from: S::Pose) -> Change<S> {
    Change::Turned { id, from }
}

signatures! {
    impl for World3;
    fn debug_lines(this: &World3) -> Vec<DebugLine<Vec3>>;
    fn relax(this: &mut World3, rounds: usize) -> Result<f32, Error>;
    fn move_and_slide(this: &mut World3, id: BodyId, motion: Vec3, slide: Slide3<'_>) -> Result<SlideOutcome<Vec3>, Error>;
}

signatures! {
    impl['a] for Slide3<'a>;
    const fn walking(up: Vec3) -> Slide3<'a>;
    const fn with_step(this: Slide3<'a>, height: f32) -> Slide3<'a>;
}
const _: Slide3<'static> = Slide3::FLOATING;
implements! { SlideOutcome<Vec3>: AllAuto + Clone + Debug + PartialEq }
implements! { DebugLine<Vec3>: Value + AllAuto }

signatures! {
    impl for BodyHit<Vec3>;
    fn mesh_point(this: &BodyHit<Vec3>) -> Option<MeshPoint>;
}
const _: Error = Error::InvalidRotation;
