//! Scripts as an editor knows them, which is by their paths, and the breakpoints that it has set in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use orrery_api::debugging::{Breakpoint, Debugger, line_with_code};
use orrery_content::{Content, Source, Text};
use serde_json::{Value, json};

/// How an editor names a script. One that is in no folder has a number, by which its text is asked for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum SourceKey {
    Path(PathBuf),
    Reference(usize),
}

#[derive(Default)]
pub struct Sources {
    /// The labels of the scripts that have references, from 1.
    referred: Vec<String>,
    /// The breakpoints of each script, at the lines that the user chose.
    wanted: BTreeMap<SourceKey, Vec<Breakpoint>>,
    /// The packs that the debugger's breakpoints were last placed for.
    placed_for: Option<Rc<Content>>,
    /// What the client calls a file's first line: 0 or 1.
    pub first_line: u32,
}

fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

impl Sources {
    pub fn line_for_client(&self, line: u32) -> u32 {
        (line + self.first_line).saturating_sub(1)
    }

    /// Returns the protocol's description of a script.
    pub fn describe(&mut self, content: &Content, label: &str) -> Value {
        let (pack, path) = label.split_once('/').unwrap_or_default();
        let name = path.rsplit('/').next();
        if let Some(folder) = content.pack(pack).ok().and_then(|pack| pack.folder()).filter(|_| content.has_good(label))
        {
            return json!({ "name": name, "path": orrery_content::on_disk(&real_path(folder), path) });
        }
        if self.referred.iter().all(|known| known != label) {
            self.referred.push(label.to_owned());
        }
        json!({ "name": label, "sourceReference": self.referred.iter().position(|known| known == label).map(|index| index + 1) })
    }

    /// Returns the script that a reference stands for.
    pub fn referred_to(&self, content: &Content, reference: usize) -> Option<Rc<Source>> {
        content.source_by_label(self.referred.get(reference.checked_sub(1)?)?)?.ok()
    }

    fn label_of(&self, content: &Content, key: &SourceKey) -> Option<Text> {
        match key {
            SourceKey::Reference(reference) => Some(self.referred_to(content, *reference)?.label.clone()),
            // A mod may lie inside its game's folder, so the innermost pack is meant.
            SourceKey::Path(path) => {
                let within = content
                    .packs()
                    .iter()
                    .filter_map(|pack| Some((pack, path.strip_prefix(real_path(pack.folder()?)).ok()?)));
                let (pack, rest) = within.min_by_key(|(_, rest)| rest.as_os_str().len())?;
                Some(format!("{}/{}", pack.name, rest.to_str()?.replace('\\', "/")).into())
            }
        }
    }

    /// Takes in a `setBreakpoints` request, and returns what became of each. `content` is None before the launch.
    pub fn set_breakpoints(&mut self, content: Option<&Content>, arguments: &Value) -> Vec<Value> {
        let reference = arguments["source"]["sourceReference"].as_u64().filter(|&reference| reference > 0);
        let path = real_path(Path::new(arguments["source"]["path"].as_str().unwrap_or_default()));
        let key = reference.map_or(SourceKey::Path(path.clone()), |reference| SourceKey::Reference(reference as usize));
        let text = |value: &Value| value.as_str().filter(|text| !text.trim().is_empty()).map(String::from);
        let read = |wanted: &Value| Breakpoint {
            line: (wanted["line"].as_u64().unwrap_or(0) as u32).saturating_add(1) - self.first_line,
            condition: text(&wanted["condition"]),
            message: text(&wanted["logMessage"]),
        };
        let wanted: Vec<_> = arguments["breakpoints"].as_array().into_iter().flatten().map(read).collect();

        // The file may be newer than what the game has taken in.
        let on_disk = std::fs::read_to_string(&path)
            .ok()
            .map(|text| Source::new(&"".into(), "", text.trim_start_matches('\u{feff}').into()));
        let source = on_disk.or_else(|| self.referred_to(content?, reference? as usize));
        let is_loaded = content.is_none_or(|content| self.label_of(content, &key).is_some());
        let describe = |wanted: &Breakpoint| match source
            .as_ref()
            .and_then(|source| line_with_code(source, wanted.line))
        {
            Some(line) if is_loaded => json!({ "verified": true, "line": self.line_for_client(line) }),
            Some(_) => json!({ "verified": false, "message": "the file is in no pack of this game" }),
            None => json!({ "verified": false, "message": "there is no code from here on, or the file has a mistake" }),
        };
        let answers = wanted.iter().map(describe).collect();
        self.wanted.insert(key, wanted);
        self.placed_for = None;
        answers
    }

    /// Hands the debugger its breakpoints, if they or the scripts have changed. Each goes to the next line with code.
    pub fn place_breakpoints(&mut self, debugger: &Debugger, content: &Rc<Content>) {
        if self.placed_for.replace(content.clone()).is_some_and(|known| Rc::ptr_eq(&known, content)) {
            return;
        }
        for (label, wanted) in
            self.wanted.iter().filter_map(|(key, wanted)| Some((self.label_of(content, key)?, wanted)))
        {
            let source = content.source_by_label(&label).and_then(Result::ok);
            let place = |wanted: &Breakpoint| {
                let line = source.as_ref().and_then(|source| line_with_code(source, wanted.line));
                Breakpoint { line: line.unwrap_or(wanted.line), ..wanted.clone() }
            };
            debugger.set_breakpoints(&label, wanted.iter().map(place).collect());
        }
    }
}
