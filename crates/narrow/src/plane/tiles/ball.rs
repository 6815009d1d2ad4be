//! A ball that fits into a cell, and a tile map.
//!
//! In an empty cell such a ball's centre has a *room*: the cell less a strip along each solid neighbour, and
//! less a quarter disc around each lone solid corner. The way out of the map leads to the nearest room.

use glam::{DVec2, IVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::exact::difference_of_sums;
use jostle_geometry::plane::Cells;

use crate::plane::convex::Undecided;
use crate::tolerance::ROUNDING;
use crate::{Manifold, Relation};

/// Rooms are sought so many cells to each side.
const SEARCH_RADIUS: i32 = 31;

/// The ball, in the coordinates of the cells.
#[derive(Clone, Copy)]
pub(super) struct Ball<'a> {
    pub cells: Cells<'a>,
    pub center: DVec2,
    pub radius: f64,
    /// A bound on the rounding error of a length.
    pub tolerance: f64,
}

/// Where a ball is.
pub(super) enum Standing {
    Clear,
    /// Its centre is in an empty cell. It is so deep in the solid across the nearest side on each axis, in
    /// the direction `toward`. A side with no solid has no depth.
    AtSides {
        toward: DVec2,
        depths: DVec2,
        corner: IVec2,
    },
    /// Its centre is in an empty cell, and only this corner of a solid one is near.
    AtCorner(DVec2),
    /// Its centre is in this solid cell.
    Within(IVec2),
}

/// The map comes first.
#[inline(never)]
pub(crate) fn ball_contact(
    cells: Option<Cells<'_>>,
    map: &Pose,
    center: Vec2,
    radius: f32,
) -> Result<Manifold, Undecided> {
    let ball = Ball::new(cells.ok_or(Undecided)?, center, radius)?;
    // The middle between the surfaces, where the ball must go so far along a unit vector.
    let middle = |way: DVec2, depth: f64| {
        center.as_dvec2() - ball.cells.vector_to_world(way) * (ball.radius - 0.5 * depth)
    };
    let manifold = |relation: Relation, way: DVec2, depth: f64| {
        Manifold::rounded(
            relation,
            ball.cells.vector_to_world(way),
            depth,
            [middle(way, depth); 2],
        )
    };
    match ball.standing() {
        Standing::Clear => Ok(Manifold::default()),
        Standing::Within(cell) => {
            let escape = ball.escape_from(cell)?;
            let depth = escape.length();
            Ok(manifold(Relation::Overlapping, escape / depth, depth))
        }
        Standing::AtCorner(corner) => {
            let away = ball.center - corner;
            let distance = away.length();
            // So near the corner, the normal would be less precise than `f32`.
            if ball.radius - distance <= ball.tolerance
                || distance * f64::from(f32::EPSILON) <= ball.tolerance
            {
                return Err(Undecided);
            }
            Ok(manifold(
                Relation::Overlapping,
                away / distance,
                ball.radius - distance,
            ))
        }
        Standing::AtSides {
            toward,
            depths,
            corner,
        } => {
            let axis = depths.max_position();
            let way = -toward * DVec2::AXES[axis];
            if depths.min_element() > ball.tolerance {
                // An inside corner, with a point on each of its walls.
                let depth = depths.length();
                let normal = ball.cells.vector_to_world(-toward * depths / depth);
                let points = [0, 1].map(|axis| middle(-toward * DVec2::AXES[axis], depths[axis]));
                return Ok(Manifold::rounded(
                    Relation::Overlapping,
                    normal,
                    depth,
                    points,
                ));
            }
            if depths[axis] > ball.tolerance {
                return Ok(manifold(Relation::Overlapping, way, depths[axis]));
            }
            if !ball.cells.is_upright() || radius == 0.0 || depths.min_element() >= -ball.tolerance
            {
                return Err(Undecided);
            }
            // A ball often rests on a floor exactly. This difference has the exact sign.
            let outward = ball.cells.vector_to_world(way)[axis];
            let side = [map.position()[axis], ball.cells.shape_corner(corner)[axis]].map(f64::from);
            let depth =
                outward * difference_of_sums(side, [center[axis].into(), -outward * ball.radius]);
            Ok(match Relation::of_gap((0.0 - depth).total_cmp(&0.0)) {
                Relation::Apart => Manifold::default(),
                relation => manifold(relation, way, depth),
            })
        }
    }
}

impl<'a> Ball<'a> {
    #[inline(always)]
    pub(super) fn new(cells: Cells<'a>, center: Vec2, radius: f32) -> Result<Self, Undecided> {
        let center = cells.point_from_world(center.as_dvec2());
        let radius = f64::from(radius);
        let tolerance = 4.0 * ROUNDING * (center.abs().element_sum() + cells.extent());
        let size = cells.size().min_element();
        if 2.0 * radius > size || tolerance > f64::from(f32::EPSILON) * size {
            return Err(Undecided);
        }
        Ok(Self {
            cells,
            center,
            radius,
            tolerance,
        })
    }

    /// It is `Clear` only where that is sure.
    #[inline(always)]
    pub(super) fn standing(&self) -> Standing {
        let cells = &self.cells;
        let cell = cells.cell_of(self.center);
        if cells.is_solid(cell) {
            return Standing::Within(cell);
        }
        // The ball reaches across the nearer side on each axis. It may touch the other too, if it fills the cell.
        let below = self.center - cells.corner(cell);
        let above = cells.corner(cell + 1) - self.center;
        let is_above = above.cmplt(below);
        let step = IVec2::select(is_above, IVec2::ONE, IVec2::NEG_ONE);
        let gaps = below.min(above);
        let corner = cell + IVec2::from(is_above);
        let reach = self.radius + self.tolerance;
        if below.max(above).min_element() <= reach {
            return self.standing_in_a_tight_cell(cell);
        }
        let depth = |axis: usize| {
            if cells.is_solid(cell + step * IVec2::AXES[axis]) {
                self.radius - gaps[axis]
            } else {
                f64::MIN
            }
        };
        let depths = DVec2::new(depth(0), depth(1));
        if depths.max_element() >= -self.tolerance {
            let toward = step.as_dvec2();
            Standing::AtSides {
                toward,
                depths,
                corner,
            }
        } else if gaps.length_squared() <= reach * reach && cells.is_solid(cell + step) {
            Standing::AtCorner(cells.corner(corner))
        } else {
            Standing::Clear
        }
    }

    /// That of a ball which spans its cell on some axis.
    #[cold]
    fn standing_in_a_tight_cell(&self, cell: IVec2) -> Standing {
        let around = self.cells.rows([cell - 1, cell + 1]);
        if around.into_iter().flatten().all(|(_, solid)| solid == 0) {
            return Standing::Clear;
        }
        // Depths of zero on both axes are left undecided.
        Standing::AtSides {
            toward: DVec2::ONE,
            depths: DVec2::ZERO,
            corner: cell,
        }
    }

    /// The shortest way into a room, from within a solid cell.
    ///
    /// In each row only the nearest empty cell on each side counts, and the one in the ball's own column.
    pub(super) fn escape_from(&self, cell: IVec2) -> Result<DVec2, Undecided> {
        let cells = &self.cells;
        let mut best = (f64::INFINITY, DVec2::ZERO);
        // How far the centre must at least go on one axis, to come so many cells on.
        let below = self.center - cells.corner(cell);
        let above = cells.corner(cell + 1) - self.center;
        let stride = cells.size() - 2.0 * cells.rounding();
        let gap = |axis: usize, offset: i32| {
            let first = if offset < 0 { below[axis] } else { above[axis] };
            if offset == 0 {
                0.0
            } else {
                first + f64::from(offset.abs() - 1) * stride[axis]
            }
        };
        let least_square = |x: f64, y: f64| x * x + y * y;

        // The rows go outward, on the nearer side first.
        let nearer = if below.y < above.y { -1 } else { 1 };
        for turn in 0..2 * SEARCH_RADIUS {
            let rise = if turn % 2 == 1 { nearer } else { -nearer } * ((turn + 1) / 2);
            let gap_y = gap(1, rise);
            if least_square(0.0, gap_y) >= best.0 {
                break;
            }
            let empty = !cells.run(cell + IVec2::new(-SEARCH_RADIUS, rise));
            let to_the_left = -1 - (empty << (64 - SEARCH_RADIUS)).leading_zeros() as i32;
            let to_the_right = 1 + (empty >> (SEARCH_RADIUS + 1)).trailing_zeros() as i32;
            let is_open = empty >> SEARCH_RADIUS & 1 == 1;
            let sides = if gap(0, to_the_left) < gap(0, to_the_right) {
                [to_the_left, to_the_right]
            } else {
                [to_the_right, to_the_left]
            };
            for run in is_open.then_some(0).into_iter().chain(sides) {
                if run.abs() > SEARCH_RADIUS || least_square(gap(0, run), gap_y) >= best.0 {
                    break;
                }
                let way = self.nearest_in_room(cell + IVec2::new(run, rise))? - self.center;
                if way.length_squared() < best.0 {
                    best = (way.length_squared(), way);
                }
            }
        }
        let least = self.tolerance / f64::from(f32::EPSILON);
        let horizon = f64::from(SEARCH_RADIUS - 1) * cells.size().min_element();
        (least * least..horizon * horizon)
            .contains(&best.0)
            .then_some(best.1)
            .ok_or(Undecided)
    }

    /// The point of an empty cell's room that is nearest to the centre.
    #[inline]
    fn nearest_in_room(&self, cell: IVec2) -> Result<DVec2, Undecided> {
        let cells = &self.cells;
        let min = cells.corner(cell);
        let max = cells.corner(cell + 1);
        if (max - min).min_element() < 2.0 * self.radius {
            return Err(Undecided);
        }
        let strip = |x: i32, y: i32| {
            f64::from(u8::from(cells.is_solid(cell + IVec2::new(x, y)))) * self.radius
        };
        let strips = |step: i32| DVec2::new(strip(step, 0), strip(0, step));
        let point = self.center.max(min + strips(-1)).min(max - strips(1));

        // A corner that a strip covers is at least the radius away.
        let is_above = (max - point).cmplt(point - min);
        let step = IVec2::select(is_above, IVec2::ONE, IVec2::NEG_ONE);
        let corner = DVec2::select(is_above, max, min);
        if point.distance_squared(corner)
            >= self.radius * self.radius - self.tolerance * self.radius
            || !cells.is_solid(cell + step)
        {
            return Ok(point);
        }
        // On the quarter circle: toward the centre, or else at the nearer end.
        let inward = -step.as_dvec2();
        let offset = (self.center - corner) * inward;
        let way = if offset.min_element() > 0.0 {
            offset.normalize()
        } else {
            DVec2::AXES[offset.max_position()]
        };
        Ok(corner + way * inward * self.radius)
    }
}
