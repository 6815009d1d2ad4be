//! One line of JSON.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::value::RawValue;

/// An object whose values are parsed only when they are asked for, so that unknown keys can hold anything.
pub struct Question<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Question<'a> {
    pub fn parse(json: &'a str) -> Result<Self> {
        serde_json::from_str(json).map(Self).map_err(without_place)
    }

    /// Its id, exactly as it was written.
    pub fn id(&self) -> &'a str {
        self.0.get("id").map_or("null", |id| id.get())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Result<T> {
        let value = self
            .0
            .get(key)
            .with_context(|| format!("`{key}` is missing"))?;
        serde_json::from_str(value.get())
            .map_err(without_place)
            .with_context(|| format!("in `{key}`"))
    }

    pub fn object(&self, key: &str) -> Result<Self> {
        self.get(key).map(Self)
    }
}

/// The place is within one value, and would mislead.
fn without_place(error: serde_json::Error) -> anyhow::Error {
    anyhow!(
        "{}",
        error
            .to_string()
            .split(" at line ")
            .next()
            .unwrap_or_default()
    )
}

pub fn is_question(line: &str) -> bool {
    Question::parse(&as_strict_json(line))
        .is_ok_and(|question| question.has("query") && !question.has("type"))
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. They become numbers too large for `f32`, so
/// that the question gets an error of its own, with its id.
pub fn as_strict_json(line: &str) -> String {
    let mut rest = line.trim_start_matches('\u{feff}').trim();
    let mut strict = String::new();
    let mut in_string = false;
    let mut is_escaped = false;
    while let Some(next) = rest.chars().next() {
        let word = ["NaN", "Infinity"]
            .into_iter()
            .find(|word| !in_string && rest.starts_with(word));
        strict.push_str(word.map_or(&rest[..next.len_utf8()], |_| "1e99"));
        rest = &rest[word.map_or(next.len_utf8(), str::len)..];
        in_string ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
    }
    strict
}
