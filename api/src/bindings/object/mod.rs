mod animation;
mod kernels;
mod looks;
mod transform;

use mlua::{MultiValue, Table, Value};
use orrery_content::{FileKind, Text};
use orrery_sim::Object;

use crate::glue::{
    AnyObject, ApiTable, BindingError, BindingResult, Bindings, Caller, Constant, NonNegative, WholeNumber,
    fast_bindings, full_bindings,
};
use crate::play::Gameplay;
use crate::play::events::{Event, Recipients};
use crate::vm::Slot;

const DOC: &str = "\
Moving, turning and finding out about objects, and talking to their behaviours.

Angles are degrees, and Euler angles `x, y, z` mean `Ry * Rx * Rz`. `space` is global unless you give it. Local \
space is the object's own present frame, without its scale. So setting a position or a rotation in it is a relative \
move, and reading one in it gives zero. `factor` is 1 unless you give it, and is clamped to 0..1. It is the fraction of the way to go in this call.";

const fn space(name: &'static str, value: &'static [u8], doc: &'static str) -> Constant {
    Constant { name, doc, value: Slot::String(value), luau: "Space" }
}

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable {
    constants: &[
        space("kGlobalSpace", b"global", "The world's frame."),
        space("kParentSpace", b"parent", "The parent's frame, with its scale."),
        space("kLocalSpace", b"local", "The object's own frame."),
    ],
    ..ApiTable::new(
        "object",
        DOC,
        &[
            Bindings::Fast(transform::TRANSLATION),
            Bindings::Fast(transform::ROTATION),
            Bindings::Fast(transform::SCALE),
            Bindings::Fast(FACTS),
            Bindings::Fast(looks::COLORS),
            Bindings::Full(looks::PARTS),
            Bindings::Full(animation::CLIPS),
            Bindings::Fast(animation::POSES),
            Bindings::Full(BEHAVIOURS),
        ],
    )
};

fast_bindings! {
    FACTS in "object": |world, _|

    /// Returns whether the object is alive. That is false from the moment that it is destroyed, and for nil.
    fn isAlive(object: Option<AnyObject>) -> bool {
        object.is_some_and(|object| world.objects.is_alive(object.0))
    }

    /// Returns the object's name. That is its key in a scene or among children, or else its `name`, or else its
    /// prefab's name, or else "".
    fn getName(object: Object) -> Text {
        world.objects.name(object).unwrap_or_default()
    }

    /// Returns the object's parent, or nil.
    fn getParent(object: Object) -> Option<Object> {
        world.objects.parent(object)
    }

    /// Returns how many children the object has. A destroyed child stops counting at once.
    fn getChildCount(object: Object) -> f64 {
        world.objects.child_count(object) as f64
    }

    /// Returns a child by its index, counting from 0 in the order in which the children joined.
    fn getChildAt(object: Object, index: WholeNumber) -> Object {
        world.objects.child_at(object, index.0 as usize).ok_or_else(|| {
            let message = format!("there is no child {}: the object has {}", index.0, world.objects.child_count(object));
            BindingError::new(message, "children count from 0 to object.getChildCount(object) - 1")
        })?
    }

    /// Returns the object's nearest descendant of that name, or nil.
    fn findChild(object: Object, name: &str) -> Option<Object> {
        world.objects.find_child(object, name)
    }

    /// Shows or hides the object, and with it its descendants.
    fn setVisible(object: Object, visible: bool) {
        world.objects.set_visible(object, visible);
    }

    /// Returns whether the object itself is set to be visible. A hidden ancestor hides it all the same.
    fn isVisible(object: Object) -> bool {
        world.objects.is_visible(object)
    }

    /// Returns whether the object has the tag. Tags are common to all packs.
    fn hasTag(object: Object, tag: &str) -> bool {
        world.objects.has_tag(object, tag)
    }

    /// Gives the object the tag, unless it has it.
    fn addTag(object: Object, tag: &str) {
        world.objects.add_tag(object, tag.into());
    }

    /// Takes the tag from the object, if it has it.
    fn removeTag(object: Object, tag: &str) {
        world.objects.remove_tag(object, tag);
    }
}

full_bindings! {
    BEHAVIOURS in "object": |play: &Gameplay, caller|

    /// Gives the object a new parent, or with nil none. With `keepGlobal` it stays where it is; without, its transform
    /// is taken as relative to the new parent. Under a destroyed parent it is destroyed too.
    fn setParent(object: Object, parent: Option<Object>, keepGlobal: Option<bool>) {
        play.spawner.set_parent(object, parent, keepGlobal.unwrap_or(false))?;
    }

    /// Calls the handler `event` of one of the object's behaviours, or with "*" of each, after the present step of the
    /// tick. Nothing happens if the object lacks the behaviour, the behaviour lacks the handler, or the object is
    /// destroyed.
    fn sendEvent(object: AnyObject, behaviour: &str, event: &str, arguments: MultiValue) {
        play.events.send(addressed(play, caller, object, behaviour, event, arguments)?)?;
    }

    /// Does as `sendEvent`, but calls the handler before it returns. An error in the handler is the receiver's, not the
    /// sender's.
    fn sendEventImmediate(object: AnyObject, behaviour: &str, event: &str, arguments: MultiValue) {
        let event = addressed(play, caller, object, behaviour, event, arguments)?;
        play.nested("immediate events", || play.events.deliver(&event))?;
    }

    /// Does as `sendEvent`, after `delay` seconds of play. The delay goes to the nearest tick, and is at least one
    /// tick.
    fn postEvent(object: AnyObject, delay: NonNegative, behaviour: &str, event: &str, arguments: MultiValue) {
        play.scheduler.post(addressed(play, caller, object, behaviour, event, arguments)?, delay.0)?;
    }

    /// Attaches a behaviour that the object does not have, runs its `onInit`, and returns its `self`.
    fn addBehaviour(object: Object, name: &str, properties: Option<Table>) -> Value {
        let given = caller.description(play, properties.as_ref())?;
        Value::Table(play.nested("spawns", || play.lifecycle.add_behaviour(object, &caller.qualify(name), given))??)
    }

    /// Runs the behaviour's `onDestroy`, and ends its timers and tasks. Nothing happens if the object lacks it.
    fn removeBehaviour(object: Object, name: &str) {
        let name = caller.qualify(name);
        play.packs.content().check_exists(FileKind::Behaviour, &name)?;
        play.nested("removals", || play.lifecycle.remove_behaviour(object, &name))?;
    }

    /// Returns the `self` of the object's behaviour of that name, or nil.
    fn getBehaviour(object: Object, name: &str) -> Value {
        play.state.instances.find(object, &caller.qualify(name)).map_or(Value::Nil, |instance| Value::Table(instance.table.clone()))
    }
}

fn addressed(
    play: &Gameplay,
    caller: &Caller,
    object: AnyObject,
    behaviour: &str,
    event: &str,
    arguments: MultiValue,
) -> BindingResult<Event> {
    let behaviour = (behaviour != "*").then(|| caller.qualify(behaviour));
    if let Some(name) = &behaviour {
        play.packs.content().check_exists(FileKind::Behaviour, name)?;
    }
    Ok(Event { recipients: Recipients::Object(object.0, behaviour), handler: event.into(), arguments })
}
