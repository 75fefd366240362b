//! Moving, swapping and dropping workouts, and days without training.

use chrono::NaiveDate;
use feedzone_model::DateExt;

use crate::clause::{Clause, DAY, sport};
use crate::days::Day;
use crate::{Intent, Pick, pattern};

const KINDS: &str = "long|easy|tempo|threshold|intervals?|vo2(?:max)?|sweet ?spot|recovery|endurance|hills?|brick|test|hard|track|sprints?";
const WORKOUT: &str = "workouts?|sessions?|training";

pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    if clause.is_question {
        return None;
    }
    if clause.is_negated() {
        return off(clause);
    }
    indoors(clause)
        .or_else(|| swap(clause))
        .or_else(|| moved(clause))
        .or_else(|| delete(clause))
        .or_else(|| off(clause))
}

/// A weekday is read from `from` on.
fn pick(clause: &Clause, text: &str, from: NaiveDate) -> Option<Pick> {
    let date = match clause.days_in(text)[..] {
        [] if pattern!(r"^(?:it|that)\b").is_match(text) => match clause.earlier[..] {
            [day] => Some(day.date(from)?),
            _ => return None,
        },
        [] => None,
        [Day::Weekend(_)] | [_, _, ..] => return None,
        [day] => Some(day.date(from)?),
    };
    let kind = pattern!(r"\b(?:{KINDS})\b")
        .find(text)
        .map(|it| it.as_str().trim_end_matches('s').to_owned());
    let pick = Pick { date, sport: sport(text), kind };
    // "The dentist on Thursday" is no workout.
    let rest = pattern!(r"\b(?:{KINDS}|{WORKOUT})\b|<[dt]\d+>").replace_all(text, "");
    let is_known = |word: &str| {
        sport(word).is_some() || "the my it this that on from of for planned scheduled big whole entire over around round instead next week plan 1 back forward up out across later earlier is be go to & k km".split(' ').any(|it| it == word) || word.starts_with(|it: char| it.is_ascii_digit())
    };
    let names_a_workout = pick.sport.is_some()
        || pick.kind.is_some()
        || pattern!(r"\b(?:{WORKOUT})\b").is_match(text);
    let is_meant = names_a_workout || rest.split_whitespace().all(is_known);
    let is_race = pattern!(r"\b(?:race|marathon|meeting|appointment|subscription|chain|tyres?|tires?|saddle|shoes|fit|service)\b").is_match(text);
    match pick == Pick::default() {
        true => names_a_workout.then_some(Pick { date: Some(clause.context.today), ..pick }),
        false => (is_meant && !is_race).then_some(pick),
    }
}

/// The day nearest to `other` that is not past. Within four days, the same week comes first.
fn near(clause: &Clause, day: Day, other: NaiveDate) -> Option<NaiveDate> {
    let (today, week) = (clause.context.today, other.start_of_week(clause.context.week_start));
    let candidates =
        [week, other.plus(-3), other.plus(1), today].into_iter().zip([4, 3, 7, i64::MAX]);
    let mut fitting = candidates.filter_map(|(from, most)| {
        day.date(from).filter(|date| date.days_since(other).abs() <= most)
    });
    fitting
        .find(|date| *date >= today && *date != other)
        .filter(|_| !matches!(day, Day::Weekend(_)))
}

pub(crate) fn swap(clause: &Clause) -> Option<Intent> {
    let verb = pattern!(
        r"^(?:.*\b(?:to|us) )?(?:swap|switch|exchange|flip|trade|interchange) (.+)|^i (?:would like|want|need) (.+) (?:swapped|switched)|^do (.+) the other way a?round"
    );
    let parts = verb.captures(&clause.text)?;
    let both = pattern!(r"({DAY}) ({DAY})")
        .replace(parts.iter().skip(1).flatten().next()?.as_str(), "$1 & $2");
    let sides = pattern!(r"^(.+?) (?:&|with|for|/) (.+)$").captures(&both)?;
    let today = clause.context.today;
    let first = pick(clause, &sides[1], today)?;
    let mut second = pick(clause, &sides[2], today)?;
    if let (Some(other), [day]) = (first.date, &clause.days_in(&sides[2])[..]) {
        second.date = Some(near(clause, *day, other)?);
    }
    // "Swap today's run for a ride" asks for another sport, not for another day.
    let is_other_sport = second.date.is_none() && pattern!(r"^an? ").is_match(&sides[2]);
    (first != second && !is_other_sport).then_some(Intent::Swap(first, second))
}

pub(crate) fn moved(clause: &Clause) -> Option<Intent> {
    let verbs = pattern!(
        r"\b(?:move|moved|shift|push|bump|reschedule|postpone|delay|bring|pull|put|switch|change|slide|shove|stick|pass|swap|defer) (.+)"
    );
    let instead = pattern!(
        r"^(?:.*\b(?:to|us|will|rather) )?do (.+?) (?:on )?({DAY})(?: instead.*)?$|^(?:can )?(.+?) (?:go|be|move|happen) (?:on |to |moved to )?({DAY})(?: instead)?$"
    );
    let today = clause.context.today;
    let rest = verbs.captures(&clause.text).and_then(|parts| parts.get(1)).map(|it| it.as_str());
    let by_days = rest.and_then(|rest| {
        pattern!(
            r"^(.+?) (back|forward|later|earlier|up)? ?(?:by )?(a|\d) days?(?: (later|earlier))?$"
        )
        .captures(rest)
    });
    if let Some(parts) = by_days {
        let (what, days) = (pick(clause, &parts[1], today)?, parts[3].parse().unwrap_or(1));
        let is_earlier = clause.has(pattern!(r"\bearlier\b|\b(?:bring|pull)\b.*\bforward\b"));
        // "Move it forward" is earlier to some people, and later to others.
        let is_clear = is_earlier || !clause.has(pattern!(r"\b(?:forward|up)\b"));
        let to = what.date?.plus(if is_earlier { -days } else { days });
        return (is_clear && to >= today).then_some(Intent::Move { what, to });
    }
    let plain = rest.and_then(|rest| {
        pattern!(r"^(.+) (?:to|on|onto|until|till|for|-) (?:the )?({DAY})[^<]*$|^({DAY}) ({DAY})$")
            .captures(rest)
    });
    let bare = || {
        pattern!(r"^({DAY} (?:\w+ ){{1,2}})to ({DAY})$").captures(&clause.text).filter(|it| {
            sport(&it[1]).is_some() || it[1].contains("workout") || it[1].contains("session")
        })
    };
    let parts = plain.or_else(|| instead.captures(&clause.text)).or_else(bare)?;
    let (what, to) =
        (parts.get(1).or(parts.get(3))?.as_str(), parts.get(2).or(parts.get(4))?.as_str());
    let to = *clause.days_in(to).first()?;
    // Said on a Tuesday, "Monday to Wednesday" is about yesterday.
    let week = today.start_of_week(clause.context.week_start);
    let is_to_come = matches!(to, Day::Any(..) | Day::On(_))
        && to.date(week).is_some_and(|date| (today..week.plus(7)).contains(&date));
    let what = pick(clause, what, if is_to_come { week.max(today.plus(-3)) } else { today })?;
    let to = match what.date {
        Some(from) => near(clause, to, from)?,
        None => to.date(today).filter(|date| *date >= today)?,
    };
    Some(Intent::Move { what, to })
}

fn delete(clause: &Clause) -> Option<Intent> {
    let verb = pattern!(
        r"^(?:(?:i (?:will|want to|need to|would like to|have to|am going to|am)|let us|going to|just) )*(?:delete|remove|cancel|skip|skipping|scrap|drop|bin|ditch|clear|axe|scratch|get rid of|take out) (.+)|^take (.+) (?:off|out)(?: of)? (?:the|my) (?:calendar|plan)"
    );
    let parts = verb.captures(&clause.text)?;
    pick(clause, parts.get(1).or(parts.get(2))?.as_str(), clause.context.today).map(Intent::Delete)
}

fn indoors(clause: &Clause) -> Option<Intent> {
    let place = pattern!(r"\b(?:indoors?|inside|turbo|trainer|treadmill|zwift|rollers)\b");
    let is_past =
        clause.has(pattern!(r"\b(?:was|were|did|went|hate|love|broke|broken|bought|new|old|giving|selling|arrives|delivered)\b"));
    let [day] = clause.days()[..] else { return None };
    let date = day.date(clause.context.today).filter(|date| *date >= clause.context.today)?;
    (clause.has(place) && !is_past && clause.minutes().is_none())
        .then(|| Intent::Indoors(Pick { date: Some(date), sport: clause.sport(), kind: None }))
}

fn off(clause: &Clause) -> Option<Intent> {
    let is_back = pattern!(
        r"^(?:i am )?(?:back )?home (?:again|early)$|^i am back (?:home )?early$|\b(?:trip|holiday|travel|vacation) (?:is|was|got|has been) (?:cancell?ed|called off)$"
    );
    if clause.has(is_back) {
        return Some(Intent::Home);
    }
    let unable = pattern!(
        r"\b(?:can not|will not be able to|not (?:going to be )?able to|unable to|will not) (?:train|do|make|ride|run|work ?out|exercise|manage|fit)\b|\bno way i can train\b|\bno (?:chance of |time (?:for|to) )?(?:training|train|workouts?|exercise|time)\b|\bnot (?:available|around|training|free|here)\b|{DAY} (?:is |are )?(?:both |all )?(?:a no go|a write (?:- )?off|out|not possible)$|{DAY} (?:does|will) not work"
    );
    let absent = pattern!(
        r"\b(?:away|travell?ing|travel|holidays?|vacation|trip|out of town|abroad|gone for|offshore|unavailable|flying|conference|wedding|busy|tied up|rest days?|days? off|block (?:out|off)|on call|skiing)\b|^(?:i am )?off\b|(?:{DAY}|week) off\b"
    );
    let is_meant = clause.has(unable) || (clause.has(absent) && !clause.is_negated());
    let is_other = clause.has(pattern!(r"\b(?:was|were|had|back from|(?:right|giving|give|throwing|put) away|days away|weeks away|but can|still (?:train|run|ride)|enjoy|happy|without)\b"));
    let dates = clause.dates().filter(|dates| !dates.is_empty())?;
    (is_meant && !is_other && !clause.has_other_subject() && clause.minutes().is_none())
        .then_some(Intent::Off(dates))
}
