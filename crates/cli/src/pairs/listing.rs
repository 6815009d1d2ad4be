//! Lists contacts, events or episodes, frame by frame.

use std::io::{self, Stdout, Write};

use anyhow::Result;
use jostle::Relation;
use jostle_io::Label;
use rayon::prelude::*;

use super::episodes::{Episode, Episodes};
use super::output::{Field, Names, Output};
use crate::playback::Files;

/// A thread formats so many contacts at a time, and the text of so many such runs is in memory at once.
const ROWS_A_RUN: usize = 2048;
const RUNS_AT_ONCE: usize = 64;

/// A contact, with its normal from the first body to the second.
#[derive(Clone, Copy)]
pub struct Row<const D: usize> {
    pub tags: [u64; 2],
    pub relation: Relation,
    pub depth: f32,
    pub normal: [f32; D],
}

/// What is listed, with what that needs to remember.
pub enum Subject {
    Contacts,
    /// The pairs of the last frame, in order.
    Events(Vec<[u64; 2]>),
    Durations(Episodes),
}

pub struct Listing<'a> {
    out: Output<'a, Stdout>,
    files: &'a Files,
    names: &'a Names<'a>,
    frames: &'a [Label],
    subject: Subject,
}

impl<'a> Listing<'a> {
    pub fn new(
        files: &'a Files,
        names: &'a Names<'a>,
        frames: &'a [Label],
        subject: Subject,
    ) -> Self {
        Self {
            out: Output::new(io::stdout(), names),
            files,
            names,
            frames,
            subject,
        }
    }

    /// `rows` are all the contacts of the frame with this index, in any order and either way round.
    pub fn add_frame<const D: usize>(&mut self, index: usize, rows: &mut [Row<D>]) -> Result<()> {
        for row in rows.iter_mut().filter(|row| row.tags[0] > row.tags[1]) {
            row.tags.reverse();
            row.normal = row.normal.map(|part| -part);
        }
        rows.sort_unstable_by_key(|row| row.tags);
        // The header waits for the first frame, so that nothing is printed if that is refused.
        if index == 0 {
            self.write_header(D)?;
        }
        let frame = &self.frames[index];
        let pairs = rows.iter().map(|row| row.tags);
        match &mut self.subject {
            Subject::Contacts if rows.len() > ROWS_A_RUN => self.write_many_contacts(frame, rows),
            Subject::Contacts => write_contacts(&mut self.out, frame, rows),
            Subject::Events(last) => {
                let before = std::mem::replace(last, pairs.collect());
                write_events(&mut self.out, frame, &before, last)
            }
            Subject::Durations(episodes) => {
                let present: Vec<_> = self.files.tags(frame).collect();
                let over = episodes.add_frame(index as u32, pairs, &present)?;
                write_episodes(&mut self.out, self.frames, &over)
            }
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if let Subject::Durations(episodes) = &self.subject {
            write_episodes(&mut self.out, self.frames, episodes.rest())?;
        }
        self.out.flush()
    }

    /// Printing a contact takes longer than finding it, so all threads help.
    fn write_many_contacts<const D: usize>(
        &mut self,
        frame: &Label,
        rows: &[Row<D>],
    ) -> Result<()> {
        let names = self.names;
        let formatted = |run: &[Row<D>]| {
            let mut text = Vec::new();
            let mut out = Output::new(&mut text, names);
            write_contacts(&mut out, frame, run)?;
            out.flush()?;
            drop(out);
            Ok(text)
        };
        self.out.flush()?;
        for runs in rows.chunks(ROWS_A_RUN * RUNS_AT_ONCE) {
            let texts: Vec<_> = runs
                .par_chunks(ROWS_A_RUN)
                .map(formatted)
                .collect::<Result<_>>()?;
            texts
                .iter()
                .try_for_each(|text| io::stdout().write_all(text))?;
        }
        Ok(())
    }

    fn write_header(&mut self, dimensions: usize) -> Result<()> {
        let names: &[&str] = match self.subject {
            Subject::Contacts => {
                &["frame", "a", "b", "relation", "depth", "nx", "ny", "nz"][..5 + dimensions]
            }
            Subject::Events(_) => &["frame", "a", "b", "event"],
            Subject::Durations(_) => &["a", "b", "first", "last", "frames", "duration", "end"],
        };
        names.iter().for_each(|name| self.out.word(name));
        self.out.end_row()
    }
}

fn write_contacts<const D: usize>(
    out: &mut Output<'_, impl Write>,
    frame: &Label,
    rows: &[Row<D>],
) -> Result<()> {
    let frame = Field::of(frame);
    for row in rows {
        out.field(&frame);
        out.names(row.tags);
        // The words of `Display`, without the cost of a formatter.
        out.word(if row.relation == Relation::Touching {
            "touching"
        } else {
            "overlapping"
        });
        out.number(row.depth);
        row.normal.into_iter().for_each(|part| out.number(part));
        out.end_row()?;
    }
    Ok(())
}

fn write_events(
    out: &mut Output<'_, impl Write>,
    frame: &Label,
    before: &[[u64; 2]],
    now: &[[u64; 2]],
) -> Result<()> {
    let frame = Field::of(frame);
    // Both lists are sorted, so one pass takes each pair of either in order.
    let mut before = before.iter().peekable();
    let mut now = now.iter().peekable();
    loop {
        let tags = match (before.peek(), now.peek()) {
            (Some(&&old), Some(&&new)) => old.min(new),
            (Some(&&only), None) | (None, Some(&&only)) => only,
            (None, None) => return Ok(()),
        };
        let was = before.next_if_eq(&&tags).is_some();
        let is = now.next_if_eq(&&tags).is_some();
        if was != is {
            out.field(&frame);
            out.names(tags);
            out.word(if is { "began" } else { "ended" });
            out.end_row()?;
        }
    }
}

fn write_episodes<'a>(
    out: &mut Output<'_, impl Write>,
    frames: &[Label],
    episodes: impl IntoIterator<Item = &'a Episode>,
) -> Result<()> {
    for episode in episodes {
        let [first, last] = [episode.first, episode.last].map(|index| &frames[index as usize]);
        out.names(episode.tags);
        out.field(&Field::of(first));
        out.field(&Field::of(last));
        out.word(&episode.frames.to_string());
        out.word(
            &last
                .since(first)
                .map(|it| it.to_string())
                .unwrap_or_default(),
        );
        out.word(episode.end.name());
        out.end_row()?;
    }
    Ok(())
}
