//! A file's statements in order, found by path, with a record of each change.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};

use orrery_content::Text;

use super::statement::{self, Statement, StatementRole};
use crate::values::KeyPath;

const BOM: &str = "\u{feff}";

/// Sorts statements. There is always another between any two, so none has to move.
pub type StatementOrder = Vec<i64>;

/// A place, and the statement that it held before a change.
pub struct StatementChange(StatementOrder, Option<Statement>);

/// The first is a header for the root, whose text is the BOM if there is one.
#[derive(Default)]
pub struct Statements {
    statements: BTreeMap<StatementOrder, Statement>,
    /// The places of the headers and pairs, by their key paths.
    places: BTreeMap<KeyPath, StatementOrder>,
    pub changes: Vec<StatementChange>,
    /// The role and the first two keys of each statement that has come or gone.
    pub touched: Vec<(StatementRole, KeyPath)>,
}

impl Statements {
    /// Replaces every statement with those of `text`, which must be valid TOML.
    pub fn replace_all(&mut self, text: &str) {
        self.statements.keys().cloned().collect::<Vec<_>>().iter().for_each(|place| self.write(place, None));
        let body = text.strip_prefix(BOM).unwrap_or(text);
        let root = Statement {
            text: text[..text.len() - body.len()].to_owned(),
            role: StatementRole::Header,
            path: KeyPath::new(),
            depth: 0,
        };
        for (index, statement) in (0..).zip([root].into_iter().chain(statement::split(body, &[]))) {
            self.write(&vec![index], Some(statement));
        }
    }

    pub fn text(&self) -> String {
        self.statements.values().map(|statement| &*statement.text).collect()
    }

    pub fn get(&self, place: &StatementOrder) -> &Statement {
        &self.statements[place]
    }

    pub fn write(&mut self, place: &StatementOrder, statement: Option<Statement>) {
        let old = self.statements.remove(place);
        for named in old.iter().chain(&statement).filter(|statement| !statement.is_trivia()) {
            self.touched.push((named.role, named.path.iter().take(2).cloned().collect()));
        }
        if let Some(old) = old.as_ref().filter(|old| self.places.get(&old.path) == Some(place)) {
            self.places.remove(&old.path);
        }
        if let Some(statement) = statement {
            self.places.extend((!statement.is_trivia()).then(|| (statement.path.clone(), place.clone())));
            self.statements.insert(place.clone(), statement);
        }
        self.changes.push(StatementChange(place.clone(), old));
    }

    /// Returns what would bring them back.
    pub fn revert(&mut self, changes: Vec<StatementChange>) -> Vec<StatementChange> {
        changes.into_iter().rev().for_each(|StatementChange(place, statement)| self.write(&place, statement));
        std::mem::take(&mut self.changes)
    }

    /// Returns text with the line ends that this file uses.
    pub fn with_line_ends(&self, text: &str) -> String {
        let has_crlf = self.statements.values().nth(1).is_some_and(|first| first.text.ends_with("\r\n"));
        text.replace("\r\n", "\n").replace('\n', if has_crlf { "\r\n" } else { "\n" })
    }

    /// Pairs before the first header of `text` go in the table `within`.
    pub fn insert_after(&mut self, place: &StatementOrder, text: &str, within: &[Text]) {
        let before = self.get(place);
        if !before.text.ends_with('\n') && *place != [0] {
            let text = before.text.clone() + &self.with_line_ends("\n");
            self.write(place, Some(Statement { text, ..before.clone() }));
        }
        let mut place = place.clone();
        for statement in statement::split(&self.with_line_ends(text), within) {
            let next = self.after(&place).next().map(|(next, _)| next.clone());
            place = between(place, next);
            self.write(&place, Some(statement));
        }
    }

    /// Returns the pair whose value is, or holds, what is at a path.
    pub fn holder(&self, path: &[Text]) -> Option<StatementOrder> {
        let mut prefixes = (1..=path.len()).filter_map(|length| self.places.get(&path[..length]));
        prefixes.find(|place| self.get(place).role == StatementRole::Pair).cloned()
    }

    /// Returns the headers and pairs at a path and below it, sorted by their paths.
    pub fn under<'a>(&'a self, path: &'a [Text]) -> impl Iterator<Item = (&'a StatementOrder, &'a Statement)> {
        let later = self.places.range::<[Text], _>((Included(path), Unbounded));
        later.take_while(|(found, _)| found.starts_with(path)).map(|(_, place)| (place, self.get(place)))
    }

    /// Returns what [`Self::under`] does, in the order of the file.
    pub fn places_under(&self, path: &[Text]) -> Vec<StatementOrder> {
        let mut places: Vec<_> = self.under(path).map(|(place, _)| place.clone()).collect();
        places.sort_unstable();
        places
    }

    /// Returns the last statement at or below a path. There must be one.
    pub fn last_under(&self, path: &[Text]) -> StatementOrder {
        // A table near the root may be most of the file.
        let mut from_end = self.statements.iter().rev().filter(|(_, it)| !it.is_trivia() && it.path.starts_with(path));
        let last = if path.len() > 1 { self.under(path).map(|it| it.0).max() } else { from_end.next().map(|it| it.0) };
        last.cloned().unwrap_or(vec![0])
    }

    pub fn after(&self, place: &StatementOrder) -> impl Iterator<Item = (&StatementOrder, &Statement)> {
        self.statements.range::<StatementOrder, _>((Excluded(place), Unbounded))
    }

    /// Returns the statements before a place, nearest first.
    pub fn before(&self, place: &StatementOrder) -> impl Iterator<Item = (&StatementOrder, &Statement)> {
        self.statements.range::<StatementOrder, _>(..place).rev()
    }

    /// Returns the comments right above a statement. Comments that start the file are left out, since they are about
    /// all of it.
    pub fn comments_above(&self, place: &StatementOrder) -> Vec<StatementOrder> {
        let comments = self.before(place).take_while(|(_, it)| it.role == StatementRole::Comment);
        let mut places: Vec<_> = comments.map(|(place, _)| place.clone()).collect();
        places.reverse();
        if places.first().is_some_and(|first| self.before(first).nth(1).is_none()) { Vec::new() } else { places }
    }

    /// Returns the last header or pair before the next header, or a comment right below that.
    pub fn end_of_section(&self, place: &StatementOrder) -> StatementOrder {
        let next = self.after(place).find(|(_, it)| it.role == StatementRole::Header).map(|(next, _)| next);
        let next = next.map(|next| self.comments_above(next).into_iter().next().unwrap_or_else(|| next.clone()));
        let section: Vec<_> = self.after(place).take_while(|(at, _)| Some(*at) != next.as_ref()).collect();
        let pairs = section.iter().rposition(|(_, it)| !it.is_trivia()).map_or(0, |last| last + 1);
        let comments = section[pairs..].iter().take_while(|(_, it)| it.role == StatementRole::Comment).count();
        section[..pairs + comments].last().map_or(place, |(last, _)| last).clone()
    }
}

fn between(mut place: StatementOrder, next: Option<StatementOrder>) -> StatementOrder {
    let last = place.len() - 1;
    match next {
        Some(next) if next.starts_with(&place) => place.push(next[last + 1] - 1),
        Some(next) if next.starts_with(&place[..last]) && next[last] == place[last] + 1 => place.push(0),
        _ => place[last] += 1,
    }
    place
}
