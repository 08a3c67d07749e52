//! Reloading scripts: the saved files are run again, and then all that require them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use mlua::{Function, Value};
use orrery_content as content;
use orrery_content::{Content, Diagnostic, FileKind, Location, Result, Severity, Source, Text, suggest};

use super::{FollowUp, Reloader};
use crate::play::behaviours::Behaviour;
use crate::scripts::definition::{Definition, line_of};
use crate::vm::{self, errors, raw};

/// How things stood before a batch of scripts was tried.
struct Checkpoint {
    content: Rc<Content>,
    loaded: IndexMap<Text, Value>,
    requirers: BTreeMap<Text, BTreeSet<Text>>,
    kept: BTreeSet<(Text, String)>,
    objects_created: u64,
}

impl Reloader {
    /// Runs a batch of saved scripts, and keeps them all or none. The scripts see the `data` that was saved with them,
    /// which may declare what they use; it is judged afterwards.
    pub(super) fn try_scripts(
        &self,
        batch: &[Rc<Source>],
        data: &[Rc<Source>],
        follow_up: &mut FollowUp,
    ) -> Result<()> {
        let mut candidate = (*self.play.packs.content()).clone();
        for source in batch {
            if source.is_script() {
                vm::check_syntax(source)?;
            }
            candidate.replace(source.clone())?;
        }
        let mut with_data = candidate.clone();
        data.iter().for_each(|source| drop(with_data.replace(source.clone())));
        // A saved patch runs the file that it patches again.
        let files = batch
            .iter()
            .map(|source| if source.is_patch() { candidate.target_of(source) } else { Ok(Some(source.clone())) });
        let batch = &files.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
        let outdated = self.with_requirers(batch);
        let before = self.set_aside(&outdated, with_data);
        let definitions = self.rerun(batch, &outdated, &before).and_then(|definitions| {
            definitions
                .iter()
                .try_for_each(|(behaviour, definition)| self.check_default_names(behaviour, definition, data))?;
            Ok(definitions)
        });
        let filled = self.play.state.files.borrow_mut().filled.take().unwrap_or_default();
        let old_values: Vec<_> =
            outdated.iter().filter_map(|label| Some((label, before.loaded.get(label)?.clone()))).collect();
        for (behaviour, definition) in definitions.inspect_err(|_| self.roll_back(before, filled))? {
            behaviour.redefine(definition).map_err(errors::internal)?;
        }
        self.update_classes(old_values).map_err(errors::internal)?;
        for source in outdated.iter().filter_map(|label| candidate.source_by_label(label)?.ok()) {
            self.play.vm.collect_after_replacing(&source);
        }
        self.play.packs.replace(Rc::new(candidate));
        self.play.state.behaviours.sort();
        follow_up.rerun.extend(outdated);
        Ok(())
    }

    /// Gives the living instances of the files' classes, and whatever holds the files' functions, the new versions.
    fn update_classes(&self, old_values: Vec<(&Text, Value)>) -> mlua::Result<()> {
        let with_new =
            |(label, old): (&Text, Value)| Some((old, self.play.state.files.borrow().loaded.get(label)?.clone()));
        let (olds, news): (Vec<_>, Vec<_>) = old_values.into_iter().filter_map(with_new).unzip();
        let upvalues = raw::upvalue_reader(&self.play.vm.lua)?;
        let pair_up: Function = self.play.vm.run_own("[orrery] classes", include_str!("classes.luau"), upvalues)?;
        raw::replace_everywhere(&self.play.vm.lua, &pair_up.call((olds, news))?)
    }

    /// Forgets the outdated files, so that they are run again from `content`.
    fn set_aside(&self, outdated: &BTreeSet<Text>, content: Content) -> Checkpoint {
        let mut files = self.play.state.files.borrow_mut();
        let before = Checkpoint {
            content: self.play.packs.replace(Rc::new(content)),
            loaded: files.loaded.clone(),
            requirers: files.requirers.clone(),
            kept: files.kept.keys().cloned().collect(),
            objects_created: self.play.state.world.borrow().objects.created(),
        };
        files.filled = Some(Vec::new());
        files.loaded.retain(|label, _| !outdated.contains(label));
        files.requirers.values_mut().for_each(|requirers| requirers.retain(|label| !outdated.contains(label)));
        before
    }

    /// Takes back what a bad save did as it loaded, as far as the runtime knows of it.
    fn roll_back(&self, before: Checkpoint, filled: Vec<(mlua::Table, Value)>) {
        self.play.packs.replace(before.content);
        let spawned = self.play.state.world.borrow().objects.created_after(before.objects_created);
        spawned.into_iter().for_each(|object| self.play.spawner.destroy(object));
        filled.into_iter().for_each(|(table, key)| drop(table.raw_set(key, Value::Nil)));
        let mut files = self.play.state.files.borrow_mut();
        (files.loaded, files.requirers) = (before.loaded, before.requirers);
        files.kept.retain(|key, _| before.kept.contains(key));
    }

    /// Checks that each new default that names an object names one that exists. A new default that names no object
    /// would break every instance that takes it, and every later spawn.
    fn check_default_names(&self, behaviour: &Behaviour, new: &Definition, data: &[Rc<Source>]) -> Result<()> {
        let old = behaviour.definition();
        for property in &new.schema.properties {
            let is_new = old.schema.get(&property.name).is_none_or(|old| old.default != property.default);
            let is_taken =
                || behaviour.instances().iter().any(|it| it.filled_from.borrow().1.get(&property.name).is_none());
            let Some(default) = property.default.as_ref().filter(|_| is_new) else { continue };
            default.try_each_reference(&mut |node| {
                let (content::Value::Reference(name), world) = (&node.value, self.play.state.world.borrow()) else {
                    return Ok(());
                };
                if world.objects.named(name).next().is_some()
                    || data.iter().any(|saved| saved.text.contains(&**name))
                    || !is_taken()
                {
                    return Ok(());
                }
                let error =
                    Diagnostic::error(format!("property `{}`: there is no object named `{name}`", property.name));
                Err(error.at(line_of(&new.source, &property.name)).help(suggest(name, world.objects.names())))
            })?;
        }
        Ok(())
    }

    /// Names the waiting tasks whose bodies are from files that were just run again.
    pub(super) fn note_old_tasks(&self, rerun: &BTreeSet<Text>) {
        let mut bodies = BTreeMap::new();
        for task in self.play.state.schedule.borrow().waiting_tasks() {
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

    /// Returns the saved files, and all that require them at any remove. A running test is not run again.
    fn with_requirers(&self, batch: &[Rc<Source>]) -> BTreeSet<Text> {
        let files = self.play.state.files.borrow();
        let mut pending: Vec<_> = batch.iter().map(|source| source.label.clone()).collect();
        let mut found = BTreeSet::new();
        while let Some(label) = pending.pop() {
            let may_rerun = label.split_once('/').is_none_or(|(_, path)| self.play.scripts.hooks().may_rerun(path));
            if may_rerun && found.insert(label.clone()) {
                pending.extend(files.requirers.get(&label).into_iter().flatten().cloned());
            }
        }
        found
    }

    /// Returns the new definitions of the behaviours in use, which have yet to take them up.
    fn rerun(
        &self,
        batch: &[Rc<Source>],
        outdated: &BTreeSet<Text>,
        before: &Checkpoint,
    ) -> Result<Vec<(Rc<Behaviour>, Definition)>> {
        let (content, in_use) = (self.play.packs.content(), self.play.state.behaviours.ranked());
        let saved = batch.iter().map(|source| &source.label);
        let mut definitions = Vec::new();
        for label in saved
            .chain(before.loaded.keys())
            .filter(|label| outdated.contains(*label))
            .collect::<indexmap::IndexSet<_>>()
        {
            let Some(source) = content.source_by_label(label).transpose()? else { continue };
            let value = self.play.scripts.load(&source)?;
            if let Some((FileKind::Behaviour, name)) = FileKind::of(&source.pack, source.path()) {
                content.check_exists(FileKind::Behaviour, &name)?;
                let behaviour = in_use.iter().find(|behaviour| behaviour.name == name);
                // A file among the behaviours that others require may be a mere helper of theirs.
                if behaviour.is_some()
                    || self.play.state.files.borrow().requirers.get(label).is_none_or(BTreeSet::is_empty)
                {
                    let definition = self.play.scripts.define(&source, &value)?;
                    definitions.extend(behaviour.cloned().zip(Some(definition)));
                }
            }
            // A version that was never run is known by its text.
            let old_text_returns = || matches!(before.content.source_by_label(label), Some(Ok(old)) if old.text.lines().any(|line| line.starts_with("return")));
            if value.is_nil() && before.loaded.get(label).map_or_else(old_text_returns, |old| !old.is_nil()) {
                let error =
                    Diagnostic::error("the file now returns nothing").help("end it with `return` and what it offers");
                return Err(error.at(Location::new(&source, source.last_line())));
            }
        }
        Ok(definitions)
    }
}
