//! How often each line of a pack's scripts has run.

use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::Function;
use orrery_content::{Content, Result, Source};

use super::test_game::TestGame;
use crate::game::Options;

/// How often each line that has code has run, by its file's label and its number.
#[derive(Default)]
pub struct Coverage(pub BTreeMap<String, BTreeMap<u32, u64>>);

impl Coverage {
    /// Returns a coverage of every script of the main pack but its tests, in which no line has run.
    pub fn blank(content: &Rc<Content>, options: &Options) -> Result<Self> {
        let (game, pack) = (TestGame::new(content, options.clone())?, content.main());
        for source in pack.paths().filter_map(|path| pack.source(path)?.ok()).filter(|source| source.is_script()) {
            game.play.scripts.function_of(&source).ok();
        }
        let mut coverage = Self::default();
        coverage.gather(&game, content);
        Ok(coverage)
    }

    pub fn add(&mut self, other: Self) {
        for (label, lines) in other.0 {
            let known = self.0.entry(label).or_default();
            lines.into_iter().for_each(|(line, hits)| *known.entry(line).or_default() += hits);
        }
    }

    /// Adds the lines that have run in one compiled file.
    pub(crate) fn count(&mut self, source: &Source, function: &Function) {
        let lines = self.0.entry(source.label.to_string()).or_default();
        function.coverage(|part| {
            for (line, hits) in (0..).zip(part.hits).filter(|&(_, hits)| hits >= 0) {
                *lines.entry(line).or_default() += hits as u64;
            }
        });
    }

    /// Adds the lines that have run in a game. A version of a file that a test saved is not counted.
    pub(super) fn gather(&mut self, game: &TestGame, original: &Content) {
        for (source, function) in &game.state.borrow().chunks {
            if matches!(original.source_by_label(&source.label), Some(Ok(found)) if Rc::ptr_eq(&found, source)) {
                self.count(source, function);
            }
        }
    }
}
