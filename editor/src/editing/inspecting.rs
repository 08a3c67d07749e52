//! The keys that some subjects share, as rows for an inspector.

use orrery_content::{Node, Text, Value};

use super::Editor;
use super::keys::Subject;
use crate::spec::{InputKind, Spec};
use crate::values::{self, KeyPath, joined};

/// The keys of an object that have a row even when they are not set.
const ALWAYS: [&str; 6] = ["translation", "rotation", "scale", "visible", "tags", "behaviours"];
/// The tables whose keys all have a row, since their defaults are what an absent key means.
const OPEN_TABLES: [&str; 9] =
    ["orbit", "sphereLock", "shape", "camera", "light", "body", "post", "scrollU", "scrollV"];
/// Keys that replace others, and so have a row only when they are set.
const ALTERNATIVES: [&str; 2] = ["axis", "eccentricity"];
/// Keys of a material that mean something by being there.
const OPTIONS: [&str; 2] = ["shader", "blend"];

pub struct InspectorRow {
    pub keys: KeyPath,
    pub spec: Spec,
    /// The first subject's, with qualified names; or the default.
    pub value: Option<Value>,
    /// Whether the subjects differ: in each axis of a vector, and else alike in all three.
    pub is_mixed: [bool; 3],
    /// Whether some subject has the key, itself or by inheritance.
    pub is_given: bool,
    /// Whether some subject has the key in the file that is being edited.
    pub is_own: bool,
    /// The rows of the key's own keys, if it is a table.
    pub rows: Option<Vec<InspectorRow>>,
    /// The keys that the table may have, and that have no row.
    pub absent: Vec<Spec>,
}

/// What one subject has for a key: in effect, and of its own.
type EffectiveAndOwn<'a> = (Option<&'a Node>, Option<&'a Node>);

impl Editor {
    /// Returns the keys that the subjects share, as a tree of rows. The subjects must be of one kind.
    pub fn inspector_rows(&self, subjects: &[Subject]) -> Option<InspectorRow> {
        let keys: Vec<_> = subjects.iter().map(|subject| (self.keys_of(subject), self.own_keys(subject))).collect();
        let held: Vec<_> = keys.iter().map(|(all, own)| (all.as_ref(), own.as_ref())).collect();
        Some(self.row(
            KeyPath::new(),
            self.spec_of(subjects.first()?).clone(),
            &held,
            matches!(subjects[0], Subject::Object(_)),
        ))
    }

    fn row(&self, keys: KeyPath, spec: Spec, held: &[EffectiveAndOwn], of_objects: bool) -> InspectorRow {
        let value_of = |(node, _): &EffectiveAndOwn| {
            node.map(|node| self.specs.respelled(&spec, node, "").value).or(spec.default.clone())
        };
        let first = held[0].0.map(|node| &node.value).or(spec.default.as_ref());
        let form = spec.fitting(first).clone();
        let is_table = matches!(
            form.input,
            InputKind::Table(_) | InputKind::Properties(_) | InputKind::Map(_) | InputKind::Behaviours
        ) && held.iter().all(|(node, _)| node.is_none_or(|node| matches!(node.value, Value::Table(_))));
        let mut row = InspectorRow {
            value: if is_table { None } else { value_of(&held[0]) },
            is_mixed: [false; 3],
            is_given: held.iter().any(|(node, _)| node.is_some()),
            is_own: held.iter().any(|(_, own)| own.is_some()),
            rows: None,
            absent: Vec::new(),
            keys,
            spec: spec.clone(),
        };
        if !is_table {
            for other in held[1..].iter().map(value_of).filter(|other| *other != row.value) {
                let axis = |value: &Option<Value>, axis: usize| match value {
                    Some(Value::List(items)) if matches!(form.input, InputKind::Vector) => {
                        items.get(axis).map(|it| it.value.clone())
                    }
                    other => other.clone(),
                };
                (0..3).for_each(|index| row.is_mixed[index] |= axis(&other, index) != axis(&row.value, index));
            }
            return row;
        }

        let is_shared = |key: &Text| held.iter().all(|(node, _)| node.is_some_and(|node| node.get(key).is_some()));
        let is_open = match &row.keys[..] {
            [] => !of_objects,
            [.., layers, _] if **layers == *"layers" => true,
            [.., key] => OPEN_TABLES.contains(&&**key),
        };
        let has_default = |part: &Spec| match part.fitting(None).input {
            InputKind::Table(_) => false,
            InputKind::Map(_) => row.keys.is_empty(),
            _ if row.keys.is_empty() => !OPTIONS.contains(&&*part.name),
            _ => !ALTERNATIVES.contains(&&*part.name),
        };
        let is_listed = |part: &&Spec| {
            matches!(form.input, InputKind::Properties(_))
                || is_shared(&part.name)
                || (is_open && has_default(part))
                || (row.keys.is_empty() && ALWAYS.contains(&&*part.name))
        };
        let (mut listed, absent): (Vec<_>, Vec<_>) = form.parts().iter().partition(is_listed);
        listed.sort_by_key(|part| row.keys.is_empty() && !ALWAYS.contains(&&*part.name));
        let given = held[0].0.iter().flat_map(|node| node.entries()).map(|(key, _)| key);
        let others = given.filter(|key| is_shared(key) && form.parts().iter().all(|part| part.name != **key));
        let parts = listed.into_iter().cloned().chain(others.map(|key| self.specs.part(&form, key)));
        let inner = |part: Spec| {
            let within = |node: Option<&'_ Node>| {
                node.and_then(|node| values::at(node, std::slice::from_ref(&part.name))).cloned()
            };
            let nodes: Vec<_> = held.iter().map(|(node, own)| (within(*node), within(*own))).collect();
            let held: Vec<_> = nodes.iter().map(|(node, own)| (node.as_ref(), own.as_ref())).collect();
            self.row(joined(&row.keys, &part.name), part, &held, of_objects)
        };
        let (rows, absent) = (parts.map(inner).collect(), absent.into_iter().cloned().collect());
        InspectorRow { rows: Some(rows), absent, ..row }
    }
}

impl InspectorRow {
    /// Returns the row of a key at any depth.
    pub fn find(&self, keys: &[Text]) -> Option<&Self> {
        keys.iter().try_fold(self, |row, key| row.rows.as_ref()?.iter().find(|row| row.spec.name == *key))
    }
}
