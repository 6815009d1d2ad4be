//! A world as bytes.

use std::io::{self, Read, Write};

use super::setup::WorldOf;
use crate::bodies::Bodies;
use crate::error::invalid;
use crate::frame::Detector;
use crate::motion::Footings;
use crate::sync::{Follower, Save};
use crate::{Dimension, Error, LoadError, LoadOptions, Placement};

/// # Saves
///
/// These need the feature `save`. Every later release opens what this one writes.
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// All of the world, at any point between two calls: its bodies and the ids to come, its frame, rules, contacts,
    /// events and history, and what characters stand on.
    ///
    /// A pair filter and a finder of your own are code, so the save only notes that there was one: see [`LoadOptions`].
    ///
    /// ```
    /// # use jostle::{Body, Shape, Vec2, World};
    /// let mut world = World::new();
    /// let ball = Body::new(Shape::circle(1.0)?, Vec2::ZERO);
    /// world.insert_many([ball.clone(), ball.clone()])?;
    /// world.detect()?;
    ///
    /// let mut loaded = World::from_bytes(&world.to_bytes())?;
    /// assert_eq!(loaded.events(), world.events());
    /// assert_eq!(loaded.insert(ball.clone())?, world.insert(ball)?);
    /// # Ok::<(), jostle::Error>(())
    /// ```
    #[doc(alias = "save", alias = "serialize")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let save = Save::<S, D, P> {
            rules: (&self.rules).into(),
            bodies: self.bodies.save(),
            frame: self.detector.save(),
            footings: self.footings.save(),
            follower: self.follower.save(),
        };
        save.to_bytes()
    }

    /// The world that [`to_bytes`](Self::to_bytes) made these of. Given the same calls it gives the same bits.
    ///
    /// # Errors
    ///
    /// A [`FormatError`](crate::FormatError) if they are cut, altered, foreign, newer or of another kind of world.
    /// [`NeedsPairFilter`](Error::NeedsPairFilter) or [`NeedsFinder`](Error::NeedsFinder) if the world had one.
    #[doc(alias = "load", alias = "deserialize")]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(bytes, LoadOptions::new())
    }

    /// [`from_bytes`](Self::from_bytes), with what a save cannot hold.
    pub fn from_bytes_with(bytes: &[u8], given: LoadOptions<D>) -> Result<Self, Error> {
        let save = Save::<S, D, P>::from_bytes(bytes)?;
        let options = save.rules.options(&given)?;
        let mut world = match given.finder {
            Some(finder) => Self::with_broad_phase(finder(options.clone()), &options),
            None => Self::with_options(options),
        };
        world.rules.pair_filter = given.pair_filter;
        world.set_touching_is_contact(save.rules.touching_counts);
        (world.set_manifold_margin(save.rules.manifold_margin))
            .map_err(|_| invalid("the margin of manifolds is out of range"))?;
        world.bodies = Bodies::load(save.bodies, world.rules.simd)?;
        world.detector = Detector::load(save.frame, &world.bodies)?;
        world.footings = Footings::load(save.footings)?;
        world.follower = Follower::load(save.follower)?;
        Ok(world)
    }

    /// Writes its [bytes](Self::to_bytes), and flushes the writer.
    pub fn to_writer(&self, mut writer: impl Write) -> io::Result<()> {
        writer.write_all(&self.to_bytes())?;
        writer.flush()
    }

    /// Reads one world, and not a byte more. So other data may follow it in a file.
    ///
    /// # Errors
    ///
    /// The reader's, or those of [`from_bytes`](Self::from_bytes).
    pub fn from_reader(reader: impl Read) -> Result<Self, LoadError> {
        Self::from_reader_with(reader, LoadOptions::new())
    }

    /// [`from_reader`](Self::from_reader), with what a save cannot hold.
    pub fn from_reader_with(reader: impl Read, given: LoadOptions<D>) -> Result<Self, LoadError> {
        Ok(Self::from_bytes_with(
            &Save::<S, D, P>::read(reader)?,
            given,
        )?)
    }
}
