//! Reading and setting thresholds, wellness entries and the notes on an activity.

use feedzone_http::Endpoint;
use feedzone_http::http::Method;
use feedzone_model::{
    ActivityName, ChatMessage, Datum, Field, Profile, Record, Values, parse_date,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::wire::entry::number;
use super::{Intervals, Result, records, wire};

type Object = Map<String, Value>;

const THRESHOLDS: [(Field, &str); 6] = [
    (Field::Ftp, "ftp"),
    (Field::IndoorFtp, "indoor_ftp"),
    (Field::Lthr, "lthr"),
    (Field::MaxHr, "max_hr"),
    (Field::ThresholdPace, "threshold_pace"),
    (Field::HrZones, "hr_zones"),
];
const WELLNESS: [(Field, &str); 14] = [
    (Field::Weight, "weight"),
    (Field::RestingHr, "restingHR"),
    (Field::Hrv, "hrv"),
    (Field::SleepSecs, "sleepSecs"),
    (Field::SleepScore, "sleepScore"),
    (Field::SleepQuality, "sleepQuality"),
    (Field::Fatigue, "fatigue"),
    (Field::Soreness, "soreness"),
    (Field::Stress, "stress"),
    (Field::Mood, "mood"),
    (Field::Motivation, "motivation"),
    (Field::Injury, "injury"),
    (Field::Hydration, "hydration"),
    (Field::Comments, "comments"),
];
const ACTIVITY: [(Field, &str); 1] = [(Field::Description, "description")];

#[derive(Deserialize)]
struct Message {
    id: i64,
    content: Option<String>,
    deleted: Option<Value>,
}

impl Intervals {
    /// The profile, and the id of the athlete whom the key and `ATHLETE_ID` lead to.
    pub async fn profile_and_id(&self) -> Result<(Profile, String)> {
        self.get(self.of_athlete(&[], &[]), |body| {
            let athlete: wire::Athlete = records::one(body, "athlete profile")?;
            let profile = athlete.into_profile(records::one(body, "athlete profile")?);
            let id = records::one::<Object>(body, "athlete profile")?.remove("id");
            Ok((profile, id.unwrap_or_default().to_string()))
        })
        .await
    }

    /// Every field of the record that can be set.
    pub async fn values(&self, record: &Record) -> Result<Values> {
        match self.object(self.of_record(record, &[])).await {
            // A day gets its record with its first value.
            Err(error) if error.is_gone() && matches!(record, Record::Wellness { .. }) => {
                Ok(values_in(&Object::new(), &WELLNESS))
            }
            read => Ok(values_in(&read?, keys_of(record))),
        }
    }

    /// An activity's name and date, and those of its fields that can be set.
    pub async fn activity(&self, id: &str) -> Result<(ActivityName, Values)> {
        let object = self.object(self.base.at(&["activity", id], &[])).await?;
        let text = |key| object.get(key).and_then(Value::as_str);
        let name = ActivityName {
            id: id.to_owned(),
            name: text("name").map(str::to_owned),
            date: text("start_date_local").and_then(|start| parse_date(start.get(..10)?)),
        };
        Ok((name, values_in(&object, &ACTIVITY)))
    }

    /// Sets these fields alone. `None` clears one, unless it is a threshold.
    pub async fn set(&self, record: &Record, values: &Values) -> Result<()> {
        let given = keys_of(record).iter().filter_map(|(field, key)| {
            Some((*key, values.get(field)?.as_ref().map_or_else(|| cleared(*field), sent)))
        });
        let query = match record {
            Record::Thresholds { recalculate_hr_zones: true, .. } => {
                Some(("recalcHrZones", "true"))
            }
            Record::Thresholds { .. } => Some(("recalcHrZones", "false")),
            _ => None,
        };
        let address = self.of_record(record, query.as_slice());
        let reply = self.write(Method::PUT, &address, &given.collect()).await?;
        self.clear_zeros(&address, values, &reply).await
    }

    /// A rating is reported to clear with 0. Where the 0 stays, it gets what clears other numbers.
    async fn clear_zeros(&self, address: &Endpoint, values: &Values, reply: &[u8]) -> Result<()> {
        let reply: Object = serde_json::from_slice(reply).unwrap_or_default();
        let zeros: Object = (WELLNESS.iter())
            .filter(|(field, _)| values.get(field) == Some(&None))
            .filter(|(_, key)| reply.get(*key).and_then(Value::as_f64) == Some(0.0))
            .map(|(_, key)| ((*key).to_owned(), json!(-1)))
            .collect();
        if !zeros.is_empty() {
            self.write(Method::PUT, address, &zeros.into()).await?;
        }
        Ok(())
    }

    /// An activity's chat, oldest first.
    pub async fn chat(&self, activity_id: &str) -> Result<Vec<ChatMessage>> {
        self.get(self.of_activity(activity_id, "messages", &[]), |body| {
            let mut messages: Vec<Message> = records::list::<Message, _>(body, "message")?;
            messages.retain(|each| each.deleted.as_ref().is_none_or(|when| *when == false));
            messages.sort_by_key(|each| each.id);
            let read =
                |each: Message| ChatMessage { id: each.id, text: each.content.unwrap_or_default() };
            Ok(messages.into_iter().map(read).collect())
        })
        .await
    }

    pub async fn post_message(&self, activity_id: &str, message: &str) -> Result<()> {
        let address = self.of_activity(activity_id, "messages", &[]);
        self.write(Method::POST, &address, &json!({"content": message})).await.map(drop)
    }

    async fn object(&self, address: Endpoint) -> Result<Object> {
        self.get(address, |body| records::one(body, "record")).await
    }

    fn of_record(&self, record: &Record, query: &[(&str, &str)]) -> Endpoint {
        match record {
            Record::Thresholds { sport, .. } => self.of_athlete(&["sport-settings", sport], query),
            Record::Wellness { date } => self.of_athlete(&["wellness", &date.to_string()], query),
            Record::Activity(activity) => self.base.at(&["activity", &activity.id], query),
        }
    }
}

fn keys_of(record: &Record) -> &'static [(Field, &'static str)] {
    match record {
        Record::Thresholds { .. } => &THRESHOLDS,
        Record::Wellness { .. } => &WELLNESS,
        Record::Activity(_) => &ACTIVITY,
    }
}

fn values_in(object: &Object, keys: &[(Field, &str)]) -> Values {
    let read = |field: Field, key: &str| {
        Datum::deserialize(object.get(key)?).ok().filter(|datum| match datum {
            Datum::Text(text) => !text.is_empty(),
            Datum::Number(number) => *number != 0.0 || !field.is_rating(),
            Datum::Numbers(_) => true,
        })
    };
    keys.iter().map(|(field, key)| (*field, read(*field, key))).collect()
}

fn sent(datum: &Datum) -> Value {
    match datum {
        Datum::Number(value) => number(*value),
        Datum::Text(text) => json!(text),
        Datum::Numbers(values) => values.iter().copied().map(number).collect(),
    }
}

fn cleared(field: Field) -> Value {
    match field {
        Field::Description | Field::Comments => json!(""),
        _ if field.is_rating() => json!(0),
        _ => json!(-1),
    }
}
