//! What a script mentions, read from its syntax tree.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::{self, BinOp, Call, Expression, FunctionArgs, Index, Parameter, Prefix, Stmt, Suffix, UnOp, Var};
use full_moon::tokenizer::{Token, TokenReference};
use full_moon::visitors::Visitor;

use super::arguments::{CallOutline, literal, text};
use crate::host::Threads;

/// The parser recurses, and Luau allows expressions a thousand deep.
const STACK_BYTES: usize = 256 << 20;

/// A global that is read, as in `scene.spawn("ship")`.
pub(super) struct GlobalUse {
    pub global: String,
    pub member: Option<String>,
    /// It is there if the global, or its member, is called.
    pub call: Option<CallOutline>,
    pub line: u32,
}

impl GlobalUse {
    /// Returns the global with its member, as in `scene.spawn`.
    pub fn path(&self) -> String {
        self.member.iter().fold(self.global.clone(), |table, member| format!("{table}.{member}"))
    }
}

#[derive(Default)]
pub(super) struct ScriptOutline {
    pub uses: Vec<GlobalUse>,
    /// The globals that the file assigns.
    pub assigned: BTreeSet<String>,
    /// The file's strings, and the names of the methods that it calls.
    pub words: BTreeSet<String>,
    /// The globals, and their members, that the file tests for, as in `if love then` or `table.clear or wipe`.
    tested: BTreeSet<(String, Option<String>)>,
    /// The first parameter of the function that the file returns. In a patch, it is what is patched.
    patched: Option<String>,
    /// The functions that are set in `patched`, each with its line.
    replaced: BTreeMap<String, u32>,
    /// For each member of `patched`, how many more times it is mentioned than it is assigned.
    reads: BTreeMap<String, isize>,
    /// How many type functions are open. Their bodies run in the type checker, with globals of their own.
    type_functions: usize,
    /// How many locals of each name are in scope.
    locals: BTreeMap<String, usize>,
    /// The names that each open scope has declared.
    scopes: Vec<Vec<String>>,
    /// Parameters and loop variables, which come into scope as the block at that address begins.
    awaiting: BTreeMap<usize, Vec<String>>,
    /// The blocks of the open `repeat` loops, whose scopes last to the end of their conditions.
    repeated: Vec<usize>,
}

/// Parses a script. Returns None for one that the parser does not know.
pub(super) fn read(text: &str, threads: &dyn Threads) -> Option<ScriptOutline> {
    let mut outline = None;
    threads.run_with_stack(STACK_BYTES, &mut || {
        if let Ok(tree) = full_moon::parse(text) {
            let mut visitor = ScriptOutline { patched: first_parameter_returned(&tree), ..ScriptOutline::default() };
            visitor.visit_ast(&tree);
            outline = Some(visitor);
        }
    });
    outline
}

fn first_parameter_returned(tree: &ast::Ast) -> Option<String> {
    let ast::LastStmt::Return(last) = tree.nodes().last_stmt()? else { return None };
    let body = match last.returns().iter().next()? {
        Expression::Function(function) => function.body(),
        Expression::Var(Var::Name(name)) => tree.nodes().stmts().find_map(|statement| match statement {
            Stmt::LocalFunction(local) if text(local.name()) == text(name) => Some(local.body()),
            _ => None,
        })?,
        _ => return None,
    };
    if let Parameter::Name(name) = body.parameters().iter().next()? { Some(text(name)) } else { None }
}

/// Returns the name that a variable starts with, and the member that follows it after a dot.
fn path_of(var: &Var) -> Option<(String, Option<String>)> {
    match var {
        Var::Name(name) => Some((text(name), None)),
        Var::Expression(it) => match (it.prefix(), it.suffixes().next()) {
            (Prefix::Name(name), Some(Suffix::Index(Index::Dot { name: member, .. }))) => {
                Some((text(name), Some(text(member))))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Returns the last part of a variable such as `table.key`, if it has two parts and no more.
fn member_of(var: &Var, table: Option<&String>) -> Option<String> {
    let is_short = matches!(var, Var::Expression(it) if it.suffixes().count() == 1);
    path_of(var).filter(|(name, _)| is_short && Some(name) == table)?.1
}

fn address(block: &ast::Block) -> usize {
    std::ptr::from_ref(block).addr()
}

fn line_of(token: &TokenReference) -> u32 {
    token.token().start_position().line() as u32
}

impl ScriptOutline {
    /// Says whether the file tests for a global that is missing or, if that `is_there`, for its member.
    pub fn is_tested_for(&self, used: &GlobalUse, is_there: bool) -> bool {
        self.tested.contains(&(used.global.clone(), used.member.clone().filter(|_| is_there)))
    }

    /// Returns the functions that a patch sets in what it is given, each with its line.
    pub fn replaced_functions(&self) -> &BTreeMap<String, u32> {
        &self.replaced
    }

    /// Says whether a patch reads a function of what it is given, as it must to call the old one.
    pub fn keeps_old(&self, function: &str) -> bool {
        self.reads.get(function).is_some_and(|&count| count > 0)
    }

    /// Takes an expression whose value is only tested.
    fn note_test(&mut self, expression: &Expression) {
        match expression {
            Expression::Var(var) => self.tested.extend(path_of(var)),
            Expression::Parentheses { expression, .. } | Expression::TypeAssertion { expression, .. } => {
                self.note_test(expression)
            }
            Expression::BinaryOperator { binop: BinOp::And(_) | BinOp::Or(_), rhs, .. } => self.note_test(rhs),
            _ => {}
        }
    }

    fn declare(&mut self, names: impl IntoIterator<Item = String>) {
        for name in names {
            *self.locals.entry(name.clone()).or_default() += 1;
            if let Some(scope) = self.scopes.last_mut() {
                scope.push(name);
            }
        }
    }

    fn declare_in(&mut self, block: &ast::Block, names: impl IntoIterator<Item = String>) {
        self.awaiting.entry(address(block)).or_default().extend(names);
    }

    fn close_scope(&mut self) {
        for name in self.scopes.pop().unwrap_or_default() {
            self.locals.entry(name).and_modify(|count| *count -= 1);
        }
    }

    fn is_global(&self, name: &TokenReference) -> bool {
        !self.is_local(&text(name))
    }

    fn is_local(&self, name: &str) -> bool {
        self.locals.get(name).is_some_and(|&count| count > 0)
    }

    fn note<'a>(&mut self, name: &TokenReference, suffixes: impl Iterator<Item = &'a Suffix>) {
        let mut suffixes = suffixes.peekable();
        let member = match suffixes.next_if(|suffix| matches!(suffix, Suffix::Index(Index::Dot { .. }))) {
            Some(Suffix::Index(Index::Dot { name, .. })) => Some(text(name)),
            _ => None,
        };
        let call = match suffixes.next() {
            Some(Suffix::Call(Call::AnonymousCall(arguments))) => CallOutline::of(arguments),
            _ => None,
        };
        if self.is_global(name) && self.type_functions == 0 {
            self.uses.push(GlobalUse { global: text(name), member, call, line: line_of(name) });
        }
    }

    fn assign(&mut self, name: &TokenReference) {
        if self.is_global(name) {
            self.assigned.insert(text(name));
        }
    }
}

impl Visitor for ScriptOutline {
    fn visit_block(&mut self, block: &ast::Block) {
        self.scopes.push(Vec::new());
        let names = self.awaiting.remove(&address(block));
        self.declare(names.unwrap_or_default());
    }

    fn visit_block_end(&mut self, block: &ast::Block) {
        if self.repeated.last() != Some(&address(block)) {
            self.close_scope();
        }
    }

    fn visit_stmt_end(&mut self, statement: &Stmt) {
        match statement {
            Stmt::LocalAssignment(local) => self.declare(local.names().iter().map(text)),
            Stmt::ConstAssignment(local) => self.declare(local.names().iter().map(text)),
            Stmt::Repeat(_) => {
                self.repeated.pop();
                self.close_scope();
            }
            _ => {}
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::LocalFunction(local) => self.declare([text(local.name())]),
            Stmt::ConstFunction(local) => self.declare([text(local.name())]),
            Stmt::NumericFor(it) => self.declare_in(it.block(), [text(it.index_variable())]),
            Stmt::GenericFor(it) => self.declare_in(it.block(), it.names().iter().map(text)),
            Stmt::Repeat(it) => self.repeated.push(address(it.block())),
            Stmt::If(it) => {
                self.note_test(it.condition());
                it.else_if().into_iter().flatten().for_each(|branch| self.note_test(branch.condition()));
            }
            Stmt::Assignment(it) => {
                let mut values = it.expressions().iter();
                for (target, value) in it.variables().iter().map(|target| (target, values.next())) {
                    if let Var::Name(name) = target {
                        self.assign(name);
                    }
                    self.assigned.extend(member_of(target, Some(&"_G".to_owned())));
                    if let Some(member) = member_of(target, self.patched.as_ref()) {
                        *self.reads.entry(member.clone()).or_default() -= 1;
                        if let Some(Expression::Function(function)) = value {
                            self.replaced.insert(member, line_of(function.function_token()));
                        }
                    }
                }
            }
            Stmt::FunctionDeclaration(it) => {
                let (names, is_method) = (it.name().names(), it.name().method_name().is_some());
                if let [table, function] = &names.iter().chain(it.name().method_name()).collect::<Vec<_>>()[..]
                    && Some(text(table)) == self.patched
                {
                    self.replaced.insert(text(function), line_of(function));
                }
                if is_method {
                    self.declare_in(it.body().block(), ["self".to_owned()]);
                }
                for name in names.iter().take(1) {
                    if is_method || names.len() > 1 { self.note(name, [].iter()) } else { self.assign(name) }
                }
            }
            _ => {}
        }
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        let names =
            body.parameters().iter().filter_map(|it| if let Parameter::Name(name) = it { Some(name) } else { None });
        self.declare_in(body.block(), names.map(text));
    }

    fn visit_type_function(&mut self, _: &ast::luau::TypeFunction) {
        self.type_functions += 1;
    }

    fn visit_type_function_end(&mut self, _: &ast::luau::TypeFunction) {
        self.type_functions -= 1;
    }

    fn visit_expression(&mut self, expression: &Expression) {
        let is_nil = |side: &Expression| matches!(side, Expression::Symbol(token) if text(token) == "nil");
        match expression {
            Expression::BinaryOperator { lhs, binop: BinOp::And(_) | BinOp::Or(_), rhs } => {
                self.note_test(lhs);
                // The last of several choices, as in `loadstring or load`, is reached only if the others are missing.
                if matches!(expression, Expression::BinaryOperator { binop: BinOp::Or(_), .. })
                    && matches!(&**lhs, Expression::Var(var) if path_of(var).is_some_and(|it| !self.is_local(&it.0)))
                {
                    self.note_test(rhs);
                }
            }
            Expression::BinaryOperator { lhs, binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_), rhs }
                if is_nil(lhs) || is_nil(rhs) =>
            {
                self.note_test(lhs);
                self.note_test(rhs);
            }
            Expression::UnaryOperator { unop: UnOp::Not(_), expression } => self.note_test(expression),
            Expression::IfExpression(it) => self.note_test(it.condition()),
            _ => {}
        }
    }

    fn visit_var(&mut self, var: &Var) {
        if let Some(member) = member_of(var, self.patched.as_ref()) {
            *self.reads.entry(member).or_default() += 1;
        }
        match var {
            Var::Name(name) => self.note(name, [].iter()),
            Var::Expression(it) => {
                if let Prefix::Name(name) = it.prefix() {
                    self.note(name, it.suffixes())
                }
            }
            _ => {}
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        if let Prefix::Name(name) = call.prefix() {
            self.note(name, call.suffixes());
            if let ("type" | "typeof", Some(Suffix::Call(Call::AnonymousCall(given)))) =
                (&*text(name), call.suffixes().next())
                && let FunctionArgs::Parentheses { arguments, .. } = &**given
            {
                arguments.iter().for_each(|argument| self.note_test(argument));
            }
        }
    }

    fn visit_method_call(&mut self, call: &ast::MethodCall) {
        self.words.insert(text(call.name()));
    }

    fn visit_string_literal(&mut self, token: &Token) {
        self.words.extend(literal(token));
    }
}
