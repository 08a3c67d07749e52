//! Saved values in the data folder: `PACK/storage.json`, and `settings.json`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use orrery_api::storage::{Archive, MAX_BYTES, Values};
use orrery_content::{Diagnostic, Severity, Text, writing};
use serde_json::{Value, json};

use crate::output;

const FORMAT: u64 = 1;

type Writer = (Sender<(PathBuf, Values)>, JoinHandle<()>);

/// Files are written by a thread of their own, so that a slow disk does not hold up a frame.
pub struct DataFolder {
    root: PathBuf,
    /// The packs whose files could be neither read nor set aside, and so must not be replaced.
    locked: RefCell<BTreeSet<String>>,
    writer: RefCell<Option<Writer>>,
}

impl DataFolder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), locked: RefCell::default(), writer: RefCell::default() }
    }

    pub fn save(&self, changed: Vec<(Text, Values)>) {
        for (pack, values) in changed.into_iter().filter(|(pack, _)| !self.locked.borrow().contains(&**pack)) {
            let start = || {
                let (sender, files) = mpsc::channel();
                (sender, std::thread::spawn(move || write_all(files.into_iter())))
            };
            self.writer.borrow_mut().get_or_insert_with(start).0.send((self.file_of(&pack), values)).ok();
        }
    }

    /// Waits until all is written.
    pub fn flush(&self) {
        self.writer.take().map(|(_, thread)| thread).into_iter().for_each(|thread| drop(thread.join()));
    }

    fn file_of(&self, pack: &str) -> PathBuf {
        if pack == orrery_api::settings::SHELF {
            self.root.join("settings.json")
        } else {
            self.root.join(pack).join("storage.json")
        }
    }
}

fn write_all(files: impl Iterator<Item = (PathBuf, Values)>) {
    let mut told = BTreeSet::new();
    for (path, values) in files {
        let text = format!("{}\n", json!({ "format": FORMAT, "values": values }));
        writing::replace_file(&path, text.as_bytes()).err().filter(|_| told.insert(path)).inspect(output::tell);
    }
}

impl Archive for DataFolder {
    fn values_of(&self, pack: &str) -> Values {
        let (path, mut bytes) = (self.file_of(pack), Vec::new());
        // Quotes and commas come on top of the limit.
        let read = std::fs::File::open(&path).and_then(|file| file.take(8 * MAX_BYTES as u64).read_to_end(&mut bytes));
        let mut file: Value =
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).unwrap_or_default();
        let warn = |problem: String| {
            output::tell(&Diagnostic::new(Severity::Warning, format!("`{}` {problem}", path.display())))
        };
        let problem = match (read, file["format"].as_u64(), file.get_mut("values").map(Value::take)) {
            (Err(error), ..) if error.kind() == ErrorKind::NotFound => return Values::new(),
            (Err(error), ..) => format!("cannot be read: {}", error.kind()),
            (_, Some(FORMAT), Some(Value::Object(values))) => return values.into_iter().collect(),
            (_, Some(format), _) if format > FORMAT => format!("is in format {format}, which needs a newer Orrery"),
            _ => {
                let aside = writing::first_free(|number| path.with_extension(format!("damaged-{number}.json")));
                if std::fs::rename(&path, &aside).is_ok() {
                    warn(format!("is damaged, and was set aside as `{}`", aside.display()));
                    return Values::new();
                }
                "is damaged".to_owned()
            }
        };
        warn(format!("{problem}; it is left as it is, and what this run saves is not kept"));
        self.locked.borrow_mut().insert(pack.to_owned());
        Values::new()
    }
}
