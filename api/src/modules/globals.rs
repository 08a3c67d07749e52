use mlua::{MultiValue, Value};

use crate::binding::{Module, branches};

const DOC: &str = "\
Beside the API's tables, scripts have Luau's `bit32`, `buffer`, `coroutine`, `string`, `table`, `utf8` and `vector`, \
`debug.traceback` and `debug.info`, and the basic functions such as `pairs`, `pcall` and `setmetatable`. They have no \
`io`, `os`, `_G`, `loadstring`, `getfenv`, `setfenv` or `collectgarbage`. Writing to an API table is an error, and a \
global that a file assigns is seen by that file alone.";

pub(super) const MODULE: Module = Module::new("", DOC, &[FUNCTIONS]);

branches! {
    FUNCTIONS in "": |game, caller|

    /// Writes the values to standard output as one line, with tabs between them.
    fn print(values: MultiValue) {
        let line = game.vm.join(values)?;
        game.options.console.print(&line.as_bytes());
    }

    /// What a module returns; it is run once. `"ai/steer"` and `"ai.steer"` are the pack's `lib/ai/steer.lua`,
    /// `"./x"` and `"../x"` go from the calling file, and `"@std/shivaMath"` is in another pack's `lib`.
    fn require(path: &str) -> Value {
        game.require(&caller.pack, path)?
    }
}
