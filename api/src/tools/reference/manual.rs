//! The pages of the API's manual.

use super::{Page, all_pages};
use crate::bindings::math::random::STREAM;
use crate::glue::{Arity, Declaration};

const GENERATED: &str = "<!-- Generated from the declarations in api/src/bindings. -->\n";

pub(super) fn pages() -> Vec<(String, String)> {
    let mut index = format!("{GENERATED}{}\n| page | functions |\n|---|---|\n", include_str!("index.md"));
    let mut pages = Vec::new();
    for page in &all_pages() {
        let title = page.title;
        let names: Vec<_> = page.functions.iter().copied().map(|function| function.name).collect();
        index += &format!("| [{title}]({title}.md) | {} |\n", names.join(", "));
        pages.push((format!("{title}.md"), text_of(page)));
    }
    pages.push(("README.md".to_owned(), index));
    pages
}

fn text_of(page: &Page) -> String {
    let title = page.title;
    let mut text = format!("{GENERATED}# {title}\n\n{}\n", page.doc);
    if !page.constants.is_empty() {
        text += "\n| constant | meaning |\n|---|---|\n";
        text.extend(
            page.constants.iter().map(|constant| format!("| `{title}.{}` | {} |\n", constant.name, constant.doc)),
        );
    }
    let methods = STREAM.functions().into_iter().filter(|_| page.extends_library());
    text.extend(page.functions.iter().copied().chain(methods).map(entry));
    text
}

fn entry(function: &Declaration) -> String {
    let signature = function.signatures().swap_remove(0);
    let parameter = |(name, luau): &(String, String)| {
        if luau == "number" || name == "..." { name.clone() } else { format!("{name}: {luau}") }
    };
    let parameters: Vec<_> = signature.iter().map(parameter).collect();
    let results = if function.results.is_empty() { String::new() } else { format!(" -> {}", function.results) };
    let doc: Vec<_> = function.doc.iter().map(|line| line.trim()).collect();
    let vectors = function.parameters.iter().filter(|(_, form)| matches!(form.arity, Arity::Vector));
    let vectors: Vec<_> = vectors.map(|(name, _)| format!("`{name}`")).collect();
    let note = if vectors.len() > 1 && vectors[0].len() > 3 {
        format!("\nThe triples are {}.", vectors.join(" and "))
    } else {
        String::new()
    };
    let lists = if function.takes_lists { " It takes [lists](../crowds.md) too." } else { "" };
    format!(
        "\n### {}\n\n`{}({}){results}`\n\n{}{note}{lists}\n",
        function.name,
        function.full_name(),
        parameters.join(", "),
        doc.join("\n")
    )
}
