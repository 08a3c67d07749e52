//! Finding mistakes without playing, and leaving out the mods that have them.
//!
//! Files are loaded in a game of their own, which is never ticked and whose output goes nowhere.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{Content, Diagnostic, FileKind, Result, Severity, ShaderUse, Source, Text};
use orrery_sim::Shader;

use super::lint::Linter;
use super::testing::test_game::TestGame;
use crate::game::{Game, Options, prefab_scripts};
use crate::host::{Host, SavedValues};
use crate::play::Gameplay;
use crate::vm::{self, Execution};

/// Loads files as a game would, to see what is wrong with them.
struct Checker<'a> {
    play: &'a Gameplay,
}

/// A game to load files in.
trait Scratch: Sized {
    fn start(content: &Content, options: Options) -> Result<Self>;

    fn play(&self) -> &Gameplay;
}

/// This one can load the files under `tests/` too.
impl Scratch for Rc<TestGame> {
    fn start(content: &Content, options: Options) -> Result<Self> {
        TestGame::new(content, options)
    }

    fn play(&self) -> &Gameplay {
        &self.play
    }
}

/// Players check mods in a game with no API for tests, so that the web player need not hold it.
struct PlainGame(Game);

impl Scratch for PlainGame {
    fn start(content: &Content, options: Options) -> Result<Self> {
        Game::empty(content, options).map(Self)
    }

    fn play(&self) -> &Gameplay {
        &self.0.play
    }
}

/// Does `work` in a new game, and again as native code if a script turns out to be slow.
fn in_scratch<S: Scratch, T>(content: &Content, host: &Host, work: impl Fn(&Checker) -> T) -> Result<T> {
    let scratch = |execution| S::start(content, Options { execution, ..Options::new(host.isolated()) });
    let game = scratch(Execution::Tentative)?;
    let result = work(&Checker { play: game.play() });
    Ok(if game.play().vm.needs_native_code() {
        work(&Checker { play: scratch(Execution::Native)?.play() })
    } else {
        result
    })
}

/// Returns the label of each file, with its pack. A patch stands for the file that it patches, which is listed once.
fn labels(content: &Content) -> impl Iterator<Item = (&Text, String)> {
    let is_sound_patch = |label: &str| {
        content
            .source_by_label(label)
            .and_then(Result::ok)
            .is_some_and(|source| matches!(content.target_of(&source), Ok(Some(_))))
    };
    let all =
        content.packs().iter().flat_map(|pack| pack.paths().map(|path| (&pack.name, format!("{}/{path}", pack.name))));
    all.filter(move |(_, label)| !is_sound_patch(label))
}

/// Returns the mods that were left out, the mistakes in the other packs' files, and the conflicts between mods.
/// `compile` is given each shader that is in use, and notes its errors among the content's problems.
pub fn findings(
    mut content: Content,
    host: &Host,
    mut compile: impl FnMut(&Content, ShaderUse, &Shader),
) -> Result<Vec<Diagnostic>> {
    let shaders = content.list_shaders();
    let content = with_scripted_prefabs(without_broken_mods(content, host)?, host)?;
    let mut mistakes = in_scratch::<Rc<TestGame>, _>(&content, host, |checker| {
        let mut mistakes: Vec<_> = labels(&content).flat_map(|(_, label)| checker.mistakes_in(&label)).collect();
        mistakes.extend(Linter { play: checker.play }.run());
        mistakes.extend(checker.play.packs.content().take_problems().into_values());
        mistakes
    })?;
    mistakes.extend(content.packs().iter().flat_map(|pack| pack.check_folders()));
    mistakes.extend(content.packs().iter().flat_map(|pack| pack.check_file_names()));
    mistakes.extend(content.packs().iter().filter_map(|pack| content.icon_of(pack).err()));
    mistakes.extend(content.check_assets());
    let is_loaded = |shader: &Shader| shader.file.split_once(':').is_some_and(|(pack, _)| content.has_pack(pack));
    shaders
        .take()
        .iter()
        .filter(|(_, shader)| is_loaded(shader))
        .for_each(|(used_for, shader)| compile(&content, *used_for, shader));
    mistakes.extend(content.take_problems().into_values());
    mistakes.extend(content.check_translations());
    // Of a warning and an error that say the same, the error comes first and is kept.
    mistakes.sort_by_cached_key(|mistake| {
        (mistake.location.as_ref().map(|at| (at.source.label.clone(), at.line)), mistake.severity != Severity::Error)
    });
    let mut found: Vec<_> = content.left_out().into_iter().chain(mistakes).chain(content.conflicts()).collect();
    let mut seen = BTreeSet::new();
    found.retain(|finding| seen.insert(finding.brief()));
    Ok(found)
}

/// Returns the packs with what their `prefabs.lua` scripts change, when every setting is at its default.
pub fn with_scripted_prefabs(mut content: Content, host: &Host) -> Result<Content> {
    prefab_scripts::run(&mut content, &host.isolated(), SavedValues::new()).map_err(|(_, error)| error)?;
    Ok(content)
}

/// Leaves out each mod that has a mistake in a file, or whose patches spoil another pack's.
pub fn without_broken_mods(mut content: Content, host: &Host) -> Result<Content> {
    while content.packs().iter().any(|pack| content.is_mod(&pack.name)) {
        if let Err((pack, error)) = prefab_scripts::run(&mut content.clone(), &host.isolated(), SavedValues::new()) {
            if !content.is_mod(&pack) || !content.has_pack(&pack) {
                return Err(error);
            }
            content.leave_out([(pack, error)])?;
            continue;
        }
        let (mut broken, unexplained) = in_scratch::<PlainGame, _>(&content, host, |checker| {
            let (mut broken, mut unexplained) = (BTreeMap::new(), Vec::new());
            for (owner, label) in labels(&content).filter(|(owner, label)| !label[owner.len()..].starts_with("/tests/"))
            {
                // One mistake is enough, and each further one might cost a time-out.
                let Some(Err(error)) = (!broken.contains_key(owner)).then(|| checker.examine(&label)) else { continue };
                match error.location.as_ref().map(|at| at.source.pack.clone()).filter(|pack| content.is_mod(pack)) {
                    _ if error.severity != Severity::Error => {}
                    Some(pack) => drop(broken.entry(pack).or_insert(error)),
                    None => unexplained.push(label),
                }
            }
            (broken, unexplained)
        })?;
        if broken.is_empty() {
            broken.extend(unexplained.iter().find_map(|label| first_to_spoil(&content, host, label)));
        }
        if broken.is_empty() {
            break;
        }
        content.leave_out(broken)?;
    }
    Ok(content)
}

/// Finds the first mod with which a file starts to fail, though the error is not in that mod. Returns None if the file
/// fails with no mod at all.
fn first_to_spoil(content: &Content, host: &Host, label: &str) -> Option<(Text, Diagnostic)> {
    let mods: Vec<_> =
        content.packs().iter().map(|pack| pack.name.clone()).filter(|name| content.is_mod(name)).collect();
    let error_with = |count: usize| {
        let mut fewer = content.clone();
        fewer.leave_out(mods[count..].iter().map(|name| (name.clone(), Diagnostic::error("")))).ok()?;
        in_scratch::<PlainGame, _>(&fewer, host, |checker| checker.examine(label)).ok()?.err()
    };
    let counts: Vec<_> = (0..=mods.len()).collect();
    let count = counts.partition_point(|&count| error_with(count).is_none());
    Some((mods.get(count.checked_sub(1)?)?.clone(), error_with(count)?))
}

/// Makes a module's error a warning if it comes of something that is not there. A library often has parts for other
/// engines, which the game never requires. If it does, the file that requires it fails too, and that is an error.
fn as_optional_part(error: Diagnostic) -> Diagnostic {
    let signs = ["attempt to index nil", "attempt to call a nil", "unknown module"];
    let is_in_module = error.location.as_ref().is_some_and(|at| !at.source.is_patch());
    if is_in_module && signs.iter().any(|sign| error.message.contains(sign)) {
        return Diagnostic { severity: Severity::Warning, ..error };
    }
    error
}

/// Says whether a file is in a library's own folder, and no other file has its name. Nothing then loads it.
fn is_spare_part(content: &Content, pack: &str, path: &str) -> bool {
    let stem = path
        .strip_prefix("lib/")
        .and_then(|rest| rest.rsplit_once('/')?.1.split('.').next())
        .filter(|stem| *stem != "init");
    stem.is_some_and(|stem| {
        let others = content.packs().iter().flat_map(|it| {
            it.paths()
                .filter(move |other| (&*it.name, *other) != (pack, path))
                .filter_map(|other| it.source(other)?.ok())
        });
        !others.into_iter().any(|source| source.text.contains(stem))
    })
}

impl Checker<'_> {
    /// Returns the mistakes in one file. In a data file, each line at fault is taken out in turn to find the next. An
    /// error that comes only of taking a line out is not counted.
    fn mistakes_in(&self, label: &str) -> Vec<Diagnostic> {
        const MAX_ATTEMPTS: usize = 100;
        let (whole, mut found, mut gone) = (self.play.packs.content(), Vec::new(), Vec::<Text>::new());
        for _ in 0..MAX_ATTEMPTS {
            let Err(error) = self.examine(label) else { break };
            let at = error.location.clone().filter(|at| at.source.label.ends_with(".toml"));
            let misses = |name: &Text| {
                [" needs ", " named "].iter().any(|verb| error.message.contains(&format!("{verb}`{name}`")))
            };
            if !gone.iter().any(misses) && (gone.is_empty() || !error.message.ends_with("needs a shape")) {
                found.push(error);
            }
            match at.map(|at| self.play.packs.edit(|content| content.prune(&at))) {
                Some(keys) if !keys.is_empty() => gone.extend(keys),
                _ => break,
            }
        }
        self.play.packs.replace(whole);
        found
    }

    /// Loads one file. A prefab, a scene or a module may need an optional dependency that is absent, which is no
    /// mistake.
    fn examine(&self, label: &str) -> Result<()> {
        if self.play.vm.needs_native_code() {
            return Ok(());
        }
        let (content, (pack, path)) = (self.play.packs.content(), label.split_once('/').unwrap_or_default());
        let mut absent = content.pack(pack)?.optional_dependencies().filter_map(|name| content.pack(name).err());
        self.load_as_a_game_would(label).or_else(|error| {
            if is_spare_part(&content, pack, path) {
                return Err(Diagnostic { severity: Severity::Warning, ..error });
            }
            let is_excused =
                FileKind::of(pack, path).is_some() && absent.any(|it| error.message.ends_with(&it.message));
            if is_excused { Ok(()) } else { Err(error) }
        })
    }

    /// Loads a file as a game would when it first used it. For a patch, it loads the file that is patched.
    fn load_as_a_game_would(&self, label: &str) -> Result<()> {
        let content = self.play.packs.content();
        let Some(source) = content.source_by_label(label).transpose()? else { return Ok(()) };
        if let Some((FileKind::Locale, name)) = FileKind::of(&source.pack, source.path()) {
            return content
                .target_of(&source)
                .and_then(|_| content.pack(name.pack()).map_or(Ok(()), |_| content.check_language(&name)));
        }
        let target = if source.is_patch() { content.target_of(&source)? } else { Some(source) };
        let Some(source) = target else { return Ok(()) };
        match FileKind::of(&source.pack, source.path()) {
            Some((FileKind::Behaviour, name)) => self
                .play
                .state
                .behaviours
                .load(&self.play.scripts, &name)
                .map(drop)
                .or_else(|error| self.as_helper(&source).ok_or(error)),
            Some((FileKind::Module, name)) => {
                self.play.scripts.load(&content.source(FileKind::Module, &name)?).map(drop).map_err(as_optional_part)
            }
            Some((FileKind::Prefab, name)) => self.play.validator.checked_prefab(&content, &name).map(drop),
            Some((FileKind::Scene, name)) => self
                .play
                .validator
                .checked_scene(&content, &name, self.play.validator.autoload_names(&content))
                .map(drop),
            Some((FileKind::Material, name)) => content.material(&name).map(drop),
            Some((FileKind::Sky, name)) => content.sky_named(&name).map(drop),
            Some((FileKind::Data, name)) => content.data(&name).map(drop),
            Some((FileKind::Locale, name)) => content.check_language(&name),
            None if source.path() == "pack.toml" => {
                for (name, origin) in content.pack(&source.pack)?.autoloads() {
                    content.check_exists(FileKind::Prefab, name).map_err(|error| origin.blame(error))?;
                }
                content.pack(&source.pack)?.settings()?;
                content.start_scene().map(drop)
            }
            None if !source.is_script() => Ok(()),
            None => vm::check_syntax(&source).map(drop),
        }
    }

    /// Returns Some if a file among the behaviours loads, and another file requires it. Then it need not be a behaviour
    /// itself.
    fn as_helper(&self, source: &Rc<Source>) -> Option<()> {
        self.play.state.files.borrow().loaded.get(&source.label)?;
        let stem = source.path().rsplit('/').next()?.split('.').next()?;
        let content = self.play.packs.content();
        let pack = content.pack(&source.pack).ok()?;
        let mut texts = pack.paths().filter_map(|path| pack.source(path)?.ok());
        texts
            .any(|other| ['"', '\''].iter().any(|quote| other.text.contains(&format!("./{stem}{quote}"))))
            .then_some(())
    }
}
