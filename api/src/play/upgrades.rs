//! `onUpgrade`: telling a pack's autoloads that what they start from was left by an older version of the pack.

use std::rc::Rc;

use orrery_content::{Pack, Text};

use super::calls::Calls;
use super::instances::Instance;
use super::state::Shared;
use crate::machine::storage::Storage;
use crate::packs::Packs;

const HANDLER: &str = "onUpgrade";

/// The instances whose `onUpgrade` is yet to run to its end, each with its autoload's pack and the old version.
pub(crate) type OwedUpgrades = Vec<(Rc<Instance>, Text, Text)>;

/// Runs `onUpgrade`. A pack's saved values count as the old version's until each of its handlers has succeeded, so one
/// that fails is run again, after a good save or in the next run.
pub(crate) struct Upgrades {
    pub(super) packs: Rc<Packs>,
    pub(super) storage: Rc<Storage>,
    pub(super) owed: Shared<OwedUpgrades>,
    pub(super) calls: Rc<Calls>,
}

fn has_handler(instance: &Instance) -> bool {
    instance.behaviour.definition().handler(HANDLER).is_some()
}

impl Upgrades {
    /// Returns the version of a pack that its saved values are from, if that is older and these instances want to know.
    pub fn saved_version(&self, pack: &Pack, instances: &[Rc<Instance>]) -> Option<Text> {
        instances.iter().find(|it| has_handler(it))?;
        self.storage.version_of_values(&pack.name).filter(|version| pack.is_newer_than(version))
    }

    /// Has these instances of a pack's autoloads get `onUpgrade` before their next `onInit`.
    pub fn owe(&self, pack: &Text, instances: &[Rc<Instance>], version: Text) {
        let mut owed = self.owed.borrow_mut();
        for instance in instances.iter().filter(|it| has_handler(it)) {
            // One that is still owed an earlier upgrade starts from that version.
            if owed.iter().all(|(other, ..)| !Rc::ptr_eq(other, instance)) {
                owed.push((instance.clone(), pack.clone(), version.clone()));
            }
            self.storage.hold_version(pack);
        }
    }

    /// Runs an instance's `onUpgrade` if that is owed. Returns false if it failed.
    #[inline]
    pub fn run(&self, instance: &Rc<Instance>) -> bool {
        let found = self.owed.borrow().iter().find(|(other, ..)| Rc::ptr_eq(other, instance)).cloned();
        let Some((_, pack, version)) = found else { return true };
        if !self.calls.call_handler(instance, HANDLER, &*version) {
            return false;
        }
        let mut owed = self.owed.borrow_mut();
        owed.retain(|(other, ..)| !Rc::ptr_eq(other, instance) && !other.has_ended());
        if owed.iter().all(|(_, other, _)| *other != pack)
            && let Ok(pack) = self.packs.content().pack(&pack)
        {
            self.storage.finish_upgrade(pack);
        }
        true
    }
}
