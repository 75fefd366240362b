//! A plan as rows of seconds and watts, with its repeats written out.

use feedzone_model::{Event, Step, Target};
use schemars::JsonSchema;
use serde::Serialize;

use super::PlanStatus;

const LONGEST_STEP: f64 = 604_800.0;
const MOST_WATTS: f64 = 3000.0;
/// A plan with more steps than this, written out, is not read.
const MOST_STEPS: usize = 2000;
/// A set has at least this many efforts, and rests of under this many seconds.
const SET: (usize, u64) = (3, 60);

/// One value, or the two ends of a range. A ramp counts as its middle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Watts {
    Single(f64),
    Range([f64; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Timeline {
    pub(super) rows: Vec<Row>,
}

/// A step, or a set of like efforts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Row {
    /// Of one effort.
    pub(super) seconds: u64,
    pub(super) target: Option<Watts>,
    pub(super) efforts: u64,
    pub(super) rest: Option<Rest>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rest {
    pub(super) seconds: u64,
    pub(super) watts: f64,
    /// As many as the efforts, or one fewer.
    pub(super) count: u64,
}

impl Watts {
    pub(super) fn ends(self) -> [f64; 2] {
        match self {
            Self::Single(watts) => [watts; 2],
            Self::Range(ends) => ends,
        }
    }

    /// `None` without a mean.
    pub(super) fn is_met_by(self, mean: Option<f64>) -> Option<bool> {
        mean.map(|mean| match self {
            Self::Single(watts) => (mean - watts).abs() <= 0.05 * watts,
            Self::Range([low, high]) => (low..=high).contains(&mean),
        })
    }

    pub(super) fn middle(self) -> f64 {
        let [low, high] = self.ends();
        low.midpoint(high)
    }

    fn of(step: &Step, ftp: Option<f64>) -> Option<Self> {
        let written = step.power.as_ref().and_then(|power| {
            let whole = match power.units.as_deref()? {
                "w" | "watts" => 100.0,
                "%" | "%ftp" | "percent_ftp" => ftp?,
                _ => return None,
            };
            let (start, end) = single(power).or(range(power))?;
            Some((start * whole / 100.0, end * whole / 100.0))
        });
        let (start, end) = written.or_else(|| {
            // The service gives a single value a band, and a range a middle.
            let given = step.watts.as_ref()?;
            let is_range = step
                .power
                .as_ref()
                .is_some_and(|own| !feedzone_analysis::prescription::targets::is_single(own));
            range(given).filter(|_| is_range).or(single(given)).or(range(given))
        })?;
        let watts = if start == end || step.ramp == Some(true) {
            Self::Single(start.midpoint(end))
        } else {
            Self::Range([start.min(end), start.max(end)])
        };
        [start, end].iter().all(|end| (0.0..=MOST_WATTS).contains(end)).then_some(watts)
    }
}

fn single(target: &Target) -> Option<(f64, f64)> {
    target.value.map(|value| (value, value))
}

fn range(target: &Target) -> Option<(f64, f64)> {
    target.start.zip(target.end)
}

impl Timeline {
    pub(super) fn of(event: &Event, ftp: Option<f64>) -> Result<Self, PlanStatus> {
        if event.steps.is_empty() {
            return Err(if event.has_empty_steps {
                PlanStatus::NoSteps
            } else {
                PlanStatus::MissingSteps
            });
        }
        let steps = written_out(&event.steps, ftp)
            .filter(|steps| steps.iter().any(|step| step.target.is_some()))
            .ok_or(PlanStatus::UnsupportedSteps)?;
        let (mut rows, mut left) = (Vec::new(), &steps[..]);
        while let Some(first) = left.first() {
            let (row, taken) = opening_set(left).unwrap_or((*first, 1));
            rows.push(row);
            left = &left[taken..];
        }
        let timeline = Self { rows };
        match event.steps_duration {
            Some(total) if (total - timeline.seconds() as f64).abs() <= 1.0 => Ok(timeline),
            _ => Err(PlanStatus::PlanTotalMismatch),
        }
    }

    pub(super) fn seconds(&self) -> u64 {
        self.rows.iter().map(Row::whole_length).sum()
    }

    /// Each row with the second at which it starts.
    pub(super) fn starts(&self) -> impl Iterator<Item = (i64, &Row)> {
        self.rows.iter().scan(0, |next, row| {
            Some((std::mem::replace(next, *next + row.whole_length() as i64), row))
        })
    }

    /// The start, length and watts of every step that has a target, rests too.
    pub(super) fn targets(&self) -> Vec<(i64, u64, f64)> {
        let mut targets = Vec::new();
        for (start, row) in self.starts() {
            for (effort, at) in (0..).zip(row.effort_starts(start)) {
                targets.extend(row.target.map(|target| (at, row.seconds, target.middle())));
                let rest = row.rest.filter(|rest| effort < rest.count);
                targets
                    .extend(rest.map(|rest| (at + row.seconds as i64, rest.seconds, rest.watts)));
            }
        }
        targets
    }
}

impl Row {
    fn whole_length(&self) -> u64 {
        self.seconds * self.efforts + self.rest.map_or(0, |rest| rest.seconds * rest.count)
    }

    pub(super) fn effort_starts(&self, start: i64) -> impl Iterator<Item = i64> + Clone + use<> {
        let period = self.seconds + self.rest.map_or(0, |rest| rest.seconds);
        (0..self.efforts).map(move |effort| start + (effort * period) as i64)
    }
}

/// `None` if a step has no duration.
fn written_out(steps: &[Step], ftp: Option<f64>) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    for step in steps {
        if let Some(inner) = &step.steps {
            let (inner, reps) = (written_out(inner, ftp)?, step.reps.unwrap_or(1.0) as usize);
            let count = inner.len().saturating_mul(reps).min(MOST_STEPS + 1);
            rows.extend(inner.iter().cycle().take(count));
        } else {
            let seconds = step.duration.filter(|seconds| (1.0..=LONGEST_STEP).contains(seconds))?;
            let (seconds, target) = (seconds.round() as u64, Watts::of(step, ftp));
            rows.push(Row { seconds, target, efforts: 1, rest: None });
        }
        if rows.len() > MOST_STEPS {
            return None;
        }
    }
    Some(rows)
}

/// The set with which these steps begin, and how many of them it takes.
fn opening_set(steps: &[Row]) -> Option<(Row, usize)> {
    let [work, rest, ..] = steps else { return None };
    let (Watts::Single(hard), Watts::Single(easy)) = (work.target?, rest.target?) else {
        return None;
    };
    let due = [work, rest].into_iter().cycle();
    let taken = steps.iter().zip(due).take_while(|(step, due)| step == due).count();
    let (efforts, is_recovery) = (taken.div_ceil(2), hard > 0.0 && easy * 10.0 <= hard * 7.0);
    let rests = Rest { seconds: rest.seconds, watts: easy, count: taken as u64 / 2 };
    (is_recovery && efforts >= SET.0 && rest.seconds < SET.1)
        .then_some((Row { efforts: efforts as u64, rest: Some(rests), ..*work }, taken))
}
