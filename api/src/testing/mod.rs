//! Script tests. A file is run anew, in a game of its own, to list its tests and for each of them.

use std::rc::Rc;

use mlua::Function;
use orrery_content::{Content, Diagnostic, Location, Result};
use orrery_sim::Input;

use crate::binding::Outcome;
use crate::vm::{Verdict, errors};
use crate::{Game, Options};

/// Over four hours of play. The time limit starts again at each tick, so it would never end a loop of steps.
const MAX_TICKS: u64 = 1_000_000;

pub(crate) const EXPECT: &str = include_str!("expect.luau");

pub(crate) fn is_test_file(path: &str) -> bool {
    crate::scripts::is_test_path(path) && (path.ends_with("_test.lua") || path.ends_with("_test.luau"))
}

/// A test file of a pack.
pub struct TestFile {
    content: Rc<Content>,
    options: Options,
    /// As `sol/tests/ship_test.lua`.
    pub label: String,
}

impl TestFile {
    /// Those of the main pack, by path.
    pub fn all_in(content: &Rc<Content>, options: &Options) -> Vec<Self> {
        let pack = content.main();
        let file =
            |path| Self { content: content.clone(), options: options.clone(), label: format!("{}/{path}", pack.name) };
        pack.paths().filter(|path| is_test_file(path)).map(file).collect()
    }

    /// The full names of its tests, in file order.
    pub fn names(&self) -> Result<Vec<String>> {
        Ok(self.open()?.bench.borrow().tests.iter().map(|test| test.name.clone()).collect())
    }

    /// Runs the test at an index of [`TestFile::names`], and returns what failed it.
    pub fn run(&self, index: usize) -> Vec<Diagnostic> {
        let game = match self.open() {
            Ok(game) => game,
            Err(error) => return vec![error],
        };
        let Some(test) = game.bench.borrow().tests.get(index).cloned() else {
            return vec![Diagnostic::error("the file declared other tests when it was run again")];
        };
        let hooks = |kind| {
            let bench = game.bench.borrow();
            let mut hooks: Vec<_> =
                bench.hooks.iter().filter(|hook| hook.0 == kind && test.groups.starts_with(&hook.1)).cloned().collect();
            hooks.sort_by_key(
                |(_, groups, _)| if kind == Hook::Before { groups.len() } else { usize::MAX - groups.len() },
            );
            hooks.into_iter().map(|(.., body)| body)
        };
        let mut failures = Vec::new();
        failures.extend(hooks(Hook::Before).chain([test.body.clone()]).find_map(|body| game.run_part(&body).err()));
        failures.extend(hooks(Hook::After).filter_map(|body| game.run_part(&body).err()));
        // Script errors come first: a failed expectation is often only their result.
        let script_errors = game.report.borrow_mut().take_errors();
        script_errors.into_iter().chain(failures).map(|failure| failure.at(test.location.clone())).collect()
    }

    fn open(&self) -> Result<Rc<Game>> {
        let game = Game::empty(self.content.clone(), self.options.clone(), true)?;
        if let Some(source) = self.content.labelled(&self.label) {
            game.load(&source?)?;
        }
        game.bench.borrow_mut().declared = true;
        Ok(game)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hook {
    Before,
    After,
}

#[derive(Clone)]
struct Test {
    name: String,
    /// The numbers of the groups that it is in, outermost first.
    groups: Vec<usize>,
    body: Function,
    location: Option<Location>,
}

/// What a game under test has beside one in play.
#[derive(Default)]
pub(crate) struct Bench {
    /// For the ticks to come.
    pub input: Input,
    tests: Vec<Test>,
    hooks: Vec<(Hook, Vec<usize>, Function)>,
    /// The number and name of each `describe` that is running.
    open_groups: Vec<(usize, String)>,
    groups: usize,
    /// The file has been run to its end.
    declared: bool,
    /// A tick or a scene change is under way.
    driving: bool,
}

impl Bench {
    /// The numbers of the open groups, if declarations are still taken.
    fn place(&self) -> Result<Vec<usize>> {
        if self.declared {
            return Err(Diagnostic::error("it was called while a test ran")
                .help("call it at the top of the file, or in `describe`"));
        }
        Ok(self.open_groups.iter().map(|(number, _)| *number).collect())
    }
}

impl Game {
    pub(crate) fn describe(&self, name: &str, body: &Function) -> Outcome<()> {
        {
            let mut bench = self.bench.borrow_mut();
            bench.place()?;
            bench.groups += 1;
            let group = (bench.groups, name.to_owned());
            bench.open_groups.push(group);
        }
        let result = body.call(());
        self.bench.borrow_mut().open_groups.pop();
        Ok(result?)
    }

    pub(crate) fn declare_test(&self, name: &str, body: Function) -> Result<()> {
        let mut bench = self.bench.borrow_mut();
        let names: Vec<_> = bench.open_groups.iter().map(|(_, group)| group.as_str()).chain([name]).collect();
        let test = Test { name: names.join(" "), groups: bench.place()?, body, location: self.calling_line() };
        bench.tests.push(test);
        Ok(())
    }

    pub(crate) fn declare_hook(&self, hook: Hook, body: Function) -> Result<()> {
        let mut bench = self.bench.borrow_mut();
        let groups = bench.place()?;
        bench.hooks.push((hook, groups, body));
        Ok(())
    }

    /// Lets the game play for a while, each of its calls with a time limit of its own.
    pub(crate) fn drive<T>(&self, play: impl FnOnce() -> T) -> Result<T> {
        if self.nesting.get() > 0 || std::mem::replace(&mut self.bench.borrow_mut().driving, true) {
            return Err(Diagnostic::error("it was called from within the game")
                .help("call it from the test itself, not from a handler or a task"));
        }
        let result = self.vm.apart(play);
        self.bench.borrow_mut().driving = false;
        Ok(result)
    }

    pub(crate) fn step(&self, ticks: u64) -> Result<()> {
        (0..ticks).try_for_each(|_| {
            if self.world.borrow().clock.ticks >= MAX_TICKS {
                let error = Diagnostic::error("the test has run for 1,000,000 ticks, and was stopped");
                return Err(error.help("look for a loop that waits for something which never happens"));
            }
            let input = self.bench.borrow().input.clone();
            self.drive(|| self.tick(input))
        })
    }

    fn run_part(&self, body: &Function) -> Result<()> {
        let content = self.content();
        let (result, verdict) = self.vm.guarded(self.pack_id(&content.main().name), || body.call(()));
        let result = result.map_err(|error| self.vm.diagnose(&self.content(), &error));
        if let Some(Verdict::Culprit(overrun)) = verdict { Err(errors::overran(overrun, result.err())) } else { result }
    }
}
