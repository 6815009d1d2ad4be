//! The queries on two shapes.

use std::fmt::Display;
use std::hash::Hash;
use std::ops::Neg;

use jostle::*;

use crate::pin::{AllAuto, Value};

signatures! {
    impl[V: Copy] for Closest<V>;
    fn distance(this: &Closest<V>) -> f32;
    fn points(this: &Closest<V>) -> [V; 2];
}
implements! { Closest<Vec2>: Value + AllAuto }
implements! { Closest<Vec3>: Value + AllAuto }

signatures! {
    impl[V: Copy] for Hit<V>;
    fn t(this: &Hit<V>) -> f32;
    fn point(this: &Hit<V>) -> V;
    fn normal(this: &Hit<V>) -> V;
}
implements! { Hit<Vec2>: Value + AllAuto }
implements! { Hit<Vec3>: Value + AllAuto }

signatures! {
    impl[V: Copy + PartialEq] for Manifold<V>;
    fn normal(this: &Manifold<V>) -> V;
    fn depth(this: &Manifold<V>) -> f32;
    fn points(this: &Manifold<V>) -> &[V];
    fn relation(this: &Manifold<V>) -> Relation;
}
signatures! {
    impl[V: Copy + PartialEq + Neg<Output = V>] for Manifold<V>;
    fn flipped(this: Manifold<V>) -> Manifold<V>;
}
implements! { Manifold<Vec2>: Value + AllAuto + Default }
implements! { Manifold<Vec3>: Value + AllAuto + Default }

signatures! {
    impl for Relation;
    const fn name(this: Relation) -> &'static str;
}
implements! { Relation: Value + AllAuto + Default + Eq + PartialOrd + Ord + Hash + Display }
numbered! { Relation: Apart, Touching, Overlapping }

signatures! {
    mod jostle;
    fn cast_ray(ray: Ray, max_t: f32, shape: &Shape, pose = impl Into<Pose>) -> Option<Hit>;
    fn cast_ray3(ray: Ray<Vec3>, max_t: f32, shape: &Shape3, pose = impl Into<Pose3>) -> Option<Hit<Vec3>>;
    fn contact(a: &Shape, pose_a = impl Into<Pose>, b: &Shape, pose_b = impl Into<Pose>) -> Option<Manifold>;
    fn contact3(a: &Shape3, pose_a = impl Into<Pose3>, b: &Shape3, pose_b = impl Into<Pose3>) -> Option<Manifold<Vec3>>;
    fn contains(outer: &Shape, outer_pose = impl Into<Pose>, inner: &Shape, inner_pose = impl Into<Pose>) -> bool;
    fn distance(a: &Shape, pose_a = impl Into<Pose>, b: &Shape, pose_b = impl Into<Pose>) -> Option<Closest>;
    fn distance3(a: &Shape3, pose_a = impl Into<Pose3>, b: &Shape3, pose_b = impl Into<Pose3>) -> Option<Closest<Vec3>>;
    fn relate(a: &Shape, pose_a = impl Into<Pose>, b: &Shape, pose_b = impl Into<Pose>) -> Relation;
    fn relate3(a: &Shape3, pose_a = impl Into<Pose3>, b: &Shape3, pose_b = impl Into<Pose3>) -> Relation;
    fn sweep(a: &Shape, pose_a = impl Into<Pose>, motion: Vec2, b: &Shape, pose_b = impl Into<Pose>) -> Option<Hit>;
    fn sweep3(a: &Shape3, pose_a = impl Into<Pose3>, motion: Vec3, b: &Shape3, pose_b = impl Into<Pose3>) -> Option<Hit<Vec3>>;
}

signatures! {
    mod jostle;
    fn manifolds(a: &Shape, pose_a = impl Into<Pose>, b: &Shape, pose_b = impl Into<Pose>, margin: f32) -> Vec<SurfaceManifold>;
    fn manifolds3(a: &Shape3, pose_a = impl Into<Pose3>, b: &Shape3, pose_b = impl Into<Pose3>, margin: f32) -> Vec<SurfaceManifold<Vec3>>;
}

signatures! {
    impl[V: Vector] for SurfaceManifold<V>;
    fn normal(this: &SurfaceManifold<V>) -> V;
    fn points(this: &SurfaceManifold<V>) -> &[ContactPoint<V>];
    fn depth(this: &SurfaceManifold<V>) -> f32;
    fn flipped(this: SurfaceManifold<V>) -> SurfaceManifold<V>;
}
implements! { SurfaceManifold<Vec2>: Value + AllAuto }
implements! { SurfaceManifold<Vec3>: Value + AllAuto }

signatures! {
    impl[V: Copy] for ContactPoint<V>;
    fn position(this: &ContactPoint<V>) -> V;
    fn depth(this: &ContactPoint<V>) -> f32;
    fn id(this: &ContactPoint<V>) -> u64;
}
implements! { ContactPoint<Vec2>: Value + AllAuto }
implements! { ContactPoint<Vec3>: Value + AllAuto }

signatures! {
    impl for Hit<Vec3>;
    fn mesh_point(this: &Hit<Vec3>) -> Option<MeshPoint>;
}
