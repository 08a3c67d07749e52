//! A game in a window.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};
use orrery_audio::Mixer;
use orrery_content::{Content, Diagnostic, Result};
use orrery_render::{Frame, Renderer};

use super::controls::Controls;
use super::{exit, pads, size};
use crate::pacer::Pacer;
use crate::run::Args;
use crate::session::{self, Session};
use crate::{BUNDLES, loading, output, presenting};

/// For a display that does not hold frames back itself.
const MIN_FRAME: Duration = Duration::from_millis(4);

pub fn play(content: Content, args: Args) -> Result<u8> {
    super::open(&content.main().name.clone(), args.size(), || {
        let session = Session::start(content, args)?;
        Ok(|renderer| Player {
            session,
            launcher: None,
            renderer,
            mixer: None,
            controls: Controls::default(),
            pads: pads::listen(),
            pacer: Pacer::start(),
            drawn_at: Instant::now(),
            has_focus: true,
            holds_pointer: false,
            is_fullscreen: false,
        })
    })
}

struct Player {
    session: Session,
    /// The run that launched this one, to go back to.
    launcher: Option<Args>,
    renderer: Renderer,
    /// None until there is a sound to play; None within if there is no device.
    mixer: Option<Option<Mixer>>,
    controls: Controls,
    pads: Receiver<pads::Event>,
    pacer: Pacer,
    drawn_at: Instant,
    has_focus: bool,
    holds_pointer: bool,
    is_fullscreen: bool,
}

impl Player {
    fn run_ticks(&mut self) {
        let game = self.session.game.clone();
        self.pacer.catch_up(|| {
            let has_ticked = self.session.tick(|| self.controls.next_input(game.content().actions(), size()));
            if self.mixer.is_none() && !game.world().sounds.voices.is_empty() {
                self.mixer = Some(Mixer::with_speakers());
            }
            self.mixer
                .iter_mut()
                .flatten()
                .filter(|_| has_ticked)
                .for_each(|mixer| presenting::play_sounds(&game, mixer));
            has_ticked
        });
    }

    fn follow_wishes(&mut self) {
        let (game, world) = (&self.session.game, self.session.game.world());
        let holds = world.hud.captures_pointer && world.hud.buttons.is_empty() && !world.clock.paused && self.has_focus;
        if std::mem::replace(&mut self.holds_pointer, holds) != holds {
            window::set_cursor_grab(holds);
            window::show_mouse(!holds);
        }
        let is_fullscreen = game.setting("fullscreen") == true;
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            window::set_fullscreen(is_fullscreen);
        }
    }

    /// Goes on to the game that this one launched, or back to the one that launched it; or else ends the process.
    fn move_on(&mut self) {
        let (outcome, args) = (self.session.finish(Some(&mut self.renderer)), self.session.args.clone());
        let next = match self.session.game.launched() {
            Some(name) if BUNDLES.iter().any(|bundle| *bundle.name == *name) => {
                let next = Args::playing(&name, args.packs.data.clone());
                self.launcher.get_or_insert(args);
                next
            }
            Some(name) => {
                let help = orrery_content::suggest(&name, BUNDLES.iter().map(|bundle| bundle.name));
                exit(
                    Err(Diagnostic::error(format!("application.launch: there is no bundled game `{name}`")).help(help)),
                )
            }
            None => {
                self.launcher.take().filter(|_| !session::is_interrupted()).unwrap_or_else(|| exit(outcome.clone()))
            }
        };
        outcome.inspect_err(output::tell).ok();
        let started = loading::open(&next.packs.request()).and_then(|content| Session::start(content, next));
        self.session = started.unwrap_or_else(|error| exit(Err(error)));
        self.mixer.iter_mut().flatten().for_each(Mixer::silence);
        self.controls.release_all();
    }
}

impl EventHandler for Player {
    /// The ticks are run here, since miniquad may skip `draw`.
    fn update(&mut self) {
        std::thread::sleep(MIN_FRAME.saturating_sub(self.drawn_at.elapsed()));
        self.drawn_at = Instant::now();
        self.pads.try_iter().filter(|_| self.has_focus).for_each(|event| self.controls.pad(event));
        self.run_ticks();
        self.follow_wishes();
        if self.session.is_over() {
            self.move_on();
        }
    }

    fn draw(&mut self) {
        presenting::with_frame(&self.session.game, self.pacer.progress(), size(), |frame| {
            self.renderer.draw_to_window(&Frame { density: window::dpi_scale(), ..frame });
        });
    }

    fn quit_requested_event(&mut self) {
        exit(self.session.finish(Some(&mut self.renderer)));
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, repeats: bool) {
        if key == KeyCode::F3 && !repeats {
            self.session.game.toggle_outlines();
        }
        self.controls.key(key, true);
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.controls.key(key, false);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.controls.mouse_button(button, true);
        self.controls.point_at(x, y);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.controls.mouse_button(button, false);
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.controls.point_at(x, y);
    }

    fn raw_mouse_motion(&mut self, x: f32, y: f32) {
        if self.has_focus {
            self.controls.move_by(x, y);
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, up: f32) {
        self.controls.wheel(up);
    }

    /// Also called when the window loses the focus, after which no key-up would come.
    fn window_minimized_event(&mut self) {
        self.has_focus = false;
        self.controls.release_all();
    }

    fn window_restored_event(&mut self) {
        self.has_focus = true;
    }
}
