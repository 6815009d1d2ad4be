//! A crowd simulation on jostle's public API.
//!
//! A [`scenario`] says who goes where on which floor, [`route`] finds the quickest way from anywhere,
//! [`simulation`] walks the people step by step, [`measure`] counts them, and [`record`] writes the results.

mod args;
mod console;
mod error;
mod measure;
mod memory;
mod record;
mod route;
mod scenario;
mod simulation;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use args::Args;
use console::{tell, warn};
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
    let scenario = args.scenario()?;
    memory::check(&scenario, args.max_memory)?;
    let bar = ProgressBar::new(scenario.people() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    bar.set_message("finding the ways out");
    let mut simulation = Simulation::new(&scenario, args.strategy)?;
    for warning in &simulation.warnings {
        bar.suspend(|| warn(warning));
    }
    let mut recorder = bar.suspend(|| Recorder::new(args, &scenario, &simulation))?;

    while !simulation.is_over() {
        simulation.step()?;
        recorder.observe(&simulation)?;
        if simulation.is_at_multiple_of(1.0) {
            let time = simulation.time();
            let inside = simulation.inside_count();
            bar.set_position(simulation.departures as u64);
            bar.set_message(format!("{time:.0} s, {inside} people inside"));
        }
    }
    bar.set_message("writing the results");
    let summary = recorder.finish(&simulation)?;
    drop(bar);
    if let Some(warning) = simulation.stall_warning() {
        warn(warning);
    }
    Ok(write!(io::stdout(), "{summary}")?)
}
