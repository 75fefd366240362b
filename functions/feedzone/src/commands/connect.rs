//! `feedzone connect`.

use std::process::ExitCode;

use feedzone_jobs::settings::{Flags, Service};
use feedzone_jobs::setup::connect::{Connector, Step};
use feedzone_jobs::{Failure, Job};

use crate::arguments::data::{Connect, SignIn};
use crate::terminal;

pub(super) async fn run(arguments: Connect, flags: Flags) -> super::Outcome {
    let job = super::setup::job_after_init(arguments.store.over(flags)).await?;
    let word = arguments.sign_in.service.word();
    let again = (format!("run: feedzone connect {word} --redirect 'ADDRESS'"), "run this again");
    let step = act(&job, arguments.sign_in, terminal::is_attended()).await?;
    terminal::print_lines(&lines(&step, (&again.0, again.1)));
    Ok(ExitCode::SUCCESS)
}

/// Where somebody is `attending`, it asks and waits until the sign-in is done.
pub(super) async fn act(job: &Job, sign_in: SignIn, attending: bool) -> Result<Step, Failure> {
    let SignIn { service, redirect, expires, off } = sign_in;
    let by_address = matches!(service, Service::Whoop | Service::Google);
    if (redirect.is_some() && !by_address) || (expires.is_some() && service != Service::Garmin) {
        return Err(Failure::settings(
            format!("{service} is not connected that way"),
            "Only WHOOP and Google take an address, and only Garmin a day of expiry.",
        ));
    }
    let mut connector = Connector::open(job, service).await?;
    if off {
        return connector.disconnect().await;
    }
    if service == Service::Garmin {
        let question = "Your Garmin Personal API key (Enter for the one in GARMIN_KEY)";
        let typed = attending.then(|| terminal::ask_hidden(question)).flatten();
        return connector.garmin(typed.as_deref(), expires).await;
    }
    if let Some(address) = redirect {
        return connector.finish(&address).await;
    }
    let step = connector.begin().await?;
    if !attending || matches!(step, Step::Done(_)) {
        return Ok(step);
    }
    terminal::print_lines(&lines(&step, ("paste it here.", "come back here")));
    match step {
        Step::Type { .. } => connector.wait().await,
        _ => connector.finish(&terminal::ask_hidden("The address").unwrap_or_default()).await,
    }
}

/// The two texts say how to go on with an address, and after typing a code.
pub(super) fn lines(step: &Step, (with_address, after_code): (&str, &str)) -> Vec<String> {
    match step {
        Step::Open { page } => vec![
            "1. Open this page, and allow access:".to_owned(),
            page.clone(),
            "2. The page after it will not load. That is as it should be.".to_owned(),
            format!("3. Copy that page's whole address, and {with_address}"),
        ],
        Step::Type { page, code, minutes_left } => vec![
            format!("1. Open {page}"),
            format!("2. Type the code {code} there, and allow access."),
            format!("3. Then {after_code}, within {minutes_left} minutes from now."),
        ],
        Step::Done(lines) => lines.clone(),
    }
}
