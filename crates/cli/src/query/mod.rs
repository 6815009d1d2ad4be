//! `jostle query`

mod answer;
mod assets;
mod extent;
mod layout;
mod lines;
mod picture;
mod question;
mod shapes;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::console::tell;
use crate::input::{Encoding, Engine};
use layout::Layout;
use lines::for_each_question;
pub use lines::holds_questions;
pub use picture::picture;

#[derive(clap::Args)]
pub struct Args {
    /// The questions [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    _engine: Engine,
}

pub fn run(args: &Args) -> Result<()> {
    let path = args.file.as_deref().filter(|&path| path != "-");
    let mut out = BufWriter::new(io::stdout().lock());
    for_each_question(path, &args.encoding, |id, question, assets| {
        let answer = question.and_then(|question| {
            let layout = Layout::of(&question, assets);
            if let Some(loss) = layout.loss {
                tell(format_args!(
                    "warning: question {id}: a shape is so large that rounding to f32 moves it by up to {loss:.1e}"
                ));
            }
            answer::answer(&question, &layout, assets)
        });
        match answer {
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
