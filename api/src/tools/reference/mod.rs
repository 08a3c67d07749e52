//! The API's manual and its Luau type definitions, written from the bindings' own declarations.

mod definitions;
mod manual;

use super::testing::TEST_TABLES;
use crate::bindings::TABLES;
use crate::glue::{ApiTable, Constant, Declaration};

/// Returns each file's name in the manual's `api` folder, and its text.
pub fn files() -> Vec<(String, String)> {
    let mut files = manual::pages();
    files.push(("orrery.d.luau".to_owned(), definitions::text()));
    files.extend(orrery_content::schemas::files());
    files
}

/// A table of the API, as the reference shows it.
struct Page {
    /// The page is named as its table is, unless that holds global functions.
    title: &'static str,
    table: &'static str,
    doc: &'static str,
    constants: &'static [Constant],
    functions: Vec<&'static Declaration>,
}

impl Page {
    fn of<C>(table: &ApiTable<C>, title_of_globals: &'static str) -> Self {
        let title = if table.name.is_empty() { title_of_globals } else { table.name };
        Self { title, table: table.name, doc: table.doc, constants: table.constants, functions: table.functions() }
    }

    /// Says whether the table is one of Luau's own, to which the API adds.
    fn extends_library(&self) -> bool {
        self.table == "math"
    }
}

fn all_pages() -> Vec<Page> {
    let of_tests = TEST_TABLES.iter().map(|table| Page::of(table, "describe"));
    TABLES.iter().map(|table| Page::of(table, "globals")).chain(of_tests).collect()
}
