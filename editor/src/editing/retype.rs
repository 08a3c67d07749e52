//! Changing an object's prefab, and what becomes of the values that were set on it.

use orrery_content::{Blueprint, Name, Node, REMOVE, Result, Text, Value};

use super::Editor;
use super::keys::Subject;
use crate::level::{Address, CHILDREN, as_keys, path_of};
use crate::spec::{BEHAVIOURS, InputKind, Spec, short};
use crate::text;
use crate::values::{self, KeyPath, joined};

/// What stays whatever the prefab, and is on no list.
const STAYING: [&str; 5] = ["prefab", "translation", "rotation", "scale", "tags"];

/// Units that measure one thing, each with its size.
const UNITS: [&[(&str, f64)]; 7] = [
    &[("deg", 1.0), ("rad", 180.0 / std::f64::consts::PI), ("turns", 360.0)],
    &[("deg/s", 1.0), ("rad/s", 180.0 / std::f64::consts::PI), ("turns/s", 360.0), ("rpm", 6.0)],
    &[("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("km", 1000.0)],
    &[("m/s", 1.0), ("km/h", 1.0 / 3.6)],
    &[("s", 1.0), ("ms", 0.001), ("min", 60.0), ("ticks", 1.0 / 60.0)],
    &[("kg", 1.0), ("g", 0.001), ("t", 1000.0)],
    &[("", 1.0), ("%", 0.01)],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueFate {
    Kept,
    Translated,
    Dropped,
}

/// What becomes of one value.
pub struct ValueOutcome {
    pub object: Address,
    pub fate: ValueFate,
    /// The value's keys and the value itself, before the change and after it.
    pub from: (KeyPath, Value),
    pub to: Option<(KeyPath, Value)>,
}

impl std::fmt::Display for ValueOutcome {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let spell = |(keys, value): &(KeyPath, Value)| {
            format!("{} = {}", keys[usize::from(*keys[0] == *BEHAVIOURS)..].join("."), text::spelled(value))
        };
        f.write_str(&spell(&self.from))?;
        self.to.as_ref().filter(|to| **to != self.from).map_or(Ok(()), |to| write!(f, " -> {}", spell(to)))
    }
}

impl Editor {
    /// Returns what [`Self::retype`] would do to the selection.
    pub fn plan_retype(&self, prefab: &Name) -> Result<Vec<ValueOutcome>> {
        let new = self.content.prefab(prefab)?;
        Ok(self.selection.iter().flat_map(|address| self.outcomes(address, prefab, &new)).collect())
    }

    pub fn retype(&mut self, prefab: &Name) -> Result<()> {
        let (outcomes, new) = (self.plan_retype(prefab)?, self.content.prefab(prefab)?);
        self.edit("Change type", |editor| {
            let transforms: Vec<_> = editor
                .selection
                .iter()
                .filter_map(|it| Some((it.clone(), editor.entry(it)?.blueprint.transform)))
                .collect();
            let moved: Vec<_> = outcomes.into_iter().filter(|it| it.to.as_ref() != Some(&it.from)).collect();
            for outcome in &moved {
                editor.unset(&outcome.object, &outcome.from.0)?;
            }
            let name = values::text(short(prefab.text(), editor.scope()));
            for (address, _) in &transforms {
                editor.drop_empty_overrides(address, &new)?;
                editor.document().set(&joined(&path_of(address), "prefab"), &name);
            }
            editor.resolve();
            for (object, (keys, value)) in moved.into_iter().filter_map(|it| Some((it.object, it.to?))) {
                editor.write(&Subject::Object(object), &keys, Some(value))?;
            }
            transforms.iter().try_for_each(|(address, transform)| editor.set_transform(address, *transform))
        })
    }

    /// Takes a value out of the file, and removes one that the scene beneath a patch sets.
    fn unset(&mut self, address: &Address, keys: &[Text]) -> Result<()> {
        let subject = Subject::Object(address.clone());
        self.forget(&subject, keys)?;
        let is_beneath =
            self.level.beneath(address).into_iter().any(|layer| values::at(&as_keys(layer), keys).is_some());
        // Behaviours go whole, with `drop_empty_overrides`.
        if is_beneath && keys.len() < 3 { self.set_removed(&subject, keys, true) } else { Ok(()) }
    }

    /// Takes out overrides such as `behaviours.x = {}`. They say nothing over a prefab that has the behaviour, and
    /// would attach it to one that has not.
    fn drop_empty_overrides(&mut self, address: &Address, new: &Blueprint) -> Result<()> {
        let old = self.keys_of_type(address);
        for (name, _) in old.iter().filter_map(|old| old.get(BEHAVIOURS)).flat_map(Node::entries) {
            let keys = [BEHAVIOURS.into(), name.clone()];
            if values::at(&new.keys, &keys).is_none() {
                self.unset(address, &keys)?;
            }
        }
        Ok(())
    }

    /// Returns the keys that an object has from its prefab alone.
    fn keys_of_type(&self, address: &Address) -> Option<Node> {
        if self.is_part(address) {
            return self.inherited(&Subject::Object(address.clone()));
        }
        Some(self.content.prefab(&self.prefab_of(address)?).ok()?.keys.clone())
    }

    fn outcomes(&self, address: &Address, prefab: &Name, new: &Blueprint) -> Vec<ValueOutcome> {
        let layers: Vec<_> =
            self.level.beneath(address).into_iter().chain(self.level.own(address)).map(as_keys).collect();
        let (Some(own), old) = (layers.first().and_then(|_| Node::merged(&layers).ok()), self.keys_of_type(address))
        else {
            return Vec::new();
        };
        let own = self.specs.respelled(&self.specs.object, &own, "");
        let had = |keys: &[Text]| old.as_ref().is_some_and(|old| values::at(old, keys).is_some());
        let mut outcomes = Vec::new();
        let mut note = |keys: KeyPath, node: &Node, is_kept: bool| {
            let (from, fate) = ((keys, node.value.clone()), if is_kept { ValueFate::Kept } else { ValueFate::Dropped });
            outcomes.push(ValueOutcome { object: address.clone(), fate, to: is_kept.then(|| from.clone()), from });
        };
        for (key, node) in own.entries().iter().filter(|(key, _)| !STAYING.contains(&&**key) && **key != *BEHAVIOURS) {
            let over_new = values::table([("prefab", values::text(prefab.text())), (key, node.value.clone())]);
            let is_adjustment = matches!(node.value, Value::Table(_)) && had(std::slice::from_ref(key));
            let fits = || self.content.entry(key, &[values::node(over_new)]).is_ok();
            note(
                vec![key.clone()],
                node,
                **key != *REMOVE && (!is_adjustment || new.keys.get(key).is_some()) && fits(),
            );
        }
        let children = self.level.own(address).and_then(|own| own.get(CHILDREN));
        for (name, node) in
            children.iter().flat_map(|it| it.entries()).filter(|(name, _)| self.is_part(&joined(address, name)))
        {
            note(vec![CHILDREN.into(), name.clone()], node, new.children.iter().any(|child| child.name == *name));
        }
        let mut unmatched = Vec::new();
        for (name, given) in own.get(BEHAVIOURS).iter().flat_map(|it| it.entries()) {
            let keys = vec![BEHAVIOURS.into(), name.clone()];
            if !had(&keys) {
                note(keys, given, true);
                continue;
            }
            for (property, node) in given.entries().iter().filter(|(property, _)| **property != *REMOVE) {
                if values::at(&new.keys, &keys).is_some() {
                    note(joined(&keys, property), node, true);
                } else {
                    unmatched.push((joined(&keys, property), node.value.clone()));
                }
            }
        }
        self.match_properties(address, unmatched, new, &mut outcomes);
        outcomes
    }

    /// Finds each value a property of the new prefab that has none yet: by its name, or else by its meaning.
    fn match_properties(
        &self,
        address: &Address,
        mut unmatched: Vec<(KeyPath, Value)>,
        new: &Blueprint,
        outcomes: &mut Vec<ValueOutcome>,
    ) {
        let mut targets: Vec<(KeyPath, Spec)> = Vec::new();
        for name in new.behaviours.iter().map(|attachment| attachment.behaviour.text()) {
            let target = |spec: &Spec| (vec![BEHAVIOURS.into(), name.clone(), spec.name.clone()], spec.clone());
            targets.extend(self.specs.behaviour(name).parts().iter().map(target));
        }
        targets.retain(|(keys, _)| outcomes.iter().all(|outcome| outcome.from.0 != *keys));
        for (fate, carry) in
            [(ValueFate::Kept, kept as fn(&Spec, &Spec, &Value) -> Option<Value>), (ValueFate::Translated, translated)]
        {
            unmatched.retain(|from @ (keys, value)| {
                let spec = self.specs.at(&self.specs.object, keys);
                let found = targets
                    .iter()
                    .enumerate()
                    .find_map(|(index, (_, target))| Some((index, carry(&spec, target, value)?)));
                let Some((index, value)) = found else { return true };
                outcomes.push(ValueOutcome {
                    object: address.clone(),
                    fate,
                    from: from.clone(),
                    to: Some((targets.remove(index).0, value)),
                });
                false
            });
        }
        outcomes.extend(unmatched.into_iter().map(|from| ValueOutcome {
            object: address.clone(),
            fate: ValueFate::Dropped,
            from,
            to: None,
        }));
    }
}

/// Returns the value if the two properties are the same: they have one name and type, and do not differ in meaning or
/// unit.
fn kept(old: &Spec, new: &Spec, value: &Value) -> Option<Value> {
    let agree = |one: &Text, other: &Text| one == other || one.is_empty() || other.is_empty();
    let is_same = old.name == new.name
        && old.has_type_of(new)
        && agree(&old.unit, &new.unit)
        && agree(&old.meaning, &new.meaning);
    let is_in_range = !matches!(value, Value::Number(number) if !new.range.contains(number));
    (is_same && is_in_range).then(|| value.clone())
}

/// Converts a value between two properties of the same meaning. A number is converted if its units allow, and otherwise
/// keeps its place in its range.
fn translated(old: &Spec, new: &Spec, value: &Value) -> Option<Value> {
    if old.meaning.is_empty() || old.meaning != new.meaning || !old.has_type_of(new) {
        return None;
    }
    let (InputKind::Number, Value::Number(number)) = (&new.input, value) else { return Some(value.clone()) };
    let size = |units: &[(&str, f64)], unit: &str| units.iter().find(|(name, _)| *name == unit).map(|(_, size)| *size);
    let factor = UNITS.iter().find_map(|units| Some(size(units, &old.unit)? / size(units, &new.unit)?));
    let factor = factor.or((old.unit == new.unit).then_some(1.0));
    let [(least, span), (new_least, new_span)] =
        [old, new].map(|it| (*it.range.start(), it.range.end() - it.range.start()));
    let by_range =
        Some(new_least + (number - least) / span * new_span).filter(|found| found.is_finite() && span.is_finite());
    let by_units = factor.map(|factor| number * factor);
    let number =
        if old.unit.is_empty() && new.unit.is_empty() { by_range.or(by_units) } else { by_units.or(by_range) }?;
    Some(Value::Number(values::rounded(number).clamp(*new.range.start(), *new.range.end())))
}
