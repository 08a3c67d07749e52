//! Events: calls of handlers by name, now or after the present step.

use std::collections::VecDeque;
use std::rc::Rc;

use mlua::{IntoLuaMulti, MultiValue};
use orrery_content::{Diagnostic, Name, Result};
use orrery_sim::Object;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::behaviours::Behaviours;
use super::blame::Blame;
use super::calls::Calls;
use super::instances::Instances;
use super::state::Shared;
use crate::packs::PackId;
use crate::vm::{Account, Vm};

const MAX_EVENTS_A_TICK: usize = 100_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Recipients {
    Everyone,
    /// The event goes to one behaviour of an object or, with no name, to each of them.
    Object(Object, Option<Name>),
}

pub(crate) struct Event {
    pub recipients: Recipients,
    pub handler: Box<str>,
    pub arguments: MultiValue,
}

#[derive(Default)]
pub(crate) struct EventQueue {
    /// The events that are waiting, each with the account that pays for its delivery.
    pub(super) queue: VecDeque<(Event, Option<Rc<Account>>)>,
    /// How many events each pack has sent in this tick. A storm in one pack must not silence the others.
    sent: FxHashMap<Option<PackId>, usize>,
}

impl EventQueue {
    pub fn begin_tick(&mut self) {
        self.sent.clear();
    }
}

/// Queues events, and delivers them to the instances that have a handler.
pub(crate) struct Events {
    pub(super) vm: Rc<Vm>,
    pub(super) behaviours: Rc<Behaviours>,
    pub(super) instances: Rc<Instances>,
    pub(super) event_queue: Shared<EventQueue>,
    pub(super) blame: Rc<Blame>,
    pub(super) calls: Rc<Calls>,
}

impl Events {
    pub fn send(&self, event: Event) -> Result<()> {
        let mut events = self.event_queue.borrow_mut();
        let payer = self.vm.payer();
        let sent = events.sent.entry(payer.as_ref().map(|payer| payer.pack)).or_default();
        if *sent >= MAX_EVENTS_A_TICK {
            let error = Diagnostic::error("over 100,000 events were sent in one tick");
            return Err(error.help("look for handlers that keep sending to each other; object.postEvent waits a tick"));
        }
        *sent += 1;
        events.queue.push_back((event, payer));
        Ok(())
    }

    /// Delivers the waiting events in order, and then those that their handlers send.
    pub fn deliver_sent(&self) {
        let next = || self.event_queue.borrow_mut().queue.pop_front();
        while let Some((event, payer)) = next() {
            self.deliver_for(payer.as_ref(), &event);
        }
    }

    /// Delivers an event at the cost of its sender. It is dropped if the sender has since been stopped for passing a
    /// limit.
    pub fn deliver_for(&self, payer: Option<&Rc<Account>>, event: &Event) {
        match payer {
            Some(payer) if payer.is_stopped() => {}
            Some(payer) => self.vm.on_behalf_of(payer, || self.deliver(event)),
            None => self.deliver(event),
        }
        self.blame.report_overruns();
    }

    pub fn deliver(&self, event: &Event) {
        let mut recipients = match &event.recipients {
            Recipients::Object(object, Some(behaviour)) => {
                self.instances.find(*object, behaviour).into_iter().collect()
            }
            Recipients::Object(object, None) => self.instances.on(*object),
            Recipients::Everyone => {
                let behaviours = self.behaviours.ranked();
                let listening =
                    behaviours.iter().filter(|behaviour| behaviour.definition().handler(&event.handler).is_some());
                listening.flat_map(|behaviour| behaviour.instances()).collect()
            }
        };
        recipients.sort_by_key(|instance| instance.run_order());
        for instance in recipients.iter().filter(|instance| instance.runs()) {
            self.calls.call_handler(instance, &event.handler, &event.arguments);
        }
    }

    /// Queues one of the runtime's own events for an object's behaviours. It is dropped if Lua is out of memory.
    pub fn tell(&self, object: Object, handler: &str, argument: &str) {
        if let Ok(arguments) = argument.into_lua_multi(&self.vm.lua) {
            let event = Event { recipients: Recipients::Object(object, None), handler: handler.into(), arguments };
            self.event_queue.borrow_mut().queue.push_back((event, None));
        }
    }

    /// Delivers one of the runtime's own events, after those that are waiting, and then all that it leads to.
    pub fn broadcast_now(&self, handler: &str, arguments: MultiValue) {
        self.event_queue
            .borrow_mut()
            .queue
            .push_back((Event { recipients: Recipients::Everyone, handler: handler.into(), arguments }, None));
        self.deliver_sent();
    }
}
