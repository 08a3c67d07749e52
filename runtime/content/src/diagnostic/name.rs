use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A string that is cheap to copy.
pub type Text = Arc<str>;

/// The qualified name of something that belongs to a pack: `"std:orbiter"`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(Text);

impl Name {
    /// Makes a qualified name. A bare `name` is taken to be in `pack`.
    pub fn qualify(name: &str, pack: &str) -> Self {
        Self(if name.contains(':') { name.into() } else { [pack, ":", name].concat().into() })
    }

    pub fn pack(&self) -> &str {
        self.parts().0
    }

    pub fn bare(&self) -> &str {
        self.parts().1
    }

    pub fn text(&self) -> &Text {
        &self.0
    }

    fn parts(&self) -> (&str, &str) {
        self.0.split_once(':').unwrap_or(("", &self.0))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
