//! A behaviour on an object, from its attachment to its end.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use mlua::Table;
use orrery_content::{Diagnostic, Kind, Name, Node, Result};
use orrery_sim::Object;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Game;
use crate::behaviours::Behaviour;
use crate::by_object::ByObject;
use crate::definition::Definition;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Awake,
    /// After an error, until a good save.
    Resting,
    /// Its object was destroyed, or it was removed from it.
    Ended {
        was_awake: bool,
    },
}

pub(crate) struct Instance {
    pub object: Object,
    /// The top of the description that made the object, within which names are looked up.
    pub root: Object,
    pub behaviour: Rc<Behaviour>,
    /// Its `self`.
    pub table: Table,
    /// Its place in the order of attachment.
    pub serial: u64,
    /// Its place in its behaviour's roster.
    pub seat: Cell<usize>,
    /// The version of the behaviour, and the properties as given, that `table` was last filled from.
    pub filled_from: RefCell<(Rc<Definition>, Node)>,
    /// Its `onInit` has run to its end.
    pub initialised: Cell<bool>,
    status: Cell<Status>,
}

impl Instance {
    pub fn is_awake(&self) -> bool {
        self.status.get() == Status::Awake
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status.get(), Status::Ended { .. })
    }

    /// Whether its handlers, timers and tasks may run.
    pub fn runs(&self) -> bool {
        self.is_awake() && !self.behaviour.account.is_stopped()
    }

    /// Whether it runs, or would but for its object's destruction in this tick.
    pub fn has_last_word(&self) -> bool {
        matches!(self.status.get(), Status::Awake | Status::Ended { was_awake: true })
            && !self.behaviour.account.is_stopped()
    }

    pub fn rest(&self) {
        if self.has_ended() {
            self.status.set(Status::Ended { was_awake: false });
        }
        self.change(Status::Awake, Status::Resting);
    }

    pub fn wake(&self) {
        self.change(Status::Resting, Status::Awake);
    }

    /// Sorts instances into the order in which they run.
    pub fn turn(&self) -> (usize, u64) {
        (self.behaviour.rank.get(), self.serial)
    }

    fn change(&self, from: Status, to: Status) {
        if self.status.get() == from {
            self.status.set(to);
            self.behaviour.reseat(self);
        }
    }
}

pub(crate) type InstanceList = SmallVec<[Rc<Instance>; 2]>;

/// An instance is found here until its object is removed, or it is removed from its object.
#[derive(Default)]
pub(crate) struct Instances {
    by_object: ByObject<InstanceList>,
    by_table: FxHashMap<*const c_void, Rc<Instance>>,
    attached: u64,
}

impl Instances {
    /// Takes any handle.
    pub fn on(&self, object: Object) -> &[Rc<Instance>] {
        self.by_object.get(object).map_or(&[], |list| list)
    }
}

/// An instance whose `self` is ready, and that nothing knows of yet.
pub(crate) struct Prepared {
    object: Object,
    root: Object,
    behaviour: Rc<Behaviour>,
    table: Table,
    given: Node,
}

impl Game {
    pub(crate) fn instances_on(&self, object: Object) -> InstanceList {
        self.instances.borrow().on(object).into()
    }

    pub(crate) fn instance(&self, object: Object, behaviour: &Name) -> Option<Rc<Instance>> {
        self.instances.borrow().on(object).iter().find(|instance| instance.behaviour.name == *behaviour).cloned()
    }

    /// The instance whose `self` a table is.
    pub(crate) fn owner(&self, table: &Table) -> Result<Rc<Instance>> {
        self.instances.borrow().by_table.get(&table.to_pointer()).cloned().ok_or_else(|| {
            Diagnostic::error("owner (argument 1) is not a behaviour's `self`, or its object was destroyed")
                .help("pass `self`, or what object.getBehaviour returns")
        })
    }

    /// The behaviour must have been loaded, or this would run its file.
    pub(crate) fn prepare(&self, object: Object, root: Object, name: &Name, given: &Node) -> Result<Prepared> {
        let behaviour = self.behaviour(name)?;
        self.note_if_deleted(Kind::Behaviour, name);
        let table = self.vm.charged_to(behaviour.pack, || self.new_self(&behaviour, object, root, given))?;
        Ok(Prepared { object, root, behaviour, table, given: given.clone() })
    }

    pub(crate) fn attach(&self, Prepared { object, root, behaviour, table, given }: Prepared) -> Rc<Instance> {
        let mut instances = self.instances.borrow_mut();
        instances.attached += 1;
        let instance = Rc::new(Instance {
            object,
            root,
            table,
            serial: instances.attached,
            seat: Cell::new(0),
            filled_from: RefCell::new((behaviour.definition(), given)),
            initialised: Cell::new(false),
            status: Cell::new(Status::Awake),
            behaviour,
        });
        instance.behaviour.enrol(&instance);
        let mut list = instances.by_object.remove(object).unwrap_or_default();
        list.push(instance.clone());
        instances.by_object.insert(object, list);
        instances.by_table.insert(instance.table.to_pointer(), instance.clone());
        instance
    }

    /// Runs `onInit` on each, in their turns. One that fails rests, and is tried again after a good save.
    pub(crate) fn initialise(&self, mut instances: Vec<Rc<Instance>>) {
        instances.sort_unstable_by_key(|instance| instance.turn());
        for instance in instances.iter().filter(|instance| instance.runs()) {
            // Set first, so that one that destroys itself in `onInit` gets its `onDestroy`.
            instance.initialised.set(true);
            if !self.call_handler(instance, "onInit", ()) {
                instance.initialised.set(false);
                instance.rest();
                self.schedule.borrow_mut().cancel_jobs_of(instance);
            }
        }
    }

    pub(crate) fn add_behaviour(&self, object: Object, name: &Name, given: Node) -> Result<Table> {
        self.behaviour(name)?.definition().schema.check(&self.content(), name, &given)?;
        if self.instance(object, name).is_some() {
            let error = Diagnostic::error(format!("the object already has `{name}`"));
            return Err(error.help("reach it with object.getBehaviour, or remove it first"));
        }
        let instance = self.attach(self.prepare(object, object, name, &given)?);
        if self.world.borrow().is_alive(object) {
            self.initialise(vec![instance.clone()]);
        } else {
            self.end(&instance);
        }
        Ok(instance.table.clone())
    }

    pub(crate) fn remove_behaviour(&self, object: Object, name: &Name) {
        if let Some(instance) = self.instance(object, name).filter(|instance| !instance.has_ended()) {
            self.end(&instance);
            self.say_goodbye(&instance);
            let mut instances = self.instances.borrow_mut();
            instances.by_table.remove(&instance.table.to_pointer());
            instances
                .by_object
                .get_mut(object)
                .into_iter()
                .for_each(|list| list.retain(|other| !Rc::ptr_eq(other, &instance)));
        }
    }

    /// Stops its handlers, timers and tasks for good.
    pub(crate) fn end(&self, instance: &Instance) {
        if !instance.has_ended() {
            instance.status.set(Status::Ended { was_awake: instance.is_awake() });
            instance.behaviour.reseat(instance);
            self.schedule.borrow_mut().cancel_jobs_of(instance);
        }
    }

    /// Runs the `onDestroy` of an instance that has ended, unless it was resting.
    pub(crate) fn say_goodbye(&self, instance: &Instance) {
        let is_owed = instance.has_last_word() && instance.initialised.get();
        instance.rest();
        if is_owed {
            self.call_handler(instance, "onDestroy", ());
        }
    }

    /// For an object that is being removed, whose instances have ended.
    pub(crate) fn forget_instances(&self, object: Object) {
        let mut instances = self.instances.borrow_mut();
        for instance in instances.by_object.remove(object).unwrap_or_default() {
            instances.by_table.remove(&instance.table.to_pointer());
        }
    }
}
