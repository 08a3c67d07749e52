//! The world in a snapshot: its own fields, then what hecs holds, a column for each component.

use std::sync::Arc;

use rapier3d::prelude::ColliderHandle;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize, Serializer};

use super::World;
use crate::animation::model::{Deformed, ModelCopy};
use crate::animation::reach::BendIndex;
use crate::animation::{Animated, Morphs};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::labels::{ObjectName, Tags};
use crate::motion::orbit::OrbitState;
use crate::motion::sphere::SphereLock;
use crate::physics::{Attractor, Body, CharacterState, ColliderSettings, GravityScale, LastGravity, Teleports};
use crate::presentation::camera::Camera;
use crate::presentation::effects::{ActiveEmitters, Trail};
use crate::presentation::looks::{Light, Shape, Tint};
use crate::snapshot::sharing::Shared;

/// Declares every component that is saved as it is.
macro_rules! columns {
    ($($name:ident: $component:ty,)*) => {
        #[derive(Serialize)]
        struct SavedColumns<'a> {
            $($name: Column<'a, $component>,)*
        }

        #[derive(Deserialize)]
        struct RestoredColumns {
            $($name: Vec<(Object, $component)>,)*
        }

        impl<'a> SavedColumns<'a> {
            fn of(entities: &'a hecs::World) -> Self {
                let is_saved = |id| [$(std::any::TypeId::of::<$component>(),)* std::any::TypeId::of::<Arc<ModelCopy>>()].contains(&id);
                debug_assert!(entities.archetypes().all(|it| it.component_types().all(is_saved)), "a component has no column");
                Self { $($name: Column(entities, std::marker::PhantomData),)* }
            }
        }

        impl RestoredColumns {
            fn add_to(self, objects: &mut Objects) -> Option<()> {
                $(add_column(objects, self.$name)?;)*
                Some(())
            }
        }
    };
}

columns! {
    names: ObjectName,
    tags: Tags,
    shapes: Shape,
    tints: Tint,
    lights: Light,
    cameras: Camera,
    emitters: ActiveEmitters,
    trails: Arc<Trail>,
    orbits: OrbitState,
    locks: SphereLock,
    bodies: Body,
    last_gravities: LastGravity,
    gravity_scales: GravityScale,
    attractors: Attractor,
    colliders: ColliderSettings,
    characters: CharacterState,
    teleports: Teleports,
    deformations: Deformed,
    morphs: Morphs,
    animations: Option<Box<Animated>>,
    bends: BendIndex,
}

struct Column<'a, T>(&'a hecs::World, std::marker::PhantomData<T>);

impl<T: hecs::Component + Serialize> Serialize for Column<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.query::<(hecs::Entity, &T)>().iter().map(|(entity, it)| (Object::of(entity), it)))
    }
}

fn add_column<T: hecs::Component>(objects: &mut Objects, column: impl IntoIterator<Item = (Object, T)>) -> Option<()> {
    column
        .into_iter()
        .try_for_each(|(object, it)| objects.contains(object).then(|| objects.set_component(object, Some(it))))
}

/// A world that is ready to be serialised. It is read back as a [`RestoredWorld`].
#[derive(Serialize)]
pub struct SavedWorld<'a> {
    fields: &'a World,
    /// The handles that will be given out next.
    free: Vec<Object>,
    columns: SavedColumns<'a>,
    models: Vec<(Object, Shared<Arc<ModelCopy>>)>,
    reshaped: Vec<ColliderHandle>,
}

#[derive(Deserialize)]
pub struct RestoredWorld {
    fields: Box<World>,
    free: Vec<Object>,
    columns: RestoredColumns,
    models: Vec<(Object, Shared<Arc<ModelCopy>>)>,
    reshaped: Vec<ColliderHandle>,
}

impl RestoredWorld {
    /// Makes again all that is not saved, such as indexes. Returns None if what was read is not sound.
    pub fn into_world(self) -> Option<World> {
        let mut world = *self.fields;
        let objects = &mut world.objects;
        objects.restore(&self.free)?;
        self.columns.add_to(objects)?;
        add_column(objects, self.models.into_iter().map(|(object, copy)| (object, copy.0)))?;
        objects.index_labels();
        world.physics.restore(objects, &self.reshaped)?;
        Some(world)
    }
}

impl World {
    pub fn saved(&self) -> SavedWorld<'_> {
        let entities = &self.objects.entities;
        let mut models = entities.query::<(hecs::Entity, &Arc<ModelCopy>)>();
        SavedWorld {
            fields: self,
            free: entities.freelist().map(Object::of).collect(),
            columns: SavedColumns::of(entities),
            models: models.iter().map(|(entity, copy)| (Object::of(entity), Shared(copy.clone()))).collect(),
            reshaped: self.physics.reshaped_colliders(),
        }
    }

    /// Says whether a world that has been read from a file can be ticked without hanging, drawn and heard. Its
    /// materials, its sky and the HUD's elements are not looked at, and must be replaced.
    pub fn is_sound(&self) -> bool {
        let (objects, entities) = (&self.objects, &self.objects.entities);
        let has_skin = |deformed: &Deformed| {
            deformed
                .skin
                .as_ref()
                .is_none_or(|(Shared(copy), skin)| *skin < copy.model.layout.skins.len() && copy.is_sound())
        };
        self.clock.is_sound()
            && objects.has_sound_leaders()
            && objects.transforms().all(|(_, local)| (local.rotation.length_squared() - 1.0).abs() < 0.1)
            && self.physics.is_sound(objects)
            && entities.query::<&Shape>().iter().all(|shape| self.materials.has(shape.material))
            && entities.query::<&Camera>().iter().all(Camera::is_sound)
            && entities.query::<&Arc<ModelCopy>>().iter().all(|copy| copy.is_sound())
            && entities.query::<&Deformed>().iter().all(has_skin)
            && self.effects.are_sound(objects)
            && self.sounds.are_sound()
            && self.hud.has_sound_areas()
    }

    /// Returns the ids of the meshes that objects are drawn or collide with.
    pub fn meshes_in_use(&self) -> FxHashSet<u64> {
        let mut shapes = self.objects.entities.query::<&Shape>();
        shapes.iter().map(|shape| &shape.mesh).chain(self.physics.meshes()).map(|mesh| mesh.id).collect()
    }
}
