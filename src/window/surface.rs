//! The window itself, with its OpenGL context.
#![expect(unsafe_code, reason = "it makes an OpenGL context, and loads its functions")]

use std::error::Error;
use std::num::NonZeroU32;
use std::sync::Arc;

use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::{GlConfig, GlDisplay, GlSurface, NotCurrentGlContext};
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use image::RgbaImage;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window};

use super::app::WindowMode;

/// What a new window should be like.
pub struct WindowOptions {
    /// The text of the title bar.
    pub title: String,
    /// What the window shows until its app has a frame.
    pub splash: String,
    pub icon: Option<RgbaImage>,
    /// The size in pixels that the user asked for.
    pub size: Option<(u32, u32)>,
    /// The size otherwise. It is in points, so that it looks the same on a dense screen.
    pub default_size: (u32, u32),
}

pub struct DrawableWindow {
    pub gl: Arc<glow::Context>,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    pub window: Window,
    mode: WindowMode,
    /// Whether the system is known to be holding the pointer.
    has_grab: bool,
}

impl DrawableWindow {
    pub fn open(event_loop: &ActiveEventLoop, options: &WindowOptions) -> Result<Self, Box<dyn Error>> {
        let size: Size = match options.size {
            Some(size) => PhysicalSize::<u32>::from(size).into(),
            None => LogicalSize::<u32>::from(options.default_size).into(),
        };
        let icon = options.icon.as_ref().map(|it| Icon::from_rgba(it.to_vec(), it.width(), it.height())).transpose()?;
        let attributes =
            Window::default_attributes().with_title(&options.title).with_inner_size(size).with_window_icon(icon);
        // The renderer draws into buffers of its own, so the plainest window will do.
        let plainest = |configs: Box<dyn Iterator<Item = Config> + '_>| {
            let rank = |config: &Config| (!config.hardware_accelerated(), config.num_samples(), config.alpha_size());
            configs.min_by_key(rank).expect("glutin reports an error if there is no configuration")
        };
        let template = ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
        let (window, config) =
            DisplayBuilder::new().with_window_attributes(Some(attributes)).build(event_loop, template, plainest)?;
        let (window, display) = (window.ok_or("no window was made")?, config.display());
        let handle = window.window_handle()?.as_raw();

        // SAFETY: the window outlives its context and its surface, since it is dropped after them. The functions are
        // loaded once the context is current, and it stays so.
        let (surface, context, gl) = unsafe {
            let create = |api| {
                display
                    .create_context(&config, &ContextAttributesBuilder::new().with_context_api(api).build(Some(handle)))
            };
            let context = create(ContextApi::OpenGl(Some(Version::new(3, 3))))
                .or_else(|_| create(ContextApi::Gles(Some(Version::new(3, 0)))))
                .map_err(|_| "the graphics driver has neither OpenGL 3.3 nor OpenGL ES 3.0")?;
            let surface =
                display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?)?;
            let context = context.make_current(&surface)?;
            (surface, context, glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)))
        };
        // Some drivers have no say in this. The event loop then holds the frames back.
        surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN)).ok();
        Ok(Self { gl: Arc::new(gl), surface, context, window, mode: WindowMode::default(), has_grab: false })
    }

    /// Returns the size in pixels, which is never 0.
    pub fn size(&self) -> (u32, u32) {
        let PhysicalSize { width, height } = self.window.inner_size();
        (width.max(1), height.max(1))
    }

    /// Call this when the window has changed its size or got the focus. Either may have ended the pointer's grab.
    pub fn refresh(&mut self) {
        self.window.resize_surface(&self.surface, &self.context);
        self.has_grab = false;
    }

    pub fn set_mode(&mut self, mode: WindowMode) {
        let old = std::mem::replace(&mut self.mode, mode);
        if mode.is_fullscreen != old.is_fullscreen {
            self.window.set_fullscreen(mode.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if mode.takes_text != old.takes_text {
            self.window.set_ime_allowed(mode.takes_text);
        }
        if mode.holds_pointer != old.holds_pointer {
            self.window.set_cursor_visible(!mode.holds_pointer);
            self.window.set_cursor_grab(CursorGrabMode::None).ok();
            self.has_grab = false;
        }
        // X11 can only confine the pointer. It refuses while another program has it, so this is tried in each frame.
        if mode.holds_pointer && !self.has_grab {
            let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined];
            self.has_grab = modes.into_iter().any(|mode| self.window.set_cursor_grab(mode).is_ok());
        }
    }

    /// Shows what has been drawn.
    pub fn present(&self) {
        self.window.pre_present_notify();
        // It fails while the window is being closed or remade, when a lost frame does no harm.
        self.surface.swap_buffers(&self.context).ok();
    }
}
