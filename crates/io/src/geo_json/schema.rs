//! The members of GeoJSON that are read. Any other may hold anything.

use std::fmt;

use jostle::glam::DVec2;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// A collection, a feature or a geometry.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct Object<'a> {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    #[serde(borrow)]
    pub features: Option<Features<'a>>,
    pub geometry: Option<&'a RawValue>,
    pub geometries: Option<Vec<Option<Object<'a>>>>,
    #[serde(default, deserialize_with = "even_null")]
    pub coordinates: Option<&'a RawValue>,
    pub id: Option<&'a RawValue>,
    pub properties: Option<&'a RawValue>,
    pub crs: Option<&'a RawValue>,
}

/// A member that is null is empty, but one that is missing may be misspelt.
fn even_null<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

/// Each is still text, so that only one at a time need be in memory as a tree.
pub(super) struct Features<'a>(pub Vec<&'a RawValue>);

impl<'de: 'a, 'a> Deserialize<'de> for Features<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Features(Vec::new()))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Features<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of features")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        loop {
            let named =
                |error| A::Error::custom(format_args!("in feature {}, {error}", self.0.len()));
            match list.next_element::<&RawValue>().map_err(named)? {
                // It is refused here already, since a long list of tiny values would take many times their text.
                Some(other) if !other.get().contains("\"type\"") => {
                    return Err(named(A::Error::missing_field("type")));
                }
                Some(feature) => self.0.push(feature),
                None => return Ok(self),
            }
        }
    }
}

/// The first two numbers of a position, or nothing for `[]`.
pub(super) struct Position(pub Option<DVec2>);

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Position(None))
    }
}

impl<'de> Visitor<'de> for Position {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a position")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Self, A::Error> {
        let Some(x) = numbers.next_element()? else {
            return Ok(self);
        };
        let y = numbers
            .next_element()?
            .ok_or_else(|| A::Error::custom("a position has only one number"))?;
        // A list here means that the nesting is not that of the type, so the rest must be numbers or null.
        while numbers.next_element::<Option<f64>>()?.is_some() {}
        Ok(Self(Some(DVec2::new(x, y))))
    }
}
