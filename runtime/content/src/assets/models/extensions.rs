//! Naming what a model has that is not drawn.

use super::file::ModelFile;
use super::json::Json;
use crate::diagnostic::{Diagnostic, Result};

const READ: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// These hold only credits and the like.
const METADATA: [&str; 2] = ["KHR_xmp", "KHR_xmp_json_ld"];

/// What to do without an extension, by the end of its name.
const ADVICE: [(&str, &str); 12] = [
    ("transmission", "in Blender, set Transmission to 0, and lower Alpha to see through it"),
    ("volume", "in Blender, disconnect the material's Volume"),
    ("clearcoat", "in Blender, set Coat to 0, and lower Roughness for a shine"),
    ("sheen", "in Blender, set Sheen to 0"),
    ("specular", "in Blender, set Specular's IOR Level to 0.5 and its Tint to white"),
    ("ior", "in Blender, set IOR to 1.5"),
    ("anisotropy", "in Blender, set Anisotropic to 0"),
    ("variants", "in Blender, assign the variant that you want, or call object.setMaterial"),
    ("pbrSpecularGlossiness", "import it into Blender and export it again, with Metallic and Roughness"),
    ("basisu", "in Blender's export, under Material, set Images to Automatic"),
    ("avif", "in Blender's export, under Material, set Images to Automatic"),
    ("pointer", "in Blender's export, turn off Animation Pointer, and change those values from a script"),
];

/// Returns the extensions that are not read, each with whether the model can be drawn without it.
fn unread(list: Json<'_>) -> Result<Vec<(&str, bool)>> {
    let names = list.list()?.into_iter().filter_map(Json::text);
    let is_optional =
        |name: &str| ["_materials_", "_texture_", "_animation_", "_lights_"].iter().any(|it| name.contains(it));
    Ok(names
        .filter(|name| !READ.contains(name) && !METADATA.contains(name))
        .map(|name| (name, is_optional(name)))
        .collect())
}

fn advice(name: &str) -> &'static str {
    let known = ADVICE.iter().find(|(end, _)| name.ends_with(end));
    known.map_or("import it into Blender and export it again, with the default settings", |it| it.1)
}

/// Refuses a model that makes no sense without an extension that is not read.
pub(super) fn check_required(json: Json) -> Result<()> {
    match unread(json.get("extensionsRequired"))?.into_iter().find(|(_, is_optional)| !is_optional) {
        Some((name, _)) => {
            Err(Diagnostic::error(format!("the model needs the extension {name}, which Orrery does not read"))
                .help(advice(name)))
        }
        None => Ok(()),
    }
}

pub(super) fn warn_of_unread(file: &ModelFile) -> Result<()> {
    let listed = [unread(file.json.get("extensionsUsed"))?, unread(file.json.get("extensionsRequired"))?].concat();
    // Some exporters forget to list those of their materials.
    let materials = file.json.get("materials").list()?;
    let unlisted = materials.iter().flat_map(|it| it.get("extensions").keys()).filter(|name| !READ.contains(name));
    for name in listed.into_iter().map(|it| it.0).chain(unlisted).filter(|name| !METADATA.contains(name)) {
        file.warn(format!("the model uses {name}, and is drawn without it"), advice(name));
    }
    Ok(())
}
