//! Running files: each pack's globals, `require`, and who required whom.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use mlua::{Function, Table, Value};
use orrery_content::{Diagnostic, Kind, Location, Name, Result, Source, Text};
use rustc_hash::FxHashMap;

use crate::Game;
use crate::binding::{Caller, Module, Outcome};
use crate::modules::{self, MODULES, random};
use crate::vm::adapter::Kept;
use crate::vm::{Account, AccountKind, Failure, errors};

/// Of files that require each other as they load. Luau's own limit on nested calls is not far beyond.
const MAX_REQUIRE_DEPTH: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Scripts {
    /// What each file returned, by label, in the order in which they finished loading.
    pub loaded: IndexMap<Text, Value>,
    /// The files that have required each file.
    pub requirers: BTreeMap<Text, BTreeSet<Text>>,
    /// Every file asked for since this was last cleared.
    pub visited: BTreeSet<Text>,
    loading: Vec<Text>,
    /// By file and name.
    pub kept: FxHashMap<(Text, String), Table>,
    /// The fields that `keep` has added to kept tables, while a save is being tried.
    pub filled: Option<Vec<(Table, Value)>>,
    pub packs: FxHashMap<Text, Rc<PackApi>>,
    pub guard: Option<crate::patching::Guard>,
}

/// A pack's own copy of the API.
pub(crate) struct PackApi {
    pub caller: Kept,
    pub globals: Table,
}

pub(crate) fn is_test_path(path: &str) -> bool {
    path.starts_with("tests/")
}

impl Game {
    /// What the file returns. It is run the first time that it is asked for.
    pub(crate) fn load(&self, source: &Rc<Source>) -> Result<Value> {
        let label = &source.label;
        {
            let mut scripts = self.scripts.borrow_mut();
            scripts.visited.insert(label.clone());
            if let Some(value) = scripts.loaded.get(label) {
                return Ok(value.clone());
            }
            if let Some(start) = scripts.loading.iter().position(|loading| loading == label) {
                let error =
                    format!("files need each other as they load: {} -> {label}", scripts.loading[start..].join(" -> "));
                return Err(
                    Diagnostic::error(error).help("move what they share to a third file, or require inside a function")
                );
            }
            if scripts.loading.len() > MAX_REQUIRE_DEPTH {
                let error = format!("files require each other over {MAX_REQUIRE_DEPTH} deep");
                return Err(Diagnostic::error(error).help("require the deepest ones first"));
            }
            scripts.loading.push(label.clone());
        }
        let value = self.run_file(source).and_then(|value| self.patch(source, &value).map(|()| value));
        let mut scripts = self.scripts.borrow_mut();
        scripts.loading.pop();
        value.inspect(|value| drop(scripts.loaded.insert(label.clone(), value.clone())))
    }

    /// The file that `require(path)` means in the file `from`.
    pub(crate) fn module_source(&self, pack: &str, from: Option<&Rc<Source>>, path: &str) -> Result<Rc<Source>> {
        let content = self.content();
        let path = [".lua", ".luau"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
        if path.starts_with("./") || path.starts_with("../") {
            let from = from.ok_or_else(|| Diagnostic::error("a relative path needs a calling file"))?;
            let leads_out = || {
                Diagnostic::error(format!("`{path}` leads out of the pack"))
                    .help("reach another pack's module with \"@pack/name\"")
            };
            content.script_at(&from.pack, &orrery_content::neighbour(from.path(), path).ok_or_else(leads_out)?)
        } else {
            let (pack, module) =
                path.strip_prefix('@').map_or(Some((pack, path)), |rest| rest.split_once('/')).unwrap_or(("", ""));
            if module.is_empty() || module.contains([':', '\\']) || module.contains("..") || module.starts_with('/') {
                let error = Diagnostic::error(format!("`{path}` is not a module's name"));
                return Err(
                    error.help("write \"ai/steer\" for lib/ai/steer.lua, \"./x\" for a neighbour, or \"@pack/name\"")
                );
            }
            content.source(Kind::Module, &Name::qualify(&module.replace('.', "/"), pack))
        }
    }

    pub(crate) fn require(&self, pack: &str, path: &str) -> Result<Value> {
        let (content, from) = (self.content(), self.calling_line().map(|location| location.source));
        let source = self.module_source(pack, from.as_ref(), path)?;
        if let Some(from) = from {
            // What a patch requires, the file that it patches does.
            let from = content.target_of(&from).ok().flatten().unwrap_or(from);
            self.scripts.borrow_mut().requirers.entry(source.label.clone()).or_default().insert(from.label.clone());
        }
        self.load(&source).map(|value| if value.is_nil() { Value::Boolean(true) } else { value })
    }

    pub(crate) fn keep(&self, name: &str, initial: Table) -> Outcome<Table> {
        let file = self.calling_line().map(|location| location.source.label.clone()).unwrap_or_default();
        let kept =
            self.scripts.borrow_mut().kept.entry((file, name.to_owned())).or_insert_with(|| initial.clone()).clone();
        initial.for_each(|key: Value, value: Value| {
            let is_missing = key.is_string() && kept.raw_get::<Value>(&key)?.is_nil();
            if !is_missing {
                return Ok(());
            }
            self.scripts.borrow_mut().filled.iter_mut().for_each(|filled| filled.push((kept.clone(), key.clone())));
            kept.raw_set(key, value)
        })?;
        Ok(kept)
    }

    /// The innermost line of a pack's script that is running.
    pub(crate) fn calling_line(&self) -> Option<Location> {
        let content = self.content();
        let at_level = |level| {
            self.vm.lua.inspect_stack(level, |frame| {
                let source = content.labelled(frame.source().source?.strip_prefix('=')?)?.ok()?;
                Some(Location { source, line: frame.current_line().map(|line| line as u32) })
            })
        };
        (0..).map_while(at_level).flatten().next()
    }

    pub(crate) fn stream_metatable(&self) -> mlua::Result<Table> {
        const METHODS: Module = Module::new("", "", &[random::METHODS]);
        if let Some(metatable) = self.stream_metatable.get() {
            return Ok(metatable.clone());
        }
        let methods = modules::install(
            &self.vm,
            &self.vm.lua.create_table()?,
            &[&METHODS],
            &self.api_of(&self.content().main().name)?.caller,
        )?;
        methods.set_readonly(true);
        let metatable = self.vm.falling_back_on(&methods)?;
        Ok(self.stream_metatable.get_or_init(|| metatable).clone())
    }

    pub(crate) fn run_file(&self, source: &Rc<Source>) -> Result<Value> {
        let function = self.function_of(source)?;
        self.run_as(source, || function.call(()))
    }

    pub(crate) fn function_of(&self, source: &Rc<Source>) -> Result<Function> {
        let globals = self.globals_for(source).map_err(errors::internal)?;
        let function = self.vm.load(source, &globals)?;
        self.note_chunk(source, &function);
        Ok(function)
    }

    /// Runs code of a file that is loading.
    pub(crate) fn run_as<T>(&self, source: &Rc<Source>, run: impl FnOnce() -> mlua::Result<T>) -> Result<T> {
        let fresh = || Account::new(self.pack_id(&source.pack), AccountKind::File);
        let account = self.mod_account(&source.pack).unwrap_or_else(fresh);
        let was_stopped = account.is_stopped();
        let result = self.vm.guarded(&account, run);
        let error = match (result, account.overrun().filter(|_| !was_stopped)) {
            (Ok(value), None) => return Ok(value),
            (Err(Failure::Error(error)), None) => self.vm.diagnose(&self.content(), &error),
            (Err(Failure::Stopped), None) => Diagnostic::error(errors::STOPPED),
            (_, Some(overrun)) => {
                if self.vm.is_running() && !account.is_mod() {
                    self.vm.stop_caller(overrun.clone());
                } else if !self.vm.is_running() {
                    // It is a file that cannot be loaded, as with any other error, and the mod's last good one plays on.
                    self.vm.forgive_mod(&source.pack);
                }
                errors::overran(&self.content(), &overrun, account.is_mod())
            }
        };
        Err(error.at(Location::new(source, None)))
    }

    pub(crate) fn globals_for(&self, source: &Source) -> mlua::Result<Table> {
        let api = self.api_of(&source.pack)?;
        if !(self.testing && is_test_path(source.path())) {
            return Ok(api.globals.clone());
        }
        self.test_globals(&api.globals, &api.caller)
    }

    fn api_of(&self, pack: &Text) -> mlua::Result<Rc<PackApi>> {
        if let Some(api) = self.scripts.borrow().packs.get(pack) {
            return Ok(api.clone());
        }
        let caller = self.vm.keep(Caller::new(self, pack.clone()));
        let globals = modules::install(&self.vm, &self.vm.base, MODULES, &caller)?;
        globals.set_readonly(true);
        let api = Rc::new(PackApi { caller, globals });
        self.scripts.borrow_mut().packs.insert(pack.clone(), api.clone());
        Ok(api)
    }
}
