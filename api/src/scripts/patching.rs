//! Running a script's patches over what it returned.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, LightUserData, Table, Value};
use orrery_content::{Diagnostic, FileKind, Location, Name, Result, Source};

use super::Scripts;
use super::definition::Definition;
use crate::report::with_more_help;
use crate::vm::{Slot, errors, heap, raw};

/// The types of property whose values belong to a pack.
const NAMED_TYPES: [&str; 5] = ["prefab", "scene", "material", "sound", "action"];

/// The functions of `patch_guard.luau`.
#[derive(Clone)]
pub(crate) struct PatchGuard {
    pub apply: Function,
    pub switch_all_on: Function,
}

impl PatchGuard {
    pub const TEXT: &str = include_str!("patch_guard.luau");

    /// Returns a list of the functions that the guard is given.
    fn make_helpers(Scripts { vm, packs, report, .. }: &Scripts) -> mlua::Result<Table> {
        // It holds the text and the traceback of the last error that a patch threw.
        let last = Rc::new(RefCell::new((String::new(), String::new())));
        let (weak_vm, noted) = (Rc::downgrade(vm), last.clone());
        let note = vm.lua.create_function(move |lua, thrown: Value| {
            let text =
                thrown.as_string().map_or_else(|| format!("{}: 0x", thrown.type_name()), |it| it.to_string_lossy());
            let traceback = lua.traceback(None, 1)?.to_string_lossy().replace("stack traceback:", "");
            // An error that another guard has thrown on keeps the traceback from where it began.
            let origin = weak_vm.upgrade().and_then(|vm| vm.rethrown.borrow().clone());
            noted.replace(origin.filter(|(known, _)| *known == text).unwrap_or((text, traceback)));
            Ok(thrown)
        })?;
        let (weak_vm, noted, packs, report) = (Rc::downgrade(vm), last.clone(), packs.clone(), report.clone());
        let blame = vm.lua.create_function(move |_, token: LightUserData| {
            let (text, traceback) = noted.take();
            let thrown = mlua::Error::RuntimeError(format!("{text}\nstack traceback:\n{traceback}"));
            let name = raw::pack_of_token(token).and_then(|pack| packs.names().get(pack.0).cloned());
            if let Some((vm, name)) = weak_vm.upgrade().filter(|_| !errors::is_stop(&thrown)).zip(name) {
                let help = format!("this patch of the mod `{name}` is switched off until the next good save");
                report.borrow_mut().script_error(with_more_help(vm.diagnose(&thrown), help));
            }
            Ok(())
        })?;
        let weak_vm = Rc::downgrade(vm);
        let rethrowing = vm.lua.create_function(move |_, ()| {
            if let Some(vm) = weak_vm.upgrade() {
                vm.rethrown.replace(Some(last.take()));
            }
            Ok(())
        })?;
        let named =
            [("setOwner", raw::owner_setter(&vm.lua)?), ("note", note), ("blame", blame), ("rethrowing", rethrowing)];
        let helpers = vm.lua.create_table_from(named)?;
        heap::name_built_ins(&vm.lua, "(guard)", &helpers).map(|()| helpers)
    }
}

impl Scripts {
    /// Returns the functions that the guard is given. They are made once, and a saved game knows them by name.
    pub fn guard_helpers(&self) -> mlua::Result<&Table> {
        match self.guard_helpers.get() {
            Some(helpers) => Ok(helpers),
            None => PatchGuard::make_helpers(self).map(|helpers| self.guard_helpers.get_or_init(|| helpers)),
        }
    }

    fn guard(&self) -> mlua::Result<PatchGuard> {
        if let Some(guard) = &self.files.borrow().guard {
            return Ok(guard.clone());
        }
        let (apply, switch_all_on) = self.vm.run_own(errors::GUARD_CHUNK, PatchGuard::TEXT, self.guard_helpers()?)?;
        Ok(self.files.borrow_mut().guard.insert(PatchGuard { apply, switch_all_on }).clone())
    }

    /// Switches on again the patches that have failed. Call it after a good save.
    pub fn switch_patches_on(&self) -> Result<()> {
        let Some(guard) = self.files.borrow().guard.clone() else { return Ok(()) };
        // It runs under the limits, since a forged saved game could put any function there.
        let main = Source::new(&self.packs.content().main().name, "pack.toml", String::new());
        self.run_as(&main, || guard.switch_all_on.call(()))
    }

    /// Runs a patch's file, and returns the function that makes its changes.
    pub fn change_in(&self, patch: &Rc<Source>) -> Result<Function> {
        match self.run_file(patch)? {
            Value::Function(change) => Ok(change),
            other => {
                let error = format!("a patch must return a function, but this returns {}", Slot::of(&other).phrase());
                let help = "write return function(Thing) ... end, and change Thing in it";
                Err(Diagnostic::error(error).at(Location::new(patch, patch.last_line())).help(help))
            }
        }
    }

    /// Runs a file's patches in load order. Each is given `value` to change in place.
    pub fn patch(&self, source: &Rc<Source>, value: &Value) -> Result<()> {
        let content = self.packs.content();
        let patches = content.patches_of(source)?;
        let is_behaviour = matches!(FileKind::of(&source.pack, source.path()), Some((FileKind::Behaviour, _)));
        // Checked after each, so that a mistake is told in the file that made it.
        let check = |author: &Rc<Source>| {
            let Some(class) = value.as_table().filter(|_| is_behaviour && !patches.is_empty()) else { return Ok(()) };
            Definition::read(&content, author, value).map(|_| qualify_defaults(class, &author.pack))
        };
        check(source)?;
        for patch in &patches {
            self.files.borrow_mut().visited.insert(patch.label.clone());
            let change = &self.change_in(patch)?;
            match self.vm.mod_account(&patch.pack) {
                Some(account) => {
                    let apply = self.guard().map_err(errors::internal)?.apply;
                    self.run_as(patch, || {
                        apply.call::<()>((raw::pack_token(&self.vm.lua, account.pack)?, change, value))
                    })?;
                }
                None => self.run_as(patch, || change.call::<()>(value))?,
            }
            check(patch)?;
        }
        Ok(())
    }
}

/// Puts the name of `pack` before each bare default, since the finished table would not tell which pack wrote it.
fn qualify_defaults(class: &Table, pack: &str) {
    let Ok(properties) = class.raw_get::<Table>("properties") else { return };
    for (_, declaration) in properties.pairs::<Value, Value>().flatten() {
        let Value::Table(declaration) = declaration else { continue };
        if let (Ok(kind), Ok(default)) =
            (declaration.raw_get::<String>("type"), declaration.raw_get::<String>("default"))
            && NAMED_TYPES.contains(&kind.as_str())
        {
            // A frozen declaration keeps its bare name.
            declaration.raw_set("default", Name::qualify(&default, pack).to_string()).ok();
        }
    }
}
