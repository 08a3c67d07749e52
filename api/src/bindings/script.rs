use mlua::{Table, Value};

use crate::glue::{ApiTable, Bindings, full_bindings};
use crate::play::Gameplay;

pub(super) const TABLE: ApiTable<Gameplay> =
    ApiTable::new("script", "A script's own file, and the packs around it.", &[Bindings::Full(FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "script": |play: &Gameplay, caller|

    /// Returns a table that outlives reloads. The first time, that is `initial`. Later it is the same table as before,
    /// with any named fields that it lacks filled in from `initial`. Each file has names of its own.
    fn keep(name: &str, initial: Table) -> Value {
        Value::Table(play.scripts.keep(name, initial)?)
    }

    /// Returns a frozen table of what `data/NAME.toml`, `.json` or `.csv` holds. A save of that file runs the calling
    /// file again. See [Data files](../data.md).
    fn getData(name: &str) -> Value {
        play.scripts.data(&caller.qualify(name))?
    }

    /// Returns whether a pack of that name is loaded.
    fn hasPack(name: &str) -> bool {
        play.packs.content().has_pack(name)
    }
}
