//! Reading and writing calendar entries. A write is sent once: its caller reads back.

use feedzone_http::http::Method;
use feedzone_http::{Endpoint, Repeat};
use feedzone_model::{Entry, Fields, Window};
use serde_json::{Value, json};

use super::wire::entry::{self, EntryRow};
use super::{Intervals, Result, records};

/// Every activity type, as the API spells it.
pub const ACTIVITY_TYPES: &str = "Ride Run Swim WeightTraining Hike Walk AlpineSki \
    BackcountrySki Badminton Canoeing Crossfit EBikeRide EMountainBikeRide Elliptical Golf \
    GravelRide TrackRide Handcycle HighIntensityIntervalTraining Hockey IceSkate InlineSkate \
    Kayaking Kitesurf MountainBikeRide Cyclocross NordicSki OpenWaterSwim Padel Pilates Pickleball \
    Racquetball Rugby RockClimbing RollerSki Rowing Sail Skateboard Snowboard Snowshoe Soccer \
    Squash StairStepper StandUpPaddling Surfing TableTennis Tennis TrailRun Transition Velomobile \
    VirtualRide VirtualRow VirtualRun VirtualSki WaterSport Wheelchair Windsurf Workout Yoga Other";

impl Intervals {
    /// The entries that start in the window, by start and then id.
    pub async fn entries(&self, window: Window, category: Option<&str>) -> Result<Vec<Entry>> {
        let (oldest, newest) = (window.first.to_string(), window.last.to_string());
        let mut query = vec![("oldest", oldest.as_str()), ("newest", newest.as_str())];
        query.extend(category.map(|category| ("category", category)));
        self.get(self.of_athlete(&["events"], &query), |body| {
            let mut entries: Vec<Entry> = records::list::<EntryRow, _>(body, "calendar entry")?;
            entries.retain(entry::is_visible);
            entries.sort_by(|a, b| (&a.fields.start, a.id).cmp(&(&b.fields.start, b.id)));
            Ok(entries)
        })
        .await
    }

    /// `None` if there is no such entry.
    pub async fn entry(&self, id: i64) -> Result<Option<Entry>> {
        let decode = |body: &[u8]| records::one::<EntryRow>(body, "calendar entry");
        match self.get(self.of_entry(id), decode).await {
            Err(error) if error.is_gone() => Ok(None),
            read => read.map(|row| Some(row.into()).filter(entry::is_visible)),
        }
    }

    /// Makes each entry, or writes over the one that is given beside it. That one is reached by its
    /// id, since matching by `external_id` is documented only for OAuth apps.
    pub async fn put_entries(&self, entries: &[(&Fields, Option<&Entry>)]) -> Result<()> {
        let mut new = Vec::new();
        for (fields, replacing) in entries {
            let body = entry::body(fields, replacing.map(|old| &old.fields)).into();
            match replacing {
                Some(old) => drop(self.write(Method::PUT, &self.of_entry(old.id), &body).await?),
                None => new.push(body),
            }
        }
        if new.is_empty() {
            return Ok(());
        }
        // Where matching works, it keeps a request that arrives late from doubling an entry.
        let address = self.of_athlete(&["events", "bulk"], &[("upsert", "true")]);
        self.write(Method::POST, &address, &new.into()).await.map(drop)
    }

    /// Sends only what differs.
    pub async fn update_entry(&self, id: i64, from: &Fields, to: &Fields) -> Result<()> {
        let body = entry::difference(from, to).into();
        self.write(Method::PUT, &self.of_entry(id), &body).await.map(drop)
    }

    /// Has the service read the steps from this text once more.
    pub async fn resend_description(&self, id: i64, description: &str) -> Result<()> {
        let body = json!({"description": description});
        self.write(Method::PUT, &self.of_entry(id), &body).await.map(drop)
    }

    /// An entry that is gone already counts as deleted.
    pub async fn delete_entry(&self, id: i64) -> Result<()> {
        match self.send(Method::DELETE, &self.of_entry(id), Default::default(), Repeat::Never).await
        {
            Err(error) if !error.is_gone() => Err(error),
            _ => Ok(()),
        }
    }

    pub(super) async fn write(
        &self,
        method: Method,
        address: &Endpoint,
        body: &Value,
    ) -> Result<bytes::Bytes> {
        self.send(method, address, body.to_string().into(), Repeat::Never).await
    }

    fn of_entry(&self, id: i64) -> Endpoint {
        self.of_athlete(&["events", &id.to_string()], &[])
    }
}
