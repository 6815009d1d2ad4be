use std::iter;

use glam::DVec2;
use smallvec::SmallVec;

use super::composite::{AreaBorder, Node, OrientedBox, Pieces, Split, Tiles};
use super::hull::Hull;
use super::shape::{Form, Shape, Source, hull_of};

/// Any shape as a tree whose leaves are convex pieces, in the shape's own coordinates.
#[derive(Clone, Copy)]
pub enum Hierarchy<'a> {
    /// A tree of one leaf.
    Convex(Hull<'a>),
    /// A concave polygon, a polyline, a compound or a mesh.
    Pieces(&'a Pieces),
    /// A tile map or a mask.
    Tiles(&'a Tiles),
}

impl<'a> Hierarchy<'a> {
    /// [`cut`](Self::cut) leaves a convex polygon of up to so many corners whole.
    pub const MOST_UNCUT_CORNERS: usize = 64;

    /// The tree of `shape`, in which a convex polygon of many corners is cut into triangles too.
    pub fn cut(shape: &'a Shape) -> Self {
        match &shape.0 {
            Form::Polygon(polygon) if polygon.corners.len() > Self::MOST_UNCUT_CORNERS => {
                Self::Pieces(&polygon.triangles().pieces)
            }
            _ => Self::of(shape),
        }
    }

    /// For a polygon of many corners, the tree of its edges, and that of one corner of each connected part of them.
    ///
    /// Long triangles cross such a polygon, and their boxes say little about how near it is.
    pub fn border(shape: &'a Shape) -> Option<[Self; 2]> {
        let border = match &shape.0 {
            _ if !Self::cut(shape).is_large() => return None,
            Form::Polygon(polygon) => {
                let triangles = polygon.triangles();
                triangles
                    .border
                    .get_or_init(|| AreaBorder::of(triangles.pieces.corners()))
            }
            Form::Composite(composite) if matches!(composite.source, Source::Area(_)) => {
                (composite.border)
                    .get_or_init(|| Box::new(AreaBorder::of(composite.pieces().corners())))
            }
            _ => return None,
        };
        Some([&border.edges, &border.samples].map(Self::Pieces))
    }

    /// The tree of `shape`.
    #[inline]
    pub fn of(shape: &'a Shape) -> Self {
        match (&shape.0, hull_of(shape)) {
            (_, Some(hull)) => Self::Convex(hull),
            (Form::Composite(composite), _) => Self::Pieces(composite.pieces()),
            (Form::Tiles(tiles), _) => Self::Tiles(tiles),
            _ => unreachable!("every other form is convex"),
        }
    }

    /// Whether it has so many pieces that its shape may have a [`border`](Self::border).
    #[inline]
    pub fn is_large(&self) -> bool {
        matches!(self, Self::Pieces(pieces) if pieces.len() > Self::MOST_UNCUT_CORNERS)
    }

    /// The root, unless it is a mask with no solid cell.
    #[inline]
    pub fn root(&self) -> Option<Node> {
        match self {
            Self::Convex(_) => Some(Node([0; 3])),
            Self::Pieces(pieces) => Some(pieces.root()),
            Self::Tiles(tiles) => tiles.root(),
        }
    }

    /// A box around all that a node holds.
    #[inline]
    pub fn bounds(&self, node: Node) -> OrientedBox {
        match self {
            Self::Convex(hull) => {
                let axis = match hull.corners() {
                    [from, to] => (to.as_dvec2() - from.as_dvec2()).normalize(),
                    _ => DVec2::X,
                };
                OrientedBox::fitted(
                    axis,
                    hull.corners().iter().map(|&corner| (corner, hull.radius)),
                )
            }
            Self::Pieces(pieces) => pieces.bounds(node),
            Self::Tiles(tiles) => tiles.bounds(node),
        }
    }

    /// What a node holds.
    #[inline]
    pub fn split(&self, node: Node) -> Split<'a> {
        match self {
            Self::Convex(hull) => Split::Piece(*hull),
            Self::Pieces(pieces) => pieces.split(node),
            Self::Tiles(tiles) => tiles.split(node),
        }
    }

    /// Every piece.
    pub fn pieces(self) -> impl Iterator<Item = Hull<'a>> {
        self.leaves(|_| true).map(|(_, hull)| hull)
    }

    /// Each piece that may meet `region`.
    pub fn pieces_meeting(self, region: OrientedBox) -> impl Iterator<Item = Hull<'a>> {
        (self.leaves(move |node| self.bounds(node).meets(&region))).map(|(_, hull)| hull)
    }

    /// Each leaf that may lie within `margin` of `point`.
    pub fn leaves_near(self, point: DVec2, margin: f64) -> impl Iterator<Item = (Node, Hull<'a>)> {
        self.leaves(move |node| self.bounds(node).is_near(point, margin))
    }

    /// Calls `visit` with each of [`leaves_near`](Self::leaves_near).
    pub fn for_each_near(self, point: DVec2, margin: f64, mut visit: impl FnMut(Node, Hull<'a>)) {
        self.leaves_near(point, margin)
            .for_each(|(node, hull)| visit(node, hull));
    }

    fn leaves(self, enters: impl Fn(Node) -> bool) -> impl Iterator<Item = (Node, Hull<'a>)> {
        let mut waiting: SmallVec<[Node; 32]> = self.root().into_iter().collect();
        iter::from_fn(move || {
            loop {
                let node = waiting.pop()?;
                match enters(node).then(|| self.split(node)) {
                    Some(Split::Piece(hull)) => return Some((node, hull)),
                    Some(Split::Nodes(children)) => children
                        .into_iter()
                        .flatten()
                        .for_each(|child| waiting.push(child)),
                    None => {}
                }
            }
        })
    }
}
