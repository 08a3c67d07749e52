//! A game in a window.

use miniquad::{KeyCode, window};
use orrery_audio::Mixer;
use orrery_content::{Content, Diagnostic, Result};
use orrery_render::{FrameRequest, Renderer};

use super::controls::Controls;
use super::event_loop::{App, WindowEvent};
use super::overlay::Overlay;
use super::{exit, open, pads, size};
use crate::bundles::BUNDLES;
use crate::desktop::{Desktop, interrupts, output};
use crate::session::pacer::Pacer;
use crate::session::run_args::RunArgs;
use crate::session::{Session, presenting};

pub fn play(content: Content, args: RunArgs) -> Result<u8> {
    open(&content.main().name.clone(), args.size(), || {
        Ok(Launcher { player: Player::new(Session::start(Desktop::new(), content, args)?), first: None })
    })
}

pub struct Player {
    pub session: Session,
    pub overlay: Overlay,
    /// This is None until there is a sound to play, and then holds None if there is no sound device.
    mixer: Option<Option<Mixer>>,
    controls: Controls,
    pacer: Pacer,
    has_focus: bool,
    holds_pointer: bool,
    is_fullscreen: bool,
}

impl Player {
    pub fn new(session: Session) -> Self {
        // What was pressed before this game is not for it.
        pads::take_events();
        Self {
            overlay: Overlay::default(),
            mixer: None,
            controls: Controls::default(),
            pacer: Pacer::start(session.platform.host().clock),
            session,
            has_focus: true,
            holds_pointer: false,
            is_fullscreen: false,
        }
    }

    pub fn handle_event(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::Key { key: KeyCode::F3, is_down: true, repeats: false, .. } => {
                self.session.game.toggle_outlines()
            }
            WindowEvent::Key { key: Overlay::KEY, is_down: true, repeats: false, .. } => {
                self.overlay.toggle();
                if self.session.args.profile.is_none() {
                    self.session.game.profiler().stop();
                }
            }
            WindowEvent::Key { key, is_down, .. } if !(is_down && self.overlay.has_keys) => {
                self.controls.key(key, is_down)
            }
            WindowEvent::Button { button, x, y, is_down } if !(is_down && self.overlay.has_pointer) => {
                self.controls.mouse_button(button, is_down);
                self.controls.point_at(x, y);
            }
            WindowEvent::Pointer(x, y) => self.controls.point_at(x, y),
            WindowEvent::Motion(x, y) if self.has_focus && !self.overlay.is_open => self.controls.move_by(x, y),
            WindowEvent::Wheel(up) if !self.overlay.has_pointer => self.controls.wheel(up),
            WindowEvent::Focus(has_focus) => {
                self.has_focus = has_focus;
                self.controls.release_all();
            }
            _ => {}
        }
    }

    pub fn update(&mut self) {
        pads::take_events().into_iter().filter(|_| self.has_focus).for_each(|event| self.controls.pad(event));
        let game = self.session.game.clone();
        self.pacer.catch_up(|| {
            if self.overlay.is_paused && self.overlay.steps == 0 {
                return true;
            }
            self.overlay.steps = self.overlay.steps.saturating_sub(1);
            let has_ticked = self.session.tick(|| self.controls.next_input(game.content().actions(), size()));
            if self.mixer.is_none() && !game.world().sounds.voices.is_empty() {
                self.mixer = Some(self.session.platform.open_speakers());
            }
            if has_ticked && let Some(Some(mixer)) = &mut self.mixer {
                presenting::play_sounds(&game, mixer);
            }
            has_ticked
        });

        let world = game.world();
        let wants_pointer = world.hud.captures_pointer && world.hud.buttons.is_empty() && !world.clock.paused;
        self.set_window_mode(
            wants_pointer && self.has_focus && !self.overlay.is_open,
            game.setting("fullscreen") == true,
        );
    }

    pub fn set_window_mode(&mut self, holds_pointer: bool, is_fullscreen: bool) {
        if std::mem::replace(&mut self.holds_pointer, holds_pointer) != holds_pointer {
            window::set_cursor_grab(holds_pointer);
            window::show_mouse(!holds_pointer);
        }
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            window::set_fullscreen(is_fullscreen);
        }
    }

    pub fn draw(&self, renderer: &mut Renderer) {
        let progress = if self.overlay.is_paused { 1.0 } else { self.pacer.progress() };
        presenting::with_frame(&self.session.game, progress, size(), |frame| {
            renderer.draw_to_window(&FrameRequest { density: window::dpi_scale(), ..frame });
        });
    }

    pub fn interface(&mut self, context: &egui::Context) {
        self.overlay.show(context, &self.session.game, true);
        if self.holds_pointer {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
    }
}

/// Plays one game, and those that it launches.
struct Launcher {
    player: Player,
    /// The run that launched this one, to go back to.
    first: Option<RunArgs>,
}

impl Launcher {
    /// Goes on to the game that this one launched, or back to the one that launched it; or else ends the process.
    fn move_on(&mut self, renderer: &mut Renderer) {
        let Player { session, mixer, controls, .. } = &mut self.player;
        let (outcome, args) = (session.finish(Some(renderer)), session.args.clone());
        let next = match session.game.launched() {
            Some(name) if BUNDLES.iter().any(|bundle| *bundle.name == *name) => {
                let next = RunArgs::playing(&name, args.packs.data.clone());
                self.first.get_or_insert(args.restarted());
                next
            }
            Some(name) => {
                let help = orrery_content::suggest(&name, BUNDLES.iter().map(|bundle| bundle.name));
                exit(
                    Err(Diagnostic::error(format!("application.launch: there is no bundled game `{name}`")).help(help)),
                )
            }
            None => {
                self.first.take().filter(|_| !interrupts::is_interrupted()).unwrap_or_else(|| exit(outcome.clone()))
            }
        };
        outcome.inspect_err(output::log).ok();
        let start = |args: RunArgs| {
            Desktop::new()
                .open_packs(&args.packs.request())
                .and_then(|content| Session::start(Desktop::new(), content, args))
        };
        let started = start(next).or_else(|error| {
            let first = self.first.take().ok_or_else(|| error.clone())?;
            output::log(&error);
            start(first)
        });
        *session = started.unwrap_or_else(|error| exit(Err(error)));
        if let Some(Some(mixer)) = mixer {
            mixer.silence();
        }
        controls.release_all();
    }
}

impl App for Launcher {
    fn handle_event(&mut self, event: WindowEvent) {
        self.player.handle_event(event);
    }

    fn update(&mut self, renderer: &mut Renderer) {
        self.player.update();
        if self.player.session.is_over() {
            self.move_on(renderer);
        }
    }

    fn draw(&mut self, renderer: &mut Renderer) {
        self.player.draw(renderer);
    }

    fn has_interface(&self) -> bool {
        self.player.overlay.is_open
    }

    fn interface(&mut self, context: &egui::Context) {
        self.player.interface(context);
    }

    fn close(&mut self, renderer: &mut Renderer) {
        exit(self.player.session.finish(Some(renderer)));
    }
}
