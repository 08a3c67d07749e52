//! An OpenGL context with no window and no display.

use orrery_content::{Diagnostic, Result};

use crate::renderer::Renderer;

/// A renderer that can only capture, current on the thread that made it.
pub struct Headless {
    pub renderer: Renderer,
    /// Keeps the driver loaded.
    _driver: platform::Driver,
}

impl Headless {
    pub fn new() -> Result<Self> {
        let driver = platform::make_current().map_err(|reason| {
            Diagnostic::error(format!("a screenshot with no window needs OpenGL through EGL, but {reason}"))
                .help(platform::HELP)
        })?;
        Ok(Self { renderer: Renderer::new(Box::new(miniquad::GlContext::new()))?, _driver: driver })
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "loading a C library and its functions")]
mod platform {
    use khronos_egl as egl;

    pub(super) const HELP: &str = "install Mesa; on Debian, the packages libegl1, libegl-mesa0 and libgl1-mesa-dri";
    /// The value of `EGL_PLATFORM_SURFACELESS_MESA`.
    const SURFACELESS: egl::Enum = 0x31dd;

    /// The loaded driver. It is never unloaded, because drivers keep threads of their own running.
    pub(super) type Driver = std::mem::ManuallyDrop<egl::DynamicInstance<egl::EGL1_5>>;

    pub(super) fn make_current() -> Result<Driver, &'static str> {
        // SAFETY: the system's libEGL is taken to be what its name says.
        let driver = Driver::new(
            unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.map_err(|_| "libEGL 1.5 was not found")?,
        );
        // SAFETY: the surfaceless platform takes no native display.
        let display = unsafe { driver.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
        let display = display
            .and_then(|display| driver.initialize(display).map(|_| display))
            .map_err(|_| "no driver answered")?;

        let too_old = "the driver has no OpenGL 3.3";
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = driver.choose_first_config(display, &wanted).ok().flatten().ok_or(too_old)?;
        let version = [
            [egl::CONTEXT_MAJOR_VERSION, 3],
            [egl::CONTEXT_MINOR_VERSION, 3],
            [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT],
            [egl::NONE; 2],
        ];
        let context = driver
            .bind_api(egl::OPENGL_API)
            .and_then(|()| driver.create_context(display, config, None, version.as_flattened()));
        context.and_then(|context| driver.make_current(display, None, None, Some(context))).map_err(|_| too_old)?;

        miniquad::gl::load_gl_funcs(|name| {
            // SAFETY: on Linux the "system" and "C" conventions are one; miniquad casts each to its true type.
            driver
                .get_proc_address(name)
                .map(|found| unsafe { std::mem::transmute::<extern "system" fn(), unsafe extern "C" fn()>(found) })
        });
        Ok(driver)
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub(super) const HELP: &str = "leave out --headless, and the screenshot is taken in a window";

    pub(super) type Driver = ();

    pub(super) fn make_current() -> Result<Driver, &'static str> {
        Err("only Linux has that")
    }
}
