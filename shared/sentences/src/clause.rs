//! A message taken apart into clauses, each of which says one thing.

use chrono::{NaiveDate, Weekday};
use feedzone_model::{DateExt, Window};
use regex_lite::Regex;

use crate::days::{Day, with_days};
use crate::numbers::with_minutes;
use crate::{Context, Sport, pattern, spelling};

/// Any day in a clause's text.
pub(crate) const DAY: &str = r"<d\d+>";
pub(crate) const TIME: &str = r"<t\d+>";
pub(crate) const EFFORT: &str = r"(?:very |really |quite |pretty |nice |super )?(?:easy|easily|light|gentle|recovery|relaxed|steady|moderate|medium|tempo|hard|tough|brutal|all out|flat out|z[1-5]|zone [1-5]|(?:rpe|effort) (?:of )?\d+(?:/10)?|\d+/10)";
pub(crate) const MUSCLES: &str = "legs?|calf|calves|quads?|hamstrings?|hammy|hammies|glutes?|thighs?|muscles?|arms?|body|flexors?|everything|abs|lats|adductors?";
pub(crate) const JOINTS: &str = "knees?|ankles?|foot|feet|hips?|shins?|achilles|heels?|back|neck|shoulders?|wrists?|elbows?|toes?|groin|joints?|tendons?|ligaments?|itb|it band|arch|ribs?|collarbone|hand|meniscus|acl|kneecap|rotator cuff";
const OTHERS: &str = "he|she|they|his|her|their|everyone|everybody|someone|kids?|child(?:ren)?|son|daughter|baby|toddler|wife|husband|partner|girlfriend|boyfriend|mum|mom|dad|mother|father|brother|sister|friends?|mates?|buddy|neighbou?rs?|computer|laptop|phone|team|parents|colleague|boss|teammate|dog|cat|(?:my|our|old) (?:coach|physio|doctor|doc|pt|club|family|house) (?:has|is|had|got)";
const SUPPOSING: &str = "if|unless|suppose|supposing|imagine|hypothetically|in case|whether|maybe|perhaps|might|wish|hope|hoping|thinking (?:about|of)|considering|tempted|should i|would it|what happens|1 day|someday|dream";
/// No plan reaches further.
pub const MOST_DAYS: i64 = 92;

pub(crate) struct Clause<'a> {
    /// In normal spelling, without courtesies, and with slots for days and lengths of time.
    pub(crate) text: String,
    days: Vec<Day>,
    /// The days of the last clause before it that had any, for "it" and "that ride".
    pub(crate) earlier: Vec<Day>,
    pub(crate) context: &'a Context,
    /// It asks for information, not for a change.
    pub(crate) is_question: bool,
    /// It is only supposed, or is about someone else or another time.
    pub(crate) is_supposed: bool,
}

/// The full stop of `Dec. 5` ends none.
pub(crate) fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let ends = pattern!(r"[!?;]+|\.(?:\s+[^\d\s]|$)").find_iter(line);
    let ends =
        ends.map(|end| if end.as_str().starts_with('.') { end.start() + 1 } else { end.end() });
    let mut start = 0;
    let parts =
        ends.chain([line.len()]).map(move |end| &line[std::mem::replace(&mut start, end)..end]);
    parts.filter(|part| !part.trim().is_empty())
}

pub(crate) fn is_supposed(text: &str) -> bool {
    let text = pattern!(r"\bif (?:possible|you (?:can|could|would|do not mind)|that is (?:ok|okay|alright))|\bwhat should i\b|^should i (?:train|run|ride|work ?out)\b").replace_all(text, "");
    pattern!(r"\b(?:{SUPPOSING})\b").is_match(&text)
}

pub(crate) fn is_about_others(text: &str) -> bool {
    if pattern!(r"^\S+ \S+ has (?:\w+ )?(?:cleared|told|given) me\b").is_match(text) {
        return false;
    }
    let subject = pattern!(r"^(?:\S+ ){{0,2}}?(?:{OTHERS})\b").find(text);
    subject.is_some_and(|it| !pattern!(r"\b(?:i|with|visiting|for)\b|<d").is_match(it.as_str()))
}

impl<'a> Clause<'a> {
    pub(crate) fn all(sentence: &str, context: &'a Context) -> Vec<Self> {
        let normal = spelling::normal(sentence);
        let (text, days) = with_days(&with_minutes(&normal), context);
        let (is_asked, is_all_supposed) =
            (sentence.trim_end().ends_with('?'), is_supposed(&normal));
        let mut is_others = false;
        let clause = |whole: String| {
            let asking = pattern!(r"^(?:can|could|would|will) (?:you|we|i) ");
            let text = without_courtesies(&whole);
            let is_request = asking.is_match(&text) || text.starts_with("can ");
            let text = without_courtesies(&asking.replace(&text, ""));
            let opens_a_question = pattern!(
                r"^(?:what|when|why|how|which|where|who|am i|is (?:my|it|there|this|that)|are (?:my|there)|do i|did i|was i|have i|should i|will i|show|tell me)\b"
            );
            // "My son is ill and has a fever" goes on about him.
            is_others = is_about_others(&text)
                || (is_others && pattern!(r"^(?:has|is|got|feels|with)\b").is_match(&text));
            let is_past = pattern!(r"\b(?:used to|(?:years?|months?|weeks?) ago|last (?:year|winter|summer|spring|autumn|fall|season|month)|back in|when i was|as a (?:kid|child|teen\w*)|was going to|in 20[012]\d)\b").is_match(&text);
            Self {
                is_question: opens_a_question.is_match(&text) || (is_asked && !is_request),
                is_supposed: is_all_supposed || is_others || is_past,
                text,
                days: days.clone(),
                earlier: Vec::new(),
                context,
            }
        };
        pieces(&text).into_iter().map(clause).collect()
    }

    /// A message as one clause, for a guess.
    pub(crate) fn whole(message: &str, context: &'a Context) -> Self {
        let (text, days) =
            with_days(&with_minutes(&spelling::normal(&message.replace(". ", ", "))), context);
        let text = without_courtesies(&text);
        Self { text, days, earlier: Vec::new(), context, is_question: false, is_supposed: false }
    }

    /// From this byte of its text on.
    pub(crate) fn tail(&self, start: usize) -> Self {
        let (text, days) = (self.text[start..].to_owned(), self.days.clone());
        Self { text, days, earlier: Vec::new(), ..*self }
    }

    /// Whether it starts with somebody or something that is not the athlete, as in "Nico is away".
    pub(crate) fn has_other_subject(&self) -> bool {
        let subject = pattern!(
            r"^(.+?) (?:is|are|was|has|had|got|can|will|does|did|ran|rode|swam|says|said|plays|wants|needs|went|goes|feels|reckons|claims)\b"
        );
        let own = pattern!(
            r"\b(?:i|we|it|that|this|there|work|time|week|scan|ftp|threshold|max|maximum|lthr|css|hr|\d+|weight|just|only|{MUSCLES}|{JOINTS})\b|<[dt]"
        );
        subject
            .captures(&self.text)
            .is_some_and(|parts| !own.is_match(&parts[1]) || parts[1].starts_with("my coach"))
    }

    pub(crate) fn has(&self, pattern: &Regex) -> bool {
        pattern.is_match(&self.text)
    }

    pub(crate) fn is_negated(&self) -> bool {
        self.has(pattern!(
            r"\b(?:not|no|never|nothing|none|nor|neither|without|zero|nearly|almost)\b"
        ))
    }

    /// Each day in this part of its text.
    pub(crate) fn days_in(&self, text: &str) -> Vec<Day> {
        let slots = pattern!(r"<d(\d+)>").captures_iter(text);
        slots.filter_map(|slot| self.days.get(slot[1].parse::<usize>().ok()?).copied()).collect()
    }

    pub(crate) fn days(&self) -> Vec<Day> {
        self.days_in(&self.text)
    }

    /// Its length of time, if it has just one.
    pub(crate) fn minutes(&self) -> Option<u32> {
        let mut slots = pattern!(r"<t(\d+)>").captures_iter(&self.text);
        slots.next().filter(|_| slots.next().is_none())?[1].parse().ok()
    }

    pub(crate) fn sport(&self) -> Option<Sport> {
        sport(&self.text)
    }

    /// Whether it names no day but today.
    pub(crate) fn is_of_today(&self) -> bool {
        self.days().iter().all(|day| day.date(self.context.today) == Some(self.context.today))
    }

    /// The weekdays that it names without a date, with spans filled in.
    pub(crate) fn weekdays(&self) -> Option<Vec<Weekday>> {
        use chrono::Datelike;
        let is_any = |day: &Day| matches!(day, Day::Any(..) | Day::Weekend(_));
        let monday = self.context.today.start_of_week(Weekday::Mon).plus(7);
        let named = self.spans(monday, true).filter(|_| self.days().iter().all(is_any))?;
        let mut days: Vec<Weekday> = named.iter().map(NaiveDate::weekday).collect();
        for (word, range) in [("weekdays", 0..5), ("weekends", 5..7)] {
            days.extend(
                range.filter(|_| self.text.contains(word)).map(|at| monday.plus(at).weekday()),
            );
        }
        days.sort_by_key(Weekday::num_days_from_monday);
        days.dedup();
        (!days.is_empty()).then_some(days)
    }

    /// The dates from today on that it names, by lists, spans and lengths. Empty if it names none.
    pub(crate) fn dates(&self) -> Option<Vec<NaiveDate>> {
        let (today, week) =
            (self.context.today, self.context.today.start_of_week(self.context.week_start));
        let is_next = self.text.contains("next week");
        let mut dates = self.spans(if is_next { week.plus(7) } else { today }, false)?;
        let length = pattern!(
            r"\b(\d+|a|a few|a couple of|couple of|few) (?:more )?(days?|weeks?|fortnight|months?)\b"
        )
        .captures(&self.text);
        if let Some(parts) = length.filter(|_| dates.len() <= 1) {
            let count = if parts[1].contains("few") {
                3
            } else {
                parts[1].parse().unwrap_or(1 + i64::from(parts[1].contains("couple")))
            };
            let unit = match &parts[2] {
                "fortnight" => 14,
                unit if unit.starts_with("month") => 30,
                unit if unit.starts_with("week") => 7,
                _ => 1,
            };
            let (days, first) = (
                count.min(MOST_DAYS + 1) * unit,
                dates.first().copied().or(is_next.then(|| week.plus(7))),
            );
            // "In two weeks" says when it starts, and not how long it lasts.
            let is_length = !self.text.contains(&format!("in {}", &parts[0]));
            let first = first.unwrap_or(today);
            dates = Some(Window::new(first, first.plus(days - 1)).dates().collect())
                .filter(|_| is_length)?;
        } else if dates.is_empty() && is_next {
            dates = Window::new(week.plus(7), week.plus(13)).dates().collect();
        } else if dates.is_empty()
            && self.has(pattern!(r"\b(?:this|all|rest of the|the whole) week\b"))
        {
            dates = Window::new(today, week.plus(6)).dates().collect();
        }
        dates.dedup();
        let is_all_past = dates.last().is_some_and(|last| *last < today);
        dates.retain(|date| *date >= today);
        (!is_all_past && dates.len() as i64 <= MOST_DAYS).then_some(dates)
    }

    /// With `is_weekly`, each weekday is taken in the week from `from`.
    fn spans(&self, from: NaiveDate, is_weekly: bool) -> Option<Vec<NaiveDate>> {
        let mut dates: Vec<NaiveDate> = Vec::new();
        let is_between = self.text.contains("between ");
        for parts in pattern!(
            r"(?:(\bto|-|\buntil|\btill|\btil|\bthrough|\bthru|\bback(?: on)?|&) )?({DAY})"
        )
        .captures_iter(&self.text)
        {
            let (day, last) = (*self.days_in(&parts[2]).first()?, dates.last().copied());
            let link = parts.get(1).map(|it| it.as_str()).filter(|it| *it != "&" || is_between);
            let first = day.date(last.filter(|_| !is_weekly || link.is_some()).unwrap_or(from))?;
            let end = first.plus(i64::from(matches!(day, Day::Weekend(_))));
            let (start, end) = match (link, last) {
                (Some(link), _) if link.starts_with("back") => {
                    (last.map_or(from, |it| it.plus(1)), first.plus(-1))
                }
                (Some(_), Some(last)) => (last.plus(1), end),
                (Some("until" | "till" | "til" | "through" | "thru"), None) => {
                    (self.context.today, end)
                }
                _ => (first, end),
            };
            if !(-1..=MOST_DAYS).contains(&end.days_since(start)) {
                return None;
            }
            dates.extend(start.iter_days().take_while(|date| *date <= end));
        }
        Some(dates)
    }
}

pub(crate) fn sport(text: &str) -> Option<Sport> {
    let sports = [
        (Sport::Run, pattern!(r"\b(?:runs?|ran|running|jog|jogged|jogging|treadmill|parkrun)\b")),
        (Sport::Swim, pattern!(r"\b(?:swims?|swam|swum|swimming|pool)\b")),
        (
            Sport::Ride,
            pattern!(
                r"\b(?:rides?|rode|riding|bike|biked|biking|cycle|cycled|cycling|spin|spun|spinning|turbo|trainer|zwift|zwifted|rollers|mtb)\b"
            ),
        ),
        (Sport::Gym, pattern!(r"\b(?:gym|strength|weights|lifted|lifting|core)\b")),
    ];
    sports.into_iter().find(|(_, words)| words.is_match(text)).map(|(sport, _)| sport)
}

fn without_courtesies(text: &str) -> String {
    let text = pattern!(
        r"\b(?:please|kindly|not going to lie|to be honest|tbh|honestly|if possible|for me|lol|haha|btw|fyi|unfortunately|sadly|i am afraid)\b"
    )
    .replace_all(text, "");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let opening = pattern!(
        r"^(?:(?:hi|hey|hello|ok so|good morning|morning|coach|feedzone|sorry|oops|whoops|ugh|argh|oh|ah|um|also|and|so|then|actually|unfortunately|sadly|/)(?: |$))+"
    );
    pattern!(r"(?: (?:coach|thanks|thank you))+$")
        .replace(&opening.replace(&text, ""), "")
        .into_owned()
}

/// A piece that only adds a day or an effort belongs to the one before it.
fn pieces(text: &str) -> Vec<String> {
    let mut text =
        pattern!(r"({DAY}) and ({DAY} to {DAY})").replace_all(text, "$1 , move $2").into_owned();
    text = pattern!(r"({DAY}) off (?:,|and) (?:also )?({DAY})(?: too| as well)?$")
        .replace(&text, "$1 & $2 off")
        .into_owned();
    for _ in 0..2 {
        text = pattern!(r"({DAY}) (?:, and|,|and|or|/|plus) (?:on |the |also )?({DAY}|weekends)")
            .replace_all(&text, "$1 & $2")
            .into_owned();
        text = pattern!(r"({DAY}) - ({DAY})").replace_all(&text, "$1 to $2").into_owned();
    }
    let addition = pattern!(
        r"^(?:(?:felt|it was|at|was|nice|pace|effort|for|about|only|on|from|to|until|till|back|starting|all|next week|this week|a week|per week|done|\d+ ?(?:w|watts|bpm|kg)|indoors?|outdoors?|{EFFORT}|{DAY}|{TIME}|&)(?: |$))+$"
    );
    let mut pieces: Vec<String> = Vec::new();
    for piece in pattern!(r"(?:^| )(?:,|-|and|but|because|cos|since|though|although)(?: |$)")
        .split(&kept_together(&text))
    {
        let piece = piece.replace('_', " ").trim().to_owned();
        let continues = |last: &String| {
            let is_half_a_swap = pattern!(r"\b(?:swap|switch|exchange|flip|trade|between)\b")
                .is_match(last)
                && last.matches("<d").count() < 2
                && !pattern!(r"\b(?:with|for|on|off|to)\b").is_match(last);
            let has_both = |slot: &str| last.contains(slot) && piece.contains(slot);
            let is_new = has_both("<t")
                || (has_both("<d") && !piece.starts_with("back"))
                || [last, &piece].iter().any(|it| it.contains(" week") && it.contains("<t"));
            is_half_a_swap
                || (addition.is_match(&piece) && !is_new)
                || (piece.starts_with("<d") && piece.ends_with("swapped"))
        };
        match pieces.last_mut() {
            _ if piece.is_empty() => {}
            Some(last) if continues(last) => *last += &format!(" & {piece}"),
            _ => pieces.push(piece),
        }
    }
    pieces
}

/// With `_` for the spaces that part nothing, and a comma before a clause that starts with "so".
fn kept_together(text: &str) -> String {
    let text =
        &pattern!(r"(\S) (what (?:should|do|shall) i do|how am i doing)").replace(text, "$1 , $2");
    let text = pattern!(
        r" (?:so|as) (i|can|no|will|move|skip|cancel|delete|remove|drop|swap|make|plan|only)\b"
    )
    .replace_all(text, " , $1");
    pattern!(r"\b(nice|sick|short|yes) and (easy|steady|tired|sweet|no)\b")
        .replace_all(&text, "${1}_and_$2")
        .replace(" - do", "do")
        .replace(" since <d", "_since_<d")
        .replace("any day but ", "any day except ")
        .replace("every day but ", "every day except ")
}
