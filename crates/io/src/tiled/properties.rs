//! Custom properties. They have no part in the geometry, so none is a reason to refuse a map.

use super::element::Element;
use crate::Property;
use crate::property::{Properties, Value};

pub(super) fn of(owner: &Element<'_>) -> Properties {
    let all = owner
        .all("properties")
        .flat_map(|list| list.all("property"));
    all.map(|property| {
        (
            property.get("name").unwrap_or_default().to_owned(),
            value(property),
        )
    })
    .collect()
}

/// One that does not fit its type stays text.
fn value(property: &Element<'_>) -> Property {
    // Text of several lines is the element's content.
    let text = property.get("value").unwrap_or(&property.text);
    let typed = match property.get("type") {
        Some("bool") => text.parse().ok().map(Value::Bool),
        Some("int" | "object") => text.parse().ok().map(Value::Whole),
        Some("float") => text.parse().ok().map(Value::Number),
        Some("class") => Some(Value::Class(of(property))),
        Some("list") => Some(Value::List(property.all("item").map(value).collect())),
        _ => None,
    };
    Property(typed.unwrap_or_else(|| Value::Text(text.to_owned())))
}
