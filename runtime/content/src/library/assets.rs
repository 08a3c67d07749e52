//! Textures, models, sounds, fonts and shaders, by name. One that is missing or broken stops nothing: it is noted as a
//! problem, and its user shows a placeholder.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_sim::{Picture, cores};

use super::Content;
use super::patches::Patches;
use crate::assets::models::Model;
use crate::assets::sounds::Sound;
use crate::assets::{Asset, AssetFile, AssetKind, Glsl, part_of_model, pictures};
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::tree::Value;
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::source::{FileProblem, Source, patch_target};
use crate::diagnostic::{Diagnostic, Location, Result};
use crate::files::save::Save;
use crate::files::{ByteSource, paths};
use crate::pack::Pack;
use crate::text::Font;

const FOLDER: &str = "assets/";
/// The most that one pack's textures, sounds and models may take once they are decoded, in MiB.
const MAX_DECODED_MIB: usize = 1024;
/// About the most that textures which are decoded ahead of their use may take, as files and again as pictures.
const MAX_BYTES_AHEAD: usize = 256 << 20;

/// What a shader draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShaderUse {
    Material,
    Sky,
    Post,
}

pub type ShaderList = Rc<RefCell<Vec<(ShaderUse, orrery_sim::Shader)>>>;

/// The problems that have been noted and not yet taken, by the asset's label.
pub(crate) type AssetProblems = RefCell<BTreeMap<Text, Diagnostic>>;

fn label_of(name: &str) -> Text {
    name.replacen(':', "/", 1).into()
}

impl Content {
    /// Returns a copy with a list of problems of its own, for another game.
    pub fn with_own_problems(&self) -> Self {
        let mut copy = self.clone();
        copy.problems = Rc::default();
        copy
    }

    /// Returns a list that gains each shader that a description names from now on, here or in a copy of this.
    pub fn list_shaders(&mut self) -> ShaderList {
        self.shaders_named.insert(ShaderList::default()).clone()
    }

    /// Returns the problems so far, by the asset's label. One that lasts is noted again at its next use.
    pub fn take_problems(&self) -> BTreeMap<Text, Diagnostic> {
        self.problems.take()
    }

    pub fn note_problem(&self, name: &str, problem: Diagnostic) {
        self.problems.borrow_mut().entry(label_of(name)).or_insert(problem);
    }

    /// Returns an asset's full name, such as `std:assets/rock.png` for `std:rock`, and an error if it is not there.
    pub fn find_asset(&self, name: &Name, asset_kind: AssetKind) -> (Text, Result<()>) {
        let stem = format!("{}:{FOLDER}{}", name.pack(), name.bare().strip_prefix(FOLDER).unwrap_or(name.bare()));
        let names: Vec<Text> = match AssetKind::of(&stem) {
            None => asset_kind.endings().iter().map(|ending| format!("{stem}.{ending}").into()).collect(),
            Some(found) if found == asset_kind => vec![stem.as_str().into()],
            Some(_) => {
                let error = Diagnostic::error(format!("`{name}` is the wrong kind of file"));
                return (
                    stem.into(),
                    Err(error.help(format!("give one that ends in {}", asset_kind.listed_endings()))),
                );
            }
        };
        let was_there =
            |name: &&Text| self.owning_pack(name).is_ok_and(|(pack, path)| pack.deleted_assets.contains_key(&path));
        let present = names.iter().find(|name| self.owning_pack(name).is_ok_and(|(pack, path)| pack.has_binary(&path)));
        match present.or_else(|| names.iter().find(was_there)) {
            Some(found) => (found.clone(), Ok(())),
            None => {
                let missing = || self.owning_pack(&names[0]).and_then(|(pack, path)| pack.bytes(&path)).map(drop);
                (names[0].clone(), self.unread_kind(&stem, asset_kind).map_or_else(missing, Err))
            }
        }
    }

    /// Returns the error for a name that means a file of a kind that is not read, such as `song.m4a`.
    fn unread_kind(&self, name: &str, wanted: AssetKind) -> Option<Diagnostic> {
        let (pack, path) = self.owning_pack(name).ok().filter(|_| AssetKind::of(name).is_none())?;
        let is_meant = |found: &&str| found.rsplit_once('.').is_some_and(|(stem, _)| stem == path || **found == path);
        let has_ending = |path: &&str| {
            let is_ending = |end: &str| (2..=5).contains(&end.len()) && end.starts_with(char::is_alphabetic);
            path.rsplit_once('.').is_some_and(|(_, end)| is_ending(end))
        };
        let file = pack
            .asset_paths()
            .filter(|it| AssetKind::of(it).is_none())
            .find(is_meant)
            .or(Some(&*path).filter(has_ending))?;
        let error = Diagnostic::error(format!("{}/{file} is a kind of file that Orrery does not read", pack.name));
        Some(error.help(format!("convert it to {}", wanted.listed_endings())))
    }

    pub fn asset_named_by(&self, field: Field, asset_kind: AssetKind) -> Result<Text> {
        let (name, found) = self.find_asset(&field.name()?, asset_kind);
        found.unwrap_or_else(|error| self.note_problem(&name, field.node.origin.blame(error)));
        Ok(name)
    }

    pub(crate) fn model_named_by(&self, field: Field) -> Result<Text> {
        let is_name = matches!(field.node.value, Value::String(_));
        self.asset_named_by(
            if is_name { field } else { field.keys(keys::MODEL)?.require("file", "\"ship.glb\"")? },
            AssetKind::Model,
        )
    }

    /// Returns the full names of all assets of a kind.
    pub fn assets_of(&self, asset_kind: AssetKind) -> Vec<Text> {
        let paths = self.packs.iter().flat_map(|pack| pack.assets.keys().map(move |path| (&pack.name, path)));
        paths
            .filter(|(_, path)| path.starts_with(FOLDER) && AssetKind::of(path) == Some(asset_kind))
            .map(|(pack, path)| format!("{pack}:{path}").into())
            .collect()
    }

    /// Returns a texture. A picture within a model is named by its file, `#`, and its number.
    pub fn texture(&self, name: &str) -> Option<Rc<Picture>> {
        match part_of_model(name) {
            Some((file, index)) => self.model(file)?.pictures.get(index)?.clone(),
            None => {
                if let Asset::Texture(picture) = self.asset(name)? {
                    Some(picture)
                } else {
                    None
                }
            }
        }
    }

    /// Decodes these textures on all cores, ahead of their use. What it leaves, [`Self::texture`] decodes or refuses.
    pub fn decode_textures<'a>(&self, names: impl Iterator<Item = &'a Text>) {
        let names: BTreeSet<_> =
            names.filter(|name| AssetKind::of(name) == Some(AssetKind::Texture) && !self.is_decoded(name)).collect();
        if names.len() < 2 || cores::count() == 1 {
            return;
        }
        let mut room = MAX_BYTES_AHEAD;
        let files =
            names.into_iter().filter_map(|name| Some((self.owning_pack(name).ok()?, self.bytes_of_asset(name)?)));
        let (places, files): (Vec<_>, Vec<_>) =
            files.take_while(|(_, bytes)| room.checked_sub(bytes.len()).map(|left| room = left).is_some()).unzip();
        for ((pack, path), picture) in places.into_iter().zip(pictures::decode_together(&files, MAX_BYTES_AHEAD)) {
            if let Some((file, picture)) = pack.assets.get(&path).zip(picture).filter(|_| has_room_to_decode(pack)) {
                file.decoded.set(Ok(Asset::Texture(Rc::new(picture)))).ok();
            }
        }
    }

    /// Returns the bytes of an asset, or of the patch that takes its place.
    pub(crate) fn bytes_of_asset(&self, name: &str) -> Option<std::sync::Arc<[u8]>> {
        self.owning_pack(name).and_then(|(pack, path)| pack.bytes(&path)).ok()
    }

    /// Says whether an asset has been used, and so decoded.
    pub(crate) fn is_decoded(&self, name: &str) -> bool {
        let is_decoded =
            |(pack, path): (&Pack, String)| pack.assets.get(&path).is_some_and(|it| it.decoded.get().is_some());
        self.owning_pack(name).is_ok_and(is_decoded)
    }

    pub(crate) fn model(&self, name: &str) -> Option<Rc<Model>> {
        if let Asset::Model(model) = self.asset(name)? { Some(model) } else { None }
    }

    /// Returns a pack's icon, or None if it declares none.
    pub fn icon_of(&self, pack: &Pack) -> Result<Option<Rc<Picture>>> {
        let Some((name, origin)) = &pack.manifest.icon else { return Ok(None) };
        let (name, found) = self.find_asset(name, AssetKind::Texture);
        found.map_err(|error| origin.blame(error))?;
        Ok(self.texture(&name))
    }

    /// Returns the name by which scripts draw a pack's icon, if it has one that can be drawn.
    pub fn icon_name_of(&self, pack: &Pack) -> Option<Text> {
        let (name, found) = self.find_asset(&pack.manifest.icon.as_ref()?.0, AssetKind::Texture);
        let (owner, path) = self.owning_pack(&name).ok().filter(|_| found.is_ok())?;
        decoded(owner, &path).is_ok().then_some(name)
    }

    pub fn sound(&self, name: &str) -> Option<Rc<Sound>> {
        if let Asset::Sound(sound) = self.asset(name)? { Some(sound) } else { None }
    }

    pub(super) fn font(&self, name: &str) -> Option<Rc<Font>> {
        if let Asset::Font(font) = self.asset(name)? { Some(font) } else { None }
    }

    pub fn shader(&self, name: &str) -> Option<Rc<Glsl>> {
        if let Asset::Shader(glsl) = self.asset(name)? { Some(glsl) } else { None }
    }

    /// Returns the errors of all assets that cannot be decoded and of patches that replace none, and warnings of what is
    /// left out of models.
    pub fn check_assets(&self) -> Vec<Diagnostic> {
        self.decode_textures(self.assets_of(AssetKind::Texture).iter());
        let check =
            |pack: &Pack, path: &String| match patch_target(path).map(|(owner, inner)| (self.pack(owner), inner)) {
                Some((Err(_), _)) => Vec::new(),
                Some((Ok(owner), inner)) if !owner.has_binary(inner) && AssetKind::of(inner).is_some() => {
                    owner.bytes(inner).err().into_iter().collect()
                }
                _ if AssetKind::of(path).is_none() || !paths::is_asset(path) => Vec::new(),
                _ => match decoded_to_its_end(pack, path) {
                    Ok(Asset::Model(model)) => self.missing_textures(&model).chain(model.warnings.clone()).collect(),
                    other => other.err().into_iter().collect(),
                },
            };
        let assets = self.packs.iter().flat_map(|pack| pack.assets.keys().map(move |path| (pack, path)));
        let found =
            assets.flat_map(|(pack, path)| check(pack, path).into_iter().map(move |it| it.at(whole(pack, path))));
        found.chain(self.check_fonts()).collect()
    }

    fn missing_textures(&self, model: &Model) -> impl Iterator<Item = Diagnostic> {
        let names = model.materials.iter().flat_map(|material| &material.layers).map(|layer| &layer.texture);
        let outside = names.filter(|name| part_of_model(name).is_none());
        outside.filter_map(|name| self.find_asset(&Name::qualify(name, ""), AssetKind::Texture).1.err())
    }

    /// Takes in a saved asset, unless it is broken. Returns the full names of the models that it may have changed.
    pub fn replace_asset(&mut self, save: &Save) -> Result<Vec<Name>> {
        let place = self.load_index(&save.pack)?;
        let mut pack = self.packs[place].clone();
        if save.is_deletion() {
            let old = Rc::make_mut(&mut pack.assets).remove(&save.path);
            if let Some(Ok(asset)) = old.as_ref().and_then(|old| old.decoded.get()) {
                Rc::make_mut(&mut pack.deleted_assets).insert(save.path.clone(), asset.clone());
            }
        } else {
            Rc::make_mut(&mut pack.deleted_assets).remove(&save.path);
            Rc::make_mut(&mut pack.assets).insert(
                save.path.clone(),
                save.bytes.clone().map_or(ByteSource::InFolder, ByteSource::InMemory).into(),
            );
        }
        // A file of no known kind may be a model's buffer.
        let is_touched =
            |path: &&String| **path == save.path || (AssetKind::of(&save.path).is_none() && path.ends_with(".gltf"));
        let touched: Vec<_> =
            pack.assets.keys().filter(is_touched).filter(|path| AssetKind::of(path).is_some()).cloned().collect();
        for path in &touched {
            Rc::make_mut(&mut pack.assets).entry(path.clone()).and_modify(|binary| *binary = binary.undecoded());
            decoded_to_its_end(&pack, path)?;
        }
        self.packs[place] = pack;
        self.patches = Rc::new(Patches::gather(&self.packs));
        let models = touched.iter().chain([&save.path]).filter(|path| AssetKind::of(path) == Some(AssetKind::Model));
        Ok(models.map(|path| full_name(&save.pack, path)).collect())
    }

    /// Notes that a sound could not be decoded to its end.
    pub fn note_damaged_sound(&self, name: &str) {
        let place = self.owning_pack(name).ok().map(|(pack, path)| whole(pack, &path));
        self.note_problem(name, Sound::damaged().at(place));
    }

    /// Decodes an asset now, or the start of a sound, so that a damaged one is noted even where nothing is drawn or heard.
    pub fn check_asset(&self, name: &str) {
        self.asset(name);
    }

    /// Returns a number that grows whenever an asset is decoded, which is once for each version of its file.
    pub fn decode_count(&self) -> u64 {
        self.decode_count.get()
    }

    fn asset(&self, name: &str) -> Option<Asset> {
        // One that was missing when it was named may have come since with another ending.
        let is_there = |(pack, path): &(&Pack, String)| pack.has_binary(path);
        let other = || {
            let (stem, asset_kind) = (name.rsplit_once('.')?.0, AssetKind::of(name)?);
            asset_kind
                .endings()
                .iter()
                .find_map(|ending| self.owning_pack(&format!("{stem}.{ending}")).ok().filter(is_there))
        };
        let owning_pack = self.owning_pack(name).map_err(|error| self.note_problem(name, error)).ok()?;
        let (pack, path) = if is_there(&owning_pack) { owning_pack } else { other().unwrap_or(owning_pack) };
        if let Some(last_good) = pack.deleted_assets.get(&path) {
            self.note_problem(name, FileProblem::Missing.diagnostic(&whole(pack, &path).source));
            return Some(last_good.clone());
        }
        if pack.assets.get(&path).is_some_and(|file| file.decoded.get().is_none()) {
            self.decode_count.update(|count| count + 1);
        }
        decoded(pack, &path).map_err(|error| self.note_problem(name, error)).ok()
    }

    /// Returns the pack whose file counts, and its path there.
    fn owning_pack(&self, name: &str) -> Result<(&Pack, String)> {
        let ((pack, path), label) = (name.split_once(':').unwrap_or_default(), label_of(name));
        match self.patches.assets.get(&*label) {
            Some(&place) => Ok((&self.packs[place], format!("patches/{label}"))),
            // The list of mods shows the icons of those that are not loaded too.
            None if let Some(unloaded) = self.unloaded_pack(pack).filter(|it| is_icon_of(it, path)) => {
                Ok((unloaded, path.to_owned()))
            }
            None => Ok((self.pack(pack)?, path.to_owned())),
        }
    }
}

/// Says whether a path in a pack may be that of its icon, which can be named without its folder or its ending.
fn is_icon_of(pack: &Pack, path: &str) -> bool {
    let icon = pack.manifest.icon.as_ref().map(|(name, _)| name.bare().trim_start_matches(FOLDER));
    icon.is_some_and(|icon| path.trim_start_matches(FOLDER).starts_with(icon))
}

/// Returns the full name of an asset or, for a patch, of the asset that it replaces.
fn full_name(pack: &str, path: &str) -> Name {
    let (pack, path) = patch_target(path).unwrap_or((pack, path));
    Name::qualify(&format!("{pack}:{path}"), pack)
}

fn whole(pack: &Pack, path: &str) -> Location {
    Location::new(&Source::new(&pack.name, path, String::new()), None)
}

fn has_room_to_decode(pack: &Pack) -> bool {
    let held = pack.assets.values().filter_map(|file| Some(file.decoded.get()?.as_ref().ok()?.bytes()));
    held.sum::<usize>() <= MAX_DECODED_MIB << 20
}

fn decoded(pack: &Pack, path: &str) -> Result<Asset> {
    let Some(binary) = pack.assets.get(path) else {
        return pack.bytes(path).and(Err(Diagnostic::error("the file has gone")));
    };
    let read = || {
        if !has_room_to_decode(pack) {
            return Err(Diagnostic::error("the pack's assets take over 1 GiB once they are decoded")
                .help("use fewer or smaller ones"));
        }
        let name = full_name(&pack.name, path);
        AssetFile { pack: &pack.name, path, name: name.text(), read: &|path| pack.bytes(path) }.decode()
    };
    binary.decoded.get_or_init(|| read().map_err(|error| error.at(whole(pack, path)))).clone()
}

/// Does as [`decoded`], which tries only the start of a sound, and then tries the rest.
fn decoded_to_its_end(pack: &Pack, path: &str) -> Result<Asset> {
    match decoded(pack, path)? {
        Asset::Sound(sound) if sound.decode().is_none() => Err(Sound::damaged().at(whole(pack, path))),
        asset => Ok(asset),
    }
}
