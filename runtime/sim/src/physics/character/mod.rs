//! Moving a collider among the others by script: sliding, slopes, steps, and standing on things that move.

pub(super) mod mover;
mod pushing;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::mover::CharacterMover;
use self::pushing::Load;
use super::PhysicsWorld;
use super::rigid_bodies::{MAX_SPEED, MAX_STRIDE};
use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::Space;
use crate::motion::sphere::SphereLock;

/// How a character walks: which way is up, and the slopes and steps that it can climb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterSettings {
    /// The up direction, of unit length. By default it is against gravity. With no gravity, or on a sphere lock, it is
    /// the object's own +Y.
    pub up: Option<Vec3>,
    /// The steepest slope that counts as a floor, in degrees. Anything steeper is a wall.
    pub max_slope: f32,
    /// The highest ledge that the character walks up, and the deepest drop that it follows without falling, in metres.
    pub step_height: f32,
    /// What it pushes bodies and weighs on them with, in kg. With 0 it does neither.
    pub mass: f32,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self { up: None, max_slope: 50.0, step_height: 0.3, mass: 80.0 }
    }
}

/// The velocity and the ground that a character's last move left it with.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CharacterState {
    velocity: Vec3,
    ground: Option<Ground>,
    /// How it weighs on its ground, if that is a body.
    load: Option<Load>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Ground {
    object: Object,
    normal: Vec3,
    up: Vec3,
    /// The character's place in the ground's frame.
    spot: Vec3,
    /// Where `spot` was, and how the ground was turned, when the character was last carried. It is in the character's
    /// parent space, so that what the two move by together counts once.
    carried_to: (Vec3, Quat),
    /// The tick of play in which it was found.
    found_in: u64,
    /// The ground's [`Teleports`] when it was found.
    teleports: u32,
}

/// How often a collider has been teleported.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Teleports(u32);

impl Objects {
    /// Returns what a character stood on after its last move, and the normal there.
    pub fn ground(&self, object: Object) -> Option<(Object, Vec3)> {
        let ground = self.component::<CharacterState>(object)?.ground.filter(|ground| self.is_alive(ground.object))?;
        Some((ground.object, ground.normal))
    }

    pub(super) fn character_velocity(&self, object: Object) -> Vec3 {
        self.component::<CharacterState>(object).map_or(Vec3::ZERO, |character| character.velocity)
    }

    pub(crate) fn leave_ground(&mut self, object: Object) {
        if let Some(character) = self.component_mut::<CharacterState>(object) {
            character.ground = None;
        }
    }

    /// Notes that a collider has been teleported, so that it leaves behind whatever stood on it.
    pub(super) fn shake_off_characters(&mut self, ground: Object) {
        if self.has_collider(ground) {
            self.set_component(ground, Some(Teleports(self.teleports(ground).wrapping_add(1))));
        }
    }

    fn teleports(&self, ground: Object) -> u32 {
        self.component::<Teleports>(ground).unwrap_or_default().0
    }

    pub(super) fn shift_characters(&mut self, offset: Vec3) {
        for (entity, character) in self.entities.query_mut::<(hecs::Entity, &mut CharacterState)>() {
            if let Some(ground) = character.ground.as_mut().filter(|_| self.nodes[Object::of(entity)].parent.is_none())
            {
                ground.carried_to.0 += offset;
            }
        }
    }

    /// Returns a spot on the ground and the ground's rotation, in the character's parent space.
    fn spot_in_parent_space(&mut self, object: Object, ground: Object, spot: Vec3) -> (Vec3, Quat) {
        let (ground, parent) = (self.frame(ground), self.nodes.parent_frame(object).unwrap_or_default());
        (parent.point_in(ground.point_out(spot)), parent.rotation_in(ground.transform.rotation))
    }
}

impl PhysicsWorld {
    /// Moves the object by one tick of `velocity`, sliding along what it meets, and returns the velocity left.
    pub fn move_and_slide(
        &mut self,
        objects: &mut Objects,
        object: Object,
        velocity: Vec3,
        settings: CharacterSettings,
    ) -> Result<Vec3> {
        if !objects.nodes[object].alive {
            return Ok(velocity);
        }
        let place = objects.global(object);
        let is_locked = objects.component::<SphereLock>(object).is_some();
        let against_gravity =
            (-self.pull(objects, place.translation, Some(object))).try_normalize().filter(|_| !is_locked);
        let up = settings.up.or(against_gravity).unwrap_or((place.rotation * Vec3::Y).normalize());
        self.carry(objects, object);
        self.sync(objects);

        if self.colliders.get(object).is_some_and(|it| !it.is_character && it.collision_shape.is_convex()) {
            self.paths.note_change(self.colliders.get(object));
            self.colliders.mark_as_character(object);
        }

        let mut mover = CharacterMover::new(&self.colliders, objects, object, None, up.as_dvec3(), settings)
            .ok_or(WorldError::NotAMover)?;
        let wanted = velocity.clamp_length_max(MAX_SPEED);
        let (velocity, floor) =
            mover.walk(wanted.as_dvec3(), self.clock.step_seconds(), objects.ground(object).is_some());
        let floor = floor.map(|floor| (floor.volume.object, floor.gap));
        let (mut velocity, offset, walls) = (velocity.as_vec3(), mover.offset().as_vec3(), mover.into_walls());
        if offset != Vec3::ZERO {
            objects.translate(object, offset, Space::Global)?;
        }
        let mut load = None;
        if settings.mass > 0.0 && self.rigid_bodies.is_some() {
            for wall in walls {
                velocity = self.push_aside(objects, wall, (wanted, velocity), up, settings.mass);
            }
            let last = objects.component::<CharacterState>(object).and_then(|character| character.load);
            let weight = up * self.gravity_on(objects, object).dot(up).min(0.0);
            load = floor.and_then(|floor| self.weigh_on(objects, floor, last, weight, settings.mass));
        }
        let ground = floor.map(|(floor, gap)| self.ground_under(objects, object, floor, gap.normal.as_vec3(), up));
        objects.set_component(object, Some(CharacterState { velocity, ground, load }));
        Ok(velocity)
    }

    /// Carries each character with its ground, so that it does not lag a tick behind a platform that has just moved.
    pub(crate) fn carry_characters(&mut self, objects: &mut Objects) {
        let characters = objects.entities.query_mut::<(hecs::Entity, &CharacterState)>().into_iter();
        let standing = characters
            .filter(|(_, character)| character.ground.is_some_and(|ground| ground.found_in + 1 >= self.clock.played));
        let mut standing: Vec<_> = standing.map(|(entity, _)| Object::of(entity)).collect();
        standing.sort_unstable_by_key(|&object| objects.nodes[object].serial);
        standing.into_iter().for_each(|object| self.carry(objects, object));
    }

    fn ground_under(
        &mut self,
        objects: &mut Objects,
        object: Object,
        ground: Object,
        normal: Vec3,
        up: Vec3,
    ) -> Ground {
        let spot = objects.frame(ground).point_in(objects.global(object).translation);
        Ground {
            object: ground,
            normal,
            up,
            spot,
            carried_to: objects.spot_in_parent_space(object, ground, spot),
            found_in: self.clock.played,
            teleports: objects.teleports(ground),
        }
    }

    /// Moves it as its ground has moved, and turns it as that has turned about its up. Walls stop it.
    fn carry(&mut self, objects: &mut Objects, object: Object) {
        let Some(character @ CharacterState { ground: Some(ground), .. }) = objects.component(object) else { return };
        let is_recent = ground.found_in + 1 >= self.clock.played;
        // A lock carries it with its centre already.
        if !is_recent
            || !objects.is_alive(ground.object)
            || !objects.is_alive(object)
            || objects.component::<SphereLock>(object).is_some()
        {
            return;
        }
        let carried_to = objects.spot_in_parent_space(object, ground.object, ground.spot);
        if carried_to == ground.carried_to {
            return;
        }
        objects
            .set_component(object, Some(CharacterState { ground: Some(Ground { carried_to, ..ground }), ..character }));
        let parent = objects.nodes.parent_frame(object).unwrap_or_default();
        let way = parent.vector_out(carried_to.0 - ground.carried_to.0);
        if way.length() > MAX_STRIDE || objects.teleports(ground.object) != ground.teleports {
            return objects.leave_ground(object);
        }
        self.sync(objects);
        let offset = CharacterMover::new(
            &self.colliders,
            objects,
            object,
            Some(ground.object),
            ground.up.as_dvec3(),
            CharacterSettings::default(),
        )
        .map(|mut mover| {
            mover.slide(way.as_dvec3());
            mover.offset().as_vec3()
        });
        // At the edge of the world it is left behind.
        objects.translate(object, offset.unwrap_or_default(), Space::Global).ok();
        let turn = parent.rotation_out(carried_to.1) * parent.rotation_out(ground.carried_to.1).conjugate();
        if let Some(twist) = (ground.up * turn.xyz().dot(ground.up)).extend(turn.w).try_normalize() {
            objects.rotate(object, Quat::from_vec4(twist), Space::Global);
        }
    }
}
