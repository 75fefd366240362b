//! Power, pace and heart-rate curves, in as few requests as the athlete's sports allow.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::{BestEffort, Curve, CurveChange, Curves, Family, Profile, Window, parse_date};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::Value;

use super::wire::Samples;
use super::{Intervals, Result, records};

const CYCLING: &str = "Ride";
/// The metres that are kept of a pace curve.
const DISTANCES: [f64; 8] = [800.0, 1000.0, 1500.0, 3000.0, 5000.0, 10_000.0, 21_097.5, 42_195.0];

/// The windows and sports for which curves are wanted.
#[derive(Clone, Debug)]
pub struct CurveRequest {
    pub current: Window,
    pub previous: Window,
    pub sustained: Window,
    /// The activity types that need a curve over `sustained`.
    pub sports: Vec<&'static str>,
    /// Those of the best efforts.
    pub spans: [Window; 3],
    pub is_runner: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    Power,
    HeartRate,
    Pace,
}

/// One request: a measure, for one activity type or for all.
type Call = (Measure, Option<&'static str>);

#[derive(Deserialize)]
struct Reply {
    list: Option<Vec<Option<SentCurve>>>,
    /// By id.
    #[serde(default)]
    activities: Value,
}

#[derive(Deserialize)]
struct SentCurve {
    id: Option<String>,
    secs: Option<Samples>,
    watts: Option<Samples>,
    /// Of a pace curve, whose values are seconds.
    distance: Option<Samples>,
    values: Option<Samples>,
    /// Which activity each value is from.
    #[serde(default)]
    activity_id: Value,
}

struct ReadCurve {
    curve: Curve,
    efforts: Vec<BestEffort>,
}

impl Intervals {
    /// Replaces each curve whose request succeeds, and keeps the others. Gives the first failure.
    pub async fn refresh_curves(
        &self,
        curves: &mut Curves,
        wanted: &CurveRequest,
        profile: &Profile,
    ) -> Result<()> {
        let (power_call, heart_rate_call) =
            ((Measure::Power, Some(CYCLING)), (Measure::HeartRate, None));
        let mut calls: BTreeMap<Call, Vec<Window>> = [power_call, heart_rate_call]
            .map(|call| (call, vec![wanted.current, wanted.previous]))
            .into();
        let pace_call = (Measure::Pace, Some("Run"));
        for call in [Some(power_call), wanted.is_runner.then_some(pace_call)].into_iter().flatten()
        {
            let windows = calls.entry(call).or_default();
            windows
                .extend(wanted.spans.iter().filter(|it| !windows.contains(it)).collect::<Vec<_>>());
            windows.dedup();
        }
        let stand_ins: Vec<_> =
            wanted.sports.iter().map(|sport| stand_in(sport, wanted, profile)).collect();
        for call in stand_ins
            .iter()
            .flat_map(|sport| [(Measure::Power, Some(*sport)), (Measure::HeartRate, Some(*sport))])
        {
            let windows = calls.entry(call).or_default();
            if !windows.contains(&wanted.sustained) {
                windows.push(wanted.sustained);
            }
        }
        let replies =
            join_all(calls.iter().map(|(call, windows)| self.curves(*call, windows))).await;
        let replies: BTreeMap<Call, _> = calls.into_keys().zip(replies).collect();
        let answer = |call, window| {
            let found = replies.get(&call)?.as_ref().ok()?;
            Some(found.get(&curve_id(window)).map(|read| read.curve.clone()))
        };
        for (family, call) in [(Family::Cycling, power_call), (Family::Run, pace_call)] {
            let Some(Ok(found)) = replies.get(&call) else { continue };
            curves.efforts.retain(|effort| effort.family != family);
            let spans = wanted.spans.iter().filter_map(|span| found.get(&curve_id(*span)));
            curves.efforts.extend(spans.flat_map(|read| read.efforts.iter().copied()));
        }
        curves.efforts.sort_by_key(|effort| effort.family == Family::Run);

        for (held, call) in
            [(&mut curves.power, power_call), (&mut curves.heart_rate, heart_rate_call)]
        {
            if let Some((current, previous)) =
                answer(call, wanted.current).zip(answer(call, wanted.previous))
            {
                *held = Some(CurveChange { current, previous });
            }
        }
        curves.sustained.retain(|sport, _| wanted.sports.contains(&sport.as_str()));
        for (sport, asked_as) in wanted.sports.iter().zip(stand_ins) {
            let held = curves.sustained.entry((*sport).to_owned()).or_default();
            for (held, measure) in
                [(&mut held.power, Measure::Power), (&mut held.heart_rate, Measure::HeartRate)]
            {
                if let Some(curve) = answer((measure, Some(asked_as)), wanted.sustained) {
                    *held = curve;
                }
            }
        }
        // Without a pace curve, whole runs stand in.
        replies.into_iter().try_for_each(|(call, reply)| match reply {
            Err(error) if call == pace_call && error.is_gone() => Ok(()),
            reply => reply.map(drop),
        })
    }

    /// By id: the service leaves out a window without data.
    async fn curves(
        &self,
        (measure, sport): Call,
        windows: &[Window],
    ) -> Result<BTreeMap<String, ReadCurve>> {
        let ids = windows.iter().copied().map(curve_id).collect::<Vec<_>>().join(",");
        let query: Vec<_> = sport
            .map(|sport| ("type", sport))
            .into_iter()
            .chain([("curves", ids.as_str())])
            .collect();
        let route = match measure {
            Measure::Power => "power-curves",
            Measure::HeartRate => "hr-curves",
            Measure::Pace => "pace-curves",
        };
        self.get(self.of_athlete(&[route], &query), move |body| {
            let Reply { list, activities } = records::one(body, "curves")?;
            let read = |sent: SentCurve| {
                let efforts = sent.efforts(measure, &activities).unwrap_or_default();
                sent.read(measure).map(|(id, curve)| (id, ReadCurve { curve, efforts }))
            };
            Ok(list.into_iter().flatten().flatten().filter_map(read).collect())
        })
        .await
    }
}

/// A curve's `type` selects every type that shares its sport settings, so one request serves them all.
fn stand_in(sport: &'static str, wanted: &CurveRequest, profile: &Profile) -> &'static str {
    let siblings = profile.settings_for(sport).map_or(&[][..], |group| &group.sports);
    let mut candidates = std::iter::once(CYCLING).chain(wanted.sports.iter().copied());
    candidates.find(|other| siblings.iter().any(|sibling| sibling == other)).unwrap_or(sport)
}

fn curve_id(window: Window) -> String {
    format!("r.{}.{}", window.first, window.last)
}

impl SentCurve {
    fn efforts(&self, measure: Measure, activities: &Value) -> Option<Vec<BestEffort>> {
        let first = parse_date(self.id.as_deref()?.get(2..12)?)?;
        let (family, over, values) = match measure {
            Measure::Power => (Family::Cycling, self.secs.as_ref()?, self.watts.as_ref()?),
            Measure::Pace => (Family::Run, self.distance.as_ref()?, self.values.as_ref()?),
            Measure::HeartRate => return None,
        };
        let date = |at: usize| -> Option<NaiveDate> {
            let start = activities[self.activity_id[at].as_str()?]["start_date_local"].as_str()?;
            parse_date(start.get(..10)?)
        };
        let effort = |(at, (over, value)): (usize, (&Option<f64>, &Option<f64>))| {
            let (over, value) = ((*over)?, value.filter(|value| *value > 0.0)?);
            let (seconds, value, is_kept) = match family {
                Family::Run => {
                    (value, over / value, DISTANCES.iter().any(|it| (over - it).abs() < 5.0))
                }
                _ => (
                    over,
                    value,
                    value < 3000.0 && BestEffort::SECONDS.map(f64::from).contains(&over),
                ),
            };
            is_kept.then(|| BestEffort {
                family,
                seconds,
                value,
                date: date(at),
                since: date(at).unwrap_or(first),
            })
        };
        Some(over.0.iter().zip(&values.0).enumerate().filter_map(effort).collect())
    }

    fn read(self, measure: Measure) -> Option<(String, Curve)> {
        let values = match measure {
            Measure::Power => self.watts,
            Measure::HeartRate | Measure::Pace => self.values,
        };
        let pairs = self.secs.unwrap_or_default().0.into_iter().zip(values.unwrap_or_default().0);
        // Backwards, so that the first of two readings for one duration stands.
        let readings = pairs.rev().filter_map(|(secs, value)| {
            Some((
                secs.filter(|secs| secs.fract() == 0.0)? as u32,
                value.filter(|value| *value > 0.0)?,
            ))
        });
        Some((self.id?, Curve(readings.collect())))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_pace_curve_gives_the_usual_distances_with_their_dates() {
        let sent = json!({"id": "r.2026-01-01.2026-05-21", "distance": [900, 1000, 5000, 10_000],
            "values": [200, 250, 1250, null], "activity_id": ["i1", "i1", "gone"]});
        let activities = json!({"i1": {"start_date_local": "2026-04-02T07:00:00"}});
        let efforts =
            SentCurve::deserialize(sent).unwrap().efforts(Measure::Pace, &activities).unwrap();
        let found: Vec<_> = efforts
            .iter()
            .map(|it| (it.seconds, it.value, it.date.is_some(), it.since.to_string()))
            .collect();
        assert_eq!(
            found,
            [(250.0, 4.0, true, "2026-04-02".into()), (1250.0, 4.0, false, "2026-01-01".into())]
        );
    }
}
