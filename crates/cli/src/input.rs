//! The flags that several commands share.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use jostle::{Options, Strategy};
use jostle_io::{DecimalMark, Document, ReadOptions};

use crate::console::{progress_bar, tell};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct Reading {
    /// Make circles of what has only a position
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    radius: Option<f64>,
    /// Multiply the file's lengths; --radius and --period are not scaled
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Name a table's first columns, as in id,frame,x,y; _ passes one over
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
    /// Reads files into one space, and prints their warnings.
    pub fn read<const N: usize>(
        &self,
        paths: [&Path; N],
        origins: Origins,
    ) -> Result<[Document; N]> {
        let bar = progress_bar("reading", 1);
        let mut options = ReadOptions::new()
            .with_3d(self.in_space)
            .with_own_origins(origins == Origins::Own)
            .with_skip_bad_rows(self.skip_bad_rows);
        options = self
            .radius
            .into_iter()
            .fold(options, ReadOptions::with_radius);
        options = self
            .scale
            .into_iter()
            .fold(options, ReadOptions::with_scale);
        options = self.columns.iter().fold(options, ReadOptions::with_columns);
        options = self.decimal.into_iter().fold(options, |options, mark| {
            options.with_decimal_mark(match mark {
                Mark::Point => DecimalMark::Point,
                Mark::Comma => DecimalMark::Comma,
            })
        });
        let options = options.with_progress(move |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        });
        let documents = Document::read_together(&paths, &options)?;
        drop(options);
        for (path, document) in paths.iter().zip(&documents) {
            for warning in document.warnings() {
                tell(format_args!("warning: {}: {warning}", path.display()));
            }
        }
        Ok(documents
            .try_into()
            .expect("there is a document for each path"))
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
    /// Refuse a frame in which more pairs of bounding boxes overlap, or of periodic particles touch
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_PAIR_LIMIT)]
    pub max_pairs: usize,
}

pub fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

impl Engine {
    pub fn options(&self) -> Options {
        Options::new(self.strategy).with_pair_limit(self.max_pairs)
    }

    /// Does `work` on the chosen threads.
    pub fn run(&self, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .build()?
            .install(work)
    }
}
