//! Reading the athlete's lists and the details of single activities.

use std::collections::BTreeMap;

use feedzone_http::{Endpoint, HttpError};
use feedzone_model::{Activity, Event, Interval, Library, Profile, Streams, Wellness, Window};
use futures_util::future::join_all;
use serde_json::Value;

use super::wire::{self, UnitSettings};
use super::{Intervals, IntervalsError, Result, library, records};

const IDS_PER_CALL: usize = 100;

/// Which samples of an activity are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamKinds {
    pub track: bool,
    pub dfa: bool,
    pub power: bool,
}

impl StreamKinds {
    /// The service's names for those that the activity has: one that it does not know fails the
    /// whole request. A row that lists none may still have time and watts.
    pub fn types(self, row: &Activity) -> Vec<&'static str> {
        let Self { track, dfa, power } = self;
        let has = |name: &&str| match (&row.stream_types, *name) {
            (Some(_), _) => row.has_stream(name),
            (None, "watts") => row.ignores_power != Some(true),
            (None, name) => name == "time",
        };
        let wanted: [(bool, &[&str]); 4] = [
            (track, &["latlng", "altitude"]),
            (dfa, &["dfa_a1", "artifacts", "heartrate"]),
            (track || power, &["time"]),
            (track || dfa || power, &["watts"]),
        ];
        wanted.into_iter().filter(|it| it.0).flat_map(|it| it.1).copied().filter(has).collect()
    }
}

impl Intervals {
    pub async fn profile(&self) -> Result<Profile> {
        self.get(self.of_athlete(&[], &[]), |body| {
            let athlete: wire::Athlete = records::one(body, "athlete profile")?;
            Ok(athlete.into_profile(records::one(body, "athlete profile")?))
        })
        .await
    }

    pub async fn unit_settings(&self) -> Result<UnitSettings> {
        self.get(self.of_athlete(&[], &[]), |body| records::one(body, "athlete profile")).await
    }

    pub async fn delivery(&self) -> Result<wire::Delivery> {
        self.get(self.of_athlete(&[], &[]), |body| records::one(body, "athlete profile")).await
    }

    pub async fn activities(&self, window: Window) -> Result<Vec<Activity>> {
        let fields = wire::fields_of::<wire::ActivityRow>();
        let address = self.listing("activities", window, ("fields", &fields));
        let rows = self
            .get(address, |body| records::list::<wire::ActivityRow, Activity>(body, "activity"));
        Ok(rows.await?.into_iter().map(Activity::without_ignored).collect())
    }

    pub async fn wellness(&self, window: Window) -> Result<Vec<Wellness>> {
        let fields = wire::fields_of::<wire::WellnessRow>();
        let address = self.listing("wellness", window, ("fields", &fields));
        self.get(address, |body| records::list::<wire::WellnessRow, _>(body, "wellness day")).await
    }

    /// The entries that start in the window, with their targets in watts, beats and speed.
    pub async fn events(&self, window: Window) -> Result<Vec<Event>> {
        let address = self.listing("events", window, ("resolve", "true"));
        self.get(address, |body| {
            let events: Vec<wire::Event> = records::list::<wire::Event, _>(body, "calendar entry")?;
            Ok(events.into_iter().filter_map(wire::Event::if_visible).collect())
        })
        .await
    }

    pub async fn library(&self) -> Result<Library> {
        let read = |part| self.get(self.of_athlete(&[part], &[]), |body| Ok(body.to_vec()));
        let (folders, workouts) = tokio::try_join!(read("folders"), read("workouts"))?;
        library::parse(&folders, &workouts)
            .map_err(|error| IntervalsError::unreadable(&error, "a list"))
    }

    /// The intervals of each activity, in the order of `ids`. They are asked for together; any
    /// that this leaves unanswered is asked for alone.
    pub async fn intervals(&self, ids: &[&str]) -> Vec<Result<Vec<Interval>>> {
        let batches = ids.chunks(IDS_PER_CALL).map(|ids| async move {
            let together = &self.intervals_together(ids).await;
            join_all(ids.iter().map(|id| async move {
                match together.as_ref().map(|found| found.get(*id)) {
                    Ok(Some(intervals)) => Ok(intervals.clone()),
                    // Asking for each activity alone would only worsen a timeout or a rate limit.
                    Err(
                        error @ IntervalsError::Http(
                            HttpError::Timeout | HttpError::RateLimited { .. },
                        ),
                    ) => Err(error.clone()),
                    Ok(None) | Err(_) => self.intervals_alone(id).await,
                }
            }))
            .await
        });
        join_all(batches).await.into_iter().flatten().collect()
    }

    /// As `intervals`, for many: batches go one after another, to bound the memory that replies
    /// take, and at most `alone` activities get a request of their own. The rest are `None`.
    pub async fn intervals_in_bulk(
        &self,
        ids: &[&str],
        mut alone: usize,
    ) -> Vec<Option<Result<Vec<Interval>>>> {
        let mut answers = Vec::new();
        for batch in ids.chunks(IDS_PER_CALL) {
            let mut found = match self.intervals_together(batch).await {
                Ok(found) => found,
                // The service does not take several ids at once.
                Err(IntervalsError::Status { status: 400..429, .. }) => BTreeMap::new(),
                Err(error) => {
                    answers.resize(ids.len(), Some(Err(error)));
                    break;
                }
            };
            for id in batch {
                answers.push(match found.remove(*id) {
                    Some(intervals) => Some(Ok(intervals)),
                    None if alone == 0 => None,
                    None => {
                        alone -= 1;
                        Some(self.intervals_alone(id).await)
                    }
                });
            }
        }
        answers
    }

    async fn intervals_together(&self, ids: &[&str]) -> Result<BTreeMap<String, Vec<Interval>>> {
        let address = self.of_athlete(&["activities", &ids.join(",")], &[("intervals", "true")]);
        self.get(address, |body| {
            let rows: Vec<wire::WithIntervals> =
                records::list::<wire::WithIntervals, _>(body, "activity")?;
            Ok(rows.into_iter().filter_map(|row| row.id.zip(row.icu_intervals)).collect())
        })
        .await
    }

    async fn intervals_alone(&self, id: &str) -> Result<Vec<Interval>> {
        let name = format!("intervals of activity {id}");
        self.get(self.of_activity(id, "intervals", &[]), move |body| {
            Ok(records::one::<wire::WithIntervals>(body, &name)?.icu_intervals.unwrap_or_default())
        })
        .await
    }

    /// `types` are from [`StreamKinds::types`].
    pub async fn streams(&self, id: &str, types: &[&str]) -> Result<Streams> {
        if types.is_empty() {
            return Ok(Streams::default());
        }
        self.get(self.of_activity(id, "streams", &[("types", &types.join(","))]), |body| {
            let sent: Vec<Option<wire::Stream>> = serde_json::from_slice(body)
                .map_err(|error| IntervalsError::unreadable(&error, "a list of streams"))?;
            Ok(wire::collect_streams(sent.into_iter().flatten().collect()))
        })
        .await
    }

    /// An activity's streams, untouched.
    pub async fn raw_streams(&self, id: &str, types: Option<&str>) -> Result<Vec<Value>> {
        let query = types.map(|types| ("types", types));
        self.get(self.of_activity(id, "streams.json", query.as_slice()), |body| {
            serde_json::from_slice(body)
                .map_err(|error| IntervalsError::unreadable(&error, "a list of streams"))
        })
        .await
    }

    /// The texts of an activity's chat, in the service's order.
    pub async fn messages(&self, id: &str) -> Result<Vec<String>> {
        self.get(self.of_activity(id, "messages", &[]), |body| {
            let messages: Vec<wire::Message> = records::list::<wire::Message, _>(body, "message")?;
            Ok(messages.into_iter().filter_map(wire::Message::into_text).collect())
        })
        .await
    }

    fn listing(&self, kind: &str, window: Window, option: (&str, &str)) -> Endpoint {
        let (oldest, newest) = (window.first.to_string(), window.last.to_string());
        self.of_athlete(&[kind], &[("oldest", &oldest), ("newest", &newest), option])
    }
}
