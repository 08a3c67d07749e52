//! Checking a call of the API against its declaration, as far as its literals tell.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Function, IntoLua, MultiValue, Table, Value, Vector};
use orrery_content::{Diagnostic, Result};

use super::arguments::{Argument, CallOutline, Literal};
use crate::bindings::TABLES;
use crate::game::Options;
use crate::glue::{Arity, Declaration, ParameterType};
use crate::play::Gameplay;
use crate::tools::testing::test_game::TestGame;
use crate::vm::{Account, AccountKind, CallFailure};

type Parameters = [(&'static str, ParameterType)];

/// The index of the argument at which a call stops fitting, with the parameter that it should have been, if any.
type Misfit = (usize, Option<&'static (&'static str, ParameterType)>);

impl Literal {
    fn phrase(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Boolean => "true or false",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Table => "a table",
            Self::Function => "a function",
        }
    }

    fn suits(self, form: &ParameterType) -> bool {
        match (self, form.luau) {
            (Self::Nil, _) if form.optional => true,
            (_, "any") => !form.is_table || self == Self::Table,
            (Self::Boolean, luau) => luau == "boolean",
            (Self::Number, luau) => matches!(luau, "number" | "Player" | "string | number"),
            (Self::String, luau) => {
                matches!(luau, "string" | "Space" | "Player" | "string | number") || form.takes_digits
            }
            (Self::Function, luau) => luau.contains("->"),
            (Self::Table, luau) => luau.starts_with('{'),
            (Self::Nil, _) => false,
        }
    }
}

fn phrase_of(form: &ParameterType) -> &'static str {
    match form.luau {
        _ if form.is_table => "a table",
        "Object" => "an object",
        "{ Object }" => "a list of objects",
        "{ vector }" => "a list",
        "Object | vector" => "an object, a vector or three numbers",
        "vector" => "a vector or three numbers",
        "Space" => "a space, such as object.kLocalSpace",
        "Player" => "a player's number or a device's name",
        "boolean" => "true or false",
        "number" => "a number",
        "string" | "string | number" => "a string",
        _ => "a function",
    }
}

/// Fits the arguments from the index `at` on to `parameters`. Returns the index of the first argument of each, or the
/// furthest that any way of fitting them got.
fn fit(parameters: &'static Parameters, call: &CallOutline, at: usize) -> Result<Vec<usize>, Misfit> {
    let Some((parameter @ (_, form), rest)) = parameters.split_first() else {
        return if at >= call.arguments.len() { Ok(Vec::new()) } else { Err((at, None)) };
    };
    if matches!(form.arity, Arity::Rest | Arity::Hidden) || (at >= call.arguments.len() && call.is_open) {
        return Ok(Vec::new());
    }
    let takes = |count: usize| {
        let is_wrong = |&index: &usize| match call.arguments.get(index) {
            Some(Argument { literal, .. }) if count > 1 => literal.is_some_and(|it| it != Literal::Number),
            Some(Argument { literal, .. }) => literal.is_some_and(|it| !it.suits(form)),
            None => !(call.is_open || (count == 1 && Literal::Nil.suits(form))),
        };
        match (at..at + count).find(is_wrong) {
            Some(index) => Err((index, Some(parameter))),
            None => fit(rest, call, at + count).map(|places| [vec![at], places].concat()),
        }
    };
    match form.arity {
        Arity::Vector | Arity::Place => {
            takes(1).or_else(|one| takes(3).map_err(|three| if three.0 > one.0 { three } else { one }))
        }
        Arity::Quaternion => takes(4),
        _ => takes(1),
    }
}

pub(super) struct CallChecker<'a> {
    play: &'a Gameplay,
    declarations: BTreeMap<String, &'static Declaration>,
    /// The game that functions are tried in. It is made for the first.
    scratch: OnceCell<Option<Rc<TestGame>>>,
    /// What came of each function, parameter and key that has been tried.
    tried: RefCell<BTreeMap<(String, usize, String), Option<Diagnostic>>>,
}

impl<'a> CallChecker<'a> {
    pub fn new(play: &'a Gameplay) -> Self {
        let declarations = TABLES.iter().flat_map(|table| table.functions()).map(|it| (it.full_name(), it)).collect();
        Self { play, declarations, scratch: OnceCell::new(), tried: RefCell::default() }
    }

    pub fn check(&self, function: &str, call: &CallOutline) -> Result<()> {
        let Some(&declaration) = self.declarations.get(function) else { return Ok(()) };
        // If it is wrong either way, what is said is about the call as it is written.
        if declaration.takes_lists && fit(declaration.parameters, &call.for_first_items(), 0).is_ok() {
            return Ok(());
        }
        let places = fit(declaration.parameters, call, 0).map_err(|(index, parameter)| {
            let (number, given) = (index + 1, call.arguments.get(index).map(|it| it.literal));
            let problem = match (parameter, given) {
                (Some((name, form)), Some(Some(given))) => {
                    format!("{name} (argument {number}) must be {}, not {}", phrase_of(form), given.phrase())
                }
                (Some((name, _)), _) => format!("too few arguments: {name} (argument {number}) is missing"),
                (None, _) => format!("too many arguments: it takes {index}, and is given {}", call.arguments.len()),
            };
            Diagnostic::error(format!("{function}: {problem}"))
                .help(format!("call it as {function}{}", declaration.usage()))
        })?;
        for (parameter, argument) in
            places.into_iter().enumerate().filter_map(|(index, at)| Some((index, call.arguments.get(at)?)))
        {
            for key in &argument.keys {
                let tried = &mut *self.tried.borrow_mut();
                let outcome = tried.entry((function.to_owned(), parameter, key.clone()));
                outcome
                    .or_insert_with(|| self.refusal_of_key(declaration, parameter, key))
                    .clone()
                    .map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }

    /// Each function knows its own keys, so it is asked: it is called with a table that has only this key, and with
    /// stand-ins for its other arguments. Returns its error if that is about the key.
    fn refusal_of_key(&self, declaration: &Declaration, parameter: usize, key: &str) -> Option<Diagnostic> {
        let content = self.play.packs.content();
        let start =
            || TestGame::new(&content.with_own_problems(), Options::new(self.play.machine.host.isolated())).ok();
        let play = &self.scratch.get_or_init(start).as_ref()?.play;
        let (lua, globals) = (&play.vm.lua, play.scripts.api_of(&content.main().name).ok()?.globals.clone());
        let function = |table: &str, name: &str| globals.raw_get::<Table>(table)?.raw_get::<Function>(name);
        let stand_in = |(index, (_, form)): (usize, &(&str, ParameterType))| match form.luau {
            _ if index == parameter => lua.create_table_from([(key, true)]).map(Value::Table),
            _ if form.optional => Ok(Value::Nil),
            "Object" => function("scene", "spawn")?.call(lua.create_table()?),
            "vector" | "Object | vector" => Ok(Value::Vector(Vector::new(0.0, 1.0, 0.0))),
            "number" => Ok(Value::Number(1.0)),
            "string" => "name".into_lua(lua),
            _ => lua.create_table().map(Value::Table),
        };
        let call = || {
            let arguments = declaration
                .parameters
                .iter()
                .enumerate()
                .take_while(|(_, (_, form))| !matches!(form.arity, Arity::Rest));
            function(declaration.table, declaration.name)?
                .call::<()>(arguments.map(stand_in).collect::<mlua::Result<MultiValue>>()?)
        };
        let account = Account::new(play.packs.id_of(&content.main().name), AccountKind::File);
        let Err(CallFailure::Error(error)) = play.vm.guarded(&account, call) else { return None };
        let error = play.vm.diagnose(&error);
        error
            .message
            .contains(&format!("unknown key `{key}`"))
            .then(|| Diagnostic { help: error.help, ..Diagnostic::error(error.message) })
    }
}
