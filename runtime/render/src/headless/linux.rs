//! A context through EGL, which needs no display.
#![expect(unsafe_code, reason = "it loads a C library and its functions")]

use khronos_egl as egl;

pub(super) const HELP: &str = "install Mesa; on Debian, the packages libegl1, libegl-mesa0 and libgl1-mesa-dri";
/// The value of `EGL_PLATFORM_SURFACELESS_MESA`.
const SURFACELESS: egl::Enum = 0x31dd;

/// The loaded driver. It is never unloaded, because drivers keep threads of their own running.
pub(super) type Driver = std::mem::ManuallyDrop<egl::DynamicInstance<egl::EGL1_5>>;

pub(super) fn make_current() -> Result<(Driver, glow::Context), &'static str> {
    // SAFETY: the system's libEGL is taken to be what its name says.
    let driver = Driver::new(
        unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.map_err(|_| "libEGL 1.5 was not found")?,
    );
    // SAFETY: the surfaceless platform takes no native display.
    let display = unsafe { driver.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
    let display =
        display.and_then(|display| driver.initialize(display).map(|_| display)).map_err(|_| "no driver answered")?;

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

    let address = |name: &str| driver.get_proc_address(name).map_or(std::ptr::null(), |found| found as _);
    // SAFETY: the context is current, and the addresses are its functions'.
    let gl = unsafe { glow::Context::from_loader_function(address) };
    Ok((driver, gl))
}
