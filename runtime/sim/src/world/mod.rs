//! The whole world, and the operations that concern several of its parts at once.
//!
//! This folder may use every other. An operation that needs only one part belongs with that part.

pub(crate) mod drawn;
mod outlines;
mod picking;
pub(crate) mod saving;
mod view;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::animation::PlacedModel;
use crate::animation::reach::Reaches;
use crate::clock::WorldClock;
use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::Space;
use crate::input::{Input, InputState};
use crate::math::transform::in_range;
use crate::physics::{Overcrowded, PhysicsWorld};
use crate::presentation::effects::Effects;
use crate::presentation::hud::Hud;
use crate::presentation::looks::{Post, Sky};
use crate::presentation::material::Materials;
use crate::presentation::sounds::Sounds;

/// All that a game simulates and shows.
///
/// An object is destroyed in two stages: [`World::destroy`] hides it from queries, and [`World::remove`] ends its
/// handle.
#[derive(Default, Serialize, Deserialize)]
pub struct World {
    pub objects: Objects,
    pub physics: PhysicsWorld,
    pub reaches: Reaches,
    pub clock: WorldClock,
    pub input: InputState,
    pub materials: Materials,
    pub sky: Sky,
    pub post: Post,
    pub effects: Effects,
    pub sounds: Sounds,
    pub hud: Hud,
    chosen_camera: Option<Object>,
}

impl World {
    /// Advances the clock and takes in the tick's input. Scripts run after this, and before [`World::step`].
    pub fn begin_tick(&mut self, input: Input) {
        self.clock.advance();
        self.input.advance(input);
        self.objects.nodes.begin_tick(self.clock.ticks);
        if !self.clock.paused {
            self.reaches.begin_tick(&mut self.objects);
        }
        self.physics.clock = self.clock;
        self.physics.start_sweeps(&mut self.objects);
        self.effects.lines.retain(|line| line.until >= self.clock.ticks);
        // What was started before the first tick is heard with it.
        if self.clock.ticks > 1 {
            self.sounds.forget_heard();
        }
    }

    /// Runs one tick of all that the runtime moves: animations, orbits, sphere locks and bodies.
    pub fn step(&mut self) -> Result<(), Overcrowded> {
        let Self { objects, physics, reaches, clock, .. } = self;
        physics.start_sweeps(objects);
        reaches.undo(objects);
        objects.animate(clock.step_seconds());
        objects.measure_orbits();
        objects.move_followers(clock.scale);
        let stepped = physics.step_bodies(objects);
        if let Ok(true) = stepped {
            objects.move_followers(0.0);
        }
        physics.carry_characters(objects);
        reaches.apply(objects);
        stepped.map(drop)
    }

    /// Spawns particles and extends trails. Call it once a tick, when all has moved and before destroyed objects are
    /// removed.
    pub fn update_effects(&mut self) {
        if !self.clock.paused {
            self.reaches.end_tick();
            self.objects.update_transforms();
            self.effects.spawn_particles(&mut self.objects, &self.clock);
            self.effects.extend_trails(&mut self.objects, &self.clock);
        }
    }

    /// Makes an object the owner of a model, whose nodes must already be its descendants, or of none.
    pub fn set_model(&mut self, owner: Object, model: Option<PlacedModel>) {
        self.objects.bind_model(owner, model);
        self.objects.rebind_clips(owner);
        self.objects.pass_tint_to_model(owner);
    }

    /// Ends the life of an object and its descendants, and returns those that were alive, parents first. Pass them to
    /// [`World::remove`] when you have finished with them. The handle may be stale.
    pub fn destroy(&mut self, root: Object) -> Vec<Object> {
        let Self { objects, physics, .. } = self;
        if !objects.contains(root) {
            return Vec::new();
        }
        if objects.is_alive(root) {
            physics.note_compound_change(objects, root);
        }
        let ended = objects.destroy(root);
        ended.iter().for_each(|&object| physics.drop_volumes(objects, object));
        ended
    }

    /// Ends the handles of destroyed objects. With each object must come all that were destroyed under it.
    pub fn remove(&mut self, destroyed: &[Object]) {
        let Self { objects, physics, sounds, .. } = self;
        objects.release_followers_of(destroyed);
        sounds.release_destroyed(objects);
        for &object in destroyed {
            if objects.contains(object) {
                physics.remove(objects, object);
                objects.remove(object);
            }
        }
    }

    /// Gives an object a new parent, or none. With `keep_global` the object stays where it is; without, its own
    /// transform stays as it is. Whoever puts a living object under a destroyed one must destroy it too.
    pub fn set_parent(&mut self, object: Object, parent: Option<Object>, keep_global: bool) -> Result<()> {
        let Self { objects, physics, .. } = self;
        if parent == objects.parent(object) {
            return Ok(());
        }
        if let Some(parent) = parent
            && objects.depends_on(parent, object)
        {
            let is_below = objects.subtree(object).any(|descendant| descendant == parent);
            return Err(if is_below { WorldError::ParentCycle } else { WorldError::CenterCycle });
        }
        let local = objects.transform_under(object, parent, keep_global)?;

        // The body that it leaves and the body that it joins both change shape.
        physics.note_compound_change(objects, object);
        objects.attach(object, parent, local);
        physics.note_compound_change(objects, object);
        objects.note_placed(object);
        objects.leave_ground(object);
        Ok(())
    }

    /// Moves an object in one jump: the move is not interpolated, and sweeps, pushes and carries nothing.
    pub fn teleport(&mut self, object: Object, point: Vec3, space: Space) -> Result<()> {
        self.objects.set_translation(object, point, space)?;
        self.objects.nodes.jump(object);
        self.physics.note_jump(&mut self.objects, object);
        Ok(())
    }

    /// Moves the whole world, to keep play near the origin, where 32-bit floats are precise. Nothing is swept,
    /// pushed, restarted or seen to move.
    pub fn shift(&mut self, offset: Vec3) -> Result<()> {
        let all = self.objects.all();
        if !all.iter().all(|&object| in_range(self.objects.global(object).translation + offset)) {
            return Err(WorldError::OutOfRange);
        }
        self.objects.nodes.shift(offset);
        self.objects.shift_followers(offset);
        self.physics.shift(&mut self.objects, &all, offset);
        self.reaches.shift(offset);
        self.effects.shift(offset);
        self.sounds.shift(offset);
        Ok(())
    }
}
