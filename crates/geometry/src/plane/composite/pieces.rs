//! Convex pieces in a balanced binary tree of oriented boxes.

use glam::{DVec2, Vec2};
use jostle_boxes::Aabb2;

use super::node::{Node, Split};
use super::oriented::OrientedBox;
use crate::plane::hull::{Hull, box_around};

/// One or more convex pieces.
#[derive(Debug)]
pub struct Pieces {
    corners: Vec<Vec2>,
    /// In the order of the tree's leaves.
    pieces: Vec<Piece>,
    /// Each node, then its left half's nodes, then its right half's.
    boxes: Vec<OrientedBox>,
    /// The box around all corners, and the greatest radius.
    pub(crate) outline: (Aabb2, f32),
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    /// Its part of `corners`.
    start: u32,
    end: u32,
    radius: f32,
    /// Its place in the order given.
    number: u32,
    middle: Vec2,
}

impl Pieces {
    pub(crate) fn new<'a>(hulls: impl Iterator<Item = Hull<'a>>) -> Option<Self> {
        let mut corners = Vec::new();
        let mut pieces = Vec::new();
        for (number, hull) in (0..).zip(hulls) {
            let start = corners.len() as u32;
            corners.extend_from_slice(hull.corners());
            let sum: DVec2 = hull.corners().iter().map(|corner| corner.as_dvec2()).sum();
            let middle = (sum / hull.corners().len() as f64).as_vec2();
            let end = corners.len() as u32;
            let radius = hull.radius;
            pieces.push(Piece {
                start,
                end,
                radius,
                number,
                middle,
            });
        }
        let bounds = box_around(&corners)?;
        let radius = pieces.iter().map(|piece| piece.radius).fold(0.0, f32::max);
        let mut boxes = Vec::with_capacity(2 * pieces.len());
        let root = fit(&corners, &pieces);
        build(&corners, &mut pieces, root, &mut boxes);
        Some(Self {
            corners,
            pieces,
            boxes,
            outline: (bounds, radius),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.pieces.len()
    }

    /// The corners of each piece.
    pub(crate) fn corners(&self) -> impl Iterator<Item = &[Vec2]> {
        self.pieces.iter().map(|piece| piece.corners(&self.corners))
    }

    /// A node is the index of its box, and the range of its pieces.
    pub(crate) fn root(&self) -> Node {
        Node([0, 0, self.pieces.len() as u32])
    }

    #[inline]
    pub(crate) fn bounds(&self, node: Node) -> OrientedBox {
        self.boxes[node.0[0] as usize]
    }

    #[inline]
    pub(crate) fn split(&self, Node([index, start, end]): Node) -> Split<'_> {
        debug_assert!(start < end);
        let left = (end - start) / 2;
        if left == 0 {
            let piece = &self.pieces[start as usize];
            return Split::Piece(Hull::new(piece.corners(&self.corners), piece.radius));
        }
        // A subtree of `left` pieces has `2 * left - 1` nodes, and the right half follows it.
        let halves = [
            [index + 1, start, start + left],
            [index + 2 * left, start + left, end],
        ];
        Split::Nodes([Some(Node(halves[0])), Some(Node(halves[1])), None, None])
    }

    /// The place of a leaf's piece in the order given.
    pub(crate) fn number_of(&self, leaf: Node) -> usize {
        debug_assert_eq!(leaf.0[1] + 1, leaf.0[2], "a leaf has one piece");
        self.pieces[leaf.0[1] as usize].number as usize
    }
}

impl Piece {
    #[inline]
    fn corners<'a>(&self, all: &'a [Vec2]) -> &'a [Vec2] {
        &all[self.start as usize..self.end as usize]
    }
}

/// Halves the pieces along or across their box, whichever gives the smaller boxes.
fn build(
    corners: &[Vec2],
    pieces: &mut [Piece],
    bounds: OrientedBox,
    boxes: &mut Vec<OrientedBox>,
) {
    boxes.push(bounds);
    let left = pieces.len() / 2;
    if left == 0 {
        return;
    }
    let halve = |pieces: &mut [Piece], axis: DVec2| {
        let along = |piece: &Piece| axis.dot(piece.middle.as_dvec2());
        pieces.select_nth_unstable_by(left, |a, b| {
            along(a).total_cmp(&along(b)).then(a.number.cmp(&b.number))
        });
    };
    let mut try_axis = |axis: DVec2| {
        halve(pieces, axis);
        [fit(corners, &pieces[..left]), fit(corners, &pieces[left..])]
    };
    let across = try_axis(bounds.axis.perp());
    let mut halves = try_axis(bounds.axis);
    if cost(&across[0]) + cost(&across[1]) < cost(&halves[0]) + cost(&halves[1]) {
        halve(pieces, bounds.axis.perp());
        halves = across;
    }
    let (first, second) = pieces.split_at_mut(left);
    build(corners, first, halves[0], boxes);
    build(corners, second, halves[1], boxes);
}

/// Mostly the area. The rest decides between boxes that have none.
fn cost(bounds: &OrientedBox) -> f64 {
    /// Small enough to count only for boxes a billion times as long as they are wide.
    const LENGTH_WEIGHT: f64 = 1e-9;
    bounds.half.element_product() + LENGTH_WEIGHT * bounds.half.length_squared()
}

/// The box along the main axis of the corners' spread, or the upright one if that is smaller.
fn fit(corners: &[Vec2], pieces: &[Piece]) -> OrientedBox {
    let discs = || {
        pieces.iter().flat_map(|piece| {
            piece
                .corners(corners)
                .iter()
                .map(|&corner| (corner, piece.radius))
        })
    };
    let upright = OrientedBox::fitted(DVec2::X, discs());
    // Squaring an offset as a complex number doubles its angle, so that opposite offsets agree.
    let mut sum = DVec2::ZERO;
    let mut squares = DVec2::ZERO;
    let mut count = 0.0;
    discs().for_each(|(corner, _)| {
        let offset = corner.as_dvec2() - upright.center;
        sum += offset;
        squares += offset.rotate(offset);
        count += 1.0;
    });
    let doubled = (squares - sum.rotate(sum) / count)
        .try_normalize()
        .unwrap_or(DVec2::X);
    // Adding the x axis to a unit vector halves its angle again.
    let turned = OrientedBox::fitted(
        (doubled + DVec2::X).try_normalize().unwrap_or(DVec2::Y),
        discs(),
    );
    if cost(&turned) < cost(&upright) {
        turned
    } else {
        upright
    }
}
