//! Hot reload. A save is tried on a copy of the packs, and either takes effect whole or changes nothing.

mod data;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{Diagnostic, Node, Result, Save, Severity, Source, Text};

use crate::Game;
use crate::instances::Instance;
use crate::scripts::is_test_path;

#[derive(Default)]
pub(crate) struct Reloads {
    /// The latest save of each file since the last tick.
    queued: BTreeMap<Text, Save>,
    /// Saves that failed, which a save of another file may yet make good.
    rejected: BTreeMap<Text, Rejected>,
    /// Files that are reported as no longer agreeing with a script.
    stale: Vec<Text>,
}

struct Rejected {
    source: Rc<Source>,
    /// The scripts that were asked for while it was tried.
    involved: BTreeSet<Text>,
}

/// What a reload leaves to do once every file is in place.
#[derive(Default)]
struct Aftermath {
    /// The files that were run again.
    rerun: BTreeSet<Text>,
    /// Instances whose script or properties are new.
    changed: Vec<Rc<Instance>>,
    /// Parts of a good save that could not be applied to the world as it is.
    errors: Vec<Diagnostic>,
}

fn is_data(source: &Source) -> bool {
    source.label.ends_with(".toml")
}

impl Game {
    /// Queues a new version of a file for the next tick.
    pub fn save(&self, mut save: Save) {
        let queued = &mut self.reloads.borrow_mut().queued;
        save.unchanged &= queued.get(&save.label()).is_none_or(|earlier| earlier.unchanged);
        queued.insert(save.label(), save);
    }

    pub(crate) fn apply_saves(&self) {
        let fresh = self.take_saves();
        if fresh.is_empty() {
            return;
        }
        let (data, scripts): (Vec<_>, Vec<_>) =
            self.with_retries(fresh).into_iter().partition(|source| is_data(source));
        let mut aftermath = Aftermath::default();
        // Scripts go first, since they declare the properties that data sets.
        let mut accepted = self.accept_most(scripts, |batch| self.try_scripts(batch, &mut aftermath));
        accepted.extend(self.accept_most(data, |batch| self.try_data(batch, &mut aftermath)));
        if accepted.is_empty() {
            return;
        }
        if !self.testing {
            self.note(Diagnostic::new(Severity::Note, format!("reloaded {}", accepted.join(", "))));
        }
        self.report.borrow_mut().forget_script_errors();
        self.report_stale_data();
        self.note_old_tasks(&aftermath.rerun);
        self.carry_on(aftermath);
    }

    /// The queued saves that have text. Saving what a file already held counts only as a way to try again after an error.
    fn take_saves(&self) -> Vec<Rc<Source>> {
        let mut reloads = self.reloads.borrow_mut();
        let mut report = self.report.borrow_mut();
        let (mut fresh, is_clear) = (Vec::new(), report.is_clear());
        for (label, save) in std::mem::take(&mut reloads.queued) {
            if (save.unchanged && is_clear) || (is_test_path(&save.path) && !self.testing) {
                continue;
            }
            reloads.rejected.remove(&label);
            report.clear_file_error(&label);
            match save.source() {
                Ok(source) => fresh.push(source),
                // A file that was never good has no version that plays on, and is not missed.
                Err(_) if save.is_deletion() && self.content().labelled(&label).is_none() => {}
                Err(error) => report.file_error(label, error),
            }
        }
        fresh
    }

    /// Puts before the fresh saves the rejected ones that they may have mended.
    fn with_retries(&self, fresh: Vec<Rc<Source>>) -> Vec<Rc<Source>> {
        let content = self.content();
        let may_mend = |rejected: &Rejected, saved: &Source| {
            is_data(&rejected.source)
                || rejected.involved.contains(&saved.label)
                || content.labelled(&saved.label).is_none()
        };
        let reloads = self.reloads.borrow();
        let retries = reloads.rejected.values().filter(|rejected| fresh.iter().any(|saved| may_mend(rejected, saved)));
        retries.map(|rejected| rejected.source.clone()).chain(fresh.iter().cloned()).collect()
    }

    /// Tries the saves together, as they may need each other, and leaves out one after another until the rest are good.
    fn accept_most(
        &self,
        mut batch: Vec<Rc<Source>>,
        mut attempt: impl FnMut(&[Rc<Source>]) -> Result<()>,
    ) -> Vec<Text> {
        let (mut accepted, mut suspects) = (Vec::new(), Vec::new());
        while !batch.is_empty() {
            self.scripts.borrow_mut().visited.clear();
            let Err(error) = attempt(&batch) else {
                accepted.extend(batch.drain(..).map(|source| source.label.clone()));
                batch.extend(suspects.pop());
                continue;
            };
            let at_fault =
                error.location.as_ref().and_then(|at| batch.iter().position(|source| source.label == at.source.label));
            let source = batch.remove(at_fault.unwrap_or(0));
            if at_fault.is_none() && !batch.is_empty() {
                // The error is in a file that several of them bear on: this one gets a try of its own later.
                suspects.push(source);
                continue;
            }
            let involved = std::mem::take(&mut self.scripts.borrow_mut().visited);
            self.report.borrow_mut().file_error(source.label.clone(), error);
            self.reloads.borrow_mut().rejected.insert(source.label.clone(), Rejected { source, involved });
            if batch.is_empty() {
                batch.extend(suspects.pop());
            }
        }
        for label in &accepted {
            self.reloads.borrow_mut().rejected.remove(label);
            self.report.borrow_mut().clear_file_error(label);
        }
        accepted
    }

    /// Wakes what rests, gives every `self` what it lacks, and runs `onInit` where it is owed and `onReload` elsewhere.
    fn carry_on(&self, mut aftermath: Aftermath) {
        let mut uninitialised = Vec::new();
        for behaviour in self.ranked_behaviours().iter() {
            behaviour.halted.set(false);
            for instance in behaviour.instances() {
                instance.wake();
                self.refill_into(&instance, None, &mut aftermath);
                uninitialised.extend((!instance.initialised.get()).then_some(instance));
            }
        }
        self.schedule.borrow_mut().resume(self.world.borrow().clock);
        let Aftermath { mut changed, errors, .. } = aftermath;
        errors.into_iter().for_each(|error| self.report.borrow_mut().script_error(error));
        changed.retain(|instance| instance.initialised.get());
        changed.sort_unstable_by_key(|instance| instance.turn());
        changed.dedup_by_key(|instance| instance.serial);
        self.initialise(uninitialised);
        for instance in changed.iter().filter(|instance| instance.runs()) {
            self.call_handler(instance, "onReload", ());
        }
    }

    fn refill_into(&self, instance: &Rc<Instance>, given: Option<&Node>, aftermath: &mut Aftermath) {
        let refilled = self.vm.charged_to(instance.behaviour.pack, || self.refill(instance, given));
        if !matches!(refilled, Ok(false)) {
            aftermath.changed.push(instance.clone());
        }
        aftermath.errors.extend(refilled.err());
    }

    fn note(&self, note: Diagnostic) {
        self.options.console.tell(&note);
    }
}
