//! LAMMPS dumps of the styles `atom` and `custom`: for each time step a box and a table of atoms.

use std::collections::HashSet;
use std::str::FromStr;

use jostle::glam::DVec3;

use crate::error::{Problem, quoted};
use crate::sheet::{Period, Sheet};
use crate::text::Text;
use crate::{ErrorKind, Label, ReadOptions, Remedy};

/// The endings of a coordinate's name, the preferred first, and whether it is a share of the box.
const COORDINATE_KINDS: [(&str, bool); 4] = [("", false), ("s", true), ("u", false), ("su", true)];
const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

pub(crate) fn parse(text: &mut Text<'_>, options: &ReadOptions) -> Result<Sheet, Problem> {
    let mut lines = Lines {
        text,
        offset: 0,
        number: 0,
    };
    let mut sheet = Sheet::default();
    read_frames(&mut lines, options, &mut sheet).map_err(|problem| problem.at(lines.number))?;
    if text.stretch().ends_with(|last: char| !last.is_whitespace()) {
        sheet
            .warnings
            .add("the last line has no end, so its last number may be cut short".into());
    }
    Ok(sheet)
}

/// The lines that are not blank, trimmed.
struct Lines<'a, 'b> {
    text: &'a mut Text<'b>,
    /// Where the next begins in the text's stretch.
    offset: usize,
    /// That of the last one.
    number: usize,
}

impl Lines<'_, '_> {
    fn next(&mut self) -> Result<Option<&str>, Problem> {
        loop {
            let start = self.offset;
            let rest = &self.text.stretch()[start..];
            let len = match rest.find('\n') {
                Some(end) => end + 1,
                None if !self.text.reaches_end() => {
                    self.text.advance(std::mem::take(&mut self.offset))?;
                    continue;
                }
                None if rest.is_empty() => return Ok(None),
                None => rest.len(),
            };
            self.offset += len;
            self.number += 1;
            if !rest[..len].trim_start().is_empty() {
                return Ok(Some(self.text.stretch()[start..self.offset].trim()));
            }
        }
    }

    fn expect(&mut self, what: &str) -> Result<&str, Problem> {
        let missing = || ErrorKind::Broken.because(format!("the file ends before {what}"));
        self.next()?.ok_or_else(missing)
    }

    fn whole_number<T: FromStr>(&mut self, what: &str) -> Result<T, Problem> {
        let line = self.expect(what)?;
        let cause = || format!("{what} is {}, which is no whole number", quoted(line));
        line.parse().map_err(|_| ErrorKind::Broken.because(cause()))
    }
}

/// What stands above a frame's atoms.
#[derive(Default)]
struct Header {
    step: Option<i64>,
    count: Option<usize>,
    bounds: Option<Bounds>,
}

struct Bounds {
    low: DVec3,
    high: DVec3,
    /// Old versions do not say.
    wraps: Option<[bool; 3]>,
}

fn read_frames(
    lines: &mut Lines<'_, '_>,
    options: &ReadOptions,
    sheet: &mut Sheet,
) -> Result<(), Problem> {
    let mut header = Header::default();
    let mut steps = HashSet::new();

    while let Some(line) = &lines.next()?.map(str::to_owned) {
        let Some(item) = line.strip_prefix("ITEM:") else {
            let cause = format!(
                "{} stands where an `ITEM:` should; is the number of atoms right?",
                quoted(line)
            );
            return Err(ErrorKind::Broken.because(cause));
        };
        match item.split_whitespace().collect::<Vec<_>>()[..] {
            ["TIMESTEP"] => header.step = Some(lines.whole_number("the time step")?),
            ["NUMBER", "OF", "ATOMS"] => {
                header.count = Some(lines.whole_number("the number of atoms")?)
            }
            ["BOX", "BOUNDS", ref words @ ..] => header.bounds = Some(read_bounds(lines, words)?),
            ["TIME"] | ["UNITS"] => _ = lines.expect("its value")?,
            ["ATOMS", ref names @ ..] => {
                let Header {
                    step: Some(step),
                    count: Some(count),
                    bounds: Some(bounds),
                } = std::mem::take(&mut header)
                else {
                    return Err(ErrorKind::Broken
                        .because("these atoms lack a time step, their number or a box"));
                };
                let columns = Columns::named(names)?;
                if steps.is_empty() {
                    warn_of_what_is_missing(&bounds, &columns, sheet);
                }
                if steps.insert(step) {
                    read_atoms(lines, step, count, &bounds, &columns, options, sheet)?;
                } else {
                    // A run that goes on from a restart writes its first step again.
                    let warning = format!(
                        "line {}: time step {step} comes again, and is passed over",
                        lines.number
                    );
                    sheet.warnings.add(warning);
                    read_atoms(
                        lines,
                        step,
                        count,
                        &bounds,
                        &columns,
                        options,
                        &mut Sheet::default(),
                    )?;
                }
            }
            _ => {
                let cause = format!("{} is not part of a dump of atoms", quoted(line));
                return Err(ErrorKind::Unsupported.because(cause));
            }
        }
    }
    if header.step.is_some() || steps.is_empty() {
        return Err(ErrorKind::Broken.because("the file ends before `ITEM: ATOMS`"));
    }
    Ok(())
}

fn warn_of_what_is_missing(bounds: &Bounds, columns: &Columns<'_>, sheet: &mut Sheet) {
    if bounds.wraps.is_none() {
        let warning = "the box does not say which axes wrap, so none does";
        sheet.warnings.add_for_file(warning.into(), Remedy::Period);
    }
    if columns.coordinates[2].is_none() {
        let warning = "the atoms have no z, and are taken to lie in one plane";
        sheet.warnings.add_for_file(warning.into(), None);
    }
}

fn read_bounds(lines: &mut Lines<'_, '_>, words: &[&str]) -> Result<Bounds, Problem> {
    let skewed = || {
        ErrorKind::Unsupported
            .because("the box is skewed (triclinic); only boxes with right angles are read")
    };
    let boundaries = match words {
        ["abc", ..] => return Err(skewed()),
        ["xy", "xz", "yz", boundaries @ ..] | boundaries => boundaries,
    };
    let is_boundary =
        |word: &&str| word.len() == 2 && word.chars().all(|side| "pfsm".contains(side));
    let wraps = match *boundaries {
        [] => None,
        [x, y, z] if boundaries.iter().all(is_boundary) => Some([x, y, z].map(|word| word == "pp")),
        _ => {
            let cause = format!(
                "the boundaries are {}, and not three such as `pp pp ff`",
                quoted(&boundaries.join(" "))
            );
            return Err(ErrorKind::Broken.because(cause));
        }
    };
    let mut bounds = Bounds {
        low: DVec3::ZERO,
        high: DVec3::ZERO,
        wraps,
    };
    for (axis, name) in AXIS_NAMES.into_iter().enumerate() {
        let line = lines.expect("the box's bounds")?;
        let numbers = line
            .split_whitespace()
            .map(|field| number(field, "a bound"));
        (bounds.low[axis], bounds.high[axis]) = match numbers.collect::<Result<Vec<_>, _>>()?[..] {
            [low, high] | [low, high, 0.0] if low <= high => (low, high),
            [_, _, tilt] if tilt != 0.0 => return Err(skewed()),
            _ => {
                let cause = format!(
                    "the bounds of {name} are {}, and not a lower and a higher number",
                    quoted(line)
                );
                return Err(ErrorKind::Broken.because(cause));
            }
        };
    }
    Ok(bounds)
}

/// Where each value stands in an atom's row.
struct Columns<'a> {
    names: &'a [&'a str],
    id: Option<usize>,
    /// Each with whether it is a share of the box. A dump in two dimensions may lack the third.
    coordinates: [Option<(usize, bool)>; 3],
    /// With what makes a radius of it.
    size: Option<(usize, f64)>,
}

impl<'a> Columns<'a> {
    fn named(names: &'a [&'a str]) -> Result<Self, Problem> {
        let find = |name: &str| names.iter().position(|other| *other == name);
        let coordinates = AXIS_NAMES.map(|axis| {
            let mut kinds = COORDINATE_KINDS.into_iter();
            kinds.find_map(|(ending, is_scaled)| {
                Some((find(&format!("{axis}{ending}"))?, is_scaled))
            })
        });
        if let Some(axis) = (0..2).find(|&axis| coordinates[axis].is_none()) {
            let x = AXIS_NAMES[axis];
            return Err(ErrorKind::Broken
                .because(format!("the atoms have no column {x}, {x}s, {x}u or {x}su")));
        }
        Ok(Self {
            names,
            id: find("id"),
            coordinates,
            size: (find("radius").map(|at| (at, 1.0))).or(find("diameter").map(|at| (at, 0.5))),
        })
    }
}

fn read_atoms(
    lines: &mut Lines<'_, '_>,
    step: i64,
    count: usize,
    bounds: &Bounds,
    columns: &Columns<'_>,
    options: &ReadOptions,
    sheet: &mut Sheet,
) -> Result<(), Problem> {
    let sides = bounds.high - bounds.low;
    for place in 0..count {
        if sheet.lines.len().is_multiple_of(1 << 14) {
            sheet.check_progress(lines.text, 0, options)?;
        }
        let Some(line) = lines.next()?.filter(|line| !line.starts_with("ITEM:")) else {
            return Err(ErrorKind::Broken.because(format!(
                "time step {step} ends after {place} of its {count} atoms"
            )));
        };
        let mut fields = Vec::with_capacity(columns.names.len());
        fields.extend(line.split_whitespace());
        if fields.len() != columns.names.len() {
            let cause = format!(
                "the atom has {} values for {} columns",
                fields.len(),
                columns.names.len()
            );
            return Err(ErrorKind::Broken.because(cause));
        }
        let value = |at: usize| number(fields[at], columns.names[at]);
        let mut position = DVec3::ZERO;
        for (axis, column) in columns.coordinates.into_iter().enumerate() {
            position[axis] = match column {
                Some((at, true)) => bounds.low[axis] + value(at)? * sides[axis],
                Some((at, false)) => value(at)?,
                None => 0.0,
            };
        }
        let radius = match columns.size {
            Some((at, _)) if value(at)? < 0.0 => {
                return Err(
                    ErrorKind::Broken.because(format!("the {} is negative", columns.names[at]))
                );
            }
            Some((at, factor)) => value(at)? * factor,
            None => f64::NAN,
        };

        sheet.frames.push(Label::from(step));
        sheet.ids.push(
            columns
                .id
                .map_or(Label::from(place as i64), |at| Label::id(fields[at])),
        );
        sheet.positions.push(position);
        sheet.radii.push(radius);
        sheet.lines.push(lines.number);
    }

    let wraps = bounds.wraps.unwrap_or_default();
    let period: Period =
        std::array::from_fn(|axis| (wraps[axis] && sides[axis] > 0.0).then_some(sides[axis]));
    sheet.frames.add(Label::from(step));
    sheet.periods.push((Label::from(step), period));
    Ok(())
}

fn number(field: &str, name: &str) -> Result<f64, Problem> {
    let number = field.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| {
        ErrorKind::Broken.because(format!(
            "{name} is {}, which is no finite number",
            quoted(field)
        ))
    })
}
