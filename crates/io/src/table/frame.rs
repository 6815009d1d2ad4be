//! A row's frame: a number, or a time.

use super::cell::Cell;
use super::names::{DAY_FIRST, MONTH_FIRST};
use super::numbers::Numbers;
use super::times::{self, DateOrder};
use crate::error::{Problem, quoted};
use crate::{ErrorKind, Label, Remedy};

#[derive(Default)]
pub(super) struct FrameReader {
    has_instants: bool,
    /// The first time decides it.
    date_order: Option<DateOrder>,
    /// The first frame that looks like a time, but is kept as text.
    pub unparsed_time: Option<String>,
}

impl FrameReader {
    pub(super) fn read(
        &mut self,
        cell: Cell<'_>,
        numbers: &mut Numbers,
        line: usize,
    ) -> Result<Label, Problem> {
        let text = cell.text;
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(Label::from(whole));
        }
        if !text.contains(':')
            && let Some(number) = numbers.parse(text, line)
        {
            return Ok(Label::number(number));
        }
        if !self.has_instants {
            self.date_order = date_order(cell)?;
        }
        if let Some(instant) = times::parse(text, self.date_order) {
            self.has_instants = true;
            return Ok(Label::time(instant));
        }
        if times::sorts_as_text(text) {
            self.unparsed_time.get_or_insert_with(|| text.to_owned());
            return Ok(Label::text(text));
        }
        Err(cell.is_not("a number, a date as in 2024-01-31 or a time as in 09:30:00"))
    }
}

fn date_order(cell: Cell<'_>) -> Result<Option<DateOrder>, Problem> {
    match (
        cell.column.meaning.unit,
        &times::possible_orders(cell.text)[..],
    ) {
        (Some(DAY_FIRST), _) => Ok(Some(DateOrder::DayFirst)),
        (Some(MONTH_FIRST), _) => Ok(Some(DateOrder::MonthFirst)),
        (_, &[only]) => Ok(Some(only)),
        (_, [_, _]) if times::parse(cell.text, None).is_none() => {
            let cause = format!("{} may have the day or the month first", quoted(cell.text));
            Err(ErrorKind::Ambiguous
                .because(cause)
                .settled_by(Remedy::DateOrder))
        }
        _ => Ok(None),
    }
}
