//! What a column's name says that it holds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Parts a table into scenes that have nothing to do with each other.
    Recording,
    /// Counts only beside a time of day.
    Date,
    Frame,
    Id,
    X,
    Y,
    Z,
    Radius,
    Diameter,
    Length,
    Width,
    Height,
    Depth,
    Angle,
    Layer,
    Wkt,
}

/// The names of each role, without case, spaces or punctuation. Of two columns, the earlier name wins.
pub(super) const NAMES: [(Role, &str); 16] = [
    (Role::Recording, ""),
    (Role::Date, "date"),
    (
        Role::Frame,
        "frame frameid frameno framenr framenumber frameindex fr step timestep tick iteration time t timestamp datetime \
         simtime simulationtime timesteptime positiont basedatetime",
    ),
    (
        Role::Id,
        "id agentid personid pedestrianid pedid persid trackid bodyid objectid particleid vehicleid entityid agent \
         person pedestrian ped track body object particle name trajectoryid trajid vehid vehicle walkerid walker mmsi \
         spotid",
    ),
    (
        Role::X,
        "x posx xpos positionx xposition centerx centrex xcenter xcentre cx px coordx xcoord xcoordinate easting \
         longitude lon lng long",
    ),
    (
        Role::Y,
        "y posy ypos positiony yposition centery centrey ycenter ycentre cy py coordy ycoord ycoordinate northing \
         latitude lat",
    ),
    (
        Role::Z,
        "z posz zpos positionz zposition centerz centrez zcenter zcentre cz pz coordz zcoord zcoordinate",
    ),
    (Role::Radius, "radius r"),
    (Role::Diameter, "diameter"),
    (Role::Length, "length vehiclelength"),
    (Role::Width, "width w sizex vehiclewidth"),
    (Role::Height, "height h sizey"),
    (Role::Depth, "depth sizez"),
    (Role::Angle, "angle rotation theta yaw heading orientation"),
    (Role::Layer, "layer"),
    (
        Role::Wkt,
        "wkt geometry geom thegeom wktgeom shape stastext stasewkt wkb wkbgeometry",
    ),
];

pub(super) const DEGREES: &str = "deg";
/// Degrees clockwise from north.
pub(super) const COMPASS: &str = "compass";
/// What a row of units gives an angle, if it is none of these.
pub(super) const UNKNOWN: &str = "unknown unit";
pub(super) const DAY_FIRST: &str = "dmy";
pub(super) const MONTH_FIRST: &str = "mdy";

/// The spellings of each unit, the usual one first.
const UNITS: [&str; 18] = [
    "m meter meters metre metres",
    "cm centimeter centimeters centimetre centimetres",
    "mm millimeter millimeters millimetre millimetres",
    "km",
    "µm μm um micron microns micrometer micrometers",
    "nm",
    "å angstrom",
    "px pixel pixels",
    "ft feet",
    "in inch inches",
    "deg degree degrees ° degreeseast degreesnorth",
    COMPASS,
    "rad radian radians",
    "s sec seconds utc",
    "ms",
    "ns",
    DAY_FIRST,
    MONTH_FIRST,
];

impl Role {
    /// Its first name.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Recording => "recording",
            _ => NAMES[self as usize].1.split(' ').next().unwrap_or_default(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Meaning {
    pub role: Role,
    /// The name among those of the role, and its place there.
    pub key: &'static str,
    pub rank: usize,
    pub unit: Option<&'static str>,
}

impl Meaning {
    pub(super) fn plain(role: Role) -> Self {
        Self {
            role,
            key: role.name(),
            rank: 0,
            unit: None,
        }
    }

    pub(super) fn of(name: &str) -> Option<Self> {
        let lower = name.to_lowercase();
        let mut words: Vec<&str> = words(&lower).collect();
        let unit = words
            .last()
            .filter(|_| words.len() > 1)
            .and_then(|last| unit(last));
        if unit.is_some() {
            words.pop();
            // As in `x in m`.
            words.pop_if(|word| *word == "in");
        }
        let wanted = words.concat();
        NAMES.iter().find_map(|&(role, names)| {
            let (rank, key) = names
                .split_whitespace()
                .enumerate()
                .find(|&(_, key)| key == wanted)?;
            Some(Self {
                role,
                key,
                rank,
                unit,
            })
        })
    }

    /// Whether this name may as well be that of something else, and so counts only where its values fit.
    pub(super) fn is_doubtful_id(&self) -> bool {
        Self::of("name").is_some_and(|name| self.rank >= name.rank)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '°')
        .filter(|word| !word.is_empty())
}

/// A name without case, spaces or punctuation.
pub(super) fn key_of(name: &str) -> String {
    words(&name.to_lowercase()).collect()
}

/// The usual spelling of a unit, which may be in brackets.
pub(super) fn unit(text: &str) -> Option<&'static str> {
    let key = key_of(text);
    let spellings = UNITS
        .into_iter()
        .find(|spellings| spellings.split(' ').any(|known| known == key))?;
    spellings.split(' ').next()
}
