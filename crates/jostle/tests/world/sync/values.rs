//! The feature `serde`, through JSON.

use std::fmt::Debug;

use jostle::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_str, json, to_string, to_value};

use super::fixtures::scene;
use crate::plays::kinds::{Kind, Shapes, on_every_kind};

fn assert_returns<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(from_str::<T>(&to_string(&value).unwrap()).unwrap(), value);
}

#[test]
fn all_values_come_back_as_they_were() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>() {
        let world = scene::<S, D, P>();
        assert_returns(S::every_kind());
        assert_returns(Vec::from_iter(world.bodies()));
        assert_returns(world.contacts().to_vec());
        assert_returns(world.events().to_vec());
        assert_returns(world.changes_since(2).unwrap());

        assert_returns(Ray::new(P::point_at(DVec3::X), P::point_at(DVec3::Y)));
    }
    on_every_kind!(play());
    for [width, height] in [[0, 0], [0, 3], [70, 0], [8, 1], [65, 3]] {
        assert_returns(Mask::from_fn(width, height, |x, y| (x + y) % 3 == 0).unwrap());
    }
}

/// Users have stored these.
#[test]
fn the_names_stay() {
    let body: Body =
        from_str(r#"{"shape": {"circle": {"radius": 2}}, "pose": {"position": [1, 0]}}"#).unwrap();
    assert_eq!(body, Body::new(Shape::circle(2.0).unwrap(), Vec2::X));
    let mut world = World::new();
    let ids = world
        .insert_many([
            body.clone(),
            body.with_pose(Vec2::X * 4.0).with_mass(f32::INFINITY),
        ])
        .unwrap();
    world.detect().unwrap();

    let both = json!([{"index": 0, "generation": 1}, {"index": 1, "generation": 1}]);
    let expected = json!([
        {
            "shape": {"circle": {"radius": 2.0}}, "pose": {"position": [4.0, 0.0], "angle": 0.0},
            "tag": 0, "layers": 1, "layer_mask": u64::MAX, "mass": 1.0, "is_immovable": true, "is_active": true,
            "is_static": false, "is_sensor": false, "is_fast": false, "has_swept_turns": false, "one_way": null,
        },
        {
            "ids": both, "normal": [1.0, 0.0], "depth": 1.0, "points": [[2.5, 0.0], [2.5, 0.0]],
            "is_sensor": false, "time_of_impact": null, "leads_into": false,
        },
        {"kind": "began", "ids": both, "tags": [0, 0], "is_sensor": false},
        {"removed": {"id": both[0]}},
    ]);
    let removed: Change = Change::Removed { id: ids[0] };
    assert_eq!(
        to_value((
            world.body(ids[1]),
            world.contacts()[0],
            world.events()[0],
            removed
        ))
        .unwrap(),
        expected
    );
}

#[test]
fn a_shape_comes_back_through_its_constructor() {
    let refusal = |text: &str| from_str::<Shape>(text).unwrap_err().to_string();
    let cases = [
        (r#"{"circle": {"radius": -1}}"#, "the radius is -1"),
        (
            r#"{"circle": {"radius": 1, "center": [1, 1]}}"#,
            "unknown field `center`",
        ),
        (
            r#"{"aabb": {"min": [1, 1], "max": [0, 0]}}"#,
            "negative size",
        ),
        (
            r#"{"area": [[[0, 0], [1, 1], [1, 0], [0, 1]]]}"#,
            "crosses itself",
        ),
        (
            r#"{"mesh": {"vertices": [[0, 0]], "triangles": [[0, 0, 1]]}}"#,
            "names a vertex",
        ),
        (r#"{"compound": []}"#, "no points"),
        (r#"{"compound": [{"compound": []}]}"#, "member of another"),
        (
            r#"{"tiles": {"mask": {"width": 9, "height": 4000000, "cells": [1]}, "origin": [0, 0], "cell_size": [1, 1]}}"#,
            "4000000 rows of 2 bytes",
        ),
    ];
    for (text, cause) in cases {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
    assert!(from_str::<Shape3>(r#"{"convex_hull": []}"#).is_err());
}
