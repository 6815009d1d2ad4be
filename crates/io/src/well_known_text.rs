//! WKT: any number of geometries, each of which may span lines.
//!
//! This takes what PostGIS, GEOS and GDAL write beyond the standard: heights with no `Z`, and `EMPTY` for any member.

use jostle::glam::DVec2;

use crate::error::{Problem, quoted};
use crate::figure::{BYTES_A_CORNER, Figure};
use crate::identify::{is_hex_wkb, split_srid, starts_a_geometry, wkb_refusal};
use crate::memory::MemoryLimit;
use crate::reference_system::ReferenceSystem;
use crate::sheet::Sheet;
use crate::text::LineCounter;
use crate::{ErrorKind, ReadOptions};

/// The parser recurses into collections.
const DEEPEST_NESTING: usize = 64;

pub(crate) struct Geometry {
    pub figure: Figure,
    pub srid: Option<u32>,
}

impl Geometry {
    pub(crate) fn add_to(self, sheet: &mut Sheet, line: usize) {
        sheet.push_figure(line, self.figure, format!("the geometry on line {line}"));
        // Zero stands for an unknown one.
        if let Some(srid @ 1..) = self.srid {
            sheet.set_system(ReferenceSystem::Epsg(srid));
        }
    }
}

pub(crate) fn parse(text: &str, options: &ReadOptions) -> Result<Sheet, Problem> {
    let mut sheet = Sheet::default();
    let mut lines = LineCounter::new(text);
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ';' | ',' | '"'));
        if rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, rest)| rest);
            continue;
        } else if rest.is_empty() {
            break;
        }
        let line = lines.line_at(text.len() - rest.len());
        let (geometry, after) =
            first_geometry(rest, options.memory_limit).map_err(|problem| problem.at(line))?;
        rest = after;
        geometry.add_to(&mut sheet, line);
        options
            .memory_limit
            .check(sheet.footprint(), "the geometries")?;
    }
    if sheet.lines.len() == 0 {
        return Err(ErrorKind::Broken.because("the file has no geometry"));
    }
    Ok(sheet)
}

/// The one geometry that is all of `text`.
pub(crate) fn only_geometry(text: &str, limit: MemoryLimit) -> Result<Geometry, Problem> {
    match first_geometry(text, limit)? {
        (geometry, rest) if rest.trim().is_empty() => Ok(geometry),
        (_, rest) => {
            Err(ErrorKind::Broken.because(format!("{} follows the geometry", quoted(rest))))
        }
    }
}

/// The geometry at the start of `text`, and what follows it.
fn first_geometry(text: &str, limit: MemoryLimit) -> Result<(Geometry, &str), Problem> {
    let (srid, rest) = split_srid(text);
    let mut parser = Parser {
        rest,
        depth: 0,
        dimensions: None,
        members: 0,
        limit,
    };
    let figure = parser.figure().map_err(|problem| match problem.kind {
        ErrorKind::Broken => problem.within(format_args!("{} is not valid WKT", quoted(text))),
        _ => problem,
    })?;
    Ok((Geometry { figure, srid }, parser.rest))
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    /// How many numbers the positions of this geometry have. One with more may lack a comma.
    dimensions: Option<usize>,
    /// How many positions and lists it has so far.
    members: usize,
    limit: MemoryLimit,
}

impl<'a> Parser<'a> {
    fn figure(&mut self) -> Result<Figure, Problem> {
        let start = self.rest.trim_start();
        let word = self.word();
        let upper = word.to_ascii_uppercase();
        let kind = upper.trim_end_matches(['Z', 'M']);
        self.dimensions = None;
        if let Some(tag) = ["Z", "M", "ZM"].into_iter().find(|tag| self.take_word(tag)) {
            self.dimensions = Some(2 + tag.len());
        }
        match kind {
            "POINT" => self.point(),
            "LINESTRING" | "LINEARRING" => self.line(),
            "POLYGON" => self.polygon(),
            "MULTIPOINT" => self.list(Self::member_point).map(Figure::Many),
            "MULTILINESTRING" => self.list(Self::line).map(Figure::Many),
            "MULTIPOLYGON" => self.list(Self::polygon).map(Figure::Many),
            "GEOMETRYCOLLECTION" => self.list(Self::figure).map(Figure::Many),
            _ if is_hex_wkb(word) => Err(wkb_refusal()),
            _ if starts_a_geometry(start) || kind.starts_with("MULTI") => {
                Err(ErrorKind::Unsupported.because(format!(
                    "{} is not read; convert it to lines or polygons",
                    quoted(word)
                )))
            }
            _ => Err(expected("a kind of geometry, such as POINT", start)),
        }
    }

    fn point(&mut self) -> Result<Figure, Problem> {
        match self.list(Self::position)?[..] {
            [] => Ok(Figure::EMPTY),
            // That is how GEOS writes an empty point in three dimensions.
            [point] if point.x.is_nan() && point.y.is_nan() => Ok(Figure::EMPTY),
            [point] => Ok(Figure::Point(point)),
            _ => Err(ErrorKind::Broken.because("a point has several positions")),
        }
    }

    /// The points of a `MULTIPOINT` may go without brackets.
    fn member_point(&mut self) -> Result<Figure, Problem> {
        if self.rest.trim_start().starts_with(['(', 'E', 'e']) {
            self.point()
        } else {
            self.position().map(Figure::Point)
        }
    }

    fn line(&mut self) -> Result<Figure, Problem> {
        self.positions().map(Figure::Line)
    }

    fn polygon(&mut self) -> Result<Figure, Problem> {
        self.list(Self::positions).map(Figure::polygon)
    }

    fn positions(&mut self) -> Result<Vec<DVec2>, Problem> {
        let was_known = self.dimensions.is_some();
        let positions = self.list(Self::position)?;
        if positions.len() == 1 && self.dimensions == Some(4) && !was_known {
            return Err(ErrorKind::Broken
                .because("a line has one position of four numbers; is a comma missing?"));
        }
        Ok(positions)
    }

    fn position(&mut self) -> Result<DVec2, Problem> {
        let mut position = DVec2::ZERO;
        let mut count = 0;
        while count < 2 || !self.rest.trim_start().starts_with([',', ')']) {
            let start = self.rest;
            let what = if count < 2 { "a number" } else { "`,` or `)`" };
            let number = self.word().parse().ok().filter(|_| count < 4);
            let number = number.ok_or_else(|| expected(what, start))?;
            if count < 2 {
                position[count] = number;
            }
            count += 1;
        }
        let others = *self.dimensions.get_or_insert(count);
        if count != others {
            return Err(ErrorKind::Broken
                .because(format!("a position has {count} numbers, and not {others}")));
        }
        Ok(position)
    }

    /// Members in brackets, or none for `EMPTY`.
    fn list<T>(&mut self, member: fn(&mut Self) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
        if self.take_word("EMPTY") {
            return Ok(Vec::new());
        }
        if !self.take('(') {
            return Err(expected("`(` or EMPTY", self.rest));
        }
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(ErrorKind::TooLarge.because(format!(
                "the nesting is past the limit of {DEEPEST_NESTING} levels"
            )));
        }
        let mut members = Vec::new();
        while !self.take(')') {
            if !members.is_empty() && !self.take(',') {
                return Err(expected("`,` or `)`", self.rest));
            }
            members.push(member(self)?);
            self.members += 1;
            self.limit
                .check((BYTES_A_CORNER * self.members) as u64, "the geometry")?;
        }
        self.depth -= 1;
        Ok(members)
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let end =
            text.find(|c: char| c.is_whitespace() || matches!(c, '(' | ')' | ',' | ';' | '"'));
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn take_word(&mut self, wanted: &str) -> bool {
        let before = self.rest;
        let is_there = self.word().eq_ignore_ascii_case(wanted);
        if !is_there {
            self.rest = before;
        }
        is_there
    }

    fn take(&mut self, wanted: char) -> bool {
        let after = self.rest.trim_start().strip_prefix(wanted);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }
}

fn expected(what: &str, rest: &str) -> Problem {
    ErrorKind::Broken.because(match rest.trim_start() {
        "" => format!("it ends where {what} should be"),
        rest => format!("{} stands where {what} should be", quoted(rest)),
    })
}
