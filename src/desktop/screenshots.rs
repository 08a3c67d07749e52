//! Drawing the pictures that tests ask for, with no window.

use std::cell::RefCell;

use orrery_api::testing::ScreenshotTaker;
use orrery_player::presenting;
use orrery_render::{FrameRequest, Headless};

/// Returns a function that draws screenshots. It loads the driver for the first one.
pub fn screenshot_taker() -> ScreenshotTaker {
    let driver = RefCell::new(None);
    Box::new(move |game, size| {
        let mut driver = driver.borrow_mut();
        let renderer = &mut driver.get_or_insert_with(Headless::new).as_mut().map_err(|error| error.clone())?.renderer;
        let picture =
            presenting::with_frame(game, 1.0, size, |frame| renderer.capture(&FrameRequest { errors: "", ..frame }));
        Ok((picture, renderer.draw_calls().unwrap_or(0)))
    })
}
