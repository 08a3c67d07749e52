//! `pack.toml`.

use orrery_sim::MAX_PLAYERS;
use semver::{Version, VersionReq};

use super::actions::ActionBinding;
use super::touch::{MAX_CONTROLS, TouchControl};
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::tree::{Node, Origin, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::{Name, Text};
use crate::files::paths::MANIFEST_FILE;

const NAME_RULE: &str = "made of lower-case letters, digits, - and _";
const MAX_ID_LENGTH: usize = 64;
const MAX_TITLE_LENGTH: usize = 100;
const MAX_DESCRIPTION_LENGTH: usize = 1000;
/// The newest format of packs' files that this release reads.
const FORMAT: f64 = 1.0;

pub(crate) type DeclaredAction = (Name, Origin, ActionBinding);

#[derive(Debug)]
pub(crate) struct Manifest {
    pub name: Text,
    pub name_origin: Origin,
    pub id: Option<Text>,
    pub title: Option<Text>,
    pub description: Option<Text>,
    pub authors: Vec<Text>,
    pub icon: Option<(Name, Origin)>,
    pub fonts: Vec<(Name, Origin)>,
    pub version: Version,
    pub load_seconds: Option<f64>,
    pub scene: Option<(Name, Origin)>,
    pub autoload: Vec<(Name, Origin)>,
    pub depends: Vec<Dependency>,
    /// The packs that it cannot be loaded with.
    pub conflicts: Vec<(Text, Origin)>,
    /// The declarations of its settings, which [`super::Pack::settings`] reads.
    pub settings: Option<Node>,
    pub input: Vec<DeclaredAction>,
    /// The keys of each player who shares the keyboard.
    pub shares: Vec<Vec<DeclaredAction>>,
    pub touch: Vec<TouchControl>,
}

#[derive(Clone, Debug)]
pub(crate) struct Dependency {
    pub name: Text,
    pub version: VersionReq,
    pub optional: bool,
    pub origin: Origin,
}

impl Manifest {
    /// Reads just the name, which the rest of the file is qualified by.
    pub fn name_in(tree: &Node) -> Result<Text> {
        let field = Field::new(MANIFEST_FILE, tree).require("name", "\"my-game\"")?;
        Some(field.string()?.clone()).filter(|name| is_pack_name(name)).ok_or_else(|| field.wrong(NAME_RULE))
    }

    pub fn read(tree: &Node) -> Result<Self> {
        let keys = Field::new(MANIFEST_FILE, tree);
        // First, since a newer format may have keys that are unknown here.
        keys.read("format", format)?;
        let keys = keys.keys(keys::MANIFEST)?;
        let named = |field: Field| Ok((field.name()?, field.node.origin.clone()));
        let action = |field: Field| {
            Ok((field.node.origin.qualify(field.key), field.node.origin.clone(), ActionBinding::read(field)?))
        };
        Ok(Self {
            name: Self::name_in(tree)?,
            name_origin: tree.get("name").unwrap_or(tree).origin.clone(),
            title: keys.read("title", title)?,
            description: keys.read("description", description)?,
            authors: keys.read("authors", |list| list.one_or_more(title))?.unwrap_or_default(),
            conflicts: keys.read("conflicts", |list| list.one_or_more(conflict))?.unwrap_or_default(),
            settings: tree.get("settings").cloned(),
            icon: keys.read("icon", named)?,
            fonts: keys.read("fonts", |list| list.one_or_more(named))?.unwrap_or_default(),
            touch: keys
                .read("touch", |table| table.at_most(MAX_CONTROLS, "controls")?.map(TouchControl::read).collect())?
                .unwrap_or_default(),
            id: keys.read("id", id)?,
            version: keys.read("version", version)?.unwrap_or(Version::new(0, 0, 0)),
            load_seconds: keys.read("loadSeconds", |it| {
                it.number_that("from 1 to 3,600", |seconds| (1.0..=3600.0).contains(&seconds))
            })?,
            scene: keys.read("scene", named)?,
            autoload: keys.read("autoload", |list| list.list()?.map(named).collect())?.unwrap_or_default(),
            depends: keys.read("depends", |table| table.map()?.map(dependency).collect())?.unwrap_or_default(),
            shares: keys
                .read("keyboardShares", |list| match list.list()?.nth(MAX_PLAYERS) {
                    Some(spare) => Err(spare
                        .error(format!("at most {MAX_PLAYERS} players can share a keyboard"))
                        .help("take some out")),
                    None => list.list()?.map(|share| share.map()?.map(action).collect()).collect(),
                })?
                .unwrap_or_default(),
            input: keys.read("input", |table| table.map()?.map(action).collect())?.unwrap_or_default(),
        })
    }
}

fn format(field: Field) -> Result<()> {
    let format = field.number_that("a whole number from 1", |format| format >= 1.0 && format.fract() == 0.0)?;
    if format > FORMAT {
        let error = field.error(format!("the pack is in format {format}, and this Orrery reads up to format {FORMAT}"));
        return Err(error.help("use a newer Orrery"));
    }
    Ok(())
}

/// Reads the `id`. It becomes a part of a folder's name, even on systems that ignore case.
fn id(field: Field) -> Result<Text> {
    let id = field.string().ok().filter(|id| is_pack_name(id) && id.len() <= MAX_ID_LENGTH).cloned();
    id.ok_or_else(|| field.wrong(&format!("text of up to {MAX_ID_LENGTH} characters, {NAME_RULE}")))
}

fn title(field: Field) -> Result<Text> {
    let is_line = |text: &&Text| {
        !text.trim().is_empty() && text.chars().count() <= MAX_TITLE_LENGTH && !text.contains(char::is_control)
    };
    let title = field.string().ok().filter(is_line).cloned();
    title.ok_or_else(|| field.wrong(&format!("one line of up to {MAX_TITLE_LENGTH} characters")))
}

fn description(field: Field) -> Result<Text> {
    let text = field.string().ok().filter(|text| text.chars().count() <= MAX_DESCRIPTION_LENGTH);
    text.map(|text| text.trim().into()).ok_or_else(|| field.wrong("text of up to 1,000 characters"))
}

fn conflict(field: Field) -> Result<(Text, Origin)> {
    let name = field.string().ok().filter(|name| is_pack_name(name)).cloned();
    Ok((name.ok_or_else(|| field.wrong(&format!("packs' names, which are {NAME_RULE}")))?, field.node.origin.clone()))
}

fn version(field: Field) -> Result<Version> {
    field
        .string()
        .ok()
        .and_then(|text| text.parse().ok())
        .ok_or_else(|| field.wrong("three numbers in quotes, such as \"1.0.0\""))
}

fn is_pack_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

fn dependency(field: Field) -> Result<Dependency> {
    if !is_pack_name(field.key) {
        let error = field.error(format!("`{}` is not a pack's name, which is {NAME_RULE}", field.key));
        return Err(error.help(format!(
            "did you mean `{}`?",
            field.key.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-")
        )));
    }
    let requirement = |field: Field| {
        let parsed = field.string().ok().and_then(|text| text.parse().ok());
        parsed.ok_or_else(|| field.wrong("a version requirement, such as \"^1.2\" or \"*\""))
    };
    let (version, optional) = if let Value::Table(_) = field.node.value {
        let keys = field.keys(keys::DEPENDENCY)?;
        (keys.read("version", requirement)?.unwrap_or(VersionReq::STAR), keys.read("optional", Field::boolean)?)
    } else {
        (requirement(field)?, None)
    };
    Ok(Dependency {
        name: field.key.into(),
        version,
        optional: optional.unwrap_or(false),
        origin: field.node.origin.clone(),
    })
}
