//! Writing down Lua values with all that they reach, and making them again. `luau/cpp/heap_image.h` has the format.
#![expect(unsafe_code, reason = "it calls our additions to Luau's C API")]

use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};

use mlua::{FromLua, IntoLua, Lua, MultiValue, Table, Value};
pub(crate) use orrery_luau::Finding;
use serde::{Deserialize, Serialize};

use super::{Vm, errors};
use crate::packs::PackId;

/// The values by which `luau/cpp/heap_image.h` knows the library's iterators and protected calls.
const SAMPLES: &str = "return { string.gmatch('', ''), coroutine.wrap(pcall), (utf8.codes('')), pcall, xpcall }";

/// The place of a Lua value among the [`Roots`], from 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Root(u32);

/// The Lua values that Rust holds, from which all the rest are reached.
pub(crate) struct Roots {
    list: Table,
    count: u32,
}

impl Roots {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        Ok(Self { list: lua.create_table()?, count: 0 })
    }

    pub fn add(&mut self, value: impl IntoLua) -> mlua::Result<Root> {
        self.count += 1;
        self.list.raw_seti(self.count as usize, value).map(|()| Root(self.count))
    }

    pub fn add_all(&mut self, values: &MultiValue) -> mlua::Result<Vec<Root>> {
        values.iter().map(|value| self.add(value)).collect()
    }

    /// Returns None if the value is not of that type.
    pub fn get<T: FromLua>(&self, Root(index): Root) -> Option<T> {
        self.list.raw_get(index).ok()
    }

    pub fn get_all(&self, roots: &[Root]) -> Option<MultiValue> {
        roots.iter().map(|&root| self.get::<Value>(root)).collect()
    }
}

/// What an image that stays in memory holds beside its bytes.
pub(crate) struct HeapLinks {
    kept: Table,
    /// With these, the objects that are still there are restored in place, so that a test's variables follow them.
    anchors: Option<Table>,
}

/// Where an image has come from.
pub(crate) enum ImageOrigin<'a> {
    Memory(&'a HeapLinks),
    /// The table has the function of each chunk that the image needs, by the chunk's name.
    File(Table),
}

/// What writing or reading an image has come across: each finding with its chunk's label and its line.
pub(crate) type Findings = BTreeSet<(Finding, String, u32)>;

#[derive(Default)]
pub(crate) struct HeapImage {
    pub bytes: Vec<u8>,
    pub findings: Findings,
}

unsafe extern "C" fn note(image: *mut c_void, finding: Finding, text: *const u8, length: usize, line: c_int) {
    // SAFETY: each caller below passes its own `HeapImage`, and the text lives for this call.
    let (image, text) = unsafe { (&mut *image.cast::<HeapImage>(), std::slice::from_raw_parts(text, length)) };
    if finding == Finding::Image {
        image.bytes = text.to_vec();
    } else {
        image.findings.insert((finding, String::from_utf8_lossy(text).trim_start_matches('=').to_owned(), line as u32));
    }
}

/// Makes a table or a C function of the runtime's, and all that it holds, known to images by name.
pub(crate) fn name_built_ins(lua: &Lua, name: &str, value: impl IntoLua) -> mlua::Result<()> {
    // SAFETY: the one argument is the value to name.
    unsafe { lua.exec_raw(value, |state| orrery_luau::orrery_name_built_ins(state, name.as_ptr(), name.len())) }
}

impl Vm {
    fn samples(&self) -> mlua::Result<&Table> {
        match self.samples.get() {
            Some(samples) => Ok(samples),
            None => self.run_own(errors::OWN_CHUNK, SAMPLES, ()).map(|samples| self.samples.get_or_init(|| samples)),
        }
    }

    /// Returns what an image needs in order to stay in memory.
    pub fn heap_links(&self, is_in_place: bool) -> mlua::Result<HeapLinks> {
        // Anchors keep nothing alive, or a game's weak tables would differ from those of one with no snapshot.
        let weak = || {
            let anchors = self.lua.create_table()?;
            anchors.set_metatable(Some(self.lua.create_table_from([("__mode", "v")])?)).map(|()| anchors)
        };
        Ok(HeapLinks { kept: self.lua.create_table()?, anchors: is_in_place.then(weak).transpose()? })
    }

    /// Writes an image. With no `links`, it is one for a file.
    pub fn write_heap(&self, roots: &Roots, links: Option<&HeapLinks>) -> mlua::Result<HeapImage> {
        let mut image = HeapImage::default();
        let arguments =
            (&roots.list, self.samples()?, links.map(|it| &it.kept), links.and_then(|it| it.anchors.as_ref()));
        let (count, context) = (roots.count as c_int, (&raw mut image).cast());
        // SAFETY: the four arguments are those that it expects, and `image` outlives the call.
        unsafe {
            self.lua.exec_raw::<()>(arguments, |state| orrery_luau::orrery_write_heap(state, count, note, context))
        }?;
        Ok(image)
    }

    /// Makes the values of an image again. `packs` has the present number of each pack that it knew. Returns None if
    /// the image is not sound.
    pub fn read_heap(&self, bytes: &[u8], origin: ImageOrigin, packs: &[PackId]) -> Option<(Roots, Findings)> {
        let (outside, anchors, is_file) = match &origin {
            ImageOrigin::Memory(links) => (&links.kept, links.anchors.as_ref(), false),
            ImageOrigin::File(chunks) => (chunks, None, true),
        };
        let packs: Vec<_> = packs.iter().map(|pack| pack.0 as c_int).collect();
        let (mut found, mut is_sound) = (HeapImage::default(), false);
        let context = (&raw mut found).cast();
        // SAFETY: the three arguments are those that it expects. It checks a file's image, and any other is our own.
        let list = unsafe {
            self.lua.exec_raw((self.samples().ok()?, outside, anchors), |state| {
                let (image, size) = (bytes.as_ptr(), bytes.len());
                is_sound = orrery_luau::orrery_read_heap(
                    state,
                    image,
                    size,
                    packs.as_ptr(),
                    packs.len(),
                    is_file,
                    note,
                    context,
                );
            })
        };
        list.ok().filter(|_| is_sound).map(|list| (Roots { list, count: 0 }, found.findings))
    }
}
