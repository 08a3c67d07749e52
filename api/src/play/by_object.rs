use orrery_sim::Object;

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

    pub fn get_mut(&mut self, object: Object) -> Option<&mut T> {
        self.0.get_mut(object.index())?.as_mut().filter(|(key, _)| *key == object).map(|(_, value)| value)
    }

    pub fn insert(&mut self, object: Object, value: T) {
        self.0.resize_with(self.0.len().max(object.index() + 1), || None);
        self.0[object.index()] = Some((object, value));
    }

    pub fn remove(&mut self, object: Object) -> Option<T> {
        self.0.get_mut(object.index())?.take_if(|(key, _)| *key == object).map(|(_, value)| value)
    }
}
