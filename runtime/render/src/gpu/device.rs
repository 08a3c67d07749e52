//! Safe calls of OpenGL 3.3, OpenGL ES 3.0 and WebGL 2. This is the only file that calls them.
//!
//! Every call is sound if the context is current, which [`Device::new`] requires, and if each id is one that the
//! context made, which the types here ensure. The driver checks the rest.
#![expect(unsafe_code, reason = "every function of OpenGL is unsafe")]

use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;
use glow::{HasContext, PixelPackData, PixelUnpackData};
use orrery_sim::material::{Sampling, Wrap};
use orrery_sim::mesh::Topology;
use rustc_hash::FxHashMap;

use super::layout::{DATA_WIDTH, IMAGES, Uniforms};

pub(crate) use glow::{Buffer, Texture};

/// The texture unit on which textures are changed. No shader reads it.
const SCRATCH_UNIT: u32 = IMAGES.len() as u32;
/// The most attributes that a program has.
const MAX_ATTRIBUTES: u32 = 14;

/// A width and a height in pixels.
pub(crate) type Size = (u32, u32);
/// The name and the number of floats of each attribute in one vertex buffer.
pub(crate) type Attributes = &'static [(&'static str, i32)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextureFormat {
    Rgba,
    /// Colours that may pass 1. A device that cannot draw into 16-bit floats uses `Rgba`, and so has less bloom.
    Bright,
    Red,
    Depth,
    /// A picture whose colours may pass 1, given as three floats a pixel.
    BrightPicture,
    /// Numbers for a shader to fetch, four floats a texel.
    Data,
}

#[derive(Clone, Copy)]
pub(crate) enum BufferKind {
    Vertices,
    Indices,
}

/// Something to draw into.
#[derive(Clone, Copy)]
pub(crate) enum Framebuffer {
    Window(Size),
    /// A framebuffer, and one of its textures, which has its size.
    Textures(glow::Framebuffer, Texture),
}

/// What a pass does to its framebuffer first.
#[derive(Clone, Copy)]
pub(crate) enum Clearing {
    Nothing,
    Depth,
    ColorAndDepth(glam::Vec3),
}

#[derive(Clone, Copy)]
pub(crate) struct LinkedProgram {
    id: glow::Program,
    uniforms: [Option<glow::UniformLocation>; 2],
    /// The attributes of each vertex, those of each instance, and those that only some meshes' vertices have.
    attributes: [Attributes; 3],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PipelineState {
    /// Whether depth is tested and written.
    pub depth: bool,
    /// Whether it blends. Colours are premultiplied, so an alpha of 0 adds.
    pub blends: bool,
    pub culls: bool,
    pub mirrored: bool,
    pub topology: Topology,
}

#[derive(Clone, Copy)]
pub(crate) struct Pipeline {
    pub program: LinkedProgram,
    pub state: PipelineState,
}

/// What one draw call reads besides its textures and uniforms.
pub(crate) struct DrawCall<'a> {
    /// The buffer of vertices, and then any of instances and of the vertices' details.
    pub vertices: &'a [Buffer],
    pub indices: Buffer,
    pub index_range: Range<usize>,
    pub instances: usize,
}

pub(crate) struct Device {
    gl: Arc<glow::Context>,
    vertex_array: glow::VertexArray,
    has_float_targets: bool,
    textures: FxHashMap<Texture, (TextureFormat, Size)>,
    /// What each texture unit holds, where that is known.
    bound: [Option<Texture>; IMAGES.len()],
    /// How each unit reads its texture, and the sampler that has been made for each way.
    samplings: [Sampling; IMAGES.len()],
    samplers: FxHashMap<Sampling, glow::Sampler>,
}

/// Making an object fails only in a context that has been lost. The page stops drawing before it comes to that.
fn made<T>(object: Result<T, String>) -> T {
    object.expect("the OpenGL context has been lost")
}

/// Returns the bytes of items whose type has no padding.
pub(super) fn bytes_of<T>(items: &[T]) -> &[u8] {
    // SAFETY: the items are numbers, or `repr(C)` structures of floats, so all their bytes may be read.
    unsafe { std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) }
}

fn sampler_parameters(Sampling { is_nearest, skips_mipmaps, wrap }: Sampling) -> [(u32, u32); 4] {
    let [enlarged, shrunk] = is_nearest.map(|is_nearest| if is_nearest { glow::NEAREST } else { glow::LINEAR });
    let mipmapped = if is_nearest[1] { glow::NEAREST_MIPMAP_LINEAR } else { glow::LINEAR_MIPMAP_LINEAR };
    let [u, v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => glow::REPEAT,
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
    });
    let shrunk = if skips_mipmaps { shrunk } else { mipmapped };
    [
        (glow::TEXTURE_MAG_FILTER, enlarged),
        (glow::TEXTURE_MIN_FILTER, shrunk),
        (glow::TEXTURE_WRAP_S, u),
        (glow::TEXTURE_WRAP_T, v),
    ]
}

impl Device {
    /// Takes over a context, which must stay current for as long as the device is used. Returns the driver's version
    /// if that is too old.
    pub fn new(gl: Arc<glow::Context>) -> Result<Self, String> {
        let version = gl.version();
        if (version.major, version.minor) < if version.is_embedded { (3, 0) } else { (3, 3) } {
            return Err(format!("{}.{}", version.major, version.minor));
        }
        let is_float = |name: &String| name.ends_with("_color_buffer_float") || name.ends_with("_buffer_half_float");
        let has_float_targets = !version.is_embedded || gl.supported_extensions().iter().any(is_float);
        // SAFETY: see the top of the file.
        let vertex_array = made(unsafe { gl.create_vertex_array() });
        if !version.is_embedded {
            // SAFETY: see the top of the file.
            unsafe { gl.enable(glow::PROGRAM_POINT_SIZE) }
        }
        let (textures, bound, samplings, samplers) = Default::default();
        Ok(Self { gl, vertex_array, has_float_targets, textures, bound, samplings, samplers })
    }

    /// Returns the lines that every shader must start with.
    pub fn glsl_header(&self) -> &'static str {
        if self.gl.version().is_embedded {
            "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"
        } else {
            "#version 330\n"
        }
    }

    /// Sets the state that the passes count on, since an interface may have been drawn with the context meanwhile.
    pub fn begin_frame(&mut self) {
        self.bound = Default::default();
        // SAFETY: see the top of the file.
        unsafe {
            self.gl.bind_vertex_array(Some(self.vertex_array));
            self.gl.disable(glow::SCISSOR_TEST);
            self.gl.depth_func(glow::LEQUAL);
            self.gl.blend_func_separate(glow::ONE, glow::ONE_MINUS_SRC_ALPHA, glow::ZERO, glow::ONE);
        }
    }

    /// Takes away the samplers, which an interface that is drawn next would not expect.
    pub fn end_frame(&mut self) {
        (0..IMAGES.len()).for_each(|unit| self.set_sampling(unit, Sampling::default()));
    }

    /// Sets how a unit reads its texture. The default leaves that to the texture's own parameters.
    fn set_sampling(&mut self, unit: usize, sampling: Sampling) {
        if std::mem::replace(&mut self.samplings[unit], sampling) == sampling {
            return;
        }
        // SAFETY: see the top of the file.
        let make = || unsafe {
            let sampler = made(self.gl.create_sampler());
            for (name, value) in sampler_parameters(sampling) {
                self.gl.sampler_parameter_i32(sampler, name, value as i32);
            }
            sampler
        };
        let sampler = (sampling != Sampling::default()).then(|| *self.samplers.entry(sampling).or_insert_with(make));
        // SAFETY: see the top of the file.
        unsafe { self.gl.bind_sampler(unit as u32, sampler) }
    }

    /// Makes a texture that is clamped at its edges and has no mipmaps. `pixels` must fill it, if they are given.
    pub fn new_texture(&mut self, format: TextureFormat, size: Size, pixels: Option<&[u8]>) -> Texture {
        // SAFETY: see the top of the file.
        let texture = made(unsafe { self.gl.create_texture() });
        self.fill_texture(texture, format, size, pixels);
        let filter =
            if matches!(format, TextureFormat::Depth | TextureFormat::Data) { glow::NEAREST } else { glow::LINEAR };
        self.set_parameters(texture, &[(glow::TEXTURE_MIN_FILTER, filter), (glow::TEXTURE_MAG_FILTER, filter)]);
        self.set_repeating(texture, [false; 2]);
        texture
    }

    /// Gives a texture another size, and loses what it holds. It does nothing if the size is the same.
    pub fn resize_texture(&mut self, texture: Texture, size: Size) {
        let (format, old) = self.textures[&texture];
        if old != size {
            self.fill_texture(texture, format, size, None);
        }
    }

    /// Replaces what a texture whose format is `Data` holds. The texels are padded to whole rows.
    pub fn fill_data(&mut self, texture: Texture, texels: &mut Vec<Vec4>) {
        let rows = texels.len().div_ceil(DATA_WIDTH).max(1);
        texels.resize(rows * DATA_WIDTH, Vec4::ZERO);
        self.fill_texture(texture, TextureFormat::Data, (DATA_WIDTH as u32, rows as u32), Some(bytes_of(texels)));
    }

    fn fill_texture(&mut self, texture: Texture, format: TextureFormat, size: Size, pixels: Option<&[u8]>) {
        let (stored, channels, number, bytes) = match format {
            TextureFormat::Bright if self.has_float_targets => (glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT, 8),
            TextureFormat::Rgba | TextureFormat::Bright => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, 4),
            TextureFormat::Red => (glow::R8, glow::RED, glow::UNSIGNED_BYTE, 1),
            TextureFormat::Depth => (glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT, 4),
            TextureFormat::BrightPicture => (glow::RGB16F, glow::RGB, glow::FLOAT, 12),
            TextureFormat::Data => (glow::RGBA32F, glow::RGBA, glow::FLOAT, 16),
        };
        assert!(pixels.is_none_or(|pixels| pixels.len() == (size.0 * size.1) as usize * bytes));
        self.textures.insert(texture, (format, size));
        self.edit(texture);
        let (width, height, pixels) = (size.0 as i32, size.1 as i32, PixelUnpackData::Slice(pixels));
        // SAFETY: the pixels fill the texture, as checked above.
        unsafe { self.gl.tex_image_2d(glow::TEXTURE_2D, 0, stored as i32, width, height, 0, channels, number, pixels) }
    }

    /// Replaces a rectangle of a texture whose format is `Red`.
    pub fn update_texture(&self, texture: Texture, corner: Size, (width, height): Size, pixels: &[u8]) {
        assert_eq!(pixels.len(), (width * height) as usize);
        let ([x, y, width, height], pixels) =
            ([corner.0, corner.1, width, height].map(|it| it as i32), PixelUnpackData::Slice(Some(pixels)));
        self.edit(texture);
        // SAFETY: the pixels fill the rectangle, as checked above.
        unsafe {
            self.gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, width, height, glow::RED, glow::UNSIGNED_BYTE, pixels)
        }
    }

    /// Sets whether a texture repeats in U, and in V.
    pub fn set_repeating(&self, texture: Texture, repeats: [bool; 2]) {
        let [u, v] = repeats.map(|repeats| if repeats { glow::REPEAT } else { glow::CLAMP_TO_EDGE });
        self.set_parameters(texture, &[(glow::TEXTURE_WRAP_S, u), (glow::TEXTURE_WRAP_T, v)]);
    }

    /// Makes a texture's mipmaps, and has it read through them.
    pub fn make_mipmaps(&self, texture: Texture) {
        self.set_parameters(texture, &[(glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR)]);
        // SAFETY: see the top of the file.
        unsafe { self.gl.generate_mipmap(glow::TEXTURE_2D) }
    }

    pub fn ignore_mipmaps(&self, texture: Texture) {
        self.set_parameters(texture, &[(glow::TEXTURE_MIN_FILTER, glow::LINEAR)]);
    }

    fn set_parameters(&self, texture: Texture, parameters: &[(u32, u32)]) {
        self.edit(texture);
        for &(name, value) in parameters {
            // SAFETY: see the top of the file.
            unsafe { self.gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) }
        }
    }

    /// Makes a texture the one that the next calls change.
    fn edit(&self, texture: Texture) {
        // SAFETY: see the top of the file.
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + SCRATCH_UNIT);
            self.gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            self.gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        }
    }

    pub fn delete_texture(&mut self, texture: Texture) {
        self.textures.remove(&texture);
        self.bound = Default::default();
        // SAFETY: see the top of the file.
        unsafe { self.gl.delete_texture(texture) }
    }

    /// Makes a framebuffer of a colour texture, a depth texture or both.
    pub fn new_framebuffer(&self, color: Option<Texture>, depth: Option<Texture>) -> Framebuffer {
        // SAFETY: see the top of the file.
        unsafe {
            let framebuffer = made(self.gl.create_framebuffer());
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            self.gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, color, 0);
            self.gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::DEPTH_ATTACHMENT, glow::TEXTURE_2D, depth, 0);
            if color.is_none() {
                self.gl.draw_buffers(&[glow::NONE]);
                self.gl.read_buffer(glow::NONE);
            }
            Framebuffer::Textures(framebuffer, color.or(depth).expect("a framebuffer has colours or depth"))
        }
    }

    /// Makes a framebuffer the one that is drawn into, and returns its size.
    pub fn begin_pass(&self, framebuffer: Framebuffer, clearing: Clearing) -> Size {
        let (id, size) = match framebuffer {
            Framebuffer::Window(size) => (None, size),
            Framebuffer::Textures(id, texture) => (Some(id), self.textures[&texture].1),
        };
        // SAFETY: see the top of the file.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, id);
            self.gl.viewport(0, 0, size.0 as i32, size.1 as i32);
            match clearing {
                Clearing::Nothing => {}
                Clearing::Depth => self.gl.clear(glow::DEPTH_BUFFER_BIT),
                Clearing::ColorAndDepth(color) => {
                    self.gl.clear_color(color.x, color.y, color.z, 1.0);
                    self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
                }
            }
        }
        size
    }

    /// Returns the pixels of a framebuffer whose format is `Rgba`, from the bottom row up.
    pub fn read_pixels(&self, framebuffer: Framebuffer) -> Vec<u8> {
        let (width, height) = self.begin_pass(framebuffer, Clearing::Nothing);
        let mut pixels = vec![0; 4 * width as usize * height as usize];
        let into = PixelPackData::Slice(Some(&mut pixels));
        // SAFETY: there is room for four bytes of each pixel.
        unsafe { self.gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, into) };
        pixels
    }

    /// Makes a buffer that holds `items`, whose type must have no padding.
    pub fn new_buffer<T>(&self, kind: BufferKind, items: &[T]) -> Buffer {
        // SAFETY: see the top of the file.
        let buffer = made(unsafe { self.gl.create_buffer() });
        self.fill_buffer(buffer, kind, items, glow::STATIC_DRAW);
        buffer
    }

    /// Has a buffer of vertices hold the items of all the `parts`, for one frame.
    pub fn refill_buffer<T>(&self, buffer: Buffer, parts: &[&[T]]) {
        if let [items] = parts {
            return self.fill_buffer(buffer, BufferKind::Vertices, items, glow::STREAM_DRAW);
        }
        let (size, mut offset) = (parts.iter().map(|part| size_of_val(*part)).sum::<usize>(), 0);
        // SAFETY: see the top of the file.
        unsafe {
            self.gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            self.gl.buffer_data_size(glow::ARRAY_BUFFER, size as i32, glow::STREAM_DRAW);
            for part in parts {
                self.gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, offset as i32, bytes_of(part));
                offset += size_of_val(*part);
            }
        }
    }

    fn fill_buffer<T>(&self, buffer: Buffer, kind: BufferKind, items: &[T], usage: u32) {
        let target = match kind {
            BufferKind::Vertices => glow::ARRAY_BUFFER,
            BufferKind::Indices => glow::ELEMENT_ARRAY_BUFFER,
        };
        // SAFETY: see the top of the file.
        unsafe {
            // A buffer of indices can be bound only while a vertex array is.
            self.gl.bind_vertex_array(Some(self.vertex_array));
            self.gl.bind_buffer(target, Some(buffer));
            self.gl.buffer_data_u8_slice(target, bytes_of(items), usage);
        }
    }

    pub fn delete_buffer(&self, buffer: Buffer) {
        // SAFETY: see the top of the file.
        unsafe { self.gl.delete_buffer(buffer) }
    }

    /// Compiles and links a vertex shader and a fragment shader, or returns the driver's log.
    pub fn new_program(&self, sources: [&str; 2], attributes: [Attributes; 3]) -> Result<LinkedProgram, String> {
        // SAFETY: see the top of the file.
        unsafe {
            let (id, mut log) = (made(self.gl.create_program()), None);
            for (stage, source) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(sources) {
                let shader = made(self.gl.create_shader(stage));
                self.gl.shader_source(shader, source);
                self.gl.compile_shader(shader);
                if !self.gl.get_shader_compile_status(shader) {
                    log.get_or_insert(self.gl.get_shader_info_log(shader));
                }
                self.gl.attach_shader(id, shader);
                // It lasts for as long as the program does.
                self.gl.delete_shader(shader);
            }
            for (location, (name, _)) in (0..).zip(attributes.concat()) {
                self.gl.bind_attrib_location(id, location, name);
            }
            self.gl.link_program(id);
            if log.is_some() || !self.gl.get_program_link_status(id) {
                let log = log.unwrap_or_else(|| self.gl.get_program_info_log(id));
                self.gl.delete_program(id);
                return Err(log);
            }
            self.gl.use_program(Some(id));
            for (unit, name) in (0..).zip(IMAGES) {
                if let Some(location) = self.gl.get_uniform_location(id, name) {
                    self.gl.uniform_1_i32(Some(&location), unit);
                }
            }
            let uniforms = ["frameData", "drawData"].map(|name| self.gl.get_uniform_location(id, name));
            Ok(LinkedProgram { id, uniforms, attributes })
        }
    }

    pub fn delete_program(&self, program: LinkedProgram) {
        // SAFETY: see the top of the file.
        unsafe { self.gl.delete_program(program.id) }
    }

    pub fn draw(&mut self, pipeline: Pipeline, call: DrawCall, images: &[(Texture, Sampling)], uniforms: &Uniforms) {
        images.iter().enumerate().for_each(|(unit, &(_, sampling))| self.set_sampling(unit, sampling));
        let (gl, Pipeline { program, state }) = (&self.gl, pipeline);
        // SAFETY: each mesh's indices were checked against its vertices when it was made, and the callers' ranges lie
        // within their buffers.
        unsafe {
            gl.use_program(Some(program.id));
            for (feature, is_on) in
                [(glow::DEPTH_TEST, state.depth), (glow::BLEND, state.blends), (glow::CULL_FACE, state.culls)]
            {
                if is_on { gl.enable(feature) } else { gl.disable(feature) }
            }
            gl.front_face(if state.mirrored { glow::CW } else { glow::CCW });
            for (unit, (bound, &(image, _))) in (0..).zip(self.bound.iter_mut().zip(images)) {
                if bound.replace(image) != Some(image) {
                    gl.active_texture(glow::TEXTURE0 + unit);
                    gl.bind_texture(glow::TEXTURE_2D, Some(image));
                }
            }
            for (location, vectors) in program.uniforms.iter().zip([&uniforms.frame[..], &uniforms.draw]) {
                let floats = std::slice::from_raw_parts(vectors.as_ptr().cast(), 4 * vectors.len());
                gl.uniform_4_f32_slice(location.as_ref(), floats);
            }
            let mut locations = 0..MAX_ATTRIBUTES;
            for (divisor, (&buffer, attributes)) in
                [0, 1, 0].into_iter().zip(call.vertices.iter().zip(program.attributes))
            {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
                let (stride, mut offset) = (attributes.iter().map(|(_, floats)| 4 * floats).sum(), 0);
                for (&(_, floats), location) in attributes.iter().zip(&mut locations) {
                    gl.enable_vertex_attrib_array(location);
                    gl.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, stride, offset);
                    gl.vertex_attrib_divisor(location, divisor);
                    offset += 4 * floats;
                }
            }
            locations.for_each(|unused| gl.disable_vertex_attrib_array(unused));
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(call.indices));
            let (count, offset) = (call.index_range.len() as i32, 4 * call.index_range.start as i32);
            let mode = match state.topology {
                Topology::Triangles => glow::TRIANGLES,
                Topology::Lines => glow::LINES,
                Topology::Points => glow::POINTS,
            };
            gl.draw_elements_instanced(mode, count, glow::UNSIGNED_INT, offset, call.instances as i32);
        }
    }
}
