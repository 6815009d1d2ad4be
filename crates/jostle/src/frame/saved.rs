//! The last frame in a save. The forms here must stay as they are.
//!
//! Contacts are stored and not found again: the bodies may have moved since, and a later release may round otherwise.

use jostle_narrow::{hit_at, manifold_of_parts, parts_of_manifold, surface_manifold_of};
use jostle_runtime::Buffer;
use serde::{Deserialize, Serialize};

use super::book::Book;
use super::detector::Detector;
use super::events::for_each_difference;
use super::plan::Basis;
use crate::bodies::{Bodies, Flags, Skips};
use crate::error::{ensure, invalid};
use crate::reports::{ContactOf, ImpactAndSensor};
use crate::{
    BodyId, BodyManifold, Contact, Dimension, Error, EventKind, Geometry, Impact, Placement,
};

/// The bits of [`SavedPair::flags`].
const SENSOR: u8 = 1;
const LEADS_INTO: u8 = 2;
const BEGAN: u8 = 4;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct SavedFrame<S: Geometry, P: Placement<S>> {
    basis: Option<SavedBasis>,
    contacts: Vec<SavedContact<S, P>>,
    ended: Vec<SavedPair>,
    first_hits: Vec<SavedHit<S, P>>,
    manifolds: Vec<SavedManifold<S, P>>,
    /// The margin of those, unless a pair filter had a say in them.
    lasting_margin: Option<f32>,
}

#[derive(Serialize, Deserialize)]
struct SavedBasis {
    touching_counted: bool,
    had_pair_filter: bool,
    followed_paths: bool,
    was_quiet: bool,
}

/// One of a sorted list of pairs. Their ids are those that the slots had in that frame.
#[derive(Serialize, Deserialize)]
struct SavedPair {
    /// How far the first slot is from that of the pair before.
    first: u32,
    /// How many slots the second skips: after that of the pair before if the first is the same, and else after the first.
    second: u32,
    flags: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedContact<S: Geometry, P: Placement<S>> {
    pair: SavedPair,
    normal: S::Vector,
    depth: f32,
    point: P::Point,
    second_point: Option<P::Point>,
    time_of_impact: Option<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedHit<S: Geometry, P: Placement<S>> {
    /// The fast body, and the one that it hit.
    ids: [BodyId; 2],
    t: f32,
    point: P::Point,
    normal: S::Vector,
    pose: P,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedManifold<S: Geometry, P: Placement<S>> {
    ids: [BodyId; 2],
    normal: S::Vector,
    /// The position, depth and id of each.
    points: Vec<(P::Point, f32, u64)>,
    previous_index: Option<u32>,
}

/// The slots of the last pair of a list.
#[derive(Default)]
struct Cursor([u32; 2]);

impl Cursor {
    fn skips_for(&self, first: u32) -> Skips {
        Skips::after(if first == self.0[0] { self.0[1] } else { first })
    }

    fn save(&mut self, [first, second]: [u32; 2], flags: u8) -> SavedPair {
        let pair = SavedPair {
            first: first - self.0[0],
            second: self.skips_for(first).before(second),
            flags,
        };
        self.0 = [first, second];
        pair
    }

    /// The ids of a pair in the frame of that `age`.
    fn load<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        pair: &SavedPair,
        bodies: &Bodies<S, D, P>,
        age: usize,
    ) -> Result<[BodyId; 2], Error> {
        ensure(pair.flags < 2 * BEGAN, "a contact has an unknown flag")?;
        let first = self.0[0].saturating_add(pair.first);
        self.0 = [
            first,
            self.skips_for(first)
                .slot(pair.second, bodies.store().slot_count())?,
        ];
        let id_of = |slot: u32| {
            bodies
                .occupant_at(slot, age)
                .ok_or(invalid("a contact names a body that was not there"))
        };
        Ok([id_of(self.0[0])?, id_of(self.0[1])?])
    }
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Detector<S, D, P> {
    pub(crate) fn save(&self) -> SavedFrame<S, P> {
        let flag = |is_set: bool, bit: u8| if is_set { bit } else { 0 };
        let mut began = Vec::new();
        let mut ended = Vec::new();
        let mut cursor = Cursor::default();
        for_each_difference(self.book.differences(), |kind, contact| match kind {
            EventKind::Began => began.push(contact.slots()),
            EventKind::Ended => {
                ended.push(cursor.save(contact.slots(), flag(contact.is_sensor(), SENSOR)))
            }
        });

        let mut began = began.into_iter().peekable();
        let mut cursor = Cursor::default();
        let save_contact = |contact: &ContactOf<S, P>| {
            let ([point, second], normal, depth) = parts_of_manifold(contact.manifold());
            let flags = flag(contact.is_sensor(), SENSOR)
                | flag(contact.impact_and_sensor.leads_into(), LEADS_INTO)
                | flag(began.next_if_eq(&contact.slots()).is_some(), BEGAN);
            SavedContact {
                pair: cursor.save(contact.slots(), flags),
                normal,
                depth,
                point,
                second_point: (second != point).then_some(second),
                time_of_impact: contact.time_of_impact(),
            }
        };
        let save_hit = |(fast, impact): &(BodyId, Impact<S, P>)| SavedHit {
            ids: [*fast, impact.id()],
            t: impact.t(),
            point: impact.point(),
            normal: impact.normal(),
            pose: impact.pose(),
        };
        let save_manifold = |row: &BodyManifold<S::Vector, P::Point>| SavedManifold {
            ids: row.ids,
            normal: row.normal(),
            points: row
                .points()
                .iter()
                .map(|point| (point.position(), point.depth(), point.id()))
                .collect(),
            previous_index: row.previous_index,
        };
        SavedFrame {
            basis: self.planner.basis.map(|basis| SavedBasis {
                touching_counted: basis.touching_counted,
                had_pair_filter: basis.had_pair_filter,
                followed_paths: basis.followed_paths,
                was_quiet: basis.was_quiet,
            }),
            contacts: self.contacts().iter().map(save_contact).collect(),
            ended,
            first_hits: self.first_hits.impacts.iter().map(save_hit).collect(),
            manifolds: self.manifolds().iter().map(save_manifold).collect(),
            lasting_margin: self.manifolds.lasting_margin,
        }
    }

    /// `bodies` must have just been loaded.
    pub(crate) fn load(saved: SavedFrame<S, P>, bodies: &Bodies<S, D, P>) -> Result<Self, Error> {
        let mut detector = Self::default();
        detector.planner.basis = saved.basis.map(|basis| Basis {
            touching_counted: basis.touching_counted,
            had_pair_filter: basis.had_pair_filter,
            followed_paths: basis.followed_paths,
            was_quiet: basis.was_quiet,
        });
        detector.book = load_book(&saved.contacts, &saved.ended, bodies)?;

        ensure(
            saved.first_hits.is_sorted_by(|a, b| a.ids[0] < b.ids[0]),
            "the first hits are out of order",
        )?;
        let load_hit = |saved: SavedHit<S, P>| {
            let hit = hit_at(saved.t, saved.point, saved.normal);
            (
                saved.ids[0],
                Impact {
                    id: saved.ids[1],
                    hit,
                    pose: saved.pose,
                },
            )
        };
        detector.first_hits.impacts = saved.first_hits.into_iter().map(load_hit).collect();

        ensure(
            saved
                .manifolds
                .is_sorted_by_key(|row| row.ids.map(|id| id.slot)),
            "the manifolds are out of order",
        )?;
        for row in saved.manifolds {
            let manifold = surface_manifold_of(row.normal, &row.points)
                .ok_or(invalid("a manifold has not one to four points"))?;
            detector.manifolds.table.push(BodyManifold {
                ids: row.ids,
                manifold,
                previous_index: row.previous_index,
            });
        }
        detector.manifolds.lasting_margin = saved.lasting_margin;
        Ok(detector)
    }
}

fn load_book<S: Dimension<D>, const D: usize, P: Placement<S>>(
    saved_contacts: &[SavedContact<S, P>],
    saved_ended: &[SavedPair],
    bodies: &Bodies<S, D, P>,
) -> Result<Book<S::Vector, P::Point>, Error> {
    let mut contacts = Buffer::default();
    let mut began = Buffer::default();
    let mut cursor = Cursor::default();
    contacts.room(saved_contacts.len());
    for saved in saved_contacts {
        let has = |bit: u8| saved.pair.flags & bit != 0;
        let points = [saved.point, saved.second_point.unwrap_or(saved.point)];
        let ids = cursor.load(&saved.pair, bodies, 0)?;
        ensure(
            may_have_met(bodies, ids),
            "a contact is of bodies that cannot meet",
        )?;
        let mut contact = Contact::new(ids, manifold_of_parts(points, saved.normal, saved.depth));
        contact.impact_and_sensor =
            ImpactAndSensor::checked(has(SENSOR), saved.time_of_impact, has(LEADS_INTO))
                .ok_or(invalid("a time of impact is out of range"))?;
        contacts.push(contact);
        if has(BEGAN) {
            began.push(contact);
        }
    }

    let mut ended = Buffer::default();
    let mut cursor = Cursor::default();
    for pair in saved_ended {
        let mut contact = Contact::default();
        contact.ids = cursor.load(pair, bodies, 1)?;
        contact.impact_and_sensor = ImpactAndSensor::new(pair.flags & SENSOR != 0, None);
        let lasts = contacts
            .binary_search_by_key(&contact.ids, |contact| contact.ids)
            .is_ok();
        ensure(!lasts, "a contact has ended and is still there")?;
        ended.push(contact);
    }
    Ok(Book::of_frame(contacts, [ended, began]))
}

/// Whether two bodies may have had a contact in the last frame. One that has changed since may have been anything.
fn may_have_met<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    ids: [BodyId; 2],
) -> bool {
    let [a, b] = ids.map(|id| {
        if bodies.changes().slots().contains(id.index()) || bodies.movers().holds(id.slot) {
            Flags::ACTIVE
        } else {
            bodies.store().record(id.slot).flags
        }
    });
    (a & b).contains(Flags::ACTIVE) && !(a & b).contains(Flags::STATIC)
}
