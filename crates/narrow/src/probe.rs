//! What a character controller asks: which pieces a shape touches, and how far it can go.
//!
//! The answers are by piece and in `f64`, and know nothing of the body that a piece belongs to. So a
//! caller who treats all pieces alike cannot tell how a level was cut up.
//!
//! `S` is a shape, `P` its pose and `W` a vector of `f64`.

use smallvec::SmallVec;

/// A direction that leads into a plane by less than this angle, in radians, was made from its normal.
pub(crate) const ALONG: f64 = 1e-14;

/// A shape on its way.
pub struct Probe<'a, S, P, W> {
    /// Its shape.
    pub shape: &'a S,
    /// Where it set out. It must be finite.
    pub pose: &'a P,
    /// How far it has come.
    pub offset: W,
    /// A radius that is added all round. With one, a point has a side of a thin wall to stay on.
    pub skin: f64,
    /// A gap of up to this is a touch, and a path that cuts no deeper is free.
    pub slack: f64,
}

impl<S, P, W: Copy> Clone for Probe<'_, S, P, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, P, W: Copy> Copy for Probe<'_, S, P, W> {}

/// A piece of an obstacle that a piece of a [`Probe`] touches or overlaps.
#[derive(Clone)]
pub struct Touch<'a, S: Probed<P, W>, P, W: Copy> {
    pub(crate) pieces: S::Touching<'a>,
    pub(crate) pose: P,
    /// Negative where they overlap.
    pub gap: f64,
    /// The shortest way from the obstacle.
    pub normal: W,
    /// One, or several near a corner. To keep clear of any one is enough.
    pub planes: SmallVec<[Plane<W>; 2]>,
}

impl<S: Probed<P, W>, P, W: Copy> Touch<'_, S, P, W> {
    /// That of the obstacle.
    pub fn pose(&self) -> &P {
        &self.pose
    }
}

/// A side of an obstacle, as the shape that touches it feels it.
#[derive(Clone, Copy, Debug)]
pub struct Plane<W> {
    /// A unit vector out of the obstacle.
    pub normal: W,
    /// A bit for each of some fixed directions along it: whether the contact goes on if the shape slides that way.
    pub(crate) runs_on: u16,
}

/// A kind of shape that can be moved among others of its kind.
pub trait Probed<P, W: Copy>: Sized + 'static {
    /// The two pieces of a [`Touch`].
    type Touching<'a>: Copy;

    /// Calls `visit` with each piece of `obstacle` that it touches.
    fn for_each_touch<'a>(
        probe: &Probe<'a, Self, P, W>,
        obstacle: (&'a Self, &P),
        visit: impl FnMut(Touch<'a, Self, P, W>),
    );

    /// The share of `motion`, if it is at most `limit`, after which it runs into a piece of `obstacle`.
    /// The pieces that it already touches are left to [`is_blocked_by`](Self::is_blocked_by).
    fn first_meeting(
        probe: &Probe<'_, Self, P, W>,
        motion: W,
        limit: f64,
        obstacle: (&Self, &P),
    ) -> Option<f64>;

    /// Whether going along a unit vector would take it too deep into a piece that it touches.
    fn is_blocked_by(
        probe: &Probe<'_, Self, P, W>,
        touch: &Touch<'_, Self, P, W>,
        direction: W,
    ) -> bool;

    /// Unit vectors along a plane in which the contact with it goes on.
    fn ways_along(plane: &Plane<W>) -> impl Iterator<Item = W>;

    /// The corners of the contact, in the world: one or more, which may be equal.
    fn points_of(probe: &Probe<'_, Self, P, W>, touch: &Touch<'_, Self, P, W>) -> SmallVec<[W; 4]>;

    /// The gap and the normal that the same two pieces would have with the obstacle at `pose`.
    fn gap_with_obstacle_at(
        probe: &Probe<'_, Self, P, W>,
        touch: &Touch<'_, Self, P, W>,
        pose: &P,
    ) -> (f64, W);

    /// How far it reaches along a unit vector, from the world's origin.
    fn reach_along(probe: &Probe<'_, Self, P, W>, direction: W) -> f64;

    /// How far it must go along a unit vector to come out of a piece.
    fn way_out_of(
        probe: &Probe<'_, Self, P, W>,
        touch: &Touch<'_, Self, P, W>,
        direction: W,
    ) -> f64;

    /// The shortest move after which it overlaps none of `obstacles`, as if they were one shape. The
    /// skin does not count.
    fn escape<'a>(
        probe: &Probe<'a, Self, P, W>,
        obstacles: impl Iterator<Item = (&'a Self, &'a P)>,
    ) -> W;

    /// How far a point of the world lies outside the obstacle's piece.
    fn distance_from_piece(touch: &Touch<'_, Self, P, W>, point: W) -> f64;

    /// A length that `shape` is at least as wide as, whichever way it is turned. It is zero if any part of
    /// it is flat.
    fn thickness(shape: &Self) -> f64;
}
