//! The engine's errors as Python's.

use std::fmt::{self, Display};

use jostle::{BroadError, Error, ParticleError};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;

/// An argument, and the row at fault if it has rows.
#[derive(Clone, Copy)]
pub struct Culprit<'a> {
    pub argument: &'a str,
    pub index: Option<usize>,
}

impl Display for Culprit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(index) => write!(f, "{}[{index}]", self.argument),
            None => f.write_str(self.argument),
        }
    }
}

pub fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub fn stale_id(culprit: Culprit<'_>, id: i64) -> PyErr {
    let message = format!("{culprit} is {id}, which names no body here; it may have been removed");
    PyKeyError::new_err(message)
}

pub fn raised(error: impl Into<Error>) -> PyErr {
    value_error(message_of(error.into()))
}

pub fn raised_at(culprit: Culprit<'_>, error: impl Into<Error>) -> PyErr {
    value_error(format_args!("{culprit}: {}", message_of(error.into())))
}

pub fn too_many_pairs(limit: usize) -> String {
    format!("there are more than {limit} pairs; `pair_limit` raises that limit")
}

/// Rewords those that speak of Rust's names, or of ids in its form.
fn message_of(error: Error) -> String {
    match error {
        Error::Particles(ParticleError::TooManyPairs { limit, .. }) => too_many_pairs(limit),
        Error::Broad(BroadError::TooManyPairs { limit, near, .. }) => format!(
            "more than {limit} pairs may meet, most densely near {near}; `pair_limit` raises that limit"
        ),
        Error::TooLargeForPeriod {
            axis,
            width,
            period,
            ..
        } => format!(
            "a body that is {width} wide is too large for the period of {period} on axis {axis}: \
             one that moves must be under half a period wide, and a static one at most a whole"
        ),
        Error::NotInHistory {
            asked,
            oldest,
            newest,
            ..
        } if oldest > newest => {
            format!(
                "frame {asked} is not in the history, which is empty: call `keep_history`, and then `detect`"
            )
        }
        Error::NeedsPairFilter | Error::NeedsFinder => {
            "the world was saved with a pair filter or a finder, which only Rust has".into()
        }
        other => other.to_string(),
    }
}
