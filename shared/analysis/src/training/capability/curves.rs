//! Best efforts of the last 28 days against the 28 before (Pinot & Grappe 2011; Quod et al. 2010).

use chrono::NaiveDate;
use feedzone_model::{Curve, CurveChange, DateExt, Window};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::numbers::{round, rounded};
use crate::{Inputs, Source};

const WINDOW_DAYS: i64 = 28;
pub(super) const SUSTAINED_DAYS: i64 = 42;
const FEWEST_READINGS: usize = 3;

/// The date ranges whose curves are needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CurveWindows {
    pub current: Window,
    pub previous: Window,
    pub sustained: Window,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "{Change}Curve")]
pub struct CurveDelta<Change> {
    pub window_days: i64,
    pub current_window: DateRange,
    pub previous_window: DateRange,
    /// By duration: `60s`, `300s`, ... Null when a window has too few readings.
    pub anchors: Option<IndexMap<String, Change>>,
    /// Above 0 when short efforts gained more than long ones, in percentage points.
    pub rotation_index: Option<f64>,
    pub note: String,
    /// The curves could not be fetched in this run, so any values are from an earlier one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct DateRange {
    pub start: NaiveDate,
    pub end: NaiveDate,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PowerChange {
    pub current_watts: Option<f64>,
    pub previous_watts: Option<f64>,
    pub pct_change: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HeartRateChange {
    pub current_bpm: Option<f64>,
    pub previous_bpm: Option<f64>,
    pub pct_change: Option<f64>,
}

/// What tells the power comparison from that of heart rate.
struct Measure<Change> {
    /// The first two count as short efforts and the last two as long.
    durations: &'static [u32],
    note: &'static str,
    /// Takes the current reading, the previous one and the change.
    anchor: fn(Option<f64>, Option<f64>, Option<f64>) -> Change,
}

const POWER: Measure<PowerChange> = Measure {
    durations: &[5, 60, 300, 1200, 3600],
    note: "Best cycling power at each duration, in the last 28 days and the 28 before. \
           rotation_index is the mean change at 5s and 60s less that at 1200s and 3600s: positive \
           when short efforts gained more, negative when long ones did. Each window needs 3 \
           readings.",
    anchor: |current_watts, previous_watts, pct_change| PowerChange {
        current_watts,
        previous_watts,
        pct_change,
    },
};

const HEART_RATE: Measure<HeartRateChange> = Measure {
    durations: &[60, 300, 1200, 3600],
    note: "Highest heart rate held for each duration in any sport, in the last 28 days and the 28 \
           before. rotation_index is the mean change at 60s and 300s less that at 1200s and \
           3600s: positive when short efforts gained more, negative when long ones did. Each \
           window needs 3 readings. A rise can mean fitness, or fatigue, heat or dehydration: \
           check it against HRV, resting HR, RPE and the conditions.",
    anchor: |current_bpm, previous_bpm, pct_change| HeartRateChange {
        current_bpm,
        previous_bpm,
        pct_change,
    },
};

pub fn curve_windows(today: NaiveDate) -> CurveWindows {
    CurveWindows {
        current: Window::ending(today, WINDOW_DAYS),
        previous: Window::ending(today.plus(-WINDOW_DAYS), WINDOW_DAYS),
        sustained: Window::ending(today, SUSTAINED_DAYS),
    }
}

pub(super) fn power(inputs: &Inputs) -> CurveDelta<PowerChange> {
    POWER.compare(inputs, inputs.athlete.curves.power.as_ref())
}

pub(super) fn heart_rate(inputs: &Inputs) -> CurveDelta<HeartRateChange> {
    HEART_RATE.compare(inputs, inputs.athlete.curves.heart_rate.as_ref())
}

/// How far `value` is above `reference`, in percent.
pub(super) fn percent_over(value: Option<f64>, reference: Option<f64>) -> Option<f64> {
    let reference = reference.filter(|reference| *reference != 0.0)?;
    Some(round((value? - reference) / reference * 100.0, 1))
}

pub(super) fn anchor_key(seconds: u32) -> String {
    format!("{seconds}s")
}

impl From<Window> for DateRange {
    fn from(window: Window) -> Self {
        Self { start: window.first, end: window.last }
    }
}

impl<Change> Measure<Change> {
    fn compare(&self, inputs: &Inputs, curves: Option<&CurveChange>) -> CurveDelta<Change> {
        let windows = curve_windows(inputs.today);
        let block = |anchors, rotation_index, note| CurveDelta {
            window_days: WINDOW_DAYS,
            current_window: windows.current.into(),
            previous_window: windows.previous.into(),
            anchors,
            rotation_index,
            note,
            stale: inputs.is_stale(Source::Curves),
        };
        let (current, previous) = match self.comparable(curves) {
            Ok(curves) => curves,
            Err(note) => return block(None, None, note),
        };
        let change = |seconds: u32| percent_over(current.at(seconds), previous.at(seconds));
        let anchors = self.durations.iter().map(|&seconds| {
            let anchor = (self.anchor)(current.at(seconds), previous.at(seconds), change(seconds));
            (anchor_key(seconds), anchor)
        });
        let mean_change = |pair: Option<&[u32; 2]>| {
            let [first, second] = pair?.map(change);
            Some((first? + second?) / 2.0)
        };
        let rotation = mean_change(self.durations.first_chunk())
            .zip(mean_change(self.durations.last_chunk()))
            .map(|(short, long)| short - long);
        block(Some(anchors.collect()), rounded(rotation, 1), self.note.to_owned())
    }

    /// The current and the previous curve, or a note on why they cannot be compared.
    fn comparable<'a>(
        &self,
        curves: Option<&'a CurveChange>,
    ) -> Result<(&'a Curve, &'a Curve), String> {
        let curves = curves.ok_or("The curves are unavailable: they could not be fetched.")?;
        let (current, previous) = match (&curves.current, &curves.previous) {
            (Some(current), Some(previous)) => Ok((current, previous)),
            (None, None) => Err("Not enough data: neither window has a curve."),
            (None, _) => Err("Not enough data: the current window has no curve."),
            (_, None) => Err("Not enough data: the previous window has no curve."),
        }?;
        let [now, before] = [current, previous]
            .map(|curve| self.durations.iter().filter_map(|&seconds| curve.at(seconds)).count());
        if now.min(before) < FEWEST_READINGS {
            return Err(format!(
                "Too few readings: {now} in the current window and {before} in the previous one. \
                 Each needs {FEWEST_READINGS}."
            ));
        }
        Ok((current, previous))
    }
}
