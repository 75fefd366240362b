//! `doctor`'s checks of the services that the athlete signs in to.

use feedzone_model::Timezone;
use feedzone_services::wearables::ALL;

use super::doctor::{Check, Status};
use crate::settings::Service;
use crate::sharing::drive;
use crate::sources::{accounts, calendars, wearables};
use crate::state::contents::StoreContents;
use crate::{Failure, Job};

fn ok(subject: &'static str, finding: String) -> Check {
    Check { subject, status: Status::Ok, finding, remedy: None }
}

fn note(subject: &'static str, finding: &str, remedy: String) -> Check {
    Check { subject, status: Status::Note, finding: finding.to_owned(), remedy: Some(remedy) }
}

fn problem(subject: &'static str, Failure { cause, remedy, .. }: Failure) -> Check {
    Check { subject, status: Status::Problem, finding: cause, remedy: Some(remedy) }
}

/// A service that the athlete has not begun to set up gets no line and no request.
pub(super) async fn examine(job: &Job, stored: &StoreContents) -> Result<Vec<Check>, Failure> {
    let (store, accounts, mut checks) = (job.store()?, &stored.accounts, Vec::new());
    let place = (job, store.as_ref());
    let timezone =
        job.sources.settings(&stored.settings).ok().and_then(|settings| settings.timezone);
    let timezone = timezone.or_else(|| Timezone::named(stored.state.timezone.as_deref()?));
    let timezone = timezone.unwrap_or(Timezone::UTC);
    for service in Service::ALL {
        let subject = service.name();
        match accounts::check(place, accounts, service, &timezone).await {
            Err(failure) => checks.push(problem(subject, failure)),
            Ok(None) if job.sources.has_app(service) => {
                checks.push(note(subject, "It is not connected", service.how_to_connect()));
            }
            Ok(None) => {}
            Ok(Some(finding)) => {
                checks.push(ok(subject, finding));
                checks.extend((service == Service::Garmin).then(|| garmin_expiry(job, stored)));
            }
        }
    }
    for &wearable in ALL.iter().filter(|it| !wearables::is_garmin(**it)) {
        match accounts::check_wearable(job, accounts, wearable, &timezone).await {
            Ok(finding) => checks.extend(finding.map(|finding| ok(wearable.name(), finding))),
            Err(failure) => checks.push(problem(wearable.name(), failure)),
        }
    }
    if let Some(service) = calendars::chosen(job, &stored.settings, accounts) {
        checks.push(
            match calendars::outside(place, accounts, service, (&Default::default(), &timezone)) {
                Ok(_) => ok(
                    "Calendar",
                    format!("The plan is kept at {service}, from where it reaches no watch"),
                ),
                Err(failure) => problem("Calendar", failure),
            },
        );
    }
    if let Some(brief) = drive::wanted(stored) {
        checks.push(match drive::holds(place, accounts, brief).await {
            Ok(true) => ok("Drive", "It holds the newest brief".to_owned()),
            Ok(false) => note(
                "Drive",
                "It does not hold the newest brief",
                "The next sync writes it.".to_owned(),
            ),
            Err(failure) => problem("Drive", failure),
        });
    }
    Ok(checks)
}

fn garmin_expiry(job: &Job, stored: &StoreContents) -> Check {
    match accounts::garmin_expiry(job, &stored.accounts) {
        Some(day) => ok("Garmin", format!("The key expires on {day}")),
        None => note(
            "Garmin",
            "The day on which the key expires is not known, so there will be no reminder",
            "Run `feedzone connect garmin --expires YYYY-MM-DD`.".to_owned(),
        ),
    }
}
