//! Prints contacts or events as CSV, frame by frame.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anyhow::Result;
use indicatif::ProgressBar;
use jostle::Relation;
use jostle_io::Label;

use crate::console::progress_bar;
use crate::playback::Files;

/// A contact, with its normal from the first body to the second.
#[derive(Clone, Copy)]
pub struct Row<const D: usize> {
    pub tags: [u64; 2],
    pub relation: Relation,
    pub depth: f32,
    pub normal: [f32; D],
}

pub struct Listing<'a> {
    out: BufWriter<StdoutLock<'static>>,
    files: &'a Files,
    bar: ProgressBar,
    /// It waits for the first frame, so that nothing is printed if that is refused.
    header: Option<&'static str>,
    /// For events, the pairs of the last frame, in order.
    last_pairs: Option<Vec<[u64; 2]>>,
}

impl<'a> Listing<'a> {
    pub fn new(files: &'a Files, lists_events: bool, in_space: bool) -> Self {
        let bar = progress_bar("frames", files.frames().len() as u64);
        // Rows on the same terminal would tear the bar.
        if io::stdout().is_terminal() {
            bar.finish_and_clear();
        }
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            files,
            bar,
            header: Some(match (lists_events, in_space) {
                (true, _) => "frame,a,b,event",
                (false, false) => "frame,a,b,relation,depth,nx,ny",
                (false, true) => "frame,a,b,relation,depth,nx,ny,nz",
            }),
            last_pairs: lists_events.then(Vec::new),
        }
    }

    /// `rows` are all the contacts of `frame`, in any order and either way round.
    pub fn add_frame<const D: usize>(&mut self, frame: &Label, rows: &mut [Row<D>]) -> Result<()> {
        for row in rows.iter_mut().filter(|row| row.tags[0] > row.tags[1]) {
            row.tags.reverse();
            row.normal = row.normal.map(|part| -part);
        }
        rows.sort_unstable_by_key(|row| row.tags);
        if let Some(header) = self.header.take() {
            writeln!(self.out, "{header}")?;
        }
        let frame = Field(frame.clone()).to_string();
        match self.last_pairs.take() {
            Some(before) => {
                let now: Vec<_> = rows.iter().map(|row| row.tags).collect();
                self.write_events(&frame, &before, &now)?;
                self.last_pairs = Some(now);
            }
            None => self.write_contacts(&frame, rows)?,
        }
        self.bar.inc(1);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }

    fn write_contacts<const D: usize>(&mut self, frame: &str, rows: &[Row<D>]) -> io::Result<()> {
        for row in rows {
            self.begin_row(frame, row.tags)?;
            write!(self.out, "{},{}", row.relation, row.depth)?;
            for part in row.normal {
                // Adding zero gets rid of a minus zero.
                write!(self.out, ",{}", part + 0.0)?;
            }
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn write_events(
        &mut self,
        frame: &str,
        before: &[[u64; 2]],
        now: &[[u64; 2]],
    ) -> io::Result<()> {
        let mut events = Vec::new();
        for (pairs, others, event) in [(now, before, "began"), (before, now, "ended")] {
            let changed = pairs
                .iter()
                .filter(|tags| others.binary_search(tags).is_err());
            events.extend(changed.map(|&tags| (tags, event)));
        }
        events.sort_unstable();
        for (tags, event) in events {
            self.begin_row(frame, tags)?;
            writeln!(self.out, "{event}")?;
        }
        Ok(())
    }

    fn begin_row(&mut self, frame: &str, tags: [u64; 2]) -> io::Result<()> {
        let [a, b] = tags.map(|tag| Field(self.files.name(tag)));
        write!(self.out, "{frame},{a},{b},")
    }
}

/// A label as a CSV field that a spreadsheet shows and does not run.
struct Field(Label);

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.as_number().is_some() {
            return self.0.fmt(f);
        }
        let text = self.0.to_string();
        let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            "'"
        } else {
            ""
        };
        if text.contains([',', ';', '"', '\n', '\r', '\t']) {
            write!(f, "\"{guard}{}\"", text.replace('"', "\"\""))
        } else {
            write!(f, "{guard}{text}")
        }
    }
}
