//! A context through WGL, which needs a window. That window is never shown.
#![expect(unsafe_code, reason = "it makes a window and a context through the system's C interface")]

use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::{null, null_mut};

use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::{Display, DisplayApiPreference};
use glutin::prelude::{GlDisplay, NotCurrentGlContext};
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{DisplayHandle, RawWindowHandle, Win32WindowHandle};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateWindowExW, WS_POPUP};
use windows_sys::w;

pub(super) const HELP: &str =
    "update the graphics driver; with no graphics card, put Mesa's opengl32.dll beside orrery";

pub(super) type Driver = (PossiblyCurrentContext, Surface<WindowSurface>);

pub(super) fn make_current() -> Result<(Driver, glow::Context), &'static str> {
    // SAFETY: the class is the system's own. The window lasts until its thread ends, and so outlives the context.
    unsafe {
        let program = GetModuleHandleW(null());
        let window =
            CreateWindowExW(0, w!("STATIC"), null(), WS_POPUP, 0, 0, 1, 1, null_mut(), null_mut(), program, null());
        let mut handle = Win32WindowHandle::new(NonZeroIsize::new(window as isize).ok_or("no window could be made")?);
        handle.hinstance = NonZeroIsize::new(program as isize);
        let (handle, too_old) = (RawWindowHandle::Win32(handle), "the driver has no OpenGL 3.3");

        let display = Display::new(DisplayHandle::windows().as_raw(), DisplayApiPreference::Wgl(Some(handle)));
        let display = display.map_err(|_| "no driver answered")?;
        let wanted = ConfigTemplateBuilder::new().compatible_with_native_window(handle).build();
        let config = display.find_configs(wanted).ok().and_then(|mut found| found.next()).ok_or(too_old)?;
        let surface = SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, NonZeroU32::MIN, NonZeroU32::MIN);
        let surface = display.create_window_surface(&config, &surface).map_err(|_| too_old)?;
        let version = ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
        let context = display.create_context(&config, &version.build(Some(handle)));
        let context = context.and_then(|context| context.make_current(&surface)).map_err(|_| too_old)?;
        Ok(((context, surface), glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name))))
    }
}
