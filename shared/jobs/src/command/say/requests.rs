//! Words that move or drop a workout, or set a threshold: they become the items of a request.

use chrono::NaiveDate;
use feedzone_coaching::{Session, Situation};
use feedzone_model::format::day;
use feedzone_model::{DateExt, Event, Family, WeightUnit, Window};
use feedzone_render::words::{self, quoted};
use feedzone_sentences::{Intent, Pick, Sport, Threshold};
use feedzone_workout::PaceUnit;
use serde_json::{Value, json};

use super::planned;
use super::turn::Turn;
use crate::Failure;
use crate::command::calendar;
use crate::command::caller::Mode;
use crate::write::{Request, Write};

/// A workout that is named without its day is looked for in so many days.
const DAYS_AHEAD: i64 = 7;

/// An item's key, the sport if that matters, and the key in `feedzone.toml`. The first that fits counts.
const OWN_KEYS: [(&str, Option<&str>, &str); 9] = [
    ("ftp", Some("Ride"), "thresholds.ftp"),
    ("indoor_ftp", Some("Ride"), "thresholds.indoor_ftp"),
    ("lthr", Some("Run"), "thresholds.run_lthr"),
    ("lthr", None, "thresholds.lthr"),
    ("max_hr", None, "thresholds.max_hr"),
    ("threshold_pace", Some("Run"), "thresholds.run_pace"),
    ("threshold_pace", Some("Swim"), "thresholds.swim_pace"),
    ("weight_kg", None, "thresholds.weight"),
    ("weight_lb", None, "thresholds.weight"),
];

/// A sentence on what was understood, and its items.
type Asked = (String, Vec<Value>);

impl Turn<'_, '_> {
    pub(super) async fn preview(&mut self, request: Request) -> Result<(), Failure> {
        let mode = Mode::Propose(self.origin.clone());
        let reply = calendar::change(self.steps, Write::Changes(request), &mode).await?;
        self.include(reply).await
    }

    /// Without Intervals.icu, a threshold is a setting of feedzone's own.
    pub(super) fn keeps_threshold(&self, intent: &Intent) -> bool {
        self.stored.state.without_intervals
            && matches!(intent, Intent::Threshold(..) | Intent::Weight { .. })
    }

    /// Tells whether any of the intents is such a change.
    pub(super) async fn request(&mut self, intents: &[Intent]) -> Result<bool, Failure> {
        use Intent::{Delete, Indoors, Move, Swap, Threshold, Weight};
        let is_change = |it: &&Intent| {
            matches!(
                it,
                Move { .. } | Swap(..) | Delete(_) | Indoors(_) | Threshold(..) | Weight { .. }
            )
        };
        let changes: Vec<&Intent> =
            intents.iter().filter(is_change).filter(|it| !self.keeps_threshold(it)).collect();
        if changes.is_empty() {
            return Ok(false);
        }
        // An older preview is not what the next "yes" means, even if this one cannot be made.
        self.withdraw(crate::write::Withdrawal::Superseded, None).await?;
        self.sync().await?;
        let asked = self.snapshot().await?.with_situation(|situation| {
            changes.iter().map(|intent| items(intent, situation)).collect::<Result<Vec<_>, _>>()
        })?;
        let (sentences, items): (Vec<String>, Vec<Vec<Value>>) = asked.into_iter().unzip();
        // A value that is refused is not repeated as understood.
        self.preview(Request::of_all(items.concat())).await?;
        sentences.iter().for_each(|sentence| self.understood(sentence));
        let is_plan = |it: &Intent| {
            matches!(
                it,
                Intent::Today { .. }
                    | Intent::LessTime
                    | Intent::Week { .. }
                    | Intent::Off(_)
                    | Intent::Missed
                    | Intent::Home
            )
        };
        if intents.iter().any(is_plan) {
            self.add(["There is one preview at a time, so the rest of your message is not in it. Say that again afterwards.".to_owned()]);
        }
        Ok(true)
    }
}

fn items(intent: &Intent, situation: &Situation) -> Result<Asked, Failure> {
    let (today, profile) = (situation.today(), &situation.inputs.athlete.profile);
    Ok(match intent {
        Intent::Move { what, to } => {
            let (from, workouts) = some(what, situation)?;
            let there = open(situation, *to).next().filter(|_| from != *to).map(|other| {
                format!(
                    " That day has {} already; to exchange them, say \"swap\" for \"move\".",
                    quoted(other.name.as_deref())
                )
            });
            let sentence = format!(
                "Move {} from {} to {}.{}",
                names(&workouts),
                day(from),
                day(*to),
                there.unwrap_or_default()
            );
            (sentence, moved(&workouts, *to, situation))
        }
        Intent::Swap(one, other) => {
            let ((first, ones), (second, others)) =
                (picked(one, situation)?, picked(other, situation)?);
            if ones.is_empty() && others.is_empty() {
                return Err(nothing(format!(
                    "Neither {} nor {} has a workout left to do",
                    day(first),
                    day(second)
                )));
            }
            let side = |date, workouts: &[&Event]| {
                format!(
                    "{} ({})",
                    day(date),
                    if workouts.is_empty() { "nothing to do".to_owned() } else { names(workouts) }
                )
            };
            let sentence = format!("Swap {} and {}.", side(first, &ones), side(second, &others));
            (sentence, [moved(&ones, second, situation), moved(&others, first, situation)].concat())
        }
        Intent::Delete(what) => {
            let (date, workouts) = some(what, situation)?;
            let all = workouts.iter().copied().chain(alternatives(&workouts, situation));
            (format!("Take {} off {}.", names(&workouts), day(date)), all.map(deleted).collect())
        }
        Intent::Indoors(what) => {
            let (date, mut workouts) = some(what, situation)?;
            workouts.retain(|event| matches!(event.family(), Family::Cycling | Family::Run));
            let item = |event: &&Event| json!({"action": "move", "event_id": event.id, "to": date, "indoor": true});
            let items =
                Some(workouts.iter().map(item).collect::<Vec<_>>()).filter(|it| !it.is_empty());
            let items = items
                .ok_or_else(|| nothing(format!("{} has no ride or run left to do", day(date))))?;
            (format!("Do {} indoors on {}.", names(&workouts), day(date)), items)
        }
        Intent::Weight { value, in_pounds } => {
            let in_pounds = in_pounds.unwrap_or(profile.units.weight == WeightUnit::Pounds);
            let (key, unit) = if in_pounds { ("weight_lb", "lb") } else { ("weight_kg", "kg") };
            (
                format!("You weigh {value} {unit} today."),
                vec![json!({"action": "wellness", "date": today, key: value})],
            )
        }
        Intent::Threshold(threshold, sport) => set(threshold, *sport, situation),
        _ => Asked::default(),
    })
}

fn set(threshold: &Threshold, sport: Option<Sport>, situation: &Situation) -> Asked {
    let profile = &situation.inputs.athlete.profile;
    let has_power = matches!(threshold, Threshold::Ftp(_) | Threshold::IndoorFtp(_));
    let main = situation.sports().first().map_or(Family::Cycling, |sport| sport.family());
    let implied = match threshold {
        _ if has_power => Family::Cycling,
        Threshold::Pace(_, Some(unit)) if unit.starts_with("/100") => Family::Swim,
        Threshold::Pace(_, unit) if unit.is_some() || main == Family::Cycling => Family::Run,
        _ => main,
    };
    let family = sport.map_or(implied, family);
    let sport = family.main_type().unwrap_or("Ride");
    let (key, name, value, unit): (_, _, Value, _) = match threshold {
        Threshold::Ftp(watts) => ("ftp", "FTP", (*watts).into(), " W"),
        Threshold::IndoorFtp(watts) => ("indoor_ftp", "indoor FTP", (*watts).into(), " W"),
        Threshold::HeartRate(beats) => ("lthr", "threshold heart rate", (*beats).into(), " bpm"),
        Threshold::MaxHeartRate(beats) => ("max_hr", "maximum heart rate", (*beats).into(), " bpm"),
        Threshold::Pace(time, unit) => {
            let setting = profile.settings_for(sport).and_then(|it| it.pace_units.as_deref());
            let own = format!("/{}", PaceUnit::of(sport, setting, profile.units.distance).label());
            (
                "threshold_pace",
                "threshold pace",
                format!("{time}{}", unit.unwrap_or(&own)).into(),
                "",
            )
        }
    };
    let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let sentence = format!("Your {} {name} is {shown}{unit}.", words::family(family));
    (sentence, vec![json!({"action": "set_threshold", "sport": sport, key: value})])
}

/// The key and value in `feedzone.toml` of a threshold or a weight, and a sentence on it.
pub(super) fn own_threshold(
    intent: &Intent,
    situation: &Situation,
) -> Result<(&'static str, toml_edit::Value, String), Failure> {
    let (sentence, items) = items(intent, situation)?;
    let item = items.first().unwrap_or(&Value::Null);
    let sport = item["sport"].as_str();
    let own = OWN_KEYS.iter().find(|(given, only, _)| {
        !item[*given].is_null() && only.is_none_or(|only| Some(only) == sport)
    });
    let Some((given, _, key)) = own else {
        return Err(Failure::usage(
            "Without Intervals.icu, that sport has no such threshold",
            "There is an FTP for cycling, and a threshold pace for running and swimming.",
        ));
    };
    let unit = if *given == "weight_lb" { WeightUnit::Pounds } else { WeightUnit::Kilograms };
    let value = &item[*given];
    let value = match (value.as_i64().filter(|_| sport.is_some()), value.as_f64()) {
        (Some(whole), _) => whole.into(),
        (None, Some(weight)) => ((weight * unit.kilograms() * 10.0).round() / 10.0).into(),
        (None, None) => value.as_str().unwrap_or_default().into(),
    };
    Ok((key, value, sentence))
}

fn family(sport: Sport) -> Family {
    planned(sport).family()
}

/// Without the day's alternative, which is no workout of its own.
fn open<'a>(situation: &Situation<'a>, date: NaiveDate) -> impl Iterator<Item = &'a Event> {
    situation.open_workouts(Window::new(date, date)).filter(|event| !event.is_alternative())
}

/// The day that is meant, and its workouts that are. It may have none.
fn picked<'a>(
    pick: &Pick,
    situation: &Situation<'a>,
) -> Result<(NaiveDate, Vec<&'a Event>), Failure> {
    let is_of_kind = |event: &Event, kind: &str| {
        let session = Session::of_event(&situation.inputs.athlete.profile, event);
        format!("{} {}", session.name, session.kind).to_lowercase().contains(kind)
            || (["hard", "interval"].contains(&kind) && session.kind.is_hard())
    };
    let fits = |event: &&Event| {
        pick.sport.is_none_or(|sport| event.family() == family(sport))
            && pick.kind.as_deref().is_none_or(|kind| is_of_kind(event, kind))
    };
    let on = |date| open(situation, date).filter(fits).collect::<Vec<_>>();
    if let Some(date) = pick.date {
        let all: Vec<&Event> = open(situation, date).collect();
        // The day's only workout is meant, whatever it was called. The preview names it.
        return match on(date) {
            fitting if !fitting.is_empty() || all.is_empty() => Ok((date, fitting)),
            _ if all.len() == 1 => Ok((date, all)),
            _ => Err(nothing(format!("{} has no such workout, only {}", day(date), names(&all)))),
        };
    }
    let today = situation.today();
    let days: Vec<NaiveDate> = Window::new(today, today.plus(DAYS_AHEAD - 1))
        .dates()
        .filter(|date| !on(*date).is_empty())
        .collect();
    match days[..] {
        [] => Err(nothing("The next seven days have no such workout".to_owned())),
        [date, ..] if days.len() == 1 || date == today => Ok((date, on(date))),
        _ => Err(Failure::usage(
            format!(
                "There is such a workout on {}",
                words::listed(days.iter().map(|date| Some(day(*date))))
            ),
            "Say it again with its day, as in \"move Thursday to Friday\".",
        )),
    }
}

/// As [`picked`], with at least one workout.
fn some<'a>(
    pick: &Pick,
    situation: &Situation<'a>,
) -> Result<(NaiveDate, Vec<&'a Event>), Failure> {
    let (date, workouts) = picked(pick, situation)?;
    if workouts.is_empty() {
        Err(nothing(format!("{} has no workout left to do", day(date))))
    } else {
        Ok((date, workouts))
    }
}

fn nothing(cause: String) -> Failure {
    Failure::usage(cause, "Nothing on your calendar was changed.")
}

fn names(workouts: &[&Event]) -> String {
    words::listed(workouts.iter().map(|event| Some(quoted(event.name.as_deref()))))
}

/// Left behind, an alternative would be a second workout.
fn alternatives<'a>(
    workouts: &[&Event],
    situation: &Situation<'a>,
) -> impl Iterator<Item = &'a Event> {
    let is_whole_day = |date: &NaiveDate| open(situation, *date).count() == workouts.len();
    let date = workouts.first().map(|event| event.date()).filter(is_whole_day);
    let of_day: Vec<&Event> = date
        .into_iter()
        .flat_map(|date| situation.open_workouts(Window::new(date, date)))
        .collect();
    of_day.into_iter().filter(|event| event.is_alternative())
}

fn moved(workouts: &[&Event], to: NaiveDate, situation: &Situation) -> Vec<Value> {
    let item = |event: &&Event| json!({"action": "move", "event_id": event.id, "to": to});
    workouts.iter().map(item).chain(alternatives(workouts, situation).map(deleted)).collect()
}

fn deleted(event: &Event) -> Value {
    json!({"action": "delete", "event_id": event.id})
}
