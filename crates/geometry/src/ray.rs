use glam::{DVec2, DVec3, Vec2, Vec3};

/// The points `origin + t * direction` for every `t >= 0`.
///
/// The direction keeps its length, so `t` is a distance only where that length is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ray<V = Vec2> {
    origin: V,
    direction: V,
}

impl<V: Copy> Ray<V> {
    /// The ray from `origin` along `direction`. With a zero direction it is just its origin.
    #[inline]
    pub const fn new(origin: V, direction: V) -> Self {
        Self { origin, direction }
    }

    /// Where it starts.
    #[inline]
    pub const fn origin(&self) -> V {
        self.origin
    }

    /// How far it goes for each unit of `t`.
    #[inline]
    pub const fn direction(&self) -> V {
        self.direction
    }
}

impl Ray<Vec2> {
    /// The point at `t`.
    #[inline]
    pub fn point_at(&self, t: f32) -> Vec2 {
        (self.origin.as_dvec2() + self.direction.as_dvec2() * f64::from(t)).as_vec2()
    }
}

impl Ray<Vec3> {
    /// The point at `t`.
    #[inline]
    pub fn point_at(&self, t: f32) -> Vec3 {
        (self.origin.as_dvec3() + self.direction.as_dvec3() * f64::from(t)).as_vec3()
    }
}

impl Ray<DVec2> {
    /// The point at `t`. For a hit, take its own `point`, which is finer than its `t`.
    #[inline]
    pub fn point_at(&self, t: f32) -> DVec2 {
        self.origin + self.direction * f64::from(t)
    }
}

impl Ray<DVec3> {
    /// The point at `t`. For a hit, take its own `point`, which is finer than its `t`.
    #[inline]
    pub fn point_at(&self, t: f32) -> DVec3 {
        self.origin + self.direction * f64::from(t)
    }
}
