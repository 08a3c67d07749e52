//! Hot reload. A save is tried on a copy of the packs, and either takes effect whole or changes nothing.

mod assets;
mod data;
mod deletions;
mod packs;
mod saved;
mod scripts;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{Content, Diagnostic, FileKind, Node, Pack, Result, Save, Severity, Source, Text};

pub(super) use self::saved::SavedPacks;
use self::saved::Update;
use crate::play::Gameplay;
use crate::play::instances::Instance;

#[derive(Clone, Default)]
pub(super) struct Pending {
    /// The latest save of each file since the last tick.
    queued: BTreeMap<Text, Save>,
    /// Saves that failed, which a save of another file may yet make good.
    rejected: BTreeMap<Text, Rejected>,
    /// Files that are reported as no longer agreeing with a script.
    stale: Vec<Text>,
    /// The packs to switch to at the next tick, if mods have come or gone.
    packs: Option<Content>,
}

#[derive(Clone)]
struct Rejected {
    source: Rc<Source>,
    /// The scripts that were asked for while it was tried.
    involved: BTreeSet<Text>,
    /// The save passed a limit, so trying it again on the off chance would stall the game.
    overran: bool,
}

/// What a reload leaves to do once every file is in place.
#[derive(Default)]
struct FollowUp {
    /// The files that were run again.
    rerun: BTreeSet<Text>,
    /// Instances whose script or properties are new.
    changed: Vec<Rc<Instance>>,
    /// The names of objects that the data took out in one place and made anew in another.
    remade: Vec<Text>,
    /// Parts of a good save that could not be applied to the world as it is.
    errors: Vec<Diagnostic>,
}

/// Says whether a file describes something, as a `prefabs.lua` does too. One under `data/` does not: scripts load it as
/// they do a module.
fn is_data(source: &Source) -> bool {
    let is_table = matches!(FileKind::of(&source.pack, source.path()), Some((FileKind::Data, _)));
    (!source.is_script() && !is_table) || source.prefabs_patched().is_some()
}

/// Takes in saved files and changes of packs, and applies them between ticks.
pub(super) struct Reloader {
    play: Rc<Gameplay>,
    pending: RefCell<Pending>,
}

impl Reloader {
    pub fn new(play: Rc<Gameplay>) -> Self {
        Self { play, pending: RefCell::default() }
    }

    /// Forgets all that is queued or was rejected.
    pub fn clear(&self) {
        self.pending.take();
    }

    /// Returns all that is queued or was rejected, for a snapshot.
    pub fn pending(&self) -> Pending {
        self.pending.borrow().clone()
    }

    pub fn set_pending(&self, pending: Pending) {
        self.pending.replace(pending);
    }

    pub fn queue_packs(&self, content: Content) {
        self.pending.borrow_mut().packs = Some(content);
    }

    /// Says whether [`Reloader::apply_changes`] would have anything to do.
    pub fn has_work(&self) -> bool {
        let pending = self.pending.borrow();
        !pending.queued.is_empty()
            || pending.packs.is_some()
            || !self.play.state.stopped_mods.borrow().is_empty()
            || self.play.machine.has_changed_declared_setting.get()
    }

    pub fn queue(&self, mut save: Save) {
        let queued = &mut self.pending.borrow_mut().queued;
        save.unchanged &= queued.get(&save.label()).is_none_or(|earlier| earlier.unchanged);
        queued.insert(save.label(), save);
    }

    pub fn apply_changes(&self) {
        let before = self.play.packs.content();
        let has_lost_mods = self.take_out_stopped_mods();
        let packs = self.pending.borrow_mut().packs.take();
        if let Some(packs) = packs {
            self.switch_to_packs(packs);
        }
        self.apply_saves(&before, has_lost_mods, None);
        let after = self.play.packs.content();
        if !Rc::ptr_eq(&before, &after)
            && !after.autoloads().map(|(name, _)| name).eq(before.autoloads().map(|(name, _)| name))
        {
            self.play.scenes.update_autoloads();
        }
    }

    /// Applies the queued saves. `before` is what the packs were in the last tick. With `wakes`, resting instances wake
    /// even if no save is good. `update` is given for a saved game that has just been loaded.
    fn apply_saves(&self, before: &Rc<Content>, mut wakes: bool, update: Option<&Update>) {
        let content = self.play.packs.content();
        self.pending.borrow_mut().queued.retain(|_, save| content.has_pack(&save.pack));
        let has_deleted = self.apply_deletions();
        let assets: Vec<_> =
            self.pending.borrow_mut().queued.extract_if(.., |_, save| save.is_asset()).map(|(_, save)| save).collect();
        let fresh = self.take_saves();
        let mut sources = self.with_retries(fresh, has_deleted);
        // What a patch changes may be new.
        sources.sort_by_key(|source| source.is_patch());
        let (data, scripts): (Vec<_>, Vec<_>) = sources.into_iter().partition(|source| is_data(source));
        let mut follow_up = FollowUp::default();
        let mut accepted = self.try_assets(assets, &mut follow_up);
        // Scripts go before data, since they declare the properties that it sets.
        accepted.extend(self.accept_most(scripts, |batch| self.try_scripts(batch, &data, &mut follow_up)));
        let accepted_data = self.accept_most(data, |batch| self.try_data(batch, &mut follow_up));
        let has_changed =
            self.play.machine.has_changed_declared_setting.take() | !Rc::ptr_eq(before, &self.play.packs.content());
        // Trying data runs the scripts that change prefabs, and what those depend on may have changed without any.
        if has_changed && accepted_data.is_empty() && self.play.packs.content().has_prefab_scripts() {
            let outcome = self.try_data(&[], &mut follow_up);
            follow_up.errors.extend(outcome.err());
            wakes = true;
        }
        accepted.extend(accepted_data);
        wakes |= update.is_some_and(|update| self.update_saved_objects(update, &mut follow_up));
        wakes |= self.restart_other_versions(|name| match update {
            Some(update) => update.packs.versions.get(name).cloned(),
            None => before.pack(name).map(Pack::version).ok(),
        });
        if has_deleted || !accepted.is_empty() {
            self.play.report.borrow_mut().forget_asset_errors();
            self.note_deleted_files_in_use();
        }
        if accepted.is_empty() && !wakes {
            return;
        }
        if !accepted.is_empty() {
            let note = Diagnostic::new(Severity::Note, format!("reloaded {}", accepted.join(", ")));
            self.play.machine.host.console.report(&note);
        }
        self.play.report.borrow_mut().forget_script_errors();
        self.report_stale_data();
        self.note_old_tasks(&follow_up.rerun);
        self.resume_instances(follow_up);
    }

    /// Returns the queued saves that have text. Saving what a file already held counts only as a way to try again after
    /// an error.
    fn take_saves(&self) -> Vec<Rc<Source>> {
        let mut pending = self.pending.borrow_mut();
        let mut report = self.play.report.borrow_mut();
        let (mut fresh, is_clear) = (Vec::new(), report.is_clear());
        for (label, save) in std::mem::take(&mut pending.queued) {
            if (save.unchanged && is_clear) || !self.play.scripts.hooks().takes_save(&save.path) {
                continue;
            }
            pending.rejected.remove(&label);
            report.clear_file_error(&label);
            match save.source() {
                Ok(source) => fresh.push(source),
                // A file that was never good has no version that plays on, and is not missed.
                Err(_) if save.is_deletion() && !self.play.packs.content().has_good(&label) => {
                    self.note_unusable(&label, false)
                }
                Err(error) => {
                    self.note_unusable(&label, true);
                    report.file_error(label, error);
                }
            }
        }
        fresh
    }

    /// Puts before the fresh saves the rejected ones that they may have mended.
    fn with_retries(&self, fresh: Vec<Rc<Source>>, has_deleted: bool) -> Vec<Rc<Source>> {
        let content = self.play.packs.content();
        let may_mend = |rejected: &Rejected, saved: &Source| {
            let may_declare_something = is_data(saved) || !content.has_good(&saved.label);
            is_data(&rejected.source)
                || rejected.involved.contains(&saved.label)
                || (may_declare_something && !rejected.overran)
        };
        let pending = self.pending.borrow();
        let retries = pending.rejected.values().filter(|rejected| {
            (has_deleted && !rejected.overran) || fresh.iter().any(|saved| may_mend(rejected, saved))
        });
        retries.map(|rejected| rejected.source.clone()).chain(fresh.iter().cloned()).collect()
    }

    /// Tries the saves together, as they may need each other, and leaves out one after another until the rest are good.
    fn accept_most(
        &self,
        mut batch: Vec<Rc<Source>>,
        mut attempt: impl FnMut(&[Rc<Source>]) -> Result<()>,
    ) -> Vec<Text> {
        let mut failure = |batch: &[Rc<Source>]| {
            let overruns = self.play.vm.overruns();
            self.play.state.files.borrow_mut().visited.clear();
            let error = attempt(batch).err()?;
            let at_fault =
                batch.iter().find(|source| error.location.as_ref().is_some_and(|at| at.source.label == source.label));
            let (source, involved) = (
                at_fault.unwrap_or(&batch[0]).clone(),
                std::mem::take(&mut self.play.state.files.borrow_mut().visited),
            );
            Some((Rejected { source, involved, overran: self.play.vm.overruns() > overruns }, error))
        };
        let mut left_out = Vec::new();
        while !batch.is_empty()
            && let Some((rejected, error)) = failure(&batch)
        {
            batch.retain(|source| source.label != rejected.source.label);
            left_out.push((rejected, error));
        }
        // An error's line may be in a good file, which a bad one that was left out later had spoiled.
        let mut bad = Vec::<Text>::new();
        for (rejected, error) in left_out.into_iter().rev() {
            let source = rejected.source.clone();
            let may_be_good = bad.iter().any(|label| is_data(&source) || rejected.involved.contains(label));
            let verdict = if may_be_good { failure(std::slice::from_ref(&source)) } else { Some((rejected, error)) };
            let Some((rejected, error)) = verdict else {
                batch.push(source);
                continue;
            };
            bad.push(source.label.clone());
            self.note_unusable(&source.label, true);
            self.play.report.borrow_mut().file_error(source.label.clone(), error);
            self.pending.borrow_mut().rejected.insert(source.label.clone(), rejected);
        }
        for source in &batch {
            self.pending.borrow_mut().rejected.remove(&source.label);
            self.play.report.borrow_mut().clear_file_error(&source.label);
        }
        batch.iter().map(|source| source.label.clone()).collect()
    }

    fn note_unusable(&self, label: &str, exists: bool) {
        self.play.packs.edit(|content| content.note_unusable(label, exists));
    }

    /// Wakes what rests, gives every `self` what it lacks, and runs `onInit` where it is owed and `onReload` elsewhere.
    fn resume_instances(&self, mut follow_up: FollowUp) {
        follow_up.errors.extend(self.play.scripts.switch_patches_on().err());
        let mut uninitialised = Vec::new();
        for behaviour in self.play.state.behaviours.ranked().iter() {
            if !behaviour.account.is_mod() {
                behaviour.account.reset();
            }
            for instance in behaviour.instances() {
                instance.wake();
                self.refill_into(&instance, None, &mut follow_up);
                uninitialised.extend((!instance.initialised.get()).then_some(instance));
            }
        }
        self.play.state.schedule.borrow_mut().resume(self.play.state.world.borrow().clock);
        let FollowUp { mut changed, errors, .. } = follow_up;
        errors.into_iter().for_each(|error| self.play.report.borrow_mut().script_error(error));
        changed.retain(|instance| instance.initialised.get());
        changed.sort_unstable_by_key(|instance| instance.run_order());
        changed.dedup_by_key(|instance| instance.serial);
        self.play.lifecycle.initialise(uninitialised);
        for instance in changed.iter().filter(|instance| instance.runs()) {
            self.play.calls.call_handler(instance, "onReload", ());
        }
    }

    fn refill_into(&self, instance: &Rc<Instance>, given: Option<&Node>, follow_up: &mut FollowUp) {
        let refilled = self
            .play
            .vm
            .charged_to(instance.behaviour.pack, || self.play.properties.refill(instance, given, &follow_up.remade));
        if !matches!(refilled, Ok(false)) {
            follow_up.changed.push(instance.clone());
        }
        follow_up.errors.extend(refilled.err());
    }

    fn note(&self, note: Diagnostic) {
        self.play.machine.host.console.log(&note);
    }
}
