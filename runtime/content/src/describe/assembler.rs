//! Making objects from blueprints, and applying the difference when a blueprint changes.

use std::rc::Rc;

use orrery_sim::snapshot::sharing;
use orrery_sim::{Center, Object, Space, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::blueprint::{Blueprint, NamedBlueprint, OrbitKey};
use super::references::find_object;
use crate::data::tree::{Node, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::Text;
use crate::library::Content;

/// An object, and the blueprint that it was last brought into line with.
#[derive(Clone, Serialize, Deserialize)]
pub struct BuiltObject {
    pub object: Object,
    #[serde(with = "sharing")]
    pub blueprint: Rc<Blueprint>,
    /// The children as they were made, by name. Scripts may since have moved or destroyed them.
    pub children: Vec<(Text, BuiltObject)>,
}

/// An object that was made or changed, whose behaviours are left to the caller.
pub struct ObjectChange {
    pub object: Object,
    /// The top of the description that it is a part of.
    pub root: Object,
    /// The object's old blueprint, or None if it is new.
    pub before: Option<Rc<Blueprint>>,
    pub after: Rc<Blueprint>,
}

/// Makes and changes objects, in one batch. Objects can name each other in any order, so [`Assembler::link`] comes
/// last.
pub struct Assembler<'a> {
    world: &'a mut World,
    content: &'a Content,
    /// The objects that have been made or changed, parents first and in file order.
    pub made: Vec<ObjectChange>,
    /// Objects that are no longer described, for the caller to destroy.
    pub dropped: Vec<Object>,
}

impl<'a> Assembler<'a> {
    pub fn new(world: &'a mut World, content: &'a Content) -> Self {
        Self { world, content, made: Vec::new(), dropped: Vec::new() }
    }

    /// Makes an object and its descendants. For a child, `under` is its parent and the root of its description.
    pub fn create(
        &mut self,
        name: Option<Text>,
        blueprint: &Rc<Blueprint>,
        under: Option<(Object, Object)>,
    ) -> Result<BuiltObject> {
        let spawned = self.world.objects.spawn(name, blueprint.transform, under.map(|(parent, _)| parent));
        let object = spawned.map_err(|error| blueprint.origin.blame(error))?;
        let root = under.map_or(object, |(_, root)| root);
        self.apply(ObjectChange { object, root, before: None, after: blueprint.clone() })?;
        let mut children = Vec::new();
        self.update_entries(&mut children, &blueprint.children, Some((object, root)))?;
        Ok(BuiltObject { object, blueprint: blueprint.clone(), children })
    }

    /// Applies the keys that differ, and touches no other. A destroyed object stays destroyed.
    pub fn update(&mut self, built: &mut BuiltObject, blueprint: &Rc<Blueprint>, root: Object) -> Result<()> {
        let (object, before) = (built.object, std::mem::replace(&mut built.blueprint, blueprint.clone()));
        if !self.world.objects.is_alive(object) {
            return Ok(());
        }
        self.apply(ObjectChange { object, root, before: Some(before), after: blueprint.clone() })?;
        self.update_entries(&mut built.children, &blueprint.children, Some((object, root)))
    }

    /// Brings a scene's objects, or an object's children, into line with `entries`.
    pub fn update_entries(
        &mut self,
        built: &mut Vec<(Text, BuiltObject)>,
        entries: &[NamedBlueprint],
        under: Option<(Object, Object)>,
    ) -> Result<()> {
        let mut unclaimed: FxHashMap<Text, usize> = built.iter().map(|(name, _)| name.clone()).zip(0..).collect();
        for NamedBlueprint { name, blueprint, .. } in entries {
            if let Some(index) = unclaimed.remove(name) {
                let entry = &mut built[index].1;
                self.update(entry, blueprint, under.map_or(entry.object, |(_, root)| root))?;
            } else {
                built.push((name.clone(), self.create(Some(name.clone()), blueprint, under)?));
            }
        }
        let dropped = built.extract_if(.., |(name, _)| unclaimed.contains_key(name));
        self.dropped.extend(dropped.map(|(_, entry)| entry.object));
        Ok(())
    }

    /// Sets the orbits, sphere locks and joints that are new or differ, or whose other ends are among the objects that were
    /// `remade`. One that fails does not keep the rest from being set.
    pub fn link(world: &mut World, made: &[ObjectChange], remade: &[Text]) -> Result<()> {
        let is_kept =
            |old: Option<&Node>, new: Option<&Node>| old == new && !new.is_some_and(|center| center.refers_to(remade));
        // All the old centres go first: with the new ones, they might make a cycle.
        for ObjectChange { object, before, after, .. } in made {
            let Some(before) = before else { continue };
            if !is_kept(before.orbit.as_ref().map(|key| &key.center), after.orbit.as_ref().map(|key| &key.center)) {
                world.objects.stop_orbit(*object);
            }
            if !is_kept(before.sphere_lock.as_ref().map(|key| &key.0), after.sphere_lock.as_ref().map(|key| &key.0)) {
                world.objects.unlock(*object);
            }
        }
        let outcomes: Vec<_> = made.iter().map(|made| link_one(world, made, remade)).collect();
        outcomes.into_iter().collect()
    }

    /// Takes back the objects that were made.
    pub fn discard(world: &mut World, made: &[ObjectChange]) {
        for ObjectChange { object, .. } in made.iter().filter(|made| made.before.is_none()) {
            let destroyed = world.destroy(*object);
            world.remove(&destroyed);
        }
    }

    fn apply(&mut self, made: ObjectChange) -> Result<()> {
        let (object, before, after) = (made.object, made.before.clone(), made.after.clone());
        self.made.push(made);
        let world = &mut *self.world;
        if let Some(before) = &before {
            let (old, new) = (before.transform, after.transform);
            if old.translation != new.translation {
                world.teleport(object, new.translation, Space::Parent).map_err(|error| after.origin.blame(error))?;
            }
            if old.rotation != new.rotation {
                world.objects.set_rotation(object, new.rotation, Space::Parent);
            }
            if old.scale != new.scale {
                world.objects.set_scale(object, new.scale).map_err(|error| after.origin.blame(error))?;
            }
        }
        let before = before.as_deref();
        let old_tags = before.map_or(&[][..], |before| &before.tags);
        old_tags.iter().filter(|tag| !after.tags.contains(tag)).for_each(|tag| world.objects.remove_tag(object, tag));
        after
            .tags
            .iter()
            .filter(|tag| !old_tags.contains(tag))
            .for_each(|tag| world.objects.add_tag(object, tag.clone()));
        if before.is_none_or(|before| before.visible) != after.visible {
            world.objects.set_visible(object, after.visible);
        }
        after.looks.apply(before.map(|before| &before.looks), self.content, world, object)?;
        after
            .physics
            .apply(before.map(|before| &before.physics), world, object)
            .map_err(|error| after.origin.blame(error))
    }
}

fn link_one(
    world: &mut World,
    ObjectChange { object, root, before, after }: &ObjectChange,
    remade: &[Text],
) -> Result<()> {
    after.looks.animate(before.as_ref().map(|before| &before.looks), world, *object);
    if let Some(key) = &after.orbit
        && (before.as_ref().is_none_or(|before| before.orbit != after.orbit) || key.center.refers_to(remade))
        && !world.objects.adjust_orbit(*object, key.orbit)
    {
        key.start(world, *object, *root)?;
    }
    if let Some((node, radius)) = &after.sphere_lock
        && (before.as_ref().is_none_or(|before| before.sphere_lock != after.sphere_lock) || node.refers_to(remade))
    {
        let center = world.objects.lock_center(*object).map_or_else(|| find_center(world, node, *object, *root), Ok)?;
        world.objects.lock(*object, center, *radius).map_err(|error| node.origin.blame(error))?;
    }
    // The joints of an object that has been put somewhere else are made anew there.
    let has_moved = before.as_ref().is_some_and(|before| before.transform != after.transform);
    let old = before.as_ref().map_or(&[][..], |before| &before.joints);
    for gone in old.iter().filter(|old| has_moved || after.joints.iter().all(|new| new.name != old.name)) {
        world.physics.set_joint(&mut world.objects, *object, &gone.name, None)?;
    }
    for key in &after.joints {
        if has_moved || !old.contains(key) || key.to.as_ref().is_some_and(|to| to.refers_to(remade)) {
            key.apply(world, *object, *root)?;
        }
    }
    Ok(())
}

impl OrbitKey {
    /// Starts this orbit afresh. `root` is as in [`find_object`].
    pub fn start(&self, world: &mut World, object: Object, root: Object) -> Result<()> {
        let center = find_center(world, &self.center, object, root)?;
        world.objects.start_orbit(object, center, self.orbit).map_err(|error| self.center.origin.blame(error))
    }
}

fn find_center(world: &World, node: &Node, from: Object, root: Object) -> Result<Center> {
    match node.value {
        Value::Vector(point) => Ok(Center::Point(point)),
        _ => find_object(world, node, from, root).map(Center::Object),
    }
}
