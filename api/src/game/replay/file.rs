//! The format of a recording: a line of JSON for its header, and one for each second.

use std::collections::BTreeMap;

use orrery_content::{Diagnostic, Result};
use orrery_sim::{ActionValues, Device, Input, Touch};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::interventions::Intervention;
use crate::host::SavedValues;

/// The newest that this release reads, and the one that it writes.
pub(super) const FORMAT: u64 = 1;
/// The hexadecimal digits of one tick's hash.
pub(super) const DIGITS: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ReplayHeader {
    /// The number of the file's format.
    pub replay: u64,
    pub release: String,
    pub seed: u64,
    pub scene: Option<String>,
    /// The slot of the saved game that the run began with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load: Option<String>,
    /// Names and versions, in load order.
    pub packs: Vec<(String, String)>,
    /// The mods that the player had turned off.
    pub off: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct InputChange {
    pub tick: u64,
    /// The actions of the whole keyboard, and those of each other device by its name.
    actions: BTreeMap<String, f32>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    devices: BTreeMap<String, BTreeMap<String, f32>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pressed: Vec<String>,
    pointer: [f32; 2],
    motion: [f32; 2],
    aspect: f32,
    /// Each finger's id and position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    touches: Vec<(u32, [f32; 2])>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unfocused: bool,
}

impl InputChange {
    pub fn new(tick: u64, input: &Input) -> Self {
        let named = |values: &ActionValues| values.iter().map(|(name, value)| (name.to_string(), *value)).collect();
        let mut devices: BTreeMap<_, _> =
            input.actions.iter().map(|(it, values)| (it.to_string(), named(values))).collect();
        let touches = input.touches.iter().map(|touch| (touch.id, touch.position.into())).collect();
        Self {
            tick,
            actions: devices.remove(&Device::Keyboard.to_string()).unwrap_or_default(),
            devices,
            text: input.text.clone(),
            pressed: input.pressed.clone(),
            pointer: input.pointer.into(),
            motion: input.motion.into(),
            aspect: input.aspect,
            touches,
            unfocused: !input.has_focus,
        }
    }

    pub fn input(&self) -> Input {
        let others = self.devices.iter().filter_map(|(name, values)| Some((Device::named(name)?, values)));
        let actions = others.chain([(Device::Keyboard, &self.actions)]).map(|(device, values)| {
            (device, values.iter().map(|(name, value)| (name.as_str().into(), *value)).collect())
        });
        let touches = self.touches.iter().map(|&(id, position)| Touch { id, position: position.into() }).collect();
        Input {
            actions: actions.collect(),
            text: self.text.clone(),
            pressed: self.pressed.clone(),
            pointer: self.pointer.into(),
            motion: self.motion.into(),
            aspect: self.aspect,
            touches,
            has_focus: !self.unfocused,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct RecordedSecond {
    /// The last tick of this second.
    pub until: u64,
    pub saved: BTreeMap<String, SavedValues>,
    /// What was first read of each saved game from an earlier run, in Base64.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub games: BTreeMap<String, String>,
    pub input: Vec<InputChange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub interventions: Vec<Intervention>,
    pub transforms: String,
    pub fields: String,
    /// The run ended here, in good order.
    pub last: bool,
}

impl RecordedSecond {
    /// Returns the second's line of the file: a list of a checksum and the second's JSON.
    pub fn line(&self) -> String {
        let json = serde_json::to_string(self).unwrap_or_default();
        format!("[\"{}\",{json}]\n", digits(xxh3_64(json.as_bytes())))
    }

    fn read(line: &str) -> Option<Self> {
        let (sum, json) = line.strip_prefix("[\"")?.strip_suffix(']')?.split_once("\",")?;
        serde_json::from_str(json).ok().filter(|_| sum == digits(xxh3_64(json.as_bytes())))
    }
}

pub(super) fn digits(hash: u64) -> String {
    format!("{:08x}", hash as u32)
}

/// Reads a whole recording. A last line that was cut off is what a crash leaves, and is dropped.
pub(super) fn read(name: &str, bytes: &[u8]) -> Result<(ReplayHeader, Vec<RecordedSecond>)> {
    let refuse = |problem: String, help| Diagnostic::error(format!("`{name}` {problem}")).help(help);
    let damaged = |line: usize| refuse(format!("is damaged at line {line}"), "get another copy, or record it again");
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let first: serde_json::Value = serde_json::from_str(lines.next().unwrap_or_default()).unwrap_or_default();
    match first["replay"].as_u64() {
        None => {
            return Err(refuse("is not a replay, or its start is damaged".into(), "give a file that --record wrote"));
        }
        Some(format) if format > FORMAT => {
            let problem = format!("is in format {format}, and this Orrery reads up to format {FORMAT}");
            return Err(refuse(problem, "use a newer Orrery"));
        }
        Some(_) => {}
    }
    let header = serde_json::from_value(first).map_err(|_| damaged(1))?;
    let mut seconds = Vec::<RecordedSecond>::new();
    for (number, line) in (2..).zip(lines).filter(|(_, line)| !line.trim().is_empty()) {
        let before = seconds.last().map_or(0, |second| second.until);
        let follows = |second: &RecordedSecond| {
            second.transforms.is_ascii() && before + (second.transforms.len() / DIGITS) as u64 == second.until
        };
        match RecordedSecond::read(line.trim()).filter(follows) {
            Some(second) => seconds.push(second),
            None if !line.ends_with('\n') => break,
            None => return Err(damaged(number)),
        }
    }
    Ok((header, seconds))
}
