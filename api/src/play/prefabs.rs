//! Handing prefabs' descriptions to scripts.

use mlua::{Table, Value};
use orrery_content::{Name, Node, Result};

use super::Gameplay;
use crate::glue::value_of;
use crate::vm::errors;

pub(crate) const ALIASES_CHUNK: &str = "[orrery] aliases";
pub(crate) const ALIASES: &str = include_str!("aliases.luau");

impl Gameplay {
    /// Returns a prefab as one description, in which every name says its pack.
    pub fn prefab_description(&self, name: &Name) -> Result<Node> {
        self.packs.content().prefab_description(name, &|behaviour, read| {
            if let Ok(behaviour) = self.state.behaviours.load(&self.scripts, behaviour) {
                read(&behaviour.definition().schema);
            }
        })
    }

    /// Converts a description to a script's table. `aliases` is the metatable of each table of behaviours.
    pub fn description_table(&self, description: &Node, aliases: &Table) -> Result<Value> {
        let finish = |key: &str, table: &Table| {
            if key == "behaviours" { table.set_metatable(Some(aliases.clone())) } else { Ok(()) }
        };
        value_of(&self.vm.lua, "", description, &finish).map_err(errors::internal)
    }

    /// Returns a metatable by which a table whose keys are names in `pack` takes them both bare and qualified.
    pub fn name_aliases(&self, pack: &str, are_keys_qualified: bool) -> Result<Table> {
        self.vm.run_own(ALIASES_CHUNK, ALIASES, (format!("{pack}:"), are_keys_qualified)).map_err(errors::internal)
    }
}
