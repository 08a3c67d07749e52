//! What a script mentions, read from its syntax tree.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::{self, Call, Expression, FunctionArgs, Index, Parameter, Prefix, Stmt, Suffix, Var};
use full_moon::tokenizer::{Token, TokenReference, TokenType};
use full_moon::visitors::Visitor;

use crate::host::Threads;

/// The parser recurses, and Luau allows expressions a thousand deep.
const STACK_BYTES: usize = 256 << 20;

/// A global that is read, as in `scene.spawn("ship")`.
pub(super) struct GlobalUse {
    pub global: String,
    pub member: Option<String>,
    /// If the global is called, this has each argument's text, where that is a plain string or a table with one for
    /// `prefab`.
    pub arguments: Vec<Option<String>>,
    pub line: u32,
}

#[derive(Default)]
pub(super) struct ScriptOutline {
    pub uses: Vec<GlobalUse>,
    /// The globals that the file assigns.
    pub assigned: BTreeSet<String>,
    /// The file's strings, and the names of the methods that it calls.
    pub words: BTreeSet<String>,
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
            let mut visitor = ScriptOutline::default();
            visitor.visit_ast(&tree);
            outline = Some(visitor);
        }
    });
    outline
}

fn address(block: &ast::Block) -> usize {
    std::ptr::from_ref(block).addr()
}

fn text(token: &TokenReference) -> String {
    token.token().to_string()
}

fn literal(token: &Token) -> Option<String> {
    if let TokenType::StringLiteral { literal, .. } = token.token_type() { Some(literal.to_string()) } else { None }
}

fn prefab_in(table: &ast::TableConstructor) -> Option<String> {
    table.fields().iter().find_map(|field| match field {
        ast::Field::NameKey { key, value, .. } if text(key) == "prefab" => {
            if let Expression::String(name) = &**value {
                literal(name)
            } else {
                None
            }
        }
        _ => None,
    })
}

impl ScriptOutline {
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
        self.locals.get(&text(name)).is_none_or(|&count| count == 0)
    }

    fn note<'a>(&mut self, name: &TokenReference, suffixes: impl Iterator<Item = &'a Suffix>) {
        let mut suffixes = suffixes.peekable();
        let member = match suffixes.next_if(|suffix| matches!(suffix, Suffix::Index(Index::Dot { .. }))) {
            Some(Suffix::Index(Index::Dot { name, .. })) => Some(text(name)),
            _ => None,
        };
        let plain = |argument: &Expression| match argument {
            Expression::String(token) => literal(token),
            Expression::TableConstructor(table) => prefab_in(table),
            _ => None,
        };
        let arguments = match suffixes.next() {
            Some(Suffix::Call(Call::AnonymousCall(arguments))) => match &**arguments {
                FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(plain).collect(),
                FunctionArgs::String(token) => vec![literal(token)],
                FunctionArgs::TableConstructor(table) => vec![prefab_in(table)],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        if self.is_global(name) {
            self.uses.push(GlobalUse {
                global: text(name),
                member,
                arguments,
                line: name.token().start_position().line() as u32,
            });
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
            Stmt::Assignment(it) => {
                it.variables().iter().for_each(|target| {
                    if let Var::Name(name) = target {
                        self.assign(name)
                    }
                });
            }
            Stmt::FunctionDeclaration(it) => {
                let (names, is_method) = (it.name().names(), it.name().method_name().is_some());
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

    fn visit_var(&mut self, var: &Var) {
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
        }
    }

    fn visit_method_call(&mut self, call: &ast::MethodCall) {
        self.words.insert(text(call.name()));
    }

    fn visit_string_literal(&mut self, token: &Token) {
        self.words.extend(literal(token));
    }
}
