//! A tile map as a plain grid, in which the cells at a place are looked up directly.

use glam::{DVec2, IVec2, Vec2, Vec4, Vec4Swizzles};
use jostle_boxes::{Aabb2, ROUNDER_F32, ROUNDER_F64};

use crate::plane::mask::Mask;
use crate::plane::pose::Pose;
use crate::rounding::OUTWARD;

/// A grid counts as even if rounding moves its lines by at most this share of a cell.
const MOST_UNEVENNESS: f64 = 1.0 / 32.0;

/// Finding a cell in `f32` is off by less than so many times a line's rounding, and such a share of a cell.
const ROUNDINGS_IN_F32: f64 = 6.0;
const LEAST_SLACK: f64 = 1e-4;

/// Where the lines of a map lie, mirrored such that they ascend on both axes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lines {
    /// Each is 1 or -1.
    mirror: DVec2,
    origin: DVec2,
    size: DVec2,
    inverse_size: DVec2,
    /// The numbers of columns and of rows.
    count: DVec2,
    /// No line lies further from zero.
    extent: f64,
    /// Nor is any moved further by rounding.
    rounding: f64,
    in_single: SingleLines,
}

/// What takes a point to its cell in `f32`. Each is there twice, for both corners of a box.
#[derive(Clone, Debug, PartialEq)]
struct SingleLines {
    /// It has the sign of the mirror.
    inverse_size: Vec4,
    /// The middle of the first cell. This and the rest are in cells.
    first_middle: Vec4,
    slack: Vec4,
    last: Vec4,
}

impl Lines {
    /// There are none if the grid is too uneven.
    pub(super) fn new(mask: &Mask, origin: Vec2, cell_size: Vec2) -> Option<Self> {
        let mirror = cell_size.as_dvec2().signum();
        let origin = origin.as_dvec2() * mirror;
        let size = cell_size.as_dvec2().abs();
        let count = DVec2::new(mask.width().into(), mask.height().into());
        let extent = (origin.abs() + size * count).max_element();
        let rounding = f64::from(f32::EPSILON) * extent + f64::from(f32::MIN_POSITIVE);
        let twice = |vector: DVec2| Vec4::from((vector.as_vec2(), vector.as_vec2()));
        (rounding <= MOST_UNEVENNESS * size.min_element()).then(|| Self {
            mirror,
            origin,
            size,
            inverse_size: size.recip(),
            count,
            extent,
            rounding,
            in_single: SingleLines {
                inverse_size: twice(mirror / size),
                first_middle: twice(origin / size + 0.5),
                slack: twice(ROUNDINGS_IN_F32 * rounding / size + LEAST_SLACK),
                last: twice(count - 1.0),
            },
        })
    }
}

/// A tile map at a pose. Points are in its own, mirrored, coordinates.
///
/// A ring of empty cells, numbered -1 and one past the last, stands for all that lies outside.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub(super) mask: &'a Mask,
    pub(super) lines: &'a Lines,
    pub(super) pose: &'a Pose,
}

impl Cells<'_> {
    /// That of a cell, but for the rounding of its lines.
    #[inline(always)]
    pub fn size(&self) -> DVec2 {
        self.lines.size
    }

    /// The numbers of columns and of rows.
    #[inline(always)]
    pub fn count(&self) -> IVec2 {
        IVec2::new(self.mask.width() as i32, self.mask.height() as i32)
    }

    /// A bound on the coordinates of its lines.
    #[inline(always)]
    pub fn extent(&self) -> f64 {
        self.lines.extent
    }

    /// A bound on how far rounding has moved a line.
    #[inline(always)]
    pub fn rounding(&self) -> f64 {
        self.lines.rounding
    }

    /// Whether its axes are the world's, so that coordinates are not rounded by a turn.
    #[inline(always)]
    pub fn is_upright(&self) -> bool {
        self.pose.angle() == 0.0
    }

    /// A point of the world in its coordinates.
    #[inline(always)]
    pub fn point_from_world(&self, point: DVec2) -> DVec2 {
        self.vector_from_world(point - self.pose.position().as_dvec2())
    }

    /// A vector of the world in its coordinates.
    #[inline(always)]
    pub fn vector_from_world(&self, mut vector: DVec2) -> DVec2 {
        if !self.is_upright() {
            vector = (self.pose.precise_rotation() * DVec2::new(1.0, -1.0)).rotate(vector);
        }
        vector * self.lines.mirror
    }

    /// The other way round.
    #[inline(always)]
    pub fn vector_to_world(&self, vector: DVec2) -> DVec2 {
        let vector = vector * self.lines.mirror;
        if self.is_upright() {
            vector
        } else {
            self.pose.precise_rotation().rotate(vector)
        }
    }

    /// The least corner of a cell, in the shape's coordinates. It is rounded as the map's pieces are.
    #[inline(always)]
    pub fn shape_corner(&self, cell: IVec2) -> Vec2 {
        (self.corner(cell) * self.lines.mirror).as_vec2()
    }

    /// The least corner of a cell.
    #[inline(always)]
    pub fn corner(&self, cell: IVec2) -> DVec2 {
        (self.lines.origin + cell.as_dvec2() * self.lines.size)
            .as_vec2()
            .as_dvec2()
    }

    /// The first and the last cell that may meet the box from `min` to `max`.
    #[inline(always)]
    pub fn range(&self, min: DVec2, max: DVec2) -> [IVec2; 2] {
        let rounding = self.lines.rounding;
        [
            self.cell_near(min - rounding),
            self.cell_near(max + rounding),
        ]
    }

    /// The same for an upright map and a box of the world that was rounded to nearest. It is quicker, a little wider,
    /// and kept within the map.
    #[inline(always)]
    fn rough_range(&self, region: &Aabb2) -> [IVec2; 2] {
        debug_assert!(self.is_upright());
        let lines = &self.lines.in_single;
        let corners = Vec4::from((region.min(), region.max()));
        let position = Vec4::from((self.pose.position(), self.pose.position()));
        let cells = (corners - position) * lines.inverse_size - lines.first_middle;
        // The box's own rounding is kept finite, so that no sum below is NaN.
        let blur = ((corners * f32::EPSILON) * lines.inverse_size)
            .abs()
            .min(Vec4::MAX);
        let margin = blur + lines.slack;
        // A mirror swaps the corners. With the least one negated, each lane wants the greater of two.
        let ends = (cells * OUTWARD + margin).max(cells.zwxy() * OUTWARD + margin.zwxy()) * OUTWARD;
        let rounded = ends.min(lines.last).max(Vec4::ZERO) + ROUNDER_F32;
        let [left, down, right, up] = rounded
            .to_array()
            .map(|end| end.to_bits() as i32 - ROUNDER_F32.to_bits() as i32);
        [IVec2::new(left, down), IVec2::new(right, up)]
    }

    /// The cell that holds `point`, if the lines were not rounded.
    #[inline(always)]
    fn cell_near(&self, point: DVec2) -> IVec2 {
        let from_middle = (point - self.lines.origin) * self.lines.inverse_size - 0.5;
        let rounded = from_middle.max(DVec2::NEG_ONE).min(self.lines.count) + ROUNDER_F64;
        IVec2::new(rounded.x.to_bits() as i32, rounded.y.to_bits() as i32)
    }

    /// The cell that holds `point`, if that lies within a cell's size of the map.
    #[inline(always)]
    pub fn cell_of(&self, point: DVec2) -> IVec2 {
        let near = self.cell_near(point);
        let before = IVec2::from(point.cmplt(self.corner(near)));
        let past = IVec2::from(point.cmpge(self.corner(near + 1)));
        near - before + past
    }

    /// Whether a cell is solid.
    #[inline(always)]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.mask.bit(cell.x, cell.y)
    }

    /// Whether a solid cell of an upright map may meet a box of the world. For a very large box it says so unseen.
    #[inline(always)]
    pub fn may_have_solid(&self, region: &Aabb2) -> bool {
        let [first, last] = self.rough_range(region);
        if (last - first).max_element() > 1 {
            return self.may_have_solid_in_rows([first, last]);
        }
        self.mask.any_corner([first.as_uvec2(), last.as_uvec2()])
    }

    #[inline(never)]
    fn may_have_solid_in_rows(&self, range: [IVec2; 2]) -> bool {
        (self.rows(range)).is_none_or(|rows| rows.fold(0, |any, (_, solid)| any | solid) != 0)
    }

    /// A bit for each of the 64 cells from `first` on in its row, set where it is solid.
    #[inline(always)]
    pub fn run(&self, first: IVec2) -> u64 {
        self.mask.run(first.x, first.y)
    }

    /// The solid ones from `first` to `last`, as the bits of each row from the first column. There is
    /// nothing if the range is more than 64 cells wide or high.
    #[inline(always)]
    pub fn rows(&self, [first, last]: [IVec2; 2]) -> Option<impl Iterator<Item = (i32, u64)>> {
        let span = last - first;
        let row = move |y: i32| (y, self.run(first.with_y(y)) & u64::MAX >> (63 - span.x));
        (span.max_element() < 64).then(|| (first.y..last.y + 1).map(row))
    }
}
