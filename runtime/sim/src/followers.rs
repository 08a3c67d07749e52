//! What orbits and sphere locks share: each follows a centre, which may itself follow another.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use crate::nodes::Nodes;
use crate::orbit::{BATCH, Orbiting};
use crate::sphere::Lock;
use crate::transform::in_range;
use crate::{Error, Object, Result, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Center {
    /// In global space.
    Point(Vec3),
    Object(Object),
}

impl Center {
    fn object(self) -> Option<Object> {
        match self {
            Self::Point(_) => None,
            Self::Object(object) => Some(object),
        }
    }

    #[inline(always)]
    pub(crate) fn position(self, nodes: &mut Nodes) -> DVec3 {
        match self {
            Self::Point(point) => point.as_dvec3(),
            Self::Object(object) => nodes.global(object).translation.as_dvec3(),
        }
    }
}

/// Moves a follower to a global position, unless the world cannot hold it.
#[inline(always)]
pub(crate) fn carry_to(nodes: &mut Nodes, object: Object, position: DVec3) {
    let position = position.as_vec3();
    let local = nodes.parent_frame(object).map_or(position, |frame| frame.point_in(position));
    if in_range(position) && in_range(local) && local != nodes[object].local.translation {
        nodes.edit(object).translation = local;
    }
}

/// Moves the orbiters in these slots. Those whose parents or centres have yet to move are left `pending`.
#[inline(never)]
fn move_batch(
    nodes: &mut Nodes,
    batch: &mut [Orbiting],
    slots: &[u32],
    (pass, advance): (u32, bool),
    pending: &mut Vec<Object>,
) {
    let mut offsets = [DVec3::ZERO; BATCH];
    crate::orbit::find_offsets(batch, advance, &mut offsets);
    for ((orbiting, &slot), offset) in batch.iter().zip(slots).zip(&offsets) {
        orbiting.fetch_ahead();
        let Some(object) = nodes.object_in(slot) else { continue };
        let is_placed = |leader: Object| nodes[leader].is_placed_in(pass);
        if nodes[object].parent.is_some() || !orbiting.center.object().is_none_or(is_placed) {
            pending.push(object);
            continue;
        }
        let position = (orbiting.center.position(nodes) + offset).as_vec3();
        nodes[object].followed_in = pass;
        if in_range(position) && position != nodes[object].local.translation {
            nodes.edit(object).translation = position;
        }
    }
}

impl World {
    /// Applies every orbit and sphere lock, a tick on if `advance`. Each goes after all that it depends on, so
    /// nothing lags and the result does not depend on hecs's order.
    pub(crate) fn move_followers(&mut self, advance: bool) {
        self.follower_passes = self.follower_passes.wrapping_add(1);
        let (pass, mut pending) = (self.follower_passes, Vec::new());
        for archetype in self.entities.archetypes().filter(|archetype| !archetype.has::<Lock>()) {
            let Some(mut orbits) = archetype.get::<&mut Orbiting>() else { continue };
            for (batch, slots) in orbits.chunks_mut(BATCH).zip(archetype.ids().chunks(BATCH)) {
                move_batch(&mut self.nodes, batch, slots, (pass, advance), &mut pending);
            }
        }
        for orbiting in self.entities.query_mut::<&mut Orbiting>().with::<&Lock>() {
            orbiting.advance(advance);
        }
        pending.extend(self.entities.query_mut::<hecs::Entity>().with::<&Lock>().into_iter().map(Object::of));

        while let Some(&object) = pending.last() {
            if self.nodes[object].followed_in == pass {
                pending.pop();
            } else if let Some(leader) = self.leaders(object).find(|&leader| self.nodes[leader].followed_in != pass) {
                pending.push(leader);
            } else {
                if let Ok(orbiting) = self.entities.query_one_mut::<&mut Orbiting>(object.entity()) {
                    let position = orbiting.center.position(&mut self.nodes) + orbiting.offset();
                    carry_to(&mut self.nodes, object, position);
                }
                self.hold(object);
                self.nodes[object].followed_in = pass;
            }
        }
    }

    pub(crate) fn position(&mut self, object: Object) -> DVec3 {
        Center::Object(object).position(&mut self.nodes)
    }

    /// Checks and records that `object` is about to follow `center`.
    pub(crate) fn follow(&mut self, object: Object, center: Center) -> Result<()> {
        if let Center::Object(leader) = center {
            if self.depends_on(leader, object) {
                return Err(Error::CenterCycle);
            }
            self.nodes[leader].leads = true;
        }
        self.nodes[object].follows = true;
        Ok(())
    }

    /// Whether moving `leader` would move `object`.
    pub(crate) fn depends_on(&self, object: Object, leader: Object) -> bool {
        let node = &self.nodes[leader];
        // A destroyed child is not among its parent's children, and so must be traced upward.
        if !node.leads && !node.has_children() && self.nodes[object].alive {
            return object == leader;
        }
        let mut seen = FxHashSet::default();
        let mut pending = vec![object];
        while let Some(next) = pending.pop() {
            if next == leader {
                return true;
            }
            pending.extend(self.leaders(next).filter(|&found| seen.insert(found)));
        }
        false
    }

    /// Tells the object's orbit and lock that it was put somewhere new.
    #[inline]
    pub(crate) fn note_placed(&mut self, object: Object) {
        if self.nodes[object].follows {
            self.restart_orbit(object);
            self.forget_carry(object);
        }
    }

    /// Leaves the followers of objects that are about to be removed with their last positions.
    pub(crate) fn release_followers_of(&mut self, leaving: &[Object]) {
        let leaders: FxHashSet<_> =
            leaving.iter().filter(|&&object| self.contains(object) && self.nodes[object].leads).collect();
        if leaders.is_empty() {
            return;
        }
        let mut release = |center: &mut Center| {
            if center.object().is_some_and(|object| leaders.contains(&object)) {
                *center = Center::Point(center.position(&mut self.nodes).as_vec3());
            }
        };
        self.entities.query_mut::<&mut Orbiting>().into_iter().for_each(|orbiting| release(&mut orbiting.center));
        self.entities.query_mut::<&mut Lock>().into_iter().for_each(|lock| release(&mut lock.center));
    }

    /// The objects that this one's position depends on directly.
    fn leaders(&self, object: Object) -> impl Iterator<Item = Object> + use<> {
        let node = &self.nodes[object];
        let mut leaders = [node.parent, None, None];
        if node.follows {
            leaders[1] = self.component::<Orbiting>(object).and_then(|orbiting| orbiting.center.object());
            leaders[2] = self.component::<Lock>(object).and_then(|lock| lock.center.object());
        }
        leaders.into_iter().flatten()
    }
}
