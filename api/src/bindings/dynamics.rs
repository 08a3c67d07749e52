use glam::{Quat, Vec2, Vec3};
use mlua::Table;
use orrery_content::joints::JointKey;
use orrery_content::physics::{self, BodyKey, ShapeReader};
use orrery_content::{Field, Result};
use orrery_sim::physics::CharacterSettings;
use orrery_sim::{MAX_MAGNITUDE, Object, Space, World, WorldError};

use crate::glue::{ApiTable, Bindings, Caller, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Bodies, joints, gravity, and moving characters; [Physics](../physics.md) has the keys. `space` says whose axes a vector is \
in, with no scale. A function that pushes an object needs it to have a `body`.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new(
    "dynamics",
    DOC,
    &[
        Bindings::Fast(BODIES),
        Bindings::Fast(GRAVITY),
        Bindings::Full(CHARACTERS),
        Bindings::Fast(GROUND),
        Bindings::Full(KEYS),
    ],
);

/// Returns the rotation from the axes of `space` to the world's.
fn axes(world: &mut World, object: Object, space: Space) -> Quat {
    let frame = match space {
        Space::Global => None,
        Space::Parent => world.objects.parent(object),
        Space::Local => Some(object),
    };
    frame.map_or(Quat::IDENTITY, |frame| world.objects.rotation(frame, Space::Global))
}

fast_bindings! {
    BODIES in "dynamics": |world, _|

    /// Returns a body's velocity in m/s. For a character it is the velocity that the last `moveAndSlide` left, and for
    /// any other object it is zero.
    fn getLinearVelocity(object: Object, space: Space) -> Vec3 {
        axes(world, object, space).conjugate() * world.physics.linear_velocity(&world.objects, object)
    }

    /// Sets a body's velocity, in m/s.
    fn setLinearVelocity(object: Object, velocity: Vec3, space: Space) {
        let velocity = axes(world, object, space) * velocity;
        world.physics.set_linear_velocity(&mut world.objects, object, velocity)?;
    }

    /// Returns a body's spin as a vector along its axis, whose length is the degrees a second. For any other object it
    /// is zero.
    fn getAngularVelocity(object: Object, space: Space) -> Vec3 {
        axes(world, object, space).conjugate() * world.physics.angular_velocity(object).map(f32::to_degrees)
    }

    /// Sets a body's spin, as a vector along its axis whose length is the degrees a second.
    fn setAngularVelocity(object: Object, velocity: Vec3, space: Space) {
        let velocity = axes(world, object, space) * velocity.map(f32::to_radians);
        world.physics.set_angular_velocity(&mut world.objects, object, velocity)?;
    }

    /// Pushes a body with a force in newtons, for one tick. Call it in every tick for a steady push.
    fn addForce(object: Object, force: Vec3, space: Space) {
        let force = axes(world, object, space) * force;
        world.physics.add_force(&mut world.objects, object, force, Vec3::ZERO)?;
    }

    /// Twists a body with a torque in newton metres, for one tick.
    fn addTorque(object: Object, torque: Vec3, space: Space) {
        let torque = axes(world, object, space) * torque;
        world.physics.add_force(&mut world.objects, object, Vec3::ZERO, torque)?;
    }

    /// Changes a body's velocity at once, by the impulse divided by its mass.
    fn addLinearImpulse(object: Object, impulse: Vec3, space: Space) {
        let impulse = axes(world, object, space) * impulse;
        world.physics.add_impulse(&mut world.objects, object, impulse, None)?;
    }

    /// Changes a body's spin at once, by an impulse in newton metre seconds.
    fn addAngularImpulse(object: Object, impulse: Vec3, space: Space) {
        let impulse = axes(world, object, space) * impulse;
        world.physics.add_angular_impulse(&mut world.objects, object, impulse)?;
    }

    /// Gives a body an impulse at a point, which spins it too. Both are in global space.
    fn addImpulseAt(object: Object, impulse: Vec3, point: Vec3) {
        world.physics.add_impulse(&mut world.objects, object, impulse, Some(point))?;
    }

    /// Returns a body's mass in kg, or 0 if the object has no body.
    fn getMass(object: Object) -> f64 {
        world.objects.body(object).map_or(0.0, |body| body.mass.into())
    }

    /// Returns whether the object is alive and has a sensor.
    fn hasSensor(object: Object) -> bool {
        world.physics.has_sensor(object)
    }

    /// Returns whether the object has a collider. An object that was destroyed in this tick still says what it had.
    fn hasCollider(object: Object) -> bool {
        world.objects.has_collider(object)
    }

    /// Returns the living objects that overlap this one, oldest first. They are those for which it has had
    /// `onOverlapBegin`, and not yet `onOverlapEnd`.
    fn getOverlaps(object: Object) -> Vec<Object> {
        world.physics.overlapping(&world.objects, object)
    }
}

fast_bindings! {
    GRAVITY in "dynamics": |world, _|

    /// Returns the gravity at a point, in m/s²: the nearest attractor's within its range, or else the scene's.
    fn getGravityAt(point: Vec3) -> Vec3 {
        world.physics.gravity_at(&mut world.objects, point)
    }

    /// Returns the gravity that an object feels. It is that of `getGravityAt`, without the object's own attractor, and
    /// multiplied by its gravity scale.
    fn getGravityOn(object: Object) -> Vec3 {
        world.physics.gravity_on(&mut world.objects, object)
    }

    /// Returns the factor on the gravity that an object feels, which is 1 unless it has been set.
    fn getGravityScale(object: Object) -> f64 {
        world.objects.gravity_scale(object).into()
    }

    /// Multiplies the gravity that an object feels.
    fn setGravityScale(object: Object, scale: f64) {
        let scale = Some(scale as f32).filter(|scale| scale.abs() <= MAX_MAGNITUDE).ok_or(WorldError::OutOfRange)?;
        world.objects.set_gravity_scale(object, scale);
    }
}

full_bindings! {
    CHARACTERS in "dynamics": |play: &Gameplay, caller|

    /// Moves the object's collider by one tick of a global velocity, sliding along other colliders, and returns the
    /// velocity left. `options` may have `up`, `maxSlope`, `stepHeight` and `mass`: see
    /// [Characters](../physics.md#characters).
    fn moveAndSlide(object: Object, velocity: Vec3, options: Option<Table>) -> Vec3 {
        let settings = read(play, caller, "options", options, |field| gait(field.table(&["up", "maxSlope", "stepHeight", "mass"])?))?.unwrap_or_default();
        let world = &mut *play.state.world.borrow_mut();
        world.physics.move_and_slide(&mut world.objects, object, velocity, settings)?
    }
}

fast_bindings! {
    GROUND in "dynamics": |world, _|

    /// Returns what it stood on after its last `moveAndSlide`, and the x, y, z of the normal there; nil in the air.
    fn getGround(object: Object) -> Option<(Object, Vec3)> {
        world.objects.ground(object)
    }
}

full_bindings! {
    KEYS in "dynamics": |play: &Gameplay, caller|

    /// Replaces the object's sensor, from a table like the `sensor` key; nil takes it away.
    fn setSensor(object: Object, sensor: Option<Table>) {
        let sensor = read(play, caller, "sensor", sensor, |field| with_shapes(play, object, field, physics::sensor))?;
        play.crowding.note_shaper(object);
        let world = &mut *play.state.world.borrow_mut();
        world.physics.set_sensor(&mut world.objects, object, sensor);
    }

    /// Replaces the object's collider, from a table like the `collider` key. nil takes it away.
    fn setCollider(object: Object, collider: Option<Table>) {
        let collider = read(play, caller, "collider", collider, |field| with_shapes(play, object, field, physics::collider))?;
        play.crowding.note_shaper(object);
        let world = &mut *play.state.world.borrow_mut();
        world.physics.set_collider(&mut world.objects, object, collider)?;
    }

    /// Replaces the object's body, from a table like the `body` key. nil takes it away. A body that is replaced keeps
    /// its velocity, unless the table gives one.
    fn setBody(object: Object, body: Option<Table>) {
        let body = read(play, caller, "body", body, BodyKey::read)?;
        play.crowding.note_shaper(object);
        let world = &mut *play.state.world.borrow_mut();
        match body {
            Some(body) => body.apply(None, world, object)?,
            None => world.physics.set_body(&mut world.objects, object, None)?,
        }
    }

    /// Gives the object a [joint](../physics.md#joints) of that name, from a table like those of the `joints` key. nil
    /// takes it away. A joint that gets only another motor, limits, length or strength stays where it is.
    fn setJoint(object: Object, name: &str, joint: Option<Table>) {
        let joint = read(play, caller, name, joint, JointKey::read)?;
        let world = &mut *play.state.world.borrow_mut();
        match joint {
            Some(joint) => joint.apply(world, object, object)?,
            None => world.physics.set_joint(&mut world.objects, object, &name.into(), None)?,
        }
    }

    /// Returns how a joint stands, and the newtons that it bears; or nil if the object has no joint of that name. How
    /// it stands is the degrees of a hinge, the metres of a slider, and for any other the metres between its ends.
    fn getJoint(object: Object, name: &str) -> Option<Vec2> {
        let world = &mut *play.state.world.borrow_mut();
        world.physics.joint_state(&mut world.objects, object, name).map(Vec2::from)
    }

    /// Replaces the object's attractor, from a table like the `attractor` key. nil takes it away.
    fn setAttractor(object: Object, attractor: Option<Table>) {
        let attractor = read(play, caller, "attractor", attractor, physics::attractor)?;
        let world = &mut *play.state.world.borrow_mut();
        world.physics.set_attractor(&mut world.objects, object, attractor);
    }
}

fn read<T>(
    play: &Gameplay,
    caller: &Caller,
    key: &str,
    table: Option<Table>,
    read: impl FnOnce(Field) -> Result<T>,
) -> Result<Option<T>> {
    caller.read(play, key, &table.map_or(mlua::Value::Nil, mlua::Value::Table), read)
}

fn with_shapes<T>(
    play: &Gameplay,
    object: Object,
    field: Field,
    read: fn(&ShapeReader, Field) -> Result<T>,
) -> Result<T> {
    let placement = play.state.world.borrow().objects.model_placement(object);
    let content = play.packs.content();
    play.vm.untimed_if_decoding(&content, || read(&ShapeReader::new(&content, placement), field))
}

/// Reads the options that say how a character walks.
pub(super) fn gait(keys: Field) -> Result<CharacterSettings> {
    let default = CharacterSettings::default();
    let max_slope =
        keys.read("maxSlope", |slope| slope.number_that("from 0 to 90", |slope| (0.0..=90.0).contains(&slope)))?;
    Ok(CharacterSettings {
        up: keys.read("up", Field::direction)?,
        max_slope: max_slope.map_or(default.max_slope, |slope| slope as f32),
        step_height: keys.read("stepHeight", Field::non_negative)?.map_or(default.step_height, |height| height as f32),
        mass: keys.number_or("mass", Field::non_negative, default.mass)?,
    })
}
