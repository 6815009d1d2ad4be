//! Refuses a crowd that would not fit in memory, before any of it is made.

use jostle_runtime::available_memory;

use crate::error::SetupError;
use crate::route::Routes;
use crate::scenario::Scenario;

/// Measured where most people stand in a jam, and so have the most neighbours.
const BYTES_A_PERSON: f64 = 900.0;
const BYTES_A_WALL: f64 = 700.0;
/// The replay and the pictures.
const BYTES_OF_RESULTS: f64 = 100e6;
const GIGABYTE: f64 = 1e9;

/// `limit` is in gigabytes. Without one, all that the process may have counts.
pub fn check(scenario: &Scenario, limit: Option<f64>) -> Result<(), SetupError> {
    let available = limit.unwrap_or_else(|| available_memory() as f64 / GIGABYTE);
    let people = scenario.people();
    let for_people = people as f64 * BYTES_A_PERSON / GIGABYTE;
    let for_ways = Routes::bytes_for(scenario) as f64 / GIGABYTE;
    let for_walls = scenario.floor.walls.len() as f64 * BYTES_A_WALL;
    let for_the_rest = (for_walls + BYTES_OF_RESULTS) / GIGABYTE;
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
