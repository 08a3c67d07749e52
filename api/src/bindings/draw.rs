use glam::Vec3;
use orrery_sim::effects::Line;
use orrery_sim::physics::sphere_lines;
use orrery_sim::{World, ticks_in};

use crate::glue::{ApiTable, Bindings, NonNegative, Positive, fast_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Lines for debugging, drawn over the world in global space. A colour is red, green and blue, white by default. They \
show for this tick, or for `seconds`.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("draw", DOC, &[Bindings::Fast(LINES)]);

fast_bindings! {
    LINES in "draw": |world, _|

    /// Draws a straight line.
    fn line(from: Vec3, to: Vec3, color: Option<Vec3>, seconds: Option<NonNegative>) {
        add(world, [[from, to]].into_iter(), color, seconds);
    }

    /// Draws a sphere as three circles.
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
