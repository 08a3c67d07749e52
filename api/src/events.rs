//! Events: calls of handlers by name, now or after the present step.

use std::collections::VecDeque;
use std::rc::Rc;

use mlua::MultiValue;
use orrery_content::{Diagnostic, Name, Result};
use orrery_sim::Object;

use rustc_hash::FxHashMap;

use crate::Game;
use crate::vm::{Account, PackId};

const MAX_EVENTS_A_TICK: usize = 100_000;

pub(crate) enum Audience {
    Everyone,
    /// One behaviour of an object, or each of them.
    Object(Object, Option<Name>),
}

pub(crate) struct Event {
    pub audience: Audience,
    pub handler: Box<str>,
    pub arguments: MultiValue,
}

#[derive(Default)]
pub(crate) struct Events {
    /// Each with the account that pays for its delivery.
    queue: VecDeque<(Event, Option<Rc<Account>>)>,
    /// In this tick, by pack: a storm in one must not silence the others.
    sent: FxHashMap<Option<PackId>, usize>,
}

impl Events {
    pub fn begin_tick(&mut self) {
        self.sent.clear();
    }
}

impl Game {
    pub(crate) fn send(&self, event: Event) -> Result<()> {
        let mut events = self.events.borrow_mut();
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

    /// In order, with those that they send in turn.
    pub(crate) fn deliver_sent(&self) {
        let next = || self.events.borrow_mut().queue.pop_front();
        while let Some((event, payer)) = next() {
            self.deliver_for(payer.as_ref(), &event);
        }
    }

    /// An event is dropped if its sender has since been stopped for passing a limit.
    pub(crate) fn deliver_for(&self, payer: Option<&Rc<Account>>, event: &Event) {
        match payer {
            Some(payer) if payer.is_stopped() => {}
            Some(payer) => self.vm.on_behalf_of(payer, || self.deliver(event)),
            None => self.deliver(event),
        }
        self.report_overruns();
    }

    pub(crate) fn deliver(&self, event: &Event) {
        let mut audience = match &event.audience {
            Audience::Object(object, Some(behaviour)) => self.instance(*object, behaviour).into_iter().collect(),
            Audience::Object(object, None) => self.instances_on(*object),
            Audience::Everyone => {
                let behaviours = self.ranked_behaviours();
                let listening =
                    behaviours.iter().filter(|behaviour| behaviour.definition().handler(&event.handler).is_some());
                listening.flat_map(|behaviour| behaviour.instances()).collect()
            }
        };
        audience.sort_by_key(|instance| instance.turn());
        for instance in audience.iter().filter(|instance| instance.runs()) {
            self.call_handler(instance, &event.handler, &event.arguments);
        }
    }

    /// Delivers one of the runtime's own events, after those that are waiting, and then all that it leads to.
    pub(crate) fn tell_everyone(&self, handler: &str, arguments: MultiValue) {
        self.events
            .borrow_mut()
            .queue
            .push_back((Event { audience: Audience::Everyone, handler: handler.into(), arguments }, None));
        self.deliver_sent();
    }
}
