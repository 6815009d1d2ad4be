//! Snap rounding: puts all corners and crossings of rings on one grid, so that no edges cross.
//!
//! A cell of the grid is hot if it holds a corner or a crossing. Each edge is led through the centre
//! of every hot cell that it passes. Edges may then lie on each other, but never cross (Hobby, 1999).

use glam::{I64Vec2, Vec2};
use jostle_boxes::{BoxTree, Wanted};

use super::edge_pairs::{bounds_of, crossing_pairs};
use crate::error::ShapeError;
use crate::plane::hull::edges_of;

/// The rings with each corner moved by at most the rounding of their largest coordinate.
pub(super) fn snap_rounded(rings: &[Vec<Vec2>]) -> Result<Vec<Vec<Vec2>>, ShapeError> {
    let magnitudes = rings.iter().flatten().map(|at| at.abs().max_element());
    let largest = magnitudes.fold(f32::MIN_POSITIVE, f32::max);
    // The finest grid on which every centre is a number of `f32`. Its cells are numbered below 2^24.
    let side = f64::from(largest - largest.next_down());
    let cell_of = |point: Vec2| (point.as_dvec2() / side).round().as_i64vec2();
    let center_of = |cell: I64Vec2| (cell.as_dvec2() * side).as_vec2();

    let corners = rings.iter().flat_map(|ring| edges_of(ring));
    let edges: Vec<[I64Vec2; 2]> = corners.map(|ends| ends.map(cell_of)).collect();
    let placed: Vec<[Vec2; 2]> = edges.iter().map(|ends| ends.map(center_of)).collect();
    let crossings = crossing_pairs(&placed)?.into_iter();
    let mut hot: Vec<I64Vec2> = crossings
        .map(|[first, second]| cell_of_crossing(edges[first], edges[second]))
        .chain(edges.iter().map(|ends| ends[0]))
        .collect();
    hot.sort_by_key(I64Vec2::to_array);
    hot.dedup();
    let tree = BoxTree::new((0..).zip(hot.iter().map(|&cell| bounds_of(&[center_of(cell); 2]))));

    let mut routes = edges.iter().zip(&placed).map(|(&[from, to], placed)| {
        let mut route = Vec::new();
        tree.meeting(&bounds_of(placed), Wanted::All, |cell| {
            route.push(hot[cell as usize])
        });
        route.retain(|&cell| cell != to && passes([from, to], cell));
        route.sort_by_key(|&cell| (cell - from).dot(to - from));
        route.into_iter().map(center_of)
    });
    let ring_of = |ring: &Vec<Vec2>| routes.by_ref().take(ring.len()).flatten().collect();
    Ok(rings.iter().map(ring_of).collect())
}

/// A cell holds its lower borders and not its upper ones.
fn cell_of_crossing([a, b]: [I64Vec2; 2], [c, d]: [I64Vec2; 2]) -> I64Vec2 {
    let [before, after] = [a, b].map(|end| i128::from((d - c).perp_dot(end - c).abs()));
    let whole = before + after;
    let rounded = |run: i64| (2 * i128::from(run) * before + whole).div_euclid(2 * whole) as i64;
    a + I64Vec2::new(rounded(b.x - a.x), rounded(b.y - a.y))
}

/// Whether the line through two centres has a point in `cell`.
fn passes([from, to]: [I64Vec2; 2], cell: I64Vec2) -> bool {
    let along = to - from;
    // In half cells, so that the corners are whole numbers.
    let center = 2 * (cell - from);
    let holds_lowest_corner = along.perp_dot(center - I64Vec2::ONE) == 0;
    holds_lowest_corner || along.perp_dot(center).abs() < along.abs().element_sum()
}
