use std::collections::BTreeMap;

/// Custom properties by name.
pub(crate) type Properties = BTreeMap<String, Property>;

/// The value of a custom property in a Tiled map.
#[derive(Clone, Debug, PartialEq)]
pub struct Property(pub(crate) Value);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Bool(bool),
    Whole(i64),
    Number(f64),
    Text(String),
    Class(Properties),
    List(Vec<Property>),
}

impl Property {
    /// A `bool`.
    pub fn as_bool(&self) -> Option<bool> {
        match self.0 {
            Value::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// An `int`, or the id of the `object` to which it refers. That is 0 for none.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Value::Whole(value) => Some(value),
            _ => None,
        }
    }

    /// A `float` or an `int`.
    pub fn as_f64(&self) -> Option<f64> {
        match self.0 {
            Value::Whole(value) => Some(value as f64),
            Value::Number(value) => Some(value),
            _ => None,
        }
    }

    /// A `string`, a `file` as it is written, or a `color` as `#AARRGGBB`. One that is not set is empty.
    pub fn as_str(&self) -> Option<&str> {
        match &self.0 {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a `list`.
    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.0 {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// A member of a `class`. A map holds only those that differ from the class's default.
    pub fn member(&self, name: &str) -> Option<&Self> {
        match &self.0 {
            Value::Class(members) => members.get(name),
            _ => None,
        }
    }

    /// All those members, sorted by name.
    pub fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        let members = match &self.0 {
            Value::Class(members) => Some(members),
            _ => None,
        };
        (members.into_iter().flatten()).map(|(name, member)| (name.as_str(), member))
    }
}
