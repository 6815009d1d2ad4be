//! A crowd simulation on jostle's public API.
//!
//! A [`place`] gives the floor and its exits, [`route`] the way to the nearest exit from anywhere,
//! [`simulation`] walks the people step by step, and [`record`] keeps what is to be shown.

mod args;
mod console;
mod error;
mod human;
mod place;
mod record;
mod route;
mod simulation;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use args::Args;
use console::tell;
use record::Recorder;
use simulation::Simulation;

fn main() -> ExitCode {
    let args = Args::parse();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0));
    let result = (pool.build().map_err(Into::into)).and_then(|pool| pool.install(|| run(&args)));
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(args: &Args) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}")?;
    let place = args.place()?;
    let bar = ProgressBar::new(place.people() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    bar.set_message("finding the ways out");
    let mut simulation = Simulation::new(&place, args.seed, args.strategy)?;
    let mut recorder = Recorder::new(args, &place, &simulation)?;

    while simulation.remaining() > 0 && simulation.time() < args.seconds {
        simulation.step()?;
        recorder.observe(&simulation)?;
        if simulation.is_at_multiple_of(1.0) {
            let time = simulation.time();
            let remaining = simulation.remaining();
            bar.set_position((place.people() - remaining) as u64);
            bar.set_message(format!("{time:.0} s, {remaining} people inside"));
        }
    }
    bar.set_message("drawing");
    let summary = recorder.finish(&simulation)?;
    drop(bar);
    Ok(write!(io::stdout(), "{summary}")?)
}
