//! End-to-end tests, in one binary so that they are linked once.

mod blame;
mod checking;
mod display;
mod editing;
mod export;
mod libraries;
mod manual;
mod mod_choices;
mod mods;
mod packs;
mod patching;
mod pictures;
mod reference;
mod released;
mod repeating;
mod replays;
mod run;
mod runner;
mod sandbox;
mod saving;
mod sound;
mod storage;
mod suites;
mod support;
mod upgrading;
mod window;
