//! What orbits and sphere locks share: each follows a centre, which may itself follow another.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::orbit::OrbitState;
use super::sphere::SphereLock;
use super::swarms::{Pass, move_orbiters};
use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::center::Center;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::move_to_global;

impl Objects {
    /// Applies every orbit and sphere lock, so many ticks on. Each goes after all that it depends on, so
    /// nothing lags and the result does not depend on hecs's order.
    pub(crate) fn move_followers(&mut self, ticks: f64) {
        self.follower_passes = self.follower_passes.wrapping_add(1);
        let (pass, mut pending) = (self.follower_passes, Vec::new());
        for archetype in self.entities.archetypes().filter(|archetype| !archetype.has::<SphereLock>()) {
            let Some(mut orbits) = archetype.get::<&mut OrbitState>() else { continue };
            move_orbiters(&mut self.nodes, &mut orbits, archetype.ids(), Pass { number: pass, ticks }, &mut pending);
        }
        for orbiting in self.entities.query_mut::<&mut OrbitState>().with::<&SphereLock>() {
            orbiting.advance(ticks);
        }
        pending.extend(self.entities.query_mut::<hecs::Entity>().with::<&SphereLock>().into_iter().map(Object::of));

        while let Some(&object) = pending.last() {
            if self.nodes[object].following.pass == pass {
                pending.pop();
            } else if let Some(leader) = self.leaders(object).find(|&leader| self.nodes[leader].following.pass != pass)
            {
                pending.push(leader);
            } else {
                if let Ok(orbiting) = self.entities.query_one_mut::<&mut OrbitState>(object.entity()) {
                    let position = orbiting.center.position(&mut self.nodes) + orbiting.offset();
                    move_to_global(&mut self.nodes, object, position);
                }
                self.snap_to_sphere(object);
                self.nodes[object].following.pass = pass;
            }
        }
    }

    /// Checks and records that `object` is about to follow `center`.
    pub(crate) fn follow(&mut self, object: Object, center: Center) -> Result<()> {
        if let Center::Object(leader) = center {
            if self.depends_on(leader, object) {
                return Err(WorldError::CenterCycle);
            }
            self.nodes[leader].following.leads = true;
        }
        self.nodes[object].following.follows = true;
        Ok(())
    }

    /// Returns whether moving `leader` would move `object`.
    pub(crate) fn depends_on(&self, object: Object, leader: Object) -> bool {
        let node = &self.nodes[leader];
        // A destroyed child is not among its parent's children, and so must be traced upward.
        if !node.following.leads && !node.has_children() && self.nodes[object].alive {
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
        if self.nodes[object].following.follows {
            self.restart_orbit(object);
            self.reanchor_lock(object);
        }
    }

    /// Leaves the followers of objects that are about to be removed with their last positions.
    pub(crate) fn release_followers_of(&mut self, leaving: &[Object]) {
        let leaders: FxHashSet<_> =
            leaving.iter().filter(|&&object| self.contains(object) && self.nodes[object].following.leads).collect();
        if leaders.is_empty() {
            return;
        }
        let mut release = |center: &mut Center| {
            if center.object().is_some_and(|object| leaders.contains(&object)) {
                *center = Center::Point(center.position(&mut self.nodes).as_vec3());
            }
        };
        self.entities.query_mut::<&mut OrbitState>().into_iter().for_each(|orbiting| release(&mut orbiting.center));
        self.entities.query_mut::<&mut SphereLock>().into_iter().for_each(|lock| release(&mut lock.center));
    }

    /// Moves the fixed centres of orbits and locks along with the whole world.
    pub(crate) fn shift_followers(&mut self, offset: Vec3) {
        self.entities.query_mut::<&mut OrbitState>().into_iter().for_each(|orbiting| orbiting.center.shift(offset));
        for (entity, lock) in self.entities.query_mut::<(hecs::Entity, &mut SphereLock)>() {
            lock.center.shift(offset);
            if self.nodes[Object::of(entity)].parent.is_none() {
                lock.anchor += offset.as_dvec3();
            }
        }
    }

    /// Says whether every parent and centre exists, and nothing depends on itself. Only a forged world fails this.
    pub(crate) fn has_sound_leaders(&self) -> bool {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            UnderWay,
            Done,
        }
        let (mut visits, mut pending) = (vec![Visit::NotYet; self.nodes.slot_count()], Vec::new());
        for first in self.nodes.objects() {
            pending.push(first);
            while let Some(&object) = pending.last() {
                let follows = self.entities.satisfies::<hecs::Or<&OrbitState, &SphereLock>>(object.entity());
                visits[object.index()] = Visit::UnderWay;
                match self.leaders(object).find(|&it| !self.contains(it) || visits[it.index()] != Visit::Done) {
                    _ if follows && !self.nodes[object].following.follows => return false,
                    Some(leader) if !self.contains(leader) || visits[leader.index()] == Visit::UnderWay => {
                        return false;
                    }
                    Some(leader) => pending.push(leader),
                    None => {
                        visits[object.index()] = Visit::Done;
                        pending.pop();
                    }
                }
            }
        }
        true
    }

    /// Returns the objects that this one's position depends on directly.
    fn leaders(&self, object: Object) -> impl Iterator<Item = Object> + use<> {
        let node = &self.nodes[object];
        let mut leaders = [node.parent, None, None];
        if node.following.follows {
            leaders[1] = self.component::<OrbitState>(object).and_then(|orbiting| orbiting.center.object());
            leaders[2] = self.component::<SphereLock>(object).and_then(|lock| lock.center.object());
        }
        leaders.into_iter().flatten()
    }
}
