//! The flags that several commands share.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use jostle::{Options, Strategy};
use jostle_io::{DecimalMark, Document, ReadOptions, TextDecoder};

use crate::console::{progress_bar, tell};
use crate::memory::Memory;
use crate::remedies::{explained, with_flags};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct Reading {
    /// Make circles of what has only a position
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    radius: Option<f64>,
    /// Multiply the file's lengths; --radius and --period are not scaled
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Name a table's first columns, as in id,frame,x,y, or some in its header, as in x=x_est; _ passes one over
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// The decimal mark of a table, where it is ambiguous
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,
    /// Read a table's z column, and make spheres and boxes in space
    #[arg(long = "3d")]
    pub in_space: bool,
    /// Warn of a table's rows that cannot be read, and go on
    #[arg(long)]
    skip_bad_rows: bool,
    #[command(flatten)]
    pub encoding: Encoding,
    /// Take the ids of GeoJSON features from this property
    #[arg(long, value_name = "NAME")]
    id_property: Option<String>,
    /// Read only these layers or groups of a Tiled map
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    layers: Option<Vec<String>>,
    /// Leave out these layers or groups of a Tiled map
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    skip_layers: Vec<String>,
    /// Make one body of the tiles in a layer whose collision shape fills their cell
    #[arg(long)]
    tile_maps: bool,
    /// The same for these layers, in which tiles with no collision shape are solid too
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    solid_layers: Vec<String>,
    #[command(flatten)]
    pub memory: Memory,
}

#[derive(Clone, clap::Args)]
pub struct Encoding {
    /// The encoding of text, such as cp1251 or shift_jis [default: detected]
    #[arg(long, value_name = "LABEL", value_parser = encoding_label)]
    encoding: Option<String>,
}

fn encoding_label(text: &str) -> Result<String, &'static str> {
    let decoder = TextDecoder::for_encoding(text);
    (decoder.map(|_| text.to_owned()))
        .ok_or("give a label such as utf-8, utf-16le, latin1, cp1251 or shift_jis")
}

impl Encoding {
    pub fn decoder(&self) -> TextDecoder {
        (self.encoding.as_deref().and_then(TextDecoder::for_encoding)).unwrap_or_default()
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    Point,
    Comma,
}

/// Whether bodies are for a wide world, or for boxes in `f32`.
#[derive(Clone, Copy, PartialEq)]
pub enum Origins {
    Own,
    Shared,
}

impl Reading {
    /// Reads files into one space, and prints what was understood and their warnings.
    pub fn read<const N: usize>(
        &self,
        paths: [&Path; N],
        origins: Origins,
    ) -> Result<[Document; N]> {
        let bar = progress_bar("reading", 1);
        let options = self
            .options()
            .with_own_origins(origins == Origins::Own)
            .with_progress(move |done, total| {
                bar.set_length(total);
                bar.set_position(done);
            });
        let documents = Document::read_together(&paths, &options).map_err(explained)?;
        drop(options);
        for (path, document) in paths.into_iter().zip(&documents) {
            let name = name_of(path);
            if let Some(summary) = document.summary() {
                tell(format_args!("note: {name}: {summary}"));
            }
            for (warning, remedy) in document.advice() {
                tell(format_args!(
                    "warning: {name}: {}",
                    with_flags(warning, remedy)
                ));
            }
        }
        Ok(documents
            .try_into()
            .expect("there is a document for each path"))
    }

    fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::new()
            .with_standard_input(true)
            .with_3d(self.in_space)
            .with_skip_bad_rows(self.skip_bad_rows)
            .without_layers(&self.skip_layers)
            .with_tile_maps(self.tile_maps)
            .with_solid_layers(&self.solid_layers)
            .with_memory_limit(self.memory.bytes());
        options = self
            .radius
            .into_iter()
            .fold(options, ReadOptions::with_radius);
        options = self
            .scale
            .into_iter()
            .fold(options, ReadOptions::with_scale);
        options = self.columns.iter().fold(options, ReadOptions::with_columns);
        options = self
            .encoding
            .encoding
            .iter()
            .fold(options, ReadOptions::with_encoding);
        options = self
            .id_property
            .iter()
            .fold(options, ReadOptions::with_id_property);
        options = self.layers.iter().fold(options, ReadOptions::with_layers);
        match self.decimal {
            Some(Mark::Point) => options.with_decimal_mark(DecimalMark::Point),
            Some(Mark::Comma) => options.with_decimal_mark(DecimalMark::Comma),
            None => options,
        }
    }
}

/// What a message calls a file.
pub fn name_of(path: &Path) -> String {
    if path == "-" {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine (no result depends on these)")]
pub struct Engine {
    /// auto, grid, quadtree, rtree, sweep or brute
    #[arg(long, default_value_t)]
    strategy: Strategy,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// Refuse a frame in which more pairs of bounding boxes overlap, or of periodic particles touch [default: 50 million, or what fits in memory]
    #[arg(long, value_name = "N")]
    max_pairs: Option<usize>,
}

pub fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

impl Engine {
    /// `fitting` is the number of pairs that fit in memory.
    pub fn options(&self, fitting: usize) -> Options {
        Options::new(self.strategy).with_pair_limit(self.pair_limit(fitting))
    }

    pub fn pair_limit(&self, fitting: usize) -> usize {
        self.max_pairs.unwrap_or(fitting)
    }

    /// Does `work` on the chosen threads.
    pub fn run(&self, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .build()?
            .install(work)
    }
}
