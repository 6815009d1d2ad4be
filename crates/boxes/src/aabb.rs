use std::{array, fmt};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// A closed, axis-aligned box in `D` dimensions.
///
/// Making one checks nothing. Whatever takes a box checks that it [is valid](Self::is_valid).
#[doc(alias = "bounding box")]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Aabb<const D: usize>([[f32; D]; 2]);

/// All the coordinates of `boxes`, each box's least corner before its greatest.
#[inline(always)]
pub fn coordinates_of<const D: usize>(boxes: &[Aabb<D>]) -> &[f32] {
    bytemuck::cast_slice(boxes)
}

impl<const D: usize> fmt::Debug for Aabb<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Aabb")
            .field("min", self.lower())
            .field("max", self.upper())
            .finish()
    }
}

/// A box in the plane.
pub type Aabb2 = Aabb<2>;

/// A box in space.
pub type Aabb3 = Aabb<3>;

impl<const D: usize> Aabb<D> {
    /// The box from its least corner to its greatest, as vectors or arrays.
    #[inline(always)]
    pub fn new(min: impl Into<[f32; D]>, max: impl Into<[f32; D]>) -> Self {
        Self([min.into(), max.into()])
    }

    /// The box of `size` from its least corner, which is the top left where y points down.
    #[doc(alias = "from_top_left")]
    #[inline]
    pub fn from_corner(corner: impl Into<[f32; D]>, size: impl Into<[f32; D]>) -> Self {
        let min = corner.into();
        let size = size.into();
        Self::sized(min, array::from_fn(|axis| min[axis] + size[axis]), size)
    }

    /// The box of `size` (not half of it) around `center`.
    #[inline]
    pub fn from_center(center: impl Into<[f32; D]>, size: impl Into<[f32; D]>) -> Self {
        let center = center.into();
        let size = size.into();
        let corner = |half: f32| array::from_fn(|axis| center[axis] + half * size[axis]);
        Self::sized(corner(-0.5), corner(0.5), size)
    }

    /// Keeps a box of negative size invalid, even where rounding has swallowed that size.
    #[inline]
    fn sized(min: [f32; D], mut max: [f32; D], size: [f32; D]) -> Self {
        for axis in 0..D {
            if size[axis] < 0.0 && min[axis] == max[axis] {
                max[axis] = min[axis].next_down();
            }
        }
        Self([min, max])
    }

    /// The least coordinate on each axis, for code that is generic over the dimension.
    #[inline(always)]
    pub fn lower(&self) -> &[f32; D] {
        &self.0[0]
    }

    /// The greatest coordinate on each axis, for code that is generic over the dimension.
    #[inline(always)]
    pub fn upper(&self) -> &[f32; D] {
        &self.0[1]
    }

    /// Whether every coordinate is finite and no size is negative.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        // `&` does not branch, as `&&` would. NaN fails every comparison.
        (0..D).fold(true, |valid, axis| {
            let min = self.lower()[axis];
            let max = self.upper()[axis];
            valid & (f32::MIN <= min) & (min <= max) & (max <= f32::MAX)
        })
    }

    /// Whether the boxes share a point. Touching counts.
    #[inline(always)]
    pub fn intersects(&self, other: &Self) -> bool {
        // `&` does not branch, and which axis parts two boxes cannot be predicted.
        (0..D).fold(true, |meet, axis| {
            meet & (self.lower()[axis] <= other.upper()[axis])
                & (other.lower()[axis] <= self.upper()[axis])
        })
    }

    /// Whether all of `other` lies in this box or on its border.
    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (0..D).all(|axis| {
            self.lower()[axis] <= other.lower()[axis] && other.upper()[axis] <= self.upper()[axis]
        })
    }

    /// The smallest box around both.
    #[inline(always)]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        // Plain comparisons are one instruction, where `f32::min` is three.
        let least = |a: f32, b: f32| if a < b { a } else { b };
        let greatest = |a: f32, b: f32| if a > b { a } else { b };
        Self([
            array::from_fn(|axis| least(self.lower()[axis], other.lower()[axis])),
            array::from_fn(|axis| greatest(self.upper()[axis], other.upper()[axis])),
        ])
    }
}

/// The point at the origin.
impl<const D: usize> Default for Aabb<D> {
    fn default() -> Self {
        Self::new([0.0; D], [0.0; D])
    }
}

/// A box that is inside out, so that it meets nothing and adds nothing to a union.
#[inline(always)]
pub fn empty_box<const D: usize>() -> Aabb<D> {
    Aabb::new([f32::INFINITY; D], [f32::NEG_INFINITY; D])
}

macro_rules! vector_accessors {
    ($aabb:ty, $vector:ty) => {
        impl $aabb {
            /// The least corner.
            #[inline]
            pub fn min(&self) -> $vector {
                self.0[0].into()
            }

            /// The greatest corner.
            #[inline]
            pub fn max(&self) -> $vector {
                self.0[1].into()
            }

            /// The middle.
            #[inline]
            pub fn center(&self) -> $vector {
                self.min() * 0.5 + self.max() * 0.5
            }

            /// The length of each side.
            #[inline]
            pub fn size(&self) -> $vector {
                self.max() - self.min()
            }
        }
    };
}

vector_accessors!(Aabb2, Vec2);
vector_accessors!(Aabb3, Vec3);
