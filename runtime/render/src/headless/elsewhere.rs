//! The systems on which nothing is drawn without a window.

pub(super) const HELP: &str = "leave out --headless, and the screenshot is taken in a window";

pub(super) type Driver = ();

pub(super) fn make_current() -> Result<(Driver, glow::Context), &'static str> {
    Err("Orrery can get that only on Linux and Windows")
}
