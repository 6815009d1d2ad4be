//! Follows each contact from its first frame to its last.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};

/// A stretch of frames in which two bodies are in contact. Frames are counted from 0.
#[derive(Clone, Copy)]
pub struct Episode {
    pub tags: [u64; 2],
    pub first: u32,
    pub last: u32,
    /// In how many of them there is contact: fewer than all if a gap was bridged.
    pub frames: u32,
    pub end: End,
}

/// What the frame after the last shows.
#[derive(Clone, Copy)]
pub enum End {
    Parted,
    /// One of the bodies is not there.
    Lost,
    /// There is no such frame, or not yet.
    Open,
}

impl End {
    pub fn name(self) -> &'static str {
        match self {
            Self::Parted => "parted",
            Self::Lost => "lost",
            Self::Open => "open",
        }
    }
}

pub struct Episodes {
    /// So many frames without contact do not end an episode.
    gap: u32,
    /// Those with contact in the last frame, sorted by their tags.
    running: Vec<Episode>,
    /// Those in a gap, by their last frame and their tags, and that frame for each pair.
    waiting: BTreeMap<(u32, [u64; 2]), Episode>,
    last_frames: HashMap<[u64; 2], u32>,
    most_waiting: usize,
}

impl Episodes {
    pub fn new(gap: u32, most_waiting: usize) -> Self {
        Self {
            gap,
            running: Vec::new(),
            waiting: BTreeMap::new(),
            last_frames: HashMap::new(),
            most_waiting,
        }
    }

    /// Takes the sorted pairs and the sorted tags of the next frame, and gives the episodes that are now over.
    pub fn add_frame(
        &mut self,
        frame: u32,
        pairs: impl Iterator<Item = [u64; 2]>,
        present: &[u64],
    ) -> Result<Vec<Episode>> {
        // Both are sorted, so one pass finds the episodes that go on, and those that the pairs skip.
        let mut before = std::mem::take(&mut self.running).into_iter().peekable();
        let mut broken_off = Vec::new();
        for tags in pairs {
            while let Some(episode) = before.next_if(|episode| episode.tags < tags) {
                broken_off.push(episode);
            }
            let earlier = before
                .next_if(|episode| episode.tags == tags)
                .or_else(|| self.resume(tags));
            self.running.push(Episode {
                tags,
                first: earlier.map_or(frame, |episode| episode.first),
                last: frame,
                frames: earlier.map_or(1, |episode| episode.frames + 1),
                end: End::Open,
            });
        }
        broken_off.extend(before);
        debug_assert!(self.running.is_sorted_by_key(|episode| episode.tags));
        for episode in &mut broken_off {
            let are_there = episode
                .tags
                .iter()
                .all(|tag| present.binary_search(tag).is_ok());
            episode.end = if are_there { End::Parted } else { End::Lost };
        }
        if self.gap == 0 {
            return Ok(broken_off);
        }

        if self.waiting.len() + broken_off.len() > self.most_waiting {
            bail!(
                "more than {} episodes wait in a gap, which is the limit; shorten --gap, or raise --max-memory",
                self.most_waiting
            );
        }
        for episode in broken_off {
            self.last_frames.insert(episode.tags, episode.last);
            self.waiting.insert((episode.last, episode.tags), episode);
        }
        let mut over = Vec::new();
        while let Some(oldest) = self
            .waiting
            .first_entry()
            .filter(|entry| frame - entry.get().last > self.gap)
        {
            self.last_frames.remove(&oldest.get().tags);
            over.push(oldest.remove());
        }
        Ok(over)
    }

    /// Gives the rest, by their last frame and then their tags.
    pub fn rest(&self) -> impl Iterator<Item = &Episode> {
        self.waiting.values().chain(&self.running)
    }

    fn resume(&mut self, tags: [u64; 2]) -> Option<Episode> {
        if self.waiting.is_empty() {
            return None;
        }
        let last = self.last_frames.remove(&tags)?;
        self.waiting.remove(&(last, tags))
    }
}
