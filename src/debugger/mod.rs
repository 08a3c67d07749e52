//! `orrery debug`: a server of the Debug Adapter Protocol, which runs one game or its tests for an editor.
//!
//! It may use `window` and the modules below that.

mod client;
mod launch;
mod sources;
mod wire;

use std::rc::Rc;
use std::time::Duration;

use orrery_api::Options;
use orrery_api::debugging::{Debugger, StopReason};
use orrery_api::testing::{TestFile, TestMode, TestSetup, TestWorker};
use orrery_content::{Content, Diagnostic, Result};
use orrery_player::{COULD_NOT_RUN, Pacer, Platform, Player, RunArgs, Session};
use orrery_sim::Input;
use serde_json::json;

use self::client::Client;
use crate::desktop::Desktop;
use crate::desktop::screenshots::screenshot_taker;
use crate::window::WindowMode;

/// A test's limit on time, unless it has one of its own.
const TEST_TIME_LIMIT: Duration = Duration::from_secs(60);

/// Serves until the client has gone. The game's exit status goes to the client.
pub fn serve() -> Result<u8> {
    let client = Client::connect();
    while !(client.wants_end.get() || (client.is_configured.get() && client.launch.borrow().is_some())) {
        client.serve(Duration::MAX, None);
    }
    if let Some(launch) = client.launch.take().filter(|_| !client.wants_end.get()) {
        let debugger = Debugger::new(client.clone(), launch.test.is_some());
        client.debugger.replace(Rc::downgrade(&debugger));
        client.configure(&debugger);
        if launch.stops_on_entry {
            debugger.stop_soon(StopReason::Entry);
        }
        let outcome = match &launch.test {
            Some(filter) => run_tests(&client, &debugger, launch.content, filter),
            None => run_game(&client, &debugger, launch.content, launch.args),
        };
        let status = outcome.inspect_err(|error| client.show("stderr", &error.to_string())).unwrap_or(COULD_NOT_RUN);
        client.window.take();
        client.wire.send_event("exited", json!({ "exitCode": status }));
    }
    client.wire.send_event("terminated", json!({}));
    while !client.has_left.get() {
        client.serve(Duration::MAX, None);
    }
    Ok(0)
}

fn run_game(client: &Rc<Client>, debugger: &Rc<Debugger>, content: Content, args: RunArgs) -> Result<u8> {
    let platform = Desktop::with_console(client.clone());
    let attached = debugger.clone();
    let attach = Rc::new(move |options: &mut Options| attached.attach_to(options));
    let session = Session::start(platform.clone(), content, RunArgs { debugger: Some(attach), ..args })?;
    let (game, is_flat_out) = (session.game.clone(), session.args.is_flat_out());
    let (mut player, mut pacer) = (Player::new(session), Pacer::start(platform.host().clock));
    loop {
        debugger.travel_in(&game)?;
        if player.session.is_over() || client.wants_end.get() {
            break;
        }
        player.session.follows_recorded_input = true;
        let ticks = game.ticks_run();
        // The window must not be borrowed during a tick, which may stop and draw it.
        let size = client.window.borrow_mut().as_mut().map(|window| {
            let mode = WindowMode {
                holds_pointer: player.wants_pointer(),
                is_fullscreen: false,
                takes_text: player.wants_text(),
            };
            (window.view().game, window.view().mode) = (Some(game.clone()), mode);
            let view = window.pump();
            view.events.drain(..).for_each(|event| player.handle_event(event));
            client.wants_end.update(|wants| wants || view.is_closed);
            view.size
        });
        match size {
            Some(size) => player.update(size, || !debugger.is_travelling()),
            None if is_flat_out => drop(player.session.tick(Input::default)),
            None => {
                std::thread::sleep(pacer.until_next());
                pacer.catch_up(|| !debugger.is_travelling() && player.session.tick(Input::default));
            }
        }
        if game.ticks_run() > ticks {
            debugger.stop_if_idle();
        }
    }
    client.is_ending.set(true);
    player.session.finish(None)
}

fn run_tests(client: &Rc<Client>, debugger: &Rc<Debugger>, content: Content, filter: &str) -> Result<u8> {
    let (content, mut options) = (Rc::new(content), Options::new(Desktop::with_console(client.clone()).host()));
    let setup_with = |options| {
        Rc::new(TestSetup { options, take_screenshot: screenshot_taker(), updates: false, time_limit: TEST_TIME_LIMIT })
    };
    let listing = setup_with(Options::new(options.host.isolated()));
    debugger.attach_to(&mut options);
    let (setup, mut outcomes) = (setup_with(options), Vec::new());
    for label in TestFile::labels_in(&content) {
        // A file that cannot be run counts as one test, so that its error can be stopped at.
        let unlisted = |_| vec![("(loading the file)".to_owned(), TestMode::Run)];
        let tests = TestFile { content: &content, setup: &listing, label: &label }.tests().unwrap_or_else(unlisted);
        for (index, (name, mode)) in tests.iter().enumerate() {
            let (name, file) =
                (format!("{label}: {name}"), TestFile { content: &content, setup: &setup, label: &label });
            if !mode.runs() || !name.contains(filter) || client.wants_end.get() {
                continue;
            }
            let failures =
                debugger.travel_in_test(|| file.run((index, tests.len()), &mut TestWorker::default(), || {}));
            failures.iter().for_each(|failure| client.show("stderr", &failure.to_string()));
            client.show("console", &format!("{} {name}", if failures.is_empty() { "ok  " } else { "FAIL" }));
            outcomes.push(failures.is_empty());
        }
    }
    if outcomes.is_empty() && !client.wants_end.get() {
        return Err(Diagnostic::error(format!("no test matches `{filter}`"))
            .help("a filter is plain text, and its case counts"));
    }
    Ok(outcomes.contains(&false).into())
}
