//! The peak of resident memory that ten million particles take, beside their positions and the answer.
//!
//! Each search has a process of its own, since the peak never falls. It runs on Linux.

use std::error::Error;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use jostle::Particles;
use jostle_scenes::ParticleScene;

type Failure = Box<dyn Error>;

const COUNT: usize = 10_000_000;
const SKIN: f32 = 0.15;
const NEAREST: usize = 7;
const STEPS: usize = 3;

fn main() -> Result<(), Failure> {
    if let Some(work) = env::args().nth(1) {
        return measure(&work);
    }
    for threads in ["1", "2"] {
        println!("{threads} thread(s)");
        for work in ["pairs", "skin", "lists", "nearest"] {
            let mut search = Command::new(env::current_exe()?);
            search.arg(work).env("RAYON_NUM_THREADS", threads);
            if !search.status()?.success() {
                return Err(format!("the search for {work} failed").into());
            }
        }
    }
    Ok(())
}

/// A periodic gas in space, with two pairs a particle.
fn measure(work: &str) -> Result<(), Failure> {
    let mut gas = ParticleScene::<3>::gas(COUNT);
    let positions = &mut gas.positions;
    let distance = ParticleScene::<3>::radius_holding(4.0);
    let before = bytes_of("VmRSS")?;

    let mut particles = Particles::new();
    particles.set_period([Some(gas.side); 3])?;
    particles.set_skin(if work == "skin" { SKIN } else { 0.0 })?;
    let mut indices = 0;
    let mut seconds = 0.0;
    for _ in 0..STEPS {
        // Further than the skin, so that each step finds its candidates anew.
        positions.iter_mut().for_each(|[x, ..]| *x += 2.0 * SKIN);
        let start = Instant::now();
        indices = match work {
            "lists" => (particles.neighbors_within(positions, distance)?.iter())
                .map(<[_]>::len)
                .sum(),
            "nearest" => NEAREST * particles.nearest(positions, NEAREST)?.len(),
            _ => 2 * particles.pairs_within(positions, distance)?.len(),
        };
        seconds = start.elapsed().as_secs_f64();
    }
    let bytes = bytes_of("VmHWM")? - before - indices * size_of::<u32>();
    let each = bytes as f64 / COUNT as f64;
    println!("  {work:8} {each:4.0} bytes a particle, {seconds:.2} s");
    Ok(())
}

fn bytes_of(field: &str) -> Result<usize, Failure> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find(|line| line.starts_with(field));
    let number = line.and_then(|line| line.split_whitespace().nth(1));
    let kibibytes: usize = number.ok_or("the system does not tell")?.parse()?;
    Ok(1024 * kibibytes)
}
