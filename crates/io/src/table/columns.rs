//! What a column's name says that it holds.

use crate::ErrorKind;
use crate::error::{Problem, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Frame,
    Id,
    X,
    Y,
    Z,
    Radius,
    Diameter,
    Width,
    Height,
    Depth,
    Angle,
    Layer,
    Wkt,
}

/// The names of each role, without case, spaces or punctuation. Of two columns, the earlier name wins.
const NAMES: [(Role, &str); 13] = [
    (
        Role::Frame,
        "frame frameid frameno framenr framenumber frameindex fr step timestep tick iteration time t timestamp datetime",
    ),
    (
        Role::Id,
        "id agentid personid pedestrianid pedid persid trackid bodyid objectid particleid vehicleid entityid agent person pedestrian ped track body object particle name",
    ),
    (
        Role::X,
        "x posx xpos positionx xposition centerx centrex xcenter xcentre cx px coordx xcoord xcoordinate easting longitude lon lng",
    ),
    (
        Role::Y,
        "y posy ypos positiony yposition centery centrey ycenter ycentre cy py coordy ycoord ycoordinate northing latitude lat",
    ),
    (
        Role::Z,
        "z posz zpos positionz zposition centerz centrez zcenter zcentre cz pz coordz zcoord zcoordinate",
    ),
    (Role::Radius, "radius r"),
    (Role::Diameter, "diameter"),
    (Role::Width, "width w sizex"),
    (Role::Height, "height h sizey"),
    (Role::Depth, "depth sizez"),
    (Role::Angle, "angle rotation theta yaw heading orientation"),
    (Role::Layer, "layer"),
    (Role::Wkt, "wkt geometry geom thegeom wktgeom shape"),
];

const LENGTH_UNITS: [(&str, &str); 8] = [
    ("m", "m meter meters metre metres"),
    ("cm", "cm"),
    ("mm", "mm"),
    ("km", "km"),
    ("µm", "um µm"),
    ("px", "px pixel pixels"),
    ("ft", "ft feet"),
    ("in", "in inch inches"),
];
const DEGREES: [&str; 4] = ["deg", "degree", "degrees", "°"];
const OTHER_UNITS: [&str; 8] = [
    "rad", "radian", "radians", "s", "sec", "seconds", "ms", "ns",
];

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub index: usize,
    pub role: Role,
    /// Its name's place among those of the role.
    rank: usize,
    pub unit: Option<String>,
    pub name: String,
}

impl Column {
    fn named(index: usize, name: &str) -> Option<Self> {
        let lower = name.to_lowercase();
        let mut words: Vec<&str> = lower
            .split(|c: char| !c.is_alphanumeric() && c != '°')
            .filter(|word| !word.is_empty())
            .collect();
        let is_unit = |word: &&str| {
            length_unit(word).is_some() || DEGREES.contains(word) || OTHER_UNITS.contains(word)
        };
        let unit = words
            .last()
            .copied()
            .filter(|word| words.len() > 1 && is_unit(word));
        words.truncate(words.len() - usize::from(unit.is_some()));
        words.pop_if(|word| unit.is_some() && *word == "in");
        let key = words.concat();
        NAMES.iter().find_map(|&(role, names)| {
            let rank = names.split(' ').position(|known| known == key)?;
            let unit = unit.map(|unit| length_unit(unit).unwrap_or(unit).to_owned());
            Some(Self {
                index,
                role,
                rank,
                unit,
                name: name.to_owned(),
            })
        })
    }

    pub(super) fn is_in_degrees(&self) -> bool {
        self.unit
            .as_deref()
            .is_some_and(|unit| DEGREES.contains(&unit))
    }
}

fn length_unit(word: &str) -> Option<&'static str> {
    LENGTH_UNITS
        .iter()
        .find(|(_, spellings)| spellings.split(' ').any(|known| known == word))
        .map(|&(unit, _)| unit)
}

/// The columns of a table that have a meaning.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// For each role, its columns, the best first.
    by_role: [Vec<Column>; NAMES.len()],
    /// How many columns are named, with a meaning or not.
    pub count: usize,
}

impl Columns {
    /// The columns of a header, if those names give a position or a geometry.
    pub(super) fn of_header(names: &[String]) -> Option<Self> {
        let mut by_role: [Vec<Column>; NAMES.len()] = Default::default();
        for column in names
            .iter()
            .enumerate()
            .filter_map(|(index, name)| Column::named(index, name))
        {
            by_role[column.role as usize].push(column);
        }
        by_role
            .iter_mut()
            .for_each(|columns| columns.sort_by_key(|column| column.rank));
        let count = names.iter().rposition(|name| !name.trim().is_empty())? + 1;
        Some(Self { by_role, count })
            .filter(|columns| columns.has(Role::Wkt) || columns.has_position())
    }

    /// The columns that the user has named.
    pub(super) fn given(names: &[String]) -> Result<Self, Problem> {
        let is_unknown = |name: &&String| {
            !["_", "", "-"].contains(&name.trim()) && Column::named(0, name).is_none()
        };
        let known = "frame, id, x, y, z, radius, diameter, width, height, depth, angle, angle/deg, layer, wkt, or _ to pass one over";
        match (names.iter().find(is_unknown), Self::of_header(names)) {
            (Some(name), _) => Err(ErrorKind::InvalidOption.because(format!(
                "--columns has {}; the names are {known}",
                quoted(name)
            ))),
            (None, None) => {
                Err(ErrorKind::InvalidOption.because("--columns must have x and y, or wkt"))
            }
            (None, Some(columns)) => Ok(columns),
        }
    }

    #[inline]
    pub(super) fn get(&self, role: Role) -> Option<&Column> {
        self.by_role[role as usize].first()
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.get(role).is_some()
    }

    pub(super) fn has_position(&self) -> bool {
        self.has(Role::X) && self.has(Role::Y)
    }

    pub(super) fn ignore(&mut self, role: Role) -> Option<Column> {
        std::mem::take(&mut self.by_role[role as usize])
            .into_iter()
            .next()
    }

    /// Refuses two columns of one name, and lengths in different units. Gives their unit.
    pub(super) fn check(&self) -> Result<Option<&str>, Problem> {
        if let Some(twins) = self
            .by_role
            .iter()
            .find(|columns| columns.len() > 1 && columns[0].rank == columns[1].rank)
        {
            let first = twins[0].index + 1;
            let second = twins[1].index + 1;
            let name = quoted(&twins[0].name);
            return Err(ErrorKind::Ambiguous.because(format!(
                "columns {first} and {second} are both {name}; choose one with --columns"
            )));
        }
        let lengths = [
            Role::X,
            Role::Y,
            Role::Z,
            Role::Radius,
            Role::Diameter,
            Role::Width,
            Role::Height,
            Role::Depth,
        ];
        let mut with_units = lengths
            .into_iter()
            .filter_map(|role| self.get(role))
            .filter(|column| column.unit.is_some());
        let first = with_units.next();
        match first
            .zip(with_units.find(|other| first.is_some_and(|first| first.unit != other.unit)))
        {
            Some((first, other)) => Err(ErrorKind::Ambiguous.because(format!(
                "{} and {} are in different units; convert one, or pass it over with --columns",
                quoted(&first.name),
                quoted(&other.name)
            ))),
            None => Ok(first.and_then(|column| column.unit.as_deref())),
        }
    }
}
