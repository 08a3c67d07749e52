//! The functions of `object` that play clips, set morph targets and bend limbs.

use glam::{DQuat, DVec4, Quat, Vec3};
use mlua::Table;
use orrery_content::{Diagnostic, Field, Result, Text, clips, suggest};
use orrery_sim::animation::{BlendPoint, MAX_LAYERS, MAX_OWN_CLIPS, PlayError, Playback, Reach};
use orrery_sim::{Object, Objects, rotation};

use crate::glue::{BindingError, BindingResult, WholeNumber, fast_bindings, full_bindings};
use crate::play::Gameplay;

/// The most clips that one blend may have.
const MAX_BLENDED: usize = 64;
/// The largest weight of a morph target, either way.
const MAX_MORPH_WEIGHT: f64 = 100.0;

full_bindings! {
    pub(super) CLIPS in "object": |play: &Gameplay, caller|

    /// Plays one of the object's animations from its start. `options` may have `speed` (1), `loop` (true), `fade` (0
    /// seconds), `layer` (1), `weight` (1), `mask` (a bone's name) and `phase` (0). One that does not loop ends with the
    /// event `onAnimationEnd(name)`. [Animation](../animation.md) has the rules.
    fn playAnimation(object: Object, name: &str, options: Option<Table>) {
        let known = ["speed", "loop", "fade", "layer", "weight", "mask", "phase"];
        let playback = caller.options(play, options.as_ref(), &known, |keys| playback(play, object, keys))?;
        let objects = &mut play.state.world.borrow_mut().objects;
        objects.play_clip(object, name, playback).map_err(|error| refusal(objects, object, error))?;
    }

    /// Plays several looping animations as one, in step, mixed by the value of `setBlend`. `points` is a list such as
    /// `{ { name = "Idle", at = 0 }, { name = "Run", at = 6, speed = 1.2 } }`. `options` is as for `playAnimation`.
    fn blendAnimations(object: Object, points: Table, options: Option<Table>) {
        let known = ["speed", "fade", "layer", "weight", "mask", "phase"];
        let playback = caller.options(play, options.as_ref(), &known, |keys| playback(play, object, keys))?;
        let points = blend_points(Field::new("points", &caller.description(play, Some(&points))?))?;
        let objects = &mut play.state.world.borrow_mut().objects;
        objects.play_blend(object, points, playback).map_err(|error| refusal(objects, object, error))?;
    }

    /// Stops the object's animations, and leaves its nodes where they are. `options` may have `layer`, to stop only
    /// that, and `fade`, the seconds over which the nodes go back to what lies below.
    fn stopAnimation(object: Object, options: Option<Table>) {
        let read = |keys: Field| Ok((keys.read("layer", layer)?, keys.read("fade", Field::non_negative)?));
        let (layer, fade) = caller.options(play, options.as_ref(), &["layer", "fade"], read)?;
        play.state.world.borrow_mut().objects.stop_clips(object, layer, fade.unwrap_or(0.0));
    }

    /// Returns the names of the object's animations: its model's, and then those of `setAnimation`.
    fn getAnimations(object: Object) -> Vec<String> {
        play.state.world.borrow().objects.clips(object).iter().map(|clip| clip.name.to_string()).collect()
    }

    /// Gives the object an animation of its own, from a table like [a clip of
    /// `std:animator`](../std/animation.md#clips), without `fade`. nil takes it away. Its parts are found under `root`,
    /// which is the object unless you give it.
    fn setAnimation(object: Object, name: &str, clip: Option<Table>, root: Option<Object>) {
        let clip = caller.read(play, "clip", &clip.map_or(mlua::Value::Nil, mlua::Value::Table), |it| clips::read(name, it))?;
        let (objects, root) = (&mut play.state.world.borrow_mut().objects, root.unwrap_or(object));
        if let Some(track) = clip.iter().flat_map(|clip| &*clip.tracks).find(|it| objects.find_child(root, &it.node).is_none()) {
            let message = format!("the clip \"{name}\" moves \"{}\", but the object has no such descendant", track.node);
            return Err(BindingError::new(message, &suggest_descendant(objects, root, &track.node)));
        }
        objects.set_own_clip(object, name, clip.map(|clip| (clip, root))).map_err(|error| refusal(objects, object, error))?;
    }

    /// Bends a bone's parent and grandparent so that the bone comes to a point, for this tick. `options` may have
    /// `weight` (1), `pole`, a point toward which the joint between them bends, and `rotation`, how the bone
    /// itself is to be turned, as three Euler angles or the four parts of a quaternion. All is global.
    fn reach(bone: Object, target: Vec3, options: Option<Table>) {
        let reach = caller.options(play, options.as_ref(), &["weight", "pole", "rotation"], |keys| {
            let rotation = keys.read("rotation", euler_or_quaternion)?;
            Ok(Reach { target, pole: keys.read("pole", Field::vector)?, rotation, weight: weight(keys)? })
        })?;
        let world = &mut *play.state.world.borrow_mut();
        if !world.reaches.add(&mut world.objects, bone, reach) {
            return Err(BindingError::new("the bone has no grandparent", "give the end of a limb, such as a hand or a foot"));
        }
    }
}

fast_bindings! {
    pub(super) POSES in "object": |world, _|

    /// Sets the value that mixes the animations of `blendAnimations`, on a layer which is 1 unless you give it.
    fn setBlend(object: Object, value: f64, layer: Option<WholeNumber>) {
        world.objects.set_blend(object, layer_number(layer), value as f32);
    }

    /// Returns the name of the animation that a layer plays, and how many seconds into it it is; nil if it plays none.
    /// The layer is 1 unless you give it.
    fn getAnimation(object: Object, layer: Option<WholeNumber>) -> Option<(Text, f64)> {
        world.objects.playing_clip(object, layer_number(layer))
    }

    /// Returns how long one of the object's animations is, in seconds.
    fn getAnimationLength(object: Object, name: &str) -> f64 {
        let clip = world.objects.clips(object).into_iter().find(|clip| *clip.name == *name);
        clip.ok_or_else(|| refusal(&world.objects, object, PlayError::NoSuchClip(name.into())))?.length.into()
    }

    /// Sets the weight of a morph target, which Blender calls a shape key, wherever the object's model has one of that
    /// name. 0 is none of it and 1 is all; it is clamped to -100..100.
    fn setMorph(object: Object, name: &str, weight: f64) {
        for (holder, index) in morph_targets(&world.objects, object, name)? {
            world.objects.set_morph_weight(holder, index, weight.clamp(-MAX_MORPH_WEIGHT, MAX_MORPH_WEIGHT) as f32);
        }
    }

    /// Returns the weight of a morph target, as a script or an animation last set it.
    fn getMorph(object: Object, name: &str) -> f64 {
        let (holder, index) = morph_targets(&world.objects, object, name)?[0];
        world.objects.morph_weight(holder, index).unwrap_or(0.0).into()
    }
}

fn layer(field: Field) -> Result<u32> {
    let is_layer = |number: f64| (1.0..=1e9).contains(&number) && number.fract() == 0.0;
    Ok(field.number_that("a whole number from 1", is_layer)? as u32)
}

fn layer_number(layer: Option<WholeNumber>) -> u32 {
    layer.map_or(1, |layer| layer.0.try_into().unwrap_or(0))
}

fn weight(keys: Field) -> Result<f32> {
    Ok(keys.number_or("weight", Field::number, 1.0)?.clamp(0.0, 1.0))
}

fn euler_or_quaternion(field: Field) -> Result<Quat> {
    let parts = field.list().and_then(|parts| parts.map(Field::number).collect::<Result<Vec<_>>>()).unwrap_or_default();
    match <[f64; 4]>::try_from(parts).ok().and_then(|parts| DVec4::from(parts).try_normalize()) {
        Some(unit) => Ok(DQuat::from_vec4(unit).as_quat()),
        None => Ok(rotation::from_euler(field.vector()?.as_dvec3())),
    }
}

fn playback(play: &Gameplay, object: Object, keys: Field) -> Result<Playback> {
    let mask = |field: Field| {
        let (name, objects) = (field.string()?, &play.state.world.borrow().objects);
        let missing = || {
            Diagnostic::error(format!("the object has no bone `{name}`"))
                .help(suggest_descendant(objects, object, name))
        };
        objects.find_child(object, name).ok_or_else(missing)
    };
    Ok(Playback {
        speed: keys.read("speed", Field::number)?.unwrap_or(1.0),
        loops: keys.read("loop", Field::boolean)?.unwrap_or(true),
        fade: keys.read("fade", Field::non_negative)?.unwrap_or(0.0),
        layer: keys.read("layer", layer)?.unwrap_or(1),
        weight: weight(keys)?,
        mask: keys.read("mask", mask)?,
        phase: keys.read("phase", Field::fraction)?,
    })
}

fn blend_points(list: Field) -> Result<Vec<BlendPoint>> {
    let point = |field: Field| {
        let keys = field.table(&["name", "at", "speed"])?;
        Ok(BlendPoint {
            name: keys.require("name", "\"Walk\"")?.string()?.clone(),
            at: keys.require("at", "2")?.number()? as f32,
            speed: keys.read("speed", Field::number)?.unwrap_or(1.0),
        })
    };
    let points: Vec<_> = list.list()?.map(point).collect::<Result<_>>()?;
    if (1..=MAX_BLENDED).contains(&points.len()) {
        Ok(points)
    } else {
        Err(list.wrong(&format!("a list of 1 to {MAX_BLENDED} clips")))
    }
}

fn suggest_descendant(objects: &Objects, root: Object, name: &str) -> String {
    suggest(name, objects.subtree(root).skip(1).filter_map(|object| objects.name(object)))
}

fn refusal(objects: &Objects, object: Object, error: PlayError) -> BindingError {
    match error {
        PlayError::NoSuchClip(name) => {
            let help = suggest(&name, objects.clips(object).iter().map(|clip| &clip.name));
            BindingError::new(format!("the object has no animation `{name}`"), &help)
        }
        PlayError::TooManyLayers => BindingError::new(
            format!("the object already plays {MAX_LAYERS} layers"),
            "stop one, or use one of them again",
        ),
        PlayError::TooManyClips => {
            BindingError::new(format!("the object already has {MAX_OWN_CLIPS} animations of its own"), "take one away")
        }
    }
}

/// Returns the holder and the index of each morph target of a name. There is at least one.
fn morph_targets(objects: &Objects, object: Object, name: &str) -> BindingResult<Vec<(Object, u32)>> {
    let all = objects.morph_targets(object);
    let named: Vec<_> =
        all.iter().filter(|target| *target.2 == *name).map(|&(holder, index, _)| (holder, index)).collect();
    if named.is_empty() {
        let help = suggest(name, all.iter().map(|target| &target.2));
        return Err(BindingError::new(format!("the object has no morph target `{name}`"), &help));
    }
    Ok(named)
}
