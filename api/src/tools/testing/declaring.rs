//! `describe`, `it` and the hooks.

use mlua::{Function, Table, Value};
use orrery_content::{Diagnostic, Location, Result};

use super::test_game::{TestGame, TestState};
use super::{TEST_TABLES, TESTING_CHUNK, suite};
use crate::glue::{KeptCaller, install};

/// Whether a test runs, runs alone or is skipped. Of the modes of a test and its groups, the last in this list counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestMode {
    #[default]
    Run,
    Only,
    Skip,
    /// It has yet to be written.
    Todo,
}

impl TestMode {
    pub fn runs(self) -> bool {
        self < Self::Skip
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hook {
    Before,
    After,
}

pub(super) struct TestGroup {
    number: usize,
    name: String,
    mode: TestMode,
    seconds: Option<f64>,
}

#[derive(Clone)]
pub(super) struct DeclaredTest {
    pub name: String,
    /// The numbers of the groups that it is in, outermost first.
    pub groups: Vec<usize>,
    pub body: Function,
    pub location: Option<Location>,
    pub mode: TestMode,
    /// Whether it is meant to fail.
    pub is_failing: bool,
    pub seconds: Option<f64>,
}

impl TestState {
    /// Returns the numbers of the open groups, if declarations are still taken.
    fn place(&self) -> Result<Vec<usize>> {
        if self.declared {
            return Err(Diagnostic::error("it was called while a test ran")
                .help("call it at the top of the file, or in `describe`"));
        }
        Ok(self.open_groups.iter().map(|group| group.number).collect())
    }
}

impl TestGame {
    /// Returns a pack's globals, with those of tests added.
    pub fn test_globals(&self, base: &Table, caller: &KeptCaller) -> mlua::Result<Table> {
        let known = self.state.borrow().globals.first().cloned();
        let globals = install(&self.play.vm, base, TEST_TABLES, &self.this, caller)?;
        if let Some(known) = known {
            for name in ["expect", "describe", "it"] {
                globals.raw_set(name, known.raw_get::<Value>(name)?)?;
            }
        } else {
            let hidden =
                install(&self.play.vm, &self.play.vm.lua.create_table()?, &[&suite::HIDDEN], &self.this, caller)?;
            let function = |table: &Table, name| table.raw_get::<Function>(name);
            let (expect, take_unfinished): (Value, Function) =
                self.play.vm.run_own(TESTING_CHUNK, include_str!("expect.luau"), &hidden)?;
            self.state.borrow_mut().take_unfinished = Some(take_unfinished);
            let (wanted, total) = self.state.borrow().wanted.map(|(index, total)| (index + 1, total)).unzip();
            let plain = (function(&globals, "describe")?, function(&globals, "it")?, hidden, wanted, total);
            let (describe, it): (Value, Value) =
                self.play.vm.run_own::<Function>(TESTING_CHUNK, include_str!("suite.luau"), ())?.call(plain)?;
            for (name, value) in [("expect", expect), ("describe", describe), ("it", it)] {
                globals.raw_set(name, value)?;
            }
        }
        self.state.borrow_mut().globals.push(globals.clone());
        globals.set_readonly(true);
        Ok(globals)
    }

    /// Starts a group. `suite.luau` then runs its body, and closes it.
    pub fn open_group(&self, name: &str, seconds: Option<f64>) -> Result<()> {
        let state = &mut *self.state.borrow_mut();
        state.place()?;
        state.groups += 1;
        state.open_groups.push(TestGroup {
            number: state.groups,
            name: name.to_owned(),
            mode: state.next_mode,
            seconds,
        });
        Ok(())
    }

    pub fn declare_test(&self, name: &str, body: Function, seconds: Option<f64>) -> Result<()> {
        let state = &mut *self.state.borrow_mut();
        let groups = || state.open_groups.iter();
        let test = DeclaredTest {
            name: groups().map(|group| group.name.as_str()).chain([name]).collect::<Vec<_>>().join(" "),
            groups: state.place()?,
            body,
            location: self.play.vm.calling_line(),
            mode: groups().map(|group| group.mode).fold(state.next_mode, TestMode::max),
            is_failing: state.is_next_failing,
            seconds: seconds.or(groups().rev().find_map(|group| group.seconds)),
        };
        state.tests.push(test);
        Ok(())
    }

    pub fn declare_hook(&self, hook: Hook, body: Function) -> Result<()> {
        let mut state = self.state.borrow_mut();
        let group = state.place()?.last().copied().unwrap_or(0);
        state.hooks.entry(group).or_default().push((hook, body));
        Ok(())
    }
}
