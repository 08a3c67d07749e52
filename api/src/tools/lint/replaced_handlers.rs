//! Two mods that both replace one function of a script, so that only the later one's is run.

use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_content::{Content, Diagnostic, Location, Source, Text};

use super::outline::ScriptOutline;

/// The last pack to replace each function, by the label of its file and its name.
#[derive(Default)]
pub(super) struct Replacements(BTreeMap<(Text, String), Text>);

impl Replacements {
    /// Takes the next script in load order, and returns a conflict for each function of an earlier patch that it drops.
    pub fn add(&mut self, content: &Content, script: &Rc<Source>, outline: &ScriptOutline) -> Vec<Diagnostic> {
        let Ok(Some(target)) = content.target_of(script) else { return Vec::new() };
        let mut conflicts = Vec::new();
        for (function, &line) in outline.replaced_functions() {
            let earlier = self.0.insert((target.label.clone(), function.clone()), script.pack.clone());
            if let Some(earlier) = earlier.filter(|_| !outline.keeps_old(function)) {
                let (file, pack) = (&target.label, &script.pack);
                let error = format!(
                    "conflict: `{earlier}` and `{pack}` both replace `{function}` of {file}, and `{pack}` does not call the old one"
                );
                let help =
                    format!("keep it in a local first, and call that; as it is, the one of `{earlier}` never runs");
                conflicts.push(Diagnostic::error(error).at(Location::new(script, line)).help(help));
            }
        }
        conflicts
    }
}
