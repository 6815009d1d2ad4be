//! The form of a scenario file. What is `Spanned` knows where in the file it stands.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::spread::Spread;

pub(super) type Named<T> = BTreeMap<Spanned<String>, Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub name: Option<Spanned<String>>,
    pub seed: Option<u64>,
    pub seconds: Option<Spanned<Number>>,
    pub interval: Option<Spanned<Number>>,
    pub floor: Spanned<Floor>,
    #[serde(default)]
    pub exits: Named<Corners>,
    #[serde(default)]
    pub waypoints: Named<Corners>,
    pub groups: Named<Group>,
    #[serde(default)]
    pub lines: Named<Corners>,
    #[serde(default)]
    pub areas: Named<Region>,
    #[serde(default)]
    pub model: Named<Number>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table [floor] with `file` or `wkt`"
)]
pub(super) struct Floor {
    pub file: Option<Spanned<PathBuf>>,
    pub wkt: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table as in [groups.visitors]")]
pub(super) struct Group {
    pub count: Option<Spanned<Number>>,
    pub inflow: Option<Spanned<Inflow>>,
    pub start: Option<Spanned<Region>>,
    pub speed: Option<Spanned<Spread>>,
    pub delay: Option<Spanned<Spread>>,
    #[serde(default)]
    pub via: Vec<Spanned<String>>,
    pub exits: Option<Spanned<Vec<Spanned<String>>>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table as in { rate = 2, from = 0, until = 60 }"
)]
pub(super) struct Inflow {
    pub rate: Spanned<Number>,
    pub from: Option<Spanned<Number>>,
    pub until: Spanned<Number>,
}

// These are enums, even with one variant, so that a value of another kind gets a plain message.

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number")]
pub(super) enum Number {
    Of(f64),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected two points, as in [x0, y0, x1, y1]")]
pub(super) enum Corners {
    Flat([f64; 4]),
    Nested([[f64; 2]; 2]),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a box as in [x0, y0, x1, y1], or a polygon as in [[x, y], [x, y], [x, y]]"
)]
pub(super) enum Region {
    Box(Corners),
    Polygon(Vec<[f64; 2]>),
}

/// The entries of a table, in the order of the file.
pub(super) fn in_order<T>(table: &Named<T>) -> Vec<(&Spanned<String>, &Spanned<T>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    entries
}
