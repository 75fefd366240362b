//! What a command comes to: words, changes to the calendar, and things to remember. No I/O.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveTime};
use feedzone_analysis::Inputs;
use feedzone_coaching::calendar::{self, Change};
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Trouble};
use feedzone_coaching::review::{self, Review};
use feedzone_coaching::today::{self, Offer};
use feedzone_coaching::week::{self, Planned};
use feedzone_coaching::{Situation, block, goals, habits, proposals, season};
use feedzone_model::{Category, DateExt, Fields, LocalTime, Window};
use feedzone_recording::Imported;
use feedzone_render::coach as words;
use feedzone_render::text::code_block;
use serde_json::{Value, json};

use super::llm::Subject;
use super::logged::Workout;
use super::state::PendingLogEntries;
use crate::Failure;
use crate::sources::calendars::edit::Edit;

const SIGNATURE: &str = "feedzone coach";
const AROUND_AN_INJURY: &str = "The injury is taken to rule out running, or else your only sport. If it is another, \
    say so, as in \"I am injured and cannot ride\"; if all hurt, take the days off. Have pain that lasts seen to.";

#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) lines: Vec<String>,
    pub(crate) result: Value,
    pub(crate) edits: Vec<Edit>,
    pub(crate) memory: PendingLogEntries,
    /// A workout that no device recorded.
    pub(crate) logged: Option<Imported>,
    /// What a model may be asked about it.
    pub(crate) subject: Option<Subject>,
}

impl Draft {
    fn new(lines: Vec<String>, result: Value, changes: &[Change], entries: Vec<Entry>) -> Self {
        let memory = PendingLogEntries { entries, ..PendingLogEntries::default() };
        Self { lines, result, edits: changes.iter().map(edit).collect(), memory, ..Self::default() }
    }

    pub(crate) fn remembering(entries: Vec<Entry>) -> Self {
        Self::new(Vec::new(), Value::Null, &[], entries)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.memory.entries.is_empty() && self.logged.is_none()
    }

    /// From the first to the last day that it plans.
    pub(crate) fn days(&self, today: NaiveDate) -> Option<Window> {
        let planned = self.memory.entries.iter().filter_map(|entry| match entry {
            Entry::Today(plan) => Some(Window::new(plan.date, plan.date)),
            Entry::Week(plan) => Some(Window::new(plan.start.max(today), plan.end)),
            _ => None,
        });
        planned.reduce(|a, b| Window::new(a.first.min(b.first), a.last.max(b.last)))
    }

    /// With the changes and the memories of `first` before its own.
    pub(crate) fn after(mut self, first: Self) -> Self {
        let new: Vec<Edit> =
            first.edits.into_iter().filter(|edit| !self.edits.contains(edit)).collect();
        self.edits.extend(new);
        self.memory.entries.splice(..0, first.memory.entries);
        self
    }

    /// With a model's words. Unless they `may_be_shared`, they reach the athlete alone.
    pub(crate) fn with_words(mut self, words: &str, may_be_shared: bool) -> Self {
        if words.is_empty() {
            return self;
        }
        let said = format!("The model adds: {words}");
        self.lines.extend([String::new(), said.clone()]);
        if may_be_shared {
            for entry in &mut self.memory.entries {
                if let Entry::Today(plan) = entry {
                    plan.reasons.push(said.clone());
                }
            }
            self.memory
                .pages
                .values_mut()
                .for_each(|page| *page += &format!("\n{}", code_block(&said)));
            for edit in &mut self.edits {
                if let Edit::Comment { message, .. } = edit {
                    *message += &format!("\n{said}");
                }
            }
        }
        self
    }

    pub(crate) fn logging(mut self, workout: &Workout, inputs: &Inputs) -> Result<Self, Failure> {
        let (logged, line) = workout.stored(inputs)?;
        self.lines.push(line);
        self.result["workout"] = json!({
            "date": logged.day, "sport": logged.sport, "minutes": workout.minutes, "effort": workout.effort,
        });
        Ok(Self { logged: Some(logged), ..self })
    }

    pub(crate) fn settle(situation: &Situation) -> Self {
        let (entries, changes) = habits::settle(situation);
        Self::new(Vec::new(), Value::Null, &changes, entries)
    }

    pub(crate) fn checkin(situation: &Situation, checkin: CheckIn) -> Result<Self, Failure> {
        let lines = words::checkin(&checkin, situation.preferences);
        Ok(Self::new(lines, serde_json::to_value(&checkin)?, &[], vec![Entry::CheckIn(checkin)]))
    }

    pub(crate) fn offered(
        situation: &Situation,
        checkin: CheckIn,
        ask: today::Ask,
    ) -> Result<Self, Failure> {
        let draft = Self::today(situation, &today::plan(situation, checkin.clone(), ask))?;
        Ok(Self { subject: Some(Subject::Today { checkin: Box::new(checkin), ask }), ..draft })
    }

    pub(crate) fn today(situation: &Situation, offer: &Offer) -> Result<Self, Failure> {
        let plan = &offer.plan;
        let mut entries = vec![Entry::CheckIn(plan.checkin.clone())];
        // What was offered this morning stays on record once it has been done.
        let was_offered =
            situation.log.today.as_ref().is_some_and(|earlier| earlier.date == plan.date);
        if !(was_offered && plan.advice == today::Advice::Done) {
            entries.push(Entry::Today(Box::new(plan.clone())));
        }
        let lines = words::today(plan, situation.preferences);
        Ok(Self::new(lines, serde_json::to_value(plan)?, &offer.changes(), entries))
    }

    /// Plans from `ask` on, with these marks on the days. Without a review of the week before, it is
    /// an adjustment, and also replans the week after if the marks reach into that.
    pub(crate) fn weeks(
        situation: &Situation,
        marks: Vec<Entry>,
        ask: &week::Ask,
        reviews: bool,
    ) -> Result<Self, Failure> {
        let mut draft = situation.after(&marks, |situation| {
            Self::planned(situation, &Self::plans(situation, ask, reviews), reviews)
        })?;
        draft.memory.entries.splice(..0, marks.iter().cloned());
        Ok(Self { subject: Some(Subject::Weeks { marks, ask: ask.clone(), reviews }), ..draft })
    }

    /// Mends only the weeks that have a plan. It takes every workout off the days of illness and
    /// those that the marks put away, and each one that an injury rules out.
    pub(crate) fn clearing(
        situation: &Situation,
        marks: Vec<Entry>,
        ask: week::Ask,
    ) -> Result<Self, Failure> {
        let away = marks.iter().filter_map(|mark| match mark {
            Entry::Trouble(date, Some(Trouble::Away)) => Some(*date),
            _ => None,
        });
        let mut draft = situation.after(&marks, |situation| {
            let ill = situation.inputs.self_report.ill.range(situation.today()..);
            let clears: Vec<NaiveDate> = ill.copied().chain(away).collect();
            let next = situation.week_of(ask.from).last.plus(1);
            let asks = [
                ask.clone(),
                week::Ask {
                    from: next,
                    hours: situation.log.weeks.get(&next).and_then(|it| it.hours),
                    ..ask
                },
            ];
            let planned = asks
                .into_iter()
                .find(|ask| situation.plan_stands(situation.week_of(ask.from).first));
            let hurting: Vec<_> = situation.hurting_workouts().collect();
            let all = clears.iter().copied().chain(hurting.iter().map(|event| event.date()));
            let planned = planned.map(|ask| week::Ask { clears: all.collect(), ..ask });
            let mut weeks = planned.map(|ask| week::replan(situation, &ask)).unwrap_or_default();
            weeks.retain(|week| !week.changes().is_empty());
            let mut draft = Self::planned(situation, &weeks, false)?;
            let is_planned = |date: &&NaiveDate| {
                weeks.iter().any(|it| (it.plan.start..=it.plan.end).contains(*date))
            };
            let days = clears.iter().filter(|date| !is_planned(date));
            let left = days.flat_map(|date| situation.open_workouts(Window::new(*date, *date)));
            let hurting = hurting
                .into_iter()
                .filter(|it| !is_planned(&&it.date()) && !clears.contains(&it.date()));
            draft.edits.extend(left.chain(hurting).filter_map(|event| event.id).map(Edit::Remove));
            Ok::<_, Failure>(draft)
        })?;
        draft.memory.entries.splice(..0, marks);
        Ok(draft)
    }

    pub(crate) fn plans<'a>(
        situation: &Situation<'a>,
        ask: &week::Ask,
        reviews: bool,
    ) -> Vec<Planned<'a>> {
        if reviews { vec![week::plan(situation, ask)] } else { week::replan(situation, ask) }
    }

    pub(crate) fn planned(
        situation: &Situation,
        weeks: &[Planned],
        reviews: bool,
    ) -> Result<Self, Failure> {
        let Some(first) = weeks.first().map(|week| &week.plan) else { return Ok(Self::default()) };
        let mut lines = if reviews { words::last_week(situation, first.start) } else { Vec::new() };
        let (mut changes, mut entries) = (Vec::new(), Vec::new());
        for planned in weeks {
            lines.extend((!lines.is_empty()).then(String::new));
            lines.extend(words::week(&planned.plan, situation));
            changes.extend(planned.changes());
            let (name, text) = words::week_note(&planned.plan);
            // A note of a week that has begun is history, and the past is not written to.
            let start = Some(planned.plan.start).filter(|start| *start >= situation.today());
            changes.extend(start.and_then(|start| {
                calendar::note(situation.inputs.athlete, (start, None), &name, &text)
            }));
            entries.push(Entry::Week(Box::new(planned.plan.clone())));
        }
        let said = situation.inputs.self_report;
        if said.injured.contains(&situation.today()) && said.spared.is_empty() {
            lines.push(AROUND_AN_INJURY.to_owned());
        }
        if reviews {
            let plan = situation.main_race(first.start).map(|_| season::plan(situation));
            lines.extend(plan.as_ref().and_then(words::doubt));
            lines.extend(goals::questions(situation));
            lines.extend(proposals::from_efforts(situation).iter().flat_map(words::proposal));
        }
        let mut draft = Self::new(lines, serde_json::to_value(first)?, &changes, entries);
        if reviews {
            let page = format!(
                "# The week from {}\n\n{}",
                first.start,
                code_block(&draft.lines.join("\n"))
            );
            draft.memory.pages.insert(format!("plan/weeks/{}.md", first.start), page);
        }
        Ok(draft)
    }

    pub(crate) fn review(situation: &Situation, id: Option<&str>) -> Result<Self, Failure> {
        let activity = review::activity(situation, id).ok_or_else(|| match id {
            Some(id) => Failure::run(
                format!("There is no activity {id:.40}"),
                "Check the id, or leave it out for the last workout.",
            ),
            None => Failure::run(
                "There is no workout of the last two weeks to review",
                "Run it again once one has been uploaded.",
            ),
        })?;
        let review = Review::of(situation, activity);
        let mut lines = words::review(&review, situation);
        lines.extend(proposals::from_effort(situation, activity).iter().flat_map(words::proposal));
        let comment = format!("{SIGNATURE}: {}", lines.join("\n"));
        let result =
            json!({"activity_id": activity.id, "comment": comment, "questions": review.questions});
        let (date, id) = (activity.date(), activity.id.clone().unwrap_or_default());
        if situation.log.day(date).is_some_and(|day| day.reviewed.contains(&id)) {
            lines.extend([
                String::new(),
                "It has its review already, and gets no second one.".to_owned(),
            ]);
            return Ok(Self { lines, result, ..Self::default() });
        }
        let edit = Edit::Comment { activity: id.clone(), message: comment.trim().to_owned() };
        if activity.is_imported() {
            lines.push(String::new());
            lines.push(
                "An imported workout takes no comment: the review is for plan/review.md.".into(),
            );
        }
        let subject = Some(Subject::Review { activity: Some(id.clone()) });
        let mut draft =
            Self { subject, ..Self::new(lines, result, &[], vec![Entry::Reviewed(date, id)]) };
        draft.memory.pages.insert("plan/review.md".to_owned(), code_block(&comment));
        if activity.is_imported() {
            return Ok(draft);
        }
        Ok(Self { edits: vec![edit], ..draft })
    }

    pub(crate) fn season(situation: &Situation) -> Result<Self, Failure> {
        let plan = season::plan(situation);
        let mut lines = words::season(&plan);
        lines.extend(proposals::from_efforts(situation).iter().flat_map(words::proposal));
        Ok(Self::new(lines, serde_json::to_value(plan)?, &[], Vec::new()))
    }

    pub(crate) fn block(
        situation: &Situation,
        from: Option<NaiveDate>,
        hours: Option<f64>,
        pick: Option<usize>,
    ) -> Result<Self, Failure> {
        let drafts =
            block::drafts(situation, from.unwrap_or_else(|| block::next_start(situation)), hours);
        let (chosen, proposals) =
            (pick.map_or(drafts.recommended, |pick| pick - 1), proposals::of(situation));
        let plan = &drafts.drafts[chosen];
        let (name, text) = words::block_note(plan);
        let note = calendar::note(
            situation.inputs.athlete,
            (plan.start, Some(plan.days().last)),
            &name,
            &text,
        );
        let result = json!({
            "drafts": drafts.drafts, "recommended": drafts.recommended + 1, "chosen": chosen + 1, "proposals": proposals,
        });
        let lines = words::block(&drafts, chosen, &proposals, situation.preferences);
        let draft =
            Self::new(lines, result, note.as_slice(), vec![Entry::Block(Box::new(plan.clone()))]);
        Ok(Self { subject: Some(Subject::Block { from, hours, pick }), ..draft })
    }
}

fn edit(change: &Change) -> Edit {
    let midnight = |date| LocalTime::at(date, NaiveTime::MIN);
    let entry = |id: &str, date, name: &str, text: &str| Fields {
        start: midnight(date),
        end: None,
        category: Category::Workout,
        // Intervals.icu's default, also for a note.
        sport: Some("Ride".to_owned()),
        name: Some(name.to_owned()),
        description: (!text.is_empty()).then(|| text.to_owned()),
        indoor: None,
        target: None,
        moving_time: None,
        load: None,
        for_week: None,
        color: None,
        external_id: Some(id.to_owned()),
        details: BTreeMap::new(),
    };
    match change {
        Change::Workout { id, session, text } => {
            // The calendar works out every other session's time and load from its steps.
            let is_given = session.brings_its_load();
            Edit::Put(Box::new(Fields {
                sport: Some(session.sport.clone()),
                indoor: session.indoor.into(),
                moving_time: is_given.then(|| f64::from(session.minutes) * 60.0),
                load: session.load.filter(|_| is_given).map(f64::round),
                ..entry(id, session.date, &session.name, text)
            }))
        }
        Change::Note { id, date, last, name, text } => Edit::Put(Box::new(Fields {
            category: "NOTE".to_owned().into(),
            end: last.map(|last| midnight(last.plus(1))),
            for_week: last.is_none().then_some(true),
            ..entry(id, *date, name, text)
        })),
        Change::Remove { event } => Edit::Remove(*event),
    }
}
