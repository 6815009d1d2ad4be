use std::fs::File;

use serde_json::{Value, json};

use crate::Desk;

/// Model-written questions with exact answers.
const CASES: [&str; 4] = [
    include_str!("../cases/basic.jsonl"),
    include_str!("../cases/convex.jsonl"),
    include_str!("../cases/hard.jsonl"),
    include_str!("../cases/space.jsonl"),
];

fn replies(desk: &Desk) -> Vec<Value> {
    desk.output("query q.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn agrees(got: &Value, want: &Value) -> bool {
    match (got, want) {
        (Value::Number(got), Value::Number(want)) => {
            let got = got.as_f64().unwrap();
            let want = want.as_f64().unwrap();
            (got - want).abs() <= 1e-4 * want.abs() + 2e-5
        }
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(got, want)| agrees(got, want))
        }
        (Value::Object(_), Value::Object(want)) => {
            want.iter().all(|(key, want)| agrees(&got[key], want))
        }
        _ => got == want,
    }
}

#[test]
fn the_cases_get_their_answers() {
    for cases in CASES {
        let replies = replies(&Desk::with(&[("q.jsonl", cases)]));
        assert_eq!(replies.len(), cases.lines().count());
        for (line, reply) in cases.lines().zip(replies) {
            let expected = line.split_once("\"expect\":").unwrap().1;
            let want = serde_json::Deserializer::from_str(expected)
                .into_iter::<Value>()
                .next()
                .unwrap()
                .unwrap();
            let got = if reply.get("error").is_some() {
                json!("error")
            } else {
                reply["answer"].clone()
            };
            assert!(agrees(&got, &want), "{line} gave {reply}");
        }
    }
}

#[test]
fn one_bad_question_does_not_stop_the_rest() {
    let desk = Desk::with(&[(
        "q.jsonl",
        "not json\n{\"id\": 7, \"query\": \"relate\"}\n\n{\"id\": \"c\", \"query\": \"build\", \"a\": {\"point\": [0, 0]}}",
    )]);
    let replies = replies(&desk);
    assert!(replies[0]["error"].is_string());
    assert!(replies[1]["id"] == 7 && replies[1]["error"].as_str().unwrap().contains("`a`"));
    assert_eq!(replies[2], json!({"id": "c", "answer": "ok"}));
}

#[test]
fn masks_overlap_by_their_solid_pixels() {
    let question = r#"{"id": 1, "query": "area", "a": {"mask": {"file": "l.png", "at": [0, 0]}}, "b": {"mask": {"file": "l.png", "at": [1, 0]}}}"#;
    let desk = Desk::with(&[("q.jsonl", question)]);
    let mut encoder = png::Encoder::new(File::create(desk.0.path().join("l.png")).unwrap(), 3, 2);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[255, 0, 0, 255, 255, 255].map(|alpha| [0, alpha]).concat())
        .unwrap();
    assert_eq!(replies(&desk)[0]["answer"], 2);
}
