//! Refuses a crowd that would not fit in memory, before any of it is made.

use std::f64::consts::PI;

use jostle_runtime::available_memory;

use crate::error::SetupError;
use crate::route::Routes;
use crate::scenario::Scenario;

/// The densest jam, in people a square metre. The estimate holds if all stand in one.
const JAM: f64 = 10.0;
/// These are measured: for someone on the floor, for each of their neighbours, and for anyone who ever was there.
const BYTES_A_WALKER: f64 = 560.0;
const BYTES_A_NEIGHBOR: f64 = 12.0;
const BYTES_A_JOURNEY: f64 = 100.0;
const BYTES_A_WALL: f64 = 700.0;
/// The program and its pictures, and the most that the replay takes in all and for one person.
const BYTES_AT_LEAST: f64 = 30e6;
const BYTES_OF_A_REPLAY: f64 = 60e6;
const BYTES_A_TRACK: f64 = 50e3;
const GIGABYTE: f64 = 1e9;

/// `limit` is in gigabytes. Without one, all that the process may have counts.
pub fn check(scenario: &Scenario, limit: Option<f64>) -> Result<(), SetupError> {
    let available = limit.unwrap_or_else(|| available_memory() as f64 / GIGABYTE);
    let people = scenario.people();
    let room = JAM * f64::from(scenario.floor.bounds.size().element_product());
    let walkers = room.min(people as f64);
    let neighbors = JAM * PI * f64::from(scenario.model.sight).powi(2);
    let for_walkers = walkers * (BYTES_A_WALKER + neighbors * BYTES_A_NEIGHBOR);
    let for_people = (for_walkers + people as f64 * BYTES_A_JOURNEY) / GIGABYTE;
    let for_ways = Routes::bytes_for(scenario) as f64 / GIGABYTE;
    let for_walls = scenario.floor.walls.len() as f64 * BYTES_A_WALL;
    let for_the_replay = (people as f64 * BYTES_A_TRACK).min(BYTES_OF_A_REPLAY);
    let for_the_rest = (BYTES_AT_LEAST + for_walls + for_the_replay) / GIGABYTE;
    if for_people + for_ways + for_the_rest <= available {
        return Ok(());
    }
    Err(SetupError::OutOfMemory {
        people,
        for_people,
        for_ways,
        for_the_rest,
        available,
    })
}
