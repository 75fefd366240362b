//! `doctor`'s checks of the model and the messengers. They read the settings and send nothing.

use feedzone_coaching::preferences::Loop;

use super::doctor::{Check, Status};
use crate::state::contents::StoreContents;
use crate::{Failure, Job};

pub(super) fn examine(job: &Job, stored: &StoreContents) -> Vec<Check> {
    let (models, sources) = (&stored.settings.model, &job.sources);
    let mut names: Vec<_> = [models.routine(), models.planning()].into_iter().flatten().collect();
    names.dedup();
    let given = if models.dossier {
        "your brief, plans, goals and dossier"
    } else {
        "your brief, plans and goals"
    };
    let models = names.into_iter().map(|name| {
        check(
            "Model",
            sources.model(name).map(|it| {
                format!(
                    "{} is set, and gets {given}. To try its key, ask `coach chat` something",
                    it.name
                )
            }),
        )
    });
    let messengers = (sources.messengers().into_iter())
        .map(|each| check("Messages", each.map(|it| format!("{} is set", it.name()))));
    let is_off = sources.settings(&stored.settings).is_ok_and(|it| it.coach.runs == Loop::Off);
    let notes = [
        (
            sources.has_a_bot_without_a_chat(),
            "TELEGRAM_CHAT_ID is not set, so Telegram gets nothing",
            "docs/guides/coach.md shows where to find it.",
        ),
        (
            is_off && !sources.messengers().is_empty(),
            "The coach's loop is off, so there is nothing to send",
            "Set loop = \"daily\" under [coach] in feedzone.toml.",
        ),
    ];
    let notes =
        notes.into_iter().filter(|(applies, ..)| *applies).map(|(_, finding, remedy)| Check {
            subject: "Messages",
            status: Status::Note,
            finding: finding.to_owned(),
            remedy: Some(remedy.to_owned()),
        });
    models.chain(messengers).chain(notes).collect()
}

fn check(subject: &'static str, outcome: Result<String, Failure>) -> Check {
    match outcome {
        Ok(finding) => Check { subject, status: Status::Ok, finding, remedy: None },
        Err(Failure { cause, remedy, .. }) => {
            Check { subject, status: Status::Problem, finding: cause, remedy: Some(remedy) }
        }
    }
}
