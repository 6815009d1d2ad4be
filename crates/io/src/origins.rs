//! Chooses the origins for files that belong in one world.

use jostle::glam::DVec3;
use jostle_geometry::borders::Borders;

use crate::anchor::{Anchor, near_for, power_of_two_below};
use crate::sheet::Sheet;
use crate::{Format, ReadOptions};

/// A shape is rounded as it stands within so many of its sizes from zero.
const NEAR_SIZES: f64 = 64.0;
/// Tiled's numbers are `f32`. An object's far side meets the next object only if it is rounded as that is.
const NEAR_IN_TILED: f64 = 65_536.0;

/// Where the rows of one sheet go.
pub(crate) struct Origins {
    /// That of all bodies in an ordinary world.
    pub shared: DVec3,
    /// One for each figure or part.
    pub anchors: Vec<Anchor>,
    /// The row, axis and new scaled coordinate of each point of a table that goes with a border.
    pub moved_points: Vec<(usize, usize, f64)>,
}

/// A sheet and a row.
type Place = [u32; 2];

pub(crate) fn choose(sheets: &[(Format, Sheet)], options: &ReadOptions) -> Vec<Origins> {
    let shared = shared_origin(sheets, options.scale());
    let origins_of = |(format, sheet): &(Format, Sheet)| {
        let anchor = |row| {
            if options.has_own_origins {
                own_anchor(*format, sheet, row, options)
            } else {
                Anchor::at(shared)
            }
        };
        Origins {
            shared,
            anchors: (0..sheet.shape_count()).map(anchor).collect(),
            moved_points: Vec::new(),
        }
    };
    let mut origins: Vec<_> = sheets.iter().map(origins_of).collect();
    if options.has_own_origins {
        let in_space = sheets.iter().any(|(format, _)| format.is_mesh());
        for axis in 0..if in_space { 3 } else { 2 } {
            keep_borders(axis, sheets, options, &mut origins);
        }
    }
    origins
}

fn own_anchor(format: Format, sheet: &Sheet, row: usize, options: &ReadOptions) -> Anchor {
    let [low, high] = sheet.bounds(row).map(|corner| corner * options.scale());
    let size = (high - low).max_element();
    let near = match format {
        Format::Tiled => NEAR_IN_TILED,
        _ => near_for(size.max(2.0 * sheet.radius(row, options)), NEAR_SIZES),
    };
    // An empty figure has no bounds, and one that is not finite is refused later.
    if low.is_finite() && high.is_finite() {
        Anchor::amid([low, high], near)
    } else {
        Anchor::default()
    }
}

fn keep_borders(
    axis: usize,
    sheets: &[(Format, Sheet)],
    options: &ReadOptions,
    origins: &mut [Origins],
) {
    if origins.iter().all(|origins| origins.anchors.is_empty()) {
        return;
    }
    let scale = options.scale();
    let mut borders = Borders::<Place>::along(axis);
    let mut corners = Vec::new();
    for (side, (_, sheet)) in sheets.iter().enumerate() {
        for (row, anchor) in origins[side].anchors.iter().enumerate() {
            corners.clear();
            sheet.for_each_corner(row, |corner| corners.push(corner * scale));
            borders.add_shape([side as u32, row as u32], anchor.origin, &mut corners);
        }
    }
    let points = sheets.iter().zip(0..).flat_map(|((_, sheet), side)| {
        let rows = (0..sheet.positions.len()).filter(|&row| sheet.is_point(row, options));
        rows.map(move |row| ([side, row as u32], sheet.positions.get(row) * scale))
    });
    borders.add_points(points);
    borders.settle(|place, from, to| {
        let [side, row] = place.map(|index| index as usize);
        let origins = &mut origins[side];
        let Some(anchor) = origins.anchors.get_mut(row) else {
            return origins.moved_points.push((row, axis, to));
        };
        anchor.replace(axis, from, to);
        // A lone point is its own origin, which is no round number, and so must go along.
        if anchor.origin[axis] == from && sheets[side].1.is_one_spot(row) {
            anchor.origin[axis] = to;
        }
    });
}

/// A round number near the middle of the data, on each axis where `f32` would otherwise lose much.
fn shared_origin(sheets: &[(Format, Sheet)], scale: f64) -> DVec3 {
    /// Up to here, `f32` resolves a thousandth of a unit.
    const FINE_UP_TO: f64 = 8192.0;
    let mut low = DVec3::INFINITY;
    let mut high = DVec3::NEG_INFINITY;
    let mut add = |point: DVec3| {
        low = low.min(point);
        high = high.max(point);
    };
    for (_, sheet) in sheets {
        sheet.positions.iter().for_each(&mut add);
        (0..sheet.shape_count()).for_each(|row| sheet.for_each_corner(row, &mut add));
    }
    // The layers of a map may be read one by one, and must then line up.
    let are_maps = sheets.iter().all(|(format, _)| *format == Format::Tiled);
    if are_maps && low.abs().max(high.abs()).max_element() <= NEAR_IN_TILED {
        return DVec3::ZERO;
    }
    let spread = (high - low).max_element() * scale;
    (low.midpoint(high) * scale).map(|middle| {
        let is_far = middle.abs() > 64.0 * spread || middle.abs() > spread.max(FINE_UP_TO);
        // A power of two, so that subtracting it rounds nothing and whole numbers stay whole.
        let step = power_of_two_below(spread / 4.0);
        let origin = (middle / step).round() * step;
        if is_far && origin.is_finite() {
            origin
        } else {
            0.0
        }
    })
}
