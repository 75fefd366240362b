//! How each connection stands: for issues, and for `doctor`.

use chrono::NaiveDate;
use feedzone_http::Secret;
use feedzone_model::{DateExt, Timezone, Window};
use feedzone_render::anomalies::{self, Kind};
use feedzone_render::text::counted;
use feedzone_services::google::BUSY_TIMES;
use feedzone_services::wearables::{Garmin, Readings, Wearable};
use feedzone_store::Store;

use crate::settings::Service;
use crate::sources::calendars::{self, Calendar, CalendarError};
use crate::sources::wearables::{self, Whoop, whoop_today};
use crate::state::accounts::Accounts;
use crate::state::episodes::Concern;
use crate::{Failure, Job};

const DAYS_OF_NOTICE: i64 = 14;
const DAYS_LOOKED_AT: i64 = 7;

/// `GARMIN_KEY`, or else the key that `connect` kept. A public store has neither.
pub(crate) fn garmin_key(job: &Job, accounts: &Accounts) -> Result<Option<Secret>, Failure> {
    match job.sources.garmin_key(None)? {
        _ if accounts.public => Ok(None),
        Some(key) => Ok(Some(key)),
        None => kept_garmin_key(job, accounts),
    }
}

fn kept_garmin_key(job: &Job, accounts: &Accounts) -> Result<Option<Secret>, Failure> {
    let open = |sealed| job.sources.sealing_key()?.open::<String>(Service::Garmin, &sealed);
    Ok(accounts.entry(Service::Garmin).grant.map(open).transpose()?.map(Secret::new))
}

/// The day that was given with the kept key, unless another key has taken its place.
pub(crate) fn garmin_expiry(job: &Job, accounts: &Accounts) -> Option<NaiveDate> {
    let (kept, used) = (kept_garmin_key(job, accounts).ok()??, garmin_key(job, accounts).ok()??);
    accounts.entry(Service::Garmin).expires_on.filter(|_| kept.expose() == used.expose())
}

/// The sign-ins that have ended, and Garmin's key if it has or soon will.
pub(crate) fn concerns(job: &Job, accounts: &Accounts) -> Vec<Concern> {
    let ended = |(service, kind): (Service, Kind)| {
        let account = accounts.connected(service).filter(|account| account.lost_at.is_some())?;
        let finding = anomalies::ended_sign_in(service.name(), &service.how_to_connect());
        Some(Concern { kind, episode: account.sign_in.clone(), finding })
    };
    let sign_in = accounts.entry(Service::Garmin).sign_in;
    let garmin = if job.connections.tokens.was_refused(Service::Garmin) {
        Some((format!("refused-{sign_in}"), anomalies::refused_garmin_key()))
    } else {
        (garmin_expiry(job, accounts)
            .filter(|day| day.days_since(job.now.date_naive()) <= DAYS_OF_NOTICE))
        .map(|day| (day.to_string(), anomalies::expiring_garmin_key(day)))
    };
    [
        (Service::Whoop, Kind::Whoop),
        (Service::Google, Kind::Google),
        (Service::Outlook, Kind::Outlook),
    ]
    .into_iter()
    .filter_map(ended)
    .chain(garmin.map(|(episode, finding)| Concern { kind: Kind::Garmin, episode, finding }))
    .collect()
}

/// Asks the service, and tells what came in words that hold no health value. `None` if it is not
/// connected.
pub(crate) async fn check(
    (job, store): (&Job, &dyn Store),
    accounts: &Accounts,
    service: Service,
    timezone: &Timezone,
) -> Result<Option<String>, Failure> {
    let today = timezone.date(job.now);
    if service == Service::Garmin {
        return check_wearable(job, accounts, &Garmin, timezone).await;
    }
    let Some(account) = accounts.connected(service) else { return Ok(None) };
    job.sources.app(service, job.connections.downloads())?;
    let mut parts = vec!["The sign-in works".to_owned()];
    if service == Service::Whoop {
        let is_scored = matches!(whoop_today(job, store, today, timezone).await?, Whoop::Scored(_));
        parts.push(format!("today's recovery is {}scored", if is_scored { "" } else { "not " }));
        return Ok(Some(parts.join("; ")));
    }
    let week = Window::new(today, today.plus(DAYS_LOOKED_AT - 1));
    if account.calendar.is_some() {
        let calendar =
            calendars::outside((job, store), accounts, service, (&Default::default(), timezone))?;
        let entries = calendar.entries(week, None).await.map_err(CalendarError::unread)?;
        parts.push(format!(
            "{} in the next {DAYS_LOOKED_AT} days",
            counted(entries.len(), "entry", "entries")
        ));
    }
    if service != Service::Google || account.allows(BUSY_TIMES) {
        let external = calendars::external_calendar((job, store), accounts, service, timezone)?;
        external.busy(week).await.map_err(|error| service.failure(error))?;
        parts.push("busy times can be read".to_owned());
    }
    Ok(Some(parts.join("; ")))
}

/// As [`check`], for a wearable.
pub(crate) async fn check_wearable(
    job: &Job,
    accounts: &Accounts,
    wearable: &dyn Wearable,
    timezone: &Timezone,
) -> Result<Option<String>, Failure> {
    let window = Window::ending(timezone.date(job.now), DAYS_LOOKED_AT);
    let read = wearables::fetch(job, accounts, wearable, window).await.transpose()?;
    Ok(read.map(|Readings { days, .. }| {
        format!("The key works: readings on {} of the last {DAYS_LOOKED_AT} days", days.len())
    }))
}
