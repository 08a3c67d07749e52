//! What a binding is given beside its arguments.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Buffer, Table, Value};
use orrery_content::{Field, Name, Node, Origin, Result, Text};
use orrery_sim::{Mesh, Random, World};

use super::tables::node_of;
use crate::packs::{PackId, Packs};
use crate::vm::Vm;

/// A context is what full bindings work on. The glue itself needs only these parts of it.
pub(crate) trait Context: 'static {
    fn vm(&self) -> &Vm;

    fn world(&self) -> &RefCell<World>;

    /// Returns the world's copy of a mesh that a script has built.
    fn mesh_of(&self, buffer: &Buffer) -> Result<Arc<Mesh>>;
}

/// The pack whose copy of the API was called.
pub(crate) struct Caller {
    pub pack: Text,
    /// The pack's number is here only if the pack is a mod.
    pub mod_id: Option<PackId>,
    /// The pack's own stream of random numbers.
    pub random: Rc<Cell<Random>>,
    /// The pack has called a function that reads or changes more than Lua's own values and its random stream.
    pub has_effects: Cell<bool>,
    pub(super) world: Rc<RefCell<World>>,
    packs: Rc<Packs>,
}

impl Caller {
    pub fn new(pack: &Text, packs: &Rc<Packs>, world: &Rc<RefCell<World>>, random: Rc<Cell<Random>>) -> Self {
        let mod_id = packs.content().is_mod(pack).then(|| packs.id_of(pack));
        Self {
            pack: pack.clone(),
            mod_id,
            random,
            has_effects: Cell::new(false),
            world: world.clone(),
            packs: packs.clone(),
        }
    }

    /// Returns the full name of something that the pack has named. A bare name is one of its own.
    pub fn qualify(&self, name: &str) -> Name {
        Name::qualify(name, &self.pack)
    }

    /// Returns the full name of an input action, or an error if no pack declares it.
    pub fn action(&self, name: &str) -> Result<Name> {
        let name = self.qualify(name);
        self.packs.content().actions().check(&name).map(|()| name)
    }

    /// Converts a value that the pack has passed to data, as if it stood under `key` in a file.
    pub fn data(&self, context: &dyn Context, key: &str, value: &Value) -> Result<Node> {
        node_of(key, value, Origin::Script(self.pack.clone()), Some(context))
    }

    /// Converts a table that the pack has passed to data. A table that was left out counts as an empty one.
    pub fn description(&self, context: &dyn Context, table: Option<&Table>) -> Result<Node> {
        match table {
            Some(table) => self.data(context, "description", &Value::Table(table.clone())),
            None => Ok(Node {
                value: orrery_content::Value::Table(Rc::default()),
                origin: Origin::Script(self.pack.clone()),
            }),
        }
    }

    /// Reads a value with the reader of a data file's key. Returns None for nil.
    pub fn read<T>(
        &self,
        context: &dyn Context,
        key: &str,
        value: &Value,
        read: impl FnOnce(Field) -> Result<T>,
    ) -> Result<Option<T>> {
        (!value.is_nil()).then(|| read(Field::new(key, &self.data(context, key, value)?))).transpose()
    }

    /// Reads a table of options, which may be left out and may have only the `known` keys.
    pub fn options<T>(
        &self,
        context: &dyn Context,
        table: Option<&Table>,
        known: &[&str],
        read: impl FnOnce(Field) -> Result<T>,
    ) -> Result<T> {
        read(Field::new("options", &self.description(context, table)?).table(known)?)
    }
}
