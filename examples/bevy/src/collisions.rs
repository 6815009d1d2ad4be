//! A plugin in which transforms move jostle's bodies, and its events come back as messages.

use bevy_app::prelude::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use jostle::{Body3, BodyId, EventKind, Pose3, World3};

pub struct CollisionPlugin;

impl Plugin for CollisionPlugin {
    fn build(&self, app: &mut App) {
        let systems = (update_bodies, move_bodies, detect).chain();
        app.init_resource::<Collisions>()
            .add_message::<Collision>()
            .add_systems(PostUpdate, systems.after(TransformSystems::Propagate));
    }
}

/// Gives an entity this body. Its pose follows the entity's transform, whose scale is ignored.
#[derive(Component)]
#[require(Transform)]
pub struct Collider(pub Body3);

/// The contact of two entities began or ended. After an end, either may have been despawned.
#[derive(Message)]
pub struct Collision {
    pub kind: EventKind,
    pub entities: [Entity; 2],
}

/// Systems may query its world. Each body's tag is its entity.
#[derive(Resource, Default)]
pub struct Collisions {
    pub world: World3,
    ids: EntityHashMap<BodyId>,
}

/// Bevy's glam is another version than jostle's, so vectors go by way of arrays.
fn pose_of(transform: &GlobalTransform) -> Pose3 {
    let position = transform.translation().to_array();
    (position, transform.rotation().to_array()).into()
}

fn update_bodies(
    mut collisions: ResMut<Collisions>,
    mut removed: RemovedComponents<Collider>,
    changed: Query<(Entity, &Collider, &GlobalTransform), Changed<Collider>>,
) -> Result {
    let Collisions { world, ids } = &mut *collisions;
    for id in removed.read().filter_map(|entity| ids.remove(&entity)) {
        world.remove(id)?;
    }
    for (entity, Collider(body), transform) in &changed {
        let body = body
            .clone()
            .with_pose(pose_of(transform))
            .with_tag(entity.to_bits());
        if let Some(&id) = ids.get(&entity) {
            world.update(id, |_| body)?;
        } else {
            ids.insert(entity, world.insert(body)?);
        }
    }
    Ok(())
}

type MovedColliders = (With<Collider>, Changed<GlobalTransform>);

fn move_bodies(
    mut collisions: ResMut<Collisions>,
    moved: Query<(Entity, &GlobalTransform), MovedColliders>,
) -> Result {
    let Collisions { world, ids } = &mut *collisions;
    for (entity, transform) in &moved {
        world.set_pose(ids[&entity], pose_of(transform))?;
    }
    Ok(())
}

fn detect(mut collisions: ResMut<Collisions>, mut messages: MessageWriter<Collision>) -> Result {
    collisions.world.detect()?;
    messages.write_batch(collisions.world.events().iter().map(|event| Collision {
        kind: event.kind(),
        entities: event.tags().map(Entity::from_bits),
    }));
    Ok(())
}
