use std::fmt;
use std::path::{Path, PathBuf};

use crate::Remedy;

/// Why a file cannot be read. Its message has the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    path: PathBuf,
    problem: Problem,
}

/// The kind of a [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file cannot be opened or read.
    Io,
    /// It is damaged, or not of the format.
    Broken,
    /// It can be read in several ways, and an option must settle which.
    Ambiguous,
    /// It is past a limit.
    TooLarge,
    /// It is sound, but of a kind that is not read.
    Unsupported,
    /// An option is invalid.
    InvalidOption,
}

impl ReadError {
    /// What kind of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.problem.kind
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What might settle it.
    pub fn remedies(&self) -> &[Remedy] {
        &self.problem.remedies
    }

    /// The line, counted from 1, where there is one to name.
    pub fn line(&self) -> Option<usize> {
        self.problem.line
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.problem.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.problem.cause)
    }
}

/// An error that does not know its file yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub kind: ErrorKind,
    pub line: Option<usize>,
    pub cause: String,
    pub remedies: Vec<Remedy>,
}

impl ErrorKind {
    pub(crate) fn because(self, cause: impl fmt::Display) -> Problem {
        Problem {
            kind: self,
            line: None,
            cause: cause.to_string(),
            remedies: Vec::new(),
        }
    }
}

impl Problem {
    /// Names the line, unless one is named already.
    pub(crate) fn at(self, line: usize) -> Self {
        Self {
            line: self.line.or(Some(line)),
            ..self
        }
    }

    pub(crate) fn settled_by(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// Puts `context` before the cause.
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self {
            cause: format!("{context}: {}", self.cause),
            ..self
        }
    }

    pub(crate) fn in_file(self, path: &Path) -> ReadError {
        ReadError {
            path: path.to_owned(),
            problem: self,
        }
    }
}

/// A user's text, cut short and made safe to print in a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let visible = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    let shown: String = text.chars().take(LONGEST).map(visible).collect();
    format!(
        "`{shown}{}`",
        if text.chars().nth(LONGEST).is_some() {
            "…"
        } else {
            ""
        }
    )
}

/// The first of many such texts, and a count of the rest.
pub(crate) fn listed(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 24;
    let mut texts = texts.into_iter();
    let mut list: Vec<_> = (texts.by_ref().take(MOST).map(|text| quoted(text.as_ref()))).collect();
    match texts.count() {
        0 if list.is_empty() => list.push("none".to_owned()),
        0 => {}
        further => list.push(format!("and {further} more")),
    }
    list.join(", ")
}
