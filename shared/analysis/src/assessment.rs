//! Where the athlete stands: each question answered once, for every file, page and reply.

mod adherence;

pub use adherence::Adherence;

use chrono::NaiveDate;

use crate::Inputs;
use crate::body::health::HealthContext;
use crate::body::mornings::Mornings;
use crate::body::recovery::Recovery;
use crate::inputs::ftp::FtpLog;
use crate::racing::RacePlan;
use crate::season::event;
use crate::season::phase::{self, Phase, PhaseDetection};
use crate::season::races::RaceCalendar;
use crate::season::stage::{Block, Season, Stage};
use crate::today::Verdict;
use crate::today::alerts::{Alerts, Evidence};
use crate::training::ability::Ability;
use crate::training::capability::{Capability, Sources};
use crate::training::days::Days;
use crate::training::fitness::Fitness;
use crate::training::load::Load;
use crate::training::projection::{Levels, Projection};
use crate::training::thresholds::Thresholds;
use crate::training::weeks::{self, WeekStats};
use crate::training::weight::Weight;
use crate::training::zones::Intensity;
use crate::workouts::execution::Execution;
use crate::workouts::key_workouts::{self, KeyWorkout};
use crate::workouts::memory;

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub thresholds: Thresholds,
    /// The log of the inputs, with today's FTP noted.
    pub ftp_log: FtpLog,
    pub fitness: Fitness,
    pub projection: Projection,
    pub load: Load,
    pub intensity: Intensity,
    pub capability: Capability,
    pub ability: Ability,
    pub weight: Option<Weight>,
    /// Section 11's baselines. They describe, and decide nothing.
    pub recovery: Recovery,
    pub mornings: Mornings,
    pub health: HealthContext,
    pub races: RaceCalendar,
    /// Of the next races, soonest first.
    pub race_plans: Vec<RacePlan>,
    /// The last 180 days, oldest first.
    pub weeks: Vec<WeekStats>,
    /// What each of `weeks` looks like in hindsight.
    pub week_phases: Vec<Option<Phase>>,
    /// Section 11's reading of the weeks behind. It describes, and decides nothing.
    pub detected_phase: PhaseDetection,
    pub season: Season,
    /// Today's phase and week.
    pub stage: Stage,
    pub block: Block,
    pub verdict: Verdict,
    pub alerts: Alerts,
    /// Every activity of today and the 14 days before that has planned steps or reps, steady ones
    /// too, step by step. Newest first.
    pub executions: Vec<Execution>,
    /// Each kind of workout with reps, with all its sessions. The one done last comes first.
    pub key_workouts: Vec<KeyWorkout>,
}

impl Assessment {
    /// That of redacted inputs, for the athlete's own documents. Nothing private decides anything, so
    /// it only gains the names of illnesses and injuries.
    pub fn with_private_text(self, inputs: &Inputs) -> Self {
        Self { health: HealthContext::of(inputs), ..self }
    }

    pub fn race_plan(&self, date: NaiveDate) -> Option<&RacePlan> {
        self.race_plans.iter().find(|plan| plan.race.date == date)
    }

    /// What the finished week that holds the date looks like in hindsight.
    pub fn phase_of_week(&self, date: NaiveDate) -> Option<Phase> {
        let mut weeks = self.weeks.iter().zip(&self.week_phases);
        *weeks.find(|(week, _)| week.dates.contains(date))?.1
    }

    /// Fitness, fatigue and form at the end of a past day, or now. The service's figures for today
    /// also count what is only planned.
    pub fn levels_on(&self, inputs: &Inputs, date: NaiveDate) -> Option<Levels> {
        if date == inputs.today {
            return Some(Levels {
                fitness: self.fitness.ctl?,
                fatigue: self.fitness.atl?,
                form: self.fitness.tsb?,
            });
        }
        let day = inputs.athlete.wellness_on(date).filter(|_| date < inputs.today)?;
        Some(Levels::new(day.ctl?, day.atl?))
    }
}

pub fn assess(inputs: &Inputs) -> Assessment {
    let thresholds = Thresholds::of(inputs);
    let ftp_log = inputs.ftp_log.updated(|series| thresholds.ftp(series), inputs.today);
    let days = Days::of(inputs);
    let fitness = Fitness::of(inputs, &days);
    let recovery = Recovery::of(inputs);
    let load = Load::of(inputs, &days, &recovery);
    let intensity = Intensity::of(inputs, &days, load.primary_sport);
    let sources = Sources { thresholds: &thresholds, ftp_log: &ftp_log, intensity: &intensity };
    let capability = Capability::of(inputs, sources);
    let events = event::all(inputs.athlete, &inputs.planning.goals, inputs.today);
    let races = RaceCalendar::of(inputs, &days, &fitness, &events);
    let ability = Ability::of(inputs.athlete, inputs.today);
    let race_plans = RacePlan::coming(inputs, ability.runner, &events);
    let weeks = weeks::last_180_days(inputs, &days, &fitness);
    let week_phases = phase::of_each_week(&weeks, days.first_training_day);
    let detected_phase =
        PhaseDetection::of(inputs, &days, &weeks, &week_phases, &races, load.primary_sport);
    let mornings = Mornings::judge(inputs);
    let verdict = Verdict::judge(inputs, mornings.today());
    let evidence = Evidence {
        inputs,
        verdict: &verdict,
        mornings: &mornings,
        load: &load,
        capability: &capability,
        races: &races,
    };
    let alerts = Alerts::check(&evidence);
    let key_workouts = key_workouts::of(&evidence, memory::remembered(inputs, &fitness));
    let does_intervals = key_workouts.iter().any(|workout| workout.is_regular(inputs.today));
    let season = Season::new(inputs, events, detected_phase.phase, does_intervals);
    let stage = season.stage(inputs, inputs.today);
    let verdict = Verdict { has_warnings: !alerts.printed().is_empty(), ..verdict };
    Assessment {
        executions: memory::recent(inputs, &fitness),
        weight: Weight::of(inputs, &thresholds, &ftp_log),
        projection: Projection::of(inputs),
        health: HealthContext::of(inputs),
        block: season.block(inputs, &stage),
        thresholds,
        ftp_log,
        fitness,
        load,
        intensity,
        capability,
        recovery,
        mornings,
        ability,
        races,
        race_plans,
        weeks,
        week_phases,
        detected_phase,
        season,
        stage,
        verdict,
        alerts,
        key_workouts,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::Case;

    #[test]
    fn private_data_changes_only_the_text_of_an_illness() {
        let private = json!({"hrv": 60, "spo2": 88, "systolic": 170, "body_fat": 9, "menstrual_phase": "PERIOD"});
        let case = Case::new()
            .profile(
                json!({"date_of_birth": "1950-01-01", "city": "Secretville", "notes": "Asthma"}),
            )
            .loads(&[60; 40])
            .wellness(0, private)
            .event(-1, json!({"category": "SICK", "name": "Covid", "description": "Fever"}))
            .event(0, json!({"category": "INJURED", "name": "Left knee"}))
            .event(20, json!({"category": "RACE_A", "name": "Marathon", "sport": "Run"}));
        case.run(|inputs| {
            let mut athlete = inputs.athlete.clone();
            athlete.redact();
            let open = assess(&Inputs { athlete: &athlete, ..*inputs });
            assert_ne!(open, assess(inputs));
            assert_eq!(open.with_private_text(inputs), assess(inputs));
        });
    }
}
