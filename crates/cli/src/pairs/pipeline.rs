//! Finds the contacts of some frames while those of the frames before are written.

use std::io::{self, IsTerminal};
use std::ops::Range;

use anyhow::Result;
use jostle_io::Label;

use super::listing::{Listing, Row, Subject};
use super::output::Names;
use crate::console::progress_bar;
use crate::playback::Files;

/// A batch ends once it has so many contacts or frames. Smaller ones would not be worth a thread.
const ROWS_A_BATCH: usize = 1 << 15;
const FRAMES_A_BATCH: usize = 256;

/// The contacts of successive frames.
#[derive(Default)]
struct Batch<const D: usize> {
    frames: Range<usize>,
    rows: Vec<Row<D>>,
    /// Where those of each frame end.
    ends: Vec<usize>,
}

/// `find` appends the contacts of a frame. It is called for each in order.
pub fn list<const D: usize>(
    files: &Files,
    subject: Subject,
    mut find: impl FnMut(&Label, &mut Vec<Row<D>>) -> Result<()> + Send,
) -> Result<()> {
    let frames = files.frames();
    let bar = progress_bar("frames", frames.len() as u64);
    // Rows on the same terminal would tear the bar.
    if io::stdout().is_terminal() {
        bar.finish_and_clear();
    }
    let mut find =
        |frame: &Label, rows: &mut Vec<Row<D>>| find(frame, rows).inspect(|()| bar.inc(1));
    let names = Names::of(files);
    let mut listing = Listing::new(files, &names, &frames, subject);
    // One batch is written while the other is filled, and then they change places. The first to be written is empty.
    let mut ready = Batch::default();
    let mut next = Batch::default();
    while ready.frames.end < frames.len() {
        let start = ready.frames.end;
        let (found, written) = rayon::join(
            || next.fill(&frames, start, &mut find),
            || ready.write(&mut listing),
        );
        written?;
        std::mem::swap(&mut ready, &mut next);
        if found.is_err() {
            // The frames before the one that is refused are listed all the same.
            return ready.write(&mut listing).and(found);
        }
    }
    ready.write(&mut listing)?;
    listing.finish()
}

impl<const D: usize> Batch<D> {
    fn fill(
        &mut self,
        frames: &[Label],
        start: usize,
        mut find: impl FnMut(&Label, &mut Vec<Row<D>>) -> Result<()>,
    ) -> Result<()> {
        self.frames = start..start;
        self.rows.clear();
        self.ends.clear();
        for frame in frames[start..].iter().take(FRAMES_A_BATCH) {
            find(frame, &mut self.rows)?;
            self.ends.push(self.rows.len());
            self.frames.end += 1;
            if self.rows.len() >= ROWS_A_BATCH {
                break;
            }
        }
        Ok(())
    }

    fn write(&mut self, listing: &mut Listing<'_>) -> Result<()> {
        debug_assert_eq!(self.frames.len(), self.ends.len());
        let mut start = 0;
        for (frame, &end) in self.frames.clone().zip(&self.ends) {
            listing.add_frame(frame, &mut self.rows[start..end])?;
            start = end;
        }
        Ok(())
    }
}
