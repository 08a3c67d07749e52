use mlua::{MultiValue, Value};

use crate::glue::{ApiTable, BindingError, Bindings, Compiled, full_bindings};
use crate::play::Gameplay;
use crate::vm::Slot;

const DOC: &str = "\
Beside the API's tables, scripts have Luau's `bit32`, `buffer`, `coroutine`, `string`, `table`, `utf8` and `vector`, \
`debug.traceback` and `debug.info`, and the basic functions such as `pairs`, `pcall`, `newproxy` and `setmetatable`. \
They have no `io`, `os`, `getfenv`, `setfenv` or `collectgarbage`. Writing to an API table is an error. A global that a \
file assigns is seen by that file alone, and `_G` is the table of those. A file that uses `_G` or `loadstring` runs \
more slowly.";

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
    /// another pack's `lib`. A folder stands for its `init.lua`. The module gets `path` in `...`.
    fn require(path: &str) -> Value {
        play.scripts.require(&caller.pack, path)?
    }

    /// Compiles up to 1 MiB of source text, and returns it as a function, or else nil and the error. The function has
    /// the calling file's globals and limits. Errors are named after that file, and `name` is not used.
    fn loadstring(text: Value, name: Value) -> Compiled {
        drop(name);
        let wrong = || BindingError::usage(format!("text (argument 1) must be a string, not {}", Slot::of(&text).phrase()));
        let shared = &play.scripts.api_of(&caller.pack)?.globals;
        Compiled(play.vm.load_text(&caller.pack, &text.as_string().ok_or_else(wrong)?.as_bytes(), shared)?)
    }
}
