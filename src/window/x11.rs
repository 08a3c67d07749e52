//! The two things for which Orrery speaks to an X server itself.

use std::error::Error;

use glam::Vec2;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, RawMotionEvent, XIEventMask};
use x11rb::protocol::xproto::{ConnectionExt as _, InputFocus};
use x11rb::rust_connection::RustConnection;

/// Reads the mouse's own motion. The server tells the connection that has grabbed the pointer of each motion twice, and
/// that is winit's, so this has a connection of its own.
pub struct X11Mouse(RustConnection);

impl X11Mouse {
    /// Returns None for a window that is not on X11. It also gives the window the keyboard's focus if there is no window
    /// manager, since nothing else would.
    pub fn connect(window: &Window) -> Result<Option<Self>, Box<dyn Error>> {
        let RawWindowHandle::Xlib(handle) = window.window_handle()?.as_raw() else { return Ok(None) };
        let (server, screen) = x11rb::connect(None)?;
        // Before version 2.1, a grab kept raw events from everyone else.
        server.xinput_xi_query_version(2, 2)?.reply()?;
        let motion =
            xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![XIEventMask::RAW_MOTION] };
        server.xinput_xi_select_events(server.setup().roots[screen].root, &[motion])?.check()?;
        if server.get_input_focus()?.reply()?.focus == u32::from(InputFocus::POINTER_ROOT) {
            // This fails only if a window manager has yet to show the window, and that then gives the focus.
            server.set_input_focus(InputFocus::POINTER_ROOT, handle.window as u32, x11rb::CURRENT_TIME)?.check().ok();
        }
        Ok(Some(Self(server)))
    }

    /// Returns how far the mouse has moved since the last call, to the right and down.
    pub fn take_motion(&self) -> Vec2 {
        let events = std::iter::from_fn(|| self.0.poll_for_event().ok()?);
        events.map(|event| if let Event::XinputRawMotion(raw) = event { motion_of(&raw) } else { Vec2::ZERO }).sum()
    }
}

/// An event has a value for each bit of its mask. The first two bits are X and Y, and the rest are wheels.
fn motion_of(event: &RawMotionEvent) -> Vec2 {
    let mask = event.valuator_mask.first().copied().unwrap_or(0);
    let mut values = event.axisvalues_raw.iter().map(|value| value.integral as f32 + value.frac as f32 / 2f32.powi(32));
    Vec2::from([1, 2].map(|bit| if mask & bit == 0 { 0.0 } else { values.next().unwrap_or(0.0) }))
}
