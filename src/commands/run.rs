//! `orrery run`.

use orrery_content::Result;
use orrery_player::{Pacer, Platform, RunArgs, Session};
use orrery_render::Headless;
use orrery_sim::Input;

use crate::bundles::BUNDLES;
use crate::desktop::{Desktop, data_folder, interrupts};
use crate::window;

/// Returns the exit status.
pub fn run(mut args: RunArgs) -> Result<u8> {
    if !args.headless && args.packs.data.is_none() {
        args.packs.data = data_folder::of_user();
    }
    let content = Desktop::new().open_packs(&args.packs.request(BUNDLES))?;
    interrupts::catch_interrupts();
    if !args.headless {
        return window::play(content, args);
    }
    // Before the run, so that a long one does not end in this error.
    let mut driver = args.screenshot.as_ref().map(|_| Headless::new()).transpose()?;
    let mut session = Session::start(Desktop::new(), content, args)?;
    if session.args.is_flat_out() {
        while session.tick(Input::default) {}
    } else {
        let mut pacer = Pacer::start(session.platform.host().clock);
        while !session.is_over() {
            std::thread::sleep(pacer.until_next());
            pacer.catch_up(|| session.tick(Input::default));
        }
    }
    let status = session.finish(driver.as_mut().map(|driver| &mut driver.renderer));
    // All has been written, and the system frees a large world much sooner than taking it apart would.
    std::mem::forget(session);
    status
}
