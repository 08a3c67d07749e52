//! Which object a name in a description means.

use orrery_sim::{Object, World};

use crate::data::tree::{Node, Value};
use crate::diagnostic::{Result, suggest};

/// Returns the object that a reference in the description of `from` means: the nearest of that name under `root`, or
/// else the one that the scene has.
pub fn find_object(world: &World, node: &Node, from: Object, root: Object) -> Result<Object> {
    let name = match &node.value {
        Value::Reference(name) => name,
        Value::Object(object) if world.objects.contains(*object) => return Ok(*object),
        _ => return Err(node.origin.error("the object was destroyed").help("check object.isAlive first")),
    };
    let mut bearers = world.objects.named(name);
    let Some(first) = bearers.next() else {
        return Err(node
            .origin
            .error(format!("there is no object named `{name}`"))
            .help(suggest(name, world.objects.names())));
    };
    if bearers.next().is_none() {
        return Ok(first);
    }
    let mut outward =
        std::iter::successors(Some(from), |&object| world.objects.parent(object).filter(|_| object != root));
    let at_or_under = |object| {
        world.objects.find_child(object, name).or((world.objects.name(object).as_ref() == Some(name)).then_some(object))
    };
    Ok(outward.find_map(at_or_under).unwrap_or(first))
}
