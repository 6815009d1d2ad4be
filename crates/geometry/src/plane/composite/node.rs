use crate::plane::hull::Hull;

/// A place in a [`Hierarchy`](crate::plane::Hierarchy). Each kind of tree has its own use for the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(pub(crate) [u32; 3]);

/// What a node holds.
pub enum Split<'a> {
    /// It is a leaf.
    Piece(Hull<'a>),
    /// Its children.
    Nodes([Option<Node>; 4]),
}
