//! An OpenGL context that shows no window.
//!
//! This folder may use `renderer`.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "elsewhere.rs")]
mod system;

use std::sync::Arc;

use orrery_content::{Diagnostic, Result};

use crate::renderer::Renderer;

/// A renderer that can only capture, current on the thread that made it.
pub struct Headless {
    pub renderer: Renderer,
    /// Keeps the driver loaded.
    _driver: system::Driver,
}

impl Headless {
    pub fn new() -> Result<Self> {
        let (driver, gl) = system::make_current().map_err(|reason| {
            Diagnostic::error(format!("a screenshot with no window needs OpenGL, but {reason}")).help(system::HELP)
        })?;
        Ok(Self { renderer: Renderer::new(Arc::new(gl))?, _driver: driver })
    }
}
