//! Telling behaviours of overlaps and impacts.

use mlua::IntoLuaMulti;
use orrery_sim::Object;
use orrery_sim::physics::{Contact, Touch};

use crate::Game;
use crate::binding::Slot;
use crate::instances::InstanceList;

impl Game {
    /// Pair by pair. Both sides are told, even if the first destroys either of them.
    pub(crate) fn run_contacts(&self) {
        let contacts = self.world.borrow_mut().contacts();
        for contact @ Contact { pair: [a, b], touch } in contacts {
            if !self.world.borrow_mut().take_up(&contact) {
                continue;
            }
            for (listeners, other, sign) in [(self.listeners(a), b, -1.0), (self.listeners(b), a, 1.0)] {
                let other = Slot::Object(other);
                match touch {
                    Touch::Begin => self.tell(&listeners, "onOverlapBegin", other),
                    Touch::End => self.tell(&listeners, "onOverlapEnd", other),
                    Touch::Impact(impact) => {
                        let (normal, point) = (Slot::Vector(impact.normal * sign + 0.0), Slot::Vector(impact.point));
                        self.tell(&listeners, "onImpact", (other, impact.closing_speed, normal, point));
                    }
                }
            }
        }
    }

    /// Tells the survivors that destroyed objects overlapped, while those handles still work.
    pub(crate) fn end_overlaps(&self, destroyed: &[Object]) {
        for &object in destroyed {
            let partners = self.world.borrow_mut().end_overlaps(object);
            for partner in partners {
                self.tell(&self.listeners(partner), "onOverlapEnd", Slot::Object(object));
            }
        }
    }

    fn listeners(&self, object: Object) -> InstanceList {
        let mut instances = self.instances_on(object);
        instances.retain(|instance| instance.runs());
        instances.sort_unstable_by_key(|instance| instance.turn());
        instances
    }

    fn tell(&self, listeners: &InstanceList, handler: &str, arguments: impl IntoLuaMulti + Copy) {
        for instance in listeners.iter().filter(|instance| instance.has_last_word()) {
            self.call_handler(instance, handler, arguments);
        }
    }
}
