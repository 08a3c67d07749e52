//! The keys of an object that say how it looks.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use orrery_sim::animation::{Clip, PlacedModel, Playback};
use orrery_sim::effects::{Emitter, LifetimeLook, MAX_PARTICLES, Trail};
use orrery_sim::{Blending, Camera, Light, LightKind, Mesh, Object, Shape, Viewport, World, mesh};

use super::materials;
use crate::assets::AssetKind;
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::tree::Value;
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::{Result, suggest};
use crate::library::Content;

const MAX_EMITTERS: usize = 16;
/// The longest life of a particle or a trail, in seconds.
const MAX_LIFE: f64 = 60.0;

#[derive(Debug, Default)]
pub struct LookKeys {
    shape: Option<(Arc<Mesh>, Option<Name>)>,
    tint: Option<Vec3>,
    camera: Option<Camera>,
    light: Option<Light>,
    emitters: Vec<Arc<Emitter>>,
    trail: Option<Arc<Trail>>,
    model: Option<PlacedModel>,
    /// The other models whose animations it takes.
    pub(crate) animation_files: Vec<Name>,
    /// The animation that its model starts with.
    animation: Option<(Text, Playback)>,
}

impl LookKeys {
    pub(crate) fn read(content: &Content, keys: Field) -> Result<Self> {
        let files = keys.read("model", |model| animation_files(content, model))?.unwrap_or_default();
        let model = keys.read("model", |field| placed_model(content, field, &files))?.flatten();
        // While a file is missing or broken, that is the error to report.
        let has_all_clips = files.iter().all(|file| content.model(file).is_some());
        let playing =
            keys.get("model").and_then(|field| Some((field, field.get("animation")?, &model.as_ref()?.clips)));
        let playing = playing.filter(|_| has_all_clips);
        Ok(Self {
            shape: keys.read("shape", |field| shape(content, field))?,
            tint: keys.read("tint", Field::color)?,
            camera: keys.read("camera", camera)?,
            light: keys.read("light", light)?,
            emitters: keys.read("particles", |field| emitters(content, field))?.unwrap_or_default(),
            trail: keys.read("trail", |field| trail(content, field))?,
            animation: playing.map(|(model, name, clips)| animation(model, name, clips)).transpose()?,
            animation_files: files.iter().map(|file| Name::qualify(file, "")).collect(),
            model,
        })
    }

    /// Applies those that differ from `before`, but for the model's animation.
    pub(crate) fn apply(
        &self,
        before: Option<&Self>,
        content: &Content,
        world: &mut World,
        object: Object,
    ) -> Result<()> {
        let none = Self::default();
        let before = before.unwrap_or(&none);
        if before.camera != self.camera {
            world.objects.set_camera(object, self.camera)?;
        }
        if before.light != self.light {
            world.objects.set_light(object, self.light);
        }
        if before.tint != self.tint {
            world.objects.set_tint(object, self.tint.unwrap_or(Vec3::ONE).extend(world.objects.tint(object).w));
        }
        if before.emitters != self.emitters {
            world.objects.set_emitters(object, &self.emitters);
        }
        if before.trail != self.trail {
            world.objects.set_trail(object, self.trail.clone());
        }
        if before.shape != self.shape {
            let material =
                self.shape.as_ref().and_then(|(_, name)| name.as_ref()).map(|name| content.material_in(world, name));
            let material = material.transpose()?.unwrap_or_default();
            world
                .objects
                .set_shape(object, self.shape.as_ref().map(|(mesh, _)| Shape { mesh: mesh.clone(), material }));
        }
        Ok(())
    }

    /// Ties the model to its nodes, and starts its animation. Call it once the nodes exist.
    pub(crate) fn animate(&self, before: Option<&Self>, world: &mut World, object: Object) {
        if self.model.is_some() || before.is_some_and(|before| before.model.is_some()) {
            world.set_model(object, self.model.clone());
        }
        if before.and_then(|before| before.animation.as_ref()) != self.animation.as_ref() {
            world.objects.stop_clips(object, Some(1), 0.0);
            if let Some((name, playback)) = &self.animation {
                // The clip was found as the key was read, and layer 1 has just been freed.
                world.objects.play_clip(object, name, *playback).ok();
            }
        }
    }
}

fn animation_files(content: &Content, model: Field) -> Result<Vec<Text>> {
    let read = |list: Field| list.one_or_more(|file| content.asset_named_by(file, AssetKind::Model));
    Ok(model.read("animations", read)?.unwrap_or_default())
}

/// Returns None for a model that is missing or broken.
fn placed_model(content: &Content, field: Field, animation_files: &[Text]) -> Result<Option<PlacedModel>> {
    let Some(model) = content.model(&content.model_named_by(field)?) else { return Ok(None) };
    let mut clips = model.clips.clone();
    for (file, other) in animation_files.iter().filter_map(|file| Some((file, content.model(file)?))) {
        let mut added = other.clips.to_vec();
        // Where each animation comes in a file of its own, they tend all to have one name.
        if let [only] = &mut added[..] {
            only.name = file.rsplit('/').next().and_then(|leaf| leaf.rsplit_once('.')).map_or("", |it| it.0).into();
        }
        if !added.iter().flat_map(|clip| &*clip.tracks).any(|track| model.layout.index_of(&track.node).is_some()) {
            let error =
                field.get("animations").unwrap_or(field).error(format!("`{file}` moves none of the model's nodes"));
            return Err(error.help("export it with animations, from a rig whose bones have the same names"));
        }
        let kept = clips.iter().filter(|clip| added.iter().all(|new| new.name != clip.name)).cloned().collect();
        clips = [kept, added].concat().into();
    }
    Ok(Some(PlacedModel { layout: model.layout.clone(), clips, placement: field.transform()? }))
}

fn animation(model: Field, name: Field, clips: &[Clip]) -> Result<(Text, Playback)> {
    let text = name.string()?;
    if clips.iter().all(|clip| clip.name != *text) {
        return Err(name
            .error(format!("the model has no animation `{text}`"))
            .help(suggest(text, clips.iter().map(|clip| &clip.name))));
    }
    let (speed, loops) = (model.read("speed", Field::number)?, model.read("loop", Field::boolean)?);
    Ok((text.clone(), Playback { speed: speed.unwrap_or(1.0), loops: loops.unwrap_or(true), ..Playback::default() }))
}

/// Reads a mesh, which is either a built-in one's name or one that a script built.
pub fn mesh(field: Field) -> Result<Arc<Mesh>> {
    if let Value::Mesh(mesh) = &field.node.value {
        return Ok(mesh.clone());
    }
    let name = field.string()?;
    Mesh::built_in(name).ok_or_else(|| {
        let help = if name.contains(".gl") {
            format!("write model = \"{name}\" in place of `shape`")
        } else {
            suggest(name, mesh::NAMES)
        };
        field.error(format!("unknown mesh `{name}`")).help(help)
    })
}

fn shape(content: &Content, field: Field) -> Result<(Arc<Mesh>, Option<Name>)> {
    let keys = field.keys(keys::SHAPE)?;
    let material = keys.read("material", |field| {
        let name = field.name()?;
        content.material(&name).map_err(|error| field.node.origin.blame(error))?;
        Ok(name)
    })?;
    Ok((mesh(keys.require("mesh", "\"cube\"")?)?, material))
}

fn life(field: Field) -> Result<f64> {
    field.number_that("above 0 and at most 60", |life| (1e-6..=MAX_LIFE).contains(&life))
}

fn emitters(content: &Content, table: Field) -> Result<Vec<Arc<Emitter>>> {
    let emitter = |field: Field| {
        let keys = field.keys(keys::EMITTER).map_err(|error| match error.help {
            None => error.help("give each emitter a name: particles.smoke = { rate = 20 }"),
            Some(_) => error,
        })?;
        let count = |field: Field| {
            field.number_that("from 0 to 100,000", |count| (0.0..=MAX_PARTICLES as f64).contains(&count))
        };
        let range = |key, read, default| {
            keys.read(key, |field| field.pair(read))
                .map(|pair| pair.map_or([default; 2], |[a, b]| [a.min(b), a.max(b)]))
        };
        Ok(Arc::new(Emitter {
            name: field.key.into(),
            rate: keys.number_or("rate", count, 0.0)?,
            burst: keys.number_or("burst", count, 0.0)? as u32,
            life: range("life", life, 1.0)?,
            speed: range("speed", Field::number, 1.0)?,
            spin: range("spin", Field::number, 0.0)?,
            direction: keys.read("direction", Field::direction)?.unwrap_or(Vec3::Y),
            spread: keys.number_or("spread", Field::non_negative, 180.0)?.min(180.0),
            radius: keys.number_or("radius", Field::non_negative, 0.0)?,
            gravity: keys.read("gravity", Field::vector)?.unwrap_or_default(),
            drag: keys.number_or("drag", Field::non_negative, 0.0)?,
            stretch: keys.number_or("stretch", Field::non_negative, 0.0)?,
            attached: keys.read("attached", Field::boolean)?.unwrap_or(false),
            look: fading(content, keys)?,
        }))
    };
    table.at_most(MAX_EMITTERS, "emitters")?.map(emitter).collect()
}

pub fn trail(content: &Content, field: Field) -> Result<Arc<Trail>> {
    let keys = field.keys(keys::TRAIL)?;
    Ok(Arc::new(Trail { life: keys.number_or("life", life, 1.0)?, look: fading(content, keys)? }))
}

fn fading(content: &Content, keys: Field) -> Result<LifetimeLook> {
    Ok(LifetimeLook {
        size: keys
            .read("size", |field| field.one_or_more(|size| Ok(size.non_negative()? as f32)))?
            .unwrap_or(vec![1.0]),
        color: keys.read("color", |field| field.one_or_more(Field::color))?.unwrap_or(vec![Vec3::ONE]),
        opacity: keys.read("opacity", |field| field.one_or_more(Field::fraction))?.unwrap_or(vec![1.0, 0.0]),
        glow: keys.number_or("glow", Field::non_negative, 1.0)?,
        blending: keys.read("blend", materials::blending)?.unwrap_or(Blending::Add),
        texture: keys.read("texture", |field| content.asset_named_by(field, AssetKind::Texture))?,
    })
}

fn camera(field: Field) -> Result<Camera> {
    let (keys, default) = (field.keys(keys::CAMERA)?, Camera::default());
    let fov =
        keys.read("fov", |fov| fov.number_that("above 0 and under 180", |fov| Camera::FOVS.contains(&(fov as f32))))?;
    let near = keys.read("near", Field::positive)?.map_or(default.near, |near| near as f32);
    let far = keys.read("far", Field::positive)?.map_or(default.far, |far| far as f32);
    if far <= near {
        return Err(keys.error(format!("the camera's `far`, {far}, must be more than its `near`, {near}")));
    }
    Ok(Camera { fov: fov.map_or(default.fov, |fov| fov as f32), near, far, view: keys.read("view", viewport)? })
}

pub fn viewport(field: Field) -> Result<Viewport> {
    let wanted = "four numbers, [x, y, width, height]";
    let parts: Vec<_> = field.list().map_err(|_| field.wrong(wanted))?.map(Field::fraction).collect::<Result<_>>()?;
    let [x, y, width, height] = parts[..] else { return Err(field.wrong(wanted)) };
    let view = Viewport { corner: Vec2::new(x, y), size: Vec2::new(width, height) };
    // Thirds that were rounded up may pass the edge by a little.
    if view.size.min_element() < 0.001 || (view.corner + view.size).max_element() > 1.01 {
        let error = field.error(format!("the `{}` is empty, or reaches out of the window", field.key));
        return Err(error.help("give parts of the window: [0.5, 0, 0.5, 1] is its right half"));
    }
    Ok(view)
}

pub fn light(field: Field) -> Result<Light> {
    let (keys, default) = (field.keys(keys::LIGHT)?, Light::default());
    let angle = |field: Field| field.number_that("from 0 to 90", |angle| (0.0..=90.0).contains(&angle));
    let outer = keys.number_or("angle", angle, 45.0)?;
    let spot = LightKind::Spot { inner: keys.number_or("innerAngle", angle, 0.75 * outer)?.min(outer), outer };
    let kinds = [("point", LightKind::Point), ("spot", spot), ("directional", LightKind::Directional)];
    let kind = keys.read("type", |field| field.choice(&kinds))?.unwrap_or(LightKind::Point);
    let unused: &[&str] = match kind {
        LightKind::Point => &["angle", "innerAngle"],
        LightKind::Spot { .. } => &[],
        LightKind::Directional => &["angle", "innerAngle", "range", "falloff"],
    };
    if let Some(field) = unused.iter().find_map(|key| keys.get(key)) {
        return Err(field
            .error(format!("a light of this type has no `{}`", field.key))
            .help("take it out, or write type = \"spot\""));
    }
    let falloffs = [("smooth", false), ("inverseSquare", true)];
    Ok(Light {
        kind,
        is_inverse_square: keys.read("falloff", |field| field.choice(&falloffs))?.unwrap_or(false),
        color: keys.read("color", Field::color)?.unwrap_or(default.color),
        intensity: keys.read("intensity", Field::non_negative)?.map_or(default.intensity, |value| value as f32),
        range: keys.read("range", Field::positive)?.map_or(default.range, |value| value as f32),
    })
}
