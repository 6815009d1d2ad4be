//! `--period`, and the boxes of LAMMPS dumps.

use std::str::FromStr;

use anyhow::{Result, bail};
use jostle_io::{Format, Label};

use crate::playback::{Files, frame_index};

#[derive(clap::Args)]
pub struct Wrapping {
    /// Wrap the world around, as in 40,40 or 40,40,none; three lengths mean --3d
    #[arg(long, value_name = "LENGTHS", allow_hyphen_values = true)]
    period: Option<Period>,
}

impl Wrapping {
    pub fn is_given(&self) -> bool {
        self.period.is_some()
    }

    pub fn implies_3d(&self) -> bool {
        self.period.is_some_and(|period| period.axes == 3)
    }

    pub fn check(&self, in_space: bool) -> Result<()> {
        if in_space && self.is_given() && !self.implies_3d() {
            bail!(
                "in 3D, --period needs three lengths; write `none` for an axis that does not wrap"
            );
        }
        Ok(())
    }

    /// The length after which each axis wraps in `frame`: the flag's, or else that of the dumps.
    pub fn lengths(&self, files: &Files, frame: &Label) -> Result<[Option<f64>; 3]> {
        if let Some(period) = self.period {
            return Ok(period.lengths);
        }
        let present = (files.documents().iter())
            .filter_map(|document| Some((document, frame_index(document, frame)?)));
        let dumps = present
            .clone()
            .filter(|(document, _)| document.format() == Format::Lammps);
        let mut shared = [None; 3];
        for (dump, index) in dumps {
            for (shared, length) in shared.iter_mut().zip(dump.period(index)) {
                if shared.zip(length).is_some_and(|(a, b)| a != b) {
                    bail!(
                        "frame {frame}: the two dumps have different boxes; choose one with --period"
                    );
                }
                *shared = shared.or(length);
            }
        }
        // A run in two dimensions has a thin box that wraps in z, which would be too short for any reach.
        let particles = present.filter_map(|(document, index)| document.particles(index));
        let mut heights = particles.flatten().map(|particle| particle.position()[2]);
        let first = heights.next();
        if shared[2].is_some() && heights.all(|z| Some(z) == first) {
            shared[2] = None;
        }
        Ok(shared)
    }
}

#[derive(Clone, Copy)]
struct Period {
    lengths: [Option<f64>; 3],
    /// How many were given: two or three.
    axes: usize,
}

impl FromStr for Period {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fields: Vec<&str> = text.split(',').map(str::trim).collect();
        if !(2..=3).contains(&fields.len()) {
            return Err(
                "give a length or `none` for each of two or three axes, as in 40,40".into(),
            );
        }
        let mut lengths = [None; 3];
        for (length, field) in lengths.iter_mut().zip(&fields) {
            *length = match field.parse::<f64>() {
                Ok(length) if length > 0.0 && length.is_finite() => Some(length),
                _ if field.eq_ignore_ascii_case("none") => None,
                _ => {
                    return Err(format!(
                        "`{field}` is neither a length above zero nor `none`"
                    ));
                }
            };
        }
        Ok(Self {
            lengths,
            axes: fields.len(),
        })
    }
}
