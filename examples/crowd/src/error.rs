use std::path::PathBuf;

/// Why a crowd cannot be set up.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("{}, line {line}: {cause}", path.display())]
    InFile {
        path: PathBuf,
        line: usize,
        cause: Box<Self>,
    },
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    /// A key or a value that a scenario file may not have.
    #[error("{0}")]
    Invalid(String),
    #[error("the map has no floor: that must be polygons, or the walkable cells of a grid")]
    NoFloor,
    #[error("the map has no exit; give one with --exit=X0,Y0,X1,Y1")]
    NoExit,
    #[error(
        "the floor is {0:.0} by {1:.0} m, past the limit of 64 square kilometres or 50 km a side; its lengths must be metres"
    )]
    FloorTooLarge(f32, f32),
    #[error(
        "the floor is {0:.4} by {1:.4} m, too small for a person; its lengths must be metres, not degrees"
    )]
    FloorTooSmall(f32, f32),
    #[error(
        "not enough memory: this may take {:.2} GB, with {:.2} for {people} people and {:.2} for finding their ways, but the limit is {:.2} GB (see --max-memory)",
        for_people + for_ways + for_the_rest, for_people, for_ways, available
    )]
    OutOfMemory {
        people: usize,
        /// In gigabytes, as are the others.
        for_people: f64,
        for_ways: f64,
        for_the_rest: f64,
        available: f64,
    },
    #[error(
        "{goal} cannot be reached: it has no floor with room for a person. The floor spans {span}"
    )]
    GoalOffFloor { goal: String, span: String },
    #[error("{goal} cannot be reached from the start: {}", why_cut_off(*narrowest))]
    GoalCutOff { goal: String, narrowest: f32 },
    #[error("no exit can be reached from the start: {}", why_cut_off(*narrowest))]
    StartCutOff { narrowest: f32 },
    #[error("{what} lies outside the floor, which spans {span}")]
    OffFloor { what: String, span: String },
    #[error("the start has no room for a person outside the exits")]
    NoRoom,
    #[error(
        "{asked} people do not fit: the part of the start from which an exit can be reached holds {room}{}",
if *is_shared { ", beside those of the groups before" } else { "" }
    )]
    TooManyPeople {
        asked: usize,
        room: usize,
        is_shared: bool,
    },
    #[error("{asked} people do not fit: the start holds no more than {most}")]
    StartTooSmall { asked: usize, most: usize },
    #[error(transparent)]
    Read(#[from] jostle_io::ReadError),
    #[error(transparent)]
    Shape(#[from] jostle::ShapeError),
    #[error(transparent)]
    Engine(#[from] jostle::Error),
}

fn why_cut_off(narrowest: f32) -> String {
    format!(
        "there is no way, or it is narrower than the {narrowest:.2} m that a floor of this size needs"
    )
}
