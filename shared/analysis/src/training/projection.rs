//! Fitness, fatigue and form day by day, if the calendar is followed.

use chrono::NaiveDate;
use feedzone_model::{Category, DateExt, Event, Window};

use crate::Inputs;
use crate::training::days::{Day, Span, open_load};
use crate::training::fitness::{ATL_DAYS, CTL_DAYS, step};

const FEWEST_DAYS: i64 = 14;
const MOST_DAYS: i64 = 365;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Projection {
    /// From today to the last race or workout, and for two weeks at least. Empty if yesterday's
    /// fitness is not known.
    pub days: Vec<ProjectedDay>,
    /// The date of the last workout on the calendar. Days without one count as rest.
    pub plan_ends: Option<NaiveDate>,
    /// Today's and later ones, soonest first.
    pub races: Vec<ProjectedRace>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProjectedDay {
    pub date: NaiveDate,
    /// Done and still to do. A session without a load counts as 0.
    pub load: f64,
    /// After that load.
    pub levels: Levels,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    pub fitness: f64,
    pub fatigue: f64,
    pub form: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectedRace {
    pub event: Event,
    pub days_to_go: i64,
    /// Before any load of race day, as `projected_race_day_tsb` in `latest.json`.
    pub morning: Option<Levels>,
    /// The last workout before the race. If that is long before, the form is too high.
    pub plan_ends: Option<NaiveDate>,
}

impl Levels {
    pub fn new(fitness: f64, fatigue: f64) -> Self {
        Self { fitness, fatigue, form: fitness - fatigue }
    }

    pub fn after(self, load: f64) -> Self {
        Self::new(step(self.fitness, load, CTL_DAYS), step(self.fatigue, load, ATL_DAYS))
    }

    /// After one day for each of these loads.
    pub fn after_days(self, loads: impl IntoIterator<Item = f64>) -> Self {
        loads.into_iter().fold(self, Self::after)
    }

    /// On the next morning. That day counts without load, so that training on it changes nothing.
    pub fn next_morning(self) -> Self {
        self.after(0.0)
    }

    /// At the end of yesterday. Every projection starts there, because the service's figures for
    /// today also count what is only planned.
    pub fn yesterday(inputs: &Inputs) -> Option<Self> {
        let record = inputs.athlete.wellness_on(inputs.today.plus(-1))?;
        Some(Self::new(record.ctl?, record.atl?))
    }

    /// On the morning of `date`, if the calendar is followed until then.
    pub fn on_morning_of(inputs: &Inputs, date: NaiveDate) -> Option<Self> {
        let before = Window::new(inputs.today, date.plus(-1)).dates();
        let loads = before.map(|date| expected_load(inputs, date));
        Some(Self::yesterday(inputs)?.after_days(loads).next_morning())
    }
}

/// The load of today or a later day: what is done, and what is still to do.
fn expected_load(inputs: &Inputs, date: NaiveDate) -> f64 {
    let done =
        if date == inputs.today { Span(&Day::all(inputs.last(1), inputs)).load() } else { 0.0 };
    done + open_load(date, inputs)
}

impl Projection {
    pub fn of(inputs: &Inputs) -> Self {
        let today = inputs.today;
        let sessions: Vec<&Event> =
            inputs.sessions(Window::new(today, today.plus(MOST_DAYS))).collect();
        let last = sessions.last().map_or(today, |event| event.date()).max(today.plus(FEWEST_DAYS));
        let start = Levels::yesterday(inputs);
        let days: Vec<ProjectedDay> = (Window::new(today, last).dates())
            .scan(start, |levels, date| {
                let load = expected_load(inputs, date);
                *levels = levels.map(|levels| levels.after(load));
                Some(ProjectedDay { date, load, levels: (*levels)? })
            })
            .collect();

        let last_workout = |until: NaiveDate| {
            let workouts =
                sessions.iter().filter(|event| event.category == Some(Category::Workout));
            workouts.map(|event| event.date()).rfind(|date| *date <= until)
        };
        let race = |event: &&Event| {
            let eve =
                days.iter().find(|day| day.date == event.date().plus(-1)).map(|day| day.levels);
            ProjectedRace {
                event: (*event).clone(),
                days_to_go: event.date().days_since(today),
                morning: eve.or(start).map(Levels::next_morning),
                plan_ends: last_workout(event.date()),
            }
        };
        let races = sessions.iter().filter(|event| event.is_race()).map(race).collect();
        Self { plan_ends: last_workout(last), races, days }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::Case;

    #[test]
    fn the_plan_and_earlier_races_shape_race_morning() {
        let case = Case::new()
            .wellness(-1, json!({"ctl": 50, "atl": 60}))
            .event(0, json!({"load": 100}))
            .event(1, json!({"category": "RACE_B", "load": 200}))
            .event(3, json!({"category": "RACE_A", "load": 300}));
        let projection = case.run(Projection::of);
        // By hand, with e^(-1/42) = 0.97647 and e^(-1/7) = 0.86688: 51.18 and 65.32 today, 54.68
        // and 83.25 after the first race.
        let forms: Vec<String> = projection
            .races
            .iter()
            .map(|race| format!("{:.1}", race.morning.unwrap().form))
            .collect();
        assert_eq!(forms, ["-6.7", "-10.4"]);
        let race_week = case.assessed().races.race_week.details.unwrap();
        assert_eq!(race_week.projected_race_day_tsb, Some(-10.4));
        assert_eq!((projection.days.len(), projection.plan_ends), (15, Some(case.today)));

        let unknown = Case::new().event(3, json!({"category": "RACE_A"})).run(Projection::of);
        assert_eq!((unknown.days.len(), unknown.races[0].morning), (0, None));
    }
}
