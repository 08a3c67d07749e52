//! The life of an instance: making its `self`, `onInit`, and its end with `onDestroy`.

use std::rc::Rc;

use mlua::Table;
use orrery_content::{Diagnostic, FileKind, Name, Node, Result};
use orrery_sim::{Object, World};

use super::behaviours::Behaviours;
use super::calls::Calls;
use super::instances::{Instance, Instances, PreparedInstance};
use super::properties::Properties;
use super::schedule::Schedule;
use super::state::Shared;
use super::upgrades::Upgrades;
use crate::packs::Packs;
use crate::scripts::Scripts;
use crate::vm::Vm;

/// Adds behaviours to objects, and takes them off.
pub(crate) struct Lifecycle {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) scripts: Rc<Scripts>,
    pub(super) world: Shared<World>,
    pub(super) behaviours: Rc<Behaviours>,
    pub(super) instances: Rc<Instances>,
    pub(super) schedule: Shared<Schedule>,
    pub(super) calls: Rc<Calls>,
    pub(super) properties: Rc<Properties>,
    pub upgrades: Upgrades,
}

impl Lifecycle {
    /// Makes an instance's `self`. The behaviour must have been loaded, or this would run its file.
    pub fn prepare(&self, object: Object, root: Object, name: &Name, given: &Node) -> Result<PreparedInstance> {
        let behaviour = self.behaviours.load(&self.scripts, name)?;
        self.packs.content().note_if_deleted(FileKind::Behaviour, name);
        let table = self.vm.charged_to(behaviour.pack, || self.properties.new_self(&behaviour, object, root, given))?;
        Ok(PreparedInstance { object, root, behaviour, table, given: given.clone() })
    }

    /// Runs `onInit` on each in their turns, after any `onUpgrade`. One that fails rests, and is tried again after a good save.
    pub fn initialise(&self, mut instances: Vec<Rc<Instance>>) {
        instances.sort_unstable_by_key(|instance| instance.run_order());
        for instance in instances.iter().filter(|instance| instance.runs()) {
            // Set first, so that one that destroys itself in `onInit` gets its `onDestroy`.
            instance.initialised.set(true);
            if !(self.upgrades.run(instance) && self.calls.call_handler(instance, "onInit", ())) {
                instance.initialised.set(false);
                instance.rest();
                self.schedule.borrow_mut().cancel_jobs_of(instance);
            }
        }
    }

    pub fn add_behaviour(&self, object: Object, name: &Name, given: Node) -> Result<Table> {
        self.behaviours.load(&self.scripts, name)?.definition().schema.check(&self.packs.content(), name, &given)?;
        if self.instances.find(object, name).is_some() {
            let error = Diagnostic::error(format!("the object already has `{name}`"));
            return Err(error.help("reach it with object.getBehaviour, or remove it first"));
        }
        let instance = self.instances.attach(self.prepare(object, object, name, &given)?);
        if self.world.borrow().objects.is_alive(object) {
            self.initialise(vec![instance.clone()]);
        } else {
            self.end(&instance);
        }
        Ok(instance.table.clone())
    }

    pub fn remove_behaviour(&self, object: Object, name: &Name) {
        if let Some(instance) = self.instances.find(object, name).filter(|instance| !instance.has_ended()) {
            self.end(&instance);
            self.run_on_destroy(&instance);
            self.instances.detach(&instance);
        }
    }

    /// Stops its handlers, timers and tasks for good.
    pub fn end(&self, instance: &Instance) {
        if instance.end() {
            self.schedule.borrow_mut().cancel_jobs_of(instance);
        }
    }

    /// Runs the `onDestroy` of an instance that has ended, unless it was resting.
    pub fn run_on_destroy(&self, instance: &Instance) {
        let is_owed = instance.may_finish() && instance.initialised.get();
        instance.rest();
        if is_owed {
            self.calls.call_handler(instance, "onDestroy", ());
        }
    }
}
