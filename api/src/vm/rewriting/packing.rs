//! Makes `vector.create(object.getTranslation(h))` cost no more than its inner call, by compiling it as a call of a twin
//! that returns the vector itself.

use super::tokens::Tokens;
use crate::binding::Binding;
use crate::modules::MODULES;

/// Of the file's own globals that hold the twins.
const PREFIX: &str = "__packed_";
/// After anything else, an opening bracket might make a call of what came before.
const BEFORE_A_VALUE: &str = "= ( , { + - * / += -= *= == ~= and or return then else";

pub(in crate::vm) fn twin_name(binding: &Binding) -> String {
    format!("{PREFIX}{}_{}", binding.module, binding.name)
}

/// Returns the functions whose twins are now called.
pub(super) fn pack(Tokens { words, changes, .. }: &mut Tokens) -> Vec<&'static Binding> {
    let mut bindings = Vec::<&Binding>::new();
    if words.iter().any(|word| word.starts_with(PREFIX)) {
        return bindings;
    }
    let (closers, modules) = (closers(words), untouched_modules(words));
    for (at, window) in words.windows(9).enumerate().filter(|_| modules.contains(&"vector")) {
        let &[before, "vector", ".", "create", "(", module, ".", name, "("] = window else { continue };
        let end = closers[at + 4];
        let is_whole = end == closers[at + 8] + 1 && BEFORE_A_VALUE.split(' ').any(|word| word == before);
        let Some(binding) = with_twin(module, name).filter(|_| is_whole && modules.contains(&module)) else { continue };
        let head = ["", "", "(", "(", "", "", &twin_name(binding)].map(String::from);
        changes.extend((at + 1..).zip(head).chain([(end, ") :: vector)".to_owned())]));
        if !bindings.iter().any(|known| known.full_name() == binding.full_name()) {
            bindings.push(binding);
        }
    }
    bindings
}

fn with_twin(module: &str, name: &str) -> Option<&'static Binding> {
    let mut functions = MODULES.iter().find(|it| it.name == module)?.functions();
    functions.find(|binding| binding.name == name && binding.packed().is_some())
}

/// At each `(`, where its `)` is; elsewhere 0.
fn closers(words: &[&str]) -> Vec<usize> {
    let (mut closers, mut open) = (vec![0; words.len()], Vec::new());
    for (at, &word) in words.iter().enumerate() {
        match word {
            "(" => open.push(at),
            ")" => open.pop().into_iter().for_each(|opener| closers[opener] = at),
            _ => {}
        }
    }
    closers
}

/// The API's tables whose names the file is sure neither to declare nor to assign.
fn untouched_modules(words: &[&str]) -> Vec<&'static str> {
    let mut modules: Vec<_> = MODULES.iter().map(|module| module.name).collect();
    for (at, word) in words.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map_or("", |at| words[at]), words.get(at + 1).copied());
        // A member, a type, a table's first key, or a table that is looked into.
        let is_harmless =
            matches!(before, "." | ":" | "::" | "->" | "|" | "{") || matches!(after, Some("." | "?" | "}"));
        if !is_harmless {
            modules.retain(|module| module != word);
        }
    }
    modules
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDIOM: &str = "vector.create(object.getScale(h))";

    fn rewritten(text: &str) -> Option<String> {
        let text = text.replace("IDIOM", IDIOM);
        let mut tokens = Tokens::of(&text)?;
        pack(&mut tokens);
        Some(tokens.text()).filter(|rewritten| *rewritten != text)
    }

    #[test]
    fn the_idiom_calls_the_twin_and_keeps_its_lines() {
        let text = "-- é\nlocal v: vector = vector.create( -- )\n math.vectorScale(IDIOM, f(\")\"))\n).x";
        let inner = "((__packed_object_getScale(h)) :: vector)";
        let wanted =
            format!("-- é\nlocal v: vector = (( -- )\n __packed_math_vectorScale({inner}, f(\")\"))\n) :: vector).x");
        assert_eq!(rewritten(text), Some(wanted));
    }

    #[test]
    fn what_might_mean_something_else_is_left() {
        for text in [
            "local object = fake\nreturn IDIOM",
            "local a, vector = 1, fake\nreturn IDIOM",
            "return function(object) return IDIOM end",
            "for _, object in list do v = IDIOM end",
            "v = IDIOM\nobject = fake",
            "function vector() end\nv = IDIOM",
            "local a = b IDIOM",
            "v = my.IDIOM",
            "v = 'x = IDIOM' -- x = IDIOM",
            "v = vector.create(object.getScale(h), 1, 2)",
            "v = vector.create(object.getScale(h) + f(1))",
            "v = vector.create(object.getRotationQuaternion(h))",
            "v = vector.create(object.getScale(h",
            "v = IDIOM 'unfinished",
            "local __packed_object_getScale\nv = IDIOM",
        ] {
            assert_eq!(rewritten(text), None, "{text}");
        }
    }
}
