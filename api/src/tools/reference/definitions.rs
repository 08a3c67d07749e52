//! The API's type definitions, for Luau's type checker.

use super::{Page, all_pages};
use crate::bindings::math::random::STREAM;
use crate::glue::{Declaration, Signature};

/// This global is not declared. Declaring it would cost modules their types, which a checker works out for itself.
const KNOWN_TO_CHECKERS: &str = "require";
/// These functions have members, and so are declared in `types.d.luau`.
const DECLARED_BY_HAND: [&str; 2] = ["describe", "it"];

pub(super) fn text() -> String {
    let mut text =
        format!("-- Generated from the declarations in api/src/bindings.\n\n{}", include_str!("types.d.luau"));
    text +=
        &format!("\nexport type Random = {{\n{}}}\n", STREAM.functions().into_iter().map(member).collect::<String>());
    text.extend(all_pages().iter().map(declare));
    text
}

fn declare(page: &Page) -> String {
    if page.table.is_empty() {
        let globals = page
            .functions
            .iter()
            .copied()
            .filter(|function| function.name != KNOWN_TO_CHECKERS && !DECLARED_BY_HAND.contains(&function.name));
        return globals
            .map(|function| {
                format!("\n{}declare {}: {}\n", comment(function.doc, ""), function.name, type_of(function))
            })
            .collect();
    }
    let constants =
        page.constants.iter().map(|it| format!("{}  {}: {},\n", comment(&[it.doc], "  "), it.name, it.luau));
    let members: String = constants.chain(page.functions.iter().copied().map(member)).collect();
    let own = if !page.extends_library() { String::new() } else { format!("typeof({}) & ", page.table) };
    format!("\ndeclare {}: {own}{{\n{members}}}\n", page.table)
}

fn member(function: &Declaration) -> String {
    format!("{}  {}: {},\n", comment(function.doc, "  "), function.name, type_of(function))
}

fn comment(doc: &[&str], indent: &str) -> String {
    doc.iter().map(|line| format!("{indent}--- {}\n", line.trim())).collect()
}

fn type_of(function: &Declaration) -> String {
    let spelling = |signature: Signature| {
        let parameter = |(name, luau): &(String, String)| {
            if name == "..." { format!("...{luau}") } else { format!("{name}: {luau}") }
        };
        format!("({}) -> ({})", signature.iter().map(parameter).collect::<Vec<_>>().join(", "), function.results)
    };
    let overloads: Vec<_> = function.signatures().into_iter().chain(function.list_signatures()).map(spelling).collect();
    if let [only] = overloads.as_slice() { only.clone() } else { format!("({})", overloads.join(")\n    & (")) }
}
