//! A Tiled file as a tree, in the terms of its XML form. JSON is put in the same terms.

use std::borrow::Cow;
use std::str::FromStr;

use jostle::glam::DVec2;

use crate::ErrorKind;
use crate::error::{Problem, quoted};
use crate::memory::MemoryLimit;

const DEEPEST_NESTING: usize = 64;
const BYTES_AN_ELEMENT: u64 = 300;
const BYTES_AN_ATTRIBUTE: u64 = 150;

#[derive(Default)]
pub(super) struct Element<'a> {
    pub name: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element<'a>>,
    pub text: Cow<'a, str>,
}

impl<'a> Element<'a> {
    pub(super) fn new(name: &str, line: usize) -> Self {
        Self {
            name: name.to_owned(),
            line,
            ..Self::default()
        }
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<String>) {
        self.attributes.push((key.to_owned(), value.into()));
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(other, _)| other == key)?;
        Some(value)
    }

    /// Tiled 1.9 alone wrote `class` for it. A layer has always had that.
    pub(super) fn class(&self) -> Option<&str> {
        ["class", "type"]
            .into_iter()
            .find_map(|key| self.get(key).filter(|class| !class.is_empty()))
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub(super) fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn whole<T: FromStr>(&self, key: &str) -> Result<Option<T>, Problem> {
        // Some exporters write `16.0`.
        self.parsed(key, "a whole number in range", |text| {
            text.strip_suffix(".0").unwrap_or(text).parse().ok()
        })
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>, Problem> {
        self.parsed(key, "a number below 10^9", number)
    }

    pub(super) fn vector(&self, [x, y]: [&str; 2], default: DVec2) -> Result<DVec2, Problem> {
        Ok(DVec2::new(
            self.number(x)?.unwrap_or(default.x),
            self.number(y)?.unwrap_or(default.y),
        ))
    }

    pub(super) fn broken(&self, cause: impl std::fmt::Display) -> Problem {
        ErrorKind::Broken.because(cause).at(self.line)
    }

    fn parsed<T>(
        &self,
        key: &str,
        what: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let Some(text) = self.get(key).map(str::trim).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let invalid = || {
            self.broken(format_args!(
                "the {}'s {key} is {}, which is not {what}",
                self.name,
                quoted(text)
            ))
        };
        parse(text).map(Some).ok_or_else(invalid)
    }
}

/// It is rounded to `f32`: Tiled writes six digits, and an object's far side must meet the next one's near side.
pub(super) fn number(text: &str) -> Option<f64> {
    text.parse::<f32>()
        .ok()
        .filter(|number| number.abs() < 1e9)
        .map(f64::from)
}

/// Keeps a tree that is being built within the limits.
pub(super) struct Growth {
    limit: MemoryLimit,
    bytes: u64,
}

impl Growth {
    pub(super) fn new(limit: MemoryLimit) -> Self {
        Self { limit, bytes: 0 }
    }

    /// `depth` is the number of elements around it.
    pub(super) fn admit(&mut self, element: &Element<'_>, depth: usize) -> Result<(), Problem> {
        if depth >= DEEPEST_NESTING {
            let cause = format!("the nesting is past the limit of {DEEPEST_NESTING} levels");
            return Err(ErrorKind::TooLarge.because(cause).at(element.line));
        }
        self.bytes += BYTES_AN_ELEMENT + BYTES_AN_ATTRIBUTE * element.attributes.len() as u64;
        // The bodies need the other half.
        self.limit.check(2 * self.bytes, "the map")
    }
}
