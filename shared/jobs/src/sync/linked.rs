//! What the connected services add: Garmin's readings, another calendar's plan, and busy times.
//!
//! They are held apart from the athlete's records and laid over them in each run, so that
//! disconnecting a service leaves nothing of it. None of them can fail a sync.

use chrono::NaiveDate;
use feedzone_analysis::Source;
use feedzone_model::{Athlete, Busy, DateExt, Event, Profile, Timezone, Window};
use feedzone_services::google::BUSY_TIMES;
use serde::{Deserialize, Serialize};

use super::Run;
use super::lists::Reach;
use super::staleness::Staleness;
use super::stored::Stored;
use crate::accounts::Service;
use crate::wearables::Readings;
use crate::{Failure, calendars};

const RECENT_GARMIN_DAYS: i64 = 7;
const GARMIN_DAYS: i64 = 365;
const BUSY_DAYS: i64 = 28;

/// The last good values. A part is `None` while its service is not in use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Linked {
    garmin: Option<Readings>,
    plan: Option<Vec<Event>>,
    busy: Option<Vec<Busy>>,
    /// What was in use when everything was last fetched as far back as it is kept, and on which day.
    whole: Option<(Uses, NaiveDate)>,
}

/// Whether Garmin is, and which calendar.
type Uses = (bool, Option<String>);

/// The answers of one run. A service that is not in use was not asked.
pub(super) struct News {
    garmin: Option<Result<Readings, Failure>>,
    plan: Option<Result<Vec<Event>, Failure>>,
    busy: Option<Result<Vec<Busy>, Failure>>,
    uses: Uses,
    today: NaiveDate,
    whole: bool,
}

fn garmin_window(today: NaiveDate, whole: bool) -> Window {
    Window::ending(today, if whole { GARMIN_DAYS } else { RECENT_GARMIN_DAYS })
}

fn plan_window(today: NaiveDate, whole: bool) -> Window {
    if whole { Reach::full(today).events } else { Reach::recent(today, 1).events }
}

impl News {
    /// As far back as anything is kept if `whole`, or else what a quiet run looks at.
    pub(super) async fn fetch(
        run: &Run<'_>,
        stored: &Stored,
        profile: &Profile,
        whole: bool,
    ) -> Self {
        let (place, book) = ((run.job, run.store), &stored.accounts);
        let timezone = run.timezone(profile.timezone.as_deref()).unwrap_or(Timezone::UTC);
        let today = timezone.date(run.job.now);
        let chosen = calendars::chosen(run.job, &stored.settings, book).filter(|_| !stored.public);
        let plan = async {
            let service = chosen?;
            let read = async {
                let calendar = calendars::outside(place, book, service, (profile, &timezone))?;
                calendar
                    .events(plan_window(today, whole))
                    .await
                    .map_err(calendars::CalendarError::unread)
            };
            Some(read.await)
        };
        let (garmin, plan, busy) = tokio::join!(
            Readings::fetch(run.job, book, garmin_window(today, whole)),
            plan,
            busy(run, stored, &timezone, today),
        );
        let calendar = chosen.and_then(|service| book.connected(service)?.calendar.clone());
        Self { uses: (garmin.is_some(), calendar), garmin, plan, busy, today, whole }
    }

    /// As far as it reaches, if everything arrived.
    pub(super) fn complete(&self) -> Option<Linked> {
        Some(Linked {
            garmin: self.garmin.clone().transpose().ok()?,
            plan: self.plan.clone().transpose().ok()?,
            busy: self.busy.clone().transpose().ok()?,
            whole: Some((self.uses.clone(), self.today)),
        })
    }
}

/// From every connected calendar, whichever holds the plan. Times that overlap are joined.
async fn busy(
    run: &Run<'_>,
    stored: &Stored,
    timezone: &Timezone,
    today: NaiveDate,
) -> Option<Result<Vec<Busy>, Failure>> {
    let book = &stored.accounts;
    let services: Vec<Service> = [Service::Google, Service::Outlook]
        .into_iter()
        .filter(|service| {
            (book.connected(*service))
                .is_some_and(|it| *service != Service::Google || it.allows(BUSY_TIMES))
        })
        .collect();
    let window = Window::new(today, today.plus(BUSY_DAYS));
    let read = async {
        let mut all = Vec::new();
        for service in &services {
            let external =
                calendars::external_calendar((run.job, run.store), book, *service, timezone)?;
            all.extend(external.busy(window).await.map_err(|error| service.failure(error))?);
        }
        Ok(Busy::joined(all, window))
    };
    if services.is_empty() || stored.settings.busy_times == Some(false) {
        None
    } else {
        Some(read.await)
    }
}

impl Linked {
    pub(super) fn is_unused(&self) -> bool {
        self.garmin.is_none() && self.plan.is_none() && self.busy.is_none()
    }

    /// Brings it up to date: from the `recent` news where they can continue it, else by asking anew.
    pub(super) async fn refresh(
        &mut self,
        (run, stored): (&Run<'_>, &Stored),
        (profile, recent): (&Profile, Option<News>),
        stale: &mut Staleness<'_>,
    ) {
        let news = match recent.filter(|news| self.whole == Some((news.uses.clone(), news.today))) {
            Some(news) => news,
            None => News::fetch(run, stored, profile, true).await,
        };
        let News { garmin, plan, busy, uses, today, whole } = news;
        let left = self.plan.iter().flatten().filter(|event| event.last_day() >= today).count();
        if left > 0 && self.whole.as_ref().is_some_and(|((_, calendar), _)| *calendar != uses.1) {
            tracing::warn!(
                "The plan is now kept in another calendar, so the entries to come in the old one \
                 ({left}) no longer count. Add your races again, and plan the week"
            );
        }
        if whole {
            let failed = matches!(garmin, Some(Err(_))) || matches!(plan, Some(Err(_)));
            self.whole = (!failed).then_some((uses, today));
        }
        self.garmin = garmin.map(|answer| {
            let mut held = self.garmin.take().unwrap_or_default();
            match stale.note_failure(Source::Garmin, answer) {
                Some(fetched) if whole => held = fetched,
                Some(fetched) => held.replace(garmin_window(today, whole), fetched),
                None => {}
            }
            held
        });
        self.plan = plan.map(|answer| {
            let held = self.plan.take().unwrap_or_default();
            let Some(mut fetched) = stale.note_failure(Source::Events, answer) else { return held };
            let is_beyond = |event: &Event| {
                !whole
                    && !plan_window(today, whole).contains(event.date())
                    && fetched.iter().all(|moved| moved.id != event.id)
            };
            let beyond: Vec<Event> = held.into_iter().filter(is_beyond).collect();
            fetched.extend(beyond);
            fetched.sort_by(|a, b| (&a.start, a.id).cmp(&(&b.start, b.id)));
            fetched
        });
        self.busy = busy.map(|answer| {
            stale.note_failure(Source::BusyTimes, answer).or(self.busy.take()).unwrap_or_default()
        });
    }

    /// The part that a quiet run sees.
    pub(super) fn recent(&self, today: NaiveDate) -> Self {
        let is_recent = |event: &&Event| plan_window(today, false).contains(event.date());
        Self {
            garmin: self.garmin.as_ref().map(|all| all.within(garmin_window(today, false))),
            plan: self.plan.as_ref().map(|all| all.iter().filter(is_recent).cloned().collect()),
            busy: self.busy.clone(),
            whole: None,
        }
    }

    /// The athlete with all that the services add.
    pub(crate) fn over(&self, athlete: Athlete) -> Athlete {
        if self.is_unused() {
            return athlete;
        }
        let mut plan = self.plan.clone().unwrap_or_default();
        feedzone_model::pairing::pair(&mut plan, &athlete);
        let curves = athlete.curves.clone();
        let (profile, mut activities, mut wellness, mut events) = athlete.into_parts();
        if let Some(garmin) = &self.garmin {
            garmin.fill(&mut activities, &mut wellness);
        }
        let unreceived = self.garmin.as_ref().map(|garmin| garmin.beyond(&activities));
        if self.plan.is_some() {
            // Intervals.icu's entries still count, but no write reaches them now.
            events.iter_mut().for_each(|event| event.external_id = None);
        }
        events.extend(plan);
        let mut athlete = Athlete::new(profile, activities, wellness, events);
        (athlete.curves, athlete.busy) = (curves, self.busy.clone().unwrap_or_default());
        athlete.unreceived = unreceived.unwrap_or_default();
        athlete
    }
}
