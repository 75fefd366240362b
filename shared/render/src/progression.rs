//! A key workout's progress in words, for the brief and the coach.

use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::workouts::key_workouts::{NextTarget, Session};

use crate::words::{self, Wording, number};

pub(crate) fn place(indoor: bool) -> &'static str {
    if indoor { "indoors" } else { "outdoors" }
}

/// What changed from one session of a workout to the next.
pub(crate) fn changes(last: Session, before: Session, wording: Wording) -> Option<String> {
    let change = |label: &str, measure| {
        let [then, now] = [before, last].map(|session| session.work.total.mean.get(measure));
        Some(format!("{label} {}", wording.change(measure, then?, now?)))
    };
    let output = last.output_measure();
    let label = if output == Measure::Pace { "mean pace" } else { "mean power" };
    let changes = [
        change(label, output).filter(|_| output != Measure::HeartRate),
        change("avg HR", Measure::HeartRate),
    ];
    Some(words::listed(changes)).filter(|text| !text.is_empty())
}

/// The reps to aim for, with the watts for indoors and outdoors where both are known.
pub(crate) fn target(next: &NextTarget, wording: Wording) -> String {
    let places = match next.watts_elsewhere {
        Some(watts) if watts == next.value => " indoors or out".to_owned(),
        Some(watts) => {
            format!(" {}, {} W {}", place(next.indoor), number(watts), place(!next.indoor))
        }
        None => String::new(),
    };
    wording.set(&next.set) + &places
}
