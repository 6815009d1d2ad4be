//! A world that wraps around.

use std::array;

use super::setup::WorldOf;
use crate::dimension::{PointOps, Wide, WideOps};
use crate::{Dimension, Error, Placement};

/// # Wrapping around
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// Has each axis that gets a length wrap around after it, as in Asteroids. By default none does.
    ///
    /// Each body then has *images*, whole periods apart, and everything works across the border. A pair comes
    /// once, with the image that it meets. A fast body goes the short way from its last position, so it must move by
    /// under half a period a frame. A ray, a sweep or a region reaches up to 16 periods far.
    ///
    /// A body may lie anywhere, and stays where it is put. A point that is reported lies by one of the bodies, or on
    /// the ray, and so may be outside the box from zero to the period: [`wrapped`](Self::wrapped) brings it in.
    ///
    /// ```
    /// # use jostle::{Body, Shape, Vec2, World};
    /// let mut world = World::new();
    /// world.set_period([Some(100.0), None])?;
    /// world.insert(Body::new(Shape::circle(1.0)?, Vec2::new(0.5, 0.0)))?;
    /// world.insert(Body::new(Shape::circle(1.0)?, Vec2::new(99.0, 0.0)))?;
    ///
    /// world.detect()?;
    /// assert_eq!(world.contacts()[0].depth(), 0.5);
    /// assert_eq!(world.contacts()[0].normal(), Vec2::NEG_X);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a length is not from 10⁻³⁰ to 10³⁰, or a body is [too large](Error::TooLargeForPeriod). One that moves must be
    /// under half a period wide, however it turns, and a static one may fill the period. A call that would break
    /// this later is refused too.
    #[doc(alias = "torus", alias = "periodic", alias = "wrap")]
    pub fn set_period(&mut self, period: [Option<P::Real>; D]) -> Result<(), Error> {
        self.bodies
            .set_period(period.map(|length| length.map(Into::into)))
    }

    /// The length after which each axis [wraps around](Self::set_period).
    pub fn period(&self) -> [Option<P::Real>; D] {
        let lengths = self.bodies.store().period().lengths();
        array::from_fn(|axis| (lengths[axis] > 0.0).then(|| P::real(lengths[axis])))
    }

    /// The image of `point` that lies from zero up to, but not at, the [period](Self::set_period).
    ///
    /// Put bodies there as they leave that box, and their positions stay as fine as the box allows.
    pub fn wrapped(&self, point: P::Point) -> P::Point {
        let period = self.bodies.store().period();
        if !point.is_finite_point() {
            return point;
        }
        let rounded = P::Point::from_wide(period.wrapped(point.to_wide())).to_wide();
        let below_the_period = |axis: usize| {
            if rounded[axis] < period.along(axis) {
                rounded[axis]
            } else {
                0.0
            }
        };
        P::Point::from_wide(Wide::<S>::from_axes(below_the_period))
    }

    /// The short way from one point to another, which may lead across the border.
    #[doc(alias = "minimum image")]
    pub fn displacement(&self, from: P::Point, to: P::Point) -> S::Vector {
        if !(from.is_finite_point() && to.is_finite_point()) {
            return from.way_to(to);
        }
        self.bodies.store().period().way(from, to)
    }
}
