//! What the readers of GeoJSON and of Tiled's JSON share.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::ErrorKind;
use crate::error::Problem;

/// An object whose values are still text.
pub(crate) type Members<'a> = BTreeMap<String, &'a RawValue>;

/// `first_line` is that of the text in which the error is.
pub(crate) fn invalid(error: &serde_json::Error, what: &str, first_line: usize) -> Problem {
    let cause = without_place(error);
    let problem = if cause.contains("recursion limit") {
        ErrorKind::TooLarge.because("the nesting is past the limit of 128 levels")
    } else {
        ErrorKind::Broken.because(format!("this is not valid {what}: {cause}"))
    };
    problem.at(first_line + error.line().saturating_sub(1))
}

pub(crate) fn without_place(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .split(" at line ")
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// A string, number or truth value as text.
pub(crate) fn scalar(json: &RawValue) -> Option<Cow<'_, str>> {
    match json.get().as_bytes() {
        [b'"', ..] => serde_json::from_str::<String>(json.get())
            .ok()
            .map(Cow::Owned),
        [b'{' | b'[' | b'n', ..] => None,
        _ => Some(json.get().into()),
    }
}

/// Where `part` begins in the text from which it is borrowed.
pub(crate) fn offset_in(text: &str, part: &RawValue) -> usize {
    part.get().as_ptr().addr() - text.as_ptr().addr()
}
