//! Changes to thresholds and rules that the last weeks suggest. The coach never makes one itself.

use feedzone_analysis::prescription::targets::{Measure, Scale};
use feedzone_analysis::training::agenda::Period;
use feedzone_analysis::wording::{Wording, duration, number};
use feedzone_analysis::workouts::execution::Outcome;
use feedzone_model::{DateExt, Window};
use serde::Serialize;

use crate::Situation;
use crate::checkin::Light;
use crate::preferences::Sport;

const EVIDENCE_DAYS: i64 = 42;
/// An estimate that is nearer than this to the setting changes nothing.
const WORTH_A_CHANGE: f64 = 0.03;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Proposal {
    pub change: String,
    pub evidence: Vec<String>,
    pub against: Vec<String>,
    /// How the athlete makes the change.
    pub how: String,
}

pub fn of(situation: &Situation) -> Vec<Proposal> {
    let thresholds = situation.sports().into_iter().filter_map(|sport| threshold(situation, sport));
    thresholds.chain(hours(situation)).chain(load_weeks(situation)).collect()
}

fn threshold(situation: &Situation, sport: Sport) -> Option<Proposal> {
    let (profile, name) = (&situation.inputs.athlete.profile, sport.activity_type());
    let measure = if sport == Sport::Bike { Measure::Power } else { Measure::Pace };
    let set = Scale::of(profile, Some(name), false).threshold(measure)?;
    let workouts = situation.assessment.key_workouts.iter();
    let sessions: Vec<_> = (workouts.filter(|workout| Sport::of(workout.family) == Some(sport)))
        .flat_map(|workout| &workout.sessions)
        .filter(|done| situation.today().days_since(done.date) <= EVIDENCE_DAYS)
        .filter(|done| !matches!(done.outcome, Outcome::NoPlan | Outcome::NotJudged))
        .collect();
    let count = |outcomes: &[Outcome]| {
        sessions.iter().filter(|done| outcomes.contains(&done.outcome.by_effort())).count()
    };
    let (over, short) = (count(&[Outcome::Over]), count(&[Outcome::Under, Outcome::NotFinished]));
    let (held, all) = (count(&[Outcome::OnTarget]), sessions.len());
    let estimate = situation.assessment.thresholds.eftp.filter(|_| sport == Sport::Bike);
    let by_workouts = match (over, short) {
        _ if all >= 3 && over * 2 > all => Some(set * 1.02),
        _ if all >= 3 && short * 2 > all => Some(set * 0.97),
        _ => None,
    };
    let proposed = estimate
        .filter(|estimate| (estimate / set - 1.0).abs() >= WORTH_A_CHANGE)
        .or(by_workouts)?;
    let (wording, goes_up) = (Wording::of(profile, Some(name)), proposed > set);
    let of_all = |count: usize, what: &str| {
        format!("{count} of the {all} key workouts of the last 6 weeks {what}")
    };
    let findings = [
        estimate.map(|watts| {
            let agrees = (watts > set) == goes_up && (watts / set - 1.0).abs() >= WORTH_A_CHANGE;
            (agrees, format!("the estimate from your power curve is {} W", number(watts)))
        }),
        (over > 0).then(|| (goes_up, of_all(over, "were harder than their target"))),
        (short > 0).then(|| (!goes_up, of_all(short, "fell short"))),
        (held > 0).then(|| (false, of_all(held, "were on target at today's setting"))),
        Some((
            false,
            if goes_up {
                "no test confirms it"
            } else {
                "fatigue, or a lack of all-out efforts, looks the same"
            }
            .to_owned(),
        )),
    ];
    let side = |wanted| {
        findings
            .iter()
            .flatten()
            .filter(|(supports, _)| *supports == wanted)
            .map(|(_, text)| text.clone())
            .collect()
    };
    let (what, flag) = match measure {
        Measure::Power => ("FTP", format!("--ftp {}", number(proposed))),
        _ => ("threshold pace", format!("--threshold-pace {proposed:.3}")),
    };
    Some(Proposal {
        change: format!(
            "Set the {sport} {what} from {} to {}",
            wording.value(measure, set),
            wording.value(measure, proposed)
        ),
        evidence: side(true),
        against: side(false),
        how: format!("feedzone set-threshold --sport {name} {flag} --confirm"),
    })
}

fn hours(situation: &Situation) -> Option<Proposal> {
    let (set, usual) = (situation.preferences.weekly_hours?, situation.usual_hours()?);
    let proposed =
        Some((usual * 2.0).round() / 2.0).filter(|_| !(0.8..=1.15).contains(&(usual / set)))?;
    let weeks =
        (-4..0).filter_map(|offset| Period::week(situation.inputs, offset).all.done.seconds);
    let nearest =
        weeks.min_by(|a, b| (a - set * 3600.0).abs().total_cmp(&(b - set * 3600.0).abs()))?;
    let four_weeks = Window::ending(situation.today(), 28);
    let lost = four_weeks
        .dates()
        .filter(|date| situation.is_ill(*date) || situation.preferences.is_blacked_out(*date))
        .count();
    let against = [
        Some(format!("one of those weeks had {}", duration(nearest))),
        (lost > 0)
            .then(|| format!("{lost} of the last 28 days were lost to illness or blackout dates")),
    ];
    Some(Proposal {
        change: format!("Set the weekly hours from {set} to {proposed}"),
        evidence: vec![format!("the last four weeks came to {} each", duration(usual * 3600.0))],
        against: against.into_iter().flatten().collect(),
        how: format!("weekly_hours = {proposed} under [coach] in feedzone.toml"),
    })
}

fn load_weeks(situation: &Situation) -> Option<Proposal> {
    let days = situation.log.days.range(situation.today().plus(-27)..);
    let lights: Vec<Light> =
        days.filter_map(|(_, day)| Some(day.checkin.as_ref()?.light)).collect();
    let tired = lights.iter().filter(|light| **light >= Light::Yellow).count();
    let green = lights.iter().filter(|light| **light == Light::Green).count();
    (situation.preferences.load_weeks > 2 && lights.len() >= 10 && tired * 3 > lights.len()).then(
        || Proposal {
            change: "Take an easy week after every two weeks of load".to_owned(),
            evidence: vec![format!(
                "{tired} of the last {} check-ins were yellow or red",
                lights.len()
            )],
            against: vec![
                format!("{green} were green"),
                "more easy weeks build fitness more slowly".to_owned(),
            ],
            how: "load_weeks = 2 under [coach] in feedzone.toml".to_owned(),
        },
    )
}
