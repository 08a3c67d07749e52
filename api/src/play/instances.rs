//! A behaviour on an object, from its attachment to its end.

use std::cell::{Cell, Ref, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use mlua::Table;
use orrery_content::{Diagnostic, Name, Node, Result};
use orrery_sim::Object;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::behaviours::Behaviour;
use super::by_object::ByObject;
use crate::scripts::definition::Definition;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum InstanceStatus {
    Awake,
    /// The instance has had an error, and waits for a good save.
    Resting,
    /// The instance's object was destroyed, or the instance was removed from it.
    Ended {
        was_awake: bool,
    },
}

pub(crate) struct Instance {
    pub object: Object,
    /// The top of the description that made the object, within which names are looked up.
    pub root: Object,
    pub behaviour: Rc<Behaviour>,
    /// The instance's `self`.
    pub table: Table,
    /// The instance's number in the order of attachment.
    pub serial: u64,
    /// The instance's index in its behaviour's frame list.
    pub index: Cell<usize>,
    /// The version of the behaviour, and the properties as given, that `table` was last filled from.
    pub filled_from: RefCell<(Rc<Definition>, Node)>,
    /// Whether the instance's `onInit` has run to its end.
    pub initialised: Cell<bool>,
    pub(super) status: Cell<InstanceStatus>,
}

impl Instance {
    pub fn is_awake(&self) -> bool {
        self.status.get() == InstanceStatus::Awake
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status.get(), InstanceStatus::Ended { .. })
    }

    /// Says whether the instance's handlers, timers and tasks may run.
    pub fn runs(&self) -> bool {
        self.is_awake() && !self.behaviour.account.is_stopped()
    }

    /// Says whether the instance runs, or would if its object had not been destroyed in this tick.
    pub fn may_finish(&self) -> bool {
        matches!(self.status.get(), InstanceStatus::Awake | InstanceStatus::Ended { was_awake: true })
            && !self.behaviour.account.is_stopped()
    }

    pub fn rest(&self) {
        if self.has_ended() {
            self.status.set(InstanceStatus::Ended { was_awake: false });
        }
        self.change(InstanceStatus::Awake, InstanceStatus::Resting);
    }

    pub fn wake(&self) {
        self.change(InstanceStatus::Resting, InstanceStatus::Awake);
    }

    /// Ends it for good. Returns false if it had already ended.
    pub fn end(&self) -> bool {
        let was_alive = !self.has_ended();
        if was_alive {
            self.status.set(InstanceStatus::Ended { was_awake: self.is_awake() });
            self.behaviour.update_instance(self);
        }
        was_alive
    }

    /// Sorts instances into the order in which they run.
    pub fn run_order(&self) -> (usize, u64) {
        (self.behaviour.rank.get(), self.serial)
    }

    fn change(&self, from: InstanceStatus, to: InstanceStatus) {
        if self.status.get() == from {
            self.status.set(to);
            self.behaviour.update_instance(self);
        }
    }
}

pub(crate) type InstanceList = SmallVec<[Rc<Instance>; 2]>;

/// An instance is found here until its object is removed, or it is removed from its object.
#[derive(Default)]
pub(crate) struct Instances {
    pub(super) by_object: RefCell<ByObject<InstanceList>>,
    by_table: RefCell<FxHashMap<*const c_void, Rc<Instance>>>,
    /// How many instances have ever been attached.
    pub(super) attached: Cell<u64>,
}

/// An instance whose `self` is ready, and that nothing knows of yet.
pub(crate) struct PreparedInstance {
    pub object: Object,
    pub root: Object,
    pub behaviour: Rc<Behaviour>,
    pub table: Table,
    pub given: Node,
}

impl Instances {
    /// Returns the instances on an object. The handle may be one that has stopped working.
    pub fn on(&self, object: Object) -> InstanceList {
        (*self.borrow_on(object)).into()
    }

    /// Does as [`Instances::on`] without a copy. No script may run while the result lives.
    #[inline]
    pub fn borrow_on(&self, object: Object) -> Ref<'_, [Rc<Instance>]> {
        Ref::map(self.by_object.borrow(), |by_object| by_object.get(object).map_or(&[][..], |list| list))
    }

    pub fn find(&self, object: Object, behaviour: &Name) -> Option<Rc<Instance>> {
        self.borrow_on(object).iter().find(|instance| instance.behaviour.name == *behaviour).cloned()
    }

    /// Returns the instance whose `self` a table is.
    pub fn with_self(&self, table: &Table) -> Result<Rc<Instance>> {
        self.by_table.borrow().get(&table.to_pointer()).cloned().ok_or_else(|| {
            Diagnostic::error("owner (argument 1) is not a behaviour's `self`, or its object was destroyed")
                .help("pass `self`, or what object.getBehaviour returns")
        })
    }

    /// Puts a prepared instance on its object. Its `onInit` is left to the caller.
    pub fn attach(&self, PreparedInstance { object, root, behaviour, table, given }: PreparedInstance) -> Rc<Instance> {
        self.attached.update(|count| count + 1);
        let instance = Rc::new(Instance {
            object,
            root,
            table,
            serial: self.attached.get(),
            index: Cell::new(0),
            filled_from: RefCell::new((behaviour.definition(), given)),
            initialised: Cell::new(false),
            status: Cell::new(InstanceStatus::Awake),
            behaviour,
        });
        instance.behaviour.add_instance(&instance);
        self.index(&instance);
        instance
    }

    /// Lets an instance be found by its object and by its `self`.
    pub(super) fn index(&self, instance: &Rc<Instance>) {
        let mut by_object = self.by_object.borrow_mut();
        let mut list = by_object.remove(instance.object).unwrap_or_default();
        list.push(instance.clone());
        by_object.insert(instance.object, list);
        self.by_table.borrow_mut().insert(instance.table.to_pointer(), instance.clone());
    }

    /// Takes an instance that has ended off its object.
    pub fn detach(&self, instance: &Rc<Instance>) {
        self.by_table.borrow_mut().remove(&instance.table.to_pointer());
        if let Some(list) = self.by_object.borrow_mut().get_mut(instance.object) {
            list.retain(|other| !Rc::ptr_eq(other, instance));
        }
    }

    /// Forgets the instances of an object that is being removed. They must have ended.
    pub fn forget(&self, object: Object) {
        for instance in self.by_object.borrow_mut().remove(object).unwrap_or_default() {
            self.by_table.borrow_mut().remove(&instance.table.to_pointer());
        }
    }

    pub fn clear(&self) {
        drop((self.by_object.take(), self.by_table.take(), self.attached.take()));
    }
}
