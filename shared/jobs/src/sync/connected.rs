//! Fetches what the connected services add. None of them can fail a sync.

use chrono::NaiveDate;
use feedzone_analysis::Source;
use feedzone_model::{Busy, DateExt, Event, Profile, Timezone, Window};
use feedzone_services::google::BUSY_TIMES;
use feedzone_services::wearables::{ALL, Readings, Wearable};
use futures_util::future::join_all;

use super::Run;
use super::staleness::Staleness;
use crate::Failure;
use crate::athlete::connected::{ConnectedData, Uses, cache_key};
use crate::athlete::reach::Reach;
use crate::athlete::readings;
use crate::settings::Service;
use crate::sources::calendars::{self, own};
use crate::sources::wearables;
use crate::state::contents::StoreContents;

const RECENT_WEARABLE_DAYS: i64 = 7;
const WEARABLE_DAYS: i64 = 365;
const BUSY_DAYS: i64 = 28;

/// The answers of one run. A service that is not in use was not asked.
pub(super) struct ConnectedFetch {
    wearables: Vec<(&'static dyn Wearable, Result<Readings, Failure>)>,
    plan: Option<Result<Vec<Event>, Failure>>,
    busy: Option<Result<Vec<Busy>, Failure>>,
    uses: Uses,
    today: NaiveDate,
    whole: bool,
}

fn wearable_window(today: NaiveDate, whole: bool) -> Window {
    Window::ending(today, if whole { WEARABLE_DAYS } else { RECENT_WEARABLE_DAYS })
}

fn plan_window(today: NaiveDate, whole: bool) -> Window {
    if whole { Reach::full(today).events } else { Reach::recent(today, 1).events }
}

impl ConnectedFetch {
    /// Fetches as far back as anything is kept if `whole`, or else what a quiet run looks at.
    pub(super) async fn fetch(
        run: &Run<'_>,
        stored: &StoreContents,
        profile: &Profile,
        whole: bool,
    ) -> Self {
        let (place, accounts) = ((run.job, run.store), &stored.accounts);
        let timezone = run.timezone(profile.timezone.as_deref()).unwrap_or(Timezone::UTC);
        let today = timezone.date(run.job.now);
        let chosen =
            calendars::chosen(run.job, &stored.settings, accounts).filter(|_| !stored.public);
        let plan = async {
            let service = chosen?;
            let read = async {
                let calendar = calendars::outside(place, accounts, service, (profile, &timezone))?;
                calendar
                    .events(plan_window(today, whole))
                    .await
                    .map_err(calendars::CalendarError::unread)
            };
            Some(read.await)
        };
        let wearables = join_all(ALL.iter().map(|&wearable| async move {
            Some((
                wearable,
                wearables::fetch(run.job, accounts, wearable, wearable_window(today, whole))
                    .await?,
            ))
        }));
        let (wearables, plan, busy) =
            tokio::join!(wearables, plan, busy(run, stored, &timezone, today),);
        let calendar = chosen.and_then(|service| accounts.connected(service)?.calendar.clone());
        let wearables: Vec<_> = wearables.into_iter().flatten().collect();
        Self { uses: (!wearables.is_empty(), calendar), wearables, plan, busy, today, whole }
    }

    /// The fetched data, unless a service failed.
    pub(super) fn complete(&self) -> Option<ConnectedData> {
        Some(ConnectedData {
            wearables: (self.wearables.iter())
                .map(|(wearable, read)| {
                    Some((
                        cache_key(*wearable),
                        Some(read.clone().ok().filter(|it| it.gap.is_none())?),
                    ))
                })
                .collect::<Option<_>>()?,
            plan: self.plan.clone().transpose().ok()?,
            plan_from: None,
            busy: self.busy.clone().transpose().ok()?,
            whole: Some((self.uses.clone(), self.today)),
        })
    }
}

/// From every connected calendar, whichever holds the plan. Times that overlap are joined.
async fn busy(
    run: &Run<'_>,
    stored: &StoreContents,
    timezone: &Timezone,
    today: NaiveDate,
) -> Option<Result<Vec<Busy>, Failure>> {
    let accounts = &stored.accounts;
    let services: Vec<Service> = [Service::Google, Service::Outlook]
        .into_iter()
        .filter(|service| {
            (accounts.connected(*service))
                .is_some_and(|it| *service != Service::Google || it.allows(BUSY_TIMES))
        })
        .collect();
    let window = Window::new(today, today.plus(BUSY_DAYS));
    let read = async {
        let mut all = Vec::new();
        for service in &services {
            let external =
                calendars::external_calendar((run.job, run.store), accounts, *service, timezone)?;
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

impl ConnectedData {
    /// Brings it up to date: from the `recent` news where they can continue it, else by asking anew.
    /// Gives the entries of a calendar that has just ceased to hold the plan.
    pub(super) async fn refresh(
        &mut self,
        (run, stored): (&Run<'_>, &StoreContents),
        (profile, recent): (&Profile, Option<ConnectedFetch>),
        stale: &mut Staleness<'_>,
    ) -> Vec<Event> {
        let continues = |news: &ConnectedFetch| {
            self.whole == Some((news.uses.clone(), news.today))
                && news.wearables.iter().all(|(wearable, _)| self.of(*wearable).is_some())
        };
        let news = match recent.filter(continues) {
            Some(news) => news,
            None => ConnectedFetch::fetch(run, stored, profile, true).await,
        };
        let ConnectedFetch { wearables, plan, busy, uses, today, whole } = news;
        let left_behind = self.leave_calendar(plan.is_some(), uses.1.as_ref(), today);
        if whole {
            let failed =
                wearables.iter().any(|(_, read)| !read.as_ref().is_ok_and(|it| it.gap.is_none()))
                    || matches!(plan, Some(Err(_)));
            self.whole = (!failed).then_some((uses, today));
        }
        let mut before = std::mem::take(&mut self.wearables);
        for (wearable, answer) in wearables {
            let mut cached = before.remove(&cache_key(wearable)).flatten().unwrap_or_default();
            if let Some(gap) = answer.as_ref().ok().and_then(|it| it.gap.clone()) {
                let cause =
                    format!("A part of {} could not be read: {}", wearable.name(), gap.error);
                stale.note_failure::<()>(
                    wearables::source(wearable),
                    Err(Failure::run(cause, "The rest was read.")),
                );
            }
            match stale.note_failure(wearables::source(wearable), answer) {
                Some(fetched) if whole && fetched.gap.is_none() => cached = fetched,
                Some(fetched) => {
                    readings::replace(&mut cached, wearable_window(today, whole), fetched)
                }
                None => {}
            }
            self.wearables.insert(cache_key(wearable), Some(cached));
        }
        self.plan = plan.map(|answer| {
            let cached = self.plan.take().unwrap_or_default();
            let Some(mut fetched) = stale.note_failure(Source::Events, answer) else {
                return cached;
            };
            let is_beyond = |event: &Event| {
                !whole
                    && !plan_window(today, whole).contains(event.date())
                    && fetched.iter().all(|moved| moved.id != event.id)
            };
            let beyond: Vec<Event> = cached.into_iter().filter(is_beyond).collect();
            fetched.extend(beyond);
            fetched.sort_by(|a, b| (&a.start, a.id).cmp(&(&b.start, b.id)));
            fetched
        });
        self.busy = busy.map(|answer| {
            stale.note_failure(Source::BusyTimes, answer).or(self.busy.take()).unwrap_or_default()
        });
        left_behind
    }

    /// Takes out the cached plan, if it is now kept somewhere else. `calendar` is `None` also while
    /// the chosen one is not connected, which is no change of calendar.
    fn leave_calendar(
        &mut self,
        is_outside: bool,
        calendar: Option<&String>,
        today: NaiveDate,
    ) -> Vec<Event> {
        // The last release stored only `whole`.
        let before = self.plan_from.take().or_else(|| self.whole.clone()?.0.1);
        let has_moved = !is_outside || before.as_ref().zip(calendar).is_some_and(|(a, b)| a != b);
        self.plan_from = calendar.cloned().or(before).filter(|_| is_outside);
        let left = self.plan.take_if(|_| has_moved).unwrap_or_default();
        let is_lost = |event: &&Event| event.last_day() >= today && !own::outlasts(event);
        let lost = left.iter().filter(is_lost).count();
        if lost > 0 {
            tracing::warn!(
                "The plan is now kept in another calendar, so the workouts and notes to come in the \
                 old one ({lost}) no longer count. Plan the week again"
            );
        }
        left
    }

    /// The part that a quiet run sees.
    pub(super) fn recent(&self, today: NaiveDate) -> Self {
        let is_recent = |event: &&Event| plan_window(today, false).contains(event.date());
        Self {
            wearables: self
                .wearables
                .iter()
                .map(|(name, all)| {
                    (
                        name.clone(),
                        all.as_ref()
                            .map(|all| readings::within(all, wearable_window(today, false))),
                    )
                })
                .collect(),
            plan: self.plan.as_ref().map(|all| all.iter().filter(is_recent).cloned().collect()),
            plan_from: None,
            busy: self.busy.clone(),
            whole: None,
        }
    }
}
