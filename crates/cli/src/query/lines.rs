//! Reads questions, one a line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use jostle_io::{Remedy, TextDecoder};

use super::assets::Assets;
use super::question::{self, Question};
use crate::console::tell;
use crate::input::{Encoding, name_of};
use crate::remedies::with_flags;

/// 256 MiB, which holds a polygon of millions of corners.
const LONGEST_LINE: usize = 1 << 28;
const LONGEST_PIECE: u64 = 1 << 20;

/// Calls `visit` with each line's id, as JSON, and its question.
pub(super) fn for_each_question(
    path: Option<&Path>,
    encoding: &Encoding,
    mut visit: impl FnMut(&str, Result<Question<'_>>, &mut Assets) -> Result<()>,
) -> Result<()> {
    let name = name_of(path.unwrap_or("-".as_ref()));
    let mut lines = Lines::open(path, encoding).with_context(|| name.clone())?;
    let mut assets = Assets::beside(path);
    let mut has_warned = false;
    for number in 1_u64.. {
        let Some(line) = lines
            .next()
            .with_context(|| format!("{name}, line {number}"))?
        else {
            break;
        };
        if !has_warned && let Some(warning) = lines.decoder.warning() {
            tell(format_args!(
                "warning: {name}: {}",
                with_flags(&warning, [Remedy::Encoding])
            ));
            has_warned = true;
        }
        let line = question::as_strict_json(&line);
        if !line.is_empty() {
            let question = Question::parse(&line)
                .with_context(|| format!("line {number} is not a JSON object"));
            visit(
                question.as_ref().map_or("null", Question::id),
                question,
                &mut assets,
            )?;
        }
    }
    Ok(())
}

pub fn holds_questions(path: &Path, encoding: &Encoding) -> bool {
    // A pipe can be read only once, so it is not looked into.
    let Some(mut lines) = path
        .is_file()
        .then(|| Lines::open(Some(path), encoding).ok())
        .flatten()
    else {
        return false;
    };
    let mut all = std::iter::from_fn(|| lines.next().ok()?);
    all.find(|line| !line.trim().is_empty())
        .is_some_and(|line| question::is_question(&line))
}

/// It reads no further than it must, since another program may wait for an answer before it asks again.
struct Lines {
    input: Box<dyn BufRead>,
    decoder: TextDecoder,
    /// What is decoded, and where the next line begins in that.
    text: String,
    start: usize,
    is_at_end: bool,
    has_line_feeds: bool,
}

impl Lines {
    fn open(path: Option<&Path>, encoding: &Encoding) -> Result<Self> {
        let input: Box<dyn BufRead> = match path {
            Some(path) => Box::new(BufReader::new(File::open(path)?)),
            None => Box::new(io::stdin().lock()),
        };
        Ok(Self {
            input,
            decoder: encoding.decoder(),
            text: String::new(),
            start: 0,
            is_at_end: false,
            has_line_feeds: false,
        })
    }

    fn next(&mut self) -> Result<Option<String>> {
        let mut searched = 0;
        loop {
            // Old Mac programs end a line with a carriage return alone.
            let ending = if self.has_line_feeds { '\n' } else { '\r' };
            let rest = &self.text[self.start..];
            let len = match rest[searched..].find(ending) {
                Some(end) => searched + end + 1,
                None if self.is_at_end => rest.len(),
                None if rest.len() > LONGEST_LINE => bail!("it is past the limit of 256 MiB"),
                None => {
                    searched = rest.len();
                    self.read_piece()?;
                    continue;
                }
            };
            self.start += len;
            return Ok((len > 0).then(|| rest[..len].to_owned()));
        }
    }

    fn read_piece(&mut self) -> Result<()> {
        self.text.drain(..std::mem::take(&mut self.start));
        let mut piece = Vec::new();
        (&mut self.input)
            .take(LONGEST_PIECE)
            .read_until(b'\n', &mut piece)?;
        self.is_at_end = piece.is_empty();
        self.has_line_feeds |= piece.ends_with(b"\n");
        self.decoder.decode(&piece, self.is_at_end, &mut self.text);
        Ok(())
    }
}
