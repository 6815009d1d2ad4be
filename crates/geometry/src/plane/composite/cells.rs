//! A tile map as a plain grid, in which the cells at a place are looked up directly.

use glam::{DVec2, IVec2, Vec2};
use jostle_boxes::ROUNDER_F64;

use crate::plane::mask::Mask;
use crate::plane::pose::Pose;

/// A grid counts as even if rounding moves its lines by at most this share of a cell.
const MOST_UNEVENNESS: f64 = 1.0 / 32.0;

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
        (rounding <= MOST_UNEVENNESS * size.min_element()).then(|| Self {
            mirror,
            origin,
            size,
            inverse_size: size.recip(),
            count,
            extent,
            rounding,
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

    /// Whether one from `first` to `last` may be solid. For a very large range it says so unseen.
    #[inline(always)]
    pub fn may_have_solid(&self, [first, last]: [IVec2; 2]) -> bool {
        if (last - first).max_element() > 1 {
            let rows = self.rows([first, last]);
            return rows.is_none_or(|rows| rows.fold(0, |any, (_, solid)| any | solid) != 0);
        }
        // Whether it has one, two or four cells cannot be predicted, so some are looked at twice.
        self.is_solid(first)
            | self.is_solid(last)
            | self.is_solid(first.with_x(last.x))
            | self.is_solid(first.with_y(last.y))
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
