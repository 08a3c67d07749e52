//! Reading typed values from a tree, with errors that name the key.

use glam::Vec3;
use orrery_sim::{MAX_MAGNITUDE, Transform, rotation};

use super::keys::Key;
use super::tree::{Node, Value};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::{Diagnostic, Result, suggest};

/// What other engines call some keys, which no likeness of spelling would suggest.
const ELSEWHERE: [(&str, &str); 6] = [
    ("position", "translation"),
    ("pos", "translation"),
    ("size", "scale"),
    ("scripts", "behaviours"),
    ("radius", "sphere"),
    ("restitution", "bounce"),
];

/// Returns a number as a user would write it.
pub fn format_number(number: f64) -> String {
    match number {
        _ if number.is_nan() => "NaN".to_owned(),
        f64::INFINITY => "infinity".to_owned(),
        f64::NEG_INFINITY => "-infinity".to_owned(),
        _ if number != 0.0 && !(1e-6..1e9).contains(&number.abs()) => format!("{number:e}"),
        _ => number.to_string(),
    }
}

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a str,
    pub node: &'a Node,
}

impl<'a> Field<'a> {
    pub fn new(key: &'a str, node: &'a Node) -> Self {
        Self { key, node }
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.node.origin.error(message)
    }

    /// Says what the value must be, and what it is.
    pub fn wrong(self, wanted: &str) -> Diagnostic {
        let found = match &self.node.value {
            Value::Boolean(boolean) => boolean.to_string(),
            Value::Number(number) => format_number(*number),
            Value::String(text) | Value::Reference(text) => format!("the string \"{text}\""),
            Value::Vector(v) => format!("the vector ({})", v.to_array().map(|n| format_number(n.into())).join(", ")),
            Value::Object(_) => "an object".to_owned(),
            Value::Mesh(_) => "a mesh".to_owned(),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
        };
        self.error(format!("`{}` must be {wanted}, not {found}", self.key))
    }

    pub fn get(self, key: &'a str) -> Option<Self> {
        self.node.get(key).map(|node| Self::new(key, node))
    }

    pub fn require(self, key: &'a str, example: &str) -> Result<Self> {
        self.get(key)
            .ok_or_else(|| self.error(format!("`{}` needs `{key}`", self.key)).help(format!("add {key} = {example}")))
    }

    /// Reads a key if it is there.
    pub fn read<T>(self, key: &'a str, read: impl FnOnce(Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Returns the entries of a table whose keys are the user's own.
    pub fn map(self) -> Result<impl Iterator<Item = Self>> {
        match &self.node.value {
            Value::Table(entries) => Ok(entries.iter().map(|(key, node)| Self::new(key, node))),
            _ => Err(self.wrong("a table")),
        }
    }

    /// Does as [`Field::map`], for a table with a limit on its entries.
    pub fn at_most(self, limit: usize, what: &str) -> Result<impl Iterator<Item = Self> + use<'a>> {
        match self.map()?.nth(limit) {
            Some(spare) => Err(spare.error(format!("`{}` has over {limit} {what}", self.key)).help("take some out")),
            None => self.map(),
        }
    }

    /// Checks that it is a table with none but the known keys.
    pub fn table(self, known: &[&str]) -> Result<Self> {
        let meant = |key: &'a str| {
            ELSEWHERE.iter().find(|(theirs, ours)| *theirs == key && known.contains(ours)).map_or(key, |it| it.1)
        };
        match self.map()?.find(|entry| !known.contains(&entry.key)) {
            Some(entry) => Err(entry
                .error(format!("unknown key `{}` in `{}`", entry.key, self.key))
                .help(suggest(meant(entry.key), known))),
            None => Ok(self),
        }
    }

    /// Does as [`Field::table`], for a table of a data file.
    pub fn keys(self, known: &[Key]) -> Result<Self> {
        if self.map()?.all(|entry| known.iter().any(|key| key.name == entry.key)) {
            return Ok(self);
        }
        self.table(&known.iter().map(|key| key.name).collect::<Vec<_>>())
    }

    pub fn list(self) -> Result<impl Iterator<Item = Self>> {
        let items: &[Node] = match &self.node.value {
            Value::List(items) => items,
            // A script's empty list is an empty table.
            Value::Table(entries) if entries.is_empty() => &[],
            _ => return Err(self.wrong("a list")),
        };
        Ok(items.iter().map(move |node| Self::new(self.key, node)))
    }

    pub fn boolean(self) -> Result<bool> {
        if let Value::Boolean(boolean) = self.node.value { Ok(boolean) } else { Err(self.wrong("true or false")) }
    }

    pub fn string(self) -> Result<&'a Text> {
        if let Value::String(text) = &self.node.value { Ok(text) } else { Err(self.wrong("a string")) }
    }

    pub fn strings(self) -> Result<Vec<Text>> {
        let items = self.list().map_err(|_| self.wrong("a list of strings, such as [\"a\", \"b\"]"))?;
        items.map(|item| item.string().cloned()).collect()
    }

    /// Returns the qualified name of something in a pack.
    pub fn name(self) -> Result<Name> {
        Ok(self.node.origin.qualify(self.string()?))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.string()?;
        choices.iter().find(|(name, _)| **name == **text).map(|&(_, choice)| choice).ok_or_else(|| {
            self.error(format!("unknown {} `{text}`", self.key))
                .help(suggest(text, choices.iter().map(|(name, _)| name)))
        })
    }

    /// Reads a number that the world can hold.
    pub fn number(self) -> Result<f64> {
        match self.node.value {
            Value::Number(number) if (number as f32).abs() <= MAX_MAGNITUDE => Ok(number),
            Value::Number(_) => Err(self.wrong(&format!("a finite number no larger than {MAX_MAGNITUDE:e}"))),
            _ => Err(self.wrong("a number")),
        }
    }

    pub fn number_that(self, wanted: &str, is_right: impl FnOnce(f64) -> bool) -> Result<f64> {
        self.number().and_then(|number| if is_right(number) { Ok(number) } else { Err(self.wrong(wanted)) })
    }

    /// Reads a number that is above 0, even as a 32-bit float.
    pub fn positive(self) -> Result<f64> {
        self.number_that("above 0", |number| number as f32 >= f32::MIN_POSITIVE)
    }

    pub fn fraction(self) -> Result<f32> {
        self.number_that("from 0 to 1", |number| (0.0..=1.0).contains(&number)).map(|number| number as f32)
    }

    /// Returns the number under a key, as `read` checks it, or else `default`.
    pub fn number_or(self, key: &'a str, read: fn(Self) -> Result<f64>, default: f32) -> Result<f32> {
        Ok(self.read(key, read)?.map_or(default, |number| number as f32))
    }

    /// Reads one value, or a list that is not empty.
    pub fn one_or_more<T>(self, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        match (read(self), &self.node.value) {
            (Err(_), Value::List(items)) if !items.is_empty() => self.list()?.map(read).collect(),
            (one, _) => Ok(vec![one?]),
        }
    }

    /// Reads two numbers, or one that stands for both.
    pub fn pair(self, read: fn(Self) -> Result<f64>) -> Result<[f32; 2]> {
        match self.one_or_more(read)?[..] {
            [both] => Ok([both as f32; 2]),
            [first, second] => Ok([first as f32, second as f32]),
            _ => Err(self.wrong("one number, or two")),
        }
    }

    pub fn non_negative(self) -> Result<f64> {
        self.number_that("0 or more", |number| number >= 0.0)
    }

    pub fn vector(self) -> Result<Vec3> {
        match &self.node.value {
            Value::Vector(vector) if vector.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all() => Ok(*vector),
            Value::Vector(_) => Err(self.wrong(&format!("finite and no larger than {MAX_MAGNITUDE:e}"))),
            Value::List(items) if items.len() == 3 => {
                let axis = |index: usize| Self::new(self.key, &items[index]).number().map(|number| number as f32);
                Ok(Vec3::new(axis(0)?, axis(1)?, axis(2)?))
            }
            _ => Err(self.wrong("three numbers, [x, y, z]")),
        }
    }

    /// Reads a vector that is not zero, and returns it at unit length.
    pub fn direction(self) -> Result<Vec3> {
        let direction = self.vector()?.as_dvec3().try_normalize().map(|unit| unit.as_vec3());
        direction.ok_or_else(|| {
            self.error(format!("`{}` must not be zero", self.key)).help("give a direction, such as [0, 1, 0]")
        })
    }

    /// Reads a table's `translation`, `rotation` and `scale`.
    pub fn transform(self) -> Result<Transform> {
        Ok(Transform {
            translation: self.read("translation", Field::vector)?.unwrap_or_default(),
            rotation: rotation::from_euler(self.read("rotation", Field::vector)?.unwrap_or_default().as_dvec3()),
            scale: self.read("scale", scale)?.unwrap_or(Vec3::ONE),
        })
    }

    pub fn color(self) -> Result<Vec3> {
        let color = match &self.node.value {
            Value::String(text) => text.strip_prefix('#').and_then(hex_color),
            _ => self.vector().ok().filter(|rgb| rgb.min_element() >= 0.0 && rgb.max_element() <= 1.0),
        };
        let wanted = "a colour, \"#rrggbb\" or [r, g, b] with each from 0 to 1";
        color.ok_or_else(|| match &self.node.value {
            Value::List(parts) if parts.len() == 3 => {
                self.error(format!("`{}` must be {wanted}, not {}", self.key, self.node.to_toml()))
            }
            _ => self.wrong(wanted),
        })
    }
}

fn hex_color(digits: &str) -> Option<Vec3> {
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, r, g, b] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(Vec3::new(r.into(), g.into(), b.into()) / 255.0)
}

fn scale(field: Field) -> Result<Vec3> {
    match field.node.value {
        Value::Number(_) => Ok(Vec3::splat(field.number()? as f32)),
        Value::List(_) | Value::Vector(_) => field.vector(),
        _ => Err(field.wrong("a number or [x, y, z]")),
    }
}
