//! The four kinds of world behind one trait, and every kind of shape.

use jostle::glam::Quat;
use jostle::*;

/// Of three coordinates, a world in the plane takes the first two.
pub trait Kind<S: Geometry>: Placement<S> {
    const NAME: &str;
    fn pose(position: DVec3, angle: f32) -> Self;
    fn coordinates(self) -> DVec3;
    fn body(shape: S, pose: Self) -> Body<S, Self>;
    fn length(length: f32) -> Self::Real;
    fn point_at(position: DVec3) -> Self::Point;
}

pub trait Shapes<const D: usize>: Dimension<D> {
    /// One of each kind, about a unit in radius. The fixtures were saved with these.
    fn every_kind() -> Vec<Self>;
    fn block(size: Vec3) -> Self;
    fn way(way: Vec3) -> Self::Vector;
    fn walking() -> Slide<'static, Self::Vector>;
    /// Flips a cell, if the body has it.
    fn dig<P: Placement<Self>>(_: &mut WorldOf<Self, D, P>, _: BodyId, _: [u32; 2]) {}
}

macro_rules! kind {
    ($pose:ty, $shape:ty, $name:literal, $new:ident, $point:expr, $turn:expr, $position:expr) => {
        impl Kind<$shape> for $pose {
            const NAME: &str = $name;
            fn pose(position: DVec3, angle: f32) -> Self {
                Self::new($point(position), $turn(angle))
            }
            fn coordinates(self) -> DVec3 {
                $position(<$pose>::position(&self))
            }
            fn body(shape: $shape, pose: Self) -> Body<$shape, Self> {
                Body::$new(shape, pose)
            }
            fn length(length: f32) -> Self::Real {
                length.into()
            }
            fn point_at(position: DVec3) -> Self::Point {
                $point(position)
            }
        }
    };
}

/// It takes no sine, which would differ between platforms.
fn turn(angle: f32) -> Quat {
    Quat::from_xyzw(0.2 * angle, 0.1 * angle, 0.4 * angle, 1.0)
}

kind!(
    Pose,
    Shape,
    "world",
    new,
    |at: DVec3| at.as_vec3().truncate(),
    f32::from,
    |at: Vec2| at.as_dvec2().extend(0.0)
);
kind!(
    WidePose,
    Shape,
    "wide-world",
    wide,
    DVec3::truncate,
    f32::from,
    |at: DVec2| at.extend(0.0)
);
kind!(
    Pose3,
    Shape3,
    "world3",
    new,
    |at: DVec3| at.as_vec3(),
    turn,
    DVec3::from
);
kind!(
    WidePose3,
    Shape3,
    "wide-world3",
    wide,
    DVec3::from,
    turn,
    DVec3::from
);

/// Runs a generic function on each kind of world.
macro_rules! on_every_kind {
    ($test:ident($($argument:expr),*)) => {
        $test::<jostle::Shape, 2, jostle::Pose>($($argument),*);
        $test::<jostle::Shape, 2, jostle::WidePose>($($argument),*);
        $test::<jostle::Shape3, 3, jostle::Pose3>($($argument),*);
        $test::<jostle::Shape3, 3, jostle::WidePose3>($($argument),*);
    };
}
pub(crate) use on_every_kind;

impl Shapes<2> for Shape {
    fn every_kind() -> Vec<Self> {
        let points = |points: &[[f32; 2]]| Vec::from_iter(points.iter().copied().map(Vec2::from));
        let arrow = points(&[[-1.0, -1.0], [0.0, -0.3], [1.0, -1.0], [0.1, 1.0]]);
        let square = points(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]);
        let hole = points(&[[-0.5, -0.5], [0.5, -0.4], [0.0, 0.5]]);
        let bow_tie = points(&[[-1.0, -1.0], [1.0, 0.7], [1.0, -1.0], [-1.0, 1.0]]);
        let map = Shape::tiles(
            Mask::from_fn(9, 4, |x, y| (x + 2 * y) % 3 != 0).unwrap(),
            Vec2::new(0.25, -0.5),
        )
        .unwrap();
        let shapes = [
            Shape::circle(1.0),
            Shape::circle_at(Vec2::new(0.3, -0.0), 0.7),
            Shape::point(Vec2::ZERO),
            Shape::segment(Vec2::NEG_ONE, Vec2::ONE),
            Shape::capsule(Vec2::NEG_X, Vec2::Y, 0.3),
            Shape::rectangle(Vec2::new(2.0, 1.0)),
            Shape::convex_hull(&arrow),
            Shape::polygon(&arrow),
            Shape::polygon_with_holes(&square, &[hole]),
            Shape::even_odd(&[bow_tie]),
            Shape::polyline(&arrow),
            TriangleMesh::new(&square, &[[0, 1, 2], [0, 3, 2]]).map(|mesh| mesh.shape()),
            Ok(map.clone()),
            map.translated(Vec2::new(-1.1, 0.9)),
            Shape::compound([
                Shape::circle(0.6).unwrap(),
                Shape::polygon(&arrow).unwrap(),
                map,
            ]),
        ];
        shapes.map(Result::unwrap).into()
    }

    fn block(size: Vec3) -> Self {
        Shape::rectangle(size.truncate()).unwrap()
    }

    fn way(way: Vec3) -> Vec2 {
        way.truncate()
    }

    fn walking() -> Slide<'static> {
        Slide::side_view(Vec2::Y).with_step(0.3)
    }

    fn dig<P: Placement<Self>>(world: &mut WorldOf<Self, 2, P>, id: BodyId, [x, y]: [u32; 2]) {
        if let Some(Ok(is_solid)) = world.shape(id).map(|shape| shape.tile(x, y)) {
            world.set_tile(id, x, y, !is_solid).unwrap();
        }
    }
}

impl Shapes<3> for Shape3 {
    fn every_kind() -> Vec<Self> {
        let corners = [
            [-1.0, -1.0, -0.9],
            [1.0, -0.8, -1.0],
            [0.1, 1.0, -0.7],
            [0.0, 0.2, 1.0],
            [0.0, 0.0, 0.0],
        ]
        .map(Vec3::from);
        let flat = [
            [-1.0, -1.0, -1.0],
            [1.0, -1.0, -1.0],
            [1.0, 1.0, 1.0],
            [-1.0, 1.0, 1.0],
            [0.3, 1.0, 1.0],
        ]
        .map(Vec3::from);
        let mesh = Shape3::mesh(&corners, &[[0, 1, 2], [1, 2, 3], [0, 0, 4]]).unwrap();
        let shapes = [
            Shape3::sphere(1.0),
            Shape3::sphere_at(Vec3::new(0.3, -0.0, 0.1), 0.7),
            Shape3::point(Vec3::ZERO),
            Shape3::segment(Vec3::NEG_ONE, Vec3::ONE),
            Shape3::capsule(Vec3::NEG_Y, Vec3::Y, 0.4),
            Shape3::capsule(Vec3::NEG_X, Vec3::Y, 0.3),
            Shape3::cuboid(Vec3::new(2.0, 1.0, 1.5)),
            Shape3::triangle(corners[2], corners[0], corners[1]),
            Shape3::convex_hull(&corners),
            Shape3::convex_hull(&flat),
            Shape3::height_field(&[0.0, 0.3, 0.1, 0.5, 0.2, 0.0], 3, Vec2::ONE),
            Ok(mesh.clone()),
            Shape3::compound([
                Shape3::sphere(0.6).unwrap(),
                Shape3::convex_hull(&corners).unwrap(),
                mesh,
            ]),
        ];
        shapes.map(Result::unwrap).into()
    }

    fn block(size: Vec3) -> Self {
        Shape3::cuboid(size).unwrap()
    }

    fn way(way: Vec3) -> Vec3 {
        way
    }

    fn walking() -> Slide3<'static> {
        Slide3::walking(Vec3::Y).with_step(0.3)
    }
}
