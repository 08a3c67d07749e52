//! How often each line of a pack's scripts has run.

use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::Function;
use orrery_content::{Content, Result, Source};

use crate::scripts::is_test_path;
use crate::{Game, Options};

/// By a file's label and a line that has code.
#[derive(Default)]
pub struct Coverage(pub BTreeMap<String, BTreeMap<u32, u64>>);

impl Coverage {
    /// Every script of the main pack but its tests, with no line run.
    pub fn blank(content: &Rc<Content>, options: &Options) -> Result<Self> {
        let (game, pack) = (Game::empty(content.clone(), options.clone(), true)?, content.main());
        for source in pack.paths().filter(|path| !path.ends_with(".toml")).filter_map(|path| pack.source(path)?.ok()) {
            game.function_of(&source).ok();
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

    /// A version that a test saved is not the file's.
    pub(super) fn gather(&mut self, game: &Game, original: &Content) {
        for (source, function) in &game.bench.borrow().chunks {
            if matches!(original.labelled(&source.label), Some(Ok(found)) if Rc::ptr_eq(&found, source)) {
                let lines = self.0.entry(source.label.to_string()).or_default();
                function.coverage(|part| {
                    for (line, hits) in (0..).zip(part.hits).filter(|&(_, hits)| hits >= 0) {
                        *lines.entry(line).or_default() += hits as u64;
                    }
                });
            }
        }
    }
}

impl Game {
    pub(crate) fn note_chunk(&self, source: &Rc<Source>, function: &Function) {
        if self.options.counts_lines && source.pack == self.content().main().name && !is_test_path(source.path()) {
            self.bench.borrow_mut().chunks.push((source.clone(), function.clone()));
        }
    }
}
