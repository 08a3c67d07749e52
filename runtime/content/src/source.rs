//! The text of a pack's files.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::{Diagnostic, Location, Text};

/// One version of one file.
#[derive(Debug)]
pub struct Source {
    pub pack: Text,
    /// The pack's name, then the path in it: `my-game/behaviours/spinner.lua`.
    pub label: Text,
    /// With no BOM, and `\n` for line ends.
    pub text: String,
    /// The offset of each `\n`.
    line_ends: OnceCell<Vec<usize>>,
}

impl Source {
    pub fn new(pack: &Text, path: &str, text: String) -> Rc<Self> {
        Rc::new(Self { pack: pack.clone(), label: format!("{pack}/{path}").into(), text, line_ends: OnceCell::new() })
    }

    /// The pack that bare names in its data belong to: its own, or for a patch the one that it patches.
    pub fn scope(&self) -> &str {
        crate::patches::target(self.path()).map_or(&self.pack, |(pack, _)| pack)
    }

    /// Within its pack.
    pub fn path(&self) -> &str {
        &self.label[self.pack.len() + 1..]
    }

    pub fn is_patch(&self) -> bool {
        self.path().starts_with("patches/")
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        let ends = self.line_ends.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at).collect());
        1 + ends.partition_point(|&end| end < offset) as u32
    }

    /// The first that has this as a whole word.
    pub fn line_with(&self, word: &str) -> Option<u32> {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole =
            |&at: &usize| !self.text[..at].ends_with(is_letter) && !self.text[at + word.len()..].starts_with(is_letter);
        self.text.match_indices(word).map(|(at, _)| at).find(is_whole).map(|at| self.line_at(at))
    }

    /// The last that is not blank.
    pub fn last_line(&self) -> u32 {
        self.line_at(self.text.trim_end().len())
    }
}

/// Why a file has no usable text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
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
    /// It is new, and every save of it so far was a bad one.
    NeverGood,
    Unreadable(String),
}

impl Flaw {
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

pub(crate) fn decode(bytes: &[u8]) -> Result<String, Flaw> {
    // With no BOM, UTF-16 shows in the zero byte of its first character.
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, ..] | [0, 1..=255, ..]) {
        return Err(Flaw::Utf16);
    }
    let line_at = |offset: usize| bytes[..offset].split(|&byte| byte == b'\n').count() as u32;
    let text = str::from_utf8(bytes).map_err(|error| Flaw::NotUtf8 { line: line_at(error.valid_up_to()) })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// A new version of a file, from an editor or a test.
#[derive(Clone, Debug)]
pub struct Save {
    pub pack: Text,
    pub path: String,
    pub text: Result<String, Flaw>,
    /// It was written again with the text that it had.
    pub unchanged: bool,
    /// Of an asset that is not in its folder. An asset's `text` tells only whether it is there.
    pub bytes: Option<std::sync::Arc<[u8]>>,
}

impl Save {
    pub fn new(pack: Text, path: String, bytes: &[u8]) -> Self {
        let is_asset = crate::folder::is_asset(&path);
        let text = if is_asset { Ok(String::new()) } else { decode(bytes) };
        Self { pack, path, text, unchanged: false, bytes: is_asset.then(|| bytes.into()) }
    }

    pub fn is_asset(&self) -> bool {
        crate::folder::is_asset(&self.path)
    }

    /// Its text, unless it has none or only blanks.
    pub fn source(&self) -> Result<Rc<Source>, Diagnostic> {
        let flawed = |flaw: &Flaw| flaw.diagnostic(&Source::new(&self.pack, &self.path, String::new()));
        match &self.text {
            Ok(text) if text.trim().is_empty() => Err(flawed(&Flaw::Blank)),
            Ok(text) => Ok(Source::new(&self.pack, &self.path, text.clone())),
            Err(flaw) => Err(flawed(flaw)),
        }
    }

    pub fn is_deletion(&self) -> bool {
        self.text == Err(Flaw::Missing)
    }

    /// As [`Source::label`].
    pub fn label(&self) -> Text {
        format!("{}/{}", self.pack, self.path).into()
    }
}
