//! The level as objects in a world, to be drawn and pointed at.

use std::rc::Rc;

use glam::Vec3;
use orrery_api::preview::{Preview, PreviewObject};
use orrery_content::{BuiltObject, Diagnostic, Text};
use orrery_sim::{Object, Space, Transform, World};
use rustc_hash::FxHashMap;

use crate::level::{Address, Level, LevelChanges};
use crate::values::joined;

pub struct SceneView {
    pub preview: Rc<Preview>,
    shown: FxHashMap<Text, PreviewObject>,
    /// What each object in the world belongs to: never a prefab's part, but the object that it is a part of.
    owners: FxHashMap<Object, Address>,
}

impl SceneView {
    pub(crate) fn new(preview: Rc<Preview>) -> Self {
        Self { preview, shown: FxHashMap::default(), owners: FxHashMap::default() }
    }

    /// Makes anew the objects that have changed, and those whose references may now mean something else.
    pub(crate) fn update(&mut self, level: &Level, LevelChanges { mut objects, names }: LevelChanges) {
        let described = || level.objects.iter().filter(|(_, it)| !it.references.is_empty());
        let is_affected = |name: &Text| names.contains(name);
        let affected = described().filter(|(_, it)| it.references.iter().any(|it| is_affected(&it.name)));
        objects.extend(affected.map(|(name, _)| name.clone()));
        if objects.is_empty() {
            return;
        }
        self.preview.take_away(objects.iter().filter_map(|name| self.shown.remove(name)).collect::<Vec<_>>());
        let world = self.preview.game.world();
        self.owners.retain(|&object, _| world.objects.contains(object));
        drop(world);

        let mut entries: Vec<_> =
            objects.iter().filter_map(|name| Some(level.objects.get(name)?.entry.clone())).collect();
        entries.sort_by_key(|entry| level.order_of(&entry.name));
        for (entry, shown) in entries.iter().zip(self.preview.show(&entries)) {
            let top = vec![entry.name.clone()];
            if let Some(built) = &shown.built {
                self.note_owners(level, built, top.clone(), &top);
            }
            self.owners.extend(shown.spawned.iter().map(|&object| (object, top.clone())));
            self.shown.insert(entry.name.clone(), shown);
        }

        let remade: rustc_hash::FxHashSet<_> = entries.iter().flat_map(|entry| entry.names()).collect();
        let references = described().flat_map(|(_, it)| &it.references);
        let mut world = self.preview.world_mut();
        for from in references.filter(|it| *it.keys[0] == *"orbit" && remade.contains(&it.name)).map(|it| &it.from) {
            let (Some(built), Some(root)) = (self.built(from), self.built(&from[..1])) else { continue };
            if let Some(orbit) = built.blueprint.orbit.as_ref().filter(|_| world.objects.is_alive(built.object)) {
                // It was marked when it was made, if this fails.
                orbit.start(&mut world, built.object, root.object).ok();
            }
        }
        // A joint goes with either of its ends, so it is made again for an end that has been.
        let references = described().flat_map(|(_, it)| &it.references);
        for from in references.filter(|it| *it.keys[0] == *"joints" && remade.contains(&it.name)).map(|it| &it.from) {
            let (Some(built), Some(root)) = (self.built(from), self.built(&from[..1])) else { continue };
            if world.objects.is_alive(built.object) {
                built
                    .blueprint
                    .joints
                    .iter()
                    .for_each(|joint| drop(joint.apply(&mut world, built.object, root.object)));
            }
        }
        settle(&mut world);
    }

    fn note_owners(&mut self, level: &Level, built: &BuiltObject, address: Address, above: &Address) {
        let owner = if level.is_part(&address) { above } else { &address };
        self.owners.insert(built.object, owner.clone());
        built.children.iter().for_each(|(name, child)| self.note_owners(level, child, joined(&address, name), owner));
    }

    fn built(&self, address: &[Text]) -> Option<&BuiltObject> {
        let top = self.shown.get(address.first()?)?.built.as_ref()?;
        address[1..].iter().try_fold(top, |built, name| built.children.iter().find(|it| it.0 == *name).map(|it| &it.1))
    }

    pub(crate) fn problem(&self, name: &Text) -> Option<&Diagnostic> {
        self.shown.get(name)?.problem.as_ref()
    }

    /// Shows objects with other transforms of their own, and changes no file.
    pub(crate) fn pose(&self, poses: &[(Address, Transform)]) {
        let mut world = self.preview.world_mut();
        for (address, local) in poses {
            if let Some(object) = self.built(address).map(|built| built.object).filter(|&it| world.objects.is_alive(it))
            {
                // Out of range, it stays where it was last shown.
                world
                    .teleport(object, local.translation, Space::Parent)
                    .and_then(|()| world.objects.set_scale(object, local.scale))
                    .ok();
                world.objects.set_rotation(object, local.rotation, Space::Parent);
            }
        }
        settle(&mut world);
    }

    /// Returns the direction against gravity at a point; +Y where there is none.
    pub fn up_at(&self, point: Vec3) -> Vec3 {
        let world = &mut *self.preview.world_mut();
        (-world.physics.gravity_at(&mut world.objects, point)).normalize_or(Vec3::Y)
    }

    /// Returns the first of the level's shapes that a ray meets, how far along, and its normal on the ray's side.
    /// `direction` is of unit length.
    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<(Address, f32, Vec3)> {
        let world = self.preview.game.world();
        let (object, distance, normal) =
            world.drawn(1.0).pick(origin, direction, |it| self.owners.contains_key(&it))?;
        Some((self.owners[&object].clone(), distance, normal))
    }

    /// Returns where an object is shown, and the box in that frame round its shapes and its children's. None if they
    /// have no shapes.
    pub fn bounds(&self, address: &[Text]) -> Option<(Transform, [Vec3; 2])> {
        let world = self.preview.game.world();
        let (drawn, root) =
            (world.drawn(1.0), self.built(address).map(|it| it.object).filter(|&it| world.objects.is_alive(it))?);
        let frame = drawn.transform(root);
        let shapes = world
            .objects
            .subtree(root)
            .filter_map(|object| Some((drawn.transform(object), world.objects.shape(object)?)));
        let points =
            shapes.flat_map(|(at, shape)| corners(shape.mesh.bounds).map(|it| frame.point_in(at.point_out(it))));
        Some((
            frame,
            points.map(|point| [point; 2]).reduce(|[least, most], [point, _]| [least.min(point), most.max(point)])?,
        ))
    }
}

/// Returns the corners of a box. Two are joined by an edge if their indices differ in one bit.
pub fn corners([least, most]: [Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|index| Vec3::select([1, 2, 4].map(|bit| index & bit != 0).into(), most, least))
}

fn settle(world: &mut World) {
    world.prepare_outlines();
    world.objects.update_transforms();
}
