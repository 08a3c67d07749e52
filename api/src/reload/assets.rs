//! Reloading assets, and reporting those that are missing or broken.

use std::rc::Rc;

use orrery_content::{Location, Media, Name, Save, Source, Text};

use super::Aftermath;
use crate::Game;

impl Game {
    /// Its full name. One that is missing or damaged is reported, and stops nothing.
    pub(crate) fn asset(&self, name: &Name, media: Media) -> Text {
        let content = self.content();
        let (name, found) = content.find_asset(name, media);
        match found {
            Ok(()) => self.vm.untimed(|| content.check_asset(&name)).0,
            Err(error) => content.note_problem(&name, error.at(self.calling_line())),
        }
        name
    }

    pub(crate) fn report_problems(&self) {
        let problems = self.content.borrow().take_problems();
        problems.into_iter().for_each(|(label, problem)| self.report.borrow_mut().asset_error(label, problem));
    }

    /// Returns the labels of those that were good.
    pub(super) fn try_assets(&self, saves: Vec<Save>, aftermath: &mut Aftermath) -> Vec<Text> {
        let mut accepted = Vec::new();
        for save in saves {
            let mut candidate = (*self.content()).clone();
            self.report.borrow_mut().clear_file_error(&save.label());
            match candidate.replace_asset(&save).and_then(|models| self.remodel(Rc::new(candidate), models, aftermath))
            {
                Ok(()) => accepted.push(save.label()),
                Err(error) => {
                    let file = Location::new(&Source::new(&save.pack, &save.path, String::new()), None);
                    self.report.borrow_mut().file_error(save.label(), error.at(file));
                }
            }
        }
        accepted
    }
}
