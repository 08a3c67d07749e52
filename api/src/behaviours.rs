//! Behaviours: their instances, the order in which they run, and their frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Lua, Table, Value};
use orrery_content::{Content, Kind, Name, Result, Source};
use orrery_sim::TICK_SECONDS;
use rustc_hash::FxHashMap;

use crate::Game;
use crate::definition::Definition;
use crate::instances::Instance;
use crate::vm::{Account, AccountKind, PackId, errors};

/// Of the tables that are made at once for a behaviour's instances: about a page of Luau's heap.
const MAX_BLANKS: usize = 128;

pub(crate) struct Behaviour {
    pub name: Name,
    pub pack: PackId,
    /// Its pack's place in the load order.
    place: Cell<usize>,
    /// Of every instance. A reload points it at the new methods.
    pub metatable: Table,
    definition: RefCell<Rc<Definition>>,
    /// Who pays for its time. While that is stopped, all its instances rest.
    pub account: Rc<Account>,
    /// Its place among the behaviours.
    pub rank: Cell<usize>,
    roster: RefCell<Roster>,
    /// Empty tables for the next instances; see [`Behaviour::blank_self`].
    blanks: RefCell<Vec<Table>>,
}

/// A behaviour's instances, in the order of attachment.
struct Roster {
    /// Those that have ended stay, as tombstones, until enough have gathered.
    members: Vec<Rc<Instance>>,
    /// For the loop in Lua: each member's `self`, or false while it gets no frames.
    selves: Table,
    /// How many there were as the tick began. The rest get their first frame in the next.
    admitted: usize,
    tombstones: usize,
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
        self.blanks.borrow_mut().clear();
        Ok(())
    }

    /// A table with room for an instance's fields. A crowd's are made many at a time, so that they lie together in
    /// memory and not among garbage, and the processor can fetch them ahead of the frame loop.
    pub fn blank_self(&self, lua: &Lua) -> mlua::Result<Table> {
        let mut blanks = self.blanks.borrow_mut();
        let make = |fields| lua.create_table_with_capacity(0, fields);
        if let Some(blank) = blanks.pop() {
            return Ok(blank);
        }
        let fields = self.definition.borrow().field_count();
        let first = make(fields)?;
        for _ in 1..MAX_BLANKS.min(self.roster.borrow().members.len() / 8) {
            blanks.push(make(fields)?);
        }
        blanks.reverse();
        Ok(first)
    }

    /// Those that have not ended.
    pub fn instances(&self) -> Vec<Rc<Instance>> {
        self.roster.borrow().members.iter().filter(|member| !member.has_ended()).cloned().collect()
    }

    pub fn enrol(&self, instance: &Rc<Instance>) {
        let mut roster = self.roster.borrow_mut();
        instance.seat.set(roster.members.len());
        roster.members.push(instance.clone());
        roster.seat(instance);
    }

    /// Call it when an instance starts or stops resting, and once when it ends.
    pub fn reseat(&self, instance: &Instance) {
        let mut roster = self.roster.borrow_mut();
        roster.tombstones += usize::from(instance.has_ended());
        roster.seat(instance);
    }

    /// `close_up` takes the list of selves, and the first seat and the length of each run of members that stay.
    fn admit_newcomers(&self, close_up: &Function) {
        let mut roster = self.roster.borrow_mut();
        if roster.tombstones * 16 > roster.members.len() {
            let mut runs = Vec::<usize>::new();
            roster.members.retain(|member| !member.has_ended());
            for (seat, member) in roster.members.iter().enumerate() {
                match (member.seat.replace(seat) + 1, &mut runs[..]) {
                    (old, [.., first, length]) if *first + *length == old => *length += 1,
                    (old, _) => runs.extend([old, 1]),
                }
            }
            roster.tombstones = 0;
            // It runs no script, and no allocation is ever refused.
            close_up.call::<()>((&roster.selves, runs)).ok();
        }
        roster.admitted = roster.members.len();
    }
}

impl Roster {
    fn seat(&self, instance: &Instance) {
        // Setting a plain table's field fails only where an allocation does, and none is ever refused.
        let index = instance.seat.get() + 1;
        if instance.is_awake() {
            self.selves.raw_seti(index, &instance.table)
        } else {
            self.selves.raw_seti(index, false)
        }
        .ok();
    }
}

#[derive(Default)]
pub(crate) struct Behaviours {
    by_name: FxHashMap<Name, Rc<Behaviour>>,
    /// By `order`, then load order, then name.
    ranked: Rc<[Rc<Behaviour>]>,
}

impl Behaviours {
    pub fn rank(&mut self) {
        let mut ranked = self.ranked.to_vec();
        let order = |behaviour: &Behaviour| behaviour.definition.borrow().order;
        ranked.sort_by(|a, b| {
            order(a).total_cmp(&order(b)).then_with(|| (a.place.get(), &a.name).cmp(&(b.place.get(), &b.name)))
        });
        ranked.iter().enumerate().for_each(|(rank, behaviour)| behaviour.rank.set(rank));
        self.ranked = ranked.into();
    }

    pub fn follow_load_order(&mut self, content: &Content) {
        self.ranked
            .iter()
            .for_each(|behaviour| behaviour.place.set(content.place_of(behaviour.name.pack()).unwrap_or_default()));
        self.rank();
    }

    /// Their instances must have ended.
    pub fn forget(&mut self, pack: &str) {
        for (_, behaviour) in self.by_name.extract_if(|name, _| name.pack() == pack) {
            behaviour.roster.borrow_mut().members.clear();
        }
        self.ranked = self.ranked.iter().filter(|behaviour| behaviour.name.pack() != pack).cloned().collect();
    }

    pub fn disband(&mut self) {
        self.ranked.iter().for_each(|behaviour| behaviour.roster.borrow_mut().members.clear());
    }
}

impl Game {
    /// Those that have been used, in the order in which they run.
    pub(crate) fn ranked_behaviours(&self) -> Rc<[Rc<Behaviour>]> {
        self.behaviours.borrow().ranked.clone()
    }

    /// Its file is run the first time that it is asked for.
    pub(crate) fn behaviour(&self, name: &Name) -> Result<Rc<Behaviour>> {
        if let Some(behaviour) = self.behaviours.borrow().by_name.get(name) {
            return Ok(behaviour.clone());
        }
        let content = self.content();
        let source = content.source(Kind::Behaviour, name)?;
        let definition = self.define(&source, &self.load(&source)?)?;
        let selves = self.vm.lua.create_table().map_err(errors::internal)?;
        let pack = self.pack_id(name.pack());
        let behaviour = Rc::new(Behaviour {
            name: name.clone(),
            pack,
            place: Cell::new(content.place_of(name.pack())?),
            metatable: self.vm.falling_back_on(&definition.class).map_err(errors::internal)?,
            definition: RefCell::new(Rc::new(definition)),
            account: self.mod_account(&source.pack).unwrap_or_else(|| Account::new(pack, AccountKind::Behaviour)),
            rank: Cell::new(0),
            blanks: RefCell::default(),
            roster: RefCell::new(Roster { members: Vec::new(), selves, admitted: 0, tombstones: 0 }),
        });
        let mut behaviours = self.behaviours.borrow_mut();
        behaviours.by_name.insert(name.clone(), behaviour.clone());
        behaviours.ranked = behaviours.ranked.iter().chain([&behaviour]).cloned().collect();
        behaviours.rank();
        Ok(behaviour)
    }

    /// `value` is what the file returned.
    pub(crate) fn define(&self, source: &Rc<Source>, value: &Value) -> Result<Definition> {
        let definition = Definition::read(&self.content(), source, value)?;
        definition.warnings().iter().for_each(|warning| self.options.console.tell(warning));
        Ok(definition)
    }

    pub(crate) fn admit_newcomers(&self) {
        self.ranked_behaviours().iter().for_each(|behaviour| behaviour.admit_newcomers(&self.vm.prelude.close_up));
    }

    /// Enters Lua once for each behaviour, and again after each error to go on from the next instance.
    pub(crate) fn run_frames(&self, handler: &str) {
        for behaviour in self.ranked_behaviours().iter() {
            let definition = behaviour.definition();
            let (selves, last) = {
                let roster = behaviour.roster.borrow();
                (roster.selves.clone(), roster.admitted)
            };
            if last == 0 || (self.is_paused() && !definition.while_paused) {
                continue;
            }
            let Some(handler) = definition.handler(handler) else { continue };
            let mut first = 1;
            while first <= last && !behaviour.account.is_stopped() {
                let run = || self.vm.prelude.run_each.call::<()>((&selves, &handler, first, last, TICK_SECONDS));
                let Err(failure) = self.measured(behaviour.name.text(), || self.vm.guarded(&behaviour.account, run))
                else {
                    break;
                };
                let reached = self.vm.prelude.reached.call(()).unwrap_or(last).clamp(first, last);
                let instance = behaviour.roster.borrow().members[reached - 1].clone();
                self.judge(&instance, failure);
                first = reached + 1;
            }
            self.share_out_frames(behaviour);
            self.report_overruns();
        }
    }
}
