//! The functions of `scene` that search by sensors and colliders.

use glam::{DVec3, Vec3};
use mlua::Table;
use orrery_content::{Field, Result, Value, physics};
use orrery_sim::physics::{Filter, Hit};
use orrery_sim::{MAX_MAGNITUDE, Object, rotation};

use crate::Game;
use crate::binding::{Caller, NonNegative, branches};

branches! {
    pub(super) FUNCTIONS in "scene": |game, caller|

    /// The first collider along a ray: its object, the distance, the point's x, y, z and the normal's; or nil. The
    /// direction may be of any length. A ray passes out of a collider that it starts inside. See [Queries](../physics.md#queries).
    fn raycast(origin: Vec3, direction: DVec3, length: NonNegative, filter: Option<Table>) -> Option<Hit> {
        let filter = read_filter(game, caller, filter, false)?;
        direction.try_normalize().and_then(|unit| game.world.borrow_mut().raycast(origin, unit.as_vec3(), reach(length), &filter))
    }

    /// As `raycast`, for a shape such as `{ sphere = 0.5 }` or `{ box = { 1, 2, 1 }, rotation = { 0, 45, 0 } }`. The
    /// distance is how far its centre goes; what it starts in is hit at 0.
    fn shapecast(shape: Table, origin: Vec3, direction: DVec3, length: NonNegative, filter: Option<Table>) -> Option<Hit> {
        let tree = game.tree_of(Some(&shape), caller.origin())?;
        let keys = Field::new("shape", &tree).table(&["sphere", "box", "capsule", "hull", "rotation"])?;
        let turn = rotation::from_euler(keys.read("rotation", Field::vector)?.unwrap_or_default().as_dvec3());
        let (form, filter) = (physics::form(keys)?, read_filter(game, caller, filter, false)?);
        let mut world = game.world.borrow_mut();
        direction.try_normalize().and_then(|unit| world.shapecast((&form, turn), origin, unit.as_vec3(), reach(length), &filter))
    }

    /// The objects whose sensor or collider reaches into a sphere, oldest first.
    fn findInSphere(center: Vec3, radius: NonNegative, filter: Option<Table>) -> Vec<Object> {
        let filter = read_filter(game, caller, filter, true)?;
        game.world.borrow_mut().find_in_sphere(center, reach(radius), &filter)
    }
}

/// Nothing in the world is farther from anything else.
fn reach(length: NonNegative) -> f32 {
    (length.0 as f32).min(4.0 * MAX_MAGNITUDE)
}

fn read_filter(game: &Game, caller: &Caller, table: Option<Table>, sensors: bool) -> Result<Filter> {
    if table.is_none() {
        return Ok(Filter { sensors, ..Filter::default() });
    }
    let tree = game.tree_of(table.as_ref(), caller.origin())?;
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
