use glam::DVec3;
use mlua::Table;
use orrery_content::{Field, OrbitKey};
use orrery_sim::{Object, orbit};

use crate::binding::{Module, branches, leaves};

const DOC: &str = "Orbits that the runtime moves. [Orbits and spheres](../orbits.md) has the keys and the maths.";

pub(super) const MODULE: Module = Module::new("orbit", DOC, &[START, FUNCTIONS]);

branches! {
    START in "orbit": |game, caller|

    /// Sets an orbit, from a table like the `orbit` key. It starts from where the object is when orbits next move.
    fn start(object: Object, orbit: Table) {
        let key = OrbitKey::read(Field::new("orbit", &game.tree_of(Some(&orbit), caller.origin())?))?;
        key.start(&mut game.world.borrow_mut(), object, object)?;
    }
}

leaves! {
    FUNCTIONS in "orbit": |world, _|

    /// Leaves the object where it is.
    fn stop(object: Object) {
        world.stop_orbit(object);
    }

    /// The unit axis that a body turns about, given its offset from the centre and the orbit's bank.
    /// A zero offset gives +Y.
    fn getNormal(radial: DVec3, bank: f64) -> DVec3 {
        orbit::normal(radial, bank)
    }
}
