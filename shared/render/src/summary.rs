//! A few lines on the result of a sync, for the terminal and the job summary.

use chrono::NaiveDate;
use feedzone_analysis::today::alerts::Severity;
use feedzone_analysis::today::{Recommendation, Verdict};
use feedzone_analysis::training::agenda::{AgendaDay, Period, Progress, Totals};
use feedzone_analysis::{Assessment, Inputs, Source, StaleSource};

use crate::text::counted;
use crate::words::{day, duration, hidden, listed, number, signed};
use crate::workouts::Planned;

const READINESS: &str = "Readiness";
const PLANNED: &str = "Planned";
/// The rows that hold only on the day of the sync.
pub(crate) const OF_THE_DAY: [&str; 2] = [READINESS, PLANNED];
const MOST_WORKOUTS: usize = 3;

/// Where the athlete stands, in the rows that the terminal and the front page share.
#[derive(Clone, Debug)]
pub struct Summary {
    pub today: NaiveDate,
    /// Labels and their texts, which may hold the athlete's own.
    pub(crate) rows: Vec<(&'static str, String)>,
    pub stale: Vec<StaleSource>,
}

impl Summary {
    pub fn new(inputs: &Inputs, assessment: &Assessment) -> Self {
        Self { today: inputs.today, rows: rows(inputs, assessment), stale: inputs.stale.to_vec() }
    }

    pub fn lines(&self) -> Vec<String> {
        let rows = self.rows.iter().map(|(label, text)| format!("  {label:<13}{text}"));
        let day = feedzone_model::format::long_day(self.today);
        [day].into_iter().chain(rows).chain(stale(&self.stale)).collect()
    }
}

fn rows(inputs: &Inputs, assessment: &Assessment) -> Vec<(&'static str, String)> {
    let week = Period::of(inputs, inputs.last(7)).all.done;
    let rows = [
        (READINESS, Some(readiness(&assessment.verdict))),
        (PLANNED, Some(planned(inputs))),
        ("Fitness", fitness(assessment)),
        ("Last 7 days", Some(done(week))),
        ("Phase", Some(assessment.stage.to_string())),
        (
            "Next race",
            assessment.races.next_race.as_ref().map(|race| {
                let days = counted(race.days_until.unsigned_abs() as usize, "day", "days");
                format!("{:.60}, {} (in {days})", race.name, day(race.date))
            }),
        ),
    ];
    let rows = rows.into_iter().filter_map(|(label, text)| Some((label, text?)));
    let alerts = assessment.alerts.printed().into_iter().map(|alert| {
        (if alert.severity == Severity::Alarm { "Alarm" } else { "Warning" }, alert.to_string())
    });
    rows.chain(alerts).collect()
}

fn done(week: Totals) -> String {
    // Of hidden activities, a sum that is missing is not 0.
    let known = |sum: Option<f64>| sum.or((week.hidden == 0).then_some(0.0));
    let sums = listed([
        Some(counted(week.count, "activity", "activities")),
        known(week.seconds).map(feedzone_analysis::wording::total_duration),
        known(week.load).map(|load| format!("load {}", number(load))),
    ]);
    sums + &hidden(week).map(|gap| format!(" ({gap})")).unwrap_or_default()
}

/// A line on the sources that failed, if any did.
pub fn stale(sources: &[StaleSource]) -> Option<String> {
    let names: Vec<&str> = sources.iter().map(|stale| source_name(stale.source)).collect();
    (!names.is_empty()).then(|| {
        format!("Could not be fetched, so the last good values stand: {}.", names.join(", "))
    })
}

pub(crate) fn source_name(source: Source) -> &'static str {
    match source {
        Source::Athlete => "profile",
        Source::Activities => "activities",
        Source::Wellness => "wellness",
        Source::Events => "calendar",
        Source::Curves => "power and heart-rate curves",
        Source::Intervals => "intervals",
        Source::Streams => "recordings",
        Source::Messages => "activity comments",
        Source::SavedWorkouts => "saved workouts",
        Source::Garmin => "Garmin readings",
        Source::OtherWearable => "a wearable's readings",
        Source::BusyTimes => "busy times",
    }
}

fn readiness(verdict: &Verdict) -> String {
    let causes = feedzone_analysis::wording::list(&verdict.causes);
    match verdict.recommendation {
        Recommendation::Unknown => "unknown: no recovery data for the day".to_owned(),
        Recommendation::Go => "go".to_owned(),
        Recommendation::Modify if verdict.is_race_day => {
            format!("modify: start only if you feel well ({causes})")
        }
        Recommendation::Modify => format!("modify: train, but more easily ({causes})"),
        Recommendation::Skip => format!("skip: rest ({causes})"),
    }
}

/// Today's workouts.
fn planned(inputs: &Inputs) -> String {
    let planned = AgendaDay::on(inputs, inputs.today).planned;
    let each = planned.iter().take(MOST_WORKOUTS).map(|(event, progress)| {
        let workout = Planned::of(event, &inputs.athlete.profile);
        let rest =
            if *progress == Progress::Done { Some("done".into()) } else { workout.main_part() };
        listed([Some(workout.title()), event.moving_time.map(duration), rest])
    });
    let more = (planned.len() > MOST_WORKOUTS).then(|| "and more".to_owned());
    if planned.is_empty() {
        "nothing".into()
    } else {
        each.chain(more).collect::<Vec<_>>().join("; ")
    }
}

fn fitness(assessment: &Assessment) -> Option<String> {
    let fitness = &assessment.fitness;
    let (ctl, atl, tsb) = (number(fitness.ctl?), number(fitness.atl?), signed(fitness.tsb?));
    Some(format!("{ctl}, fatigue {atl}, form {tsb}"))
}
