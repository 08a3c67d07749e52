//! The functions that the page calls. `web/page/player.js` is the other side.
#![expect(unsafe_code, reason = "they are called from JavaScript, and OpenGL's functions come from there")]

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use orrery_content::Diagnostic;
use serde_json::json;

use crate::web_player::WebPlayer;

thread_local! {
    static PLAYER: RefCell<WebPlayer> = RefCell::new(WebPlayer::new(load_gl));
    /// The request that the page is writing: JSON, and then the bytes of a file if it has one.
    static INBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<String> = const { RefCell::new(String::new()) };
    static SAMPLES: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

unsafe extern "C" {
    fn emscripten_webgl_get_proc_address(name: *const c_char) -> *const c_void;
}

fn load_gl() -> glow::Context {
    // SAFETY: the page makes its context current before it asks for a frame, and these are that context's functions.
    unsafe { glow::Context::from_loader_function_cstr(|name| emscripten_webgl_get_proc_address(name.as_ptr())) }
}

/// Returns where to write a request of this many bytes.
#[unsafe(no_mangle)]
extern "C" fn orrery_inbox(length: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        *inbox = vec![0; length];
        inbox.as_mut_ptr()
    })
}

/// Carries out the request in the inbox. Returns the reply as a C string, which lasts until the next call.
#[unsafe(no_mangle)]
extern "C" fn orrery_request(json_length: usize) -> *const u8 {
    let inbox = INBOX.take();
    let reply = PLAYER.with_borrow_mut(|player| {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let (json, file) = inbox.split_at(json_length);
            player.carry_out(serde_json::from_slice(json).expect("the page writes valid requests"), file)
        }));
        let saved = player.take_saved();
        match outcome.unwrap_or_else(|_| Err(Diagnostic::error("Orrery failed, through no fault of the game"))) {
            Ok(value) => json!({ "value": value, "saved": saved }),
            Err(error) => json!({ "error": error.to_string(), "saved": saved }),
        }
    });
    REPLY.set(format!("{reply}\0"));
    REPLY.with_borrow(|reply| reply.as_ptr())
}

/// Returns the next stereo frames of sound, left and then right. They last until the next call.
#[unsafe(no_mangle)]
extern "C" fn orrery_samples(frames: usize) -> *const f32 {
    SAMPLES.with_borrow_mut(|samples| {
        samples.resize(2 * frames, 0.0);
        PLAYER.with_borrow_mut(|player| player.render_sound(samples));
        samples.as_ptr()
    })
}
