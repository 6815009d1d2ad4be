//! A headless Bevy app: a blade on a turning hub collects the coins that it sweeps through.

mod collisions;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use jostle::{Body, EventKind, Pose3, Shape3};

use collisions::{Collider, Collision, CollisionPlugin, Collisions};

const FRAMES_A_TURN: u16 = 120;

#[derive(Component)]
struct Hub;

#[derive(Component)]
struct Coin(&'static str);

#[derive(Resource, Default)]
struct Score {
    collected: Vec<&'static str>,
    ended: usize,
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin, CollisionPlugin))
        .init_resource::<Score>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (turn, collect));
    for _ in 0..FRAMES_A_TURN {
        app.update();
    }

    let score = app.world().resource::<Score>();
    println!("collected {:?}", score.collected);
    assert_eq!(score.collected, ["north", "west", "south"]);
    assert_eq!(score.ended, 3, "a contact ends when its coin is despawned");
    assert_eq!(app.world().resource::<Collisions>().world.len(), 2);
}

fn spawn(mut commands: Commands) -> Result {
    let blade = Body::new(Shape3::cuboid([3.0, 0.2, 0.2].into())?, Pose3::IDENTITY);
    let on_the_hub = Transform::from_xyz(1.5, 0.0, 0.0);
    commands.spawn((
        Hub,
        Transform::IDENTITY,
        children![(Collider(blade), on_the_hub)],
    ));

    let coin = Body::new(Shape3::sphere(0.3)?, Pose3::IDENTITY).with_sensor(true);
    for (name, x, z) in [
        ("south", 0.0, 1.0),
        ("west", -2.0, 0.0),
        ("north", 0.0, -3.0),
        ("out of reach", -3.0, 3.0),
    ] {
        commands.spawn((
            Coin(name),
            Collider(coin.clone()),
            Transform::from_xyz(x, 0.0, z),
        ));
    }
    Ok(())
}

fn turn(mut hub: Single<&mut Transform, With<Hub>>) {
    hub.rotate_y(std::f32::consts::TAU / f32::from(FRAMES_A_TURN));
}

fn collect(
    mut commands: Commands,
    mut collisions: MessageReader<Collision>,
    coins: Query<&Coin>,
    mut score: ResMut<Score>,
) {
    for collision in collisions.read() {
        if collision.kind == EventKind::Ended {
            score.ended += 1;
            continue;
        }
        for entity in collision.entities {
            if let Ok(Coin(name)) = coins.get(entity) {
                score.collected.push(name);
                commands.entity(entity).despawn();
            }
        }
    }
}
