//! A file that has been saved while a game runs.

use std::rc::Rc;

use super::paths;
use crate::diagnostic::name::Text;
use crate::diagnostic::source::{FileProblem, Source, decode};
use crate::diagnostic::{Diagnostic, Result};

/// A new version of a file, from an editor or a test.
#[derive(Clone, Debug)]
pub struct Save {
    pub pack: Text,
    pub path: String,
    pub text: Result<String, FileProblem>,
    /// Whether the file was written again with the text that it had.
    pub unchanged: bool,
    /// The bytes of an asset that is not in its folder. An asset's `text` tells only whether it is there.
    pub bytes: Option<std::sync::Arc<[u8]>>,
}

impl Save {
    pub fn new(pack: Text, path: String, bytes: &[u8]) -> Self {
        let is_asset = paths::is_asset(&path);
        let text = if is_asset { Ok(String::new()) } else { decode(bytes) };
        Self { pack, path, text, unchanged: false, bytes: is_asset.then(|| bytes.into()) }
    }

    pub fn is_asset(&self) -> bool {
        paths::is_asset(&self.path)
    }

    /// Returns the saved text, or an error if there is none or it is blank.
    pub fn source(&self) -> Result<Rc<Source>, Diagnostic> {
        let flawed = |problem: &FileProblem| problem.diagnostic(&Source::new(&self.pack, &self.path, String::new()));
        match &self.text {
            Ok(text) if text.trim().is_empty() => Err(flawed(&FileProblem::Blank)),
            Ok(text) => Ok(Source::new(&self.pack, &self.path, text.clone())),
            Err(problem) => Err(flawed(problem)),
        }
    }

    pub fn is_deletion(&self) -> bool {
        self.text == Err(FileProblem::Missing)
    }

    /// Returns the file's label, as in [`Source::label`].
    pub fn label(&self) -> Text {
        format!("{}/{}", self.pack, self.path).into()
    }
}
