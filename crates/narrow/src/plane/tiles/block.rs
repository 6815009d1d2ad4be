//! A convex shape, and the solid cells within its box where those are one rectangle: a flat wall or a lone corner.

use glam::{DVec2, IVec2};
use jostle_geometry::plane::{Cells, Form, form_of};
use jostle_geometry::{Aabb2, Pose, Shape};

use crate::plane::convex::Undecided;
use crate::{Manifold, Relation};

/// Covers a box that was rounded to nearest, as a share of its coordinates.
const BOX_ROUNDING: f64 = f32::EPSILON as f64;

/// Whether `shape` may have a point in `region`. Only an upright tile map can say no.
#[inline(always)]
pub fn may_reach_into(shape: &Shape, pose: &Pose, region: &Aabb2) -> bool {
    let Form::Tiles(tiles) = form_of(shape) else {
        return true;
    };
    let Some(cells) = tiles.cells(pose).filter(Cells::is_upright) else {
        return true;
    };
    cells.may_have_solid(region)
}

/// The cells of an upright map that `region` may meet after a `motion`.
#[inline(always)]
fn range_of(cells: &Cells<'_>, region: &Aabb2, motion: DVec2) -> [IVec2; 2] {
    let a = cells.point_from_world(region.min().as_dvec2() + motion);
    let b = cells.point_from_world(region.max().as_dvec2() + motion);
    let rounding = BOX_ROUNDING * region.max().max(-region.min()).as_dvec2();
    cells.range(a.min(b) - rounding, a.max(b) + rounding)
}

/// The contact of a map with a convex shape that has an area and lies within `bounds`. `contact_with` gives
/// that of a box, which stands where the map does.
///
/// The way out of the block is the way out of the map if it leads into no other cell.
pub(crate) fn block_contact(
    cells: Option<Cells<'_>>,
    bounds: &Aabb2,
    contact_with: impl FnOnce(&Shape) -> Manifold,
) -> Result<Manifold, Undecided> {
    let cells = cells.filter(Cells::is_upright).ok_or(Undecided)?;
    let Some([first, last]) = block_in(&cells, range_of(&cells, bounds, DVec2::ZERO))? else {
        return Ok(Manifold::default());
    };
    let [a, b] = [first, last + 1].map(|cell| cells.shape_corner(cell));
    let block = Shape::aabb(Aabb2::new(a.min(b), a.max(b))).map_err(|_| Undecided)?;
    let found = contact_with(&block);
    if found.relation() == Relation::Overlapping {
        let escape = found.normal().as_dvec2() * f64::from(found.depth());
        let there = block_in(&cells, range_of(&cells, bounds, escape))?;
        if there.is_some_and(|[from, to]| from.cmplt(first).any() || to.cmpgt(last).any()) {
            return Err(Undecided);
        }
    }
    Ok(found)
}

/// The first and the last of the solid cells in `range`, if there are any. They must fill a rectangle.
fn block_in(cells: &Cells<'_>, range: [IVec2; 2]) -> Result<Option<[IVec2; 2]>, Undecided> {
    let mut rows = cells
        .rows(range)
        .ok_or(Undecided)?
        .filter(|&(_, solid)| solid != 0);
    let Some((bottom, solid)) = rows.next() else {
        return Ok(None);
    };
    let mut top = bottom;
    for row in rows {
        top += 1;
        if row != (top, solid) {
            return Err(Undecided);
        }
    }
    let left = solid.trailing_zeros();
    let width = (solid >> left).trailing_ones();
    if width != solid.count_ones() {
        return Err(Undecided);
    }
    let first = IVec2::new(range[0].x + left as i32, bottom);
    Ok(Some([first, IVec2::new(first.x + width as i32 - 1, top)]))
}
