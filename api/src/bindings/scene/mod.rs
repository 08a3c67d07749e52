mod casts;
mod looks;

use mlua::{MultiValue, Value};
use orrery_content::{FileKind, Name};
use orrery_sim::Object;

use crate::glue::{AnyObject, ApiTable, BindingError, Bindings, fast_bindings, full_bindings};
use crate::play::Gameplay;
use crate::play::events::{Event, Recipients};
use crate::play::scene_state::SpawnSource;
use crate::vm::Slot;

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new(
    "scene",
    "Making, finding and destroying objects.",
    &[
        Bindings::Full(CHANGES),
        Bindings::Fast(QUERIES),
        Bindings::Full(casts::FUNCTIONS),
        Bindings::Shortcuts(casts::SHORTCUTS),
        Bindings::Full(looks::SCENE),
    ],
);

full_bindings! {
    CHANGES in "scene": |play: &Gameplay, caller|

    /// Makes an object from a prefab's name, or from a [description](../objects.md). Its behaviours' `onInit` runs
    /// before this returns, and their first frame is in the next tick.
    fn spawn(description: Value) -> Object {
        let source = match &description {
            Value::String(name) => SpawnSource::Prefab(caller.qualify(&name.to_string_lossy())),
            Value::Table(table) => SpawnSource::Description(caller.description(play, Some(table))?.into()),
            other => {
                let found = Slot::of(other).phrase();
                return Err(BindingError::usage(format!("description (argument 1) must be a prefab's name or a table, not {found}")));
            }
        };
        play.nested("spawns", || play.spawner.spawn(source, None))??
    }

    /// Returns the qualified names of all packs' prefabs, or of those that have the tag, in load order.
    fn getPrefabs(tag: Option<&str>) -> Vec<String> {
        let content = play.packs.content();
        // A prefab that needs an absent pack has no tags to go by.
        let is_wanted = |name: &Name| tag.is_none_or(|tag| content.has_prefab_tag(name, tag).unwrap_or(false));
        content.names_of(FileKind::Prefab).into_iter().filter(is_wanted).map(|name| name.to_string()).collect()
    }

    /// Returns a copy of a prefab's [description](../objects.md), with its patches and its own `prefab` merged in, and
    /// every name qualified. It can be changed, and given to `scene.spawn`.
    fn getPrefab(name: &str) -> Value {
        let name = caller.qualify(name);
        play.description_table(&play.prefab_description(&name)?, &play.name_aliases(name.pack(), true)?)?
    }

    /// Destroys the object and its descendants. Their handles work until the end of the tick, when `onDestroy` runs.
    /// Destroying an object again does nothing.
    fn destroy(object: AnyObject) {
        play.spawner.destroy(object.0);
    }

    /// Changes to another scene at the end of the tick. Every object but the autoloads is removed, without `onDestroy`.
    fn load(name: &str) {
        let name = caller.qualify(name);
        play.packs.content().check_exists(FileKind::Scene, &name)?;
        play.state.scene_state.borrow_mut().next_scene = Some(name);
    }

    /// Returns the qualified name of the scene that is running, or nil.
    fn getName() -> Option<orrery_content::Text> {
        play.state.scene_state.borrow().scene_name().map(|name| name.text().clone())
    }

    /// Moves the whole world by an offset, to keep a long run near the origin. Nothing is swept, pushed or seen to
    /// move. Each behaviour that has it gets `onWorldShifted(offset)` at once, to move the points that it keeps.
    fn shift(offset: glam::Vec3) {
        play.state.world.borrow_mut().shift(offset)?;
        let arguments = mlua::IntoLuaMulti::into_lua_multi(Slot::Vector(offset), &play.vm.lua)?;
        play.nested("immediate events", || play.events.deliver(&Event { recipients: Recipients::Everyone, handler: "onWorldShifted".into(), arguments }))?;
    }

    /// Sends an event, after the present step of the tick, to every behaviour that has the handler.
    fn broadcast(event: &str, arguments: MultiValue) {
        play.events.send(Event { recipients: Recipients::Everyone, handler: event.into(), arguments })?;
    }
}

fast_bindings! {
    QUERIES in "scene": |world, _|

    /// Returns the living object of that name, or nil. If there are several, it is the oldest that was made without a
    /// parent.
    fn find(name: &str) -> Option<Object> {
        world.objects.named(name).next()
    }

    /// Returns the living objects with that tag, oldest first.
    fn findTagged(tag: &str) -> Vec<Object> {
        world.objects.tagged(tag).collect()
    }

    /// Replaces the `gravity` key, until the next scene.
    fn setGravity(gravity: glam::Vec3) {
        world.physics.gravity = gravity;
    }
}
