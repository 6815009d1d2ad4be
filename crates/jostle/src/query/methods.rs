//! The queries as users call them. The present and the past have the same.

/// Defines them within an `impl` for `S`, `D` and `P` whose type has a method `view`.
macro_rules! queries {
    () => {
        /// The bodies that hold `point`.
        pub fn bodies_at(&self, point: P::Point, filter: Filter<'_>) -> Vec<BodyId> {
            self.bodies_meeting(&S::default(), point, filter)
        }

        /// The bodies whose shapes meet a box. Its corners are `f32`, so far out in a wide world ask for those that
        /// [meet](Self::bodies_meeting) a rectangle.
        pub fn bodies_in_box(&self, aabb: Aabb<D>, filter: Filter<'_>) -> Vec<BodyId> {
            let meeting = |shape: S| self.bodies_meeting(&shape, P::default(), filter);
            S::of_box(aabb).map(meeting).unwrap_or_default()
        }

        /// The bodies whose shapes come within `radius` of `center`.
        pub fn bodies_within(
            &self,
            center: P::Point,
            radius: f32,
            filter: Filter<'_>,
        ) -> Vec<BodyId> {
            let meeting = |ball: S| self.bodies_meeting(&ball, center, filter);
            S::ball(radius).map(meeting).unwrap_or_default()
        }

        /// The bodies that meet any shape.
        pub fn bodies_meeting(
            &self,
            shape: &S,
            pose: impl Into<P>,
            filter: Filter<'_>,
        ) -> Vec<BodyId> {
            self.view(filter).meeting(shape, pose.into())
        }

        /// Replaces `found` with the [bodies at](Self::bodies_at) a point. Keep it, and it stops allocating.
        pub fn bodies_at_into(&self, point: P::Point, filter: Filter<'_>, found: &mut Vec<BodyId>) {
            self.bodies_meeting_into(&S::default(), point, filter, found);
        }

        /// Replaces `found` with the [bodies in a box](Self::bodies_in_box).
        pub fn bodies_in_box_into(
            &self,
            aabb: Aabb<D>,
            filter: Filter<'_>,
            found: &mut Vec<BodyId>,
        ) {
            match S::of_box(aabb) {
                Ok(shape) => self.bodies_meeting_into(&shape, P::default(), filter, found),
                Err(_) => found.clear(),
            }
        }

        /// Replaces `found` with the [bodies within](Self::bodies_within) a radius.
        pub fn bodies_within_into(
            &self,
            center: P::Point,
            radius: f32,
            filter: Filter<'_>,
            found: &mut Vec<BodyId>,
        ) {
            match S::ball(radius) {
                Ok(ball) => self.bodies_meeting_into(&ball, center, filter, found),
                Err(_) => found.clear(),
            }
        }

        /// Replaces `found` with the [bodies that meet](Self::bodies_meeting) a shape.
        pub fn bodies_meeting_into(
            &self,
            shape: &S,
            pose: impl Into<P>,
            filter: Filter<'_>,
            found: &mut Vec<BodyId>,
        ) {
            self.view(filter).list_meeting(shape, pose.into(), found);
        }

        /// Whether any body meets a shape. It stops at the first, and allocates nothing.
        ///
        /// ```
        /// # use jostle::{Body, Filter, Shape, Vec2, World};
        /// # let mut world = World::new();
        /// let disc = Shape::circle(0.5)?;
        /// let mover = world.insert(Body::new(disc.clone(), Vec2::ZERO))?;
        /// world.insert(Body::new(disc.clone(), Vec2::new(2.0, 0.0)))?;
        ///
        /// let others = Filter::ALL.excluding(mover);
        /// assert!(!world.meets_any(&disc, Vec2::new(0.5, 0.0), others));
        /// assert!(world.meets_any(&disc, Vec2::new(1.5, 0.0), others));
        /// # Ok::<(), jostle::Error>(())
        /// ```
        #[doc(alias = "overlaps", alias = "intersection_test", alias = "is_free")]
        pub fn meets_any(&self, shape: &S, pose: impl Into<P>, filter: Filter<'_>) -> bool {
            self.view(filter).any_meeting(shape, pose.into())
        }

        /// The `count` bodies whose shapes are nearest to `point`, the nearest first.
        pub fn nearest(
            &self,
            point: P::Point,
            count: usize,
            filter: Filter<'_>,
        ) -> Vec<Nearby<P::Point>> {
            self.view(filter).nearest(point, count)
        }

        /// Fills `neighbors` for all bodies that `filter` accepts, from among each other, in parallel.
        ///
        /// # Errors
        ///
        /// If the radius is negative or not finite, is half a [period](crate::WorldOf::set_period) or more, or past the pair limit.
        /// The lists then remain. A search for the [nearest](Neighbors::nearest) may have any radius, and counts only
        /// those toward the limit.
        pub fn find_neighbors(
            &self,
            filter: Filter<'_>,
            neighbors: &mut Neighbors<D>,
        ) -> Result<(), Error> {
            neighbors.find(&self.view(filter))
        }

        /// The distance between two bodies, and their closest points.
        pub fn distance(&self, a: BodyId, b: BodyId) -> Result<Closest<P::Point>, Error> {
            self.view(Filter::ALL).distance(a, b)
        }

        /// The first body that `ray` meets for `t` up to `max_t`, which may be infinite.
        ///
        /// A ray that starts in or on a body hits it at 0, and a graze is a hit, unless the filter is
        /// [`closing_only`](Filter::closing_only).
        #[doc(alias = "raycast")]
        pub fn cast_ray(
            &self,
            ray: Ray<P::Point>,
            max_t: f32,
            filter: Filter<'_>,
        ) -> Option<BodyHit<S::Vector, P::Point>> {
            as_cast(ray, max_t, |cast| self.view(filter).first_hit(cast))
        }

        /// Whether `ray` meets any body. It is quicker than finding the first.
        pub fn cast_ray_any(&self, ray: Ray<P::Point>, max_t: f32, filter: Filter<'_>) -> bool {
            as_cast(ray, max_t, |cast| self.view(filter).any_hit(cast))
        }

        /// Where `ray` first meets each body in its way.
        pub fn cast_ray_all(
            &self,
            ray: Ray<P::Point>,
            max_t: f32,
            filter: Filter<'_>,
        ) -> Vec<BodyHit<S::Vector, P::Point>> {
            as_cast(ray, max_t, |cast| self.view(filter).all_hits(cast))
        }

        /// Replaces `hits` with the [first hit](Self::cast_ray) of each ray, found in parallel.
        pub fn cast_rays(
            &self,
            rays: &[Ray<P::Point>],
            max_t: f32,
            filter: Filter<'_>,
            hits: &mut Vec<Option<BodyHit<S::Vector, P::Point>>>,
        ) {
            self.view(filter).first_hits(rays, max_t, hits);
        }

        /// The first body that `shape` meets as it moves from `pose` by `motion`, without turning.
        ///
        /// Contacts at the start and grazes count as they do for [a ray](Self::cast_ray).
        #[doc(alias = "shape cast", alias = "shapecast", alias = "cast_shape")]
        pub fn sweep(
            &self,
            shape: &S,
            pose: impl Into<P>,
            motion: S::Vector,
            filter: Filter<'_>,
        ) -> Option<BodyHit<S::Vector, P::Point>> {
            self.view(filter)
                .first_hit(&Cast::of_shape(shape, pose.into(), motion))
        }

        /// Whether a [swept](Self::sweep) shape meets any body.
        pub fn sweep_any(
            &self,
            shape: &S,
            pose: impl Into<P>,
            motion: S::Vector,
            filter: Filter<'_>,
        ) -> bool {
            self.view(filter)
                .any_hit(&Cast::of_shape(shape, pose.into(), motion))
        }

        /// Where a [swept](Self::sweep) shape first meets each body in its way.
        pub fn sweep_all(
            &self,
            shape: &S,
            pose: impl Into<P>,
            motion: S::Vector,
            filter: Filter<'_>,
        ) -> Vec<BodyHit<S::Vector, P::Point>> {
            self.view(filter)
                .all_hits(&Cast::of_shape(shape, pose.into(), motion))
        }
    };
}
pub(crate) use queries;
