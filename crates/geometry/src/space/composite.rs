//! The pieces of a mesh or a compound.

use jostle_boxes::{Aabb3, BoxTree};

use super::bounds::{piece_bounds, piece_reach};
use super::piece::Piece;
use super::pose::Pose3;
use super::shape::{Composite, Shape3, Source, piece_of};

impl Composite {
    /// It must have a piece.
    pub(super) fn new(source: Source) -> Self {
        let pieces = || (0..source.len() as u32).map(|number| source.piece(number));
        let boxes = || pieces().map(|piece| piece_bounds(&piece, &Pose3::IDENTITY));
        let thicknesses = || pieces().map(|piece| piece.thickness());
        Self {
            tree: BoxTree::new((0..).zip(boxes())),
            bounds: boxes().reduce(|a, b| a.union(&b)).unwrap_or_default(),
            reach: pieces()
                .map(|piece| piece_reach(&piece))
                .fold(0.0, f64::max),
            thicknesses: [
                thicknesses().fold(f64::MAX, f64::min),
                thicknesses().fold(0.0, f64::max),
            ],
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

    /// The boxes of its pieces, by their numbers.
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
