use std::ops::RangeInclusive;
#[derive(Clone, Copy, serde::Serialize)]
pub struct Parameters {
    pub radius: f32,
    pub sight: f32,
    pub standstill: f32,
    pub time_gap: f32,
    pub repulsion: f32,
    pub repulsion_range: f32,
    pub sway: f32,
    pub wall_repulsion: f32,
    pub wall_repulsion_range: f32,
    pub wait_weight: f32,
    pub passing: f32,
    pub passing_sway: f32,
    pub creep: f32,
    pub behind: f32,
    pub lane: f32,
    pub sidestep: f32,
    pub overtake: f32,
    pub oncoming: f32,
    pub hurry: f32,
    pub agility: f32,
    pub keep_right: f32,
    pub prior: f32,
    pub memory: f32,
    pub review: f32,
    pub onc_creep: f32,
    pub onc_behind: f32,
}
impl Default for Parameters {
    fn default() -> Self {
        Self {
            radius: 0.14,
            sight: 1.5,
            standstill: 0.3,
            time_gap: 0.65,
            repulsion: 2.0,
            repulsion_range: 0.08,
            sway: 0.1,
            wall_repulsion: 2.0,
            wall_repulsion_range: 0.04,
            wait_weight: 0.5,
            passing: 0.3,
            passing_sway: 0.05,
            creep: 0.15,
            behind: 0.5,
            lane: 0.7,
            sidestep: 0.4,
            overtake: 1.0,
            oncoming: 1.0,
            hurry: 0.6,
            agility: 0.6,
            keep_right: 0.05,
            prior: 0.2,
            memory: 8.0,
            review: 2.0,
            onc_creep: 0.15,
            onc_behind: 0.5,
        }
    }
}
pub(super) struct Key {
    pub name: &'static str,
    pub range: RangeInclusive<f64>,
    pub field: fn(&mut Parameters) -> &mut f32,
}
pub(super) static KEYS: &[Key] = &[
    Key {
        name: "radius",
        range: 0.0..=100.0,
        field: |p| &mut p.radius,
    },
    Key {
        name: "sight",
        range: 0.0..=100.0,
        field: |p| &mut p.sight,
    },
    Key {
        name: "standstill",
        range: 0.0..=100.0,
        field: |p| &mut p.standstill,
    },
    Key {
        name: "time_gap",
        range: 0.0..=100.0,
        field: |p| &mut p.time_gap,
    },
    Key {
        name: "repulsion",
        range: 0.0..=100.0,
        field: |p| &mut p.repulsion,
    },
    Key {
        name: "repulsion_range",
        range: 0.0..=100.0,
        field: |p| &mut p.repulsion_range,
    },
    Key {
        name: "sway",
        range: 0.0..=100.0,
        field: |p| &mut p.sway,
    },
    Key {
        name: "wall_repulsion",
        range: 0.0..=100.0,
        field: |p| &mut p.wall_repulsion,
    },
    Key {
        name: "wall_repulsion_range",
        range: 0.0..=100.0,
        field: |p| &mut p.wall_repulsion_range,
    },
    Key {
        name: "wait_weight",
        range: 0.0..=100.0,
        field: |p| &mut p.wait_weight,
    },
    Key {
        name: "passing",
        range: 0.0..=100.0,
        field: |p| &mut p.passing,
    },
    Key {
        name: "passing_sway",
        range: 0.0..=100.0,
        field: |p| &mut p.passing_sway,
    },
    Key {
        name: "creep",
        range: 0.0..=100.0,
        field: |p| &mut p.creep,
    },
    Key {
        name: "behind",
        range: 0.0..=100.0,
        field: |p| &mut p.behind,
    },
    Key {
        name: "lane",
        range: 0.0..=100.0,
        field: |p| &mut p.lane,
    },
    Key {
        name: "sidestep",
        range: 0.0..=100.0,
        field: |p| &mut p.sidestep,
    },
    Key {
        name: "overtake",
        range: 0.0..=100.0,
        field: |p| &mut p.overtake,
    },
    Key {
        name: "oncoming",
        range: 0.0..=100.0,
        field: |p| &mut p.oncoming,
    },
    Key {
        name: "hurry",
        range: 0.0..=100.0,
        field: |p| &mut p.hurry,
    },
    Key {
        name: "agility",
        range: 0.0..=100.0,
        field: |p| &mut p.agility,
    },
    Key {
        name: "keep_right",
        range: 0.0..=100.0,
        field: |p| &mut p.keep_right,
    },
    Key {
        name: "prior",
        range: 0.0..=100.0,
        field: |p| &mut p.prior,
    },
    Key {
        name: "memory",
        range: 0.0..=100.0,
        field: |p| &mut p.memory,
    },
    Key {
        name: "review",
        range: 0.0..=100.0,
        field: |p| &mut p.review,
    },
    Key {
        name: "onc_creep",
        range: 0.0..=100.0,
        field: |p| &mut p.onc_creep,
    },
    Key {
        name: "onc_behind",
        range: 0.0..=100.0,
        field: |p| &mut p.onc_behind,
    },
];
