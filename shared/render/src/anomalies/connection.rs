//! Findings about the chain from the athlete's devices to the files, and back to the watch.

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_analysis::{Inputs, Source};
use feedzone_model::format::utc_moment;
use feedzone_model::{DateExt, Wellness, Window};

use super::{Finding, Level, Verdict, day, is_fresh};
use crate::summary::source_name;
use crate::text::inline_code;

/// A shorter failure is left to the next runs.
const PATIENCE: TimeDelta = TimeDelta::hours(6);
/// Today's reading may still be on its way, so these are whole nights before it.
const MISSED_NIGHTS: i64 = 3;
/// After this long, the athlete has stopped measuring.
const FORGOTTEN_DAYS: i64 = 28;
const SECRETS: &str = "in this repository's Settings, under Secrets and variables, Actions";
const SERVICE_ADVICE: &str = "Check that the service opens in a browser. Every run tries again, so there is nothing to \
                              restart. The log of the newest run, under Actions, has the exact error.";

pub(super) fn failing_sources(inputs: &Inputs) -> Verdict {
    let lasting = inputs.stale.iter().filter(|stale| inputs.now - stale.failing_since >= PATIENCE);
    let seen: Vec<String> = lasting
        .map(|stale| {
            format!(
                "Your {} could not be read since {}.",
                source_name(stale.source),
                utc_moment(stale.failing_since)
            )
        })
        .collect();
    if seen.is_empty() {
        return Verdict::clear_if(inputs.stale.is_empty());
    }
    let usual =
        "Every run reads these. Meanwhile the files hold the last good values, marked stale.";
    Verdict::Firing(Finding::new(
        Level::Warning,
        "Some of your data cannot be read",
        &seen,
        usual,
        SERVICE_ADVICE,
    ))
}

/// No sync has worked since `last_sync`.
pub fn outage(last_sync: DateTime<Utc>) -> Finding {
    let seen = [format!("No sync has worked since {}.", utc_moment(last_sync))];
    let usual = "The files are renewed at least every few hours, and count as stale after 24.";
    Finding::new(Level::Alarm, "Intervals.icu cannot be read", &seen, usual, SERVICE_ADVICE)
}

/// A reading that came on at least half of 14 days, and then not for three.
pub(super) fn silent_device(inputs: &Inputs) -> Verdict {
    if !is_fresh(inputs, Source::Wellness) {
        return Verdict::Unknown;
    }
    let silence = |name: &str, has: fn(&Wellness) -> bool| {
        let last = inputs
            .athlete
            .wellness_in(inputs.last(FORGOTTEN_DAYS))
            .iter()
            .rfind(|day| has(day))?
            .date;
        let count = inputs
            .athlete
            .wellness_in(Window::ending(last, 14))
            .iter()
            .filter(|day| has(day))
            .count();
        (inputs.today.days_since(last) > MISSED_NIGHTS && count >= 7).then(|| {
            format!(
                "{name} last arrived on {}. Until then it came on {count} of 14 days.",
                day(last)
            )
        })
    };
    let silent = [
        silence("HRV", |day| day.hrv.or(day.hrv_sdnn).is_some()),
        silence("Resting heart rate", |day| day.valid_resting_hr().is_some()),
        silence("Sleep", |day| day.sleep_secs.is_some_and(|seconds| seconds > 0.0)),
    ];
    let seen: Vec<String> = silent.into_iter().flatten().collect();
    if seen.is_empty() {
        return Verdict::Clear;
    }
    Verdict::Firing(Finding::new(
        Level::Warning,
        "Your watch or ring has stopped sending",
        &seen,
        "A reading most mornings. Without it, readiness cannot tell how you have recovered.",
        "Open the device's app so that it uploads, then check its connection: in Intervals.icu's settings if you use it, else with \
         `feedzone doctor`. If you stopped wearing it on purpose, close this issue.",
    ))
}

pub(super) fn undelivered_workouts(inputs: &Inputs) -> Verdict {
    const MOST_LISTED: usize = 20;
    let coming = inputs.athlete.events_in(Window::new(inputs.today, inputs.today.plus(14)));
    let failed =
        coming.iter().filter(|event| !event.push_errors.is_empty() && !inputs.is_done(event));
    let seen: Vec<String> = failed
        .take(MOST_LISTED)
        .map(|event| {
            let name = inline_code(event.name.as_deref().unwrap_or("Unnamed"));
            format!("{}, {name}: {}", day(event.date()), inline_code(&event.push_errors.join("; ")))
        })
        .collect();
    if seen.is_empty() {
        return Verdict::clear_if(is_fresh(inputs, Source::Events));
    }
    Verdict::Firing(Finding::new(
        Level::Warning,
        "Workouts did not reach your watch",
        &seen,
        "Intervals.icu sends about a week of planned workouts to your device, and reports these as failed.",
        "In Intervals.icu's settings, reconnect the device's service and allow it to upload planned workouts. Check \
         that the sport has the threshold that the workout's targets need.",
    ))
}

pub fn refused_key(last_sync: Option<DateTime<Utc>>) -> Finding {
    let usual = last_sync.map_or("No sync has worked yet.".into(), |time| {
        format!("The files were last renewed on {}.", utc_moment(time))
    });
    let advice = format!(
        "Copy the API key from Intervals.icu (Settings, Developer Settings) into the secret `INTERVALS_KEY`, {SECRETS}. \
         If you have a secret `ATHLETE_ID`, check that too, or delete it."
    );
    let seen = ["Intervals.icu refused the API key, so nothing is synced.".to_owned()];
    Finding::new(Level::Alarm, "Intervals.icu refuses your API key", &seen, &usual, &advice)
}

pub fn refused_gist_token() -> Finding {
    Finding::new(
        Level::Alarm,
        "GitHub refuses the token for your chat's address",
        &["GitHub refused `FEEDZONE_GIST_TOKEN`, so your chat's address is not updated."
            .to_owned()],
        "The token must be current, belong to the gist's owner, and be allowed to write gists.",
        &renew("FEEDZONE_GIST_TOKEN"),
    )
}

/// A club's athlete is no longer listed, and the secret `token` could not delete their gist.
pub fn former_members_gist(token: &str) -> Finding {
    Finding::new(
        Level::Alarm,
        "A former member's gist can still be read",
        &["This athlete is no longer in `feedzone.toml`, but their gist still exists.".to_owned()],
        "Anyone with its address can read their training, and only its owner's token can delete it.",
        &format!(
            "Have them delete \"feedzone training data\" among their gists on GitHub, or set `{token}` again and sync."
        ),
    )
}

/// The gist was replaced, and this is the address of the brief in the new one.
pub fn new_address(brief_url: &str) -> Finding {
    Finding::new(
        Level::Warning,
        "Your chat has a new address",
        &["Less is shared than before, after an update or a change in `feedzone.toml`, or the gist was deleted.".to_owned()],
        "A gist keeps every earlier revision, so sharing less takes a new one. The old addresses no longer work.",
        &format!(
            "Give your chat this address, then close this issue:\n\n{brief_url}\n\nIf a calendar subscribes to \
             `plan.ics`, give it the new address too, from the front page or `feedzone share`."
        ),
    )
}

/// The token in the secret `name` ends on `last_day`.
pub fn expiring_token(name: &str, last_day: NaiveDate) -> Finding {
    let seen = [format!("The token in `{name}` expires on {}.", day(last_day))];
    let usual = "GitHub ends a token on the day that was chosen when it was made.";
    Finding::new(Level::Warning, format!("{name} expires soon"), &seen, usual, &renew(name))
}

fn renew(name: &str) -> String {
    format!(
        "On GitHub, under your own Settings, Developer settings, Personal access tokens, regenerate the token. Paste \
         it into the secret `{name}`, {SECRETS}, or wherever else feedzone runs. Your addresses stay the same."
    )
}
