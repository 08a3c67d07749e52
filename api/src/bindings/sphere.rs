use orrery_sim::{Center, Object};

use crate::glue::{ApiTable, Bindings, NonNegative, Positive, fast_bindings, one_by_one};
use crate::play::Gameplay;

const DOC: &str = "\
Objects that live on the surface of a sphere; see [Orbits and spheres](../orbits.md#spheres). \
`move`, `turnToward` and `getDistance` need `object` to be locked.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("sphere", DOC, &[Bindings::Fast(FUNCTIONS)]);

fast_bindings! {
    FUNCTIONS in "sphere": |world, _|

    /// Holds the object `radius` from a centre, an object or a point, with its +Y outward: at once, and in every tick.
    #[lists(one_by_one)]
    fn lock(object: Object, center: Center, radius: Positive) {
        world.objects.lock(object, center, radius.0)?;
    }

    /// Frees the object from its sphere.
    #[lists(one_by_one)]
    fn unlock(object: Object) {
        world.objects.unlock(object);
    }

    /// Returns whether the object is locked to a sphere.
    fn isLocked(object: Object) -> bool {
        world.objects.lock_center(object).is_some()
    }

    /// Moves the object that many metres along the great circle, carrying its heading along.
    #[lists(one_by_one)]
    fn move(object: Object, right: f64, forward: f64) {
        world.objects.move_on_sphere(object, right, forward)?;
    }

    /// Turns the object about its own up toward `other`, the shortest way. Toward its own spot or the antipode it does
    /// not turn.
    #[lists(one_by_one)]
    fn turnToward(object: Object, other: Object, maxDegrees: NonNegative) {
        world.objects.turn_toward(object, other, maxDegrees.0)?;
    }

    /// Returns the distance between the two along the sphere, in metres, at the radius of `object`.
    fn getDistance(object: Object, other: Object) -> f64 {
        world.objects.arc_distance(object, other)?
    }
}
