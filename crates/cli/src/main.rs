//! The `jostle` command.

mod balls;
mod bench;
mod console;
mod draw;
mod input;
mod memory;
mod pairs;
mod period;
mod playback;
mod query;
mod remedies;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::tell;

/// Fast, exact collision detection: contacts in your files, pictures of them, and benchmarks.
#[derive(Parser)]
#[command(name = "jostle", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List every contact in a file, or between two, as CSV
    Pairs(pairs::Args),
    /// Answer questions about shapes, one JSON object a line
    Query(query::Args),
    /// Time the broad phase on built-in scenes, or that, whole frames or particle searches on your file
    Bench(bench::Args),
    /// Draw a file's bodies and contacts as SVG or PNG
    Draw(draw::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Pairs(args) => args.engine.run(|| pairs::run(&args)),
        Command::Query(args) => query::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Draw(args) => args.engine.run(|| draw::run(&args)),
    };
    let is_closed_pipe = |error: &anyhow::Error| {
        error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
