//! `feedzone coach`.

use std::process::ExitCode;

use feedzone_jobs::coach::{self, Answer, Calendar, Mode, Wish};
use feedzone_jobs::settings::Flags;
use feedzone_jobs::write::Origin;
use feedzone_model::Operation;
use feedzone_render::changes::{OpenWrite, section, title};
use serde_json::{Value, json};

use crate::arguments::coach::Coach;
use crate::terminal;

const PREVIEW_NOTE: &str = "This is a preview. Add --confirm to make it so.";

pub(super) async fn run(arguments: Coach, flags: Flags) -> super::Outcome {
    let Coach { command, store, confirm, json } = arguments;
    let mode = if confirm { Mode::Confirm(Origin::default()) } else { Mode::Preview };
    let flags = store.over(flags);
    let command = match Wish::from(command) {
        Wish::Chat(question) => return super::chat::run(question, flags, json).await,
        Wish::Command(command) => command,
    };
    let answer = coach::run(&super::job(flags).await?, &command, &mode).await?;
    if json {
        super::print_json(&object(&answer, confirm))?;
    } else {
        terminal::print_lines(&lines(&answer));
        if answer.needs_approval {
            terminal::note(PREVIEW_NOTE);
        }
    }
    Ok(ExitCode::from(code(&answer)))
}

pub(super) fn code(answer: &Answer) -> u8 {
    match &answer.calendar {
        Calendar::Written(report) => super::calendar::code_of(report),
        Calendar::Unchanged | Calendar::Previewed(_) => 0,
    }
}

/// The coach's words, then what they mean for the calendar.
pub(super) fn lines(answer: &Answer) -> Vec<String> {
    let calendar = match &answer.calendar {
        Calendar::Unchanged => Vec::new(),
        Calendar::Previewed(plan) => {
            let removed = plan.operations.iter().filter_map(|operation| match operation {
                Operation::Delete { before } => Some(title(&before.fields)),
                _ => None,
            });
            let removed = section("It takes off the calendar", &removed.collect::<Vec<_>>());
            let preview = &plan.preview;
            [
                removed,
                section("Clashes", &preview.clashes),
                section("Warnings", &preview.warnings),
                section("Cannot be undone", &preview.lasting),
                preview.open_write.as_ref().map(OpenWrite::lines).unwrap_or_default(),
            ]
            .concat()
        }
        Calendar::Written(report) => [vec![String::new()], report.lines()].concat(),
    };
    [answer.lines.clone(), calendar].concat()
}

fn object(answer: &Answer, confirmed: bool) -> Value {
    let mut object = json!({"success": code(answer) == 0, "mode": if confirmed { "confirmed" } else { "preview" }});
    let calendar = match &answer.calendar {
        Calendar::Unchanged => json!({}),
        Calendar::Previewed(plan) => json!({"preview": plan.lines}),
        Calendar::Written(report) => {
            json!({"outcome": report.outcome, "error": report.error, "receipt": report.receipt, "report": report.lines()})
        }
    };
    for part in [&answer.result, &json!({"text": answer.lines}), &calendar] {
        for (key, value) in
            part.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
        {
            object[key] = value.clone();
        }
    }
    object
}
