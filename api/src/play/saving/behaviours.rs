//! The behaviours and their instances, as plain data.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indexmap::IndexMap;
use orrery_content::{Name, Node, Schema, Source, Text};
use orrery_sim::Object;
use orrery_sim::snapshot::sharing::Shared;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Restoring;
use crate::play::Gameplay;
use crate::play::instances::{Instance, InstanceStatus};
use crate::play::state::GameState;
use crate::scripts::definition::Definition;
use crate::vm::heap::{Root, Roots};

/// A game cannot have so many behaviours, and adding each takes time for those before it.
const MAX_BEHAVIOURS: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub(super) struct BehaviourRecords {
    /// An instance may still go by an older version of its behaviour.
    definitions: Vec<DefinitionRecord>,
    behaviours: Vec<BehaviourRecord>,
    /// These are in the order of attachment.
    instances: Vec<InstanceRecord>,
    /// The properties that instances were given. A snapshot keeps the list as it is, which is quicker than writing each.
    given: Shared<Rc<Vec<Node>>>,
    attached: u64,
    /// Each owed `onUpgrade`: its instance's serial number, its pack and the old version.
    upgrades: Vec<(u64, Text, Text)>,
}

#[derive(Serialize, Deserialize)]
struct DefinitionRecord {
    source: Shared<Rc<Source>>,
    class: Root,
    schema: Shared<Rc<Schema>>,
    schema_changes: u64,
    state: Root,
    order: f64,
    while_paused: bool,
}

#[derive(Serialize, Deserialize)]
struct BehaviourRecord {
    name: Name,
    metatable: Root,
    definition: usize,
    is_stopped: bool,
}

#[derive(Serialize, Deserialize)]
struct InstanceRecord {
    object: Object,
    root: Object,
    behaviour: usize,
    table: Root,
    serial: u64,
    definition: usize,
    given: usize,
    initialised: bool,
    status: InstanceStatus,
}

/// Finds an instance among those that have been restored.
pub(super) fn with_serial(instances: &[Rc<Instance>], serial: u64) -> Option<Rc<Instance>> {
    instances.binary_search_by_key(&serial, |instance| instance.serial).ok().map(|index| instances[index].clone())
}

impl BehaviourRecords {
    pub fn of(state: &GameState, roots: &mut Roots) -> mlua::Result<Self> {
        let mut definitions = IndexMap::<_, _, FxBuildHasher>::default();
        let mut number =
            |definition: &Rc<Definition>| definitions.insert_full(Rc::as_ptr(definition), definition.clone()).0;
        let ranked = state.behaviours.ranked();
        let count = state.instances.by_object.borrow().iter().map(|(_, list)| list.len()).sum();
        let (mut behaviours, mut instances) = (Vec::new(), Vec::with_capacity(count));
        let mut all_given = Vec::with_capacity(count);
        for behaviour in ranked.iter() {
            behaviours.push(BehaviourRecord {
                name: behaviour.name.clone(),
                metatable: roots.add(&behaviour.metatable)?,
                definition: number(&behaviour.definition()),
                is_stopped: behaviour.account.is_stopped() && !behaviour.account.is_mod(),
            });
        }
        for instance in state.instances.by_object.borrow().iter().flat_map(|(_, list)| list) {
            // The instance of a mod that has just gone may wait for its object's removal.
            let is_its = |&index: &usize| ranked.get(index).is_some_and(|it| Rc::ptr_eq(it, &instance.behaviour));
            let Some(behaviour) = [instance.behaviour.rank.get()].into_iter().chain(0..ranked.len()).find(is_its)
            else {
                continue;
            };
            let (definition, given) = &*instance.filled_from.borrow();
            instances.push(InstanceRecord {
                object: instance.object,
                root: instance.root,
                behaviour,
                table: roots.add(&instance.table)?,
                serial: instance.serial,
                definition: number(definition),
                given: all_given.len(),
                initialised: instance.initialised.get(),
                status: instance.status.get(),
            });
            all_given.push(given.clone());
        }
        instances.sort_unstable_by_key(|instance| instance.serial);
        let upgrades = state.upgrades.borrow();
        let owed = upgrades.iter().filter(|(instance, ..)| !instance.has_ended());
        Ok(Self {
            definitions: definitions.values().map(|it| DefinitionRecord::of(it, roots)).collect::<mlua::Result<_>>()?,
            behaviours,
            instances,
            given: Shared(Rc::new(all_given)),
            attached: state.instances.attached.get(),
            upgrades: owed.map(|(instance, pack, version)| (instance.serial, pack.clone(), version.clone())).collect(),
        })
    }

    /// Puts them in place of the game's, and returns the instances in the order of attachment.
    pub fn restore(self, play: &Gameplay, Restoring { roots, .. }: &Restoring) -> Option<Vec<Rc<Instance>>> {
        let state = &play.state;
        let is_in_order = self.instances.is_sorted_by(|a, b| a.serial < b.serial)
            && self.instances.last().is_none_or(|last| last.serial <= self.attached && self.attached < 1 << 62);
        (is_in_order && self.behaviours.len() <= MAX_BEHAVIOURS).then_some(())?;
        state.behaviours.clear();
        state.instances.clear();
        state.instances.attached.set(self.attached);

        let definitions: Vec<_> = self.definitions.into_iter().map(|it| it.restore(roots)).collect::<Option<_>>()?;
        let add = |BehaviourRecord { name, metatable, definition, is_stopped }| {
            let definition = definitions.get::<usize>(definition)?.clone();
            let behaviour = state.behaviours.add(&play.scripts, &name, roots.get(metatable)?, definition).ok()?;
            if is_stopped && !behaviour.account.is_mod() {
                play.vm.halt(&behaviour.account);
            }
            Some(behaviour)
        };
        let behaviours: Vec<_> = self.behaviours.into_iter().map(add).collect::<Option<_>>()?;
        state.behaviours.sort();

        let world = state.world.borrow();
        let attach = |record: InstanceRecord| {
            let instance = Rc::new(Instance {
                object: Some(record.object).filter(|&object| world.objects.contains(object))?,
                root: record.root,
                behaviour: behaviours.get(record.behaviour)?.clone(),
                table: roots.get(record.table)?,
                serial: record.serial,
                index: Cell::new(0),
                filled_from: RefCell::new((
                    definitions.get(record.definition)?.clone(),
                    self.given.0.get(record.given)?.clone(),
                )),
                initialised: Cell::new(record.initialised),
                status: Cell::new(record.status),
            });
            if !instance.has_ended() {
                instance.behaviour.add_instance(&instance);
            }
            state.instances.index(&instance);
            Some(instance)
        };
        let instances: Vec<_> = self.instances.into_iter().map(attach).collect::<Option<_>>()?;
        let owe = |(serial, pack, version)| Some((with_serial(&instances, serial)?, pack, version));
        state.upgrades.replace(self.upgrades.into_iter().map(owe).collect::<Option<_>>()?);
        Some(instances)
    }
}

impl DefinitionRecord {
    fn of(definition: &Definition, roots: &mut Roots) -> mlua::Result<Self> {
        Ok(Self {
            source: Shared(definition.source.clone()),
            class: roots.add(&definition.class)?,
            schema: Shared(definition.schema.clone()),
            schema_changes: definition.schema_changes,
            state: roots.add(definition.state.as_ref())?,
            order: definition.order,
            while_paused: definition.while_paused,
        })
    }

    fn restore(self, roots: &Roots) -> Option<Rc<Definition>> {
        Some(Rc::new(Definition {
            source: self.source.0,
            class: roots.get(self.class)?,
            schema: self.schema.0,
            schema_changes: self.schema_changes.min(1 << 62),
            state: roots.get(self.state)?,
            order: self.order,
            while_paused: self.while_paused,
        }))
    }
}
