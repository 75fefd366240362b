//! Keeps the names and descriptions of illness and injury entries out of logs.
//!
//! Previews, receipts and errors quote calendar entries, and a workflow's log outlives the issue and
//! can be read by more people. So each such text is noted where it enters the program, and whatever
//! writes a log masks it. Like the log itself, the list belongs to the process.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use feedzone_model::{Category, Entry};
use serde_json::Value;

const MASK: &str = "(private)";
/// A message may cut a text short, so its first bytes are enough to recognise it.
const LEAST_QUOTED: usize = 20;
/// These tell no more than the category does, and are also words of feedzone's own output.
const PLAIN_WORDS: [&str; 9] =
    ["sick", "ill", "illness", "injured", "injury", "name", "null", "true", "false"];

static TEXTS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

fn texts() -> MutexGuard<'static, BTreeSet<String>> {
    TEXTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn note_entries(entries: &[Entry]) {
    for Entry { fields, .. } in entries {
        if matches!(fields.category, Category::Sick | Category::Injured) {
            [&fields.name, &fields.description].into_iter().flatten().for_each(|text| note(text));
        }
    }
}

/// From the text of a state file, whose plans and receipts hold entries.
pub(crate) fn note_stored(json: &str) {
    if (json.contains("\"SICK\"") || json.contains("\"INJURED\""))
        && let Ok(value) = serde_json::from_str(json)
    {
        note_json(&value);
    }
}

/// From a request's item or a stored entry, at any depth.
pub(crate) fn note_json(value: &Value) {
    match value {
        Value::Array(values) => values.iter().for_each(note_json),
        Value::Object(fields) => {
            let text = |key: &str| fields.get(key).and_then(Value::as_str);
            let category = text("category").unwrap_or_default().trim().to_uppercase();
            if matches!(category.into(), Category::Sick | Category::Injured) {
                ["name", "description"].into_iter().filter_map(text).for_each(note);
            }
            fields.values().for_each(note_json);
        }
        _ => {}
    }
}

fn note(text: &str) {
    let tells_something = |line: &&str| {
        line.contains(char::is_alphabetic) && !PLAIN_WORDS.contains(&line.to_lowercase().as_str())
    };
    for line in text.lines().map(str::trim).filter(tells_something) {
        let quoted = Value::from(line).to_string();
        let in_json = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let forms = [line, in_json.unwrap_or(line), &feedzone_render::text::log_line(line)];
        texts().extend(forms.map(str::to_owned));
    }
}

/// The output with every noted text replaced, where it stands as whole words.
pub fn masked(output: &str) -> String {
    let texts = texts();
    let (mut result, mut rest) = (String::new(), output);
    let (mut is_in_word, mut is_escaped) = (false, false);
    while let Some(letter) = rest.chars().next() {
        let quoted =
            texts.iter().filter(|_| !is_in_word).filter_map(|text| quoted_length(rest, text));
        let length = quoted.max();
        match length {
            Some(_) => result.push_str(MASK),
            None => result.push(letter),
        }
        rest = &rest[length.unwrap_or(letter.len_utf8())..];
        // In JSON, a word can follow the `n` of a line break.
        (is_in_word, is_escaped) = (letter.is_alphanumeric() && !is_escaped, letter == '\\');
    }
    result
}

/// How many bytes at the start of `output` quote `text`, in any case.
fn quoted_length(output: &str, text: &str) -> Option<usize> {
    let same = output.chars().zip(text.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
    let length: usize = same.map(|(letter, _)| letter.len_utf8()).sum();
    let is_whole = length == text.len() && !output[length..].starts_with(char::is_alphanumeric);
    (is_whole || length >= LEAST_QUOTED).then_some(length)
}
