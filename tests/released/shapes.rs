//! Boxes, poses, rays and shapes.

use std::error::Error as StdError;
use std::fmt::Debug;
use std::fmt::Display;

use bytemuck::Pod;
use jostle::*;

use crate::pin::{AllAuto, Value, is};

signatures! {
    impl[const D: usize] for Aabb<D>;
    fn new(min = impl Into<[f32; D]>, max = impl Into<[f32; D]>) -> Aabb<D>;
    fn from_corner(corner = impl Into<[f32; D]>, size = impl Into<[f32; D]>) -> Aabb<D>;
    fn from_center(center = impl Into<[f32; D]>, size = impl Into<[f32; D]>) -> Aabb<D>;
    fn lower(this: &Aabb<D>) -> &[f32; D];
    fn upper(this: &Aabb<D>) -> &[f32; D];
    fn is_valid(this: &Aabb<D>) -> bool;
    fn intersects(this: &Aabb<D>, other: &Aabb<D>) -> bool;
    fn contains(this: &Aabb<D>, other: &Aabb<D>) -> bool;
    fn union(this: &Aabb<D>, other: &Aabb<D>) -> Aabb<D>;
}
signatures! {
    impl for Aabb<2>;
    fn min(this: &Aabb<2>) -> Vec2;
    fn max(this: &Aabb<2>) -> Vec2;
    fn center(this: &Aabb<2>) -> Vec2;
    fn size(this: &Aabb<2>) -> Vec2;
}
signatures! {
    impl for Aabb<3>;
    fn min(this: &Aabb<3>) -> Vec3;
    fn max(this: &Aabb<3>) -> Vec3;
    fn center(this: &Aabb<3>) -> Vec3;
    fn size(this: &Aabb<3>) -> Vec3;
}
implements! { Aabb<2>: Value + AllAuto + Pod + Default }
implements! { Aabb<3>: Value + AllAuto + Pod + Default }

const _: fn(Aabb2) = is::<Aabb<2>>;

const _: fn(Aabb3) = is::<Aabb<3>>;

signatures! {
    impl for Mask;
    fn from_fn(width: u32, height: u32, is_solid = impl FnMut(u32, u32) -> bool) -> Result<Mask, ShapeError>;
    fn from_bools(width: u32, height: u32, cells: &[bool]) -> Result<Mask, ShapeError>;
    fn from_alpha(width: u32, height: u32, alpha: &[u8]) -> Result<Mask, ShapeError>;
    fn width(this: &Mask) -> u32;
    fn height(this: &Mask) -> u32;
    fn get(this: &Mask, x: u32, y: u32) -> bool;
    fn set(this: &mut Mask, x: u32, y: u32, is_solid: bool) -> Result<(), ShapeError>;
    fn area(this: &Mask) -> u64;
    fn overlaps(this: &Mask, other: &Mask, offset: IVec2) -> bool;
    fn overlap_area(this: &Mask, other: &Mask, offset: IVec2) -> u64;
    fn first_overlap(this: &Mask, other: &Mask, offset: IVec2) -> Option<UVec2>;
}
const _: u32 = Mask::MAX_SIDE;
const _: u64 = Mask::MAX_CELLS;
implements! { Mask: AllAuto + Clone + PartialEq + Eq + Debug }

signatures! {
    impl for MeshPoint;
    fn triangle(this: &MeshPoint) -> usize;
    fn weights(this: &MeshPoint) -> [f32; 3];
}
implements! { MeshPoint: Value + AllAuto }

signatures! {
    impl for Pose;
    fn new(position: Vec2, angle: f32) -> Pose;
    const fn at(position: Vec2) -> Pose;
    const fn with_position(this: Pose, position: Vec2) -> Pose;
    const fn position(this: &Pose) -> Vec2;
    const fn angle(this: &Pose) -> f32;
    fn is_finite(this: &Pose) -> bool;
    fn transform_point(this: &Pose, point: Vec2) -> Vec2;
}
const _: Pose = Pose::IDENTITY;
implements! { Pose: Value + AllAuto + Default + From<Vec2> }

signatures! {
    impl for Pose3;
    const fn at(position: Vec3) -> Pose3;
    const fn with_position(this: Pose3, position: Vec3) -> Pose3;
    fn transform_point(this: &Pose3, point: Vec3) -> Vec3;
    const fn position(this: &Pose3) -> Vec3;
    fn is_finite(this: &Pose3) -> bool;
}
const _: Pose3 = Pose3::IDENTITY;
implements! { Pose3: Value + AllAuto + Default + From<Vec3> }

signatures! {
    impl[V: Copy] for Ray<V>;
    const fn new(origin: V, direction: V) -> Ray<V>;
    const fn origin(this: &Ray<V>) -> V;
    const fn direction(this: &Ray<V>) -> V;
}
signatures! {
    impl for Ray<Vec2>;
    fn point_at(this: &Ray<Vec2>, t: f32) -> Vec2;
}
signatures! {
    impl for Ray<Vec3>;
    fn point_at(this: &Ray<Vec3>, t: f32) -> Vec3;
}
implements! { Ray<Vec2>: Value + AllAuto }
implements! { Ray<Vec3>: Value + AllAuto }

signatures! {
    impl for Shape;
    fn bounds(this: &Shape, pose = impl Into<Pose>) -> Aabb2;
    fn polygon(corners: &[Vec2]) -> Result<Shape, ShapeError>;
    fn polygon_with_holes(outline: &[Vec2], holes = &[impl AsRef<[Vec2]>]) -> Result<Shape, ShapeError>;
    fn even_odd(rings = &[impl AsRef<[Vec2]>]) -> Result<Shape, ShapeError>;
    fn polyline(points: &[Vec2]) -> Result<Shape, ShapeError>;
    fn compound(shapes = impl IntoIterator<Item = Shape>) -> Result<Shape, ShapeError>;
    fn mask(mask: Mask) -> Result<Shape, ShapeError>;
    fn tiles(mask: Mask, cell_size: Vec2) -> Result<Shape, ShapeError>;
    fn tile(this: &Shape, x: u32, y: u32) -> Result<bool, ShapeError>;
    fn set_tile(this: &mut Shape, x: u32, y: u32, is_solid: bool) -> Result<(), ShapeError>;
    fn point(point: Vec2) -> Result<Shape, ShapeError>;
    fn circle(radius: f32) -> Result<Shape, ShapeError>;
    fn circle_at(center: Vec2, radius: f32) -> Result<Shape, ShapeError>;
    fn segment(a: Vec2, b: Vec2) -> Result<Shape, ShapeError>;
    fn capsule(a: Vec2, b: Vec2, radius: f32) -> Result<Shape, ShapeError>;
    fn rectangle(size: Vec2) -> Result<Shape, ShapeError>;
    fn aabb(aabb: Aabb2) -> Result<Shape, ShapeError>;
    fn triangle(a: Vec2, b: Vec2, c: Vec2) -> Result<Shape, ShapeError>;
    fn convex_hull(points: &[Vec2]) -> Result<Shape, ShapeError>;
    fn kind(this: &Shape) -> ShapeKind<'_>;
    fn translated(this: &Shape, offset: Vec2) -> Result<Shape, ShapeError>;
    fn transformed(this: &Shape, pose: Pose) -> Result<Shape, ShapeError>;
}
implements! { Shape: AllAuto + Clone + PartialEq + Default + Debug }

signatures! {
    impl for Shape3;
    fn point(point: Vec3) -> Result<Shape3, ShapeError>;
    fn sphere(radius: f32) -> Result<Shape3, ShapeError>;
    fn sphere_at(center: Vec3, radius: f32) -> Result<Shape3, ShapeError>;
    fn cuboid(size: Vec3) -> Result<Shape3, ShapeError>;
    fn aabb(aabb: Aabb3) -> Result<Shape3, ShapeError>;
    fn translated(this: &Shape3, offset: Vec3) -> Result<Shape3, ShapeError>;
    fn kind(this: &Shape3) -> ShapeKind3;
    fn bounds(this: &Shape3, pose = impl Into<Pose3>) -> Aabb3;
}
implements! { Shape3: AllAuto + Clone + Default + PartialEq + Debug }

implements! { ShapeError: Value + AllAuto + StdError + Display }
const _: fn(ShapeError) = |value| match value {
    ShapeError::NonFinitePoint { index, point, .. } => is::<(usize, Vec2)>((index, point)),
    ShapeError::InvalidRadius(a) => is::<f32>(a),
    ShapeError::NegativeSize(a) => is::<Aabb2>(a),
    ShapeError::NonFinitePoint3(a) => is::<Vec3>(a),
    ShapeError::NegativeSize3(a) => is::<Aabb3>(a),
    ShapeError::TooFewCorners(a) => is::<usize>(a),
    ShapeError::ZeroArea => (),
    ShapeError::SelfCrossing { index, point, .. } => is::<(usize, Vec2)>((index, point)),
    ShapeError::MisplacedHole { index, point, .. } => is::<(usize, Vec2)>((index, point)),
    ShapeError::TooManyCrossings(a) => is::<usize>(a),
    ShapeError::Empty => (),
    ShapeError::NoSuchVertex { triangle, .. } => is::<usize>(triangle),
    ShapeError::MaskTooLarge { width, height, .. } => is::<(u32, u32)>((width, height)),
    ShapeError::MaskLength {
        width, height, len, ..
    } => is::<(u32, u32, usize)>((width, height, len)),
    ShapeError::InvalidCellSize(a) => is::<Vec2>(a),
    ShapeError::NoSuchCell { x, y, .. } => is::<(u32, u32)>((x, y)),
    _ => (),
};

implements! { ShapeKind<'static>: Value + AllAuto }
const _: fn(ShapeKind<'static>) = |value| match value {
    ShapeKind::Point(a) => is::<Vec2>(a),
    ShapeKind::Circle(a, b) => is::<(Vec2, f32)>((a, b)),
    ShapeKind::Segment(a) => is::<[Vec2; 2]>(a),
    ShapeKind::Capsule(a, b) => is::<([Vec2; 2], f32)>((a, b)),
    ShapeKind::Aabb(a) => is::<Aabb2>(a),
    ShapeKind::Convex(a) => is::<&'static [Vec2]>(a),
    ShapeKind::Area(a) => is::<&'static [Vec<Vec2>]>(a),
    ShapeKind::Polyline(a) => is::<&'static [Vec2]>(a),
    ShapeKind::Compound(a) => is::<&'static [Shape]>(a),
    ShapeKind::Mesh(a, b) => is::<(&'static [Vec2], &'static [[u32; 3]])>((a, b)),
    ShapeKind::Tiles {
        mask,
        origin,
        cell_size,
        ..
    } => is::<(&'static Mask, Vec2, Vec2)>((mask, origin, cell_size)),
    _ => (),
};

implements! { ShapeKind3: Value + AllAuto }
const _: fn(ShapeKind3) = |value| match value {
    ShapeKind3::Point(a) => is::<Vec3>(a),
    ShapeKind3::Sphere(a, b) => is::<(Vec3, f32)>((a, b)),
    ShapeKind3::Aabb(a) => is::<Aabb3>(a),
    _ => (),
};

signatures! {
    impl for TriangleMesh;
    fn new(vertices: &[Vec2], triangles: &[[u32; 3]]) -> Result<TriangleMesh, ShapeError>;
    fn locate(this: &TriangleMesh, point: Vec2) -> Option<MeshPoint>;
    fn shape(this: &TriangleMesh) -> Shape;
}
implements! { TriangleMesh: AllAuto + Clone + Debug + PartialEq }

// Users' own `glam` must stay the same crate as the one that jostle re-exports.
const _: fn((Vec2, Vec3, IVec2, UVec2)) =
    is::<(::glam::Vec2, ::glam::Vec3, ::glam::IVec2, ::glam::UVec2)>;
const _: fn(jostle::glam::DVec3) = is::<::glam::DVec3>;

signatures! {
    impl for Shape;
    fn mass_properties(this: &Shape) -> Result<MassProperties, ShapeError>;
    fn outline(this: &Shape) -> Result<Vec<Vec<Vec2>>, ShapeError>;
}

signatures! {
    impl for MassProperties;
    fn area(this: &MassProperties) -> f32;
    fn centroid(this: &MassProperties) -> Vec2;
    fn inertia(this: &MassProperties) -> f32;
}
implements! { MassProperties: Value + AllAuto }

signatures! {
    impl for Shape3;
    fn mass_properties(this: &Shape3) -> MassProperties3;
}

signatures! {
    impl for MassProperties3;
    fn volume(this: &MassProperties3) -> f32;
    fn centroid(this: &MassProperties3) -> Vec3;
    fn inertia(this: &MassProperties3) -> glam::Mat3;
}
implements! { MassProperties3: Value + AllAuto }

signatures! {
    impl for Pose3;
    fn new(position: Vec3, rotation: glam::Quat) -> Pose3;
    const fn rotation(this: &Pose3) -> glam::Quat;
}

signatures! {
    impl for Shape3;
    fn segment(a: Vec3, b: Vec3) -> Result<Shape3, ShapeError>;
    fn capsule(a: Vec3, b: Vec3, radius: f32) -> Result<Shape3, ShapeError>;
    fn triangle(a: Vec3, b: Vec3, c: Vec3) -> Result<Shape3, ShapeError>;
    fn convex_hull(points: &[Vec3]) -> Result<Shape3, ShapeError>;
    fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Shape3, ShapeError>;
    fn height_field(heights: &[f32], columns: usize, spacing: Vec2) -> Result<Shape3, ShapeError>;
    fn compound(shapes = impl IntoIterator<Item = Shape3>) -> Result<Shape3, ShapeError>;
    fn transformed(this: &Shape3, pose: Pose3) -> Result<Shape3, ShapeError>;
    fn vertices(this: &Shape3) -> &[Vec3];
    fn triangles(this: &Shape3) -> &[[u32; 3]];
    fn members(this: &Shape3) -> &[Shape3];
}
const _: fn(ShapeKind3) = |value| match value {
    ShapeKind3::Segment(a) => is::<[Vec3; 2]>(a),
    ShapeKind3::Capsule(a, b) => is::<([Vec3; 2], f32)>((a, b)),
    ShapeKind3::Triangle(a) => is::<[Vec3; 3]>(a),
    _ => (),
};
const _: [ShapeKind3; 3] = [ShapeKind3::Hull, ShapeKind3::Mesh, ShapeKind3::Compound];
const _: fn(ShapeError) = |value| match value {
    ShapeError::InvalidGrid { columns, len, .. } => is::<(usize, usize)>((columns, len)),
    ShapeError::TooManyPieces(a) => is::<usize>(a),
    _ => (),
};
