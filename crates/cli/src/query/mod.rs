//! `jostle query`

mod answer;
mod picture;
mod question;
mod shapes;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::input::Engine;
pub use picture::picture;
use question::Question;
pub use question::is_question;
use shapes::Masks;

/// 256 MiB, which holds a polygon of millions of corners.
const LONGEST_LINE: u64 = 1 << 28;

#[derive(clap::Args)]
pub struct Args {
    /// The questions [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    _engine: Engine,
}

pub fn run(args: &Args) -> Result<()> {
    let path = args.file.as_deref().filter(|&path| path != "-");
    let mut out = BufWriter::new(io::stdout().lock());
    for_each_question(path, |id, question, masks| {
        match question.and_then(|question| answer::answer(&question, masks)) {
            Ok(answer) => writeln!(out, r#"{{"id":{id},"answer":{answer}}}"#)?,
            Err(error) => writeln!(
                out,
                r#"{{"id":{id},"error":{}}}"#,
                serde_json::Value::from(format!("{error:#}"))
            )?,
        }
        // Another program may be waiting for each answer before it asks again.
        if path.is_none() {
            out.flush()?;
        }
        Ok(())
    })?;
    Ok(out.flush()?)
}

/// Calls `visit` with each line's id, as JSON, and its question.
fn for_each_question(
    path: Option<&Path>,
    mut visit: impl FnMut(&str, Result<Question<'_>>, &mut Masks) -> Result<()>,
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
    let mut masks = Masks::beside(path);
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
                &mut masks,
            )?;
        }
    }
    Ok(())
}
