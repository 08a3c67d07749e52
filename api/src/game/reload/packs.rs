//! Mods that come and go while the game runs.

use std::collections::BTreeSet;
use std::rc::Rc;

use orrery_content::{Content, Diagnostic, Severity, Text};

use super::Reloader;
use crate::play::Gameplay;
use crate::vm::raw;

impl Reloader {
    /// Returns whether there were any.
    pub(super) fn take_out_stopped_mods(&self) -> bool {
        let stopped = self.play.state.stopped_mods.take();
        let mut fewer = (*self.play.packs.content()).clone();
        if stopped.is_empty() || fewer.leave_out(stopped.clone()).is_err() {
            return false;
        }
        self.switch_to_packs(fewer);
        for name in stopped.keys() {
            raw::disarm_functions_of(&self.play.vm, name).ok();
            self.play.vm.reset_mod(name);
        }
        true
    }

    /// Unloads the packs that have gone, and queues a save of each file whose text or patches differ.
    pub(super) fn switch_to_packs(&self, mut new: Content) {
        let old = self.play.packs.content();
        // The objects were made with these, and the scripts' next run is compared with them.
        new.take_scripted_patches(&old);
        for (these, others, verb) in [(&*old, &new, "unloaded"), (&new, &*old, "loaded")] {
            for pack in these.packs().iter().filter(|pack| !others.has_pack(&pack.name)) {
                self.note(Diagnostic::new(Severity::Note, format!("{verb} the mod `{}`", pack.name)));
            }
        }
        let mut outdated = differing(&old, &new);
        outdated.extend(differing(&new, &old).into_iter().filter(|label| old.has_good(label)));
        for gone in outdated.clone().iter().filter(|label| !new.has_good(label)) {
            outdated.extend(self.play.state.files.borrow_mut().requirers.remove(gone).unwrap_or_default());
        }
        old.packs().iter().filter(|pack| !new.has_pack(&pack.name)).for_each(|pack| self.unload(&pack.name));

        self.play.report.borrow_mut().set_left_out(&new.left_out());
        for source in outdated.iter().filter_map(|label| new.source_by_label(label)?.ok()) {
            self.queue_again(&source);
        }
        self.pending.borrow_mut().queued.retain(|_, save| new.has_pack(&save.pack));
        self.play.state.behaviours.follow_load_order(&new);
        self.play.packs.replace(Rc::new(new));
    }

    /// Has the autoloads of each pack whose version has changed start again, with the `self` that they have. Returns
    /// whether there were any.
    pub(super) fn restart_other_versions(&self, old_version: impl Fn(&str) -> Option<String>) -> bool {
        let (Gameplay { state, lifecycle, .. }, after) = (&*self.play, self.play.packs.content());
        let with_old = after.packs().iter().filter_map(|pack| Some((pack, old_version(&pack.name)?)));
        let mut has_any = false;
        for (pack, old) in with_old.filter(|(pack, old)| pack.version() != *old) {
            let autoloads = state.scene_state.borrow().autoloads.clone().unwrap_or_default();
            let roots = pack.autoloads().iter().filter_map(|(name, _)| autoloads.get(name).copied());
            let living = roots.filter(|&root| state.world.borrow().objects.is_alive(root));
            let objects = living.flat_map(|root| state.world.borrow().objects.subtree(root));
            let instances = objects.flat_map(|object| state.instances.on(object));
            let instances: Vec<_> = instances.filter(|it| *it.behaviour.name.pack() == *pack.name).collect();
            for instance in &instances {
                instance.initialised.set(false);
                state.schedule.borrow_mut().cancel_jobs_of(instance);
            }
            if pack.is_newer_than(&old) {
                lifecycle.upgrades.owe(&pack.name, &instances, old.into());
            }
            has_any |= !instances.is_empty();
        }
        has_any
    }

    /// Removes a pack's behaviours from all objects, destroys what it made, and forgets its files.
    pub(super) fn unload(&self, pack: &Text) {
        let behaviours = self.play.state.behaviours.ranked();
        for instance in behaviours.iter().filter(|it| *it.name.pack() == **pack).flat_map(|it| it.instances()) {
            self.play.lifecycle.remove_behaviour(instance.object, &instance.behaviour.name);
        }
        self.play.state.behaviours.forget(|name| *name.pack() == **pack);

        let (id, objects) = (self.play.packs.id_of(pack), self.play.state.world.borrow().objects.all());
        self.play.state.schedule.borrow_mut().cancel_jobs_by(id);
        for object in objects {
            let scene_state = self.play.state.scene_state.borrow();
            let prefab = scene_state.spawned.get(object).and_then(|spawned| spawned.built.blueprint.prefabs.first());
            let is_its = scene_state.spawned_by.get(object) == Some(&id)
                || prefab.is_some_and(|prefab| *prefab.pack() == **pack);
            drop(scene_state);
            if is_its {
                self.play.spawner.destroy(object);
            }
        }
        let mut scene_state = self.play.state.scene_state.borrow_mut();
        scene_state.prefabs.retain(|name, _| *name.pack() != **pack);
        scene_state.current.take_if(|running| *running.name.pack() == **pack);

        let is_its = |label: &str| label.split_once('/').is_some_and(|(owner, _)| *owner == **pack);
        let mut files = self.play.state.files.borrow_mut();
        files.loaded.retain(|label, _| !is_its(label));
        files.kept.retain(|(label, _), _| !is_its(label));
        self.pending.borrow_mut().rejected.retain(|label, _| !is_its(label));
        self.play.report.borrow_mut().forget_pack(pack);
    }
}

/// Returns the labels of the files of `these` that `others` lacks, or has with other text. A patch stands for the file
/// that it patches.
fn differing(these: &Content, others: &Content) -> BTreeSet<Text> {
    let sources = these.packs().iter().flat_map(|pack| pack.paths().filter_map(|path| pack.source(path)?.ok()));
    let changed = sources.filter(
        |source| !matches!(others.source_by_label(&source.label), Some(Ok(other)) if other.text == source.text),
    );
    changed.map(|source| these.target_of(&source).ok().flatten().unwrap_or(source).label.clone()).collect()
}
