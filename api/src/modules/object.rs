use mlua::{MultiValue, Table, Value};
use orrery_content::{Kind, Text};
use orrery_sim::Object;

use super::transform;
use crate::Game;
use crate::binding::{AnyObject, Caller, Constant, Fault, Module, NonNegative, Outcome, Slot, Whole, branches, leaves};
use crate::events::{Audience, Event};

const DOC: &str = "\
Moving, turning and finding out about objects, and talking to their behaviours.

Angles are degrees, and Euler angles `x, y, z` mean `Ry * Rx * Rz`. `space` is global unless it is given. Local \
space is the object's own present frame without scale, so a setter in it is relative, and a position or rotation \
read in it is zero. `factor`, 1 unless it is given and clamped to 0..1, is the part of the way to go in this call.";

const fn space(name: &'static str, value: &'static [u8], doc: &'static str) -> Constant {
    Constant { name, doc, value: Slot::String(value), luau: "Space" }
}

pub(super) const MODULE: Module = Module {
    constants: &[
        space("kGlobalSpace", b"global", "The world's frame."),
        space("kParentSpace", b"parent", "The parent's frame, with its scale."),
        space("kLocalSpace", b"local", "The object's own frame."),
    ],
    ..Module::new(
        "object",
        DOC,
        &[
            transform::TRANSLATION,
            transform::ROTATION,
            transform::SCALE,
            FACTS,
            super::looks::COLORS,
            super::looks::PARTS,
            BEHAVIOURS,
        ],
    )
};

leaves! {
    FACTS in "object": |world, _|

    /// False from the moment that it is destroyed, and for nil.
    fn isAlive(object: Option<AnyObject>) -> bool {
        object.is_some_and(|object| world.is_alive(object.0))
    }

    /// Its key in a scene or among children, else its `name`, else its prefab's name, else "".
    fn getName(object: Object) -> Text {
        world.name(object).unwrap_or_default()
    }

    /// Its parent, or nil.
    fn getParent(object: Object) -> Option<Object> {
        world.parent(object)
    }

    /// How many children it has. A destroyed child stops counting at once.
    fn getChildCount(object: Object) -> f64 {
        world.child_count(object) as f64
    }

    /// A child, counting from 0 in the order in which they joined.
    fn getChildAt(object: Object, index: Whole) -> Object {
        world.child_at(object, index.0 as usize).ok_or_else(|| {
            let message = format!("there is no child {}: the object has {}", index.0, world.child_count(object));
            Fault::new(message, "children count from 0 to object.getChildCount(object) - 1")
        })?
    }

    /// Its nearest descendant of that name, or nil.
    fn findChild(object: Object, name: &str) -> Option<Object> {
        world.find_child(object, name)
    }

    /// Shows or hides it, and with it its descendants.
    fn setVisible(object: Object, visible: bool) {
        world.set_visible(object, visible);
    }

    /// Its own setting; a hidden ancestor hides it all the same.
    fn isVisible(object: Object) -> bool {
        world.is_visible(object)
    }

    /// Whether it has the tag. Tags are common to all packs.
    fn hasTag(object: Object, tag: &str) -> bool {
        world.has_tag(object, tag)
    }

    /// Gives it the tag, unless it has it.
    fn addTag(object: Object, tag: &str) {
        world.add_tag(object, tag.into());
    }

    /// Takes the tag from it, if it has it.
    fn removeTag(object: Object, tag: &str) {
        world.remove_tag(object, tag);
    }
}

branches! {
    BEHAVIOURS in "object": |game, caller|

    /// Gives it a new parent, or with nil none. With `keepGlobal` it stays where it is; without, its transform is
    /// taken as relative to the new parent. Under a destroyed parent it is destroyed too.
    fn setParent(object: Object, parent: Option<Object>, keepGlobal: Option<bool>) {
        game.set_parent(object, parent, keepGlobal.unwrap_or(false))?;
    }

    /// Calls the handler `event` of one of its behaviours, or with "*" of each, after the present step of the tick.
    /// Nothing happens if the object lacks the behaviour, the behaviour lacks the handler, or the object is destroyed.
    fn sendEvent(object: AnyObject, behaviour: &str, event: &str, arguments: MultiValue) {
        game.send(addressed(game, caller, object, behaviour, event, arguments)?)?;
    }

    /// As `sendEvent`, but before it returns. An error in the handler is the receiver's, not the sender's.
    fn sendEventImmediate(object: AnyObject, behaviour: &str, event: &str, arguments: MultiValue) {
        let event = addressed(game, caller, object, behaviour, event, arguments)?;
        game.nested("immediate events", || game.deliver(&event))?;
    }

    /// As `sendEvent`, after `delay` seconds of play: to the nearest tick, and at least one.
    fn postEvent(object: AnyObject, delay: NonNegative, behaviour: &str, event: &str, arguments: MultiValue) {
        game.post(addressed(game, caller, object, behaviour, event, arguments)?, delay.0)?;
    }

    /// Attaches a behaviour that it does not have, runs its `onInit`, and returns its `self`.
    fn addBehaviour(object: Object, name: &str, properties: Option<Table>) -> Value {
        let given = game.tree_of(properties.as_ref(), caller.origin())?;
        Value::Table(game.nested("spawns", || game.add_behaviour(object, &caller.qualify(name), given))??)
    }

    /// Runs the behaviour's `onDestroy`, and ends its timers and tasks. Nothing happens if the object lacks it.
    fn removeBehaviour(object: Object, name: &str) {
        let name = caller.qualify(name);
        game.content().check_exists(Kind::Behaviour, &name)?;
        game.nested("removals", || game.remove_behaviour(object, &name))?;
    }

    /// The `self` of its behaviour of that name, or nil.
    fn getBehaviour(object: Object, name: &str) -> Value {
        game.instance(object, &caller.qualify(name)).map_or(Value::Nil, |instance| Value::Table(instance.table.clone()))
    }
}

fn addressed(
    game: &Game,
    caller: &Caller,
    object: AnyObject,
    behaviour: &str,
    event: &str,
    arguments: MultiValue,
) -> Outcome<Event> {
    let behaviour = (behaviour != "*").then(|| caller.qualify(behaviour));
    behaviour.iter().try_for_each(|name| game.content().check_exists(Kind::Behaviour, name))?;
    Ok(Event { audience: Audience::Object(object.0, behaviour), handler: event.into(), arguments })
}
