//! Conversations that the athlete starts from the chat's menu.

use rmcp::model::{GetPromptResult, Prompt, PromptMessage, Role};

/// Name, title, description and text.
const PROMPTS: [(&str, &str, &str, &str); 4] = [
    (
        "today",
        "What should I do today?",
        "Today's verdict and workout",
        "Call feedzone's tool `today`. Tell me whether I should train today, and what, with the \
         reason and any warning. Show the workout with the tool `chart`, named today. If the data is \
         stale, say so first. Use no number that you have not read.",
    ),
    (
        "week",
        "Plan my week",
        "Last week in review, and a plan for the next",
        "Call feedzone's tools `today`, `report` named week, and `coach` with the command week. Tell \
         me in a few lines how last week went and what the coach plans. Ask what does not fit my \
         week. Then give me a link to approve: from `link_to_changes` with the words \"plan my week\" \
         if I take the coach's plan, or with a request for the changes that we agree on.",
    ),
    (
        "race_day",
        "Get me ready for race day",
        "Predicted time, pacing and fuel for the next race",
        "Call feedzone's tools `today`, `race_sheet` and `season`. Tell me whether I am on track for \
         my next race, my predicted time with its range, how to pace it, and what to eat and drink. \
         End with a list short enough to read at the start. Use no number that you have not read.",
    ),
    (
        "interview",
        "Get to know me",
        "A first conversation about goal, time, days and injuries, which ends in a dossier",
        include_str!("../../../../infra/chat/interview.txt"),
    ),
];

pub(super) fn list() -> Vec<Prompt> {
    let listed = PROMPTS
        .map(|(name, title, about, _)| Prompt::new(name, Some(about), None).with_title(title));
    listed.into()
}

pub(super) fn named(wanted: &str) -> Option<GetPromptResult> {
    let (.., text) = PROMPTS.into_iter().find(|(name, ..)| *name == wanted)?;
    Some(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]))
}
