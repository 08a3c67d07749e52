//! Which calls of Luau's library could run for seconds with no interrupt, and so go to `slow.luau`.

use crate::binding::Slot;

/// Of byte comparisons, at worst: about a tenth of a second.
const MAX_SEARCH: usize = 1 << 30;
const MAX_MOVED: f64 = 1e6;

/// Each is a library, a function's name, and a test of its first four arguments.
pub(super) type Diversion = (&'static str, &'static str, fn([Slot; 4]) -> bool);

pub(super) static DIVERSIONS: [Diversion; 4] = [
    // A pattern can be interrupted; plain text cannot.
    ("string", "find", |[text, part, _, plain]| {
        let has_no_pattern =
            || matches!(part, Slot::String(part) if !part.iter().any(|byte| b"^$*+?.([%-".contains(byte)));
        is_long_search(text, part)
            && (!matches!(plain, Slot::Absent | Slot::Nil | Slot::Boolean(false)) || has_no_pattern())
    }),
    ("string", "split", |[text, separator, ..]| is_long_search(text, separator)),
    // Comparing long strings is slow however few there are.
    ("table", "sort", |[list, order, ..]| list == Slot::Other("a table") && matches!(order, Slot::Absent | Slot::Nil)),
    (
        "table",
        "move",
        |[_, first, last, _]| matches!((first, last), (Slot::Number(first), Slot::Number(last)) if last - first > MAX_MOVED),
    ),
];

fn is_long_search(text: Slot, part: Slot) -> bool {
    matches!((text, part), (Slot::String(text), Slot::String(part)) if part.len() > 1 && text.len().saturating_mul(part.len()) > MAX_SEARCH)
}
