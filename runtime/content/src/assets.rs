//! Textures, models, sounds and shaders, by name. One that is missing or broken stops nothing: it is noted as a
//! problem, and its user shows a placeholder.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_sim::Picture;

use crate::binaries::Stored;
use crate::models::{self, Model};
use crate::patches::{self, Patches};
use crate::recordings::{self, Recording};
use crate::source::decode;
use crate::{
    Content, Diagnostic, Field, Flaw, Location, Name, Pack, Result, Save, Source, Text, Value, glsl, keys, pictures,
};

const FOLDER: &str = "assets/";
/// Of one pack's decoded textures, sounds and models.
const MAX_DECODED_MIB: usize = 1024;

/// Those not yet taken, by the asset's label.
pub(crate) type Problems = RefCell<BTreeMap<Text, Diagnostic>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Media {
    Texture,
    Model,
    Sound,
    Shader,
}

impl Media {
    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Texture => &["png", "jpg", "jpeg"],
            Self::Model => &["glb", "gltf"],
            Self::Sound => &["wav", "ogg"],
            Self::Shader => &["glsl"],
        }
    }

    pub fn of(path: &str) -> Option<Self> {
        let ending = path.rsplit_once('.')?.1.to_lowercase();
        [Self::Texture, Self::Model, Self::Sound, Self::Shader]
            .into_iter()
            .find(|media| media.endings().contains(&&*ending))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Asset {
    Texture(Rc<Picture>),
    Model(Rc<Model>),
    Sound(Rc<Recording>),
    Shader(Rc<Glsl>),
}

/// A pack's GLSL, which only a driver can judge in full.
#[derive(Debug)]
pub struct Glsl {
    pub source: Rc<Source>,
    /// On the same lines, with no comments, and with a bound on its loops.
    pub code: String,
}

impl Asset {
    fn bytes(&self) -> usize {
        match self {
            Self::Texture(picture) => picture.rgba.len(),
            Self::Model(model) => model.bytes,
            Self::Sound(recording) => size_of_val(&*recording.frames),
            Self::Shader(glsl) => glsl.code.len(),
        }
    }
}

fn label_of(name: &str) -> Text {
    name.replacen(':', "/", 1).into()
}

impl Content {
    /// With problems of its own, for another game.
    pub fn apart(&self) -> Self {
        let mut copy = self.clone();
        copy.problems = Rc::default();
        copy
    }

    /// By the asset's label. One that lasts is noted again at its next use.
    pub fn take_problems(&self) -> BTreeMap<Text, Diagnostic> {
        self.problems.take()
    }

    pub fn note_problem(&self, name: &str, problem: Diagnostic) {
        self.problems.borrow_mut().entry(label_of(name)).or_insert(problem);
    }

    /// The full name, as `std:assets/rock.png`, of what may be written `std:rock`; and the error if it is not there.
    pub fn find_asset(&self, name: &Name, media: Media) -> (Text, Result<()>) {
        let stem = format!("{}:{FOLDER}{}", name.pack(), name.bare().strip_prefix(FOLDER).unwrap_or(name.bare()));
        let names: Vec<Text> = match Media::of(&stem) {
            None => media.endings().iter().map(|ending| format!("{stem}.{ending}").into()).collect(),
            Some(found) if found == media => vec![stem.into()],
            Some(_) => {
                let error = Diagnostic::error(format!("`{name}` is the wrong kind of file"));
                return (
                    stem.into(),
                    Err(error.help(format!("give one that ends in .{}", media.endings().join(" or .")))),
                );
            }
        };
        let was_there =
            |name: &&Text| self.holder(name).is_ok_and(|(pack, path)| pack.deleted_assets.contains_key(&path));
        let present = names.iter().find(|name| self.holder(name).is_ok_and(|(pack, path)| pack.has_binary(&path)));
        match present.or_else(|| names.iter().find(was_there)) {
            Some(found) => (found.clone(), Ok(())),
            None => (names[0].clone(), self.holder(&names[0]).and_then(|(pack, path)| pack.bytes(&path)).map(drop)),
        }
    }

    pub fn asset_named_by(&self, field: Field, media: Media) -> Result<Text> {
        let (name, found) = self.find_asset(&field.name()?, media);
        found.unwrap_or_else(|error| self.note_problem(&name, field.node.origin.blame(error)));
        Ok(name)
    }

    pub(crate) fn model_named_by(&self, field: Field) -> Result<Text> {
        let is_name = matches!(field.node.value, Value::String(_));
        self.asset_named_by(
            if is_name { field } else { field.keys(keys::MODEL)?.require("file", "\"ship.glb\"")? },
            Media::Model,
        )
    }

    /// The full names of all assets of a kind.
    pub fn assets_of(&self, media: Media) -> Vec<Text> {
        let paths = self.packs.iter().flat_map(|pack| pack.assets.keys().map(move |path| (&pack.name, path)));
        paths
            .filter(|(_, path)| path.starts_with(FOLDER) && Media::of(path) == Some(media))
            .map(|(pack, path)| format!("{pack}:{path}").into())
            .collect()
    }

    /// A picture within a model is named by its file, `#`, and its number.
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

    pub(crate) fn model(&self, name: &str) -> Option<Rc<Model>> {
        if let Asset::Model(model) = self.asset(name)? { Some(model) } else { None }
    }

    pub fn sound(&self, name: &str) -> Option<Rc<Recording>> {
        if let Asset::Sound(recording) = self.asset(name)? { Some(recording) } else { None }
    }

    pub fn shader(&self, name: &str) -> Option<Rc<Glsl>> {
        if let Asset::Shader(glsl) = self.asset(name)? { Some(glsl) } else { None }
    }

    /// The errors of all assets that cannot be decoded, and of patches that replace none.
    pub fn check_assets(&self) -> Vec<Diagnostic> {
        let check =
            |pack: &Pack, path: &String| match patches::target(path).map(|(owner, inner)| (self.pack(owner), inner)) {
                Some((Err(_), _)) => None,
                Some((Ok(owner), inner)) if !owner.has_binary(inner) && Media::of(inner).is_some() => {
                    owner.bytes(inner).err().map(|error| error.at(whole(pack, path)))
                }
                _ => Media::of(path).filter(|_| crate::folder::is_asset(path)).and_then(|_| decoded(pack, path).err()),
            };
        self.packs.iter().flat_map(|pack| pack.assets.keys().filter_map(|path| check(pack, path))).collect()
    }

    /// Takes in a saved asset, unless it is broken. Returns the full names of the models that it may have changed.
    pub fn replace_asset(&mut self, save: &Save) -> Result<Vec<Name>> {
        let place = self.place_of(&save.pack)?;
        let mut pack = self.packs[place].clone();
        if save.is_deletion() {
            let old = Rc::make_mut(&mut pack.assets).remove(&save.path);
            if let Some(Ok(asset)) = old.as_ref().and_then(|old| old.decoded.get()) {
                Rc::make_mut(&mut pack.deleted_assets).insert(save.path.clone(), asset.clone());
            }
        } else {
            Rc::make_mut(&mut pack.deleted_assets).remove(&save.path);
            Rc::make_mut(&mut pack.assets)
                .insert(save.path.clone(), save.bytes.clone().map_or(Stored::InFolder, Stored::InMemory).into());
        }
        // A file of no known kind may be a model's buffer.
        let is_touched =
            |path: &&String| **path == save.path || (Media::of(&save.path).is_none() && path.ends_with(".gltf"));
        let touched: Vec<_> =
            pack.assets.keys().filter(is_touched).filter(|path| Media::of(path).is_some()).cloned().collect();
        for path in &touched {
            Rc::make_mut(&mut pack.assets).entry(path.clone()).and_modify(|binary| *binary = binary.afresh());
            decoded(&pack, path)?;
        }
        self.packs[place] = pack;
        self.patches = Rc::new(Patches::gather(&self.packs));
        let models = touched.iter().chain([&save.path]).filter(|path| Media::of(path) == Some(Media::Model));
        Ok(models.map(|path| full_name(&save.pack, path)).collect())
    }

    /// Decodes an asset now, so that a damaged one is noted even where nothing is drawn or heard.
    pub fn check_asset(&self, name: &str) {
        self.asset(name);
    }

    fn asset(&self, name: &str) -> Option<Asset> {
        // One that was missing when it was named may have come since with another ending.
        let is_there = |(pack, path): &(&Pack, String)| pack.has_binary(path);
        let other = || {
            let (stem, media) = (name.rsplit_once('.')?.0, Media::of(name)?);
            media.endings().iter().find_map(|ending| self.holder(&format!("{stem}.{ending}")).ok().filter(is_there))
        };
        let holder = self.holder(name).map_err(|error| self.note_problem(name, error)).ok()?;
        let (pack, path) = if is_there(&holder) { holder } else { other().unwrap_or(holder) };
        if let Some(last_good) = pack.deleted_assets.get(&path) {
            self.note_problem(name, Flaw::Missing.diagnostic(&whole(pack, &path).source));
            return Some(last_good.clone());
        }
        decoded(pack, &path).map_err(|error| self.note_problem(name, error)).ok()
    }

    /// The pack whose file counts, and its path there.
    fn holder(&self, name: &str) -> Result<(&Pack, String)> {
        let ((pack, path), label) = (name.split_once(':').unwrap_or_default(), label_of(name));
        match self.patches.assets.get(&*label) {
            Some(&place) => Ok((&self.packs[place], format!("patches/{label}"))),
            None => Ok((self.pack(pack)?, path.to_owned())),
        }
    }
}

/// For a patch, that of the asset which it replaces.
fn full_name(pack: &str, path: &str) -> Name {
    let (pack, path) = patches::target(path).unwrap_or((pack, path));
    Name::qualify(&format!("{pack}:{path}"), pack)
}

fn whole(pack: &Pack, path: &str) -> Location {
    Location::new(&Source::new(&pack.name, path, String::new()), None)
}

fn decoded(pack: &Pack, path: &str) -> Result<Asset> {
    let Some(binary) = pack.assets.get(path) else {
        return pack.bytes(path).and(Err(Diagnostic::error("the file has gone")));
    };
    let read = || {
        let held: usize =
            pack.assets.values().filter_map(|other| Some(other.decoded.get()?.as_ref().ok()?.bytes())).sum();
        if held > MAX_DECODED_MIB << 20 {
            return Err(Diagnostic::error("the pack's assets take over 1 GiB once they are decoded")
                .help("use fewer or smaller ones"));
        }
        let bytes = pack.bytes(path)?;
        // A decoder that fails on a damaged file must not end the game.
        let decode = || match Media::of(path) {
            Some(Media::Texture) => pictures::decode(&bytes).map(|picture| Asset::Texture(Rc::new(picture))),
            Some(Media::Model) => models::decode(pack, path, full_name(&pack.name, path).text(), &bytes)
                .map(|it| Asset::Model(Rc::new(it))),
            Some(Media::Sound) => recordings::decode(bytes.clone()).map(|recording| Asset::Sound(Rc::new(recording))),
            _ => {
                let source = Source::new(
                    &pack.name,
                    path,
                    decode(&bytes).map_err(|flaw| flaw.diagnostic(&whole(pack, path).source))?,
                );
                Ok(Asset::Shader(Rc::new(Glsl { code: glsl::bounded(&source)?, source })))
            }
        };
        let damaged = |_| Err(Diagnostic::error("the file is damaged").help("export it again"));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode)).unwrap_or_else(damaged)
    };
    binary.decoded.get_or_init(|| read().map_err(|error| error.at(whole(pack, path)))).clone()
}

/// The model's file and the number, of a name such as `ship.glb#2`.
pub(crate) fn part_of_model(name: &str) -> Option<(&str, usize)> {
    let (file, number) = name.rsplit_once('#').filter(|(file, _)| Media::of(file) == Some(Media::Model))?;
    Some((file, number.parse().ok()?))
}
