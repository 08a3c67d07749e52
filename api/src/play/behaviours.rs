//! Behaviours, the list of each one's instances, and the order in which they run.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Lua, Table};
use orrery_content::{Content, FileKind, Name, Result};
use rustc_hash::FxHashMap;

use super::instances::Instance;
use crate::packs::PackId;
use crate::scripts::Scripts;
use crate::scripts::definition::Definition;
use crate::vm::{Account, AccountKind, Vm, errors};

/// The most `self` tables that are made at once for a behaviour. They fill about a page of Luau's heap.
const MAX_SPARE_TABLES: usize = 128;

pub(crate) struct Behaviour {
    pub name: Name,
    pub pack: PackId,
    /// The index of the behaviour's pack in the load order.
    place: Cell<usize>,
    /// The metatable of every instance's `self`. A reload points it at the new methods.
    pub metatable: Table,
    definition: RefCell<Rc<Definition>>,
    /// The account that pays for the behaviour's time. While that is stopped, all the instances rest.
    pub account: Rc<Account>,
    /// The behaviour's index in the order in which behaviours run.
    pub rank: Cell<usize>,
    frame_list: RefCell<FrameList>,
    /// Empty tables for the next instances; see [`Behaviour::new_self_table`].
    spare_tables: RefCell<Vec<Table>>,
}

/// A behaviour's instances, in the order of attachment.
struct FrameList {
    /// Instances that have ended stay in this list until enough have gathered to be worth taking out.
    members: Vec<Rc<Instance>>,
    /// The list that the frame loop in Lua walks. It has each member's `self`, or false while that gets no frames.
    selves: Table,
    /// How many there were as the tick began. The rest get their first frame in the next.
    ready: usize,
    ended: usize,
}

impl Behaviour {
    pub fn definition(&self) -> Rc<Definition> {
        self.definition.borrow().clone()
    }

    pub fn redefine(&self, mut definition: Definition) -> mlua::Result<()> {
        let old = self.definition();
        definition.schema_changes = old.schema_changes + u64::from(old.schema != definition.schema);
        self.metatable.set_readonly(false);
        self.metatable.raw_set("__index", &definition.class)?;
        self.metatable.set_readonly(true);
        self.definition.replace(Rc::new(definition));
        self.spare_tables.borrow_mut().clear();
        Ok(())
    }

    /// Returns an empty table with room for an instance's fields. A crowd's are made many at a time, so that they lie
    /// together in memory and not among garbage, and the processor can fetch them ahead of the frame loop.
    pub fn new_self_table(&self, lua: &Lua) -> mlua::Result<Table> {
        let mut spare_tables = self.spare_tables.borrow_mut();
        let make = |fields| lua.create_table_with_capacity(0, fields);
        if let Some(blank) = spare_tables.pop() {
            return Ok(blank);
        }
        let fields = self.definition.borrow().field_count();
        let first = make(fields)?;
        for _ in 1..MAX_SPARE_TABLES.min(self.frame_list.borrow().members.len() / 8) {
            spare_tables.push(make(fields)?);
        }
        spare_tables.reverse();
        Ok(first)
    }

    /// Returns the behaviour's instances that have not ended.
    pub fn instances(&self) -> Vec<Rc<Instance>> {
        self.frame_list.borrow().members.iter().filter(|member| !member.has_ended()).cloned().collect()
    }

    /// Returns the Lua list of its instances' `self` tables, and how many of them get a frame in this tick.
    pub fn frame_list(&self) -> (Table, usize) {
        let list = self.frame_list.borrow();
        (list.selves.clone(), list.ready)
    }

    /// Returns the instance at an index of [`Behaviour::frame_list`], counting from 0.
    pub fn instance_at(&self, index: usize) -> Rc<Instance> {
        self.frame_list.borrow().members[index].clone()
    }

    pub fn add_instance(&self, instance: &Rc<Instance>) {
        let mut list = self.frame_list.borrow_mut();
        instance.index.set(list.members.len());
        list.members.push(instance.clone());
        list.write_self(instance);
    }

    /// Brings the frame list up to date. Call it when an instance starts or stops resting, and once when it ends.
    pub fn update_instance(&self, instance: &Instance) {
        let mut list = self.frame_list.borrow_mut();
        list.ended += usize::from(instance.has_ended());
        list.write_self(instance);
    }

    /// Lets new instances get frames, and takes out those that have ended if there are many. The Lua function `compact`
    /// takes the list of selves, and the first index and the length of each run of members that stay.
    fn begin_tick(&self, compact: &Function) {
        let mut list = self.frame_list.borrow_mut();
        if list.ended * 16 > list.members.len() {
            let mut runs = Vec::<usize>::new();
            list.members.retain(|member| !member.has_ended());
            for (index, member) in list.members.iter().enumerate() {
                match (member.index.replace(index) + 1, &mut runs[..]) {
                    (old, [.., first, length]) if *first + *length == old => *length += 1,
                    (old, _) => runs.extend([old, 1]),
                }
            }
            list.ended = 0;
            // It runs no script, and no allocation is ever refused.
            compact.call::<()>((&list.selves, runs)).ok();
        }
        list.ready = list.members.len();
    }
}

impl FrameList {
    fn write_self(&self, instance: &Instance) {
        // Setting a plain table's field fails only where an allocation does, and none is ever refused.
        let index = instance.index.get() + 1;
        if instance.is_awake() {
            self.selves.raw_seti(index, &instance.table)
        } else {
            self.selves.raw_seti(index, false)
        }
        .ok();
    }
}

/// The behaviours that have been used.
#[derive(Default)]
pub(crate) struct Behaviours {
    by_name: RefCell<FxHashMap<Name, Rc<Behaviour>>>,
    /// The behaviours, sorted by `order`, then by load order, then by name.
    ranked: RefCell<Rc<[Rc<Behaviour>]>>,
}

impl Behaviours {
    /// Returns them in the order in which they run.
    pub fn ranked(&self) -> Rc<[Rc<Behaviour>]> {
        self.ranked.borrow().clone()
    }

    /// Returns a behaviour. Its file is run the first time that it is asked for.
    pub fn load(&self, scripts: &Scripts, name: &Name) -> Result<Rc<Behaviour>> {
        if let Some(behaviour) = self.by_name.borrow().get(name) {
            return Ok(behaviour.clone());
        }
        let source = scripts.packs.content().source(FileKind::Behaviour, name)?;
        let definition = scripts.define(&source, &scripts.load(&source)?)?;
        let metatable = scripts.vm.falling_back_on(&definition.class).map_err(errors::internal)?;
        self.add(scripts, name, metatable, Rc::new(definition)).inspect(|_| self.sort())
    }

    /// Adds a behaviour with no instances. Call [`Behaviours::sort`] before it runs.
    pub(super) fn add(
        &self,
        scripts: &Scripts,
        name: &Name,
        metatable: Table,
        definition: Rc<Definition>,
    ) -> Result<Rc<Behaviour>> {
        let (vm, content) = (&scripts.vm, scripts.packs.content());
        let selves = vm.lua.create_table().map_err(errors::internal)?;
        let pack = scripts.packs.id_of(name.pack());
        let behaviour = Rc::new(Behaviour {
            name: name.clone(),
            pack,
            place: Cell::new(content.load_index(name.pack()).unwrap_or_default()),
            metatable,
            definition: RefCell::new(definition),
            account: vm.mod_account(&name.pack().into()).unwrap_or_else(|| Account::new(pack, AccountKind::Behaviour)),
            rank: Cell::new(0),
            spare_tables: RefCell::default(),
            frame_list: RefCell::new(FrameList { members: Vec::new(), selves, ready: 0, ended: 0 }),
        });
        self.by_name.borrow_mut().insert(name.clone(), behaviour.clone());
        self.ranked.replace(self.ranked().iter().chain([&behaviour]).cloned().collect());
        Ok(behaviour)
    }

    /// Works out the order in which they run. Call it after an `order` may have changed.
    pub fn sort(&self) {
        let mut ranked = self.ranked().to_vec();
        let order = |behaviour: &Behaviour| behaviour.definition.borrow().order;
        ranked.sort_by(|a, b| {
            order(a).total_cmp(&order(b)).then_with(|| (a.place.get(), &a.name).cmp(&(b.place.get(), &b.name)))
        });
        for (rank, behaviour) in ranked.iter().enumerate() {
            behaviour.rank.set(rank);
        }
        self.ranked.replace(ranked.into());
    }

    /// Sorts them again after packs have come or gone.
    pub fn follow_load_order(&self, content: &Content) {
        for behaviour in self.ranked().iter() {
            behaviour.place.set(content.load_index(behaviour.name.pack()).unwrap_or_default());
        }
        self.sort();
    }

    /// Lets the instances that were attached in the last tick get frames from now on.
    pub fn begin_tick(&self, vm: &Vm) {
        for behaviour in self.ranked().iter() {
            behaviour.begin_tick(&vm.prelude.compact);
        }
    }

    /// Forgets some behaviours, whose instances must have ended.
    pub fn forget(&self, is_gone: impl Fn(&Name) -> bool) {
        for (_, behaviour) in self.by_name.borrow_mut().extract_if(|name, _| is_gone(name)) {
            behaviour.frame_list.borrow_mut().members.clear();
        }
        self.ranked.replace(self.ranked().iter().filter(|behaviour| !is_gone(&behaviour.name)).cloned().collect());
    }

    /// Forgets them all. A behaviour and its instances point at each other, so neither would be freed without this.
    pub fn clear(&self) {
        self.by_name.take();
        for behaviour in self.ranked.take().iter() {
            behaviour.frame_list.borrow_mut().members.clear();
        }
    }
}

impl Drop for Behaviours {
    fn drop(&mut self) {
        self.clear();
    }
}
