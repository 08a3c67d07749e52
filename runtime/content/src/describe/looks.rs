//! The keys of an object that say how it looks.

use std::sync::Arc;

use glam::Vec3;
use orrery_sim::animation::Clip;
use orrery_sim::effects::{Emitter, LifetimeLook, MAX_PARTICLES, Trail};
use orrery_sim::{Blending, Camera, Light, Mesh, Object, Shape, World, mesh};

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
    clips: Option<Arc<[Clip]>>,
    /// The name and the speed of the animation to play, and whether it loops.
    animation: Option<(Text, f64, bool)>,
}

impl LookKeys {
    pub(crate) fn read(content: &Content, keys: Field) -> Result<Self> {
        let model = keys.read("model", |field| content.model_named_by(field))?;
        let clips = model.and_then(|name| content.model(&name)).map(|model| model.clips.clone());
        let playing = keys.get("model").and_then(|model| Some((model, model.get("animation")?, clips.as_ref()?)));
        Ok(Self {
            shape: keys.read("shape", |field| shape(content, field))?,
            tint: keys.read("tint", Field::color)?,
            camera: keys.read("camera", camera)?,
            light: keys.read("light", light)?,
            emitters: keys.read("particles", |field| emitters(content, field))?.unwrap_or_default(),
            trail: keys.read("trail", |field| trail(content, field))?,
            animation: playing.map(|(model, name, clips)| animation(model, name, clips)).transpose()?,
            clips,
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
            world.objects.set_camera(object, self.camera);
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

    /// Applies the model's animation. Call it once the model's nodes exist.
    pub(crate) fn animate(&self, before: Option<&Self>, world: &mut World, object: Object) {
        if before.and_then(|before| before.clips.as_ref()) != self.clips.as_ref() {
            world.objects.set_clips(object, self.clips.clone());
        }
        if before.and_then(|before| before.animation.as_ref()) != self.animation.as_ref() {
            world.objects.stop_clip(object);
            if let Some((name, speed, loops)) = &self.animation {
                world.objects.play_clip(object, name, *speed, *loops);
            }
        }
    }
}

fn animation(model: Field, name: Field, clips: &[Clip]) -> Result<(Text, f64, bool)> {
    let text = name.string()?;
    if clips.iter().all(|clip| clip.name != *text) {
        return Err(name
            .error(format!("the model has no animation `{text}`"))
            .help(suggest(text, clips.iter().map(|clip| &clip.name))));
    }
    Ok((
        text.clone(),
        model.read("speed", Field::number)?.unwrap_or(1.0),
        model.read("loop", Field::boolean)?.unwrap_or(true),
    ))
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
    Ok(Camera { fov: fov.map_or(default.fov, |fov| fov as f32), near, far })
}

pub fn light(field: Field) -> Result<Light> {
    let (keys, default) = (field.keys(keys::LIGHT)?, Light::default());
    Ok(Light {
        color: keys.read("color", Field::color)?.unwrap_or(default.color),
        intensity: keys.read("intensity", Field::non_negative)?.map_or(default.intensity, |value| value as f32),
        range: keys.read("range", Field::positive)?.map_or(default.range, |value| value as f32),
    })
}
