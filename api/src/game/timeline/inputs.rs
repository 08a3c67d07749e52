//! The input of every tick that has been played.

use std::rc::Rc;

use orrery_sim::Input;
use orrery_sim::snapshot::{self, Origin};

/// About how many bytes a change takes beside its own.
const OVERHEAD: usize = 40;

#[derive(Clone, Default)]
pub(in crate::game) struct InputLog {
    /// Each input that differs from the one before, with its tick. They are encoded, which takes a fifth of the room.
    changes: Vec<(u64, Box<[u8]>)>,
    /// The input of the last change.
    latest: Option<Input>,
    /// The last tick that there is input for.
    pub end: u64,
    pub bytes: usize,
}

impl InputLog {
    /// Sets a tick's input, and forgets all that came after it.
    pub fn replace_from(&mut self, tick: u64, input: &Input) {
        while let Some((_, encoded)) = self.changes.pop_if(|(changed_at, _)| *changed_at >= tick) {
            (self.bytes, self.latest) = (self.bytes - encoded.len() - OVERHEAD, None);
        }
        if self.latest.as_ref() != Some(input) {
            let encoded = snapshot::encode(input, 0).0;
            self.bytes += encoded.len() + OVERHEAD;
            self.changes.push((tick, encoded.into()));
            self.latest = Some(input.clone());
        }
        self.end = tick;
    }

    pub fn at(&self, tick: u64) -> Option<Input> {
        let (_, encoded) =
            self.changes[..self.changes.partition_point(|(changed_at, _)| *changed_at <= tick)].last()?;
        snapshot::decode(encoded, Origin::Memory(Rc::default())).filter(|_| tick <= self.end).map(|(input, _)| input)
    }

    /// Forgets what no tick after this one needs.
    pub fn forget_before(&mut self, tick: u64) {
        let count = self.changes.partition_point(|(changed_at, _)| *changed_at <= tick).saturating_sub(1);
        self.bytes -= self.changes.drain(..count).map(|(_, encoded)| encoded.len() + OVERHEAD).sum::<usize>();
    }
}
