//! Moving a collider among the others by script: sliding, slopes, steps, and standing on things that move.

mod mover;

use glam::{Quat, Vec3};

use self::mover::Mover;
use super::mirror::{MAX_SPEED, MAX_STRIDE};
use crate::sphere::Lock;
use crate::{Error, Object, Result, Space, TICK_SECONDS, World};

/// How an object gets about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gait {
    /// Of unit length. By default against gravity; with none, or on a sphere lock, the object's own +Y.
    pub up: Option<Vec3>,
    /// In degrees. Steeper than this is a wall.
    pub max_slope: f32,
    /// In metres: the highest ledge that it walks up, and the deepest drop that it follows without falling.
    pub step_height: f32,
}

impl Default for Gait {
    fn default() -> Self {
        Self { up: None, max_slope: 50.0, step_height: 0.3 }
    }
}

/// What the last move left.
#[derive(Clone, Copy)]
struct Walker {
    velocity: Vec3,
    ground: Option<Ground>,
}

#[derive(Clone, Copy)]
struct Ground {
    object: Object,
    normal: Vec3,
    up: Vec3,
    /// The walker's place in the ground's frame.
    spot: Vec3,
    /// Where that was, and how the ground was turned, when the walker was last carried. It is in the walker's parent
    /// space, so that what they move by together counts once.
    carried_to: (Vec3, Quat),
    /// The tick of play in which it was found.
    found_in: u64,
    /// Its [`Teleports`] when it was found.
    teleports: u32,
}

/// How often a collider has been teleported.
#[derive(Clone, Copy, Default)]
struct Teleports(u32);

impl World {
    /// Moves the object by one tick of `velocity`, sliding along what it meets, and returns the velocity left.
    pub fn move_and_slide(&mut self, object: Object, velocity: Vec3, gait: Gait) -> Result<Vec3> {
        if !self.nodes[object].alive {
            return Ok(velocity);
        }
        let place = self.global(object);
        let is_locked = self.component::<Lock>(object).is_some();
        let against_gravity = (-self.pull(place.translation, Some(object))).try_normalize().filter(|_| !is_locked);
        let up = gait.up.or(against_gravity).unwrap_or((place.rotation * Vec3::Y).normalize());
        self.carry(object);
        self.sync_physics();

        let mut mover = Mover::new(self, object, None, up.as_dvec3(), gait).ok_or(Error::NotAMover)?;
        let velocity = velocity.clamp_length_max(MAX_SPEED).as_dvec3();
        let (velocity, floor) = mover.walk(velocity, TICK_SECONDS, self.ground(object).is_some());
        let floor = floor.map(|floor| (floor.volume.object, floor.gap.normal.as_vec3()));
        let (velocity, offset) = (velocity.as_vec3(), mover.offset().as_vec3());
        if offset != Vec3::ZERO {
            self.translate(object, offset, Space::Global)?;
        }
        let ground = floor.map(|floor| self.ground_under(object, floor.0, floor.1, up));
        self.set_component(object, Some(Walker { velocity, ground }));
        Ok(velocity)
    }

    /// What it stood on after its last move, and the normal there.
    pub fn ground(&self, object: Object) -> Option<(Object, Vec3)> {
        let ground = self.component::<Walker>(object)?.ground.filter(|ground| self.is_alive(ground.object))?;
        Some((ground.object, ground.normal))
    }

    pub(super) fn walking_velocity(&self, object: Object) -> Vec3 {
        self.component::<Walker>(object).map_or(Vec3::ZERO, |walker| walker.velocity)
    }

    pub(crate) fn leave_ground(&mut self, object: Object) {
        self.component_mut::<Walker>(object).into_iter().for_each(|walker| walker.ground = None);
    }

    /// For ground that has been teleported, which leaves behind whatever stood on it.
    pub(super) fn shake_off_walkers(&mut self, ground: Object) {
        if self.has_collider(ground) {
            self.set_component(ground, Some(Teleports(self.teleports(ground).wrapping_add(1))));
        }
    }

    fn teleports(&self, ground: Object) -> u32 {
        self.component::<Teleports>(ground).unwrap_or_default().0
    }

    /// So that a walker does not lag a tick behind a platform that the runtime has just moved.
    pub(super) fn carry_walkers(&mut self) {
        let walkers = self.entities.query_mut::<(hecs::Entity, &Walker)>().into_iter();
        let standing =
            walkers.filter(|(_, walker)| walker.ground.is_some_and(|ground| ground.found_in + 1 >= self.clock.played));
        let mut standing: Vec<_> = standing.map(|(entity, _)| Object::of(entity)).collect();
        standing.sort_unstable_by_key(|&object| self.nodes[object].serial);
        standing.into_iter().for_each(|object| self.carry(object));
    }

    pub(super) fn shift_walkers(&mut self, offset: Vec3) {
        for (entity, walker) in self.entities.query_mut::<(hecs::Entity, &mut Walker)>() {
            if let Some(ground) = walker.ground.as_mut().filter(|_| self.nodes[Object::of(entity)].parent.is_none()) {
                ground.carried_to.0 += offset;
            }
        }
    }

    fn ground_under(&mut self, object: Object, ground: Object, normal: Vec3, up: Vec3) -> Ground {
        let spot = self.frame(ground).point_in(self.global(object).translation);
        Ground {
            object: ground,
            normal,
            up,
            spot,
            carried_to: self.location_text(object, ground, spot),
            found_in: self.clock.played,
            teleports: self.teleports(ground),
        }
    }

    /// A spot on the ground and the ground's rotation, in the walker's parent space.
    fn location_text(&mut self, object: Object, ground: Object, spot: Vec3) -> (Vec3, Quat) {
        let (ground, parent) = (self.frame(ground), self.nodes.parent_frame(object).unwrap_or_default());
        (parent.point_in(ground.point_out(spot)), parent.rotation_in(ground.transform.rotation))
    }

    /// Moves it as its ground has moved, and turns it as that has turned about its up. Walls stop it.
    fn carry(&mut self, object: Object) {
        let Some(walker @ Walker { ground: Some(ground), .. }) = self.component(object) else { return };
        let is_recent = ground.found_in + 1 >= self.clock.played;
        // A lock carries it with its centre already.
        if !is_recent
            || !self.is_alive(ground.object)
            || !self.is_alive(object)
            || self.component::<Lock>(object).is_some()
        {
            return;
        }
        let carried_to = self.location_text(object, ground.object, ground.spot);
        if carried_to == ground.carried_to {
            return;
        }
        self.set_component(object, Some(Walker { ground: Some(Ground { carried_to, ..ground }), ..walker }));
        let parent = self.nodes.parent_frame(object).unwrap_or_default();
        let way = parent.vector_out(carried_to.0 - ground.carried_to.0);
        if way.length() > MAX_STRIDE || self.teleports(ground.object) != ground.teleports {
            return self.leave_ground(object);
        }
        self.sync_physics();
        let offset =
            Mover::new(self, object, Some(ground.object), ground.up.as_dvec3(), Gait::default()).map(|mut mover| {
                mover.slide(way.as_dvec3());
                mover.offset().as_vec3()
            });
        // At the edge of the world it is left behind.
        self.translate(object, offset.unwrap_or_default(), Space::Global).ok();
        let turn = parent.rotation_out(carried_to.1) * parent.rotation_out(ground.carried_to.1).conjugate();
        if let Some(twist) = (ground.up * turn.xyz().dot(ground.up)).extend(turn.w).try_normalize() {
            self.rotate(object, Quat::from_vec4(twist), Space::Global);
        }
    }
}
