//! The text of a pack's files.

use std::cell::OnceCell;
use std::rc::Rc;

use super::name::Text;
use super::{Diagnostic, Location, Result};

/// One version of one file.
#[derive(Debug)]
pub struct Source {
    pub pack: Text,
    /// The pack's name, then the path in it: `my-game/behaviours/spinner.lua`.
    pub label: Text,
    /// The file's text, with no BOM and with `\n` for line ends.
    pub text: String,
    /// The offset of each `\n`.
    line_ends: OnceCell<Vec<usize>>,
}

impl Source {
    pub fn new(pack: &Text, path: &str, text: String) -> Rc<Self> {
        Rc::new(Self { pack: pack.clone(), label: format!("{pack}/{path}").into(), text, line_ends: OnceCell::new() })
    }

    /// Returns the pack that bare names in its data belong to: its own, or for a patch the one that it patches.
    pub fn scope(&self) -> &str {
        patch_target(self.path()).map_or(&self.pack, |(pack, _)| pack)
    }

    /// Returns the file's path within its pack.
    pub fn path(&self) -> &str {
        &self.label[self.pack.len() + 1..]
    }

    pub fn is_script(&self) -> bool {
        self.label.ends_with(".lua") || self.label.ends_with(".luau")
    }

    pub fn is_patch(&self) -> bool {
        self.path().starts_with("patches/")
    }

    /// Returns the pack whose prefabs it changes, if it is a `patches/PACK/prefabs.lua`.
    pub fn prefabs_patched(&self) -> Option<&str> {
        patch_target(self.path()).filter(|(_, path)| matches!(*path, "prefabs.lua" | "prefabs.luau")).map(|it| it.0)
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        let ends = self.line_ends.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at).collect());
        1 + ends.partition_point(|&end| end < offset) as u32
    }

    /// Returns the first line that has this as a whole word.
    pub fn line_with(&self, word: &str) -> Option<u32> {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole =
            |&at: &usize| !self.text[..at].ends_with(is_letter) && !self.text[at + word.len()..].starts_with(is_letter);
        self.text.match_indices(word).map(|(at, _)| at).find(is_whole).map(|at| self.line_at(at))
    }

    /// Returns the last line that is not blank.
    pub fn last_line(&self) -> u32 {
        self.line_at(self.text.trim_end().len())
    }
}

/// Why a file has no usable text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileProblem {
    Missing,
    Blank,
    Utf16,
    NotUtf8 {
        line: u32,
    },
    TooLarge {
        limit_mib: u64,
    },
    LeavesPack,
    /// The file is new, and every save of it so far was a bad one.
    NeverGood,
    Unreadable(String),
}

impl FileProblem {
    pub fn diagnostic(&self, source: &Rc<Source>) -> Diagnostic {
        let (problem, help) = match self {
            Self::Missing => ("is missing".to_owned(), "put it back; its last good version plays on meanwhile"),
            Self::Blank => ("is blank".to_owned(), "save it with something in it"),
            Self::Utf16 => ("is UTF-16 text, not UTF-8".to_owned(), "save it as UTF-8"),
            Self::NotUtf8 { .. } => ("is not UTF-8 text".to_owned(), "save it as UTF-8"),
            Self::TooLarge { limit_mib } => (format!("is larger than {limit_mib} MiB"), "split it into smaller files"),
            Self::LeavesPack => ("is a link that leads out of its pack".to_owned(), "copy the file into the pack"),
            Self::NeverGood => {
                ("has an error, and no good version yet".to_owned(), "mend the error that its save reported")
            }
            Self::Unreadable(reason) => (format!("cannot be read: {reason}"), "check its permissions"),
        };
        let line = if let Self::NotUtf8 { line } = self { Some(*line) } else { None };
        Diagnostic::error(format!("the file {problem}")).at(Location::new(source, line)).help(help)
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String, FileProblem> {
    // With no BOM, UTF-16 shows in the zero byte of its first character.
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, ..] | [0, 1..=255, ..]) {
        return Err(FileProblem::Utf16);
    }
    let line_at = |offset: usize| bytes[..offset].split(|&byte| byte == b'\n').count() as u32;
    let text = str::from_utf8(bytes).map_err(|error| FileProblem::NotUtf8 { line: line_at(error.valid_up_to()) })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// Returns the pack and the path in it that a patch's path stands for.
pub(crate) fn patch_target(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix("patches/")?.split_once('/')
}
