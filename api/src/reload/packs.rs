//! Mods that come and go while the game runs.

use std::collections::BTreeSet;
use std::rc::Rc;

use orrery_content::{Content, Diagnostic, Severity, Text};

use crate::Game;
use crate::vm::adapter;

impl Game {
    /// Queues another set of packs for the next tick.
    pub fn change_packs(&self, content: Content) {
        self.note_packs(&content);
        self.reloads.borrow_mut().packs = Some(content);
    }

    /// Whether a saved manifest has changed which packs there should be. It says so once.
    pub fn wants_reopening(&self) -> bool {
        std::mem::take(&mut self.reloads.borrow_mut().wants_reopening)
    }

    /// Returns whether there were any.
    pub(super) fn take_out_stopped_mods(&self) -> bool {
        let stopped = std::mem::take(&mut self.reloads.borrow_mut().stopped_mods);
        let mut fewer = (*self.content()).clone();
        if stopped.is_empty() || fewer.leave_out(stopped.clone()).is_err() {
            return false;
        }
        self.take_up_packs(fewer);
        for name in stopped.keys() {
            adapter::disarm_functions_of(&self.vm.lua, name).ok();
            self.vm.forgive_mod(name);
        }
        true
    }

    /// Unloads the packs that have gone, and queues a save of each file whose text or patches differ.
    pub(super) fn take_up_packs(&self, new: Content) {
        let old = self.content();
        for (these, others, verb) in [(&*old, &new, "unloaded"), (&new, &*old, "loaded")] {
            for pack in these.packs().iter().filter(|pack| !others.has_pack(&pack.name)) {
                self.note(Diagnostic::new(Severity::Note, format!("{verb} the mod `{}`", pack.name)));
            }
        }
        let mut outdated = differing(&old, &new);
        outdated.extend(differing(&new, &old).into_iter().filter(|label| old.has_good(label)));
        for gone in outdated.clone().iter().filter(|label| !new.has_good(label)) {
            outdated.extend(self.scripts.borrow_mut().requirers.remove(gone).unwrap_or_default());
        }
        old.packs().iter().filter(|pack| !new.has_pack(&pack.name)).for_each(|pack| self.unload(&pack.name));

        self.report_left_out(&new);
        for source in outdated.iter().filter_map(|label| new.labelled(label)?.ok()) {
            self.queue_again(&source);
        }
        self.reloads.borrow_mut().queued.retain(|_, save| new.has_pack(&save.pack));
        self.behaviours.borrow_mut().follow_load_order(&new);
        self.content.replace(Rc::new(new));
    }

    pub(crate) fn report_left_out(&self, content: &Content) {
        self.report.borrow_mut().set_left_out(&content.left_out(), self.world.borrow().clock.ticks);
    }

    /// Removes a pack's behaviours from all objects, destroys what it made, and forgets its files.
    fn unload(&self, pack: &Text) {
        let behaviours = self.ranked_behaviours();
        for instance in behaviours.iter().filter(|it| *it.name.pack() == **pack).flat_map(|it| it.instances()) {
            self.remove_behaviour(instance.object, &instance.behaviour.name);
        }
        self.behaviours.borrow_mut().forget(pack);

        let (id, objects) = (self.pack_id(pack), self.world.borrow().objects());
        self.schedule.borrow_mut().cancel_jobs_by(id);
        for object in objects {
            let stage = self.stage.borrow();
            let prefab = stage.spawned.get(object).and_then(|spawned| spawned.built.blueprint.prefabs.first());
            let is_its = stage.makers.get(object) == Some(&id) || prefab.is_some_and(|prefab| *prefab.pack() == **pack);
            drop(stage);
            if is_its {
                self.destroy(object);
            }
        }
        let mut stage = self.stage.borrow_mut();
        stage.prefabs.retain(|name, _| *name.pack() != **pack);
        stage.running.take_if(|running| *running.name.pack() == **pack);

        let is_its = |label: &str| label.split_once('/').is_some_and(|(owner, _)| *owner == **pack);
        let mut scripts = self.scripts.borrow_mut();
        scripts.loaded.retain(|label, _| !is_its(label));
        scripts.kept.retain(|(label, _), _| !is_its(label));
        self.reloads.borrow_mut().rejected.retain(|label, _| !is_its(label));
        self.report.borrow_mut().forget_pack(pack);
    }
}

/// The labels of the files of `these` that `others` lacks or has otherwise; for a patch, that of the file it patches.
fn differing(these: &Content, others: &Content) -> BTreeSet<Text> {
    let sources = these.packs().iter().flat_map(|pack| pack.paths().filter_map(|path| pack.source(path)?.ok()));
    let changed = sources
        .filter(|source| !matches!(others.labelled(&source.label), Some(Ok(other)) if other.text == source.text));
    changed.map(|source| these.target_of(&source).ok().flatten().unwrap_or(source).label.clone()).collect()
}
