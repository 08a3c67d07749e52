use glam::DVec3;
use mlua::Table;
use orrery_content::{Field, OrbitKey};
use orrery_sim::{Object, orbit};

use crate::glue::{ApiTable, Bindings, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "Orbits that the runtime moves. [Orbits and spheres](../orbits.md) has the keys and the maths.";

pub(super) const TABLE: ApiTable<Gameplay> =
    ApiTable::new("orbit", DOC, &[Bindings::Full(START), Bindings::Fast(FUNCTIONS)]);

full_bindings! {
    START in "orbit": |play: &Gameplay, caller|

    /// Sets an orbit, from a table like the `orbit` key. It starts from where the object is when orbits next move.
    fn start(object: Object, orbit: Table) {
        let key = OrbitKey::read(Field::new("orbit", &caller.description(play, Some(&orbit))?))?;
        key.start(&mut play.state.world.borrow_mut(), object, object)?;
    }
}

fast_bindings! {
    FUNCTIONS in "orbit": |world, _|

    /// Stops an object's orbit, and leaves the object where it is.
    fn stop(object: Object) {
        world.objects.stop_orbit(object);
    }

    /// Returns the unit axis that a body turns about, given its offset from the centre and the orbit's bank. A zero
    /// offset gives +Y.
    fn getNormal(radial: DVec3, bank: f64) -> DVec3 {
        orbit::normal(radial, bank)
    }
}
