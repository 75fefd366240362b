//! An athlete's days with the weekly loop: the coach writes to a calendar, and they do most of it.

use chrono::{Datelike, Days, NaiveDate, Weekday};
use feedzone_analysis::details::Details;
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_analysis::season::event::{Description, add_goals};
use feedzone_analysis::{Inputs, Options, assess};
use feedzone_coaching::calendar::Change;
use feedzone_coaching::log::{Entry, Log};
use feedzone_coaching::preferences::{Experience, Goal, Preferences, Recurring, Sport};
use feedzone_coaching::{Situation, season, week};
use feedzone_model::{Activity, Athlete, Category, Event, LocalTime, Profile, Timezone};
use serde_json::json;

use crate::athlete::{Person, START};
use crate::calendar::Workout;

#[derive(Default)]
pub(crate) struct Season {
    /// What the calendar held on each day's morning.
    pub(crate) planned: Vec<Workout>,
    /// With the weeks before the first plan.
    pub(crate) done: Vec<Workout>,
    /// The verdict on the race: at the start, and in the last week before the taper.
    pub(crate) outlooks: Vec<(NaiveDate, String)>,
}

struct Life {
    profile: Profile,
    preferences: Preferences,
    log: Log,
    activities: Vec<Activity>,
    events: Vec<Event>,
    last_id: i64,
}

fn sport(name: &str) -> Sport {
    match name {
        "Ride" => Sport::Bike,
        "Run" => Sport::Run,
        _ => Sport::Swim,
    }
}

fn midnight(date: NaiveDate) -> LocalTime {
    LocalTime::at(date, chrono::NaiveTime::MIN)
}

fn preferences(person: &Person) -> Preferences {
    let club_ride = Recurring {
        day: Weekday::Sat,
        sport: Sport::Bike,
        minutes: 150,
        name: "Club ride".into(),
        is_hard: false,
    };
    Preferences {
        goals: vec![Goal {
            text: person.goal.clone(),
            description: Description::read(&person.goal),
        }],
        weekly_hours: person.hours,
        minutes: person.minutes,
        blackout: person.away.into_iter().collect(),
        days: person.days.iter().map(|(name, days)| (sport(name), days.clone())).collect(),
        long_day: person.long_day,
        gym_sessions: Some(person.gym),
        recurring: person.has_club_ride.then_some(club_ride).into_iter().collect(),
        experience: (person.is_beginner
            && (person.seed.is_multiple_of(3) || person.habit.len() > 2))
            .then_some(Experience::Beginner),
        avoid: person.no_run_until.map(|last| (Sport::Run, Some(last))).into_iter().collect(),
        ..Preferences::default()
    }
}

impl Life {
    fn think<T>(&self, today: NaiveDate, think: impl FnOnce(&Situation) -> T) -> T {
        let mut athlete = Athlete::new(
            self.profile.clone(),
            self.activities.clone(),
            Vec::new(),
            self.events.clone(),
        );
        let planning = &self.log.planning(&self.preferences, today);
        add_goals(&mut athlete, &planning.goals, today);
        let inputs = &Inputs {
            athlete: &athlete,
            details: &Details::default(),
            ftp_log: &FtpLog::default(),
            options: &Options::default(),
            self_report: &self.log.self_report(today),
            planning,
            stale: &[],
            run: &Default::default(),
            timezone: &Timezone::UTC,
            now: today.and_hms_opt(6, 0, 0).unwrap().and_utc(),
            today,
        };
        think(&Situation {
            inputs,
            assessment: &assess(inputs),
            preferences: &self.preferences,
            log: &self.log,
        })
    }

    fn write(&mut self, change: Change) {
        match change {
            Change::Remove { event } => self.events.retain(|each| each.id != Some(event)),
            Change::Workout { id, session, text } => {
                self.events.retain(|each| each.external_id.as_ref() != Some(&id));
                let read = Workout::read(
                    session.date,
                    &session.sport,
                    &session.name,
                    &text,
                    session.minutes.into(),
                );
                self.last_id += 1;
                self.events.push(Event {
                    id: Some(self.last_id),
                    start: midnight(session.date),
                    category: Some(Category::Workout),
                    indoor: Some(session.indoor),
                    moving_time: Some((read.minutes * 60.0).round()),
                    load: session.load,
                    sport: Some(session.sport),
                    name: Some(session.name),
                    description: Some(text),
                    external_id: Some(id),
                    ..Event::default()
                });
            }
            Change::Note { .. } => {}
        }
    }

    fn train(&mut self, workout: &Workout, plan: Option<i64>) {
        let id = format!("a{}", self.activities.len());
        let mut events = self.events.iter_mut().filter(|event| plan.is_some() && event.id == plan);
        events.next().into_iter().for_each(|event| event.paired_activity_id = Some(id.clone()));
        self.activities.push(Activity {
            id: Some(id),
            start: midnight(workout.date),
            sport: Some(workout.sport.clone()),
            name: Some(workout.name.clone()),
            moving_time: Some((workout.minutes * 60.0).round()),
            load: Some(workout.minutes * 0.9),
            paired_event_id: plan,
            ..Activity::default()
        });
    }

    /// Plans a week on its Monday, and mends it on a day when something has happened.
    fn coach(
        &mut self,
        today: NaiveDate,
        season: &mut Season,
        race: Option<NaiveDate>,
        shows: bool,
    ) {
        let is_monday = today.weekday() == Weekday::Mon;
        let planned = self.think(today, |situation| {
            let is_last_look =
                race.is_some_and(|race| (21..28).contains(&(race - today).num_days()));
            if is_monday && (today == START || is_last_look) {
                let plan = season::plan(situation);
                season.outlooks.push((today, plan.feasibility.verdict.to_string()));
                if shows {
                    println!(
                        "{:?} {:?}",
                        plan.feasibility,
                        plan.weeks.iter().map(|week| week.hours).collect::<Vec<_>>()
                    );
                }
            }
            let ask = week::Ask::rest_of_week(situation)?;
            let weeks = (is_monday || week::is_upset(situation, &ask))
                .then(|| week::replan(situation, &ask))?;
            Some((weeks[0].plan.clone(), weeks[0].changes()))
        });
        let Some((plan, changes)) = planned else { return };
        if shows {
            println!("{today} {}: {} min {:?}", plan.stage(), plan.margins.minutes, plan.cautions);
            for each in plan.sessions.iter().filter(|each| each.is_new()) {
                println!(
                    "    {} {} {} {}: {}",
                    each.date.weekday(),
                    each.sport,
                    each.minutes,
                    each.name,
                    each.summary.as_deref().unwrap_or_default()
                );
            }
        }
        changes.into_iter().for_each(|change| self.write(change));
        self.log = self.log.clone().with(&[Entry::Week(Box::new(plan))]).pruned(today);
    }
}

pub(crate) fn live(person: &Person, shows: bool) -> Season {
    if shows {
        println!("{person:?}");
    }
    let thresholds = json!({"sport_settings": [
        {"sports": ["Ride"], "ftp": 230}, {"sports": ["Run"], "threshold_pace": 3.5}, {"sports": ["Swim"], "threshold_pace": 0.9},
    ]});
    let profile = if person.has_thresholds {
        serde_json::from_value(thresholds).unwrap()
    } else {
        Profile::default()
    };
    let mut life = Life {
        profile,
        preferences: preferences(person),
        log: Log::default(),
        activities: Vec::new(),
        events: Vec::new(),
        last_id: 1,
    };
    let (mut season, mut random) = (Season::default(), fastrand::Rng::with_seed(person.seed));
    for ago in (1..=8).rev() {
        for (day, sport, minutes) in &person.habit {
            season.done.push(Workout::read(
                START - Days::new(ago * 7 - day),
                sport,
                "Before",
                "",
                *minutes as f64,
            ));
        }
    }
    season.done.clone().iter().for_each(|workout| life.train(workout, None));
    let mut has_news = false;
    for today in START.iter_days().take_while(|date| *date <= person.last_day) {
        if let Some((first, last)) = person.ill.filter(|(first, _)| *first == today) {
            let end = Some(format!("{}T00:00:00", last + Days::new(1)));
            life.events.push(Event {
                id: Some(0),
                start: midnight(first),
                end,
                category: Some(Category::Sick),
                ..Event::default()
            });
            has_news = true;
        }
        if std::mem::take(&mut has_news) || today.weekday() == Weekday::Mon {
            life.coach(today, &mut season, person.race, shows);
        }
        let is_missed = random.u8(..100) < person.misses;
        let of_today = life
            .events
            .iter()
            .filter(|it| it.date() == today && it.category == Some(Category::Workout));
        for event in of_today.cloned().collect::<Vec<_>>() {
            let [sport, name, text] =
                [&event.sport, &event.name, &event.description].map(|it| it.as_deref().unwrap());
            let workout =
                Workout::read(today, sport, name, text, event.moving_time.unwrap() / 60.0);
            has_news |= is_missed;
            if !is_missed {
                life.train(&workout, event.id);
                season.done.push(workout.clone());
            }
            season.planned.push(workout);
        }
        if Some(today) == person.race {
            let minutes = person.event.2[0] * 1.4;
            life.train(&Workout::read(today, person.event.1[0], "Race", "", minutes), None);
        }
    }
    season
}
