use super::tracks::Tracks;
use crate::measure::Measurements;
use crate::scenario::Scenario;
use crate::simulation::Simulation;

/// A finished run, from which each file is written.
pub(super) struct Run<'a> {
    pub scenario: &'a Scenario,
    pub simulation: &'a Simulation<'a>,
    pub measurements: &'a Measurements<'a>,
    pub tracks: &'a Tracks,
}

/// To a thousandth, which is finer than anything here is known.
pub(super) fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 1000.0).round() / 1000.0 + 0.0
}
