//! Reads questions, one a line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::assets::Assets;
use super::question::{self, Question};

/// 256 MiB, which holds a polygon of millions of corners.
const LONGEST_LINE: u64 = 1 << 28;

/// Calls `visit` with each line's id, as JSON, and its question.
pub(super) fn for_each_question(
    path: Option<&Path>,
    mut visit: impl FnMut(&str, Result<Question<'_>>, &mut Assets) -> Result<()>,
) -> Result<()> {
    let name = || {
        path.map_or("standard input".to_owned(), |path| {
            path.display().to_string()
        })
    };
    let mut input: Box<dyn BufRead> = match path {
        Some(path) => Box::new(BufReader::new(File::open(path).with_context(name)?)),
        None => Box::new(io::stdin().lock()),
    };
    let mut assets = Assets::beside(path);
    let mut bytes = Vec::new();
    for number in 1_u64.. {
        bytes.clear();
        match (&mut input)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .with_context(name)? as u64
        {
            0 => break,
            LONGEST_LINE => bail!("{}, line {number}: it is past the limit of 256 MiB", name()),
            _ if bytes.starts_with(b"\xff\xfe") => {
                bail!("{}: the text is UTF-16; save it as UTF-8", name())
            }
            _ => {}
        }
        let line = question::as_strict_json(&String::from_utf8_lossy(&bytes));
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
