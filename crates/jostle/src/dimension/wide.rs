//! What the world needs of a vector of `f64`.

use std::ops::{Add, AddAssign, Div, Index, Mul, Neg, Sub, SubAssign};

use glam::{DVec2, DVec3, Vec4};
use jostle_geometry::space::steady_cross;

use super::plain::{Plain, Serial};

/// Unit vectors at a smaller angle than this, in radians, are parallel.
const LEAST_ANGLE: f64 = 1e-11;

/// The directions along a surface.
pub struct Tangents<W> {
    /// A unit vector straight up or down its slope.
    pub fall_line: W,
    /// The level direction below that, of any length.
    pub sideways: W,
    /// A unit vector along it that is level. In the plane there is none, and this is zero.
    pub contour: W,
}

#[doc(hidden)]
pub trait WideOps:
    Plain
    + Serial
    + Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + Index<usize, Output = f64>
{
    const ZERO: Self;
    const AXES: usize;

    fn from_axes(coordinate: impl FnMut(usize) -> f64) -> Self;
    fn dot(self, other: Self) -> f64;
    fn map(self, change: impl FnMut(f64) -> f64) -> Self;
    fn largest_magnitude(self) -> f64;
    fn try_normalize(self) -> Option<Self>;

    /// The part of it that is square to `up`, which is a unit vector. If that is zero, so is this.
    fn level(self, up: Self) -> Self;
    /// Those of the surface with this unit normal. They are square to it to within rounding.
    fn tangents(self, up: Self) -> Tangents<Self>;
    /// A unit vector along the line in which two surfaces with these normals meet. In the plane that is a point.
    fn crease(self, other: Self) -> Option<Self>;

    /// Its coordinates, of which there are `D`.
    #[inline(always)]
    fn coordinates<const D: usize>(self) -> [f64; D] {
        debug_assert_eq!(D, Self::AXES);
        std::array::from_fn(|axis| self[axis])
    }

    /// Rounded to `f32`, which may overflow, with zeros for the axes that it lacks.
    #[inline(always)]
    fn in_lanes(self) -> Vec4 {
        let lane = |axis: usize| {
            if axis < Self::AXES {
                self[axis] as f32
            } else {
                0.0
            }
        };
        Vec4::new(lane(0), lane(1), lane(2), 0.0)
    }

    /// Whether it is long enough for its length to be worked out to full precision.
    #[inline]
    fn has_direction(self) -> bool {
        self.dot(self) >= f64::MIN_POSITIVE
    }

    #[inline]
    fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

macro_rules! from_glam {
    () => {
        const ZERO: Self = Self::ZERO;
        const AXES: usize = Self::AXES.len();

        #[inline(always)]
        fn from_axes(coordinate: impl FnMut(usize) -> f64) -> Self {
            Self::from_array(std::array::from_fn(coordinate))
        }

        #[inline]
        fn dot(self, other: Self) -> f64 {
            self.dot(other)
        }

        #[inline]
        fn map(self, change: impl FnMut(f64) -> f64) -> Self {
            self.to_array().map(change).into()
        }

        #[inline]
        fn largest_magnitude(self) -> f64 {
            self.abs().max_element()
        }

        #[inline]
        fn try_normalize(self) -> Option<Self> {
            self.try_normalize().filter(|_| self.has_direction())
        }
    };
}

impl WideOps for DVec2 {
    from_glam!();

    #[inline]
    fn level(self, up: Self) -> Self {
        up.perp() * self.dot(up.perp())
    }

    #[inline]
    fn tangents(self, up: Self) -> Tangents<Self> {
        Tangents {
            fall_line: self.perp(),
            sideways: up.perp(),
            contour: Self::ZERO,
        }
    }

    #[inline]
    fn crease(self, _: Self) -> Option<Self> {
        None
    }
}

impl WideOps for DVec3 {
    from_glam!();

    #[inline]
    fn level(self, up: Self) -> Self {
        up.cross(self.cross(up))
    }

    fn tangents(self, up: Self) -> Tangents<Self> {
        let contour = self
            .crease(up)
            .unwrap_or_else(|| self.any_orthonormal_vector());
        let fall_line = contour.cross(self);
        Tangents {
            fall_line,
            sideways: fall_line.level(up),
            contour,
        }
    }

    fn crease(self, other: Self) -> Option<Self> {
        let line = steady_cross(self, other);
        (line.length() > LEAST_ANGLE).then(|| line.normalize())
    }
}
