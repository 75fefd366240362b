//! Reads a GraphQL query that has aliases, inline fragments, and variables for all arguments.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::SplitWhitespace;

pub(super) enum Selection {
    Field { key: String, name: String, arguments: Arguments, inner: Vec<Selection> },
    On { kind: String, inner: Vec<Selection> },
}

pub(super) type Arguments = BTreeMap<String, String>;

struct Parser<'a> {
    words: Peekable<SplitWhitespace<'a>>,
    variables: &'a Arguments,
}

/// `None` if it is not well formed, or if its variables are not those that it declares.
pub(super) fn parse(query: &str, variables: &Arguments) -> Option<Vec<Selection>> {
    let (heading, body) = query.split_at(query.find('{')?);
    let declares = |name: &String| heading.contains(&format!("${name}: String!"));
    if heading.matches('$').count() != variables.len() || !variables.keys().all(declares) {
        return None;
    }
    let spaced = ["{", "}", "(", ")", ":"]
        .iter()
        .fold(body.replace(',', " "), |text, mark| text.replace(mark, &format!(" {mark} ")));
    let mut parser = Parser { words: spaced.split_whitespace().peekable(), variables };
    parser.selections().filter(|_| parser.words.next().is_none())
}

impl Parser<'_> {
    fn takes(&mut self, word: &str) -> bool {
        self.words.next_if(|next| *next == word).is_some()
    }

    fn word(&mut self) -> Option<String> {
        self.words.next().map(str::to_owned)
    }

    fn selections(&mut self) -> Option<Vec<Selection>> {
        let mut selections = Vec::new();
        if self.takes("{") {
            while !self.takes("}") {
                selections.push(self.selection()?);
            }
        }
        Some(selections)
    }

    fn selection(&mut self) -> Option<Selection> {
        if self.takes("...") && self.takes("on") {
            return Some(Selection::On { kind: self.word()?, inner: self.selections()? });
        }
        let key = self.word()?;
        let name = if self.takes(":") { self.word()? } else { key.clone() };
        Some(Selection::Field {
            key,
            name,
            arguments: self.arguments()?,
            inner: self.selections()?,
        })
    }

    fn arguments(&mut self) -> Option<Arguments> {
        let mut arguments = Arguments::new();
        if self.takes("(") {
            while !self.takes(")") {
                let name = self.word().filter(|_| self.takes(":"))?;
                let value = self.variables.get(self.words.next()?.strip_prefix('$')?)?;
                arguments.insert(name, value.clone());
            }
        }
        Some(arguments)
    }
}
