//! End-to-end tests, in one binary so that they are linked once.

mod mods;
mod packs;
mod pictures;
mod reference;
mod run;
mod runner;
mod sandbox;
mod saving;
mod suites;
mod support;
mod window;
