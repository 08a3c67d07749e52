//! A file's statements in order, found by path, with a record of each change.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};

use orrery_content::Text;

use super::statement::{self, Role, Statement};
use crate::values::Path;

const BOM: &str = "\u{feff}";

/// Sorts statements. There is always another between any two, so none has to move.
pub type Place = Vec<i64>;

/// What a place held.
pub struct Change(Place, Option<Statement>);

/// The first is a header for the root, whose text is the BOM if there is one.
#[derive(Default)]
pub struct Lines {
    statements: BTreeMap<Place, Statement>,
    /// Of headers and pairs.
    places: BTreeMap<Path, Place>,
    pub changes: Vec<Change>,
    /// The role and the first two keys of each statement that has come or gone.
    pub touched: Vec<(Role, Path)>,
}

impl Lines {
    /// `text` must be valid TOML.
    pub fn replace_all(&mut self, text: &str) {
        self.statements.keys().cloned().collect::<Vec<_>>().iter().for_each(|place| self.write(place, None));
        let body = text.strip_prefix(BOM).unwrap_or(text);
        let root = Statement {
            text: text[..text.len() - body.len()].to_owned(),
            role: Role::Header,
            path: Path::new(),
            depth: 0,
        };
        for (index, statement) in (0..).zip([root].into_iter().chain(statement::split(body, &[]))) {
            self.write(&vec![index], Some(statement));
        }
    }

    pub fn text(&self) -> String {
        self.statements.values().map(|statement| &*statement.text).collect()
    }

    pub fn get(&self, place: &Place) -> &Statement {
        &self.statements[place]
    }

    pub fn write(&mut self, place: &Place, statement: Option<Statement>) {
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
        self.changes.push(Change(place.clone(), old));
    }

    /// Returns what would bring them back.
    pub fn take_back(&mut self, changes: Vec<Change>) -> Vec<Change> {
        changes.into_iter().rev().for_each(|Change(place, statement)| self.write(&place, statement));
        std::mem::take(&mut self.changes)
    }

    /// With this file's line ends.
    pub fn with_line_ends(&self, text: &str) -> String {
        let has_crlf = self.statements.values().nth(1).is_some_and(|first| first.text.ends_with("\r\n"));
        text.replace("\r\n", "\n").replace('\n', if has_crlf { "\r\n" } else { "\n" })
    }

    /// Pairs before the first header of `text` go in the table `within`.
    pub fn insert_after(&mut self, place: &Place, text: &str, within: &[Text]) {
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

    /// The pair whose value is, or holds, what is at a path.
    pub fn holder(&self, path: &[Text]) -> Option<Place> {
        let mut prefixes = (1..=path.len()).filter_map(|length| self.places.get(&path[..length]));
        prefixes.find(|place| self.get(place).role == Role::Pair).cloned()
    }

    /// The headers and pairs at a path and below it, sorted by their paths.
    pub fn under<'a>(&'a self, path: &'a [Text]) -> impl Iterator<Item = (&'a Place, &'a Statement)> {
        let later = self.places.range::<[Text], _>((Included(path), Unbounded));
        later.take_while(|(found, _)| found.starts_with(path)).map(|(_, place)| (place, self.get(place)))
    }

    /// As [`Self::under`], in file order.
    pub fn places_under(&self, path: &[Text]) -> Vec<Place> {
        let mut places: Vec<_> = self.under(path).map(|(place, _)| place.clone()).collect();
        places.sort_unstable();
        places
    }

    /// The last of them. There must be one.
    pub fn last_under(&self, path: &[Text]) -> Place {
        // A table near the root may be most of the file.
        let mut from_end = self.statements.iter().rev().filter(|(_, it)| !it.is_trivia() && it.path.starts_with(path));
        let last = if path.len() > 1 { self.under(path).map(|it| it.0).max() } else { from_end.next().map(|it| it.0) };
        last.cloned().unwrap_or(vec![0])
    }

    pub fn after(&self, place: &Place) -> impl Iterator<Item = (&Place, &Statement)> {
        self.statements.range::<Place, _>((Excluded(place), Unbounded))
    }

    /// Nearest first.
    pub fn before(&self, place: &Place) -> impl Iterator<Item = (&Place, &Statement)> {
        self.statements.range::<Place, _>(..place).rev()
    }

    /// The comments that stand right above a statement, unless they start the file and so are about all of it.
    pub fn comments_above(&self, place: &Place) -> Vec<Place> {
        let comments = self.before(place).take_while(|(_, it)| it.role == Role::Comment);
        let mut places: Vec<_> = comments.map(|(place, _)| place.clone()).collect();
        places.reverse();
        if places.first().is_some_and(|first| self.before(first).nth(1).is_none()) { Vec::new() } else { places }
    }

    /// The last header or pair before the next header, or a comment right below that.
    pub fn end_of_section(&self, place: &Place) -> Place {
        let next = self.after(place).find(|(_, it)| it.role == Role::Header).map(|(next, _)| next);
        let next = next.map(|next| self.comments_above(next).into_iter().next().unwrap_or_else(|| next.clone()));
        let section: Vec<_> = self.after(place).take_while(|(at, _)| Some(*at) != next.as_ref()).collect();
        let pairs = section.iter().rposition(|(_, it)| !it.is_trivia()).map_or(0, |last| last + 1);
        let comments = section[pairs..].iter().take_while(|(_, it)| it.role == Role::Comment).count();
        section[..pairs + comments].last().map_or(place, |(last, _)| last).clone()
    }
}

fn between(mut place: Place, next: Option<Place>) -> Place {
    let last = place.len() - 1;
    match next {
        Some(next) if next.starts_with(&place) => place.push(next[last + 1] - 1),
        Some(next) if next.starts_with(&place[..last]) && next[last] == place[last] + 1 => place.push(0),
        _ => place[last] += 1,
    }
    place
}
