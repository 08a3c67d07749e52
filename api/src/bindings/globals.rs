use mlua::{MultiValue, Value};

use crate::glue::{ApiTable, Bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Beside the API's tables, scripts have Luau's `bit32`, `buffer`, `coroutine`, `string`, `table`, `utf8` and `vector`, \
`debug.traceback` and `debug.info`, and the basic functions such as `pairs`, `pcall` and `setmetatable`. They have no \
`io`, `os`, `_G`, `loadstring`, `getfenv`, `setfenv` or `collectgarbage`. Writing to an API table is an error, and a \
global that a file assigns is seen by that file alone.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("", DOC, &[Bindings::Full(FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "": |play: &Gameplay, caller|

    /// Writes the values to standard output as one line, with tabs between them.
    fn print(values: MultiValue) {
        let line = play.vm.join(values)?;
        play.machine.host.console.print(&line.as_bytes());
    }

    /// Returns what a module returns. The module is run only once. `"ai/steer"` and `"ai.steer"` are the pack's
    /// `lib/ai/steer.lua`, `"./x"` and `"../x"` start from the calling file's folder, and `"@std/shivaMath"` is in
    /// another pack's `lib`.
    fn require(path: &str) -> Value {
        play.scripts.require(&caller.pack, path)?
    }
}
