//! The functions of `object` that change how it looks.

use glam::Vec3;
use mlua::Value;
use orrery_content::{Text, looks};
use orrery_sim::{Object, Shape};

use crate::glue::{BindingError, fast_bindings, full_bindings};
use crate::play::Gameplay;

fast_bindings! {
    pub(super) COLORS in "object": |world, _|

    /// Multiplies the colour of the object's own shape, model, particles and trail by red, green and blue, given as x,
    /// y, z. Tinted objects are still drawn together.
    fn setTint(object: Object, tint: Vec3) {
        world.objects.set_tint(object, tint.extend(world.objects.tint(object).w));
    }

    /// Returns the red, green and blue of the object's tint.
    fn getTint(object: Object) -> Vec3 {
        world.objects.tint(object).truncate()
    }

    /// Multiplies the opacity of the object's own shape and model. It is clamped to 0..1.
    fn setOpacity(object: Object, opacity: f64) {
        world.objects.set_tint(object, world.objects.tint(object).with_w(opacity.clamp(0.0, 1.0) as f32));
    }

    /// Returns the factor on the object's opacity, which is 1 unless it has been set.
    fn getOpacity(object: Object) -> f64 {
        world.objects.tint(object).w.into()
    }

    /// Returns the qualified name of the material of the object's shape, or "" if it has none.
    fn getMaterial(object: Object) -> Text {
        world.materials.name(world.objects.shape(object).map(|shape| shape.material).unwrap_or_default()).clone()
    }
}

full_bindings! {
    pub(super) PARTS in "object": |play: &Gameplay, caller|

    /// Gives the object's shape another material; "" is the default one. It must have a shape.
    fn setMaterial(object: Object, name: &str) {
        let mut world = play.state.world.borrow_mut();
        let shape = world.objects.shape(object).ok_or_else(|| BindingError::new("the object has no shape", "give it a `shape` key, or call object.setMesh"))?;
        let material = (!name.is_empty()).then(|| play.packs.content().material_in(&mut world, &caller.qualify(name))).transpose()?;
        world.objects.set_shape(object, Some(Shape { material: material.unwrap_or_default(), ..shape }));
    }

    /// Gives the object a built-in mesh, by name, or [one that was built](mesh.md). It keeps its material. nil takes
    /// its shape away.
    fn setMesh(object: Object, mesh: Value) {
        let mesh = caller.read(play, "mesh", &mesh, looks::mesh)?;
        let mut world = play.state.world.borrow_mut();
        let material = world.objects.shape(object).map(|shape| shape.material).unwrap_or_default();
        world.objects.set_shape(object, mesh.map(|mesh| Shape { mesh, material }));
    }

    /// Replaces the object's light, from a table like the `light` key; nil takes it away.
    fn setLight(object: Object, light: Value) {
        let light = caller.read(play, "light", &light, looks::light)?;
        play.state.world.borrow_mut().objects.set_light(object, light);
    }

    /// Replaces the object's trail, from a table like the `trail` key. nil takes it away. What it has already laid
    /// fades as it would have.
    fn setTrail(object: Object, trail: Value) {
        let trail = caller.read(play, "trail", &trail, |field| looks::trail(&play.packs.content(), field))?;
        play.state.world.borrow_mut().objects.set_trail(object, trail);
    }
}
