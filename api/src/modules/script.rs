use mlua::{Table, Value};

use crate::binding::{Module, branches};

pub(super) const MODULE: Module = Module::new("script", "A script's own file, and the packs around it.", &[FUNCTIONS]);

branches! {
    FUNCTIONS in "script": |game, _|

    /// A table that outlives reloads: `initial` the first time, and afterwards that same table, with any named
    /// fields that it lacks filled in from `initial`. Each file has names of its own.
    fn keep(name: &str, initial: Table) -> Value {
        Value::Table(game.keep(name, initial)?)
    }

    /// Whether a pack of that name is loaded.
    fn hasPack(name: &str) -> bool {
        game.content().has_pack(name)
    }
}
