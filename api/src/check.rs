//! Finding mistakes without playing, and leaving out the mods that have them.
//!
//! Files are loaded in a game of their own, which is never ticked and whose output goes nowhere.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{Content, Diagnostic, Kind, Result, Source, Text};

use crate::{Console, Execution, Game, Options, vm};

struct Silence;

impl Console for Silence {
    fn print(&self, _: &[u8]) {}

    fn tell(&self, _: &Diagnostic) {}
}

pub(crate) fn scratch(content: &Content, execution: Execution) -> Result<Rc<Game>> {
    Game::empty(Rc::new(content.clone()), Options { execution, ..Options::plain(Rc::new(Silence)) }, true)
}

/// Does `work` in a new game, and again as native code if a script turns out to be slow.
fn in_scratch<T>(content: &Content, work: impl Fn(&Game) -> T) -> Result<T> {
    let game = scratch(content, Execution::Tentative)?;
    let result = work(&game);
    Ok(if game.vm.needs_native_code() { work(&*scratch(content, Execution::Native)?) } else { result })
}

/// Of each file with its pack. A patch stands for the file that it patches, which is listed once.
fn labels(content: &Content) -> impl Iterator<Item = (&Text, String)> {
    let is_sound_patch = |label: &str| {
        content
            .labelled(label)
            .and_then(Result::ok)
            .is_some_and(|source| matches!(content.target_of(&source), Ok(Some(_))))
    };
    let all =
        content.packs().iter().flat_map(|pack| pack.paths().map(|path| (&pack.name, format!("{}/{path}", pack.name))));
    all.filter(move |(_, label)| !is_sound_patch(label))
}

/// The mods that were left out, the mistakes in the other packs' files, and the conflicts between mods.
pub fn findings(content: Content) -> Result<Vec<Diagnostic>> {
    let content = without_broken_mods(content)?;
    let mut mistakes = in_scratch(&content, |game| {
        let mut mistakes: Vec<_> = labels(&content).flat_map(|(_, label)| game.mistakes_in(&label)).collect();
        mistakes.extend(game.lint());
        mistakes.extend(game.content().take_problems().into_values());
        mistakes
    })?;
    mistakes.extend(content.packs().iter().flat_map(|pack| pack.check_folders()));
    mistakes.extend(content.check_assets());
    mistakes.sort_by_cached_key(|mistake| mistake.location.as_ref().map(|at| (at.source.label.clone(), at.line)));
    let mut found: Vec<_> = content.left_out().into_iter().chain(mistakes).chain(content.conflicts()).collect();
    let mut seen = BTreeSet::new();
    found.retain(|finding| seen.insert(finding.brief()));
    Ok(found)
}

/// Leaves out each mod that has a mistake in a file, or whose patches spoil another pack's.
pub fn without_broken_mods(mut content: Content) -> Result<Content> {
    while content.packs().iter().any(|pack| content.is_mod(&pack.name)) {
        let (mut broken, unexplained) = in_scratch(&content, |game| {
            let (mut broken, mut unexplained) = (BTreeMap::new(), Vec::new());
            for (owner, label) in labels(&content).filter(|(owner, label)| !label[owner.len()..].starts_with("/tests/"))
            {
                // One mistake is enough, and each further one might cost a time-out.
                let Some(Err(error)) = (!broken.contains_key(owner)).then(|| game.examine(&label)) else { continue };
                match error.location.as_ref().map(|at| at.source.pack.clone()).filter(|pack| content.is_mod(pack)) {
                    Some(pack) => drop(broken.entry(pack).or_insert(error)),
                    None => unexplained.push(label),
                }
            }
            (broken, unexplained)
        })?;
        if broken.is_empty() {
            broken.extend(unexplained.iter().find_map(|label| first_to_spoil(&content, label)));
        }
        if broken.is_empty() {
            break;
        }
        content.leave_out(broken)?;
    }
    Ok(content)
}

/// The mod with which a file starts to fail, though the error is not in that mod. None if it fails with no mod at all.
fn first_to_spoil(content: &Content, label: &str) -> Option<(Text, Diagnostic)> {
    let mods: Vec<_> =
        content.packs().iter().map(|pack| pack.name.clone()).filter(|name| content.is_mod(name)).collect();
    let error_with = |count: usize| {
        let mut fewer = content.clone();
        fewer.leave_out(mods[count..].iter().map(|name| (name.clone(), Diagnostic::error("")))).ok()?;
        in_scratch(&fewer, |game| game.examine(label)).ok()?.err()
    };
    let counts: Vec<_> = (0..=mods.len()).collect();
    let count = counts.partition_point(|&count| error_with(count).is_none());
    Some((mods.get(count.checked_sub(1)?)?.clone(), error_with(count)?))
}

impl Game {
    /// In a data file, each line at fault is taken out in turn. What comes of taking it out is no mistake.
    fn mistakes_in(&self, label: &str) -> Vec<Diagnostic> {
        const MAX_ATTEMPTS: usize = 100;
        let (whole, mut found, mut gone) = (self.content(), Vec::new(), Vec::<Text>::new());
        for _ in 0..MAX_ATTEMPTS {
            let Err(error) = self.examine(label) else { break };
            let at = error.location.clone().filter(|at| at.source.label.ends_with(".toml"));
            let misses = |name: &Text| {
                [" needs ", " named "].iter().any(|verb| error.message.contains(&format!("{verb}`{name}`")))
            };
            if !gone.iter().any(misses) && (gone.is_empty() || !error.message.ends_with("needs a shape")) {
                found.push(error);
            }
            match at.map(|at| Rc::make_mut(&mut self.content.borrow_mut()).prune(&at)) {
                Some(keys) if !keys.is_empty() => gone.extend(keys),
                _ => break,
            }
        }
        self.content.replace(whole);
        found
    }

    /// A prefab, a scene or a module may need an optional dependency, and be used only when that is there.
    fn examine(&self, label: &str) -> Result<()> {
        if self.vm.needs_native_code() {
            return Ok(());
        }
        let (content, (pack, path)) = (self.content(), label.split_once('/').unwrap_or_default());
        let mut absent = content.pack(pack)?.optional_dependencies().filter_map(|name| content.pack(name).err());
        self.load_as_a_game_would(label).or_else(|error| {
            let is_excused = Kind::of(pack, path).is_some() && absent.any(|it| error.message.ends_with(&it.message));
            if is_excused { Ok(()) } else { Err(error) }
        })
    }

    /// For a patch, it loads the file that that patches.
    fn load_as_a_game_would(&self, label: &str) -> Result<()> {
        let content = self.content();
        let Some(source) = content.labelled(label).transpose()? else { return Ok(()) };
        let target = if source.is_patch() { content.target_of(&source)? } else { Some(source) };
        let Some(source) = target else { return Ok(()) };
        match Kind::of(&source.pack, source.path()) {
            Some((Kind::Behaviour, name)) => {
                self.behaviour(&name).map(drop).or_else(|error| self.as_helper(&source).ok_or(error))
            }
            Some((Kind::Module, name)) => self.load(&content.source(Kind::Module, &name)?).map(drop),
            Some((Kind::Prefab, name)) => self.checked_prefab(&content, &name).map(drop),
            Some((Kind::Scene, name)) => self.checked_scene(&content, &name, self.autoload_names(&content)).map(drop),
            Some((Kind::Material, name)) => content.material(&name).map(drop),
            Some((Kind::Sky, name)) => content.sky_named(&name).map(drop),
            None if source.path() == "pack.toml" => {
                for (name, origin) in content.pack(&source.pack)?.autoloads() {
                    content.check_exists(Kind::Prefab, name).map_err(|error| origin.blame(error))?;
                }
                content.start_scene().map(drop)
            }
            None if source.path().ends_with(".toml") => Ok(()),
            None => vm::check_syntax(&source).map(drop),
        }
    }

    /// Some if a file among the behaviours loads, and a neighbour's text requires it: then it need not be one itself.
    fn as_helper(&self, source: &Rc<Source>) -> Option<()> {
        self.scripts.borrow().loaded.get(&source.label)?;
        let stem = source.path().rsplit('/').next()?.split('.').next()?;
        let content = self.content();
        let pack = content.pack(&source.pack).ok()?;
        let mut texts = pack.paths().filter_map(|path| pack.source(path)?.ok());
        texts
            .any(|other| ['"', '\''].iter().any(|quote| other.text.contains(&format!("./{stem}{quote}"))))
            .then_some(())
    }
}
