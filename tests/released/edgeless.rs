//! Wide worlds, and those that wrap around.

use std::fmt::Debug;

use jostle::glam::Quat;
use jostle::*;
use jostle_draw::{Drawing, Drawing3};
use jostle_io::{Document, ReadOptions};

use crate::pin::{AllAuto, Value, is};

const _: fn(WideWorld) = is::<WorldOf<Shape, 2, WidePose>>;
const _: fn(WideWorld3) = is::<WorldOf<Shape3, 3, WidePose3>>;
const _: fn(WideBody) = is::<Body<Shape, WidePose>>;
const _: fn(WideBody3) = is::<Body<Shape3, WidePose3>>;
const _: (WidePose, WidePose3) = (WidePose::IDENTITY, WidePose3::IDENTITY);

signatures! {
    impl for WidePose;
    fn new(position: DVec2, angle: f32) -> WidePose;
    const fn at(position: DVec2) -> WidePose;
    const fn with_position(this: WidePose, position: DVec2) -> WidePose;
    const fn position(this: &WidePose) -> DVec2;
    const fn angle(this: &WidePose) -> f32;
    fn is_finite(this: &WidePose) -> bool;
    fn relative_to(this: &WidePose, origin: DVec2) -> Pose;
    fn transform_point(this: &WidePose, point: Vec2) -> DVec2;
}
implements! { WidePose: Value + AllAuto + Default + From<DVec2> + From<Pose> + Placement<Shape, Point = DVec2, Real = f64> }

signatures! {
    impl for WidePose3;
    fn new(position: DVec3, rotation: Quat) -> WidePose3;
    const fn at(position: DVec3) -> WidePose3;
    const fn with_position(this: WidePose3, position: DVec3) -> WidePose3;
    const fn position(this: &WidePose3) -> DVec3;
    const fn rotation(this: &WidePose3) -> Quat;
    fn is_finite(this: &WidePose3) -> bool;
    fn relative_to(this: &WidePose3, origin: DVec3) -> Pose3;
    fn transform_point(this: &WidePose3, point: Vec3) -> DVec3;
}
implements! { WidePose3: Value + AllAuto + Default + From<DVec3> + From<Pose3> + Placement<Shape3, Point = DVec3, Real = f64> }
implements! { WideWorld: Send + Sync + Clone + Debug + Default }
implements! { Contact<Vec2, DVec2>: Value + AllAuto + Default }
implements! { BodyHit<Vec3, DVec3>: Value + AllAuto }

signatures! { impl for Ray<DVec2>; fn point_at(this: &Ray<DVec2>, t: f32) -> DVec2; }
signatures! { impl for Ray<DVec3>; fn point_at(this: &Ray<DVec3>, t: f32) -> DVec3; }

fn any_pose<S: Geometry, P: Placement<S>>(pose: P, point: P::Point) -> (P::Point, P, bool, P) {
    (
        pose.position(),
        pose.with_position(point),
        pose.is_finite(),
        point.into(),
    )
}

fn wide_bodies_at_points(body: Body) -> [WideBody; 2] {
    [
        Body::wide(Shape::default(), DVec2::ZERO),
        body.with_wide_pose(DVec2::ZERO),
    ]
}

fn bodies<S: Geometry>(shape: S, body: Body<S>, pose: S::WidePose) -> [Body<S, S::WidePose>; 2] {
    [Body::wide(shape, pose), body.with_wide_pose(pose)]
}

/// The methods that take or give a pose or a point, on any world.
fn any_world<S: Dimension<D>, const D: usize, P: Placement<S>>(
    world: &mut WorldOf<S, D, P>,
    body: Body<S, P>,
    ray: Ray<P::Point>,
    motion: S::Vector,
    slide: Slide<'_, S::Vector>,
) -> Result<(), Error> {
    let point = ray.origin();
    let pose: P = body.pose();
    let id = world.insert(body)?;
    world.set_pose(id, pose)?;
    world.set_position(id, point)?;
    is::<[Option<P::Real>; D]>(world.period());
    world.set_period(world.period())?;
    is::<P::Point>(world.wrapped(point));
    is::<S::Vector>(world.displacement(point, point));
    is::<Option<P>>(world.pose(id));
    is::<&[Contact<S::Vector, P::Point>]>(world.contacts());
    is::<&[P::Point]>(world.contacts()[0].points());
    is::<&[BodyManifold<S::Vector, P::Point>]>(world.manifolds());
    is::<Option<Impact<S, P>>>(world.first_hit(id));
    is::<Option<BodyHit<S::Vector, P::Point>>>(world.cast_ray(ray, 1.0, Filter::ALL));
    is::<Vec<Nearby<P::Point>>>(world.nearest(point, 1, Filter::ALL));
    is::<Closest<P::Point>>(world.distance(id, id)?);
    is::<Vec<DebugLine<P::Point>>>(world.debug_lines());
    is::<SlideOutcome<S::Vector, P::Point>>(world.move_and_slide(id, motion, slide)?);
    is::<f32>(world.relax(1)?);
    is::<Vec<BodyId>>(world.insert_many(world.body(id))?);
    world.set_positions(&[id], &[point])?;
    world.read_positions(&[id], &mut [point])?;
    world.read_poses(&[id], &mut [pose])?;
    if let Some(hit) = world.first_hit(id) {
        is::<(P::Point, S::Vector, P)>((hit.point(), hit.normal(), hit.pose()));
    }
    is::<Past<'_, S, D, P>>(world.at(0.0)?);
    is::<Vec<Change<S, P>>>(world.changes_since(0)?);
    Ok(())
}

fn errors(error: Error) {
    match error {
        Error::InvalidPeriod { axis, period, .. } => is::<(usize, f64)>((axis, period)),
        Error::TooLargeForPeriod {
            id,
            axis,
            width,
            period,
            ..
        } => is::<(Option<BodyId>, usize, f32, f64)>((id, axis, width, period)),
        _ => {}
    }
}

fn files_and_pictures(document: &Document, plane: &WideWorld, space: &WideWorld3) {
    is::<ReadOptions>(ReadOptions::new().with_own_origins(true));
    is::<Option<WideBody>>(document.wide_bodies(0).next());
    is::<Option<WideBody3>>(document.wide_bodies3(0).next());
    is::<Drawing<'_>>(Drawing::of_wide(plane).with_wide_path([DVec2::ZERO]));
    is::<Drawing3<'_>>(Drawing3::of_wide(space).with_wide_path([DVec3::ZERO]));
}
