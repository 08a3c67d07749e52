use crate::binding::{Binding, Module, Spread};
use crate::modules::{TEST_MODULES, random};

const GENERATED: &str = "<!-- Generated from the declarations in api/src/modules. -->\n";

pub(super) fn pages() -> Vec<(String, String)> {
    let mut index = format!("{GENERATED}{}\n| page | functions |\n|---|---|\n", include_str!("index.md"));
    let mut pages = Vec::new();
    for module in super::documented() {
        let title = title(module);
        let names: Vec<_> = module.functions().map(|binding| binding.name).collect();
        index += &format!("| [{title}]({title}.md) | {} |\n", names.join(", "));
        pages.push((format!("{title}.md"), page(title, module)));
    }
    pages.push(("README.md".to_owned(), index));
    pages
}

fn title(module: &Module) -> &'static str {
    match module.name {
        "" if TEST_MODULES.iter().any(|tests| tests.doc == module.doc) => "describe",
        "" => "globals",
        name => name,
    }
}

fn page(title: &str, module: &Module) -> String {
    let mut page = format!("{GENERATED}# {title}\n\n{}\n", module.doc);
    if !module.constants.is_empty() {
        page += "\n| constant | meaning |\n|---|---|\n";
        page.extend(
            module.constants.iter().map(|constant| format!("| `{title}.{}` | {} |\n", constant.name, constant.doc)),
        );
    }
    let methods = random::METHODS.iter().filter(|_| module.name == "math");
    page.extend(module.functions().chain(methods).map(entry));
    page
}

fn entry(binding: &Binding) -> String {
    let signature = binding.signatures().swap_remove(0);
    let parameter = |(name, luau): &(String, String)| {
        if luau == "number" || name == "..." { name.clone() } else { format!("{name}: {luau}") }
    };
    let parameters: Vec<_> = signature.iter().map(parameter).collect();
    let results = if binding.results.is_empty() { String::new() } else { format!(" -> {}", binding.results) };
    let doc: Vec<_> = binding.doc.iter().map(|line| line.trim()).collect();
    let vectors = binding.parameters.iter().filter(|(_, form)| matches!(form.spread, Spread::Vector));
    let vectors: Vec<_> = vectors.map(|(name, _)| format!("`{name}`")).collect();
    let note = if vectors.len() > 1 && vectors[0].len() > 3 {
        format!("\nThe triples are {}.", vectors.join(" and "))
    } else {
        String::new()
    };
    format!(
        "\n### {}\n\n`{}({}){results}`\n\n{}{note}\n",
        binding.name,
        binding.full_name(),
        parameters.join(", "),
        doc.join("\n")
    )
}
