//! What is drawn over the floor in every picture: starts, goals, lines and areas.

use jostle::{Shape, ShapeError, Vec2};

use crate::scenario::Scenario;

/// The marks of one kind.
pub(super) struct Marks {
    pub kind: &'static str,
    pub color: [u8; 3],
    /// A name, which may be empty, and a line of points each.
    pub marks: Vec<(String, Vec<Vec2>)>,
}

pub(super) fn marks(scenario: &Scenario) -> Result<[Marks; 5], ShapeError> {
    let mark = |name: &str, shape: &Shape| {
        let ring = shape.outline()?.into_iter().next().unwrap_or_default();
        Ok::<_, ShapeError>((name.to_owned(), ring))
    };
    let starts = scenario.groups.iter().filter_map(|group| {
        let name = if scenario.groups.len() > 1 {
            &*group.label.name
        } else {
            ""
        };
        Some(mark(name, group.start.as_ref()?))
    });
    let goals = |is_exit: bool| {
        let goals = scenario
            .goals
            .iter()
            .filter(move |goal| goal.is_exit == is_exit);
        goals.map(|goal| {
            // The axes tell the corners that an exit is otherwise called by.
            let name = goal.label.source.as_ref().map_or("", |_| &goal.label.name);
            let [low, high] = [goal.area.min(), goal.area.max()];
            (
                name.to_owned(),
                vec![low, low.with_x(high.x), high, low.with_y(high.y), low],
            )
        })
    };
    let areas = scenario
        .areas
        .iter()
        .map(|(label, shape)| mark(&label.name, shape));
    let lines = scenario
        .lines
        .iter()
        .map(|(label, ends)| (label.name.clone(), ends.to_vec()));
    let kind = |kind, color, marks| Marks { kind, color, marks };
    Ok([
        kind(
            "start",
            [0x00, 0x72, 0xb2],
            starts.collect::<Result<_, _>>()?,
        ),
        kind("waypoint", [0x8c, 0x56, 0x2b], goals(false).collect()),
        kind("area", [0x6b, 0x76, 0x83], areas.collect::<Result<_, _>>()?),
        kind("line", [0x11, 0x11, 0x11], lines.collect()),
        kind("exit", [0x00, 0x9e, 0x73], goals(true).collect()),
    ])
}
