//! The keys that say how things look: materials, shapes, cameras, lights and the sky.

use orrery_sim::{Camera, Light, Material, Mesh, Sky};

use crate::{Content, Field, Name, Result, keys};

pub(crate) fn material(file: Field) -> Result<Material> {
    let (keys, default) = (file.keys(keys::MATERIAL)?, Material::default());
    Ok(Material {
        color: keys.read("color", Field::color)?.unwrap_or(default.color),
        unlit: keys.read("unlit", Field::boolean)?.unwrap_or(default.unlit),
    })
}

pub(crate) fn shape(content: &Content, field: Field) -> Result<(Mesh, Option<Name>)> {
    let keys = field.keys(keys::SHAPE)?;
    let material = keys.read("material", |field| {
        let name = field.name()?;
        content.material(&name).map_err(|error| field.node.origin.blame(error))?;
        Ok(name)
    })?;
    Ok((keys.require("mesh", "\"cube\"")?.choice(&Mesh::NAMED)?, material))
}

pub(crate) fn camera(field: Field) -> Result<Camera> {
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

pub(crate) fn light(field: Field) -> Result<Light> {
    let (keys, default) = (field.keys(keys::LIGHT)?, Light::default());
    Ok(Light {
        color: keys.read("color", Field::color)?.unwrap_or(default.color),
        intensity: keys.read("intensity", Field::non_negative)?.map_or(default.intensity, |value| value as f32),
        range: keys.read("range", Field::positive)?.map_or(default.range, |value| value as f32),
    })
}

pub(crate) fn sky(field: Field) -> Result<Sky> {
    let (keys, mut sky) = (field.keys(keys::SKY)?, Sky::default());
    sky.color = keys.read("color", Field::color)?.unwrap_or(sky.color);
    sky.ambient = keys.read("ambient", Field::color)?.unwrap_or(sky.ambient);
    if let Some(sun) = keys.read("sun", |sun| sun.keys(keys::SUN))? {
        sky.sun_color = sun.read("color", Field::color)?.unwrap_or(sky.sun_color);
        sky.sun_direction = sun.read("direction", Field::direction)?.unwrap_or(sky.sun_direction);
    }
    Ok(sky)
}
