//! Moving bodies so that they do not overlap.

use super::setup::WorldOf;
use crate::{BodyId, Dimension, Error, Placement, Slide, SlideOutcome, motion};

/// # Motion
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// Moves a body by `motion` as far as it can go, sliding along whatever is in its way.
    ///
    /// A body that starts inside something is first moved out, but never through a wall: where there is
    /// no other way it is [crushed](SlideOutcome::is_crushed). [`Slide`] has options for stairs, moving
    /// platforms and pushing, and [`Slide3`](crate::Slide3) is the same in space. The world remembers what each character last stood on, and so does a clone.
    ///
    /// ```
    /// # use jostle::{Body, Shape, Slide, Vec2, World};
    /// let mut world = World::new();
    /// world.insert(Body::new(Shape::rectangle(Vec2::new(100.0, 2.0))?, Vec2::NEG_Y).with_static(true))?;
    /// let hero = world.insert(Body::new(Shape::circle(0.5)?, Vec2::new(0.0, 1.5)))?;
    ///
    /// let slid = world.move_and_slide(hero, Vec2::new(3.0, -2.0), Slide::side_view(Vec2::Y))?;
    /// assert!(slid.on_floor());
    /// assert_eq!(slid.motion(), Vec2::new(3.0, -1.0));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the id is stale, or the motion or a setting is not finite or out of range.
    #[doc(alias = "character controller")]
    pub fn move_and_slide(
        &mut self,
        id: BodyId,
        motion: S::Vector,
        slide: Slide<'_, S::Vector>,
    ) -> Result<SlideOutcome<S::Vector, P::Point>, Error> {
        motion::move_and_slide(
            &mut self.bodies,
            &self.rules,
            &mut self.footings,
            id,
            motion,
            slide,
        )
    }

    /// Pushes overlapping bodies apart, the lighter ones further, in up to `rounds` passes.
    ///
    /// One pass frees a pair. A crowd needs several, since a push can lead into a third body, and
    /// hundreds where light bodies are caught between heavy ones. It stops early once nothing overlaps,
    /// and returns the greatest depth that its last pass met.
    ///
    /// One call of several rounds costs less than as many calls. While over a thousand bodies are far from
    /// free, one search for pairs serves four rounds, so a body that is pushed far may overlap another unseen
    /// until the next. A result below a quarter of a usual body's width has seen every pair.
    ///
    /// A push ends at a static body or slides along it, so nothing is squeezed through a wall, however
    /// thin, or into a seam between two. Sensors and one-way bodies take no part, and fast bodies count only
    /// where they now are. It makes no frame:
    /// [`contacts`](Self::contacts) and events change with the next [`detect`](Self::detect).
    ///
    /// # Errors
    ///
    /// Past the pair limit. No body is moved then.
    #[doc(alias = "depenetration")]
    pub fn relax(&mut self, rounds: usize) -> Result<f32, Error> {
        self.bodies.survey_for_a_search();
        let bodies = &mut self.bodies;
        Ok(self
            .relaxation
            .lend(|room| room.relax(bodies, &self.rules, &self.broad, &self.detector, rounds))?)
    }
}
