//! Running a script's patches over what it returned.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, Table, Value};
use orrery_content::{Diagnostic, FileKind, Location, Name, Result, Source};

use super::Scripts;
use super::definition::Definition;
use crate::packs::PackId;
use crate::report::with_more_help;
use crate::vm::{Slot, errors, raw};

/// The types of property whose values belong to a pack.
const NAMED_TYPES: [&str; 5] = ["prefab", "scene", "material", "sound", "action"];

/// The functions of `patch_guard.luau`.
pub(super) struct PatchGuard {
    apply: Function,
    switch_all_on: Function,
}

impl PatchGuard {
    fn load(Scripts { vm, packs, report, .. }: &Scripts) -> mlua::Result<Self> {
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
        let blame = vm.lua.create_function(move |_, pack: usize| {
            let (text, traceback) = noted.take();
            let thrown = mlua::Error::RuntimeError(format!("{text}\nstack traceback:\n{traceback}"));
            if let Some(vm) = weak_vm.upgrade().filter(|_| !errors::is_stop(&thrown)) {
                let name = packs.name_of(PackId(pack));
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
        let helpers = (raw::owner_setter(&vm.lua)?, note, blame, rethrowing);
        let (apply, switch_all_on) = vm.run_own(errors::GUARD_CHUNK, include_str!("patch_guard.luau"), helpers)?;
        Ok(Self { apply, switch_all_on })
    }
}

impl Scripts {
    fn guard(&self) -> mlua::Result<&PatchGuard> {
        match self.guard.get() {
            Some(guard) => Ok(guard),
            None => PatchGuard::load(self).map(|guard| self.guard.get_or_init(|| guard)),
        }
    }

    /// Switches on again the patches that have failed. Call it after a good save.
    pub fn switch_patches_on(&self) -> Result<()> {
        self.guard.get().map_or(Ok(()), |guard| guard.switch_all_on.call(())).map_err(errors::internal)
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
                    let apply = &self.guard().map_err(errors::internal)?.apply;
                    self.run_as(patch, || apply.call::<()>((account.pack.0, change, value)))?;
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
