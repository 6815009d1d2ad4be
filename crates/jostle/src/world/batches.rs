//! Inserting, removing, moving and reading many bodies at once.

use super::setup::WorldOf;

use crate::{Body, BodyId, Dimension, Error, Placement};

/// # Many bodies at once
///
/// Each call checks all of its input first, and on an error changes nothing. Positions may be vectors or
/// plain arrays.
///
/// ```
/// # use jostle::{Body, Shape, Vec2, World};
/// let mut world = World::new();
/// let mut positions = vec![[0.0, 0.0], [3.0, 0.0], [6.0, 0.0]];
/// let ball = Shape::circle(0.5)?;
/// let ids = world.insert_many(positions.iter().map(|&at| Body::new(ball.clone(), Vec2::from(at))))?;
///
/// positions[1] = [0.5, 0.0];
/// world.set_positions(&ids, &positions)?;
/// world.relax(1)?;
/// world.read_positions(&ids, &mut positions)?;
/// assert_eq!(positions[..2], [[-0.25, 0.0], [0.75, 0.0]]);
///
/// world.remove_many(&ids[1..])?;
/// assert_eq!(world.len(), 1);
/// # Ok::<(), jostle::Error>(())
/// ```
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// Adds bodies, and returns their ids in the same order.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidBody`] names the first that [`insert`](Self::insert) would refuse.
    pub fn insert_many(
        &mut self,
        bodies: impl IntoIterator<Item = Body<S, P>>,
    ) -> Result<Vec<BodyId>, Error> {
        self.bodies.insert_all(bodies.into_iter().collect())
    }

    /// Takes bodies out. Their contacts end with the next frame.
    ///
    /// # Errors
    ///
    /// If an id is stale or comes twice.
    pub fn remove_many(&mut self, ids: &[BodyId]) -> Result<(), Error> {
        self.bodies.remove_all(ids)
    }

    /// Gives each of `ids` the pose, or plain position, at the same index.
    ///
    /// A plain position sets the angle to 0; [`set_positions`](Self::set_positions) keeps it.
    /// It runs in parallel where the ids ascend and no history is kept.
    ///
    /// # Errors
    ///
    /// If the lengths differ, an id is stale or a pose not finite.
    pub fn set_poses<T>(&mut self, ids: &[BodyId], poses: &[T]) -> Result<(), Error>
    where
        T: Into<P> + Copy + Sync,
    {
        self.bodies.move_all(ids, poses, |_, pose| pose.into())
    }

    /// Like [`set_poses`](Self::set_poses), but each body keeps its angle.
    pub fn set_positions<T>(&mut self, ids: &[BodyId], positions: &[T]) -> Result<(), Error>
    where
        T: Into<P::Point> + Copy + Sync,
    {
        self.bodies.move_all(ids, positions, |pose, position| {
            pose.with_position(position.into())
        })
    }

    /// Writes the pose of each of `ids` to the same index of `poses`.
    ///
    /// # Errors
    ///
    /// If the lengths differ or an id is stale.
    pub fn read_poses(&self, ids: &[BodyId], poses: &mut [P]) -> Result<(), Error> {
        self.bodies.read_all(ids, poses, |pose| pose)
    }

    /// Like [`read_poses`](Self::read_poses), for positions.
    pub fn read_positions<T: From<P::Point>>(
        &self,
        ids: &[BodyId],
        positions: &mut [T],
    ) -> Result<(), Error> {
        self.bodies
            .read_all(ids, positions, |pose| pose.position().into())
    }
}
