/// Why a crowd cannot be set up.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("the map has no floor: that must be polygons, or the walkable cells of a grid")]
    NoFloor,
    #[error("the map has no exit; give one with --exit=X0,Y0,X1,Y1")]
    NoExit,
    #[error(
        "the floor is {0:.0} by {1:.0} m, past the limit of 64 square kilometres or 50 km a side; its lengths must be metres"
    )]
    FloorTooLarge(f32, f32),
    #[error(
        "the exit {0} cannot be reached: it has no floor with room for a person. The floor spans {1}"
    )]
    ExitOffFloor(String, String),
    #[error("the exit {0} cannot be reached from the start")]
    ExitCutOff(String),
    #[error("the start {0} lies outside the floor, which spans {1}")]
    StartOffFloor(String, String),
    #[error(
        "no exit can be reached from the start, or it has no room for a person outside the exits"
    )]
    StartCutOff,
    #[error(
        "{asked} people do not fit: the part of the start from which an exit can be reached holds {room}"
    )]
    TooManyPeople { asked: usize, room: usize },
    #[error(transparent)]
    Read(#[from] jostle_io::ReadError),
    #[error(transparent)]
    Shape(#[from] jostle::ShapeError),
    #[error(transparent)]
    Engine(#[from] jostle::Error),
}
