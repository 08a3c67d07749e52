use glam::{Quat, Vec3};
use mlua::Table;
use orrery_content::physics::{self, BodyKey};
use orrery_content::{Field, Result};
use orrery_sim::physics::Gait;
use orrery_sim::{Error, MAX_MAGNITUDE, Object, Space, World};

use crate::Game;
use crate::binding::{Caller, Module, branches, leaves};

const DOC: &str = "\
Bodies, gravity, and moving characters; [Physics](../physics.md) has the keys. `space` says whose axes a vector is \
in, with no scale. A function that pushes an object needs it to have a `body`.";

pub(super) const MODULE: Module = Module::new("dynamics", DOC, &[BODIES, GRAVITY, WALKING, GROUND, KEYS]);

/// The rotation from the axes of `space` to the world's.
fn axes(world: &mut World, object: Object, space: Space) -> Quat {
    let frame = match space {
        Space::Global => None,
        Space::Parent => world.parent(object),
        Space::Local => Some(object),
    };
    frame.map_or(Quat::IDENTITY, |frame| world.rotation(frame, Space::Global))
}

leaves! {
    BODIES in "dynamics": |world, _|

    /// In m/s: a body's, or what the last `moveAndSlide` left; for any other object, zero.
    fn getLinearVelocity(object: Object, space: Space) -> Vec3 {
        axes(world, object, space).conjugate() * world.linear_velocity(object)
    }

    /// Sets it, in m/s.
    fn setLinearVelocity(object: Object, velocity: Vec3, space: Space) {
        let velocity = axes(world, object, space) * velocity;
        world.set_linear_velocity(object, velocity)?;
    }

    /// A body's axis of spin, as long as its degrees a second; for any other object, zero.
    fn getAngularVelocity(object: Object, space: Space) -> Vec3 {
        axes(world, object, space).conjugate() * world.angular_velocity(object).map(f32::to_degrees)
    }

    /// Sets it, in degrees a second.
    fn setAngularVelocity(object: Object, velocity: Vec3, space: Space) {
        let velocity = axes(world, object, space) * velocity.map(f32::to_radians);
        world.set_angular_velocity(object, velocity)?;
    }

    /// Pushes with so many newtons for one tick. Call it in every tick for a steady push.
    fn addForce(object: Object, force: Vec3, space: Space) {
        let force = axes(world, object, space) * force;
        world.add_force(object, force, Vec3::ZERO)?;
    }

    /// Twists with so many newton metres for one tick.
    fn addTorque(object: Object, torque: Vec3, space: Space) {
        let torque = axes(world, object, space) * torque;
        world.add_force(object, Vec3::ZERO, torque)?;
    }

    /// Changes its velocity at once, by the impulse over its mass.
    fn addLinearImpulse(object: Object, impulse: Vec3, space: Space) {
        let impulse = axes(world, object, space) * impulse;
        world.add_impulse(object, impulse, None)?;
    }

    /// Changes its spin at once, by so many newton metre seconds.
    fn addAngularImpulse(object: Object, impulse: Vec3, space: Space) {
        let impulse = axes(world, object, space) * impulse;
        world.add_angular_impulse(object, impulse)?;
    }

    /// A global impulse at a global point, which spins it too.
    fn addImpulseAt(object: Object, impulse: Vec3, point: Vec3) {
        world.add_impulse(object, impulse, Some(point))?;
    }

    /// In kg; 0 if it has no body.
    fn getMass(object: Object) -> f64 {
        world.body(object).map_or(0.0, |body| body.mass.into())
    }

    /// Whether it is alive and has a sensor.
    fn hasSensor(object: Object) -> bool {
        world.has_sensor(object)
    }

    /// Whether it has a collider. One that is destroyed in this tick still says what it had.
    fn hasCollider(object: Object) -> bool {
        world.has_collider(object)
    }

    /// The living objects that it has had `onOverlapBegin` for, and not yet `onOverlapEnd`; oldest first.
    fn getOverlaps(object: Object) -> Vec<Object> {
        world.overlapping(object)
    }
}

leaves! {
    GRAVITY in "dynamics": |world, _|

    /// The gravity at a point, in m/s²: the nearest attractor's within its range, or else the scene's.
    fn getGravityAt(point: Vec3) -> Vec3 {
        world.gravity_at(point)
    }

    /// The gravity that an object feels: as `getGravityAt`, without its own attractor, and times its gravity scale.
    fn getGravityOn(object: Object) -> Vec3 {
        world.gravity_on(object)
    }

    /// 1, unless it has been set.
    fn getGravityScale(object: Object) -> f64 {
        world.gravity_scale(object).into()
    }

    /// Multiplies the gravity that it feels.
    fn setGravityScale(object: Object, scale: f64) {
        let scale = Some(scale as f32).filter(|scale| scale.abs() <= MAX_MAGNITUDE).ok_or(Error::OutOfRange)?;
        world.set_gravity_scale(object, scale);
    }
}

branches! {
    WALKING in "dynamics": |game, caller|

    /// Moves its collider by one tick of a global velocity, sliding along other colliders, and returns the velocity
    /// left. `options` may have `up`, `maxSlope` and `stepHeight`: see [Characters](../physics.md#characters).
    fn moveAndSlide(object: Object, velocity: Vec3, options: Option<Table>) -> Vec3 {
        let gait = read(game, caller, "options", options, gait)?.unwrap_or_default();
        game.world.borrow_mut().move_and_slide(object, velocity, gait)?
    }
}

leaves! {
    GROUND in "dynamics": |world, _|

    /// What it stood on after its last `moveAndSlide`, and the x, y, z of the normal there; nil in the air.
    fn getGround(object: Object) -> Option<(Object, Vec3)> {
        world.ground(object)
    }
}

branches! {
    KEYS in "dynamics": |game, caller|

    /// Replaces its sensor, from a table like the `sensor` key; nil takes it away.
    fn setSensor(object: Object, sensor: Option<Table>) {
        let sensor = read(game, caller, "sensor", sensor, physics::sensor)?;
        game.note_shaper(object);
        game.world.borrow_mut().set_sensor(object, sensor);
    }

    /// Likewise, its collider.
    fn setCollider(object: Object, collider: Option<Table>) {
        let collider = read(game, caller, "collider", collider, physics::collider)?;
        game.note_shaper(object);
        game.world.borrow_mut().set_collider(object, collider)?;
    }

    /// Likewise, its body. A body that is replaced keeps its velocity, unless the table gives one.
    fn setBody(object: Object, body: Option<Table>) {
        let body = read(game, caller, "body", body, BodyKey::read)?;
        game.note_shaper(object);
        let mut world = game.world.borrow_mut();
        match body {
            Some(body) => body.apply(None, &mut world, object)?,
            None => world.set_body(object, None)?,
        }
    }

    /// Likewise, its attractor.
    fn setAttractor(object: Object, attractor: Option<Table>) {
        let attractor = read(game, caller, "attractor", attractor, physics::attractor)?;
        game.world.borrow_mut().set_attractor(object, attractor);
    }
}

fn read<T>(
    game: &Game,
    caller: &Caller,
    key: &str,
    table: Option<Table>,
    read: fn(Field) -> Result<T>,
) -> Result<Option<T>> {
    caller.read(game, key, &table.map_or(mlua::Value::Nil, mlua::Value::Table), read)
}

fn gait(field: Field) -> Result<Gait> {
    let (keys, default) = (field.table(&["up", "maxSlope", "stepHeight"])?, Gait::default());
    let max_slope =
        keys.read("maxSlope", |slope| slope.number_that("from 0 to 90", |slope| (0.0..=90.0).contains(&slope)))?;
    Ok(Gait {
        up: keys.read("up", Field::direction)?,
        max_slope: max_slope.map_or(default.max_slope, |slope| slope as f32),
        step_height: keys.read("stepHeight", Field::non_negative)?.map_or(default.step_height, |height| height as f32),
    })
}
