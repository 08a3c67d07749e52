//! Filling `self` with properties and state, at first and after a reload.

use std::rc::Rc;

use mlua::{IntoLua, Table, Value};
use orrery_content as content;
use orrery_content::{Location, Node, Result, Text, find_object};
use orrery_sim::{Object, World};

use super::behaviours::Behaviour;
use super::instances::Instance;
use super::state::Shared;
use crate::vm::{Slot, Vm, errors, handle};

/// Makes an instance's `self`, and keeps it in step with its script and its data.
pub(crate) struct Properties {
    pub(super) vm: Rc<Vm>,
    pub(super) world: Shared<World>,
}

impl Properties {
    pub fn new_self(&self, behaviour: &Behaviour, object: Object, root: Object, given: &Node) -> Result<Table> {
        let definition = behaviour.definition();
        let properties = &definition.schema.properties;
        let table = behaviour.new_self_table(&self.vm.lua).map_err(errors::internal)?;
        table.raw_set("object", handle::to_value(object)).map_err(errors::internal)?;
        for property in properties {
            if let Some(node) = property.value_in(given) {
                let value = self.value_of(&node, object, root).map_err(|error| given.origin.blame(error))?;
                table.raw_set(&*property.name, value).map_err(errors::internal)?;
            }
        }
        self.fill_state(&table, definition.state.as_ref()).map_err(errors::internal)?;
        table.set_metatable(Some(behaviour.metatable.clone())).map_err(errors::internal)?;
        Ok(table)
    }

    /// Brings `self` into line with its behaviour as it now is, and with `given` if the data has changed.
    /// A value that a script has changed stays, and one that names a `remade` object follows it.
    /// Returns whether the script or a property is new to it.
    pub fn refill(&self, instance: &Instance, given: Option<&Node>, remade: &[Text]) -> Result<bool> {
        let new = instance.behaviour.definition();
        let is_given_anew = given.is_some_and(|given| *given != instance.filled_from.borrow().1);
        let given = given.unwrap_or(&instance.filled_from.borrow().1).clone();
        let (old, old_given) = instance.filled_from.replace((new.clone(), given.clone()));
        let is_new_script = !std::rc::Rc::ptr_eq(&old, &new);
        let mut changed = is_new_script;
        let has_same_values = old.schema_changes == new.schema_changes && !is_given_anew && remade.is_empty();
        // A script that froze its `self` wants it left alone.
        if (!is_new_script && has_same_values) || instance.table.is_readonly() {
            return Ok(changed);
        }
        self.fill_state(&instance.table, new.state.as_ref().filter(|_| is_new_script)).map_err(errors::internal)?;
        let mut outcome = Ok(());
        for property in &new.schema.properties {
            let held: Value = instance.table.raw_get(&*property.name).map_err(errors::internal)?;
            if has_same_values && !held.is_nil() {
                continue;
            }
            let before = old.schema.get(&property.name).and_then(|property| property.value_in(&old_given));
            let after = property.value_in(&given);
            let holds_old = before.as_ref().map_or(held.is_nil(), |before| self.is_value_of(&held, before));
            let is_outdated = before != after || after.as_ref().is_some_and(|after| after.refers_to(remade));
            if (is_outdated && holds_old) || (is_new_script && held.is_nil()) {
                match after.as_ref().map_or(Ok(Value::Nil), |node| self.value_of(node, instance.object, instance.root))
                {
                    Ok(value) => instance.table.raw_set(&*property.name, value).map_err(errors::internal)?,
                    // The script let go of an object that has since gone: there is nothing to put back.
                    Err(_) if before == after => {}
                    Err(error) => outcome = Err(error.at(Location::new(&new.source, None))),
                }
                changed = true;
            }
        }
        outcome.map(|()| changed)
    }

    /// Gives `table` its own copy of each field of `state` that it lacks.
    fn fill_state(&self, table: &Table, state: Option<&Table>) -> mlua::Result<()> {
        let Some(state) = state else { return Ok(()) };
        // Most state is plain values, which need no trip into Lua. Tables are copied together, as they may share parts.
        let mut copy: Option<Table> = None;
        state.for_each(|key: Value, mut value: Value| {
            if !table.raw_get::<Value>(&key)?.is_nil() {
                return Ok(());
            }
            if value.is_table() || value.is_buffer() {
                let whole = copy.take().map_or_else(|| self.vm.prelude.copy.call(state), Ok)?;
                value = copy.insert(whole).raw_get(&key)?;
            }
            table.raw_set(key, value)
        })
    }

    /// Converts data to a fresh Lua value. Objects' names are looked up from `from`, within `root`.
    fn value_of(&self, node: &Node, from: Object, root: Object) -> Result<Value> {
        let lua = &self.vm.lua;
        let slot = match &node.value {
            content::Value::Boolean(boolean) => Slot::Boolean(*boolean),
            content::Value::Number(number) => Slot::Number(*number),
            content::Value::String(text) => Slot::String(text.as_bytes()),
            content::Value::Vector(vector) => Slot::Vector(*vector),
            content::Value::Mesh(_) => Slot::Nil,
            content::Value::Object(_) | content::Value::Reference(_) => {
                Slot::Object(find_object(&self.world.borrow(), node, from, root)?)
            }
            content::Value::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.value_of(item, from, root)).collect::<Result<_>>()?;
                return lua.create_sequence_from(items).map(Value::Table).map_err(errors::internal);
            }
            content::Value::Table(entries) => {
                let entries = entries.iter().map(|(key, node)| Ok((&**key, self.value_of(node, from, root)?)));
                return lua
                    .create_table_from(entries.collect::<Result<Vec<_>>>()?)
                    .map(Value::Table)
                    .map_err(errors::internal);
            }
        };
        slot.into_lua(lua).map_err(errors::internal)
    }

    /// Says whether a script's value is still what [`Self::value_of`] made of `node`.
    fn is_value_of(&self, value: &Value, node: &Node) -> bool {
        let holds_just = |count: usize| {
            value.as_table().filter(|table| table.pairs::<Value, Value>().take(count + 1).count() == count)
        };
        let matches = |found: mlua::Result<Value>, node| found.is_ok_and(|found| self.is_value_of(&found, node));
        match &node.value {
            content::Value::Boolean(boolean) => Slot::of(value) == Slot::Boolean(*boolean),
            content::Value::Number(number) => Slot::of(value) == Slot::Number(*number),
            content::Value::Vector(vector) => Slot::of(value) == Slot::Vector(*vector),
            content::Value::Mesh(_) => false,
            content::Value::Object(object) => Slot::of(value) == Slot::Object(*object),
            content::Value::String(text) => value.as_string().is_some_and(|held| held.as_bytes() == text.as_bytes()),
            // A removed object's name is forgotten, and nothing is lost by replacing its handle.
            content::Value::Reference(name) => handle::from_value(value).is_some_and(|object| {
                let world = self.world.borrow();
                !world.objects.contains(object) || world.objects.name(object).as_ref() == Some(name)
            }),
            content::Value::List(items) => holds_just(items.len())
                .is_some_and(|table| (1..).zip(&**items).all(|(index, item)| matches(table.raw_get(index), item))),
            content::Value::Table(entries) => holds_just(entries.len())
                .is_some_and(|table| entries.iter().all(|(key, node)| matches(table.raw_get(&**key), node))),
        }
    }
}
