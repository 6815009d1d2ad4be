//! The contacts of bodies of any shape.

use anyhow::Result;
use jostle::{Body, Dimension, Options};
use jostle_io::Document;

use super::listing::{Row, Subject};
use super::pipeline;
use crate::period::Wrapping;
use crate::playback::{Files, Playback};

pub fn list<'a, S: Dimension<D>, I: Iterator<Item = Body<S, S::WidePose>>, const D: usize>(
    files: &'a Files,
    bodies_of: impl Fn(&'a Document, usize) -> I + Sync,
    wrapping: &Wrapping,
    options: Options,
    subject: Subject,
) -> Result<()>
where
    S::Vector: Into<[f32; D]>,
{
    let mut playback = Playback::new(files, options);
    pipeline::list(files, subject, |frame, rows| {
        playback.play(frame, wrapping.lengths(files, frame)?, &bodies_of)?;
        let world = &playback.world;
        let tag = |id| world.tag(id).unwrap_or_default();
        rows.extend(world.contacts().iter().map(|contact| Row {
            tags: [tag(contact.a()), tag(contact.b())],
            relation: contact.relation(),
            depth: contact.depth(),
            normal: contact.normal().into(),
        }));
        Ok(())
    })
}
