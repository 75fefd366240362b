//! The operations that a request's changes come to.

use std::collections::BTreeSet;

use chrono::{NaiveDate, NaiveTime};
use feedzone_coaching::calendar::is_the_coachs;
use feedzone_model::{
    Category, DateExt, Datum, Entry, Family, Field, Fields, LocalTime, Operation, Record, Values,
    Window, is_indoor,
};
use feedzone_render::changes::{day, headline, title};

use super::{Draft, Plan, Subject, datum, holds, pick};
use crate::sources::calendars::wording::lint;
use crate::write::log::History;
use crate::write::privacy::{Privacy, is_health, is_sealed};
use crate::write::request::{Asked, Athlete, Change, Pick, Request};
use crate::write::snapshot::{self, CalendarSnapshot, Found};
use crate::{Failure, Problem};

const TWICE: &str = "another item of the request changes the same thing, so ask for one at a time";

/// What stands there now, and the operation unless there is nothing to do.
type Planned = Result<(Found, Option<Operation>), String>;

struct Planner<'a> {
    snapshot: &'a CalendarSnapshot,
    athlete: &'a Athlete,
    history: &'a History,
    /// If set, no refusal may depend on a private name, or on an `external_id` made from one.
    privacy: Option<Privacy>,
    /// The entries that items name by their id.
    picked: BTreeSet<i64>,
    /// The day and name of each workout that the request adds.
    named: BTreeSet<(NaiveDate, String)>,
    forgives_absence: bool,
    /// The entries and records that an item has taken. No two items write to one.
    pushed: BTreeSet<i64>,
    taken: BTreeSet<i64>,
    records: BTreeSet<String>,
    draft: Draft,
}

pub(crate) fn of_changes(
    request: &Request,
    (asked, warnings): (Vec<Asked>, Vec<String>),
    snapshot: &CalendarSnapshot,
    history: &History,
    athlete: &Athlete,
) -> Result<Plan, Failure> {
    let mut planner = Planner {
        snapshot,
        athlete,
        history,
        privacy: request.privacy(),
        picked: asked.iter().filter_map(|asked| picked_id(&asked.change)).collect(),
        named: BTreeSet::new(),
        forgives_absence: request.forgives_absence(),
        pushed: BTreeSet::new(),
        taken: BTreeSet::new(),
        records: BTreeSet::new(),
        draft: Draft { warnings: [request.remarks(), &warnings].concat(), ..Draft::default() },
    };
    let mut in_turn: Vec<_> = asked.into_iter().enumerate().collect();
    in_turn.sort_by_key(|(_, asked)| lock(&asked.change));
    let (mut subjects, mut problems) = (Vec::new(), Vec::new());
    for (place, Asked { label, change }) in in_turn {
        match planner.plan(&change) {
            Ok((found, operation)) => subjects.push((place, planner.add(change, found, operation))),
            Err(text) => problems.push(Problem { item: label, text }),
        }
    }
    if !problems.is_empty() {
        return Err(Failure::invalid_request(problems));
    }
    subjects.sort_by_key(|(place, _)| *place);
    let subjects = subjects.into_iter().map(|(_, subject)| subject).collect();
    Ok(Plan { subjects, ..planner.draft.finish(snapshot, athlete)? })
}

fn picked_id(change: &Change) -> Option<i64> {
    match change {
        Change::Move { pick: Pick::Id { id, .. }, .. }
        | Change::Delete(Pick::Id { id, .. })
        | Change::AnnotateEntry { pick: Pick::Id { id, .. }, .. } => Some(*id),
        _ => None,
    }
}

/// What keeps an entry goes before what removes one.
fn lock(change: &Change) -> u8 {
    match change {
        Change::Push { .. } => 0,
        Change::Delete(_) => 2,
        Change::Replace { .. } => 3,
        _ => 1,
    }
}

impl<'a> Planner<'a> {
    fn plan(&mut self, change: &Change) -> Planned {
        match change {
            Change::Push { fields, needs_steps } => self.push(fields, *needs_steps),
            Change::Move { pick, to, time, indoor } => self.shift(pick, *to, *time, *indoor),
            Change::Delete(pick) => self.delete(pick),
            Change::Replace { days, own } => Ok((self.replace(*days, *own), None)),
            Change::AnnotateEntry { pick, message } => self.annotate_entry(pick, message),
            Change::AnnotateActivity { id, message, chat: true } => self.post(id, message),
            Change::AnnotateActivity { id, message, .. } => self.annotate_activity(id, message),
            Change::Set { record, values } => self.set(record, values),
        }
    }

    fn add(&mut self, change: Change, found: Found, operation: Option<Operation>) -> Subject {
        let activity = match &change {
            Change::AnnotateActivity { id, .. } => Some(self.snapshot.activity(id)),
            _ => None,
        };
        let place = operation.is_some().then_some(self.draft.operations.len());
        self.draft.operations.extend(operation);
        Subject { change, found, activity, operation: place }
    }

    fn already(&mut self, found: Found, what: String) -> Planned {
        self.draft.already.push(what);
        Ok((found, None))
    }

    fn is_private(&self, entry: &Entry) -> bool {
        self.privacy.is_some_and(|privacy| privacy.hides_name(&entry.fields))
    }

    fn matching(&self, pick: &Pick, entries: &'a [Entry]) -> Result<Vec<&'a Entry>, String> {
        let mut found = pick::matching(pick, entries)?;
        if matches!(pick, Pick::Named { .. }) {
            found.retain(|entry| !self.is_private(entry));
        }
        Ok(found)
    }

    /// The `external_id` that a chat's item is written under. A repeated illness or injury is known
    /// by its kind and first day, and a repeated note or holiday by its name too. No other item can
    /// land on a private entry.
    fn remote_id(&self, fields: &Fields) -> Option<String> {
        let is_repeated = |entry: &&Entry| {
            let old = &entry.fields;
            self.is_private(entry)
                && old.is_made_by_feedzone()
                && (&old.category, old.date()) == (&fields.category, fields.date())
                && (is_health(old) || pick::plain(old.name()) == pick::plain(fields.name()))
                && !self.taken.contains(&entry.id)
                && !self.picked.contains(&entry.id)
        };
        if let Some(entry) = self.snapshot.entries.iter().find(is_repeated) {
            return entry.fields.external_id.clone();
        }
        let mut id = fields.external_id.clone()?;
        while self.snapshot.with_external_id(Some(&id)).iter().any(|it| self.is_private(it)) {
            id.push('x');
        }
        Some(id)
    }

    fn push(&mut self, fields: &Fields, needs_steps: bool) -> Planned {
        let external_id = if self.privacy.is_some() {
            self.remote_id(fields)
        } else {
            fields.external_id.clone()
        };
        let fields = &Fields { external_id, ..fields.clone() };
        if fields.category == Category::Workout {
            self.named.insert((fields.date(), pick::plain(fields.name())));
        }
        let twins = self.snapshot.with_external_id(fields.external_id.as_deref());
        let before = pick::only(twins).map_err(
            |_| "its `external_id` occurs twice on the calendar, so delete one of the two first",
        )?;
        if let Some(entry) = before {
            self.pushed.insert(entry.id);
            self.taken.insert(entry.id);
            if entry.shows(&fields.over(&entry.fields)) && (entry.has_steps || !needs_steps) {
                return self.already(Found::of(before), format!("{} is there", title(fields)));
            }
        }
        let put = Operation::Put { before: before.cloned(), fields: fields.clone(), needs_steps };
        Ok((Found::of(before), Some(put)))
    }

    /// The one of these that no other item has taken.
    fn take(&mut self, mut entries: Vec<&'a Entry>) -> Result<Option<&'a Entry>, String> {
        entries.retain(|entry| !self.taken.contains(&entry.id));
        let entry = pick::only(entries)?;
        self.taken.extend(entry.map(|entry| entry.id));
        Ok(entry)
    }

    fn missing(&self, pick: &Pick) -> String {
        match self.matching(pick, &self.snapshot.entries) {
            Ok(taken) if !taken.is_empty() => TWICE.to_owned(),
            _ => pick::not_found(pick, &self.snapshot.entries),
        }
    }

    fn shift(
        &mut self,
        pick: &Pick,
        to: NaiveDate,
        time: Option<NaiveTime>,
        indoor: Option<bool>,
    ) -> Planned {
        let entries = &self.snapshot.entries;
        let entry = match (self.take(self.matching(pick, entries)?)?, pick) {
            // A repeat finds it where it was to go.
            (None, Pick::Named { name, .. }) => {
                let moved = Pick::Named { date: to, name: name.clone() };
                self.take(self.matching(&moved, entries)?)?
            }
            (entry, _) => entry,
        };
        let entry = entry.ok_or_else(|| self.missing(pick))?;
        let old = &entry.fields;
        let days = to.days_since(old.date());
        let fields = Fields {
            start: time.map_or_else(|| old.start.on(to), |time| LocalTime::at(to, time)),
            end: old.end.as_ref().map(|end| end.on(end.date().plus(days))),
            ..old.clone()
        };
        match indoor {
            None => self.update(entry, fields, "is there"),
            Some(_) if !old.is_training() => {
                Err("only a workout or a race is indoors or outdoors, so remove `indoor`"
                    .to_owned())
            }
            Some(true) => self.update(entry, placed(fields, true), "is indoors"),
            Some(false) => self.update(entry, placed(fields, false), "is outdoors"),
        }
    }

    fn update(&mut self, entry: &Entry, fields: Fields, otherwise: &str) -> Planned {
        let found = Found::of(Some(entry));
        if fields == entry.fields {
            return self.already(found, format!("{} {otherwise}", title(&fields)));
        }
        let needs_steps = entry.has_steps && entry.fields.description.is_some();
        Ok((found, Some(Operation::Update { before: entry.clone(), fields, needs_steps })))
    }

    fn delete(&mut self, pick: &Pick) -> Planned {
        let matching = self.matching(pick, &self.snapshot.entries)?;
        if let Some(entry) = self.take(matching.clone())? {
            return Ok((Found::of(Some(entry)), Some(Operation::Delete { before: entry.clone() })));
        }
        match (matching.first(), self.matching(pick, &self.history.deleted)?.first(), pick) {
            // The push that takes its place writes over it.
            (Some(entry), ..) if self.pushed.contains(&entry.id) => Ok((Found::Nothing, None)),
            (None, Some(entry), _) => {
                self.already(Found::Nothing, format!("{} is deleted", title(&entry.fields)))
            }
            (None, None, Pick::Id { id, .. }) if self.forgives_absence => {
                self.already(Found::Nothing, format!("Event {id} is not on the calendar"))
            }
            _ => Err(self.missing(pick)),
        }
    }

    /// Races, notes and what has been done stay. So do the athlete's own workouts, unless `own` is
    /// set or the request adds one of the same day and name. Attached files go only with `own`.
    fn replace(&mut self, days: Window, own: bool) -> Found {
        let mut has_others = false;
        for entry in &self.snapshot.entries {
            let fields = &entry.fields;
            let is_open_workout = fields.category == Category::Workout && !entry.completed;
            if !is_open_workout || !days.contains(fields.date()) || self.taken.contains(&entry.id) {
                continue;
            }
            has_others = true;
            let is_named = self.named.contains(&(fields.date(), pick::plain(fields.name())));
            if own || (entry.attachments == 0 && (is_named || !self.is_hand_made(entry))) {
                self.taken.insert(entry.id);
                self.draft.operations.push(Operation::Delete { before: entry.clone() });
            } else {
                self.draft.spared.push(title(fields));
            }
        }
        if !has_others {
            let [first, last] = [days.first, days.last].map(day);
            self.draft.already.push(format!("No other workout is planned from {first} to {last}"));
        }
        Found::Nothing
    }

    /// A workout that feedzone wrote becomes the athlete's when they edit it.
    fn is_hand_made(&self, entry: &Entry) -> bool {
        if is_the_coachs(&entry.fields) {
            return !is_sealed(entry);
        }
        let words = |fields: &Fields| [fields.name(), fields.description()].map(pick::plain);
        let written = self.history.written.get(&entry.id);
        written.is_some_and(|written| words(&written.fields) != words(&entry.fields))
            || (!entry.fields.is_made_by_feedzone() && !self.history.added.contains(&entry.id))
    }

    fn annotate_entry(&mut self, pick: &Pick, message: &str) -> Planned {
        let entry = self.take(self.matching(pick, &self.snapshot.entries)?)?;
        let entry = entry.ok_or_else(|| self.missing(pick))?;
        let with = |text: String| Fields { description: Some(text), ..entry.fields.clone() };
        let (alone, _) = lint(&with(noted("", message)), &self.athlete.profile);
        if entry.fields.is_training() && alone.workout.step_count() > 0 {
            return Err("a line of the note starts with a dash and would become a step of the \
                        workout, so remove that dash"
                .to_owned());
        }
        self.update(entry, with(noted(entry.fields.description(), message)), "has that note")
    }

    fn annotate_activity(&mut self, id: &str, message: &str) -> Planned {
        let record = Record::Activity(self.snapshot.activity(id));
        let held = self.snapshot.values(&record);
        let old = datum(&held, Field::Description).and_then(Datum::text).unwrap_or_default();
        let text = Datum::Text(noted(old, message));
        self.set(&record, &Values::from([(Field::Description, Some(text))]))
    }

    fn post(&mut self, id: &str, message: &str) -> Planned {
        self.claim(format!("chat {id}"))?;
        let newest = self.snapshot.chat(id).last();
        let post = Operation::Post {
            activity: self.snapshot.activity(id),
            message: message.to_owned(),
            follows: newest.map(|newest| newest.id),
        };
        if newest.is_some_and(|newest| newest.text.trim() == message) {
            return self.already(Found::Message, headline(&post, &self.athlete.profile));
        }
        Ok((Found::Nothing, Some(post)))
    }

    fn set(&mut self, record: &Record, values: &Values) -> Planned {
        let held = self.snapshot.values(record);
        let (mut key, mut recalculates) = (snapshot::key(record), false);
        if let Record::Thresholds { sport, recalculate_hr_zones } = record {
            check_heart_rates(&held, values)?;
            let group = self.athlete.profile.settings_for(sport);
            key = format!("thresholds {:?}", group.map(|group| &group.sports));
            recalculates = *recalculate_hr_zones;
        }
        self.claim(key)?;
        let mut before = held.clone();
        before.retain(|field, _| {
            values.contains_key(field) || (recalculates && *field == Field::HrZones)
        });
        let set = Operation::Set { record: record.clone(), before, values: values.clone() };
        if holds(&held, values) && !recalculates {
            return self.already(Found::Values(held), headline(&set, &self.athlete.profile));
        }
        Ok((Found::Values(held), Some(set)))
    }

    fn claim(&mut self, record: String) -> Result<(), &'static str> {
        self.records.insert(record).then_some(()).ok_or(TWICE)
    }
}

/// A virtual type would keep a session indoors, so it gives way to its sport's own.
fn placed(fields: Fields, indoor: bool) -> Fields {
    let sport = fields.sport.as_deref();
    if is_indoor(sport, fields.indoor) == indoor {
        return fields;
    }
    let outdoor_type = Family::of(sport).main_type().filter(|_| is_indoor(sport, None));
    Fields {
        indoor: Some(indoor),
        sport: outdoor_type.map(str::to_owned).or(fields.sport),
        ..fields
    }
}

/// The description with the note on top, unless it is there already.
fn noted(old: &str, message: &str) -> String {
    let note = format!("NOTE: {message}");
    match old.strip_prefix(&note) {
        Some(rest) if rest.is_empty() || rest.starts_with(['\n', '\r']) => old.to_owned(),
        _ if old.is_empty() => note,
        _ => format!("{note}\n\n{old}"),
    }
}

fn check_heart_rates(held: &Values, values: &Values) -> Result<(), String> {
    let fields = [Field::Lthr, Field::MaxHr];
    let after =
        |field| datum(values, field).or(datum(held, field))?.number().filter(|bpm| *bpm > 0.0);
    match fields.map(after) {
        [Some(lthr), Some(max)]
            if lthr > max && fields.iter().any(|one| values.contains_key(one)) =>
        {
            Err(format!("that would leave `lthr` ({lthr}) above `max_hr` ({max}), so set both"))
        }
        _ => Ok(()),
    }
}
