//! Dates and times of day, in the spellings that can be read in only one way.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, date};
use jiff::fmt::strtime::BrokenDownTime;

use crate::instant::Instant;

/// Which comes first in a date such as 01/02/2024.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The orders in which `text` is a time.
pub(super) fn possible_orders(text: &str) -> Vec<DateOrder> {
    let orders = [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter();
    orders
        .filter(|&order| parse(text, Some(order)).is_some())
        .collect()
}

pub(super) fn parse(text: &str, order: Option<DateOrder>) -> Option<Instant> {
    let (since_epoch, time) = match split_date(text, order) {
        Some((day, rest)) => (
            Some(day.duration_since(date(1970, 1, 1))),
            rest.trim_start_matches(['T', 't', ' ']),
        ),
        None => (None, text),
    };
    let (since_midnight, offset) = match (since_epoch, time) {
        (Some(_), "") => (SignedDuration::ZERO, None),
        _ => time_and_offset(&time.replace(',', "."))?,
    };
    let sum = since_epoch.unwrap_or_default().as_nanos() + since_midnight.as_nanos();
    Some(Instant {
        nanoseconds: sum - offset.unwrap_or_default().as_nanos(),
        has_date: since_epoch.is_some(),
        has_offset: offset.is_some(),
        text: text.into(),
    })
}

/// Whether they are a date and a time of day, which make one instant.
pub(super) fn can_join(date: &str, time: &str) -> bool {
    time.contains(':') && !date.is_empty() && !possible_orders(&format!("{date} {time}")).is_empty()
}

/// Whether it begins as an ISO date or a time of day does. Such text sorts well enough as it stands.
pub(super) fn sorts_as_text(text: &str) -> bool {
    let begins_well = matches!(
        text.as_bytes(),
        [b'0'..=b'9', _, _, _, b'-', _, _, b'-', ..]
            | [b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'5', ..]
    );
    begins_well && !text.ends_with(['M', 'm'])
}

fn split_date(text: &str, order: Option<DateOrder>) -> Option<(Date, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let format = match (digits, text.as_bytes().get(digits)?) {
        (4, b'-') => "%Y-%m-%d",
        (4, b'/') => "%Y/%m/%d",
        (4, b'.') => "%Y.%m.%d",
        (8, b'T') => "%Y%m%d",
        (1 | 2, b'.') => "%d.%m.%Y",
        (1 | 2, b'-') => "%d-%b-%Y",
        (1 | 2, b' ') => "%d %b %Y",
        (1 | 2, b'/') => match (order?, has_short_year(text)) {
            (DateOrder::DayFirst, false) => "%d/%m/%Y",
            (DateOrder::DayFirst, true) => "%d/%m/%y",
            (DateOrder::MonthFirst, false) => "%m/%d/%Y",
            (DateOrder::MonthFirst, true) => "%m/%d/%y",
        },
        _ => return None,
    };
    let (parts, rest) = split(format, text)?;
    Some((parts.to_date().ok().filter(|day| day.year() >= 1000)?, rest))
}

fn has_short_year(text: &str) -> bool {
    let year = text.split(['/', ' ']).nth(2);
    year.is_some_and(|year| year.len() == 2)
}

fn time_and_offset(text: &str) -> Option<(SignedDuration, Option<SignedDuration>)> {
    // A leap second would be taken for the second before it.
    if text.contains(":60") {
        return None;
    }
    let formats = if text.contains(['M', 'm']) && !text.contains("GMT") && !text.ends_with(']') {
        ["%I:%M:%S%.f %p", "%I:%M %p", "%I %p"]
    } else {
        ["%H:%M:%S%.f", "%H:%M", "%H%M%S%.f"]
    };
    let of_day = formats.into_iter().find_map(|format| {
        let (parts, rest) = split(format, text)?;
        Some((
            parts.to_time().ok()?.duration_since(Time::midnight()),
            offset(rest)?,
        ))
    });
    of_day.or_else(|| Some((elapsed(text)?, None)))
}

/// A stopwatch or a timetable goes on past 24:00, and pandas writes `1 days 00:00:09`.
fn elapsed(text: &str) -> Option<SignedDuration> {
    let (days, clock) = text.split_once(" days ").unwrap_or(("0", text));
    let days = SignedDuration::from_hours(24 * i64::from(days.parse::<u32>().ok()?));
    let clock = match clock.matches(':').count() {
        1 => format!("{clock}:00").parse(),
        2 => clock.parse(),
        _ => return None,
    };
    days.checked_add(clock.ok()?)
}

/// The outer option is empty if the text is something else.
fn offset(text: &str) -> Option<Option<SignedDuration>> {
    let text = text.trim();
    if text.is_empty() {
        return Some(None);
    }
    let signed = ["Z", "z", "UTC", "GMT"]
        .into_iter()
        .find_map(|name| text.strip_prefix(name));
    if signed == Some("") {
        return Some(Some(SignedDuration::ZERO));
    }
    ["%:z", "%z", "%:::z"].into_iter().find_map(|format| {
        let (parts, rest) = split(format, signed.unwrap_or(text))?;
        // The zone's name may follow, as in `+01:00[Europe/Berlin]` or `+0100 CET`.
        (rest.is_empty() || rest.starts_with(['[', ' '])).then_some(Some(
            SignedDuration::from_secs(parts.offset()?.seconds().into()),
        ))
    })
}

fn split<'a>(format: &str, text: &'a str) -> Option<(BrokenDownTime, &'a str)> {
    let (parts, len) = BrokenDownTime::parse_prefix(format, text).ok()?;
    Some((parts, text.get(len..)?))
}
