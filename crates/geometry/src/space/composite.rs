//! The pieces of a mesh or a compound.

use std::ops::Range;

use jostle_boxes::{Aabb3, BoxTree, half_area};

use super::bounds::{piece_bounds, piece_reach};
use super::piece::Piece;
use super::pose::Pose3;
use super::shape::{Composite, Shape3, Source, piece_of};

impl Composite {
    /// It must have a piece.
    pub(super) fn new(source: Source) -> Self {
        let pieces = || (0..source.len() as u32).map(|number| source.piece(number));
        let boxes = pieces().map(|piece| piece_bounds(&piece, &Pose3::IDENTITY));
        let items = Vec::from_iter(items_of(boxes));
        let bounds = items
            .iter()
            .map(|&(_, aabb)| aabb)
            .reduce(|a, b| a.union(&b));
        let mut reach = 0.0_f64;
        let [mut thinnest, mut thickest] = [f64::MAX, 0.0];
        for piece in pieces() {
            let thickness = piece.thickness();
            thinnest = thinnest.min(thickness);
            thickest = thickest.max(thickness);
            reach = reach.max(piece_reach(&piece));
        }
        Self {
            tree: BoxTree::packed(items),
            bounds: bounds.unwrap_or_default(),
            reach,
            thicknesses: [thinnest, thickest],
            source,
        }
    }

    /// How many pieces it has: one or more.
    pub fn piece_count(&self) -> usize {
        self.source.len()
    }

    /// One of them.
    #[inline(always)]
    pub fn piece(&self, number: u32) -> Piece<'_> {
        self.source.piece(number)
    }

    /// Which triangle of its mesh a piece is, if it is of a mesh.
    #[inline]
    pub fn triangle_of(&self, number: u32) -> Option<u32> {
        match &self.source {
            Source::Mesh { .. } => Some(number),
            Source::Compound { members, pieces } => {
                let [member, within] = pieces[number as usize];
                piece_of(&members[member as usize])
                    .is_err()
                    .then_some(within)
            }
        }
    }

    /// The pieces that an item of the [`tree`](Self::tree) stands for.
    #[inline(always)]
    pub fn pieces_of(item: u32) -> Range<u32> {
        item / 2..item / 2 + 1 + item % 2
    }

    /// The boxes of its pieces.
    #[inline]
    pub fn tree(&self) -> &BoxTree<3> {
        &self.tree
    }

    /// A box around them all.
    #[inline]
    pub fn bounds(&self) -> &Aabb3 {
        &self.bounds
    }

    /// The least and the greatest [thickness](Piece::thickness) of any piece.
    pub fn thicknesses(&self) -> [f64; 2] {
        self.thicknesses
    }
}

/// Two pieces in a row are one item where they have much the same box, as the halves of a quad do. That nearly halves
/// the tree of most meshes, and a ray mostly waits for the tree's memory.
fn items_of(boxes: impl Iterator<Item = Aabb3>) -> impl Iterator<Item = (u32, Aabb3)> {
    /// Their box has at most this share of the sum of their areas. It is a half where they have the same.
    const MOST_AREA: f64 = 0.7;
    let mut numbered = (0_u32..).zip(boxes).peekable();
    std::iter::from_fn(move || {
        let (number, own) = numbered.next()?;
        let twin = numbered.next_if(|(_, next)| {
            half_area(&own.union(next)) <= MOST_AREA * (half_area(&own) + half_area(next))
        });
        Some(twin.map_or((2 * number, own), |(_, next)| {
            (2 * number + 1, own.union(&next))
        }))
    })
}

impl Source {
    fn len(&self) -> usize {
        match self {
            Self::Mesh { corners, .. } => corners.len(),
            Self::Compound { pieces, .. } => pieces.len(),
        }
    }

    #[inline(always)]
    fn piece(&self, number: u32) -> Piece<'_> {
        match self {
            Self::Mesh { corners, .. } => Piece::Triangle(corners[number as usize]),
            Self::Compound { members, pieces } => piece_of_member(members, pieces[number as usize]),
        }
    }
}

#[inline(never)]
fn piece_of_member(members: &[Shape3], [member, within]: [u32; 2]) -> Piece<'_> {
    piece_of(&members[member as usize]).unwrap_or_else(|mesh| mesh.piece(within))
}
