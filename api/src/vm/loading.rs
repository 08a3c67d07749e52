//! Turning source text into functions, each with the globals that it may see.

use std::rc::Rc;

use mlua::{Function, Table, Value};
use orrery_content::{Diagnostic, Result, Source};

use super::{Detail, Execution, LOADED_TEXT, Vm, compile, errors, raw};

impl Vm {
    /// Compiles a file to a function, with globals of its own in front of `shared`.
    pub fn load(&self, source: &Rc<Source>, shared: &Table) -> Result<Function, Diagnostic> {
        let bytecode = self.untimed(|| compile::compile(source, self.detail)).0?;
        let load = || {
            let environment = self.environment_over(shared)?;
            if source.line_with("_G").is_some() {
                expose(&environment)?;
            }
            raw::load(&self.lua, &source.label, &bytecode, &environment, self.is_native())
        };
        load().map_err(errors::internal)
    }

    /// Compiles source text for a pack. It gets the globals of the pack's innermost running function, or else new ones
    /// in front of `shared`. Never another pack's: a mod may have handed `loadstring` to the game, as a callback.
    pub fn load_text(&self, pack: &str, text: &[u8], shared: &Table) -> mlua::Result<Result<Function, String>> {
        let own = format!("={pack}/");
        let at_level = |level| {
            self.lua.inspect_stack(level, |frame| {
                let chunk = frame.source().source.filter(|chunk| chunk.starts_with(&own))?.into_owned();
                Some((chunk, frame.function().environment()?))
            })
        };
        let (chunk, environment) = match (0..).map_while(at_level).flatten().next() {
            Some(found) => found,
            None => (own, self.environment_over(shared)?),
        };
        // The name starts as the file's, by which the limits know whose code it is.
        let label = format!("{}{LOADED_TEXT}", chunk[1..].trim_end_matches(LOADED_TEXT));
        let bytecode = match compile::text(text) {
            Ok(bytecode) => bytecode,
            Err(problem) => return Ok(Err(format!("{label}{problem}"))),
        };
        if !environment.is_readonly() {
            expose(&environment)?;
        }
        // Machine code would take memory that no limit counts.
        raw::load(&self.lua, &label, &bytecode, &environment, false).map(Ok)
    }

    /// Compiles a file to a function whose globals are `globals` themselves.
    pub fn load_in(&self, source: &Rc<Source>, globals: &Table) -> Result<Function, Diagnostic> {
        raw::load(&self.lua, &source.label, &compile::compile(source, Detail::default())?, globals, false)
            .map_err(errors::internal)
    }

    /// Runs one of the runtime's own Lua files, under a chunk name that starts with [`errors::OWN_CHUNK`].
    pub fn run_own<T: mlua::FromLuaMulti>(
        &self,
        chunk: &str,
        text: &'static str,
        arguments: impl mlua::IntoLuaMulti,
    ) -> mlua::Result<T> {
        self.load_own(chunk, text)?.call(arguments)
    }

    /// Compiles one of the runtime's own Lua files to a function.
    pub fn load_own(&self, chunk: &str, text: &'static str) -> mlua::Result<Function> {
        raw::load(&self.lua, chunk, &compile::own(text)?, &self.environment_over(&self.base)?, self.is_native())
    }

    /// Has the files that are loaded from now on look up the API's functions at each use, which is slower.
    pub fn allow_api_changes(&self) {
        self.may_api_change.set(true);
    }

    fn is_native(&self) -> bool {
        self.execution == Execution::Native
    }

    fn environment_over(&self, shared: &Table) -> mlua::Result<Table> {
        let environment = self.lua.create_table()?;
        environment.set_metatable(Some(self.falling_back_on(shared)?))?;
        environment.set_safeenv(!self.may_api_change.get());
        Ok(environment)
    }
}

/// Makes a file's globals reachable as `_G`. Luau must then look each one up as it is used, which is slower.
fn expose(environment: &Table) -> mlua::Result<()> {
    environment.set_safeenv(false);
    if environment.raw_get::<Value>("_G")?.is_nil() { environment.raw_set("_G", environment) } else { Ok(()) }
}
