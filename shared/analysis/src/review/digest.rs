//! The figures of any run of days.

use chrono::NaiveDate;
use feedzone_model::{Activity, DateExt, Wellness, Window, labels};

use super::Diary;
use crate::body::health::is_unwell;
use crate::body::mornings::Level;
use crate::body::recovery::Recovery;
use crate::numbers::{Compare, first_largest, mean, nonzero};
use crate::today::DEEP_FORM;
use crate::training::agenda::Period;
use crate::training::capability::{hr_recovery, steady_decoupling, steady_efficiency};
use crate::training::projection::Levels;
use crate::training::zones::Seiler;
use crate::{Assessment, Inputs};

/// Each mean is over the days, or the sessions, that have the number.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest<'a> {
    pub period: Period,
    pub zones: Seiler,
    /// At the end of the day before the first.
    pub before: Option<Levels>,
    /// At the end of the last day, or now.
    pub after: Option<Levels>,
    pub peak_fitness: Option<f64>,
    pub hrv: Option<f64>,
    pub resting_hr: Option<f64>,
    /// Seconds a night.
    pub sleep: Option<f64>,
    /// Kilograms.
    pub weight: Option<f64>,
    pub feel: Option<f64>,
    pub effort: Option<f64>,
    pub decoupling: Option<f64>,
    pub efficiency: Option<f64>,
    pub hr_recovery: Option<f64>,
    pub longest: Option<&'a Activity>,
}

labels!(
    /// The share of easy time: 80% is the aim, and 75% the least.
    Balance { Easy = "easy", Borderline = "borderline", TooHard = "too hard" }
);

labels!(FlagKind { Unwell = "unwell", PoorRecovery = "poor recovery", DeepFatigue = "deep fatigue" });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flag {
    pub kind: FlagKind,
    pub days: usize,
    pub last: NaiveDate,
}

/// How far `now` is above `then`.
pub fn percent_change(then: Option<f64>, now: Option<f64>) -> Option<f64> {
    Some((now? / then.filter(|then| *then > 0.0)? - 1.0) * 100.0)
}

impl<'a> Digest<'a> {
    /// Days after today count only with their plan.
    pub fn of(inputs: &Inputs<'a>, assessment: &Assessment, dates: Window) -> Self {
        Self::from_diary(&Diary::of(inputs, dates), inputs, assessment, dates)
    }

    /// The diary holds all these dates.
    pub(super) fn from_diary(
        diary: &Diary,
        inputs: &Inputs<'a>,
        assessment: &Assessment,
        dates: Window,
    ) -> Self {
        let past = Window::new(dates.first, dates.last.min(inputs.today));
        let ((agenda, span), activities) =
            (diary.within(dates), inputs.athlete.activities_in(past));
        let per_day = |read: fn(&Wellness) -> Option<f64>| mean(span.readings(read));
        let per_session =
            |read: fn(&Activity) -> Option<f64>| mean(activities.iter().filter_map(read));
        let levels = |date| assessment.levels_on(inputs, date);
        let zones = Seiler::of(span.zones());
        Self {
            period: Period::of_days(dates, agenda),
            zones,
            before: levels(dates.first.plus(-1)),
            after: levels(past.last),
            peak_fitness: past.dates().filter_map(levels).map(|day| day.fitness).reduce(f64::max),
            hrv: per_day(Wellness::valid_hrv),
            resting_hr: per_day(Wellness::valid_resting_hr),
            sleep: per_day(|day| nonzero(day.sleep_secs)),
            weight: per_day(|day| nonzero(day.weight)),
            feel: per_session(|done| nonzero(done.feel)),
            effort: per_session(|done| nonzero(done.rpe)),
            decoupling: per_session(steady_decoupling),
            efficiency: per_session(steady_efficiency),
            hr_recovery: per_session(hr_recovery),
            longest: first_largest(
                activities.iter().filter(|done| done.moving_time.above(0.0)),
                |done| done.moving_time,
            ),
        }
    }

    pub fn seconds(&self) -> Option<f64> {
        self.period.all.done.seconds
    }

    pub fn load(&self) -> Option<f64> {
        self.period.all.done.load
    }

    pub fn daily_load(&self) -> Option<f64> {
        Some(self.load()? / self.period.dates.dates().count() as f64)
    }

    pub fn strain(&self, monotony: f64) -> Option<f64> {
        Some(self.load()? * monotony)
    }

    pub fn weekly_seconds(&self) -> Option<f64> {
        Some(self.seconds()? * 7.0 / self.period.dates.dates().count() as f64)
    }

    /// How many planned sessions were done, and how many are no longer to do.
    pub fn kept(&self) -> Option<(usize, usize)> {
        self.period.all.kept()
    }

    /// Of the two whole numbers, so that the three agree as they are printed.
    pub fn fitness_change(&self) -> Option<f64> {
        Some(self.after?.fitness.round_ties_even() - self.before?.fitness.round_ties_even())
    }

    /// Fitness gained in a week.
    pub fn ramp(&self, today: NaiveDate) -> Option<f64> {
        let dates = self.period.dates;
        let days = dates.last.min(today).days_since(dates.first) + 1;
        (days >= 7).then_some((self.after?.fitness - self.before?.fitness) * 7.0 / days as f64)
    }

    /// By the share as it is printed.
    pub fn balance(&self) -> Option<Balance> {
        Some(match self.zones.z1_pct?.round_ties_even() {
            80.0.. => Balance::Easy,
            75.0.. => Balance::Borderline,
            _ => Balance::TooHard,
        })
    }

    /// The mean of each morning's recovery index.
    pub fn recovery_index(&self, inputs: &Inputs) -> Option<f64> {
        mean(self.past(inputs).filter_map(|date| Recovery::index_on(inputs.athlete, date)))
    }

    pub fn flags(&self, inputs: &Inputs, assessment: &Assessment) -> Vec<Flag> {
        let holds = |kind, date| match kind {
            FlagKind::Unwell => is_unwell(inputs, date),
            FlagKind::PoorRecovery => assessment
                .mornings
                .within(Window::new(date, date))
                .any(|morning| morning.is_measured() && morning.level >= Level::Low),
            FlagKind::DeepFatigue => {
                assessment.levels_on(inputs, date).map(|day| day.form).below(DEEP_FORM)
            }
        };
        let flag = |kind| {
            let dates: Vec<_> = self.past(inputs).filter(|date| holds(kind, *date)).collect();
            Some(Flag { kind, days: dates.len(), last: *dates.last()? })
        };
        let kinds = [FlagKind::Unwell, FlagKind::PoorRecovery, FlagKind::DeepFatigue];
        kinds.into_iter().filter_map(flag).collect()
    }

    fn past(&self, inputs: &Inputs) -> impl Iterator<Item = NaiveDate> + use<> {
        Window::new(self.period.dates.first, self.period.dates.last.min(inputs.today)).dates()
    }
}

impl crate::training::agenda::Tally {
    /// How many planned sessions were done, and how many are no longer to do.
    pub fn kept(&self) -> Option<(usize, usize)> {
        let due = self.planned.count - self.left.count;
        (due > 0).then_some((due - self.missed.count, due))
    }
}
