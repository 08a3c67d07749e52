//! Running a script's patches over what it returned.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, Table, Value};
use orrery_content::{Diagnostic, Kind, Location, Name, Result, Source};

use crate::Game;
use crate::binding::Slot;
use crate::blame::with_more_help;
use crate::definition::Definition;
use crate::vm::{adapter, errors};

/// The types of property whose values belong to a pack.
const NAMED_TYPES: [&str; 5] = ["prefab", "scene", "material", "sound", "action"];

/// The functions of `patch_guard.luau`.
#[derive(Clone)]
pub(crate) struct Guard {
    apply: Function,
    /// Call it after a good save.
    pub switch_all_on: Function,
}

impl Game {
    fn guard(&self) -> mlua::Result<Guard> {
        if let Some(guard) = &self.scripts.borrow().guard {
            return Ok(guard.clone());
        }
        let (lua, last) = (&self.vm.lua, Rc::new(RefCell::new((String::new(), String::new()))));
        let (this, noted) = (self.this.clone(), last.clone());
        let note = lua.create_function(move |lua, thrown: Value| {
            let text =
                thrown.as_string().map_or_else(|| format!("{}: 0x", thrown.type_name()), |it| it.to_string_lossy());
            let traceback = lua.traceback(None, 1)?.to_string_lossy().replace("stack traceback:", "");
            // An error that another guard has thrown on keeps the traceback from where it began.
            let origin = this.upgrade().and_then(|game| game.vm.rethrown.borrow().clone());
            noted.replace(origin.filter(|(known, _)| *known == text).unwrap_or((text, traceback)));
            Ok(thrown)
        })?;
        let (this, noted) = (self.this.clone(), last.clone());
        let blame = lua.create_function(move |_, pack: usize| {
            let (text, traceback) = noted.take();
            let thrown = mlua::Error::RuntimeError(format!("{text}\nstack traceback:\n{traceback}"));
            if let Some(game) = this.upgrade().filter(|_| !errors::is_stop(&thrown)) {
                let name = game.pack_name(crate::vm::PackId(pack));
                let help = format!("this patch of the mod `{name}` is switched off until the next good save");
                game.report.borrow_mut().script_error(with_more_help(game.vm.diagnose(&game.content(), &thrown), help));
            }
            Ok(())
        })?;
        let this = self.this.clone();
        let rethrowing = lua.create_function(move |_, ()| {
            Ok(this.upgrade().map(|game| drop(game.vm.rethrown.replace(Some(last.take())))).is_some())
        })?;
        let helpers = (adapter::owner_setter(lua)?, note, blame, rethrowing);
        let (apply, switch_all_on) =
            self.vm.run_own(errors::GUARD_CHUNK, include_str!("vm/patch_guard.luau"), helpers)?;
        Ok(self.scripts.borrow_mut().guard.insert(Guard { apply, switch_all_on }).clone())
    }

    /// Each patch, in load order, is given `value` to change in place.
    pub(crate) fn patch(&self, source: &Rc<Source>, value: &Value) -> Result<()> {
        let content = self.content();
        let patches = content.patches_of(source)?;
        let is_behaviour = matches!(Kind::of(&source.pack, source.path()), Some((Kind::Behaviour, _)));
        // Checked after each, so that a mistake is told in the file that made it.
        let check = |author: &Rc<Source>| {
            let Some(class) = value.as_table().filter(|_| is_behaviour && !patches.is_empty()) else { return Ok(()) };
            Definition::read(&content, author, value).map(|_| qualify_defaults(class, &author.pack))
        };
        check(source)?;
        for patch in &patches {
            self.scripts.borrow_mut().visited.insert(patch.label.clone());
            let returned = self.run_file(patch)?;
            let Value::Function(change) = &returned else {
                let error = Diagnostic::error(format!(
                    "a patch must return a function, but this returns {}",
                    Slot::of(&returned).phrase()
                ));
                let help = "write return function(Thing) ... end, and change Thing in it";
                return Err(error.at(Location::new(patch, patch.last_line())).help(help));
            };
            match self.mod_account(&patch.pack) {
                Some(account) => {
                    let apply = self.guard().map_err(errors::internal)?.apply;
                    self.run_as(patch, || apply.call::<()>((account.pack.0, change, value)))?;
                }
                None => self.run_as(patch, || change.call::<()>(value))?,
            }
            check(patch)?;
        }
        Ok(())
    }
}

/// A bare default belongs to the pack that wrote it, which the finished table would not tell.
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
