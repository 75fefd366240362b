//! Connecting from a phone: the commands `connect SERVICE` and `disconnect SERVICE`.
//!
//! GitHub keeps a run's inputs, so no key is taken as one. The code in a pasted address works once,
//! and only with the app's secret.

use feedzone_jobs::Failure;
use feedzone_jobs::settings::Flags;
use feedzone_jobs::setup::connect::Step;
use serde_json::Value;

use super::inputs::Inputs;
use super::job_summary;
use crate::arguments::data::{self, SignIn};
use crate::commands::{Outcome, connect, job};

/// `None` if the inputs ask for something else.
pub(super) fn sign_in(
    inputs: &Inputs,
    repository: Option<&Value>,
) -> Option<Result<SignIn, Failure>> {
    let command = inputs.command()?;
    let (verb, service) = command.split_once(' ').unwrap_or((&command, ""));
    let off = verb == "disconnect";
    if !off && verb != "connect" {
        return None;
    }
    // Whoever read a device code in the log could sign in with their own account.
    if repository.is_some_and(|repository| repository["private"] == false) {
        return Some(Err(Failure::settings(
            "Anyone can read this repository's runs, so nothing was connected",
            "Make the repository private (Settings, General, Change visibility).",
        )));
    }
    let read = || {
        let service = service.trim().parse().map_err(|problem| {
            Failure::settings(
                format!("`{verb}` needs a service, and {problem}"),
                format!("Write it as `{verb} whoop`."),
            )
        })?;
        let expires = inputs.text("date").map(|text| data::date(&text)).transpose();
        let expires = expires.map_err(|how| {
            Failure::settings(
                "The key's last day, in `details`, is not a date",
                format!("Please {how}."),
            )
        })?;
        Ok(SignIn { service, redirect: inputs.text("redirect"), expires, off })
    };
    Some(read())
}

pub(super) async fn run(sign_in: SignIn, flags: Flags) -> Outcome {
    let again =
        format!("run this workflow again with the command `connect {}`", sign_in.service.word());
    let with_address =
        format!("{again} and that address as `details` (in an older workflow, `redirect`).");
    let mut step = connect::act(&job(flags).await?, sign_in, false).await?;
    if let Step::Open { page } = &mut step {
        *page = ["client_id=", "redirect_uri="].into_iter().fold(page.clone(), respelled);
        job_summary::link("Open the sign-in page", page);
    }
    Ok(super::told(&connect::lines(&step, (&with_address, &again)), 0))
}

/// The same address, with the first letter of one value escaped. The app's id and return address
/// are part of every sign-in page, but they come as secrets, whose text GitHub turns into stars.
fn respelled(page: String, name: &str) -> String {
    match page.split_once(name).map(|(before, value)| (before, value.as_bytes().first(), value)) {
        Some((before, Some(first), value)) if first.is_ascii_alphanumeric() => {
            format!("{before}{name}%{first:02X}{}", &value[1..])
        }
        _ => page,
    }
}
