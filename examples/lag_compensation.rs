//! A client follows a server by deltas. Its shot arrives late, so the server rewinds to judge it.

use std::collections::VecDeque;

use jostle::{Body, Error, Filter, Ray, Shape, Vec2, World};

/// How many frames a message takes.
const LAG: usize = 6;

/// Whether the shot hits on the client, on the server now, and on the server back then.
fn play() -> Result<[bool; 3], Error> {
    let mut server = World::new();
    let mut client = World::new();
    server.keep_history(60);
    let runner = server.insert(Body::new(Shape::circle(0.4)?, Vec2::new(0.0, 10.0)))?;

    let mut wire = VecDeque::new();
    let mut sent_frame = 0;
    let mut seen_frame = 0;
    for step in 0..30_u8 {
        server.set_position(runner, Vec2::new(0.2 * f32::from(step), 10.0))?;
        server.detect()?;
        wire.push_back((server.frame(), server.changes_since(sent_frame)?));
        sent_frame = server.frame();

        if wire.len() > LAG
            && let Some((frame, changes)) = wire.pop_front()
        {
            client.apply(&changes)?;
            client.detect()?;
            seen_frame = frame;
        }
    }

    // The player aims at what the client shows, and sends the ray with the frame that it showed.
    let target = client.pose(runner).unwrap_or_default().position();
    let shot = Ray::new(Vec2::ZERO, target.normalize());
    let hits = [
        client.cast_ray(shot, 100.0, Filter::ALL),
        server.cast_ray(shot, 100.0, Filter::ALL),
        server
            .at(seen_frame as f64)?
            .cast_ray(shot, 100.0, Filter::ALL),
    ];
    Ok(hits.map(|hit| hit.is_some_and(|hit| hit.id() == runner)))
}

fn main() -> Result<(), Error> {
    let judges = ["the client", "the server now", "the server, rewound"];
    for (judge, hits) in judges.into_iter().zip(play()?) {
        println!("{judge}: {}", if hits { "hit" } else { "miss" });
    }
    Ok(())
}

#[test]
fn only_the_rewound_server_agrees_with_the_client() {
    assert_eq!(play().unwrap(), [true, false, true]);
}
