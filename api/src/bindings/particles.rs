use orrery_sim::Object;

use crate::glue::{ApiTable, Bindings, NonNegative, fast_bindings};
use crate::play::Gameplay;

const DOC: &str = "Driving the emitters of an object's [`particles`](../effects.md#particles) key.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("particles", DOC, &[Bindings::Fast(EMITTING)]);

fast_bindings! {
    EMITTING in "particles": |world, _|

    /// Emits `count` particles at once from each of the object's emitters. By default each emits its `burst`.
    fn emit(object: Object, count: Option<NonNegative>) {
        world.objects.emit(object, count.map(|count| count.0 as f32));
    }

    /// Multiplies the `rate` of each of the object's emitters: 0 turns them off.
    fn setRate(object: Object, factor: NonNegative) {
        world.objects.set_emission(object, factor.0 as f32);
    }
}
