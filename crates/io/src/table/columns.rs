//! The columns of a table, by what they hold.

use super::dialect::{self, Anchor};
use super::names::{self, Meaning, NAMES, Role};
use super::record::Record;
use crate::error::{Problem, listed, quoted};
use crate::{ErrorKind, ReadOptions, Remedy};

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub index: usize,
    /// The column that stands in where this one is empty.
    pub spare: Option<usize>,
    pub meaning: Meaning,
    pub name: String,
}

impl Column {
    /// Its field in a row, trimmed.
    #[inline(always)]
    pub(super) fn field<'a>(&self, record: &'a Record<'_>) -> &'a str {
        match (record.trimmed(self.index), self.spare) {
            ("", Some(spare)) => record.trimmed(spare),
            (text, _) => text,
        }
    }

    /// Whether a row takes its field from the spare column, if there is one.
    #[inline]
    pub(super) fn takes_spare(&self, record: &Record<'_>) -> Option<bool> {
        self.spare.map(|_| record.trimmed(self.index).is_empty())
    }
}

/// Names in the header, each with its meaning, or with none if it is to be passed over.
pub(super) type Renamed = Vec<(String, Option<Meaning>)>;

/// What the user has said about the columns.
pub(super) enum Given {
    /// The names of the first ones, in place of a header.
    InOrder(Box<Columns>),
    ByName(Renamed),
}

impl Given {
    pub(super) fn of(options: &ReadOptions) -> Result<Self, Problem> {
        let Some(entries) = &options.columns else {
            return Ok(Self::ByName(Vec::new()));
        };
        let refused = |cause: &str| ErrorKind::InvalidOption.because(cause);
        let pairs: Vec<_> = options.renamed_columns().collect();
        if pairs.is_empty() {
            let meanings = entries.iter().map(|name| given_meaning(name));
            let columns = Columns::new(entries.to_vec(), meanings.collect::<Result<_, _>>()?);
            if !columns.has_place() {
                return Err(refused(
                    "the columns that are named must include x and y, or wkt",
                ));
            }
            return Ok(Self::InOrder(Box::new(columns)));
        }
        if pairs.len() < entries.len() {
            return Err(refused(
                "name the columns either all in order, or all as in `x=NAME`",
            ));
        }
        let renamed =
            |(meaning, name): (&str, &str)| Ok((name.to_owned(), given_meaning(meaning)?));
        pairs
            .into_iter()
            .map(renamed)
            .collect::<Result<_, _>>()
            .map(Self::ByName)
    }
}

fn given_meaning(name: &str) -> Result<Option<Meaning>, Problem> {
    let meaning = Meaning::of(name);
    if meaning.is_some() || ["_", "", "-"].contains(&name.trim()) {
        return Ok(meaning);
    }
    Err(ErrorKind::InvalidOption.because(format!(
        "{} is no kind of column; those are frame, id, x, y, z, radius, diameter, length, width, height, depth, \
         angle, angle/deg, layer, wkt, or _ to pass one over",
        quoted(name)
    )))
}

#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// For each role, its columns, the best first.
    by_role: [Vec<Column>; NAMES.len()],
    /// Of all columns, with a meaning or not.
    pub names: Vec<String>,
    pub anchor: Anchor,
}

impl Columns {
    fn new(names: Vec<String>, meanings: Vec<Option<Meaning>>) -> Self {
        let mut by_role: [Vec<Column>; NAMES.len()] = Default::default();
        for (index, meaning) in meanings.into_iter().enumerate() {
            if let Some(meaning) = meaning {
                let name = names[index].clone();
                by_role[meaning.role as usize].push(Column {
                    index,
                    spare: None,
                    meaning,
                    name,
                });
            }
        }
        for columns in &mut by_role {
            columns.sort_by_key(|column| column.meaning.rank);
        }
        Self {
            by_role,
            names,
            anchor: Anchor::Centre,
        }
    }

    /// The columns of a header, if those names give a position or a geometry.
    pub(super) fn of_header(mut names: Vec<String>, renamed: &Renamed) -> Option<Self> {
        names.truncate(names.iter().rposition(|name| !name.is_empty())? + 1);
        let mut meanings = dialect::meanings(&names);
        let found = || {
            (renamed.iter()).filter_map(|(name, meaning)| {
                Some((names.iter().position(|it| it == name)?, *meaning))
            })
        };
        for role in found().filter_map(|(_, meaning)| Some(meaning?.role)) {
            for rival in &mut meanings {
                rival.take_if(|rival| rival.role == role);
            }
        }
        for (index, meaning) in found() {
            meanings[index] = meaning;
        }

        let mut this = Self::new(names, meanings);
        this.anchor = dialect::anchor(&this.names);
        if this.anchor == Anchor::Front {
            this.make_twins_spares();
        }
        this.has_place().then_some(this)
    }

    fn make_twins_spares(&mut self) {
        for columns in &mut self.by_role {
            if let [first, second, ..] = &mut columns[..]
                && first.meaning.rank == second.meaning.rank
            {
                first.spare = Some(second.index);
                columns.remove(1);
            }
        }
    }

    /// Takes the units from a row of them, for the columns whose names have none.
    pub(super) fn set_units(&mut self, row: &Record<'_>) {
        for column in self.by_role.iter_mut().flatten() {
            let stated = column.field(row);
            let is_angle =
                column.meaning.role == Role::Angle && stated.contains(char::is_alphabetic);
            column.meaning.unit = (column.meaning.unit.or(names::unit(stated)))
                .or(is_angle.then_some(names::UNKNOWN));
        }
    }

    #[inline]
    pub(super) fn get(&self, role: Role) -> Option<&Column> {
        self.all(role).first()
    }

    pub(super) fn all(&self, role: Role) -> &[Column] {
        &self.by_role[role as usize]
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.get(role).is_some()
    }

    pub(super) fn has_position(&self) -> bool {
        self.has(Role::X) && self.has(Role::Y)
    }

    fn has_place(&self) -> bool {
        self.has(Role::Wkt) || self.has_position()
    }

    /// How many columns have a meaning.
    pub(super) fn known(&self) -> usize {
        self.by_role.iter().map(Vec::len).sum()
    }

    /// Drops the columns of a role, and gives the best of them.
    pub(super) fn ignore(&mut self, role: Role) -> Option<Column> {
        std::mem::take(&mut self.by_role[role as usize])
            .into_iter()
            .next()
    }

    /// Gives the frames this unit, unless their name has an order already.
    pub(super) fn set_date_order(&mut self, order: &'static str) {
        for frame in &mut self.by_role[Role::Frame as usize] {
            if !matches!(
                frame.meaning.unit,
                Some(names::DAY_FIRST | names::MONTH_FIRST)
            ) {
                frame.meaning.unit = Some(order);
            }
        }
    }

    pub(super) fn remove(&mut self, role: Role, place: usize) {
        self.by_role[role as usize].remove(place);
    }

    /// Makes `column` the only one of its role.
    pub(super) fn choose(&mut self, column: Column) {
        let role = column.meaning.role;
        self.by_role[role as usize] = vec![column];
    }

    /// The columns that are not in use, each with its index.
    pub(super) fn ignored(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_used = |index| {
            let mut used = self.by_role.iter().filter_map(|columns| columns.first());
            used.any(|column| column.index == index || column.spare == Some(index))
        };
        (self.names.iter().map(String::as_str).enumerate())
            .filter(move |&(index, _)| !is_used(index))
    }

    pub(super) fn summary(&self) -> String {
        let described = |column: &Column| {
            let mut text = quoted(&column.name);
            text.extend(
                column
                    .spare
                    .map(|spare| format!(" or {}", quoted(&self.names[spare]))),
            );
            let role = column.meaning.role;
            if column.name != role.name() {
                text += &format!(" as {}", role.name());
            }
            if role == Role::Angle {
                text += &format!(" ({})", column.meaning.unit.unwrap_or("rad"));
            }
            text
        };
        let used: Vec<_> = (self
            .by_role
            .iter()
            .filter_map(|columns| columns.first())
            .map(described))
        .collect();
        let ignored = self.ignored().map(|(index, name)| match name.trim() {
            "" | "_" | "-" => format!("column {}", index + 1),
            name => name.to_owned(),
        });
        let anchor = match self.anchor {
            Anchor::Front if self.has(Role::Length) => "; a position is a vehicle's front",
            Anchor::Corner if self.has(Role::Width) => "; a position is a box's corner",
            _ => "",
        };
        format!(
            "columns used: {}; ignored: {}{anchor}",
            used.join(", "),
            listed(ignored)
        )
    }

    /// Refuses two columns of one name.
    pub(super) fn check_twins(&self) -> Result<(), Problem> {
        for columns in &self.by_role {
            if let [first, second, ..] = &columns[..]
                && first.meaning.rank == second.meaning.rank
            {
                let cause = format!(
                    "columns {} and {}, {} and {}, are both the {}",
                    first.index + 1,
                    second.index + 1,
                    quoted(&first.name),
                    quoted(&second.name),
                    first.meaning.role.name()
                );
                return Err(ErrorKind::Ambiguous
                    .because(cause)
                    .settled_by(Remedy::Columns));
            }
        }
        Ok(())
    }

    /// The unit of the lengths. Different ones are refused.
    pub(super) fn length_unit(&self) -> Result<Option<&'static str>, Problem> {
        use Role::{Depth, Diameter, Height, Length, Radius, Width, X, Y, Z};
        let lengths = [X, Y, Z, Radius, Diameter, Length, Width, Height, Depth];
        let mut with_units = (lengths.into_iter().filter_map(|role| self.get(role)))
            .filter(|column| column.meaning.unit.is_some());
        let Some(first) = with_units.next() else {
            return Ok(None);
        };
        if let Some(other) = with_units.find(|other| other.meaning.unit != first.meaning.unit) {
            let [first, other] = [first, other].map(|column| quoted(&column.name));
            let cause =
                format!("{first} and {other} are in different units; convert one, or pass it over");
            return Err(ErrorKind::Ambiguous
                .because(cause)
                .settled_by(Remedy::Columns));
        }
        Ok(first.meaning.unit)
    }
}
