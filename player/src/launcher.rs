//! Plays one game, and those that it launches.

use std::ops::ControlFlow;

use orrery_content::{Diagnostic, Result, suggest};
use orrery_render::Renderer;

use crate::playing::Player;
use crate::session::Session;
use crate::session::run_args::RunArgs;

pub struct Launcher {
    pub player: Player,
    /// The run that launched this one, to go back to.
    first: Option<RunArgs>,
}

impl Launcher {
    pub fn new(session: Session) -> Self {
        Self { player: Player::new(session), first: None }
    }

    /// If the game is over, goes on to the one that it launched, or back to the one that launched it. Breaks with the
    /// exit status if there is none to go on to.
    pub fn move_on(&mut self, renderer: Option<&mut Renderer>) -> Result<ControlFlow<u8>> {
        let session = &mut self.player.session;
        if !session.is_over() {
            return Ok(ControlFlow::Continue(()));
        }
        let (outcome, platform) = (session.finish(renderer), session.platform.clone());
        let next = match session.game.launched() {
            Some(name) if platform.bundles().iter().any(|bundle| *bundle.name == *name) => {
                self.first.get_or_insert(session.args.restarted());
                RunArgs { edition: session.args.edition, ..RunArgs::playing(&name, session.args.packs.data.clone()) }
            }
            Some(name) => {
                let error = Diagnostic::error(format!("application.launch: there is no bundled game `{name}`"));
                return Err(error.help(suggest(&name, platform.bundles().iter().map(|bundle| bundle.name))));
            }
            None => match self.first.take().filter(|_| !platform.is_interrupted()) {
                Some(first) => first,
                None => return outcome.map(ControlFlow::Break),
            },
        };
        let console = platform.host().console;
        outcome.inspect_err(|error| console.log(error)).ok();
        let started = Session::open(platform.clone(), next).or_else(|error| {
            let first = self.first.take().ok_or_else(|| error.clone())?;
            console.log(&error);
            Session::open(platform, first)
        });
        self.player.switch_to(started?);
        Ok(ControlFlow::Continue(()))
    }
}
