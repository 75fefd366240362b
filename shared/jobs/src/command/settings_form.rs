//! The issue form for the coach's settings: its answers edit `[coach]` in `feedzone.toml`.

use feedzone_coaching::goals;
use feedzone_model::Athlete;
use feedzone_render::words::quoted;
use toml_edit::{Array, InlineTable, Value};

use super::Reply;
use super::settings_edit::{self, Edit, Made};
use crate::athlete::Snapshot;
use crate::settings::Settings;
use crate::{Failure, Job};

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Word,
    Number,
    /// One item a line.
    Lines,
    /// Items apart by commas or lines.
    List,
    Minutes,
    /// A sport and its weekdays a line.
    Days,
}

/// The form's labels, which GitHub makes the headings of the issue, and their keys.
const FIELDS: [(&str, &str, Shape); 20] = [
    ("What the coach does by itself", "loop", Shape::Word),
    ("Cut-off time", "cutoff", Shape::Text),
    ("Goals", "goals", Shape::Lines),
    ("Phase", "phase", Shape::Word),
    ("Hours a week", "weekly_hours", Shape::Number),
    ("Minutes for each weekday", "minutes", Shape::Minutes),
    ("Days without training", "blackout", Shape::List),
    ("Sports", "sports", Shape::List),
    ("Days for each sport", "days", Shape::Days),
    ("Day of the long session", "long_day", Shape::Word),
    ("Gym sessions a week", "gym_sessions", Shape::Number),
    ("Regular sessions", "recurring", Shape::Lines),
    ("Experience", "experience", Shape::Word),
    ("Sports to avoid", "avoid", Shape::List),
    ("Equipment", "equipment", Shape::List),
    ("Pool length", "pool_length", Shape::Text),
    ("Load weeks before an easy one", "load_weeks", Shape::Number),
    ("Push", "push", Shape::Word),
    ("Detail", "detail", Shape::Word),
    ("Tone", "tone", Shape::Word),
];

/// Whether an issue's text came from the form.
pub(crate) fn is_form(text: &str) -> bool {
    text.lines().find(|line| !line.trim().is_empty()).and_then(field).is_some()
}

/// Stores the answers, all or none, and tells what has changed and how each goal was read.
pub(crate) async fn apply(job: &Job, text: &str) -> Result<(Vec<String>, Vec<String>), Failure> {
    let (store, edits) = (job.store()?, edits(text)?);
    crate::state::owner::check_store(job, store.as_ref()).await?;
    // Settings that are broken are just what the form may be mending.
    let snapshot = Snapshot::read(job, store.as_ref()).await.ok().flatten();
    let (nobody, inputs) = (Athlete::default(), snapshot.as_ref().map(Snapshot::inputs));
    let (athlete, today) =
        inputs.map_or((&nobody, job.now.date_naive()), |it| (it.athlete, it.today));
    let has_goals = edits.iter().any(|edit| edit.key == "goals");
    let readings = |settings: &Settings| {
        let goals = settings.coach.goals.iter().filter(|_| has_goals).map(|goal| {
            let text = quoted(Some(&goal.text));
            match goals::reading(&goal.description, athlete, today) {
                Ok(reading) => Ok(format!("{text} is read as: {reading}.")),
                Err(question) => {
                    Err(Failure::settings(format!("The goal {text} has no clear date"), question))
                }
            }
        });
        goals.collect::<Result<Vec<String>, _>>()
    };
    let applied = settings_edit::apply((job, store.as_ref()), &edits, true, readings).await;
    let (made, readings) =
        applied.map_err(|it| if it.is_configuration() { refused(it) } else { it })?;
    let line = |Made { edit, undo }: &Made| {
        let [after, before] = [edit, undo].map(|it| it.value.as_deref().unwrap_or("the default"));
        format!("{}: {after} (was {before})", edit.key)
    };
    Ok((made.iter().map(line).collect(), readings))
}

fn refused(failure: Failure) -> Failure {
    // The advice on a line's quotes is for those who edit the file.
    let remedy = if failure.remedy.starts_with("Correct that line") { "" } else { &failure.remedy };
    let remedy = format!("{remedy} Nothing was changed: edit this issue, and it is tried again.");
    Failure { remedy: remedy.trim_start().to_owned(), ..failure }
}

fn field(line: &str) -> Option<(&'static str, &'static str, Shape)> {
    let heading = line.trim().strip_prefix("### ")?.trim();
    FIELDS.into_iter().find(|(label, ..)| label.eq_ignore_ascii_case(heading))
}

fn edits(text: &str) -> Result<Vec<Edit>, Failure> {
    let (mut lines, mut edits) = (text.lines().peekable(), Vec::new());
    while let Some(line) = lines.next() {
        let Some((label, key, shape)) = field(line) else { continue };
        let below = std::iter::from_fn(|| lines.next_if(|line| field(line).is_none()));
        let answer = below.collect::<Vec<_>>().join("\n");
        let unreadable = |example: &str| {
            let cause = format!("\"{label}\" cannot be {:.40}", answer.trim());
            refused(Failure::settings(cause, format!("Write it as {example}.")))
        };
        match (answer.trim(), shape) {
            // What GitHub writes for an empty field, and for an untouched list of choices.
            ("" | "_No response_", _) | ("None", Shape::Word) => {}
            (answer, _) if answer.eq_ignore_ascii_case("default") => {
                edits.push(Edit::new(key, None))
            }
            (answer, _) => {
                edits.push(Edit::new(key, Some(value(answer, shape).map_err(unreadable)?)))
            }
        }
    }
    Ok(edits)
}

/// Fails with an example of what it takes.
fn value(answer: &str, shape: Shape) -> Result<Value, &'static str> {
    let lower = answer.to_lowercase();
    let list = |text: &str, breaks: &[char]| {
        let items = text.split(breaks).map(str::trim).filter(|item| !item.is_empty());
        Value::Array(items.filter(|_| lower != "none").collect::<Array>())
    };
    Ok(match shape {
        Shape::Text | Shape::Word => lower.as_str().into(),
        Shape::Lines => list(answer, &['\n']),
        Shape::List => list(&lower, &['\n', ',', ';']),
        Shape::Number => {
            let number = lower.trim_end_matches(char::is_alphabetic).trim().replace(',', ".");
            let whole = number.parse::<i64>().map(Value::from);
            whole.or_else(|_| number.parse::<f64>().map(Value::from)).map_err(|_| "a number")?
        }
        Shape::Days => {
            let line = |line: &str| {
                let (sport, days) = line.split_once([' ', ':', '=']).ok_or("swim: tue, thu")?;
                Ok((sport.to_owned(), list(days.trim_start_matches([' ', ':', '=']), &[',', ' '])))
            };
            let lines = lower
                .split(['\n', ';'])
                .map(str::trim)
                .filter(|it| !it.is_empty() && lower != "none");
            lines.map(line).collect::<Result<InlineTable, &str>>()?.into()
        }
        Shape::Minutes => {
            const EXAMPLE: &str = "mon 0, tue 75";
            let words = lower.split(|each: char| each.is_whitespace() || ",;=:".contains(each));
            let is_part = |word: &&str| !["", "min", "minutes"].contains(word);
            let words: Vec<&str> = words.filter(is_part).collect();
            let day = |pair: &[&str]| match pair {
                [day, "off"] => Ok(((*day).to_owned(), 0)),
                [day, most] => Ok(((*day).to_owned(), most.parse::<i64>().map_err(|_| EXAMPLE)?)),
                _ => Err(EXAMPLE),
            };
            words.chunks(2).map(day).collect::<Result<InlineTable, _>>()?.into()
        }
    })
}

pub(super) fn reply((changes, readings): (Vec<String>, Vec<String>)) -> Reply {
    let heading = match changes.is_empty() {
        true => "**Your settings say that already.** Nothing was changed.",
        false => "**Saved** under `[coach]` in `feedzone.toml`:",
    };
    Reply::Done { heading, lines: [changes, readings].concat() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_form_has_each_field_under_its_label() {
        let form = include_str!("../../../../infra/github/ISSUE_TEMPLATE/coach.yml");
        let labels = form.lines().filter_map(|line| line.trim().strip_prefix("label: "));
        assert_eq!(labels.collect::<Vec<_>>(), super::FIELDS.map(|(label, ..)| label));
    }
}
