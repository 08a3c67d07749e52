//! Reloading assets, and reporting those that are missing or broken.

use std::rc::Rc;

use orrery_content::{Location, Save, Source, Text};

use super::{FollowUp, Reloader};

impl Reloader {
    /// Returns the labels of those that were good.
    pub(super) fn try_assets(&self, saves: Vec<Save>, follow_up: &mut FollowUp) -> Vec<Text> {
        let mut accepted = Vec::new();
        for save in saves {
            let mut candidate = (*self.play.packs.content()).clone();
            self.play.report.borrow_mut().clear_file_error(&save.label());
            match candidate
                .replace_asset(&save)
                .and_then(|models| self.reload_models(Rc::new(candidate), models, follow_up))
            {
                Ok(()) => accepted.push(save.label()),
                Err(error) => {
                    let file = Location::new(&Source::new(&save.pack, &save.path, String::new()), None);
                    self.play.report.borrow_mut().file_error(save.label(), error.at(file));
                }
            }
        }
        accepted
    }
}
