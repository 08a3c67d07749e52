//! Keeps the names that a pack's GLSL declares apart from those of the runtime's own.

/// Put before a pack's name that is one of ours too.
pub(crate) const PREFIX: &str = "orreryPack";

/// Splits the whole text, in order, into words, each with what follows it, such as `a` and ` = `.
fn words(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = code;
    std::iter::from_fn(move || {
        let (word, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        let gap;
        (gap, rest) = after.split_at(after.find(is_word).unwrap_or(after.len()));
        Some((word, gap)).filter(|_| word.len() + gap.len() > 0)
    })
}

/// Returns the functions and variables that it declares outside any brackets.
fn globals(code: &str) -> Vec<String> {
    let code: Vec<_> =
        code.lines().filter(|line| !line.starts_with('#')).filter_map(|it| it.split("//").next()).collect();
    let (code, mut found, mut depth, mut may_be_name) = (code.join("\n"), Vec::new(), 0, false);
    for (word, gap) in words(&code) {
        if depth == 0 && may_be_name && gap.trim_start().starts_with(['(', '=', ';', ',', '[']) {
            found.push(word.to_owned());
        }
        depth += gap.matches(['(', '{']).count() as isize - gap.matches([')', '}']).count() as isize;
        may_be_name = gap.trim().is_empty() || gap.trim() == ",";
    }
    found
}

/// Returns `pack` with a prefix on each name that both it and `ours` declare.
pub(crate) fn apart_from(ours: &str, pack: &str) -> String {
    let (ours, mut shared) = (globals(ours), globals(pack));
    shared.retain(|name| ours.contains(name));
    let (mut renamed, mut is_field) = (String::new(), false);
    for (word, gap) in words(pack) {
        renamed.extend([if !is_field && shared.iter().any(|name| name == word) { PREFIX } else { "" }, word, gap]);
        is_field = gap.trim_end().ends_with('.');
    }
    renamed
}
