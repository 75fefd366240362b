//! The commands that every way in reads alike, such as `feedzone coach`.

use std::process::ExitCode;

use feedzone_jobs::coach;
use feedzone_jobs::command::{self, Answer, Calendar, Caller, Command, Reply, Way};
use feedzone_jobs::settings::Flags;
use serde_json::{Value, json};

use crate::arguments::common::{Common, CommonFlags};
use crate::terminal;

const PREVIEW_NOTE: &str = "This is a preview. Add --confirm to make it so.";

pub(super) async fn run(arguments: Common, flags: Flags) -> super::Outcome {
    let Common { command, flags: CommonFlags { store, confirm, json } } = arguments;
    let flags = store.over(flags);
    if let Command::Coach(coach::Request::Chat(question)) = command {
        return super::chat::run(question, flags, json).await;
    }
    let caller = Caller::new(Way::Terminal, confirm);
    let reply = command::run(&super::job(flags).await?, command, &caller).await?;
    match &reply {
        Reply::Coached(answer) if json => {
            super::print_json(&object(answer, reply.exit_code() == 0, confirm))?
        }
        _ if json => super::print_json(&reply.json())?,
        _ => {
            terminal::print_lines(&reply.lines());
            if reply.needs_confirmation() {
                terminal::note(PREVIEW_NOTE);
            }
        }
    }
    Ok(ExitCode::from(reply.exit_code()))
}

fn object(answer: &Answer, success: bool, confirmed: bool) -> Value {
    let mut object =
        json!({"success": success, "mode": if confirmed { "confirmed" } else { "preview" }});
    let calendar = match &answer.calendar {
        Calendar::Unchanged => json!({}),
        Calendar::Previewed { plan, .. } => json!({"preview": plan.lines}),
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
