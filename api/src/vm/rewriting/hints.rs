//! Tells native code that `speed` and `dt` are numbers in `heading * self.speed * dt`. It then knows the product for a
//! vector, and does not call out for each step. Where a hint is wrong, the interpreter finishes that call.

use rustc_hash::FxHashSet;

use super::tokens::Tokens;

pub(super) fn mark_numbers(Tokens { words, changes, .. }: &mut Tokens) {
    let numbers = number_properties(words);
    for at in (1..words.len()).filter(|&at| matches!(words[at - 1], "*" | "/")) {
        let last = match words[at..] {
            ["dt", ..] => at,
            ["self", ".", name, ..] if numbers.contains(name) => at + 2,
            _ => continue,
        };
        // It is indexed, called or cast.
        let goes_on = |next: &&str| *next == "." || next.starts_with([':', '(', '[', '{', '"', '\'', '`']);
        if !words.get(last + 1).is_some_and(goes_on) {
            changes.insert(at, format!("({}", words[at]));
            changes.entry(last).or_insert_with(|| words[last].to_owned()).push_str(" :: number)");
        }
    }
}

/// Those that a table called `properties` declares to be numbers.
fn number_properties<'a>(words: &[&'a str]) -> FxHashSet<&'a str> {
    let start = words.windows(3).position(|it| it == ["properties", "=", "{"]).map_or(words.len(), |at| at + 2);
    let (mut names, mut depth) = (FxHashSet::default(), 0);
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    for at in start..words.len() {
        match words[at..] {
            ["{", ..] => depth += 1,
            ["}", ..] if depth == 1 => break,
            ["}", ..] => depth -= 1,
            [name, "=", "{", "type", "=", "\"number\"" | "'number'", ..] if depth == 1 => drop(names.insert(name)),
            [name, "=", value, ..] if depth == 1 && is_number(value) => drop(names.insert(name)),
            _ => {}
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(code: &str) -> String {
        let head =
            "M = { properties = { speed = 1, far = { type = 'number', max = 2 }, axis = vector.one }, size = 3 } ";
        let text = format!("{head}{code}");
        let mut tokens = Tokens::of(&text).unwrap();
        mark_numbers(&mut tokens);
        tokens.text()[head.len()..].to_owned()
    }

    #[test]
    fn factors_that_are_declared_numbers_are_marked() {
        let wanted = "v = u * (self.speed :: number) / (self.far :: number) ^ 2 * (dt :: number)";
        assert_eq!(marked("v = u * self.speed / self.far ^ 2 * dt"), wanted);
    }

    #[test]
    fn other_fields_and_parts_of_longer_expressions_are_left() {
        for rest in ["self.axis", "self.size", "self.max", "self.speed.x", "dt[1]", "dt:f()", "dt(1)", "dt 'a'", "dt{}"]
        {
            let code = format!("v = u * {rest}");
            assert_eq!(marked(&code), code);
        }
    }
}
