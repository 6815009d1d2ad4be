//! The run as one HTML file that needs nothing else.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jostle_draw::HeatMap;
use serde_json::json;

use super::density::TOP_OF_SCALE;
use super::tracks::{LEVELS, Sample, TOP_SPEED, Tracks};
use crate::human::RADIUS;
use crate::place::Place;
use crate::simulation::Simulation;

/// The colour of each level of density. For speed they run backward, so that dark is always a jam.
pub(super) fn colors() -> impl DoubleEndedIterator<Item = [u8; 3]> {
    (0..LEVELS).map(|level| HeatMap::color(0.15 + 0.85 * f32::from(level) / f32::from(LEVELS - 1)))
}

/// `replay.js` describes the data.
pub(super) fn page(place: &Place, tracks: &Tracks, simulation: &Simulation) -> String {
    let bytes = |sample: &Sample| {
        let [x0, x1] = sample.position[0].to_le_bytes();
        let [y0, y1] = sample.position[1].to_le_bytes();
        [x0, x1, y0, y1, sample.speed * LEVELS + sample.density]
    };
    let ring = |ring: &Vec<jostle::Vec2>| {
        ring.iter()
            .flat_map(|&point| tracks.pack(point))
            .collect::<Vec<_>>()
    };
    let outlines = place
        .floor
        .outlines
        .iter()
        .map(|rings| rings.iter().map(ring).collect::<Vec<_>>());
    let mut departures = vec![0; simulation.time().ceil() as usize + 1];
    for departure in simulation
        .people()
        .iter()
        .filter_map(|person| person.departure)
    {
        departures[departure.time.ceil() as usize] += 1;
    }
    let data = json!({
        "name": place.name,
        "people": place.people(),
        "every": tracks.every,
        "duration": simulation.time(),
        "interval": tracks.interval,
        "unit": tracks.unit(),
        "radius": RADIUS,
        "size": tracks.pack(place.floor.bounds.max()),
        "yDown": place.y_points_down,
        "outlines": outlines.collect::<Vec<_>>(),
        "exits": place.exits().map(|exit| [tracks.pack(exit.min()), tracks.pack(exit.max())].concat()).collect::<Vec<_>>(),
        "departures": departures,
        "colors": colors().collect::<Vec<_>>(),
        "tops": { "speed": TOP_SPEED, "density": TOP_OF_SCALE },
        "lengths": tracks.tracks.iter().map(Vec::len).collect::<Vec<_>>(),
        "samples": BASE64_STANDARD.encode(tracks.tracks.iter().flatten().flat_map(bytes).collect::<Vec<_>>()),
    });
    // The data goes in last and without any `<`, so that the map's name can only be text.
    include_str!("replay.html")
        .replace("/* script */", include_str!("replay.js"))
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1)
}
