//! Running a pack's files: their globals, `require`, patches, `script.keep`, and what a behaviour's file declares.
//!
//! It is handed the script API, and may use `glue` and the modules below that.

pub(crate) mod definition;
pub(crate) mod hooks;
mod patching;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use mlua::{Function, Table, Value};
use orrery_content::{Diagnostic, FileKind, Location, Name, Result, Source, Text};
use rustc_hash::FxHashMap;

use self::definition::Definition;
use self::hooks::{Hooks, NoHooks};
pub(crate) use self::patching::PatchGuard;
use crate::glue::{BindingResult, KeptCaller, frozen_value_of};
use crate::host::Console;
use crate::packs::Packs;
use crate::report::Report;
use crate::vm::{Account, AccountKind, CallFailure, Vm, errors};

/// How deeply files may require each other as they load. Luau's own limit on nested calls is not far beyond.
const MAX_REQUIRE_DEPTH: usize = 64;

/// What the files that have been run have left behind. It is a part of a game's state.
#[derive(Clone, Default)]
pub(crate) struct LoadedFiles {
    /// What each file returned, by label, in the order in which they finished loading.
    pub loaded: IndexMap<Text, Value>,
    /// The files that have required each file.
    pub requirers: BTreeMap<Text, BTreeSet<Text>>,
    /// The name by which each module was required when it was first run, by label.
    pub names: BTreeMap<Text, Text>,
    /// The labels of all the files that have been asked for since this was last cleared.
    pub visited: BTreeSet<Text>,
    pub loading: Vec<Text>,
    /// The tables of `script.keep`, by file and name.
    pub kept: BTreeMap<(Text, String), Table>,
    /// The guard is loaded when a mod first patches a script.
    pub guard: Option<PatchGuard>,
    /// The fields that `keep` has added to kept tables, while a save is being tried.
    pub filled: Option<Vec<(Table, Value)>>,
}

/// A pack's own copy of the API.
pub(crate) struct PackApi {
    pub caller: KeptCaller,
    pub globals: Table,
}

/// Makes the copy of the API for the pack of that name.
pub(crate) type ApiMaker = Box<dyn Fn(&Text) -> mlua::Result<PackApi>>;

/// Runs scripts' files, each once, with their patches.
pub(crate) struct Scripts {
    pub vm: Rc<Vm>,
    pub packs: Rc<Packs>,
    console: Rc<dyn Console>,
    report: Rc<RefCell<Report>>,
    files: Rc<RefCell<LoadedFiles>>,
    make_api: ApiMaker,
    apis: RefCell<FxHashMap<Text, Rc<PackApi>>>,
    hooks: RefCell<Rc<dyn Hooks>>,
    guard_helpers: OnceCell<Table>,
}

impl Scripts {
    pub fn new(
        vm: Rc<Vm>,
        packs: Rc<Packs>,
        console: Rc<dyn Console>,
        report: Rc<RefCell<Report>>,
        files: Rc<RefCell<LoadedFiles>>,
        make_api: ApiMaker,
    ) -> Self {
        let (apis, guard_helpers) = Default::default();
        Self { vm, packs, console, report, files, make_api, apis, hooks: RefCell::new(Rc::new(NoHooks)), guard_helpers }
    }

    pub fn hooks(&self) -> Rc<dyn Hooks> {
        self.hooks.borrow().clone()
    }

    /// Attaches a tool to the game. Call it before any file is run.
    pub fn set_hooks(&self, hooks: Rc<dyn Hooks>) {
        self.hooks.replace(hooks);
    }

    /// Returns a pack's own copy of the API, which is made when it is first asked for.
    pub fn api_of(&self, pack: &Text) -> mlua::Result<Rc<PackApi>> {
        if let Some(api) = self.apis.borrow().get(pack) {
            return Ok(api.clone());
        }
        let api = Rc::new((self.make_api)(pack)?);
        self.apis.borrow_mut().insert(pack.clone(), api.clone());
        Ok(api)
    }

    /// Returns the copies of the API that have been made so far.
    pub fn apis(&self) -> Vec<Rc<PackApi>> {
        self.apis.borrow().values().cloned().collect()
    }

    /// Returns the globals that a file finds, behind those that it sets itself.
    pub fn globals_for(&self, source: &Source) -> mlua::Result<Table> {
        let globals = self.hooks().globals_for(source, &*self.api_of(&source.pack)?)?;
        if source.path().strip_prefix("lib/").is_some_and(|rest| rest.contains('/')) && source.line_with("os").is_some()
        {
            self.with_os(&globals)
        } else {
            Ok(globals)
        }
    }

    /// Returns a copy of `globals` with an `os` that tells the game's time. Libraries reach for one as they load.
    fn with_os(&self, globals: &Table) -> mlua::Result<Table> {
        let time: Function = globals.raw_get::<Table>("application")?.raw_get("getTotalFrameTime")?;
        let (copy, os) =
            (self.vm.copy_of(globals)?, self.vm.lua.create_table_from([("clock", &time), ("time", &time)])?);
        copy.raw_set("os", &os)?;
        [&os, &copy].iter().for_each(|table| table.set_readonly(true));
        Ok(copy)
    }

    /// Reads what a behaviour's file declares, from the `value` that it returned, and logs any warnings about it.
    pub fn define(&self, source: &Rc<Source>, value: &Value) -> Result<Definition> {
        let definition = Definition::read(&self.packs.content(), source, value)?;
        definition.warnings().iter().for_each(|warning| self.console.log(warning));
        Ok(definition)
    }

    /// Returns what the file returns. It is run the first time that it is asked for.
    pub fn load(&self, source: &Rc<Source>) -> Result<Value> {
        let label = &source.label;
        {
            let mut files = self.files.borrow_mut();
            files.visited.insert(label.clone());
            if let Some(value) = files.loaded.get(label) {
                return Ok(value.clone());
            }
            if let Some(start) = files.loading.iter().position(|loading| loading == label) {
                let error =
                    format!("files need each other as they load: {} -> {label}", files.loading[start..].join(" -> "));
                return Err(
                    Diagnostic::error(error).help("move what they share to a third file, or require inside a function")
                );
            }
            if files.loading.len() > MAX_REQUIRE_DEPTH {
                let error = format!("files require each other over {MAX_REQUIRE_DEPTH} deep");
                return Err(Diagnostic::error(error).help("require the deepest ones first"));
            }
            files.loading.push(label.clone());
        }
        let value = match FileKind::of(&source.pack, source.path()) {
            Some((FileKind::Data, name)) => self.read_data(&name),
            _ => self.run_file(source).and_then(|value| self.patch(source, &value).map(|()| value)),
        };
        let mut files = self.files.borrow_mut();
        files.loading.pop();
        value.inspect(|value| drop(files.loaded.insert(label.clone(), value.clone())))
    }

    /// Returns the file that `require(path)` means in the file `from`.
    pub fn module_source(&self, pack: &str, from: Option<&Rc<Source>>, path: &str) -> Result<Rc<Source>> {
        let content = self.packs.content();
        let path = [".lua", ".luau"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
        if path.starts_with("./") || path.starts_with("../") {
            let from = from.ok_or_else(|| Diagnostic::error("a relative path needs a calling file"))?;
            let leads_out = || {
                Diagnostic::error(format!("`{path}` leads out of the pack"))
                    .help("reach another pack's module with \"@pack/name\"")
            };
            content.script_at(&from.pack, &orrery_content::resolve_relative(from.path(), path).ok_or_else(leads_out)?)
        } else {
            let (pack, module) =
                path.strip_prefix('@').map_or(Some((pack, path)), |rest| rest.split_once('/')).unwrap_or(("", ""));
            if module.is_empty() || module.contains([':', '\\']) || module.contains("..") || module.starts_with('/') {
                let error = Diagnostic::error(format!("`{path}` is not a module's name"));
                return Err(
                    error.help("write \"ai/steer\" for lib/ai/steer.lua, \"./x\" for a neighbour, or \"@pack/name\"")
                );
            }
            content.script_at(pack, &format!("lib/{}", module.replace('.', "/")))
        }
    }

    fn read_data(&self, name: &Name) -> Result<Value> {
        let (tree, _) = self.vm.untimed(|| self.packs.content().data(name));
        let (tree, pack) = (tree?, self.packs.id_of(name.pack()));
        self.vm.charged_to(pack, || frozen_value_of(&self.vm.lua, &tree)).map_err(errors::internal)
    }

    pub fn require(&self, pack: &str, path: &str) -> Result<Value> {
        let from = self.vm.calling_line().map(|location| location.source);
        let source = self.module_source(pack, from.as_ref(), path)?;
        self.files.borrow_mut().names.entry(source.label.clone()).or_insert_with(|| path.into());
        let value = self.load_for(from, &source)?;
        Ok(if value.is_nil() { Value::Boolean(true) } else { value })
    }

    pub fn data(&self, name: &Name) -> Result<Value> {
        let source = self.packs.content().source(FileKind::Data, name)?;
        self.load_for(self.vm.calling_line().map(|location| location.source), &source)
    }

    /// Loads a file for another, which a save of it then runs again.
    fn load_for(&self, from: Option<Rc<Source>>, source: &Rc<Source>) -> Result<Value> {
        if let Some(from) = from {
            // What a patch requires, the file that it patches does.
            let from = self.packs.content().target_of(&from).ok().flatten().unwrap_or(from);
            self.files.borrow_mut().requirers.entry(source.label.clone()).or_default().insert(from.label.clone());
        }
        self.load(source)
    }

    pub fn keep(&self, name: &str, initial: Table) -> BindingResult<Table> {
        let file = self.vm.calling_line().map(|location| location.source.label.clone()).unwrap_or_default();
        let kept =
            self.files.borrow_mut().kept.entry((file, name.to_owned())).or_insert_with(|| initial.clone()).clone();
        initial.for_each(|key: Value, value: Value| {
            let is_missing = key.is_string() && kept.raw_get::<Value>(&key)?.is_nil();
            if !is_missing {
                return Ok(());
            }
            if let Some(filled) = &mut self.files.borrow_mut().filled {
                filled.push((kept.clone(), key.clone()));
            }
            kept.raw_set(key, value)
        })?;
        Ok(kept)
    }

    pub fn run_file(&self, source: &Rc<Source>) -> Result<Value> {
        let function = self.function_of(source)?;
        let name = self.module_name(source);
        self.run_as(source, || name.map_or_else(|| function.call(()), |name| function.call(&*name)))
    }

    /// Returns what a file gets in `...`. A module that is run before anything has required it, as by `check`, gets the
    /// name by which a library's own manual would have it required.
    fn module_name(&self, source: &Source) -> Option<Text> {
        let usual = || {
            let stem = source.path().strip_prefix("lib/")?.rsplit_once('.')?.0;
            Some(stem.strip_suffix("/init").unwrap_or(stem).replace('/', ".").into())
        };
        self.files.borrow().names.get(&source.label).cloned().or_else(usual)
    }

    pub fn function_of(&self, source: &Rc<Source>) -> Result<Function> {
        let globals = self.globals_for(source).map_err(errors::internal)?;
        let function = self.vm.load(source, &globals)?;
        self.hooks().on_compiled(source, &function);
        Ok(function)
    }

    /// Runs code of a file that is loading.
    pub fn run_as<T>(&self, source: &Rc<Source>, run: impl FnOnce() -> mlua::Result<T>) -> Result<T> {
        let fresh = || Account::new(self.packs.id_of(&source.pack), AccountKind::File);
        let account = self.vm.mod_account(&source.pack).unwrap_or_else(fresh);
        let was_stopped = account.is_stopped();
        let result = self.vm.guarded(&account, run);
        let error = match (result, account.overrun().filter(|_| !was_stopped)) {
            (Ok(value), None) => return Ok(value),
            (Err(CallFailure::Error(error)), None) => self.vm.diagnose(&error),
            (Err(CallFailure::Stopped), None) => Diagnostic::error(errors::STOPPED),
            (_, Some(overrun)) => {
                if self.vm.is_running() && !account.is_mod() {
                    self.vm.stop_caller(overrun.clone());
                } else if !self.vm.is_running() {
                    // It is a file that cannot be loaded, as with any other error, and the mod's last good one plays on.
                    self.vm.reset_mod(&source.pack);
                }
                errors::overran(&self.packs.content(), &overrun, account.is_mod())
            }
        };
        Err(error.at(Location::new(source, None)))
    }
}
