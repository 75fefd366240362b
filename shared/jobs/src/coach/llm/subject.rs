//! What a model is asked about a draft, and the draft that its proposal leads to. No I/O.

use chrono::NaiveDate;
use feedzone_coaching::checkin::{CheckIn, Light};
use feedzone_coaching::log::Entry;
use feedzone_coaching::rules::{Breach, MOST_HARD_SHARE};
use feedzone_coaching::today::{self, Advice, Offer};
use feedzone_coaching::week::{self, Planned, RaceOutlook};
use feedzone_coaching::{Session, Situation};
use feedzone_model::format;
use serde_json::Value;

use super::proposal::{Choice, Proposal};
use crate::coach::draft::Draft;

const MOST_CANDIDATES: usize = 8;
const STRETCH: f64 = 1.25;
const WORDS: &str = "`words`: two or three sentences to the athlete on why this suits them now.";
const SESSIONS: &str = "Each session has a `date` (YYYY-MM-DD) and a `candidate` number, with `sport`, `name` and \
    `text` empty. For a workout of your own, `candidate` is 0, `sport` is Ride, Run or Swim, and `text` is \
    Intervals.icu steps, one a line, such as \"- 10m 55%\\n\\n3x\\n- 8m 90%\\n- 3m 55%\\n\\n- 10m 50%\". Write \
    `m` for minutes and `mtr` for metres; without power, write targets as `Z2 HR` or `80% Pace`. Leave \
    `sessions` empty to keep the rule-based plan, and do so unless you can improve it.";

/// What it takes to make a draft again.
pub(crate) enum Subject {
    Today { checkin: Box<CheckIn>, ask: today::Ask },
    Review { activity: Option<String> },
    Weeks { marks: Vec<Entry>, ask: week::Ask, reviews: bool },
    Block { from: Option<NaiveDate>, hours: Option<f64>, pick: Option<usize> },
}

pub(super) struct Question {
    /// The data. Its numbers may be quoted.
    pub(crate) text: String,
    pub(crate) task: String,
    pub(crate) schema: Value,
}

impl Subject {
    pub(crate) fn is_routine(&self) -> bool {
        matches!(self, Self::Today { .. } | Self::Review { .. })
    }

    /// Tells it from the day's other subjects.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Today { checkin, .. } => format!("today {}", checkin.date),
            Self::Review { .. } => "review".to_owned(),
            Self::Weeks { ask, reviews: true, .. } => format!("week {}", ask.from),
            Self::Weeks { ask, .. } => format!("replan {}", ask.from),
            Self::Block { .. } => "block".to_owned(),
        }
    }

    /// `lines` are the rule-based answer.
    pub(super) fn question(&self, situation: &Situation, lines: &[String]) -> Question {
        let choice = match self {
            Self::Today { checkin, ask } => {
                let offer = today::plan(situation, (**checkin).clone(), *ask);
                let task = format!(
                    "`sessions`: today's two options, the better first. They must differ in kind, or by 15 minutes. {SESSIONS}"
                );
                (offer.plan.advice == Advice::Choose)
                    .then(|| (listed(&candidates(&offer, *ask)), "sessions", task))
            }
            Self::Weeks { marks, ask, reviews } => {
                situation.after(marks, |situation| {
let weeks = Draft::plans(situation, ask, *reviews);
                let task = format!(
                    "`sessions`: every new session of the days to plan; what is done or the athlete's own stays. {SESSIONS}"
                );
                is_open(&weeks).then(|| {
                    (
                        format!("{}\n{}", listed(&new(&weeks[0])), limits(&weeks[0])),
                        "sessions",
                        task,
                    )
                })
})}
            Self::Block { pick: None, .. } => {
                let task = "`draft`: the number of the draft that serves the goals best.";
                Some((String::new(), "draft", task.to_owned()))
            }
            Self::Block { .. } | Self::Review { .. } => None,
        };
        let (data, key, task) = choice.unwrap_or_default();
        let keys: Vec<&str> = [key, "words"].into_iter().filter(|key| !key.is_empty()).collect();
        Question {
            text: format!("RULE-BASED ANSWER\n{}\n\n{data}", lines.join("\n")),
            task: format!("Answer with one JSON object.\n{task}\n{WORDS}"),
            schema: Proposal::schema(&keys),
        }
    }

    /// Fails with the objections, in words for the model. Where there is no choice, none is taken.
    pub(super) fn redraft(
        &self,
        situation: &Situation,
        proposal: &Proposal,
        saw_private: bool,
    ) -> Result<Draft, Vec<String>> {
        let has_sessions = !proposal.sessions.is_empty();
        let draft = match self {
            Self::Today { checkin, ask } => {
                let mut offer = today::plan(situation, (**checkin).clone(), *ask);
                if has_sessions && offer.plan.advice == Advice::Choose {
                    let stretch = if checkin.light == Light::Green { STRETCH } else { 1.0 };
                    let candidates = &candidates(&offer, *ask);
                    let options = Choice { situation, candidates, stretch, saw_private }
                        .sessions(proposal, Some(offer.plan.date))?;
                    check_options(&offer, &options)?;
                    if options != offer.plan.options {
                        offer.plan.reasons = vec!["A model chose these, within the rules.".into()];
                        offer.plan.options = options;
                    }
                }
                Draft::today(situation, &offer)
            }
            Self::Weeks { marks, ask, reviews } => situation.after(marks, |situation| {
                let mut weeks = Draft::plans(situation, ask, *reviews);
                if has_sessions && is_open(&weeks) {
                    let candidates = &new(&weeks[0]);
                    let choice = Choice { situation, candidates, stretch: STRETCH, saw_private };
                    let sessions = choice.sessions(proposal, None)?;
                    let plan = weeks[0].with_sessions(&sessions).map_err(texts)?;
                    if miss(plan.race) > miss(weeks[0].plan.race) {
                        return Err(vec!["It takes race-day form further from its aim".to_owned()]);
                    }
                    weeks[0].plan = plan;
                }
                Ok(Draft::planned(situation, &weeks, *reviews).map(|mut draft| {
                    draft.memory.entries.splice(..0, marks.iter().cloned());
                    draft
                }))
            })?,
            Self::Review { activity } => Draft::review(situation, activity.as_deref()),
            Self::Block { pick: None, .. } if !(1..=3).contains(&proposal.draft) => {
                return Err(vec!["`draft` must be 1, 2 or 3".to_owned()]);
            }
            Self::Block { from, hours, pick } => {
                Draft::block(situation, *from, *hours, pick.or(Some(proposal.draft)))
            }
        };
        draft.map_err(|failure| vec![failure.cause])
    }
}

fn candidates(offer: &Offer, ask: today::Ask) -> Vec<Session> {
    offer.candidates(ask).into_iter().take(MOST_CANDIDATES).collect()
}

fn check_options(offer: &Offer, options: &[Session]) -> Result<(), Vec<String>> {
    let mut objections = texts(options.iter().flat_map(|each| offer.breaches(each)).collect());
    let fault = match options {
        [first, ..] if first.kind.is_hard() && offer.plan.checkin.light != Light::Green => {
            Some("Only on a green day may the first option be hard")
        }
        [first, second] if !today::differ(first, second) => {
            Some("The options must differ in kind, or by 15 minutes or 15 load points")
        }
        [_, _] => None,
        [_] if offer.plan.options.len() == 1 => None,
        _ => Some("There must be two options"),
    };
    objections.extend(fault.map(str::to_owned));
    if objections.is_empty() { Ok(()) } else { Err(objections) }
}

/// Where a second week is replanned too, it builds on the first, which then has to stay.
fn is_open(weeks: &[Planned]) -> bool {
    matches!(weeks, [only] if !new(only).is_empty())
}

fn new(week: &Planned) -> Vec<Session> {
    week.plan.sessions.iter().filter(|session| session.is_new()).cloned().collect()
}

fn miss(race: Option<RaceOutlook>) -> f64 {
    race.map_or(0.0, |race| {
        (race.least_form as f64 - race.form).max(race.form - race.most_form as f64).max(0.0)
    })
}

fn texts(breaches: Vec<Breach>) -> Vec<String> {
    breaches.into_iter().map(|breach| breach.text).collect()
}

fn listed(candidates: &[Session]) -> String {
    let line = |(at, each): (usize, &Session)| {
        let Session { date, name, sport, kind, minutes, .. } = each;
        let load = each.load.map(|load| format!(", load {load:.0}")).unwrap_or_default();
        let summary = each.summary.as_deref().unwrap_or_default();
        format!("{}. {date} {name} ({sport}, {kind}), {minutes} min{load}. {summary}\n", at + 1)
    };
    format!("CANDIDATES\n{}", candidates.iter().enumerate().map(line).collect::<String>())
}

fn limits(week: &Planned) -> String {
    let limits = &week.limits;
    let day = |date: NaiveDate| {
        let room = limits.room.get(&date).copied().unwrap_or_default();
        let easy = if limits.easy_only.contains(&date) { ", easy only" } else { "" };
        format!("{} {date}: at most {room} min{easy}\n", format::short_weekday(date))
    };
    format!(
        "DAYS TO PLAN\n{}The whole week: {} to {} min, at most {} hard days with an easy day between, \
         and at most {}% in zone 3 or above.",
        week.open_days().dates().map(day).collect::<String>(),
        limits.least_minutes,
        limits.ceiling(),
        limits.most_hard_days,
        MOST_HARD_SHARE * 100.0
    )
}
