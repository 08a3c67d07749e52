use std::rc::Rc;

use orrery_sim::Object;
use orrery_sim::snapshot::sharing::Shared;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A map from objects, kept by their slots: smaller and quicker than a hash map when most have an entry.
pub(crate) struct ByObject<T>(Vec<Option<(Object, T)>>);

impl<T> Default for ByObject<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByObject<T> {
    #[inline]
    pub fn get(&self, object: Object) -> Option<&T> {
        self.0.get(object.index())?.as_ref().filter(|(key, _)| *key == object).map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten().map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, object: Object) -> Option<&mut T> {
        self.0.get_mut(object.index())?.as_mut().filter(|(key, _)| *key == object).map(|(_, value)| value)
    }

    /// Returns the entries in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = &(Object, T)> {
        self.0.iter().flatten()
    }

    pub fn insert(&mut self, object: Object, value: T) {
        self.0.resize_with(self.0.len().max(object.index() + 1), || None);
        self.0[object.index()] = Some((object, value));
    }

    pub fn remove(&mut self, object: Object) -> Option<T> {
        self.0.get_mut(object.index())?.take_if(|(key, _)| *key == object).map(|(_, value)| value)
    }
}

impl<T: Serialize> Serialize for ByObject<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(to)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByObject<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut map = Self::default();
        Vec::<(Object, T)>::deserialize(from)?.into_iter().for_each(|(object, value)| map.insert(object, value));
        Ok(map)
    }
}

/// How many slots a page has.
const PAGE: usize = 128;

type Page<T> = Vec<Option<(Object, T)>>;

/// A [`ByObject`] for values that seldom change. Snapshots share its pages, and one is copied only as it is changed.
#[derive(Serialize, Deserialize)]
pub(crate) struct PagedByObject<T: 'static>(Vec<Shared<Rc<Page<T>>>>);

impl<T> Default for PagedByObject<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> PagedByObject<T> {
    pub fn get(&self, object: Object) -> Option<&T> {
        let entry = self.0.get(object.index() / PAGE)?.0.get(object.index() % PAGE)?;
        entry.as_ref().filter(|(key, _)| *key == object).map(|(_, value)| value)
    }

    fn entry_mut(&mut self, object: Object) -> Option<&mut Option<(Object, T)>> {
        self.get(object)?;
        Rc::make_mut(&mut self.0[object.index() / PAGE].0).get_mut(object.index() % PAGE)
    }

    pub fn get_mut(&mut self, object: Object) -> Option<&mut T> {
        self.entry_mut(object)?.as_mut().map(|(_, value)| value)
    }

    /// Returns the entries in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = &(Object, T)> {
        self.0.iter().flat_map(|page| page.0.iter().flatten())
    }

    pub fn insert(&mut self, object: Object, value: T) {
        self.0.resize_with(self.0.len().max(object.index() / PAGE + 1), || Shared(Rc::default()));
        let page = Rc::make_mut(&mut self.0[object.index() / PAGE].0);
        page.resize_with(PAGE, || None);
        page[object.index() % PAGE] = Some((object, value));
    }

    pub fn remove(&mut self, object: Object) -> Option<T> {
        self.entry_mut(object)?.take().map(|(_, value)| value)
    }
}
