//! `particles` and `draw`.

use glam::Vec3;
use orrery_sim::effects::Line;
use orrery_sim::physics::sphere_lines;
use orrery_sim::{Object, World, ticks_in};

use crate::binding::{Module, NonNegative, Positive, leaves};

const PARTICLES_DOC: &str = "Driving the emitters of an object's [`particles`](../effects.md#particles) key.";
const DRAW_DOC: &str = "\
Lines for debugging, drawn over the world in global space. A colour is red, green and blue, white by default. They \
show for this tick, or for `seconds`.";

pub(super) const PARTICLES: Module = Module::new("particles", PARTICLES_DOC, &[EMITTING]);
pub(super) const DRAW: Module = Module::new("draw", DRAW_DOC, &[LINES]);

leaves! {
    EMITTING in "particles": |world, _|

    /// Lets out so many from each of its emitters, or by default each one's `burst`.
    fn emit(object: Object, count: Option<NonNegative>) {
        world.emit(object, count.map(|count| count.0 as f32));
    }

    /// Multiplies the `rate` of each of its emitters: 0 turns them off.
    fn setRate(object: Object, factor: NonNegative) {
        world.set_emission(object, factor.0 as f32);
    }
}

leaves! {
    LINES in "draw": |world, _|

    /// A straight line.
    fn line(from: Vec3, to: Vec3, color: Option<Vec3>, seconds: Option<NonNegative>) {
        add(world, [[from, to]].into_iter(), color, seconds);
    }

    /// Three circles.
    fn sphere(position: Vec3, radius: Positive, color: Option<Vec3>, seconds: Option<NonNegative>) {
        add(world, sphere_lines(position, radius.0 as f32), color, seconds);
    }

    /// Shows or hides every collider, sensor, attractor and orbit, as F3 does.
    fn setGuides(shown: bool) {
        world.effects.outlines = shown;
    }
}

fn add(world: &mut World, lines: impl Iterator<Item = [Vec3; 2]>, color: Option<Vec3>, seconds: Option<NonNegative>) {
    let until = world.clock.ticks.saturating_add(seconds.map_or(0, |seconds| ticks_in(seconds.0)));
    lines.for_each(|ends| world.effects.add_line(Line { ends, color: color.unwrap_or(Vec3::ONE).extend(1.0), until }));
}
