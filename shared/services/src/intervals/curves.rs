//! Power and heart-rate curves, in as few requests as the athlete's sports allow.

use std::collections::BTreeMap;

use feedzone_model::{Curve, CurveChange, Curves, Profile, Window};
use futures_util::future::join_all;
use serde::Deserialize;

use super::wire::Samples;
use super::{Intervals, Result, records};

const CYCLING: &str = "Ride";

/// The windows and sports for which curves are wanted.
#[derive(Clone, Debug)]
pub struct CurveRequest {
    pub current: Window,
    pub previous: Window,
    pub sustained: Window,
    /// The activity types that need a curve over `sustained`.
    pub sports: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    Power,
    HeartRate,
}

/// One request: a measure, for one activity type or for all.
type Call = (Measure, Option<&'static str>);

#[derive(Deserialize)]
struct Reply {
    list: Option<Vec<Option<SentCurve>>>,
}

#[derive(Deserialize)]
struct SentCurve {
    id: Option<String>,
    secs: Option<Samples>,
    watts: Option<Samples>,
    values: Option<Samples>,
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
            Some(found.get(&curve_id(window)).cloned())
        };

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
        replies.into_values().try_for_each(|reply| reply.map(drop))
    }

    /// By id: the service leaves out a window without data.
    async fn curves(
        &self,
        (measure, sport): Call,
        windows: &[Window],
    ) -> Result<BTreeMap<String, Curve>> {
        let ids = windows.iter().copied().map(curve_id).collect::<Vec<_>>().join(",");
        let query: Vec<_> = sport
            .map(|sport| ("type", sport))
            .into_iter()
            .chain([("curves", ids.as_str())])
            .collect();
        let route = match measure {
            Measure::Power => "power-curves",
            Measure::HeartRate => "hr-curves",
        };
        self.get(self.of_athlete(&[route], &query), move |body| {
            let sent = records::one::<Reply>(body, "curves")?.list.into_iter().flatten().flatten();
            Ok(sent.filter_map(|curve| curve.read(measure)).collect())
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
    fn read(self, measure: Measure) -> Option<(String, Curve)> {
        let values = match measure {
            Measure::Power => self.watts,
            Measure::HeartRate => self.values,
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
