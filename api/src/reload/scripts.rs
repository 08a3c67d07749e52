//! Reloading scripts: the saved files are run again, and then all that require them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use mlua::Value;
use orrery_content::{Diagnostic, Kind, Location, Result, Severity, Source, Text};

use super::Aftermath;
use crate::Game;
use crate::behaviours::{Behaviour, Definition};
use crate::scripts::is_test_path;
use crate::vm::{self, errors};

impl Game {
    pub(super) fn try_scripts(&self, batch: &[Rc<Source>], aftermath: &mut Aftermath) -> Result<()> {
        let mut candidate = (*self.content()).clone();
        for source in batch {
            vm::compile(source)?;
            candidate.replace(source.clone())?;
        }
        let outdated = self.with_requirers(batch);
        let content_before = self.content.replace(Rc::new(candidate));
        let (loaded_before, requirers_before) = {
            let mut scripts = self.scripts.borrow_mut();
            let before = (scripts.loaded.clone(), scripts.requirers.clone());
            scripts.loaded.retain(|label, _| !outdated.contains(label));
            scripts.requirers.values_mut().for_each(|requirers| requirers.retain(|label| !outdated.contains(label)));
            before
        };
        match self.rerun(batch, &outdated, &loaded_before) {
            Ok(definitions) => {
                for (behaviour, definition) in definitions {
                    behaviour.redefine(definition).map_err(errors::internal)?;
                }
                self.behaviours.borrow_mut().rank();
                aftermath.rerun.extend(outdated);
                Ok(())
            }
            Err(error) => {
                self.content.replace(content_before);
                let mut scripts = self.scripts.borrow_mut();
                (scripts.loaded, scripts.requirers) = (loaded_before, requirers_before);
                Err(error)
            }
        }
    }

    /// Names the waiting tasks whose bodies are from files that were just run again.
    pub(super) fn note_old_tasks(&self, rerun: &BTreeSet<Text>) {
        let mut bodies = BTreeMap::new();
        for task in self.schedule.borrow().waiting_tasks() {
            if let Some((location, name)) =
                task.body.clone().filter(|(location, _)| rerun.contains(&location.source.label))
            {
                let key = (location.to_string(), task.owner.behaviour.name.clone());
                bodies.entry(key).or_insert((location, name, 0)).2 += 1;
            }
        }
        for ((_, behaviour), (location, name, count)) in bodies {
            let name = name.map(|name| format!(" (`{name}`)")).unwrap_or_default();
            let tasks = if count == 1 { "a waiting task".to_owned() } else { format!("{count} waiting tasks") };
            let note =
                Diagnostic::new(Severity::Note, format!("{tasks} of `{behaviour}`{name} will finish in the old code"));
            self.note(note.at(location).help("calls through `self` reach the new code, and so does a timer"));
        }
    }

    /// The saved files, and all that require them at any remove. A running test is not run again.
    fn with_requirers(&self, batch: &[Rc<Source>]) -> BTreeSet<Text> {
        let scripts = self.scripts.borrow();
        let mut pending: Vec<_> = batch.iter().map(|source| source.label.clone()).collect();
        let mut found = BTreeSet::new();
        while let Some(label) = pending.pop() {
            let is_test =
                label.split_once('/').is_some_and(|(_, path)| is_test_path(path) && crate::testing::is_test_file(path));
            if !is_test && found.insert(label.clone()) {
                pending.extend(scripts.requirers.get(&label).into_iter().flatten().cloned());
            }
        }
        found
    }

    /// Returns the new definitions of the behaviours in use, which have yet to take them up.
    fn rerun(
        &self,
        batch: &[Rc<Source>],
        outdated: &BTreeSet<Text>,
        loaded_before: &IndexMap<Text, Value>,
    ) -> Result<Vec<(Rc<Behaviour>, Definition)>> {
        let content = self.content();
        let in_use = self.ranked_behaviours();
        let saved = batch.iter().map(|source| &source.label);
        for label in saved.chain(loaded_before.keys()).filter(|label| outdated.contains(*label)) {
            let Some(source) = content.labelled(label).transpose()? else { continue };
            let value = self.load(&source)?;
            // A file among the behaviours that others require may be a mere helper of theirs.
            let is_required = self.scripts.borrow().requirers.contains_key(label);
            if matches!(Kind::of(&source.pack, source.path()), Some((Kind::Behaviour, _))) && !is_required {
                Definition::read(&source, &value)?;
            }
            if value.is_nil() && loaded_before.get(label).is_some_and(|before| !before.is_nil()) {
                let error =
                    Diagnostic::error("the file now returns nothing").help("end it with `return` and what it offers");
                return Err(error.at(Location::new(&source, source.last_line())));
            }
        }
        let changed = in_use.iter().filter(|behaviour| outdated.contains(&behaviour.definition().source.label));
        changed
            .map(|behaviour| {
                let source = content.source(Kind::Behaviour, &behaviour.name)?;
                Ok((behaviour.clone(), Definition::read(&source, &self.load(&source)?)?))
            })
            .collect()
    }
}
