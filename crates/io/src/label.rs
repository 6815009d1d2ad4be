use std::cmp::Ordering;
use std::fmt;

use crate::instant::Instant;

/// What a file calls a body or a frame. Numbers sort as numbers, then times as instants, and then text.
///
/// Two times are equal if they are the same instant, and each shows as the file spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label(Value);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Value {
    Whole(i64),
    /// The bits of a finite number that is not whole.
    Fraction(u64),
    Time(Box<Instant>),
    Text(Box<str>),
    /// A recording, and a frame or body of that.
    Within(Box<[Label; 2]>),
}

impl Label {
    pub(crate) fn number(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < 9e18 {
            Self::from(number as i64)
        } else {
            Self(Value::Fraction(number.to_bits()))
        }
    }

    /// `7`, `7.0` and `7e+00` are one id. `007` and `1.10` stay as they are, since `7` and `1.1` may
    /// be other bodies.
    #[inline]
    pub(crate) fn id(text: &str) -> Self {
        match text.parse::<u32>() {
            Ok(number) if text.len() == 1 || !text.starts_with('0') => {
                Self::from(i64::from(number))
            }
            _ => Self::unusual_id(text),
        }
    }

    fn unusual_id(text: &str) -> Self {
        let whole = text
            .split_once(['.', ','])
            .filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
        let digits = whole.map_or(text, |(digits, _)| digits);
        let is_padded = digits.len() > 1 && digits.starts_with('0');
        let scientific = || {
            text.parse::<f64>()
                .ok()
                .filter(|n| text.contains(['+', '.']) && n.fract() == 0.0 && n.abs() < 9e15)
        };
        match digits.parse::<i64>() {
            Ok(number) if !is_padded => Self::from(number),
            _ => scientific()
                .filter(|_| text.contains(['e', 'E']))
                .map_or_else(|| Self::text(text), Self::number),
        }
    }

    pub(crate) fn text(text: &str) -> Self {
        Self(Value::Text(text.into()))
    }

    pub(crate) fn time(instant: Instant) -> Self {
        Self(Value::Time(Box::new(instant)))
    }

    pub(crate) fn within(self, recording: Self) -> Self {
        Self(Value::Within(Box::new([recording, self])))
    }

    pub(crate) fn as_whole(&self) -> Option<i64> {
        match self.0 {
            Value::Whole(number) => Some(number),
            _ => None,
        }
    }

    /// About how many bytes it points to, with the allocator's own.
    pub(crate) fn heap_bytes(&self) -> usize {
        match &self.0 {
            Value::Whole(_) | Value::Fraction(_) => 0,
            Value::Time(instant) => 64 + instant.text.len(),
            Value::Text(text) => 16 + text.len(),
            Value::Within(both) => 64 + both[0].heap_bytes() + both[1].heap_bytes(),
        }
    }

    /// What a message calls frames of this kind. Those of different kinds may not be comparable.
    pub(crate) fn kind(&self) -> &'static str {
        match &self.0 {
            Value::Whole(_) | Value::Fraction(_) => "numbers",
            Value::Time(instant) => instant.kind(),
            Value::Text(_) => "text",
            Value::Within(_) => "frames of several recordings",
        }
    }

    /// How much later this frame is than `earlier`: in seconds for times, and in the file's unit for numbers.
    pub fn since(&self, earlier: &Self) -> Option<f64> {
        match (&self.0, &earlier.0) {
            (Value::Whole(a), Value::Whole(b)) => Some((i128::from(*a) - i128::from(*b)) as f64),
            (Value::Time(a), Value::Time(b)) => a.seconds_since(b),
            (Value::Within(a), Value::Within(b)) if a[0] == b[0] => a[1].since(&b[1]),
            _ => {
                // Rounded to the decimals that the two have, so that 0.3 is 0.2 after 0.1.
                let [late, early] = [self.as_number()?, earlier.as_number()?];
                let decimals = |number: f64| {
                    number
                        .to_string()
                        .split_once('.')
                        .map_or(0, |(_, fraction)| fraction.len())
                };
                format!("{:.*}", decimals(late).max(decimals(early)), late - early)
                    .parse()
                    .ok()
            }
        }
    }

    /// The label as a number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match &self.0 {
            Value::Whole(number) => Some(*number as f64),
            Value::Fraction(bits) => Some(f64::from_bits(*bits)),
            Value::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            Value::Time(_) | Value::Within(_) => None,
        }
    }
}

impl From<i64> for Label {
    fn from(number: i64) -> Self {
        Self(Value::Whole(number))
    }
}

impl Ord for Label {
    fn cmp(&self, other: &Self) -> Ordering {
        let value = |label: &Self| label.as_number().unwrap_or(f64::INFINITY);
        let tie = |label: &Self| match label.0 {
            Value::Whole(_) => 0,
            Value::Fraction(_) => 1,
            Value::Time(_) => 2,
            Value::Text(_) => 3,
            Value::Within(_) => 4,
        };
        match (&self.0, &other.0) {
            (Value::Whole(a), Value::Whole(b)) => a.cmp(b),
            (Value::Time(a), Value::Time(b)) => a.cmp(b),
            (Value::Within(a), Value::Within(b)) => a.cmp(b),
            (Value::Text(a), Value::Text(b)) => {
                value(self).total_cmp(&value(other)).then_with(|| a.cmp(b))
            }
            _ => value(self)
                .total_cmp(&value(other))
                .then(tie(self).cmp(&tie(other))),
        }
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::Whole(number) => number.fmt(f),
            Value::Fraction(bits) => f64::from_bits(*bits).fmt(f),
            Value::Time(instant) => instant.text.fmt(f),
            Value::Text(text) => text.fmt(f),
            Value::Within(both) => f.pad(&format!("{}:{}", both[0], both[1])),
        }
    }
}
