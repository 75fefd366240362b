//! From the text of a request to its items.

use std::collections::BTreeSet;

use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

use super::change::is_push;
use super::item::spelling;
use super::scan::{self, Block, Unfinished};
use crate::Failure;

/// Keys under which chats like to put the list.
const WRAPPERS: [&str; 3] = ["changes", "workouts", "events"];
/// Nearly three years of daily workouts. A preview compares each item with every other.
const MOST_ITEMS: usize = 1000;
const ASK_AGAIN: &str = "Correct it, or show this message to the chat and ask for all of it again.";

/// The items, and remarks on how they were found.
pub(super) fn items(text: &str) -> Result<(Vec<Value>, Vec<String>), Failure> {
    if text.contains(['\u{fffd}', '\0']) {
        return Err(Failure::run("The request is not UTF-8 text", "Save it as UTF-8."));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut blocks =
        scan::blocks(&text).map_err(|Unfinished { line, problem }| unreadable(line, problem))?;
    let mut remarks = Vec::new();
    if blocks.iter().any(|block| !block.inline) {
        let examples = blocks.extract_if(.., |block| block.inline);
        remarks.extend(examples.map(|Block { line, .. }| {
            format!("The JSON inside the sentence on line {line} is not part of the request")
        }));
    }
    if blocks.is_empty() {
        return Err(Failure::run(
            "The request holds no list of changes",
            "It needs JSON such as [{\"date\": \"YYYY-MM-DD\", \"name\": \"Easy\", \
             \"description\": \"- 45m 60%\"}]. Ask the chat for its changes in that form.",
        ));
    }
    let items = joined(&blocks, &mut remarks)?;
    if items.is_empty() {
        return Err(Failure::run("The request is an empty list", "Give at least one workout."));
    }
    Ok((items, remarks))
}

/// Several blocks make one request, unless they could be versions of the same thing.
fn joined(blocks: &[Block], remarks: &mut Vec<String>) -> Result<Vec<Value>, Failure> {
    let mut items = Vec::new();
    let mut seen = BTreeSet::new();
    let mut sessions = std::collections::BTreeMap::new();
    for block in blocks {
        let listed = listed(block)?;
        if items.len() + listed.len() > MOST_ITEMS {
            return Err(Failure::run(
                format!("The request has more than the limit of {MOST_ITEMS} items"),
                "Split it into several requests.",
            ));
        }
        if !seen.insert(serde_json::to_string(&listed)?) {
            remarks.push(format!("The block on line {} repeats an earlier one", block.line));
            continue;
        }
        for (date, kind) in listed.iter().filter_map(session) {
            let first = *sessions.entry((date.clone(), kind)).or_insert(seen.len());
            if first != seen.len() {
                return Err(Failure::run(
                    format!(
                        "The block on line {} plans {date:.10} again, so it may be an alternative \
                         or a correction",
                        block.line
                    ),
                    "Keep only the block that you want, or put both sessions in one list.",
                ));
            }
        }
        items.extend(listed);
    }
    if seen.len() > 1 {
        remarks.push(format!("The text has {} blocks of JSON, and all of them count", seen.len()));
    }
    Ok(items)
}

/// A pushed entry's date, and its type and category.
fn session(item: &Value) -> Option<(String, [String; 2])> {
    let text = |key: &str| item.get(key).and_then(Value::as_str);
    let kind = [text("type").unwrap_or("Ride"), text("category").unwrap_or("WORKOUT")];
    Some((text("date").filter(|_| is_push(item))?.to_owned(), kind.map(spelling)))
}

fn listed(block: &Block) -> Result<Vec<Value>, Failure> {
    let mut object = match parse(block)? {
        Value::Array(items) => return Ok(items),
        Value::Object(object) => object,
        other => return Ok(vec![other]),
    };
    let wraps = |key: &&str| object.get(*key).is_some_and(Value::is_array);
    let Some(wrapper) = WRAPPERS.into_iter().find(wraps) else { return Ok(vec![object.into()]) };
    match (object.remove(wrapper), object.keys().next()) {
        (Some(Value::Array(items)), None) => Ok(items),
        (_, other) => Err(unreadable(
            block.line,
            &format!(
                "`{:.40}` stands beside the list `{wrapper}`, where it has no meaning",
                other.map_or("", String::as_str)
            ),
        )),
    }
}

fn parse(block: &Block) -> Result<Value, Failure> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_hexadecimal_numbers: false,
        allow_non_finite_numbers: false,
        ..ParseOptions::default()
    };
    let parsed =
        parse_to_ast(&block.json, &CollectOptions::default(), &options).map_err(|error| {
            unreadable(
                block.line + error.line_display() - 1,
                &error.kind().to_string().to_lowercase(),
            )
        })?;
    let Some(value) = parsed.value else { return Ok(Value::Null) };
    match repeated_key(&value) {
        None => Ok(with_small_keys(value.into())),
        Some(property) => {
            let above = block.json.bytes().take(property.range.start).filter(|byte| *byte == b'\n');
            let problem = format!("`{:.40}` is given twice in one item", property.name.as_str());
            Err(unreadable(block.line + above.count(), &problem))
        }
    }
}

/// A phone capitalises keys, and every key that feedzone knows is in small letters.
fn with_small_keys(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_small_keys).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| (key.to_lowercase(), with_small_keys(value)))
            .collect(),
        other => other,
    }
}

fn repeated_key<'a>(value: &'a ast::Value<'a>) -> Option<&'a ast::ObjectProp<'a>> {
    match value {
        ast::Value::Array(list) => list.elements.iter().find_map(repeated_key),
        ast::Value::Object(object) => {
            let mut keys = BTreeSet::new();
            object.properties.iter().find_map(|each| {
                if keys.insert(each.name.as_str().to_lowercase()) {
                    repeated_key(&each.value)
                } else {
                    Some(each)
                }
            })
        }
        _ => None,
    }
}

fn unreadable(line: usize, problem: &str) -> Failure {
    Failure::run(format!("The request's JSON cannot be read at line {line}: {problem}"), ASK_AGAIN)
}
