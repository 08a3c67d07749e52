//! `describe`, `it` and the hooks.

use mlua::{Function, Table, Value};
use orrery_content::{Diagnostic, Location, Result};

use super::{Bench, TESTING_CHUNK};
use crate::Game;
use crate::binding::Outcome;
use crate::modules::{self, TEST_MODULES, suite};
use crate::vm::adapter::Kept;

/// Of a test and its groups, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    #[default]
    Run,
    Only,
    Skip,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hook {
    Before,
    After,
}

pub(super) struct Group {
    number: usize,
    name: String,
    choice: Choice,
    seconds: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Test {
    pub name: String,
    /// The numbers of the groups that it is in, outermost first.
    pub groups: Vec<usize>,
    pub body: Function,
    pub location: Option<Location>,
    pub choice: Choice,
    pub seconds: Option<f64>,
}

impl Bench {
    /// The numbers of the open groups, if declarations are still taken.
    fn place(&self) -> Result<Vec<usize>> {
        if self.declared {
            return Err(Diagnostic::error("it was called while a test ran")
                .help("call it at the top of the file, or in `describe`"));
        }
        Ok(self.open_groups.iter().map(|group| group.number).collect())
    }
}

impl Game {
    /// A pack's globals, with those of tests added.
    pub(crate) fn test_globals(&self, base: &Table, caller: &Kept) -> mlua::Result<Table> {
        let known = self.bench.borrow().globals.first().cloned();
        let globals = modules::install(&self.vm, base, TEST_MODULES, caller)?;
        if let Some(known) = known {
            for name in ["expect", "describe", "it"] {
                globals.raw_set(name, known.raw_get::<Value>(name)?)?;
            }
        } else {
            let hidden = modules::install(&self.vm, &self.vm.lua.create_table()?, &[&suite::HIDDEN], caller)?;
            let function = |table: &Table, name| table.raw_get::<Function>(name);
            let (expect, take_unfinished): (Value, Function) =
                self.vm.run_own(TESTING_CHUNK, include_str!("expect.luau"), function(&hidden, "toMatchScreenshot")?)?;
            self.bench.borrow_mut().take_unfinished = Some(take_unfinished);
            let (wanted, total) = self.bench.borrow().wanted.map(|(index, total)| (index + 1, total)).unzip();
            let plain = (
                function(&globals, "describe")?,
                function(&globals, "it")?,
                function(&hidden, "choose")?,
                wanted,
                total,
            );
            let (describe, it): (Value, Value) =
                self.vm.run_own::<Function>(TESTING_CHUNK, include_str!("suite.luau"), ())?.call(plain)?;
            for (name, value) in [("expect", expect), ("describe", describe), ("it", it)] {
                globals.raw_set(name, value)?;
            }
        }
        self.bench.borrow_mut().globals.push(globals.clone());
        globals.set_readonly(true);
        Ok(globals)
    }

    pub(crate) fn describe(&self, name: &str, body: &Function, seconds: Option<f64>) -> Outcome<()> {
        {
            let mut bench = self.bench.borrow_mut();
            bench.place()?;
            bench.groups += 1;
            let group = Group {
                number: bench.groups,
                name: name.to_owned(),
                choice: std::mem::take(&mut bench.next_choice),
                seconds,
            };
            bench.open_groups.push(group);
        }
        let result = body.call(());
        self.bench.borrow_mut().open_groups.pop();
        Ok(result?)
    }

    pub(crate) fn declare_test(&self, name: &str, body: Function, seconds: Option<f64>) -> Result<()> {
        let bench = &mut *self.bench.borrow_mut();
        let groups = || bench.open_groups.iter();
        let test = Test {
            name: groups().map(|group| group.name.as_str()).chain([name]).collect::<Vec<_>>().join(" "),
            groups: bench.place()?,
            body,
            location: self.calling_line(),
            choice: groups().map(|group| group.choice).fold(bench.next_choice, Choice::max),
            seconds: seconds.or(groups().rev().find_map(|group| group.seconds)),
        };
        bench.next_choice = Choice::Run;
        bench.tests.push(test);
        Ok(())
    }

    pub(crate) fn declare_hook(&self, hook: Hook, body: Function) -> Result<()> {
        let mut bench = self.bench.borrow_mut();
        let group = bench.place()?.last().copied().unwrap_or(0);
        bench.hooks.entry(group).or_default().push((hook, body));
        Ok(())
    }
}
