//! A workout's steps, reduced to what a summary needs: their text and how hard they are.

use feedzone_model::format::minutes_and_seconds;
use feedzone_model::{Family, Step, Target};

use crate::display::duration;
use crate::numbers::{nonzero, round_to_i64};

pub(super) enum Node {
    Plain(Plain),
    /// Never empty.
    Repeat {
        reps: i64,
        children: Vec<Node>,
    },
}

pub(super) struct Plain {
    /// `4m`, `1km` or `400mtr`.
    pub(super) length: String,
    /// The length with the target: `4m @310W`.
    pub(super) text: String,
    level: Option<(Kind, f64)>,
}

/// Only targets of one kind can be compared.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Watts,
    Bpm,
    Speed,
    PercentFtp,
    PercentLthr,
    PercentHr,
    PercentPace,
    PowerZone,
    HrZone,
    PaceZone,
}

/// The steps that have a length. `None` if a repeat's count makes no sense.
pub(super) fn read(steps: &[Step], family: Family) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    for step in steps {
        let Some(children) = &step.steps else {
            nodes.extend(Plain::of(step, family).map(Node::Plain));
            continue;
        };
        let children = read(children, family)?;
        if !children.is_empty() {
            let reps =
                Some(nonzero(step.reps).map_or(1, round_to_i64)).filter(|reps| *reps >= 1)?;
            nodes.push(Node::Repeat { reps, children });
        }
    }
    Some(nodes)
}

impl Node {
    pub(super) fn plain(&self) -> Option<&Plain> {
        match self {
            Self::Plain(step) => Some(step),
            Self::Repeat { .. } => None,
        }
    }
}

impl Plain {
    fn of(step: &Step, family: Family) -> Option<Self> {
        let length = match step.distance.map(round_to_i64) {
            Some(metres @ 1..) if metres % 1000 == 0 => format!("{}km", metres / 1000),
            Some(metres @ 1..) => format!("{metres}mtr"),
            _ => duration(nonzero(step.duration)?),
        };
        let (text, level) = match target(step) {
            Some((kind, first, None)) => {
                (format!("{length} @{}", kind.text(&[first], family)), Some((kind, first)))
            }
            Some((kind, first, Some(last))) => {
                let text = format!("{length} @{}", kind.text(&[first, last], family));
                (text, Some((kind, (first + last) / 2.0)))
            }
            None => (length.clone(), None),
        };
        Some(Self { length, text, level })
    }

    /// At 70 % of the work or less.
    pub(super) fn is_recovery_from(&self, work: &Self) -> bool {
        self.level.zip(work.level).is_some_and(|((kind, level), (work_kind, work_level))| {
            kind == work_kind && work_level > 0.0 && level * 10.0 <= work_level * 7.0
        })
    }
}

/// The first usable target, resolved ones before written ones: its kind, and one number or two.
fn target(step: &Step) -> Option<(Kind, f64, Option<f64>)> {
    let resolved = [(&step.watts, Kind::Watts), (&step.bpm, Kind::Bpm), (&step.speed, Kind::Speed)]
        .into_iter()
        .filter_map(|(target, kind)| Some((target.as_ref()?, kind)));
    let written = [&step.power, &step.hr, &step.pace]
        .into_iter()
        .flatten()
        .filter_map(|target| Some((target, Kind::of(target.units.as_deref()?)?)));
    resolved.chain(written).find_map(|(target, kind): (&Target, Kind)| {
        let (first, last) = match target.value {
            Some(value) => (value, None),
            None => (target.start?, Some(target.end?)),
        };
        let moving = first > 0.0 && last.is_none_or(|last| last > 0.0);
        (kind != Kind::Speed || moving).then_some((kind, first, last))
    })
}

impl Kind {
    fn of(units: &str) -> Option<Self> {
        Some(match units {
            "w" => Self::Watts,
            "bpm" => Self::Bpm,
            "%ftp" => Self::PercentFtp,
            "%lthr" => Self::PercentLthr,
            "%hr" => Self::PercentHr,
            "%pace" => Self::PercentPace,
            "power_zone" => Self::PowerZone,
            "hr_zone" => Self::HrZone,
            "pace_zone" => Self::PaceZone,
            _ => return None,
        })
    }

    fn text(self, numbers: &[f64], family: Family) -> String {
        let (metres, per) = match family {
            Family::Swim => (100.0, "/100m"),
            Family::Rowing => (500.0, "/500m"),
            _ => (1000.0, "/km"),
        };
        let (before, after) = match self {
            Self::Watts => ("", "W"),
            Self::Bpm => ("", "bpm"),
            Self::Speed => ("", per),
            Self::PercentFtp => ("", "% FTP"),
            Self::PercentLthr => ("", "% LTHR"),
            Self::PercentHr => ("", "% HR"),
            Self::PercentPace => ("", "% Pace"),
            Self::PowerZone => ("Z", ""),
            Self::HrZone => ("Z", " HR"),
            Self::PaceZone => ("Z", " Pace"),
        };
        let write = |number: &f64| {
            if self == Self::Speed {
                minutes_and_seconds((metres / number).round_ties_even())
            } else {
                round_to_i64(*number).to_string()
            }
        };
        format!("{before}{}{after}", numbers.iter().map(write).collect::<Vec<_>>().join("-"))
    }
}
