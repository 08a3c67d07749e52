//! A scene's `sky` and `post`.

use orrery_sim::{Fog, Post, Sky};

use super::materials::shader;
use crate::assets::AssetKind;
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::merge::{MAX_NESTING, merge_all, stack_of};
use crate::data::tree::{Node, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::Name;
use crate::files::kind::FileKind;
use crate::library::Content;
use crate::library::ShaderUse;

const MAX_POST_SHADERS: usize = 8;

impl Content {
    /// Reads a sky from a table, or from the name of a file.
    pub fn sky(&self, field: Field) -> Result<Sky> {
        self.stacked_sky(field.key, std::slice::from_ref(field.node))
    }

    /// Reads a sky from several layers. Each is merged over those before it, and all over the sky that they start from.
    pub(crate) fn stacked_sky(&self, key: &str, stack: &[Node]) -> Result<Sky> {
        if stack.is_empty() {
            return Ok(Sky::default());
        }
        let merged = merge_all(&self.sky_layers(stack, 0)?)?;
        let (keys, mut sky) = (Field::new(key, &merged).keys(keys::SKY)?, Sky::default());
        let images = |field: Field| match field.one_or_more(|image| self.asset_named_by(image, AssetKind::Texture))? {
            images if matches!(images.len(), 1 | 6) => Ok(images),
            _ => Err(field.wrong("one panorama, or six faces")),
        };
        sky.color = keys.read("color", Field::color)?.unwrap_or(sky.color);
        sky.images = keys.read("images", images)?.unwrap_or_default();
        sky.shader = shader(self, keys, ShaderUse::Sky)?;
        sky.ambient = keys.read("ambient", Field::color)?.unwrap_or(sky.ambient);
        sky.light = keys.number_or("light", Field::non_negative, sky.light)?;
        sky.fog = keys.read("fog", fog)?;
        if let Some(sun) = keys.read("sun", |sun| sun.keys(keys::SUN))? {
            sky.sun_color = sun.read("color", Field::color)?.unwrap_or(sky.sun_color);
            sky.sun_intensity = sun.number_or("intensity", Field::non_negative, sky.sun_intensity)?;
            sky.sun_direction = sun.read("direction", Field::direction)?.unwrap_or(sky.sun_direction);
            sky.shadow_range = sun.number_or("shadowRange", Field::non_negative, sky.shadow_range)?;
        }
        Ok(sky)
    }

    pub fn sky_named(&self, name: &Name) -> Result<Sky> {
        self.stacked_sky(name.bare(), &self.trees(FileKind::Sky, name)?)
    }

    /// Returns the files that it starts from, and then its own layers. A name replaces all before it, as `from` that
    /// name.
    fn sky_layers(&self, stack: &[Node], depth: usize) -> Result<Vec<Node>> {
        let mut own = stack[stack.iter().rposition(|it| !matches!(it.value, Value::Table(_))).unwrap_or(0)..].to_vec();
        if let Value::String(_) = own[0].value {
            own[0] = own[0].with(Value::Table([("from".into(), own[0].clone())].into()));
        }
        let Some(from) = stack_of(&own, "from")?.pop() else { return Ok(own) };
        if depth > MAX_NESTING {
            return Err(from.origin.error("skies start from each other in a cycle").help("take out one `from`"));
        }
        let files =
            self.trees(FileKind::Sky, &Field::new("from", &from).name()?).map_err(|error| from.origin.blame(error))?;
        Ok([self.sky_layers(&files, depth + 1)?, own].concat())
    }

    pub fn post(&self, field: Field) -> Result<Post> {
        let keys = field.keys(keys::POST)?;
        let one = |field: Field| {
            field
                .keys(keys::POST_SHADER)?
                .require("shader", "\"tint.glsl\"")
                .and_then(|_| shader(self, field, ShaderUse::Post))
        };
        let shaders = |table: Field| {
            table.at_most(MAX_POST_SHADERS, "shaders")?.filter_map(|field| one(field).transpose()).collect()
        };
        Ok(Post {
            bloom: keys.number_or("bloom", Field::non_negative, 0.0)?,
            outline: keys.number_or("outline", Field::non_negative, 0.0)?,
            shaders: keys.read("shaders", shaders)?.unwrap_or_default(),
        })
    }
}

fn fog(field: Field) -> Result<Fog> {
    let keys = field.keys(keys::FOG)?;
    let (near, far) =
        (keys.number_or("near", Field::non_negative, 0.0)?, keys.number_or("far", Field::positive, 500.0)?);
    if far <= near {
        return Err(keys.error(format!("the fog's `far`, {far}, must be more than its `near`, {near}")));
    }
    Ok(Fog { color: keys.read("color", Field::color)?, near, far })
}
