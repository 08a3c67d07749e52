//! The functions of `scene` that search by sensors and colliders.

use glam::{DVec3, Vec3};
use mlua::{Table, Vector};
use orrery_content::{Field, Result, Value, physics};
use orrery_sim::physics::{Filter, Hit, Walker};
use orrery_sim::{MAX_MAGNITUDE, Object, World, rotation};

use crate::bindings::dynamics::gait;
use crate::glue::{Caller, NonNegative, Points, fast_bindings, full_bindings};
use crate::play::Gameplay;

full_bindings! {
    pub(super) FUNCTIONS in "scene": |play: &Gameplay, caller|

    /// Finds the first collider along a ray. Returns its object, the distance, the x, y, z of the point and those of
    /// the normal; or nil if there is none. The direction may be of any length. A ray passes out of a collider that it
    /// starts inside. See [Queries](../physics.md#queries).
    fn raycast(origin: Vec3, direction: DVec3, length: NonNegative, filter: Option<Table>) -> Option<Hit> {
        let filter = read_filter(play, caller, filter, false)?;
        cast_ray(&mut play.state.world.borrow_mut(), origin, direction, length, &filter)
    }

    /// Does as `raycast` for a whole shape, such as `{ sphere = 0.5 }` or
    /// `{ box = { 1, 2, 1 }, rotation = { 0, 45, 0 } }`. The distance is how far the shape's centre goes. A collider
    /// that it starts in is hit at 0.
    fn shapecast(shape: Table, origin: Vec3, direction: DVec3, length: NonNegative, filter: Option<Table>) -> Option<Hit> {
        let tree = caller.description(play, Some(&shape))?;
        let keys = Field::new("shape", &tree).table(&["sphere", "box", "capsule", "hull", "rotation"])?;
        let turn = rotation::from_euler(keys.read("rotation", Field::vector)?.unwrap_or_default().as_dvec3());
        let form = physics::collision_shape(&physics::ShapeReader::new(&play.packs.content(), Default::default()), keys)?;
        let filter = read_filter(play, caller, filter, false)?;
        let world = &mut *play.state.world.borrow_mut();
        direction.try_normalize().and_then(|unit| world.physics.shapecast(&mut world.objects, (&form, turn), origin, unit.as_vec3(), reach(length), &filter))
    }

    /// Returns the objects whose sensor or collider reaches into a sphere, oldest first.
    fn findInSphere(center: Vec3, radius: NonNegative, filter: Option<Table>) -> Vec<Object> {
        let filter = read_filter(play, caller, filter, true)?;
        let world = &mut *play.state.world.borrow_mut();
        world.physics.find_in_sphere(&mut world.objects, center, reach(radius), &filter)
    }

    /// Returns a list of points on the ground, along which a character can walk from `start` to `goal`; or nil if there
    /// is no way. `options` may have `radius`, `height`, `maxSlope`, `stepHeight`, `layer` and `ignores`: see
    /// [Paths](../physics.md#paths).
    fn findPath(start: Vec3, goal: Vec3, options: Option<Table>) -> Points {
        let known = ["radius", "height", "maxSlope", "stepHeight", "layer", "ignores"];
        let walker = caller.options(play, options.as_ref(), &known, walker)?;
        let world = &mut *play.state.world.borrow_mut();
        let path = world.physics.find_path(&mut world.objects, start, goal, &walker);
        Points(path.map(|points| points.iter().map(|point| Vector::new(point.x, point.y, point.z)).collect()))
    }
}

fast_bindings! {
    shortcuts pub(super) SHORTCUTS in "scene": |world, _|

    fn raycast(origin: Vec3, direction: DVec3, length: NonNegative, filter: Option<Table>) -> Option<Hit> {
        cast_ray(world, origin, direction, length, &Filter::default())
    }
}

fn cast_ray(world: &mut World, origin: Vec3, direction: DVec3, length: NonNegative, filter: &Filter) -> Option<Hit> {
    world.physics.raycast(&mut world.objects, origin, direction.try_normalize()?.as_vec3(), reach(length), filter)
}

fn walker(keys: Field) -> Result<Walker> {
    let size = |size: Field| size.number_that("from 0.05 to 1,000", |size| (0.05..=1000.0).contains(&size));
    let radius = keys.number_or("radius", size, 0.4)?;
    let height = keys.number_or("height", size, 1.8f32.max(2.0 * radius))?;
    if height < 2.0 * radius {
        return Err(keys
            .error("`height` must be at least twice `radius`")
            .help("give the whole height of the capsule"));
    }
    Ok(Walker { radius, height, gait: gait(keys)?, layers: physics::layers(keys)? })
}

/// Limits a length to the greatest distance that two things in the world can be apart.
fn reach(length: NonNegative) -> f32 {
    (length.0 as f32).min(4.0 * MAX_MAGNITUDE)
}

fn read_filter(play: &Gameplay, caller: &Caller, table: Option<Table>, sensors: bool) -> Result<Filter> {
    if table.is_none() {
        return Ok(Filter { sensors, ..Filter::default() });
    }
    let tree = caller.description(play, table.as_ref())?;
    let keys = Field::new("filter", &tree).table(&["ignore", "layers", "tag", "sensors"])?;
    let object = |field: Field| match field.node.value {
        Value::Object(object) => Ok(object),
        _ => Err(field.wrong("an object, or a list of objects")),
    };
    let objects =
        |field: Field| field.list().map_or_else(|_| Ok(vec![object(field)?]), |list| list.map(object).collect());
    Ok(Filter {
        ignore: keys.read("ignore", objects)?.unwrap_or_default(),
        layers: keys.read("layers", Field::strings)?,
        tag: keys.read("tag", Field::string)?.cloned(),
        sensors: keys.read("sensors", Field::boolean)?.unwrap_or(sensors),
    })
}
