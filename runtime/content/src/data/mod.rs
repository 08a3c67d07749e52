//! Data as a tree in which every value knows where it came from: parsing it, merging it and reading typed values from it.
//! The keys of every kind of data file are declared here too.
//!
//! It may use `diagnostic`.

pub(crate) mod csv_file;
mod csv_numbers;
pub(crate) mod fields;
pub(crate) mod json_file;
pub mod keys;
pub(crate) mod merge;
pub mod schemas;
pub(crate) mod toml_file;
pub(crate) mod tree;
