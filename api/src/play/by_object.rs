use orrery_sim::Object;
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
