use mlua::{MultiValue, Value};
use orrery_content::Kind;
use orrery_sim::Object;

use crate::binding::{AnyObject, Fault, Module, Slot, branches, leaves};
use crate::events::{Audience, Event};
use crate::spawning::Recipe;

pub(super) const MODULE: Module = Module::new(
    "scene",
    "Making, finding and destroying objects.",
    &[CHANGES, QUERIES, super::casts::FUNCTIONS, super::looks::SCENE],
);

branches! {
    CHANGES in "scene": |game, caller|

    /// Makes an object from a prefab's name, or from a [description](../objects.md). Its behaviours' `onInit` runs
    /// before this returns, and their first frame is in the next tick.
    fn spawn(description: Value) -> Object {
        let recipe = match &description {
            Value::String(name) => Recipe::Prefab(caller.qualify(&name.to_string_lossy())),
            Value::Table(table) => Recipe::Description(game.tree_of(Some(table), caller.origin())?.into()),
            other => {
                let found = Slot::of(other).phrase();
                return Err(Fault::usage(format!("description (argument 1) must be a prefab's name or a table, not {found}")));
            }
        };
        game.nested("spawns", || game.spawn(recipe, None))??
    }

    /// Destroys it and its descendants. Their handles work until the end of the tick, when `onDestroy` runs.
    /// Destroying an object again does nothing.
    fn destroy(object: AnyObject) {
        game.destroy(object.0);
    }

    /// At the end of the tick, removes all but the autoloads, without `onDestroy`, and makes that scene.
    fn load(name: &str) {
        let name = caller.qualify(name);
        game.content().check_exists(Kind::Scene, &name)?;
        game.stage.borrow_mut().next_scene = Some(name);
    }

    /// The qualified name of the scene that is running, or nil.
    fn getName() -> Option<orrery_content::Text> {
        game.stage.borrow().running.as_ref().map(|running| running.name.text().clone())
    }

    /// Moves the whole world by an offset, to keep a long run near the origin. Nothing is swept, pushed or seen to
    /// move. Each behaviour that has it gets `onWorldShifted(offset)` at once, to move the points that it keeps.
    fn shift(offset: glam::Vec3) {
        game.world.borrow_mut().shift(offset)?;
        let arguments = mlua::IntoLuaMulti::into_lua_multi(Slot::Vector(offset), &game.vm.lua)?;
        game.nested("immediate events", || game.deliver(&Event { audience: Audience::Everyone, handler: "onWorldShifted".into(), arguments }))?;
    }

    /// Sends an event, after the present step of the tick, to every behaviour that has the handler.
    fn broadcast(event: &str, arguments: MultiValue) {
        game.send(Event { audience: Audience::Everyone, handler: event.into(), arguments })?;
    }
}

leaves! {
    QUERIES in "scene": |world, _|

    /// The living object of that name, or nil. Of several, the oldest that was made without a parent.
    fn find(name: &str) -> Option<Object> {
        world.named(name).next()
    }

    /// The living objects with that tag, oldest first.
    fn findTagged(tag: &str) -> Vec<Object> {
        world.tagged(tag).collect()
    }

    /// Replaces the `gravity` key, until the next scene.
    fn setGravity(gravity: glam::Vec3) {
        world.gravity = gravity;
    }
}
