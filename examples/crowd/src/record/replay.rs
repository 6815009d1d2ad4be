//! The run as one HTML file that needs nothing else.

use std::io::Write;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jostle::Vec2;
use jostle_draw::HeatMap;
use serde_json::{Value, json};

use super::marks::{Marks, marks};
use super::run::{Run, rounded};
use super::tracks::{LEVELS, Sample, TOP_DENSITY, TOP_SPEED};

/// `replay.js` describes the data.
pub(super) fn page(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let Run {
        scenario,
        simulation,
        tracks,
        ..
    } = run;
    let bytes = |sample: &Sample| {
        let [x0, x1] = sample.position[0].to_le_bytes();
        let [y0, y1] = sample.position[1].to_le_bytes();
        [x0, x1, y0, y1, sample.speed * LEVELS + sample.density]
    };
    let line =
        |points: &Vec<Vec2>| Value::from_iter(points.iter().flat_map(|&point| tracks.pack(point)));
    let outline = |rings: &Vec<Vec<Vec2>>| Value::from_iter(rings.iter().map(line));
    let kind = |kind: &Marks| {
        let marks = kind
            .marks
            .iter()
            .map(|(name, points)| json!([name, line(points)]));
        json!({ "kind": kind.kind, "color": kind.color, "marks": Value::from_iter(marks) })
    };
    // The palest colours would not show on the floor.
    let color = |level: u8| HeatMap::color(0.15 + 0.85 * f32::from(level) / f32::from(LEVELS - 1));
    let shown = tracks
        .tracks
        .iter()
        .zip(simulation.journeys.iter().step_by(tracks.every));
    let shown = shown.map(|(track, journey)| [track.first, track.samples.len(), journey.group]);
    let samples = tracks.tracks.iter().flat_map(|track| &track.samples);
    let inside = run
        .measurements
        .inside
        .iter()
        .map(|(_, counts)| counts.iter().sum::<u32>());
    let data = json!({
        "name": scenario.name,
        "every": tracks.every,
        "duration": rounded(simulation.time()),
        "interval": tracks.interval,
        "unit": tracks.unit(),
        "corner": (scenario.origin + scenario.floor.bounds.min().as_dvec2()).to_array(),
        "radius": scenario.model.radius,
        "size": tracks.pack(scenario.floor.bounds.max()),
        "yDown": scenario.y_points_down,
        "outlines": Value::from_iter(scenario.floor.outlines.iter().map(outline)),
        "marks": Value::from_iter(marks(scenario)?.iter().map(kind)),
        "groups": Value::from_iter(scenario.groups.iter().map(|group| &*group.label.name)),
        "inside": Value::from_iter(inside),
        "colors": Value::from_iter((0..LEVELS).map(color)),
        "tops": { "speed": TOP_SPEED, "density": TOP_DENSITY },
        "tracks": Value::from_iter(shown),
        "samples": BASE64_STANDARD.encode(samples.flat_map(bytes).collect::<Vec<_>>()),
    });
    // The data goes in last and without any `<`, so that a name can only be text.
    let page = include_str!("replay.html")
        .replace("/* script */", include_str!("replay.js"))
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1);
    Ok(file.write_all(page.as_bytes())?)
}
