//! Operations as steps that can be undone.

use std::collections::BTreeMap;

use orrery_content::{Name, Result};

use super::Editor;
use crate::level::Address;
use crate::text::StatementChange;

/// How many steps can be undone. Older steps are forgotten.
const MAX_STEPS: usize = 2000;

struct UndoStep {
    label: String,
    /// The step's changes, by the path of their file.
    changes: BTreeMap<String, Vec<StatementChange>>,
    /// What was open and selected on its other side.
    scene: Name,
    selection: Vec<Address>,
}

#[derive(Default)]
pub(crate) struct History {
    done: Vec<UndoStep>,
    undone: Vec<UndoStep>,
    /// While a gesture such as a drag lasts, this is how many steps there were when it began.
    gesture: Option<usize>,
}

impl Editor {
    /// Makes one step of all that `operation` changes. With an error, it changes nothing.
    pub(crate) fn edit<T>(&mut self, label: &str, operation: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let selection = self.selection.clone();
        let outcome = operation(self);
        let changes =
            self.files.iter_mut().map(|(path, file)| (path.clone(), std::mem::take(&mut file.document.lines.changes)));
        let changes: BTreeMap<_, _> = changes.filter(|(_, changes)| !changes.is_empty()).collect();
        let paths: Vec<_> = changes.keys().cloned().collect();
        let step = UndoStep { label: label.to_owned(), changes, scene: self.scene().clone(), selection };
        if outcome.is_err() {
            self.revert(step)?;
        } else if !paths.is_empty() {
            self.history.record(step);
            self.refresh(&paths)?;
        }
        outcome
    }

    /// Starts or ends a gesture, such as dragging a value. While it lasts, operations join into one undo step.
    pub fn set_gesture(&mut self, lasts: bool) {
        let history = &mut self.history;
        history.gesture = lasts.then(|| history.gesture.unwrap_or(history.done.len()));
    }

    /// Returns the labels of the steps that [`Self::undo`] and [`Self::redo`] would act on.
    pub fn next_steps(&self) -> [Option<&str>; 2] {
        [&self.history.done, &self.history.undone].map(|steps| steps.last().map(|step| &*step.label))
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(step) = self.history.done.pop() else { return Ok(()) };
        self.history.gesture = None;
        self.revert(step).map(|step| self.history.undone.push(step))
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(step) = self.history.undone.pop() else { return Ok(()) };
        self.revert(step).map(|step| self.history.done.push(step))
    }

    /// Returns what `operation` does, and leaves no trace of its changes.
    pub(crate) fn trying<T>(&mut self, operation: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut outcome = None;
        let undone = self.edit("", |editor| {
            outcome = Some(operation(editor));
            Err(orrery_content::Diagnostic::error("it was only tried"))
        });
        outcome.unwrap_or(undone)
    }

    /// Returns the step that would bring it back.
    fn revert(&mut self, UndoStep { label, changes, scene, selection }: UndoStep) -> Result<UndoStep> {
        if scene != *self.scene() {
            self.show_scene(&scene)?;
        }
        let mut opposite = BTreeMap::new();
        for (path, changes) in changes {
            opposite.extend(self.files.get_mut(&path).map(|file| (path, file.document.lines.revert(changes))));
        }
        let selection = std::mem::replace(&mut self.selection, selection);
        self.refresh(&opposite.keys().cloned().collect::<Vec<_>>())?;
        Ok(UndoStep { label, changes: opposite, scene, selection })
    }
}

impl History {
    fn record(&mut self, step: UndoStep) {
        self.undone.clear();
        let joins = self.gesture.is_some_and(|before| before < self.done.len());
        match self.done.last_mut().filter(|last| joins && last.label == step.label) {
            Some(last) => {
                step.changes.into_iter().for_each(|(path, more)| last.changes.entry(path).or_default().extend(more))
            }
            None => self.done.push(step),
        }
        if self.done.len() > MAX_STEPS && self.gesture.is_none() {
            self.done.drain(..self.done.len() - MAX_STEPS);
        }
    }
}
