//! Telling behaviours of overlaps and impacts.

use std::hint::black_box;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use mlua::Function;
use orrery_sim::physics::{Contact, ContactKind};
use orrery_sim::{BATCH, Object, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::behaviours::{Behaviour, Behaviours};
use super::blame::Blame;
use super::calls::Calls;
use super::crowding::Crowding;
use super::instances::{Instance, Instances};
use super::scene_state::SceneState;
use super::state::Shared;
use crate::packs::Packs;
use crate::vm::{Account, Slot, Vm};

/// The handlers for contacts, by behaviour and kind of touch: each is looked up once for all of a tick's.
#[derive(Default)]
struct Handlers(FxHashMap<(*const Behaviour, Discriminant<ContactKind>), Option<Function>>);

fn handler_name(kind: &ContactKind) -> &'static str {
    match kind {
        ContactKind::Begin => "onOverlapBegin",
        ContactKind::End => "onOverlapEnd",
        ContactKind::Impact(_) => "onImpact",
    }
}

/// The instances on one object that have a handler, in the order in which they run.
type Listeners = SmallVec<[(Rc<Instance>, Function); 2]>;

/// Calls the handlers for each tick's overlaps and impacts.
pub(crate) struct Contacts {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) world: Shared<World>,
    pub(super) behaviours: Rc<Behaviours>,
    pub(super) instances: Rc<Instances>,
    pub(super) scene_state: Shared<SceneState>,
    pub(super) blame: Rc<Blame>,
    pub(super) calls: Rc<Calls>,
    pub(super) crowding: Rc<Crowding>,
}

impl Contacts {
    /// Calls the handlers for this tick's contacts, pair by pair. Both sides are told, even if the first destroys
    /// either of them.
    pub fn run_contacts(&self) {
        let (contacts, mut handlers) = (self.crowding.find_contacts(), Handlers::default());
        let has_mods = self.packs.content().has_mods();
        let hears_ends = self
            .behaviours
            .ranked()
            .iter()
            .any(|it| it.definition().handler(handler_name(&ContactKind::End)).is_some());
        let batches = contacts.chunks(BATCH).inspect(|batch| self.bring_into_cache(batch));
        for &contact @ Contact { pair: [a, b], kind } in batches.flatten() {
            // Ends come first, so no handler can have brought in a behaviour that hears them.
            let counts = {
                let world = &mut *self.world.borrow_mut();
                world.physics.commit_contact(&world.objects, &contact)
            };
            if !counts || (kind == ContactKind::End && !hears_ends) {
                continue;
            }
            let [mut first, mut second] = [a, b].map(|side| self.listeners(side, &kind, &mut handlers));
            if let ContactKind::Impact(impact) = kind {
                for (listeners, part) in [&mut first, &mut second].into_iter().zip(impact.parts) {
                    if part != a && part != b {
                        listeners.extend(self.listeners(part, &kind, &mut handlers));
                    }
                }
            }
            let call_both = || {
                for (listeners, other, sign) in [(first, Slot::Object(b), -1.0), (second, Slot::Object(a), 1.0)] {
                    if let ContactKind::Impact(impact) = kind {
                        let (normal, point) = (Slot::Vector(impact.normal * sign + 0.0), Slot::Vector(impact.point));
                        self.call_listeners(
                            &listeners,
                            &[other, Slot::Number(impact.closing_speed.into()), normal, point],
                        );
                    } else {
                        self.call_listeners(&listeners, &[other]);
                    }
                }
            };
            match has_mods.then(|| self.mod_that_made(a).or_else(|| self.mod_that_made(b))).flatten() {
                Some(account) if account.is_stopped() => {}
                Some(account) => self.vm.on_behalf_of(&account, call_both),
                None => call_both(),
            }
        }
        self.blame.report_overruns();
    }

    /// Reads the instances that are about to be told. In this short loop, the waits for memory overlap.
    fn bring_into_cache(&self, contacts: &[Contact]) {
        for side in contacts.iter().filter(|it| it.kind != ContactKind::End).flat_map(|it| it.pair) {
            self.instances.borrow_on(side).iter().for_each(|instance| _ = black_box(instance.runs()));
        }
    }

    fn mod_that_made(&self, object: Object) -> Option<Rc<Account>> {
        self.vm.account_of_mod(*self.scene_state.borrow().spawned_by.get(object)?)
    }

    /// Tells the survivors that destroyed objects overlapped, while those handles still work.
    pub fn end_overlaps(&self, destroyed: &[Object]) {
        let mut handlers = Handlers::default();
        for &object in destroyed {
            let partners = {
                let world = &mut *self.world.borrow_mut();
                world.physics.end_overlaps(&world.objects, object)
            };
            for partner in partners {
                self.call_listeners(
                    &self.listeners(partner, &ContactKind::End, &mut handlers),
                    &[Slot::Object(object)],
                );
            }
        }
    }

    fn listeners(&self, object: Object, kind: &ContactKind, Handlers(known): &mut Handlers) -> Listeners {
        let mut listeners = Listeners::new();
        for instance in self.instances.borrow_on(object).iter().filter(|instance| instance.runs()) {
            let look_up = || instance.behaviour.definition().handler(handler_name(kind));
            let handler = known.entry((Rc::as_ptr(&instance.behaviour), discriminant(kind))).or_insert_with(look_up);
            listeners.extend(handler.clone().map(|handler| (instance.clone(), handler)));
        }
        listeners.sort_unstable_by_key(|(instance, _)| instance.run_order());
        listeners
    }

    fn call_listeners(&self, listeners: &Listeners, arguments: &[Slot]) {
        for (instance, handler) in listeners.iter().filter(|(instance, _)| instance.may_finish()) {
            self.calls.run_for(instance, || match *arguments {
                [other, speed, normal, point] => handler.call((&instance.table, other, speed, normal, point)),
                _ => handler.call((&instance.table, arguments[0])),
            });
        }
    }
}
