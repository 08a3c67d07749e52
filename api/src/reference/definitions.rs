use crate::binding::{Binding, Module, Signature};
use crate::modules::random;

/// Declaring it would cost modules their types, which a checker works out for itself.
const KNOWN_TO_CHECKERS: &str = "require";
/// They have members, and so are in `types.d.luau`.
const DECLARED_BY_HAND: [&str; 2] = ["describe", "it"];

pub(super) fn text() -> String {
    let mut text =
        format!("-- Generated from the declarations in api/src/modules.\n\n{}", include_str!("types.d.luau"));
    text += &format!("\nexport type Random = {{\n{}}}\n", random::METHODS.iter().map(member).collect::<String>());
    text.extend(super::documented().map(declare));
    text
}

fn declare(module: &Module) -> String {
    if module.name.is_empty() {
        let globals = module
            .functions()
            .filter(|binding| binding.name != KNOWN_TO_CHECKERS && !DECLARED_BY_HAND.contains(&binding.name));
        return globals
            .map(|binding| format!("\n{}declare {}: {}\n", comment(binding.doc, ""), binding.name, type_of(binding)))
            .collect();
    }
    let constants =
        module.constants.iter().map(|it| format!("{}  {}: {},\n", comment(&[it.doc], "  "), it.name, it.luau));
    let members: String = constants.chain(module.functions().map(member)).collect();
    let own = if !module.extends_library() { String::new() } else { format!("typeof({}) & ", module.name) };
    format!("\ndeclare {}: {own}{{\n{members}}}\n", module.name)
}

fn member(binding: &Binding) -> String {
    format!("{}  {}: {},\n", comment(binding.doc, "  "), binding.name, type_of(binding))
}

fn comment(doc: &[&str], indent: &str) -> String {
    doc.iter().map(|line| format!("{indent}--- {}\n", line.trim())).collect()
}

fn type_of(binding: &Binding) -> String {
    let function = |signature: Signature| {
        let parameter = |(name, luau): &(String, String)| {
            if name == "..." { format!("...{luau}") } else { format!("{name}: {luau}") }
        };
        format!("({}) -> ({})", signature.iter().map(parameter).collect::<Vec<_>>().join(", "), binding.results)
    };
    let overloads: Vec<_> = binding.signatures().into_iter().map(function).collect();
    if let [only] = overloads.as_slice() { only.clone() } else { format!("({})", overloads.join(")\n    & (")) }
}
