//! What the renderer is asked to draw.

use orrery_content::Content;
use orrery_sim::{Camera, DrawnWorld, Transform};

/// Everything that one frame is drawn from.
#[derive(Clone, Copy)]
pub struct FrameRequest<'a> {
    pub world: DrawnWorld<'a>,
    /// The packs, which hold the assets. An asset that cannot be used is reported there.
    pub content: &'a Content,
    /// A camera and its transform, to use in place of all the world's own.
    pub eye: Option<(Camera, Transform)>,
    pub effects: EnabledEffects,
    /// Shown over the world, unless it is empty.
    pub errors: &'a str,
    /// The frame's width and height in pixels.
    pub size: (u32, u32),
    /// Pixels to a point, which sizes the errors' text.
    pub density: f32,
}

/// The graphical effects that the player's settings allow.
#[derive(Clone, Copy)]
pub struct EnabledEffects {
    pub particles: bool,
    pub reflections: bool,
    pub shadows: bool,
    pub antialias: bool,
    pub blur: bool,
    pub bloom: bool,
    pub outline: bool,
    pub post_shaders: bool,
}

impl EnabledEffects {
    /// Reads the effects from the settings. `is_on` is given each setting's name.
    pub fn chosen(is_on: impl Fn(&str) -> bool) -> Self {
        let names = ["particles", "reflections", "shadows", "antialias", "blur", "bloom", "outline", "postShaders"];
        let [particles, reflections, shadows, antialias, blur, bloom, outline, post_shaders] = names.map(is_on);
        Self { particles, reflections, shadows, antialias, blur, bloom, outline, post_shaders }
    }
}
