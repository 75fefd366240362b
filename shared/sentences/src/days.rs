//! Days, as people name them.

use chrono::{Datelike, NaiveDate, Weekday};
use feedzone_model::{DateExt, parse_typed_date};
use regex_lite::Captures;

use crate::{Context, pattern};

const WEEKDAY: &str = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const MONTH: &str = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const NTH: &str = r"\d\d?(?:st|nd|rd|th)?";
/// A date without a year is the next such day, unless it is at most so many days ago.
const JUST_PAST: i64 = 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Day {
    On(NaiveDate),
    /// Which one depends on the rest of the sentence. With `true`, it was in the plural.
    Any(Weekday, bool),
    /// Saturday and Sunday.
    Weekend(NaiveDate),
    /// It does not exist, or could be either of two.
    Unclear,
}

impl Day {
    /// A weekday is the first such day from `from` on.
    pub(crate) fn date(self, from: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::On(date) | Self::Weekend(date) => Some(date),
            Self::Any(day, _) => Some(from.plus(day.days_since(from.weekday()).into())),
            Self::Unclear => None,
        }
    }
}

/// Puts `<d0>`, `<d1>` in the place of the days, which are given in that order.
pub(crate) fn with_days(text: &str, context: &Context) -> (String, Vec<Day>) {
    let text =
        pattern!(r"\b({NTH}) ?(?:-|to|until|till|through) ?(?:the )?({NTH}) (?:of )?({MONTH})\b")
            .replace_all(text, "$1 $3 to $2 $3");
    let text = pattern!(r"\b({MONTH}) ({NTH}) ?(?:-|to|until|till|through) ?(?:the )?({NTH})($| [^jfmasond]| (?:for|and|on|so|at)\b)")
        .replace_all(&text, "$1 $2 to $1 $3$4");
    let mut text = text.into_owned();
    for _ in 0..4 {
        let listed = pattern!(r"(the \d\d?(?:st|nd|rd|th) (?:,|and|or)) (\d\d?(?:st|nd|rd|th))\b");
        text = listed.replace_all(&text, "$1 the $2").replace("the weekend of ", "");
    }
    // In a list or a span, "next week" is said of every day.
    let text =
        pattern!(r"\b(?:next )?({WEEKDAY}) next week\b").replace_all(&text, |parts: &Captures| {
            let is_listed = pattern!(r"{WEEKDAY} (?:-|,|and|to|until|through) {WEEKDAY} next week")
                .is_match(&text)
                && !text.contains("move");
            if is_listed { parts[0].to_owned() } else { format!("next {}", &parts[1]) }
        });
    let day = pattern!(
        r"\b(?:(?:{WEEKDAY} )?(?<date>\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/\d{{4}})?\b|(?:the )?{NTH} (?:of )?{MONTH}\b(?: \d{{4}})?|{MONTH} (?:the )?{NTH}\b(?: \d{{4}})?)|(?:{WEEKDAY} (?:the )?|the )(?<nth>\d\d?)(?:st|nd|rd|th)|(?:(?<which>this|next|last|this coming|next week) )?(?<weekday>{WEEKDAY}s?|weekend)|(?<near>(?:the )?day after tomorrow|today|tomorrow|yesterday|last night|this (?:morning|afternoon|evening|arvo|lunchtime)))(?: (?:morning|afternoon|evening|night|am|pm))?\b"
    );
    let mut days = Vec::new();
    let slot = |parts: &Captures| {
        // `7/10` is an effort.
        if parts
            .name("date")
            .is_some_and(|it| it.as_str().ends_with("/10") || it.as_str().ends_with("/5"))
        {
            return parts[0].to_owned();
        }
        days.push(read(parts, context).unwrap_or(Day::Unclear));
        format!("<d{}>", days.len() - 1)
    };
    let text = day.replace_all(&text, slot).into_owned();
    (text, days)
}

fn read(parts: &Captures, context: &Context) -> Option<Day> {
    let (today, part) = (context.today, |name| parts.name(name).map(|it| it.as_str()));
    if let Some(text) = part("date") {
        let in_year = |year: i32| parse_typed_date(&format!("{text} {year}"), None).ok();
        let mut years = (today.year() - 1..=today.year() + 1).filter_map(in_year);
        let coming = || years.find(|date| today.days_since(*date) <= JUST_PAST);
        return parse_typed_date(text, None).ok().or_else(coming).map(Day::On);
    }
    if let Some(nth) = part("nth") {
        let nth: u32 = nth.parse().ok()?;
        return today.iter_days().take(62).find(|date| date.day() == nth).map(Day::On);
    }
    if let Some(near) = part("near") {
        let ahead = match near {
            "tomorrow" => 1,
            "yesterday" | "last night" => -1,
            _ => i64::from(near.ends_with("after tomorrow")) * 2,
        };
        return Some(Day::On(today.plus(ahead)));
    }
    let (name, this_week) = (part("weekday")?, today.start_of_week(context.week_start));
    let from = match part("which") {
        Some("next" | "next week") => Some(this_week.plus(7)),
        Some("last") => Some(today.plus(-7)),
        which => which.map(|_| today),
    };
    if name == "weekend" {
        let from = from.filter(|from| *from != today).unwrap_or(today.plus(-1));
        return Day::Any(Weekday::Sat, false).date(from).map(Day::Weekend);
    }
    let day = Day::Any(name.trim_end_matches('s').parse().ok()?, name.ends_with('s'));
    from.map_or(Some(day), |from| day.date(from).map(Day::On))
}
