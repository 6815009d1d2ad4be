use std::path::PathBuf;

use crate::error::SetupError;

/// What the user calls a thing, and the file and line where they wrote it, if any.
#[derive(Clone)]
pub struct Label {
    pub name: String,
    pub source: Option<(PathBuf, usize)>,
}

impl Label {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            source: None,
        }
    }

    /// Has an error point at the line.
    pub fn blame(&self, cause: SetupError) -> SetupError {
        match self.source.clone() {
            Some((path, line)) => SetupError::InFile {
                path,
                line,
                cause: Box::new(cause),
            },
            None => cause,
        }
    }
}
