//! What an athlete types, read without a language model.
//!
//! Invariant: no network, clock or environment, and no text panics. What counts without a preview
//! (yes, undo, the body, a finished workout) is read only from words that are all known.

mod answers;
mod body;
mod calendar;
mod clause;
mod days;
mod doctor;
mod guess;
mod intent;
mod mail;
mod numbers;
mod parts;
mod replies;
mod rewording;
mod signs;
mod spelling;
mod training;

use chrono::{NaiveDate, Weekday};

use clause::Clause;
pub use clause::MOST_DAYS;
pub use doctor::mentions_a_doctor;
pub use intent::{Ailment, Intent, Pick, Sport, Threshold, Topic};
pub use mail::own_words;
pub use signs::{mentions_a_fever, mentions_a_warning_sign};

/// A longer text is no message to a coach.
pub const MOST_CHARACTERS: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub today: NaiveDate,
    pub week_start: Weekday,
    /// The question that waits for its answer, which may then be a bare "6" or "none".
    pub asked: Option<Topic>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// In the order in which they were said. Empty if nothing is clear.
    pub intents: Vec<Intent>,
    /// Some of the text had no part in them.
    pub has_rest: bool,
    /// They rest on single words, so none may count without a preview.
    pub is_guess: bool,
}

/// A pattern that is compiled once.
macro_rules! pattern {
    ($($text:tt)+) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(&format!($($text)+)).expect("the patterns are valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

pub fn read(text: &str, context: &Context) -> Reading {
    let text = &own_words(text);
    if text.chars().count() > MOST_CHARACTERS {
        return Reading { has_rest: true, ..Reading::default() };
    }
    let text = &rewording::plain(text);
    let (mut reading, mut earlier) = (Reading::default(), Vec::new());
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let (label, line) = answers::label(line);
        match label
            .or(context.asked)
            .and_then(|topic| answers::bare(topic, line, label.is_some(), context))
        {
            Some(intent) => reading.intents.push(intent),
            None => match context.asked.and_then(|topic| answers::listed(topic, line, context)) {
                Some(intents) => reading.intents.extend(intents),
                None => clause::sentences(line)
                    .for_each(|sentence| reading.add(sentence, context, &mut earlier)),
            },
        }
    }
    reading.dedup();
    let message = spelling::normal(text);
    training::add_place_in_the_day(&mut reading, text);
    replies::settle(&mut reading, &message, text.contains('?'));
    doctor::weigh_clearance(&mut reading, &message);
    // A length of time alone, beside words that were not read, may be a workout that is done.
    let is_doubtful =
        reading.has_rest && matches!(reading.intents[..], [Intent::Today { minutes: Some(_) }]);
    let is_open = is_doubtful
        || (reading.has_rest && reading.intents.is_empty())
        || reading.intents == [Intent::Question];
    if let Some(intent) = is_open.then(|| guess::read(text, context)).flatten() {
        reading = Reading { intents: vec![intent], has_rest: false, is_guess: true };
    }
    guess::doubt_a_recovery(&mut reading, &message);
    guess::add_unread_ailment(&mut reading, text, context);
    signs::weigh(&mut reading, &message, text.contains('?'));
    parts::add(&mut reading, &message, context);
    reading
}

impl Reading {
    /// What is said twice in a row counts once, but two workouts may be alike.
    fn dedup(&mut self) {
        self.intents.dedup_by(|one, other| one == other && !matches!(one, Intent::Trained { .. }));
    }

    fn add(&mut self, sentence: &str, context: &Context, earlier: &mut Vec<days::Day>) {
        if let Some(place) = answers::place(sentence) {
            return self.intents.push(place);
        }
        let (goal, rest) = answers::take_goal(sentence);
        self.intents.extend(goal);
        let (before, clauses) = (self.intents.len(), Clause::all(&rest, context));
        for mut clause in clauses {
            clause.earlier = earlier.clone();
            *earlier = Some(clause.days())
                .filter(|days| !days.is_empty())
                .unwrap_or(clause.earlier.clone());
            let rules = [
                doctor::read,
                replies::read,
                training::read,
                answers::read,
                calendar::read,
                body::read,
                training::time,
            ];
            let intent = rules.into_iter().find_map(|rule| rule(&clause));
            let intent = intent.filter(|it| !clause.is_supposed || it.changes_nothing());
            let details = match intent {
                Some(Intent::Missed) => training::missed_on(&clause).into_iter().collect(),
                Some(Intent::Ailing(Ailment::Injured, _)) => doctor::details(&clause),
                _ => Vec::new(),
            };
            let aside = body::aside(intent.as_ref(), &clause);
            match intent {
                Some(intent) => self.intents.push(intent),
                None if aside.is_some() => {}
                None if clause.is_question && self.intents.len() == before => {
                    self.intents.push(Intent::Question)
                }
                None => self.has_rest = true,
            }
            self.intents.extend(details.into_iter().chain(aside));
        }
    }
}

/// Things to say, the nearest to this text first.
pub fn nearest(text: &str) -> Vec<&'static str> {
    const EXAMPLES: [(&str, &str); 14] = [
        ("What should I do today?", "today workout session train tonight"),
        ("I have 40 minutes", "minutes time short shorter hour hours quick"),
        (
            "Move Thursday to Friday",
            "move push shift postpone later earlier reschedule instead make",
        ),
        ("Swap today and tomorrow", "swap swapping switch exchange"),
        ("Away next Tue-Fri", "away holiday travel travelling trip busy off"),
        ("Skip tomorrow's workout", "skip cancel delete remove"),
        ("I'm ill", "ill sick cold flu fever unwell cough covid"),
        ("Left calf is sore", "sore hurt hurts hurting pain injured tight ache niggle"),
        ("Ran 45 min, easy", "ran rode swam did log done finished"),
        ("My FTP is 262", "ftp threshold watts lthr pace"),
        ("Plan my week", "plan week schedule"),
        ("My goal is a half marathon on 23 May", "goal race marathon triathlon event"),
        ("I live at 48.85, 2.35", "live home weather forecast"),
        ("Undo", "undo back before restore revert wrong mistake"),
    ];
    let typed = format!("{} {text}", spelling::normal(text));
    let typed: Vec<&str> = typed.split([' ', ',', '.']).collect();
    let mut examples = EXAMPLES.to_vec();
    examples.sort_by_key(|(_, words)| {
        std::cmp::Reverse(words.split(' ').filter(|it| typed.contains(it)).count())
    });
    examples.into_iter().take(3).map(|(example, _)| example).collect()
}
