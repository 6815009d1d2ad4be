//! Plays the frames of one or two files in a world.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use jostle::{Body, BodyId, BroadError, Dimension, Error, Options, WorldOf};
use jostle_io::{Document, Format, Label};

use crate::console::tell;
use crate::input::Reading;

/// Added to the tags of the second file, so that they sort after those of the first.
pub const SECOND_FILE: u64 = 1 << 32;

/// One file, whose bodies meet each other, or two, whose bodies meet those of the other.
pub struct Files(Vec<Document>);

impl Files {
    pub fn read(reading: &Reading, first: &Path, second: Option<&PathBuf>) -> Result<Self> {
        let documents: Vec<Document> = match second {
            Some(second) => reading.read([first, second])?.into(),
            None => reading.read([first])?.into(),
        };
        if documents
            .iter()
            .any(|document| document.layer_names().len() > 1)
        {
            let rule = if second.is_some() {
                "does not count between two files"
            } else {
                "lets only bodies of the same layer meet"
            };
            tell(format_args!("note: the layer column {rule}"));
        }
        let files = Self(documents);
        let is_solid = |document: &Document| {
            document.format().is_mesh() || document.format() == Format::Lammps
        };
        if files.has_mesh() && !reading.in_space && !files.0.iter().all(is_solid) {
            bail!("a mesh is 3D, so the other file must be a mesh too, or a table read with --3d");
        }
        Ok(files)
    }

    pub fn documents(&self) -> &[Document] {
        &self.0
    }

    pub fn first(&self) -> &Document {
        &self.0[0]
    }

    pub fn has_mesh(&self) -> bool {
        self.0.iter().any(|document| document.format().is_mesh())
    }

    /// The frames of both files, in order.
    pub fn frames(&self) -> Vec<Label> {
        let mut frames: Vec<Label> = self
            .0
            .iter()
            .flat_map(Document::frame_labels)
            .cloned()
            .collect();
        frames.sort();
        frames.dedup();
        frames.extend(frames.is_empty().then(|| Label::from(0)));
        frames
    }

    /// The id in its file of the body with this tag.
    pub fn name(&self, tag: u64) -> Label {
        self.0[(tag / SECOND_FILE) as usize].name(tag % SECOND_FILE)
    }
}

/// Which of its frames `document` shows in `frame`. A file without frames is in all.
pub fn frame_index(document: &Document, frame: &Label) -> Option<usize> {
    match document.frame_labels() {
        [] => Some(0),
        labels => labels.binary_search(frame).ok(),
    }
}

pub struct Playback<'a, S: Dimension<D>, const D: usize> {
    pub world: WorldOf<S, D>,
    files: &'a Files,
    /// For each file, the tags and ids of its bodies in the world, sorted.
    present: [Vec<(u64, BodyId)>; 2],
}

impl<'a, S: Dimension<D>, const D: usize> Playback<'a, S, D> {
    pub fn new(files: &'a Files, options: Options) -> Self {
        Self {
            world: WorldOf::with_options(options),
            files,
            present: Default::default(),
        }
    }

    /// Makes the world that of `frame`, and detects its contacts.
    pub fn play<I: Iterator<Item = Body<S>>>(
        &mut self,
        frame: &Label,
        bodies_of: impl Fn(&'a Document, usize) -> I,
    ) -> Result<()> {
        let documents = &self.files.0;
        for (side, document) in documents.iter().enumerate() {
            let is_timeless = document.frame_labels().is_empty();
            if is_timeless && self.world.frame() > 0 {
                continue;
            }
            let index = frame_index(document, frame);
            // Static bodies are not paired with each other, which a file of the two can do without.
            let is_static = is_timeless
                && documents.len() == 2
                && (side == 1 || !documents[1].frame_labels().is_empty());
            let bodies = index
                .into_iter()
                .flat_map(|index| bodies_of(document, index))
                .map(|body| {
                    let layers = body.layers();
                    let tag = body.tag() + side as u64 * SECOND_FILE;
                    let (layers, mask) = match documents.len() {
                        1 => (
                            layers,
                            if document.layer_names().len() > 1 {
                                layers
                            } else {
                                u64::MAX
                            },
                        ),
                        _ => (1 << side, 2 >> side),
                    };
                    body.with_tag(tag)
                        .with_layers(layers)
                        .with_layer_mask(mask)
                        .with_static(is_static)
                });
            self.replace(side, bodies)?;
        }
        self.world
            .detect()
            .map_err(|error| match error {
                Error::Broad(BroadError::TooManyPairs { limit, near, .. }) => anyhow!("frame {frame}: more than {limit} pairs of boxes overlap, most densely near {near}; --max-pairs raises that limit"),
                other => anyhow!("frame {frame}: {other}"),
            })
    }

    /// Keeps the ids of the bodies that stay, so that their contacts go on.
    fn replace(&mut self, side: usize, bodies: impl Iterator<Item = Body<S>>) -> Result<()> {
        let mut before = std::mem::take(&mut self.present[side])
            .into_iter()
            .peekable();
        for body in bodies {
            let tag = body.tag();
            while let Some((_, gone)) = before.next_if(|&(earlier, _)| earlier < tag) {
                self.world.remove(gone)?;
            }
            let id = match before.next_if(|&(same, _)| same == tag) {
                Some((_, id)) => self.world.update(id, |_| body).map(|()| id)?,
                None => self.world.insert(body)?,
            };
            self.present[side].push((tag, id));
        }
        Ok(before.try_for_each(|(_, gone)| self.world.remove(gone).map(drop))?)
    }
}
