//! A frame, and what it reports.

use std::fmt::Debug;

use jostle::{Contact, Event, EventKind, Relation};
use jostle_runtime::prefetch_line;
use pyo3::prelude::*;

use crate::columns::{Cell, Column, Numbers, Table};
use crate::errors::raised;
use crate::ids::{Ids, number_of};
use crate::inputs::Integers;
use crate::poses::Posed;
use crate::threads::UNKNOWN_WORK;
use crate::world::{World, each_kind};

/// Contacts are fetched so far ahead, since the CPU's own foresight ends with each page of memory.
const CONTACTS_AHEAD: usize = 128;

#[pyfunction]
pub fn detect(py: Python<'_>, world: &World) -> PyResult<()> {
    each_kind!(&world.0, |shared| shared
        .write(py, UNKNOWN_WORK, |world| world.detect()))
    .map_err(raised)
}

/// All of the last frame's, or else those `of` some bodies. The columns are in the order of the fields of `Contacts`
/// or `DetailedContacts`, since this is in every frame and names would be made anew each time.
#[pyfunction]
pub fn contacts(
    py: Python<'_>,
    world: &World,
    of: Option<Integers<'_>>,
    details: bool,
) -> PyResult<Vec<Column>> {
    let of = of.map(|ids| Ids::new("of", &ids)).transpose()?;
    each_kind!(&world.0, |shared| match &of {
        None => Ok(shared.read(py, UNKNOWN_WORK, |world| columns_of(
            world.contacts(),
            details
        ))),
        Some(ids) => shared.read(py, ids.len() * 4, |world| {
            ids.check(|id| world.contains(id))?;
            let contacts: Vec<_> = ids.iter().flat_map(|&id| world.contacts_of(id)).collect();
            Ok(columns_of(&contacts, details))
        }),
    })
}

/// The bounds that the engine puts on a reported point.
trait Point: Cell + Debug + Default + PartialEq + Send + Sync + 'static {}

impl<T: Cell + Debug + Default + PartialEq + Send + Sync + 'static> Point for T {}

fn columns_of<V, P: Point, const D: usize>(contacts: &[Contact<V, P>], details: bool) -> Vec<Column>
where
    V: jostle::Vector + Into<[f32; D]>,
{
    // Every frame reads these four, and the contacts are larger than the cache. So it goes through them once.
    let fields = |(row, contact): (usize, &Contact<V, P>)| {
        prefetch_line(contacts, row + CONTACTS_AHEAD);
        let [a, b] = [contact.a(), contact.b()].map(number_of);
        (a, b, contact.normal().into(), contact.depth())
    };
    let (a, b, normals, depths): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        contacts.iter().enumerate().map(fields).collect();
    let count = contacts.len();
    let mut columns = vec![
        Column::new(Numbers::Signed(a), vec![count]),
        Column::new(Numbers::Signed(b), vec![count]),
        Column::new(Numbers::Single(normals.into_flattened()), vec![count, D]),
        Column::new(Numbers::Single(depths), vec![count]),
    ];
    if details {
        let overlaps = |contact: &Contact<V, P>| contact.relation() == Relation::Overlapping;
        columns.extend([
            Column::by(contacts, |contact| both_ends(contact.points())),
            Column::by(contacts, overlaps),
            Column::by(contacts, Contact::is_sensor),
            Column::by(contacts, Contact::time_of_impact),
        ]);
    }
    columns
}

/// A lone point comes twice.
pub fn both_ends<P: Copy>(points: &[P]) -> [P; 2] {
    [points[0], points[points.len() - 1]]
}

#[pyfunction]
pub fn events(py: Python<'_>, world: &World) -> Table {
    let table_of = |events: &[Event]| {
        Table(vec![
            ("a", Column::by(events, Event::a)),
            ("b", Column::by(events, Event::b)),
            (
                "began",
                Column::by(events, |event| event.kind() == EventKind::Began),
            ),
            ("tag_a", Column::by(events, |event| event.tags()[0] as i64)),
            ("tag_b", Column::by(events, |event| event.tags()[1] as i64)),
            ("sensor", Column::by(events, Event::is_sensor)),
        ])
    };
    each_kind!(&world.0, |shared| shared
        .read(py, UNKNOWN_WORK, |world| table_of(world.events())))
}

#[pyfunction]
pub fn first_hits(py: Python<'_>, world: &World, ids: Integers<'_>) -> PyResult<Table> {
    let ids = Ids::new("ids", &ids)?;
    each_kind!(&world.0, |shared| shared.read(py, ids.len(), |world| {
        let hits = ids.read(|id| world.contains(id).then(|| world.first_hit(id)))?;
        Ok(Table(vec![
            ("body", Column::of(ids.iter().copied())),
            ("id", Column::by(&hits, |hit| hit.map(|hit| hit.id()))),
            (
                "t",
                Column::by(&hits, |hit| hit.map_or(f32::INFINITY, |hit| hit.t())),
            ),
            ("point", Column::by(&hits, |hit| hit.map(|hit| hit.point()))),
            (
                "normal",
                Column::by(&hits, |hit| hit.map(|hit| hit.normal())),
            ),
            (
                "position",
                Column::by(&hits, |hit| hit.map(|hit| hit.pose().position())),
            ),
            (
                "rotation",
                Column::by(&hits, |hit| hit.map(|hit| hit.pose().turn())),
            ),
        ]))
    }))
}
