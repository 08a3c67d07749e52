//! The functions of `object` and `scene` that change how things look.

use glam::Vec3;
use mlua::{Table, Value};
use orrery_content::{Field, Text, looks, suggest};
use orrery_sim::{Object, Shape};

use crate::binding::{Fault, branches, leaves};

leaves! {
    pub(super) COLORS in "object": |world, _|

    /// Multiplies the colour of its own shape, particles and trail by red, green and blue, given as x, y, z. Tinted
    /// objects are still drawn together.
    fn setTint(object: Object, tint: Vec3) {
        world.set_tint(object, tint.extend(world.tint(object).w));
    }

    /// Its tint's red, green and blue.
    fn getTint(object: Object) -> Vec3 {
        world.tint(object).truncate()
    }

    /// Multiplies the opacity of its own shape. It is clamped to 0..1.
    fn setOpacity(object: Object, opacity: f64) {
        world.set_tint(object, world.tint(object).with_w(opacity.clamp(0.0, 1.0) as f32));
    }

    /// 1, unless it has been set.
    fn getOpacity(object: Object) -> f64 {
        world.tint(object).w.into()
    }

    /// The qualified name of its shape's material; "" if it has none.
    fn getMaterial(object: Object) -> Text {
        world.materials.name(world.shape(object).map(|shape| shape.material).unwrap_or_default()).clone()
    }

    /// Stops its model's animation, and leaves the nodes where they are.
    fn stopAnimation(object: Object) {
        world.stop_clip(object);
    }
}

branches! {
    pub(super) PARTS in "object": |game, caller|

    /// Gives its shape another material; "" is the default one. It must have a shape.
    fn setMaterial(object: Object, name: &str) {
        let mut world = game.world.borrow_mut();
        let shape = world.shape(object).ok_or_else(|| Fault::new("the object has no shape", "give it a `shape` key, or call object.setMesh"))?;
        let material = (!name.is_empty()).then(|| game.content().material_in(&mut world, &caller.qualify(name))).transpose()?;
        world.set_shape(object, Some(Shape { material: material.unwrap_or_default(), ..shape }));
    }

    /// Gives it a built-in mesh, by name, or [one that was built](mesh.md). It keeps its material. nil takes its shape away.
    fn setMesh(object: Object, mesh: Value) {
        let mesh = caller.read(game, "mesh", &mesh, looks::mesh)?;
        let mut world = game.world.borrow_mut();
        let material = world.shape(object).map(|shape| shape.material).unwrap_or_default();
        world.set_shape(object, mesh.map(|mesh| Shape { mesh, material }));
    }

    /// Replaces its light, from a table like the `light` key; nil takes it away.
    fn setLight(object: Object, light: Value) {
        let light = caller.read(game, "light", &light, looks::light)?;
        game.world.borrow_mut().set_light(object, light);
    }

    /// Likewise, its trail. What it has laid fades as it would have.
    fn setTrail(object: Object, trail: Value) {
        let trail = caller.read(game, "trail", &trail, |field| looks::trail(&game.content(), field))?;
        game.world.borrow_mut().set_trail(object, trail);
    }

    /// Plays one of its model's animations from the start. `options` may have `speed` (1) and `loop` (true).
    fn playAnimation(object: Object, name: &str, options: Option<Table>) {
        let read = |keys: Field| Ok((keys.read("speed", Field::number)?, keys.read("loop", Field::boolean)?));
        let (speed, loops) = caller.options(game, options.as_ref(), &["speed", "loop"], read)?;
        let mut world = game.world.borrow_mut();
        if !world.play_clip(object, name, speed.unwrap_or(1.0), loops.unwrap_or(true)) {
            let help = suggest(name, world.clips(object).iter().map(|clip| &clip.name));
            return Err(Fault::new(format!("the object has no animation `{name}`"), &help));
        }
    }

    /// The names of its model's animations.
    fn getAnimations(object: Object) -> Vec<String> {
        game.world.borrow().clips(object).iter().map(|clip| clip.name.to_string()).collect()
    }
}

branches! {
    pub(super) SCENE in "scene": |game, caller|

    /// Replaces the sky, until the next scene: with one in a file, by name, or from a table like the `sky` key.
    fn setSky(sky: Value) {
        let read = caller.read(game, "sky", &sky, |field| Ok((game.content().sky(field)?, field.node.clone())))?;
        let (sky, description) = read.unzip();
        (game.world.borrow_mut().sky, game.stage.borrow_mut().sky) = (sky.unwrap_or_default(), description);
    }

    /// Replaces the post effects, until the next scene, from a table like the `post` key.
    fn setPost(post: Value) {
        game.world.borrow_mut().post = caller.read(game, "post", &post, |field| game.content().post(field))?.unwrap_or_default();
    }
}
