//! Numbers with a decimal point or a decimal comma.
//!
//! `1,234` alone could be either. It is read as a decimal, and the file as a whole must then bear
//! that out: one that uses both marks so is refused, and so is one in which every comma may group thousands.

use crate::error::{Problem, quoted};
use crate::{DecimalMark, ErrorKind, Remedy};

pub(super) struct Numbers {
    given: Option<DecimalMark>,
    /// For the point and the comma: the first number that has it as its decimal mark, with its line.
    seen: [Option<(String, usize)>; 2],
    /// Whether a decimal comma was seen that cannot have been grouping thousands.
    comma_is_sure: bool,
    point_is_sure: bool,
}

impl Numbers {
    pub(super) fn new(given: Option<DecimalMark>) -> Self {
        Self {
            given,
            seen: [None, None],
            comma_is_sure: false,
            point_is_sure: false,
        }
    }

    /// The finite number that `text` is, if any.
    #[inline(always)]
    pub(super) fn parse(&mut self, text: &str, line: usize) -> Option<f64> {
        let number = match text.parse::<f64>() {
            Ok(number) if self.given != Some(DecimalMark::Comma) => {
                if !self.point_is_sure {
                    self.note_point(text, line);
                }
                Some(number)
            }
            _ => self.parse_unusual(text, line),
        };
        number.filter(|number| number.is_finite())
    }

    /// The same for a number that is no evidence of the file's decimal mark.
    #[inline]
    pub(super) fn peek(&self, text: &str) -> Option<f64> {
        match text.parse::<f64>() {
            Ok(number) if self.given.is_none() => Some(number).filter(|number| number.is_finite()),
            _ => Self::new(self.given).parse(text, 0),
        }
    }

    fn note_point(&mut self, text: &str, line: usize) {
        if let Some((whole, fraction)) = text.split_once('.') {
            self.seen[0].get_or_insert_with(|| (text.to_owned(), line));
            self.point_is_sure = !(could_lead(whole) && fraction.len() == 3);
        }
    }

    /// The first number with a point, if all such may as well be whole.
    pub(super) fn doubtful_point(&self) -> Option<&str> {
        let (number, _) = self.seen[0].as_ref()?;
        (self.given.is_none() && !self.point_is_sure).then_some(number)
    }

    #[inline(never)]
    fn parse_unusual(&mut self, text: &str, line: usize) -> Option<f64> {
        let text = text.strip_prefix('\'').unwrap_or(text).replace('−', "-");
        let only = |mark: char| text.matches(mark).count() == 1;
        let mark = match self.given {
            Some(DecimalMark::Point) => '.',
            Some(DecimalMark::Comma) => ',',
            None => match text.chars().rfind(|c| matches!(c, '.' | ',')) {
                Some(',') if only(',') => ',',
                Some('.') if !only('.') => ',',
                _ => '.',
            },
        };
        let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
        let groups: Vec<&str> = whole
            .split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}'])
            .collect();
        if groups.len() > 1
            && !(could_lead(groups[0]) && groups[1..].iter().all(|group| group.len() == 3))
        {
            return None;
        }
        let has_mark = text.contains(mark);
        let number = if has_mark {
            format!("{}.{fraction}", groups.concat())
        } else {
            groups.concat()
        }
        .parse()
        .ok()?;
        if has_mark || whole.contains(['.', ',']) {
            self.seen[usize::from(mark == ',')].get_or_insert_with(|| (text.clone(), line));
            self.point_is_sure |= mark == '.' && groups.len() > 1;
            self.comma_is_sure |=
                mark == ',' && !(groups.len() == 1 && could_lead(whole) && fraction.len() == 3);
        }
        Some(number)
    }

    /// Checks that the numbers so far can be read in only one way.
    pub(super) fn check(&self) -> Result<(), Problem> {
        match &self.seen {
            _ if self.given.is_some() => Ok(()),
            [Some((point, other)), Some((comma, line))] => {
                let cause = format!(
                    "{} has a comma, but {} on line {other} has a point, and only one can be the decimal mark",
                    quoted(comma),
                    quoted(point)
                );
                Err(ErrorKind::Ambiguous
                    .because(cause)
                    .at(*line)
                    .settled_by(Remedy::DecimalMark))
            }
            [None, Some((comma, line))] if !self.comma_is_sure => {
                let cause = format!(
                    "the comma in {} may mark decimals or thousands",
                    quoted(comma)
                );
                Err(ErrorKind::Ambiguous
                    .because(cause)
                    .at(*line)
                    .settled_by(Remedy::DecimalMark))
            }
            _ => Ok(()),
        }
    }
}

/// Whether it may be the first group of a number that is written in thousands.
fn could_lead(group: &str) -> bool {
    matches!(group.trim_start_matches(['-', '+']).as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
}
