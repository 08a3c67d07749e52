//! Telling behaviours of overlaps and impacts.

use std::rc::Rc;

use mlua::Function;
use orrery_sim::Object;
use orrery_sim::physics::{Contact, Touch};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Game;
use crate::behaviours::Behaviour;
use crate::binding::Slot;
use crate::instances::Instance;

const HANDLERS: [&str; 3] = ["onOverlapBegin", "onOverlapEnd", "onImpact"];
const ON_END: usize = 1;

/// Each behaviour's handlers for contacts, looked up once for all of a tick's.
#[derive(Default)]
struct Handlers(FxHashMap<*const Behaviour, [Option<Function>; 3]>);

/// Those of one object that have a handler, in their turns.
type Listeners = SmallVec<[(Rc<Instance>, Function); 2]>;

impl Game {
    /// Pair by pair. Both sides are told, even if the first destroys either of them.
    pub(crate) fn run_contacts(&self) {
        let (contacts, mut handlers) = (self.world.borrow_mut().contacts(), Handlers::default());
        let hears_ends = self.ranked_behaviours().iter().any(|it| it.definition().handler(HANDLERS[ON_END]).is_some());
        for contact @ Contact { pair: [a, b], touch } in contacts {
            // Ends come first, so no handler can have brought in a behaviour that hears them.
            if !self.world.borrow_mut().take_up(&contact) || (touch == Touch::End && !hears_ends) {
                continue;
            }
            let kind = match touch {
                Touch::Begin => 0,
                Touch::End => ON_END,
                Touch::Impact(_) => 2,
            };
            let [first, second] = [a, b].map(|side| self.listeners(side, kind, &mut handlers));
            for (listeners, other, sign) in [(first, Slot::Object(b), -1.0), (second, Slot::Object(a), 1.0)] {
                if let Touch::Impact(impact) = touch {
                    let (normal, point) = (Slot::Vector(impact.normal * sign + 0.0), Slot::Vector(impact.point));
                    self.tell(&listeners, &[other, Slot::Number(impact.closing_speed.into()), normal, point]);
                } else {
                    self.tell(&listeners, &[other]);
                }
            }
        }
    }

    /// Tells the survivors that destroyed objects overlapped, while those handles still work.
    pub(crate) fn end_overlaps(&self, destroyed: &[Object]) {
        let mut handlers = Handlers::default();
        for &object in destroyed {
            let partners = self.world.borrow_mut().end_overlaps(object);
            for partner in partners {
                self.tell(&self.listeners(partner, ON_END, &mut handlers), &[Slot::Object(object)]);
            }
        }
    }

    fn listeners(&self, object: Object, kind: usize, Handlers(known): &mut Handlers) -> Listeners {
        let mut listeners = Listeners::new();
        for instance in self.instances.borrow().on(object).iter().filter(|instance| instance.runs()) {
            let look_up = || HANDLERS.map(|name| instance.behaviour.definition().handler(name));
            let handler = &known.entry(Rc::as_ptr(&instance.behaviour)).or_insert_with(look_up)[kind];
            listeners.extend(handler.clone().map(|handler| (instance.clone(), handler)));
        }
        listeners.sort_unstable_by_key(|(instance, _)| instance.turn());
        listeners
    }

    fn tell(&self, listeners: &Listeners, arguments: &[Slot]) {
        for (instance, handler) in listeners.iter().filter(|(instance, _)| instance.has_last_word()) {
            self.run_for(instance, || match *arguments {
                [other, speed, normal, point] => handler.call((&instance.table, other, speed, normal, point)),
                _ => handler.call((&instance.table, arguments[0])),
            });
        }
    }
}
