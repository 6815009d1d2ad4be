//! Names whose meaning shows only in the rest of the header, such as those of one program's files.

use super::names::{Meaning, Role, key_of};

/// What each column of a header means.
pub(super) fn meanings(names: &[String]) -> Vec<Option<Meaning>> {
    let keys: Vec<String> = names
        .iter()
        .map(|name| key_of(without_processor(name)))
        .collect();
    let has = |wanted: &[&str]| wanted.iter().all(|name| keys.iter().any(|key| key == name));
    let is_colour = has(&["r", "g", "b"]);
    let is_ind = has(&["recordingid", "trackid", "xcenter"]);
    let is_interaction = has(&["caseid", "trackid", "frameid"]);
    let is_sumo = has(&["timesteptime"]);
    let is_vadere = has(&["pedestrianid", "simtime"]);
    let has_initials = has(&["l", "w"]);

    let meaning = |(name, key): (&String, &String)| {
        Meaning::of(match key.as_str() {
            "r" if is_colour => return None,
            "recordingid" if is_ind => return Some(Meaning::plain(Role::Recording)),
            "caseid" if is_interaction => return Some(Meaning::plain(Role::Recording)),
            "heading" if is_ind => "heading/deg",
            "psirad" => "heading/rad",
            "l" if has_initials => "length",
            "startx" if is_vadere => "x",
            "starty" if is_vadere => "y",
            // Vehicles and persons have columns of their own, and a row fills those of one.
            "vehicleid" | "personid" if is_sumo => "id",
            "vehiclex" | "personx" if is_sumo => "x",
            "vehicley" | "persony" if is_sumo => "y",
            "vehiclez" | "personz" if is_sumo => "z",
            "vehicleangle" | "personangle" if is_sumo => "angle/compass",
            _ => without_processor(name),
        })
    };
    names.iter().zip(&keys).map(meaning).collect()
}

/// The point of a box that its position is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    Centre,
    /// The middle of its front, in SUMO's files.
    Front,
    /// That with the least x and y, in highD's.
    Corner,
}

pub(super) fn anchor(names: &[String]) -> Anchor {
    let has = |wanted: &str| names.iter().any(|name| key_of(name) == wanted);
    if has("timesteptime") {
        Anchor::Front
    } else if has("precedingxvelocity") || (has("xvelocity") && has("precedingid") && has("height"))
    {
        Anchor::Corner
    } else {
        Anchor::Centre
    }
}

/// Vadere adds the number of the processor that wrote a column, as in `x-PID1`.
fn without_processor(name: &str) -> &str {
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
    unnumbered.strip_suffix("-PID").unwrap_or(name)
}
