//! A row's frame: a number, or a time.

use super::cell::Cell;
use super::names::{DAY_FIRST, MONTH_FIRST};
use super::numbers::Numbers;
use super::times::{self, DateOrder};
use crate::error::{Problem, quoted};
use crate::{ErrorKind, Label, Remedy};

/// A frame that looks like a time but is kept as text goes into `unparsed_time`, if it is the first.
pub(super) fn read(
    cell: Cell<'_>,
    numbers: &mut Numbers,
    line: usize,
    unparsed_time: &mut Option<String>,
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
    let order = match cell.column.meaning.unit {
        Some(DAY_FIRST) => Some(DateOrder::DayFirst),
        Some(MONTH_FIRST) => Some(DateOrder::MonthFirst),
        _ => None,
    };
    if let Some(instant) = times::parse(text, order) {
        Ok(Label::time(instant))
    } else if times::sorts_as_text(text) {
        unparsed_time.get_or_insert_with(|| text.to_owned());
        Ok(Label::text(text))
    } else if order.is_none() && !times::possible_orders(text).is_empty() {
        let cause = format!("{} may have the day or the month first", quoted(text));
        Err(ErrorKind::Ambiguous
            .because(cause)
            .settled_by(Remedy::DateOrder))
    } else {
        Err(cell.is_not("a number, a date as in 2024-01-31 or a time as in 09:30:00"))
    }
}
