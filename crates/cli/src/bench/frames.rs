//! Whole frames of a world: the edits that lead to each, and `detect`.

use anyhow::Result;
use jostle::{BodyId, Dimension, Error, Options, Strategy, WorldOf};
use jostle_io::Document;

use super::boxes::explained;
use super::measure::{Entrant, Pairs};
use crate::period::Wrapping;
use crate::playback::{Files, Playback, WideBody};

/// A file's frames as calls on a world, so that no reading is timed. Bodies go by their tags.
pub struct Script<S: Dimension<D>, const D: usize> {
    /// From an empty world to the first frame.
    opening: Edits<S, D>,
    /// To each frame from the one before, and to the first from the last.
    steps: Vec<Edits<S, D>>,
    pub bodies: Vec<usize>,
    tags: usize,
}

struct Edits<S: Dimension<D>, const D: usize> {
    period: [Option<f64>; D],
    removed: Vec<u64>,
    inserted: Vec<WideBody<S>>,
    moved: Vec<u64>,
    poses: Vec<S::WidePose>,
}

impl<S: Dimension<D>, const D: usize> Script<S, D> {
    /// The bodies are those that `jostle pairs` would have.
    pub fn of<'a, I: Iterator<Item = WideBody<S>>>(
        files: &'a Files,
        wrapping: &Wrapping,
        bodies_of: impl Fn(&'a Document, usize) -> I,
    ) -> Result<Self> {
        let mut playback = Playback::new(files, Options::default());
        let mut steps = Vec::new();
        let mut bodies = Vec::new();
        let mut last = Vec::new();
        for frame in files.frames() {
            playback.load(&frame, wrapping.lengths(files, &frame)?, &bodies_of)?;
            let mut now = Vec::from_iter(playback.world.bodies().map(|(_, body)| body));
            now.sort_unstable_by_key(|body| body.tag());
            steps.push(Edits::between(&last, &now, playback.world.period()));
            bodies.push(now.len());
            last = now;
        }
        let back = Edits::between(&last, &steps[0].inserted, steps[0].period);
        Ok(Self {
            opening: std::mem::replace(&mut steps[0], back),
            steps,
            bodies,
            tags: files.first().id_count(),
        })
    }
}

impl<S: Dimension<D>, const D: usize> Edits<S, D> {
    /// Both are sorted by tag. A body that has changed in more than its pose is replaced.
    fn between(before: &[WideBody<S>], now: &[WideBody<S>], period: [Option<f64>; D]) -> Self {
        let lasts = |body: &WideBody<S>, others: &[WideBody<S>]| {
            let same = others.binary_search_by_key(&body.tag(), |other| other.tag());
            same.is_ok_and(|at| others[at].clone().with_pose(body.pose()) == *body)
        };
        let gone = before.iter().filter(|body| !lasts(body, now));
        let (moved, inserted): (Vec<_>, Vec<_>) = now.iter().partition(|body| lasts(body, before));
        Self {
            period,
            removed: gone.map(|body| body.tag()).collect(),
            inserted: inserted.into_iter().cloned().collect(),
            moved: moved.iter().map(|body| body.tag()).collect(),
            poses: moved.iter().map(|body| body.pose()).collect(),
        }
    }
}

pub struct Frames<'a, S: Dimension<D>, const D: usize> {
    script: &'a Script<S, D>,
    strategy: Strategy,
    pair_limit: usize,
    world: WorldOf<S, D, S::WidePose>,
    /// By tag.
    ids: Vec<BodyId>,
    batch: Vec<BodyId>,
}

impl<'a, S: Dimension<D>, const D: usize> Frames<'a, S, D> {
    pub fn new(script: &'a Script<S, D>, strategy: Strategy, pair_limit: usize) -> Self {
        Self {
            script,
            strategy,
            pair_limit,
            world: WorldOf::new(),
            ids: vec![BodyId::default(); script.tags],
            batch: Vec::new(),
        }
    }

    fn play(&mut self, edits: &Edits<S, D>) -> Result<(), Error> {
        for &tag in &edits.removed {
            self.world.remove(self.ids[tag as usize])?;
        }
        if self.world.period() != edits.period {
            self.world.set_period(edits.period)?;
        }
        for body in &edits.inserted {
            self.ids[body.tag() as usize] = self.world.insert(body.clone())?;
        }
        self.batch.clear();
        (self.batch).extend(edits.moved.iter().map(|&tag| self.ids[tag as usize]));
        self.world.set_poses(&self.batch, &edits.poses)?;
        self.world.detect()
    }
}

impl<S: Dimension<D>, const D: usize> Entrant for Frames<'_, S, D> {
    fn name(&self) -> String {
        self.strategy.to_string()
    }

    fn step(&mut self, frame: usize, check: bool) -> Result<Option<Pairs>> {
        let mut edits = &self.script.steps[frame];
        // The same frame again would cost nothing, so a lone one starts from an empty world each time.
        if self.world.frame() == 0 || self.script.steps.len() == 1 {
            let options = Options::new(self.strategy).with_pair_limit(self.pair_limit);
            self.world = WorldOf::with_options(options);
            edits = &self.script.opening;
        }
        self.play(edits).map_err(|error| match error {
            Error::Broad(error) => explained(error),
            other => other.into(),
        })?;
        let contacts = self.world.contacts().iter();
        let pairs = contacts.map(|contact| [contact.a(), contact.b()].map(|id| id.index() as u32));
        Ok(check.then(|| Pairs::of(pairs)))
    }
}
