//! Running a script's patches over what it returned.

use std::rc::Rc;

use mlua::{Table, Value};
use orrery_content::{Diagnostic, Kind, Location, Name, Result, Source};

use crate::Game;
use crate::binding::Slot;
use crate::definition::Definition;

/// The types of property whose values belong to a pack.
const NAMED_TYPES: [&str; 5] = ["prefab", "scene", "material", "sound", "action"];

impl Game {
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
            self.run_as(patch, || change.call::<()>(value))?;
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
