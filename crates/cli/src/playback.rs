//! Plays the frames of one or two files in a world.

use std::array;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use jostle::{Body, BodyId, BroadError, Dimension, Error, Geometry, Options, WorldOf};
use jostle_io::{Document, Format, Label, Remedy};

use crate::console::tell;
use crate::input::{Origins, Reading};
use crate::remedies::with_flags;

/// Added to the tags of the second file, so that they sort after those of the first.
pub const SECOND_FILE: u64 = 1 << 32;

/// One file, whose bodies meet each other, or two, whose bodies meet those of the other.
pub struct Files(Vec<Document>);

impl Files {
    pub fn read(reading: &Reading, first: &Path, second: Option<&PathBuf>) -> Result<Self> {
        let documents: Vec<Document> = match second {
            Some(second) => reading.read([first, second], Origins::Own)?.into(),
            None => reading.read([first], Origins::Own)?.into(),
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
        if files.has_mesh() && !reading.in_space && !files.are_all_solid() {
            bail!("a mesh is 3D, so the other file must be a mesh too, or a table read with --3d");
        }
        check_fit(
            "a frame has",
            files.most_bodies(),
            reading.memory.body_limit(),
        )?;
        Ok(files)
    }

    /// The most bodies that can be there at once.
    pub fn most_bodies(&self) -> usize {
        let fullest = |document: &Document| {
            (0..document.frame_count())
                .map(|frame| document.tags(frame).len())
                .max()
        };
        self.0.iter().filter_map(fullest).sum()
    }

    /// For work that holds the bodies of all frames at once.
    pub fn check_all_frames_fit(&self, limit: usize) -> Result<()> {
        let rows = self
            .frames()
            .into_iter()
            .map(|frame| self.tags(&frame).count());
        check_fit("all frames together have", rows.sum(), limit)
    }

    /// The tags of the bodies that are there in `frame`, in order.
    pub fn tags(&self, frame: &Label) -> impl Iterator<Item = u64> {
        let present = (0..)
            .zip(&self.0)
            .filter_map(|(side, document)| Some((side, document, frame_index(document, frame)?)));
        present.flat_map(|(side, document, index)| {
            document
                .tags(index)
                .map(move |tag| tag + side * SECOND_FILE)
        })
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

    pub fn has_dump(&self) -> bool {
        self.0
            .iter()
            .any(|document| document.format() == Format::Lammps)
    }

    /// Whether all are 3D without being told so.
    pub fn are_all_solid(&self) -> bool {
        let mut formats = self.0.iter().map(Document::format);
        formats.all(|format| format.is_mesh() || format == Format::Lammps)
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

    /// What a message calls that body.
    fn describe(&self, tag: u64) -> String {
        let file = match (self.0.len(), tag / SECOND_FILE) {
            (1, _) => "",
            (_, 0) => " of the first file",
            _ => " of the second file",
        };
        format!(
            "the body `{}`{file}",
            self.name(tag).to_string().escape_debug()
        )
    }
}

fn check_fit(holder: &str, bodies: usize, limit: usize) -> Result<()> {
    if bodies > limit {
        let cause =
            format!("{holder} {bodies} bodies, and the limit of what fits in memory is {limit}");
        bail!(with_flags(&cause, [Remedy::MemoryLimit]));
    }
    Ok(())
}

/// Which of its frames `document` shows in `frame`. A file without frames is in all.
pub fn frame_index(document: &Document, frame: &Label) -> Option<usize> {
    match document.frame_labels() {
        [] => Some(0),
        labels => labels.binary_search(frame).ok(),
    }
}

pub type WideBody<S> = Body<S, <S as Geometry>::WidePose>;

pub struct Playback<'a, S: Dimension<D>, const D: usize> {
    pub world: WorldOf<S, D, S::WidePose>,
    files: &'a Files,
    options: Options,
    /// For each file, the tags and ids of its bodies in the world, sorted.
    present: [Vec<(u64, BodyId)>; 2],
    /// The tag of a body that is static only because it is too large for the period.
    backdrop: Option<u64>,
}

impl<'a, S: Dimension<D>, const D: usize> Playback<'a, S, D> {
    pub fn new(files: &'a Files, options: Options) -> Self {
        Self {
            world: WorldOf::with_options(options.clone()),
            files,
            options,
            present: Default::default(),
            backdrop: None,
        }
    }

    /// Makes the world that of `frame`, and detects its contacts.
    pub fn play<I: Iterator<Item = WideBody<S>>>(
        &mut self,
        frame: &Label,
        period: [Option<f64>; 3],
        bodies_of: impl Fn(&'a Document, usize) -> I,
    ) -> Result<()> {
        self.load(frame, period, bodies_of)?;
        self.world
            .detect()
            .map_err(|error| match error {
                Error::Broad(BroadError::TooManyPairs { limit, near, .. }) => anyhow!("frame {frame}: more than {limit} pairs of boxes overlap, most densely near {near}; --max-pairs raises that limit"),
                other => anyhow!("frame {frame}: {other}"),
            })
    }

    /// The same without the contacts.
    pub fn load<I: Iterator<Item = WideBody<S>>>(
        &mut self,
        frame: &Label,
        period: [Option<f64>; 3],
        bodies_of: impl Fn(&'a Document, usize) -> I,
    ) -> Result<()> {
        let period = array::from_fn(|axis| period[axis]);
        if period != self.world.period() {
            // The bodies of the last frame need not fit the box of this one.
            *self = Self::new(self.files, self.options.clone());
            self.world.set_period(period)?;
        }
        for (side, document) in self.files.0.iter().enumerate() {
            if is_timeless(document) && self.world.frame() > 0 {
                continue;
            }
            let index = frame_index(document, frame).into_iter();
            self.replace(side, index.flat_map(|index| bodies_of(document, index)))
                .with_context(|| format!("frame {frame}"))?;
        }
        Ok(())
    }

    /// Keeps the ids of the bodies that stay, so that their contacts go on.
    fn replace(&mut self, side: usize, bodies: impl Iterator<Item = WideBody<S>>) -> Result<()> {
        let mut before = std::mem::take(&mut self.present[side])
            .into_iter()
            .peekable();
        let has_layers = self.files.0[side].layer_names().len() > 1;
        self.present[side].reserve(before.len());
        for body in bodies {
            let tag = body.tag() + side as u64 * SECOND_FILE;
            while let Some((_, gone)) = before.next_if(|&(earlier, _)| earlier < tag) {
                self.world.remove(gone)?;
            }
            let id = match before.next_if(|&(same, _)| same == tag) {
                // Most bodies only move, and a new pose is cheaper than a new body.
                Some((_, id)) if !has_layers && self.world.shape(id) == Some(body.shape()) => self
                    .world
                    .set_pose(id, body.pose())
                    .map(|()| id)
                    .map_err(Into::into),
                Some((_, id)) => {
                    let body = self.sided(side, body);
                    self.world
                        .update(id, |_| body)
                        .map(|()| id)
                        .map_err(Into::into)
                }
                None => self.insert(side, self.sided(side, body)),
            };
            let id = id.map_err(|error| named(error, self.files.describe(tag)))?;
            self.present[side].push((tag, id));
        }
        Ok(before.try_for_each(|(_, gone)| self.world.remove(gone).map(drop))?)
    }

    /// Static bodies are not paired with each other, which one file of two can do without.
    fn is_static(&self, side: usize) -> bool {
        let [own, other] = match &self.files.0[..] {
            [first, second] if side == 0 => [first, second],
            [first, second] => [second, first],
            _ => return false,
        };
        // In a world that wraps, the choice waits for a body that needs it.
        let is_open = self.world.period() == [None; D];
        is_timeless(own) && (!is_timeless(other) || (side == 1 && is_open))
    }

    /// The body with a tag that tells its file, and so that it meets only what is to be listed.
    fn sided(&self, side: usize, body: WideBody<S>) -> WideBody<S> {
        let own = body.layers();
        let (layers, mask) = match &self.files.0[..] {
            [only] if only.layer_names().len() > 1 => (own, own),
            [_] => (own, u64::MAX),
            _ => (1 << side, 2 >> side),
        };
        let tag = body.tag() + side as u64 * SECOND_FILE;
        body.with_tag(tag)
            .with_layers(layers)
            .with_layer_mask(mask)
            .with_static(self.is_static(side))
    }

    /// A body of a level that is too large for the period becomes static, and so may fill it.
    fn insert(&mut self, side: usize, body: WideBody<S>) -> Result<BodyId> {
        let document = &self.files.0[side];
        let is_alone = self.files.0.len() == 1;
        let is_map = matches!(
            document.format(),
            Format::Tiled | Format::GridMap | Format::Png
        );
        let is_level = is_timeless(document) && (is_map || !is_alone);
        let spare = is_level.then(|| body.clone());
        let body = match (self.world.insert(body), spare) {
            (Err(Error::TooLargeForPeriod { .. }), Some(spare)) => spare,
            (inserted, _) => return Ok(inserted?),
        };
        let tag = body.tag();
        let id = self.world.insert(body.with_static(true))?;
        let must_meet = |other: &u64| is_alone || other / SECOND_FILE != side as u64;
        if let Some(other) = self.backdrop.replace(tag).filter(must_meet) {
            bail!(
                "both it and {} are half a period wide or more, and of two bodies that may meet only one can be",
                self.files.describe(other)
            );
        }
        Ok(id)
    }
}

/// The error with the body's name in the file, in place of its id in the world.
fn named(error: anyhow::Error, name: String) -> anyhow::Error {
    match error.downcast_ref() {
        Some(&Error::TooLargeForPeriod {
            axis,
            width,
            period,
            ..
        }) => anyhow!(
            "{name} is {width} wide, too large for the period of {period} along {}: a body must be under half a period \
             wide however it turns, and a map at most a whole",
            ["x", "y", "z"][axis]
        ),
        _ => error.context(name),
    }
}

fn is_timeless(document: &Document) -> bool {
    document.frame_labels().is_empty()
}
