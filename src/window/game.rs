//! A game in a window, with the developer's overlay.

use std::ops::ControlFlow;

use orrery_content::{Content, Result};
use orrery_player::controls::InputEvent;
use orrery_player::{Edition, Launcher, RunArgs, Session};

use super::app::{App, Screen, WindowMode, exit};
use super::event_loop::open;
use super::overlay::Overlay;
use super::rewinding::{ERROR_KEY, Rewinder, tick_before_error};
use super::surface::WindowOptions;
use crate::desktop::{Desktop, icons};

pub fn play(content: Content, args: RunArgs) -> Result<u8> {
    let options = options_for(&content, &args);
    open(options, || {
        Session::start(Desktop::new(), content, RunArgs { keeps_history: true, ..args }).map(WindowedGame::new)
    })
}

/// Returns what a game's window is like.
pub fn options_for(content: &Content, args: &RunArgs) -> WindowOptions {
    let name = content.main().title().to_string();
    WindowOptions {
        title: if args.edition == Edition::Pack { format!("{name} - Orrery") } else { name.clone() },
        splash: name,
        icon: icons::of_game(content, icons::WINDOW_SIDE),
        size: args.size,
        default_size: args.size(),
    }
}

pub struct WindowedGame {
    pub launcher: Launcher,
    overlay: Overlay,
    rewinder: Rewinder,
}

impl WindowedGame {
    pub fn new(session: Session) -> Self {
        Self { launcher: Launcher::new(session), overlay: Overlay::default(), rewinder: Rewinder::default() }
    }

    /// Plays a game's history from its start, and stops at its end with the timeline open.
    pub fn playing_back(session: Session) -> Self {
        let mut game = Self::new(session);
        game.rewinder.play_back(&mut game.overlay);
        game
    }

    /// Runs the ticks that are due.
    pub fn catch_up(&mut self, screen: &Screen) {
        self.rewinder.update(&mut self.launcher.player.session, &mut self.overlay);
        self.launcher.player.update(screen.size, || !self.rewinder.is_seeking() && self.overlay.allows_tick());
    }
}

impl App for WindowedGame {
    fn handle_event(&mut self, event: InputEvent) {
        let player = &mut self.launcher.player;
        match event {
            InputEvent::Button(Overlay::KEY, true) if player.has_tools() => {
                self.overlay.toggle();
                if player.session.args.profile.is_none() {
                    player.session.game.profiler().stop();
                }
            }
            InputEvent::Button(ERROR_KEY, true) if let Some(tick) = tick_before_error(&player.session.game) => {
                self.rewinder.go_to(tick, &mut self.overlay);
            }
            _ if self.overlay.takes(event) => {}
            _ => player.handle_event(event),
        }
    }

    fn update(&mut self, screen: &mut Screen) {
        self.catch_up(screen);
        match self.launcher.move_on(Some(&mut screen.renderer)) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(status)) => exit(Ok(status)),
            Err(error) => exit(Err(error)),
        }
    }

    fn draw(&mut self, screen: &mut Screen) {
        self.launcher.player.draw(&mut screen.renderer, screen.size, screen.density, self.rewinder.eye());
    }

    fn mode(&self) -> WindowMode {
        let player = &self.launcher.player;
        WindowMode {
            holds_pointer: player.wants_pointer() && !self.overlay.is_open,
            is_fullscreen: player.wants_fullscreen(),
            takes_text: player.wants_text(),
        }
    }

    fn has_interface(&self) -> bool {
        self.overlay.is_open || tick_before_error(&self.launcher.player.session.game).is_some()
    }

    fn interface(&mut self, context: &egui::Context) {
        self.rewinder.show(context, &mut self.launcher.player.session, &mut self.overlay);
        self.overlay.show(context, &self.launcher.player.session.game, true);
        if self.mode().holds_pointer {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
    }

    fn close(&mut self, screen: &mut Screen) {
        exit(self.launcher.player.session.finish(Some(&mut screen.renderer)));
    }
}
