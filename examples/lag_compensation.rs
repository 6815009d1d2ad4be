//! A client follows a server by deltas. Its shot arrives late, so the server rewinds to judge it.
//!
//! It needs the feature `save`, for the deltas' bytes. That brings `serde`, by which `postcard` writes the shot.

use std::collections::VecDeque;
use std::error::Error;

use jostle::{Body, Delta, Feed, Filter, Ray, Shape, Vec2, World};

/// How many frames a message takes.
const LAG: usize = 6;

/// Whether the shot hits on the client, on the server now, and on the server back then.
fn play() -> Result<[bool; 3], Box<dyn Error>> {
    let mut server = World::new();
    server.keep_history(60);
    let runner = server.insert(Body::new(Shape::circle(0.4)?, Vec2::new(0.0, 10.0)))?;
    server.detect()?;

    let mut client = World::new();
    let mut feed = Feed::new(1);
    let mut wire: VecDeque<Vec<u8>> = VecDeque::new();
    for step in 0..30_u8 {
        server.set_position(runner, Vec2::new(0.2 * f32::from(step), 10.0))?;
        server.detect()?;
        wire.push_back(server.delta(&mut feed, Filter::ALL)?.to_bytes());

        if wire.len() > LAG
            && let Some(bytes) = wire.pop_front()
        {
            client.follow(&Delta::from_bytes(&bytes)?)?;
            client.detect()?;
        }
    }
    println!("each frame takes {} bytes", wire[0].len());

    // The player aims at what the client shows, and sends the ray with the frame that it showed.
    let target = client.local_id(runner).and_then(|id| client.pose(id));
    let aim = Ray::new(
        Vec2::ZERO,
        target
            .ok_or("the runner is not in view")?
            .position()
            .normalize(),
    );
    let seen_frame = client.leader_frame().ok_or("nothing has come yet")?;
    let message = postcard::to_stdvec(&(aim, seen_frame))?;
    let on_the_client = client.cast_ray(aim, 100.0, Filter::ALL);

    let (shot, frame): (Ray, u64) = postcard::from_bytes(&message)?;
    let now = server.cast_ray(shot, 100.0, Filter::ALL);
    let back_then = server.at(frame as f64)?.cast_ray(shot, 100.0, Filter::ALL);
    let hits = [
        on_the_client.and_then(|hit| client.leader_id(hit.id())),
        now.map(|hit| hit.id()),
        back_then.map(|hit| hit.id()),
    ];
    Ok(hits.map(|hit| hit == Some(runner)))
}

fn main() -> Result<(), Box<dyn Error>> {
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
