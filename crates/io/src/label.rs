use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;

/// What a file calls a body or a frame. Numbers sort as numbers, and before text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label(Value);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Value {
    Whole(i64),
    /// The bits of a finite number that is not whole.
    Fraction(u64),
    Text(Box<str>),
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
    pub(crate) fn id(text: &str) -> Self {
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

    /// The label as a number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match &self.0 {
            Value::Whole(number) => Some(*number as f64),
            Value::Fraction(bits) => Some(f64::from_bits(*bits)),
            Value::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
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
        let tie = |label: &Self| {
            matches!(label.0, Value::Text(_)) as u8 * 2
                + matches!(label.0, Value::Fraction(_)) as u8
        };
        match (&self.0, &other.0) {
            (Value::Whole(a), Value::Whole(b)) => a.cmp(b),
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
            Value::Text(text) => text.fmt(f),
        }
    }
}

/// A column of labels, each stored once.
#[derive(Default)]
pub(crate) struct LabelColumn {
    numbers: HashMap<Label, u32>,
    /// Rows often repeat the label of the one before.
    last: Option<(Label, u32)>,
    rows: Vec<u32>,
}

impl LabelColumn {
    pub(crate) fn push(&mut self, label: Label) {
        let number = self.add(label);
        self.rows.push(number);
    }

    /// Makes `label` one of the column's, even if no row has it.
    pub(crate) fn add(&mut self, label: Label) -> u32 {
        match &self.last {
            Some((last, number)) if *last == label => *number,
            _ => {
                let next = self.numbers.len() as u32;
                let number = self
                    .numbers
                    .get(&label)
                    .copied()
                    .unwrap_or_else(|| *self.numbers.entry(label.clone()).or_insert(next));
                self.last.insert((label, number)).1
            }
        }
    }

    pub(crate) fn distinct(&self) -> usize {
        self.numbers.len()
    }

    /// The labels in order, and each row's index among them.
    pub(crate) fn ranked(self) -> (Vec<Label>, Vec<u32>) {
        let mut labels: Vec<(Label, u32)> = self.numbers.into_iter().collect();
        labels.sort_unstable();
        let mut ranks = vec![0; labels.len()];
        (0..)
            .zip(&labels)
            .for_each(|(rank, (_, number))| ranks[*number as usize] = rank);
        let rows = self
            .rows
            .into_iter()
            .map(|number| ranks[number as usize])
            .collect();
        (labels.into_iter().map(|(label, _)| label).collect(), rows)
    }
}
