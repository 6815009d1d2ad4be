use glam::Vec2;

/// The points `origin + t * direction` for every `t >= 0`.
///
/// The direction keeps its length, so `t` is a distance only where that length is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec2,
    direction: Vec2,
}

impl Ray {
    /// The ray from `origin` along `direction`. With a zero direction it is just its origin.
    #[inline]
    pub const fn new(origin: Vec2, direction: Vec2) -> Self {
        Self { origin, direction }
    }

    /// Where it starts.
    #[inline]
    pub const fn origin(&self) -> Vec2 {
        self.origin
    }

    /// How far it goes for each unit of `t`.
    #[inline]
    pub const fn direction(&self) -> Vec2 {
        self.direction
    }

    /// The point at `t`.
    #[inline]
    pub fn point_at(&self, t: f32) -> Vec2 {
        (self.origin.as_dvec2() + self.direction.as_dvec2() * f64::from(t)).as_vec2()
    }

    /// Whether it holds neither NaN nor infinity.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.origin.is_finite() && self.direction.is_finite()
    }
}
