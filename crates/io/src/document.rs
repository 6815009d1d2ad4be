use std::fmt;
use std::path::Path;
use std::sync::Arc;

use jostle::glam::DVec3;
use jostle::{Body, Geometry, Placement, Shape3, WideBody, WideBody3};

use crate::error::{Problem, quoted};
use crate::frames::Frames;
use crate::origins::{self, Origins};
use crate::reference_system::ReferenceSystem;
use crate::rows::Rows;
use crate::sheet::{Period, Sheet};
use crate::source::Source;
use crate::warnings::Warnings;
use crate::{
    ErrorKind, Format, Label, Particle, ReadError, ReadOptions, Remedy, TiledObject, applicability,
    doubts, reader,
};

const MOST_LAYERS: usize = 64;
const STANDARD_INPUT: &str = "standard input";

/// The bodies of a file, frame by frame.
///
/// Each body's [tag](Body::tag) stands for its id in the file. Tags count from 0 in the order of
/// the ids, and [`name`](Self::name) gives the id back.
pub struct Document {
    format: Format,
    origin: DVec3,
    system: Option<ReferenceSystem>,
    summary: Option<String>,
    warnings: Warnings,
    /// Empty where the file has no such column.
    frame_labels: Vec<Label>,
    names: Vec<Label>,
    layer_names: Vec<Label>,
    frames: Frames,
    /// One for each row, or none.
    objects: Vec<Arc<TiledObject>>,
    rows: Rows,
    is_round: bool,
    /// One for each frame, or none.
    periods: Vec<Period>,
}

impl Document {
    /// Reads a file of any [`Format`].
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Ok(Self::read_together(&[path], options)?.remove(0))
    }

    /// Reads files that belong in one world, so that they get the same [`origin`](Self::origin), and keep the
    /// borders that they share.
    pub fn read_together(
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
    ) -> Result<Vec<Self>, ReadError> {
        let is_piped = |path: &Path| options.takes_standard_input && path == "-";
        let mut names = Vec::new();
        let mut sheets = Vec::new();
        for (index, path) in paths.iter().map(AsRef::as_ref).enumerate() {
            let (name, source) = if !is_piped(path) {
                (path, Source::open(path))
            } else if paths[..index]
                .iter()
                .any(|earlier| is_piped(earlier.as_ref()))
            {
                (
                    STANDARD_INPUT.as_ref(),
                    Err(ErrorKind::InvalidOption.because("it can be read only once")),
                )
            } else {
                (STANDARD_INPUT.as_ref(), Ok(Source::standard_input()))
            };
            let sheet = source.and_then(|source| reader::read(name, source, options));
            sheets.push(sheet.map_err(|problem| problem.in_file(name))?);
            names.push(name);
        }
        Self::assemble_all(sheets, &names, options)
    }

    /// Reads a file's content. `path` names it in errors, and is where tilesets and buffers are sought.
    pub fn parse(
        path: impl AsRef<Path>,
        bytes: &[u8],
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let sheet = reader::read(path.as_ref(), Source::of(bytes), options)
            .map_err(|problem| problem.in_file(path.as_ref()))?;
        Ok(Self::assemble_all(vec![sheet], &[path], options)?.remove(0))
    }

    /// What kind of file it was.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What was taken from the file's scaled coordinates, to keep their precision in `f32`.
    ///
    /// It is zero unless they lie far from the origin for their spread, as UTM metres do. Nothing is taken
    /// from those of [`wide_bodies`](Self::wide_bodies).
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// What was understood, in one line: the columns of a table, the properties of features or the layers of a map, used and not.
    pub fn summary(&self) -> Option<&str> {
        self.summary.as_deref()
    }

    /// What was mended or passed over, and where the result is likely not what was meant.
    pub fn warnings(&self) -> &[String] {
        self.warnings.texts()
    }

    /// The same, each with what would settle it.
    pub fn advice(&self) -> impl Iterator<Item = (&str, Option<Remedy>)> {
        self.warnings.with_remedies()
    }

    /// The file's frames in order; none if it has no such column, and so is a single frame.
    pub fn frame_labels(&self) -> &[Label] {
        &self.frame_labels
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.frames.count()
    }

    /// The number of ids, which all tags are below.
    pub fn id_count(&self) -> usize {
        if self.rows.tags.is_empty() {
            self.frames.row_count()
        } else {
            self.names.len()
        }
    }

    /// The id of the body with this tag: from the file, or else its position in the file from 0.
    pub fn name(&self, tag: u64) -> Label {
        self.names
            .get(tag as usize)
            .cloned()
            .unwrap_or(Label::from(tag as i64))
    }

    /// What a Tiled map says about the body with this tag.
    pub fn tiled_object(&self, tag: u64) -> Option<&TiledObject> {
        // A map is one frame, so tags are places in that.
        let row = *self.frames.rows(0).get(usize::try_from(tag).ok()?)?;
        self.objects.get(row as usize).map(Arc::as_ref)
    }

    /// The tags of the frame with this index, in order.
    pub fn tags(&self, frame: usize) -> impl ExactSizeIterator<Item = u64> {
        self.rows_of(frame).map(|row| self.rows.tag(row).into())
    }

    /// The values of a table's `layer` column, in order. A body with the `n`th is on layer `1 << n`.
    pub fn layer_names(&self) -> &[Label] {
        &self.layer_names
    }

    /// The bodies of the frame with this index, in the order of their tags.
    ///
    /// A file that was read [with own origins](ReadOptions::with_own_origins) needs [`wide_bodies`](Self::wide_bodies).
    pub fn bodies(&self, frame: usize) -> impl Iterator<Item = Body> {
        self.rows_of(frame)
            .filter_map(|row| Some(self.labelled(row, self.rows.body(row)?)))
    }

    /// The same in space: the meshes of a [mesh file](Format::is_mesh), or the points, spheres and boxes of a
    /// LAMMPS dump or of a table that was read [in 3D](ReadOptions::with_3d).
    pub fn bodies3(&self, frame: usize) -> impl Iterator<Item = Body<Shape3>> {
        self.rows_of(frame)
            .filter_map(|row| Some(self.labelled(row, self.rows.body3(row)?)))
    }

    /// The same as [`bodies`](Self::bodies) for a [`WideWorld`](jostle::WideWorld), at the file's scaled coordinates.
    ///
    /// Read the file [with own origins](ReadOptions::with_own_origins), or they are no more precise than those.
    ///
    /// ```
    /// # use jostle_io::{Document, ReadOptions};
    /// # #[cfg(feature = "table")] {
    /// let ships = b"x,y,radius\n0,4500000.10,2\n0,4500004.15,2\n0,6500000,2\n";
    /// let document = Document::parse("ships.csv", ships, &ReadOptions::new().with_own_origins(true))?;
    /// let mut world = jostle::WideWorld::new();
    /// for body in document.wide_bodies(0) {
    ///     world.insert(body)?;
    /// }
    /// world.detect()?;
    /// assert!(world.contacts().is_empty());
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn wide_bodies(&self, frame: usize) -> impl Iterator<Item = WideBody> {
        self.rows_of(frame)
            .filter_map(|row| Some(self.labelled(row, self.rows.wide_body(row)?)))
    }

    /// The same as [`bodies3`](Self::bodies3) for a [`WideWorld3`](jostle::WideWorld3).
    pub fn wide_bodies3(&self, frame: usize) -> impl Iterator<Item = WideBody3> {
        self.rows_of(frame)
            .filter_map(|row| Some(self.labelled(row, self.rows.wide_body3(row)?)))
    }

    /// The same as particles. There are none if the file has a body that is not round.
    ///
    /// The positions of a table or a dump are not rounded to `f32`.
    pub fn particles(&self, frame: usize) -> Option<impl Iterator<Item = Particle>> {
        let particle = |row: usize| {
            let (position, radius) = self.rows.ball(row)?;
            Some(Particle {
                tag: self.rows.tag(row).into(),
                layers: self.layers_of(row),
                position: position.into(),
                radius,
            })
        };
        self.is_round
            .then(|| self.rows_of(frame).filter_map(particle))
    }

    /// The scaled length after which each axis wraps, in the frame with this index. Only a LAMMPS dump
    /// has any.
    pub fn period(&self, frame: usize) -> [Option<f64>; 3] {
        self.periods.get(frame).copied().unwrap_or_default()
    }

    fn layers_of(&self, row: usize) -> u64 {
        1 << self.rows.layers.get(row).copied().unwrap_or(0)
    }

    fn rows_of(&self, frame: usize) -> impl ExactSizeIterator<Item = usize> {
        self.frames.rows(frame).iter().map(|&row| row as usize)
    }

    fn labelled<S: Geometry, P: Placement<S>>(&self, row: usize, body: Body<S, P>) -> Body<S, P> {
        body.with_tag(self.rows.tag(row).into())
            .with_layers(self.layers_of(row))
    }

    fn assemble_all(
        sheets: Vec<(Format, Sheet)>,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
    ) -> Result<Vec<Self>, ReadError> {
        if let Some(first) = paths.first() {
            applicability::check(&sheets, options)
                .map_err(|problem| problem.in_file(first.as_ref()))?;
        }
        let origins = origins::choose(&sheets, options);
        let mut documents = Vec::new();
        for (((format, sheet), origins), path) in sheets.into_iter().zip(origins).zip(paths) {
            let document = Self::assemble(format, sheet, origins, options);
            documents.push(document.map_err(|problem| problem.in_file(path.as_ref()))?);
        }
        let files = documents.iter_mut().map(|document| doubts::File {
            rows: &document.rows,
            frames: &document.frames,
            frame_labels: &document.frame_labels,
            system: document.system.as_ref(),
            warnings: &mut document.warnings,
        });
        doubts::warn(&mut files.collect::<Vec<_>>(), options);
        Ok(documents)
    }

    fn assemble(
        format: Format,
        mut sheet: Sheet,
        origins: Origins,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let origin = origins.shared;
        let mut rows = Rows::placed(&mut sheet, origins, options)?;
        if sheet.layers.distinct() > MOST_LAYERS {
            return Err(ErrorKind::TooLarge
                .because(format!(
                    "the layer column has more than {MOST_LAYERS} values, which is the limit"
                ))
                .settled_by(Remedy::Columns));
        }
        let (names, tags) = sheet.ids.ranked();
        let (layer_names, layers) = sheet.layers.ranked();
        rows.tags = tags;
        rows.layers = layers;

        let (frame_labels, frame_of_row) = sheet.frames.ranked();
        let mut frames = Frames::new(sheet.lines.len(), &frame_of_row, frame_labels.len());
        if !rows.tags.is_empty()
            && let Err([first, second]) = frames.sort_by_id(&rows.tags)
        {
            let name = quoted(&names[rows.tag(first) as usize].to_string());
            let place = if frame_labels.is_empty() {
                "and no column is known to hold frames"
            } else {
                "in the same frame"
            };
            let cause = format!(
                "the id {name} was on line {} already, {place}",
                sheet.lines.get(first)
            );
            let mut problem = ErrorKind::Ambiguous
                .because(cause)
                .at(sheet.lines.get(second));
            if let Some(summary) = sheet.summary {
                problem.cause = format!("{} ({summary})", problem.cause);
                problem = problem.settled_by(Remedy::Columns);
            }
            return Err(problem);
        }
        sheet.periods.sort_by(|a, b| a.0.cmp(&b.0));
        let scale = options.scale();
        let scaled = |(_, period): (Label, Period)| period.map(|length| Some(length? * scale));
        sheet.warnings.close();
        Ok(Self {
            format,
            origin,
            system: sheet.system,
            summary: sheet.summary,
            warnings: sheet.warnings,
            frame_labels,
            names,
            layer_names,
            frames,
            objects: sheet.objects,
            is_round: rows.are_all_round(),
            rows,
            periods: sheet.periods.into_iter().map(scaled).collect(),
        })
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Document").field("format", &self.format))
            .field("frames", &self.frame_count())
            .field("ids", &self.id_count())
            .finish_non_exhaustive()
    }
}
