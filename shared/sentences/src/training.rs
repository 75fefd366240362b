//! Today's time, the week, finished and missed workouts, and thresholds.

use chrono::NaiveDate;
use feedzone_model::DateExt;

use crate::clause::{Clause, DAY, EFFORT, TIME};
use crate::days::Day;
use crate::{Intent, Reading, Threshold, pattern};

const WORKOUT: &str = "workout|session|training|run|ride|swim|intervals|gym|plan|spin";

pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    let asks_for_today = pattern!(
        r"^(?:what (?:should|shall|do|can|am) i (?:do|doing|train|run|ride)|(?:what|which) (?:is|have you got|do you have|have i got|do i have)(?: (?:on|of|up|planned|scheduled|the|my|for|in store|menu|{WORKOUT}))*|should i (?:train|run|ride|work ?out)|(?:(?:give|show|tell|send) me|plan|suggest|need)(?: (?:a|the|my|something|to do|for|{WORKOUT}))*|(?:{WORKOUT})(?: for)?) ?({DAY})(?: (?:{WORKOUT}))?$|^({DAY})(?: (?:{WORKOUT}))?$|^what should i do$|^(?:give me|suggest) a (?:workout|session)$"
    );
    if clause.has(asks_for_today)
        && clause.days().iter().all(|day| *day == Day::On(clause.context.today))
    {
        return Some(Intent::Today { minutes: None });
    }
    if clause.is_question {
        return None;
    }
    let affirmed = || value(clause).or_else(|| week(clause)).or_else(|| trained(clause));
    let painless =
        pattern!(r" (?:with no|without(?: any)?) (?:\w+ )?(?:pain|problems?|issues?|trouble)$");
    let mut rest = clause.tail(0);
    rest.text = painless.replace(&clause.text, "").into_owned();
    missed(clause).or_else(|| affirmed().filter(|_| !rest.is_negated()))
}

fn week(clause: &Clause) -> Option<Intent> {
    let planning = pattern!(
        r"^(?:(?:i (?:need|want|would like)|let us|go ahead and|to|you to) )*(?:re ?(?:- )?)?(?:plan|build|make|create|sort|schedule|give|set up|put together|map out|write|draw up|do|a plan|generate|lay out)\b.*\bweek\b"
    );
    let is_once = clause.has(pattern!(r"\b(?:this|next|the coming) week\b"));
    let is_limit = is_once
        && clause.minutes().is_some()
        && clause.has(pattern!(r"\b(?:have|got|only|available|can (?:do|train|manage))\b"))
        && !clause.has(pattern!(r"\b(?:done|did|trained|ridden|so far)\b"));
    let is_habit = clause.has(pattern!(
        r"\b(?:(?:a|per|each|every|normal|usual|typical|standard) week|from now on)\b"
    ));
    let is_other = !clause.days().is_empty()
        || clause.has(pattern!(r"\b(?:off|rest)\b")) && !clause.text.contains("rest of");
    ((clause.has(planning) || is_limit) && !is_habit && !is_other).then(|| Intent::Week {
        is_next: clause
            .has(pattern!(r"\b(?:this|next|rest of (?:the|my)) week\b"))
            .then(|| clause.text.contains("next week")),
        hours: clause.minutes().map(|minutes| f64::from(minutes) / 60.0),
        replace: clause.has(pattern!(r"\b(?:replac(?:e|ing)|from scratch)\b")),
    })
}

fn missed(clause: &Clause) -> Option<Intent> {
    let verb = pattern!(
        r"^(?:i )?(?:have |totally |completely |had to )*(?:missed|skipped|skip|miss|bailed on|(?:did not|could not) (?:do|make|manage|get|fit|train|run|ride|swim)|never (?:got|made|managed))\b"
    );
    let is_order = clause.has(pattern!(r"^(?:i )?(?:have to )?(?:skip|miss)\b"));
    let has_object = clause
        .has(pattern!(r"\b(?:{WORKOUT}|workouts|sessions|train)\b|^\D*(?:missed|skipped) {DAY}$"));
    let is_to_come = |day: &Day| matches!(day, Day::On(date) if *date > clause.context.today);
    (clause.has(verb) && has_object && !is_order && !clause.days().iter().any(is_to_come))
        .then_some(Intent::Missed)
}

/// The day of a missed workout.
pub(crate) fn missed_on(clause: &Clause) -> Option<Intent> {
    let [day] = clause.days()[..] else { return None };
    Some(Intent::MissedOn(in_the_last_week(day, clause.context.today)?, clause.sport()))
}

fn in_the_last_week(day: Day, today: NaiveDate) -> Option<NaiveDate> {
    day.date(today.plus(-6)).filter(|date| *date <= today)
}

/// Whether a finished workout corrects an earlier one, or adds to the day. `text` is as it was typed.
pub(crate) fn add_place_in_the_day(reading: &mut Reading, text: &str) {
    let correcting = pattern!(r"(?i)\b(?:actually|sorry|oops|correction|i meant?)\b");
    let adding = pattern!(
        r"(?i)\b(?:another|second|2nd|again|more|as well|also (?:ran|rode|swam|did|went|jogged|cycled))\b"
    );
    let parts = [
        ("morning", pattern!(r"(?i)\b(?:morning|(?:before|to) work)\b")),
        ("midday", pattern!(r"(?i)\blunch(?:time)?\b")),
        ("afternoon", pattern!(r"(?i)\bafternoon\b")),
        ("evening", pattern!(r"(?i)\b(?:evening|tonight|(?:after|from) work|home)\b")),
    ];
    if reading.intents.iter().any(|it| matches!(it, Intent::Trained { .. })) {
        let correction = correcting.is_match(text).then_some(Intent::Correction);
        reading.intents.extend(correction.or(adding.is_match(text).then_some(Intent::Another)));
        for piece in pattern!(r" and | then |[,.;!] |\n").split(text) {
            let part = parts.iter().find(|(_, words)| words.is_match(piece));
            let sport = crate::clause::sport(&piece.to_lowercase());
            reading.intents.extend(part.map(|(name, _)| Intent::During((*name).to_owned(), sport)));
        }
    }
}

fn trained(clause: &Clause) -> Option<Intent> {
    let minutes = clause.minutes()?;
    let sporting = pattern!(
        r"^(?:{DAY} )?(?:i )?(?:have |just |also |already |only )*(?:ran|jogged|rode|cycled|biked|swam|swum|spun|zwifted|lifted|trained|exercised|worked out|ridden)\b"
    );
    let doing = pattern!(
        r"^(?:{DAY} )?(?:i )?(?:have |am |just |also |already |only )*(?:did|done|finished|completed|managed|went (?:for|on|out|running|cycling|swimming|to the gym)|been (?:for|on|out)|(?:got )?back from|squeezed in|got in|knocked out|logged|log|record|smashed)\b|\b(?:done|completed?|finished|i did|in the bag)(?: {DAY}| {TIME})?(?: &.*)?$|^(?:i )?got .* in(?: {DAY}| before.*)?$"
    );
    let is_sport = clause.sport().is_some()
        || clause.has(pattern!(r"\b(?:workout|session|training|intervals|exercise)\b"))
        || clause.has(pattern!(
            r"^(?:i )?(?:just )?did (?:an? )?(?:{EFFORT} )?{TIME}(?: &)?(?: {EFFORT})?(?: {DAY})?$"
        ));
    let is_other = clause.has(pattern!(r"\b(?:late|over|out of|into|errands|behind|meeting|bath|bus|train to|will|going to|need|want|should|ago|last week|this week|a week|cleaning|fixing|washing|shop|fit|on the phone|short|longer|faster|slower|pb|pr)\b"));
    let today = clause.context.today;
    let date = match clause.days()[..] {
        [] => today,
        [day] => in_the_last_week(day, today)?,
        _ => return None,
    };
    let effort =
        pattern!(r"\b{EFFORT}").find(&clause.text).and_then(|words| effort(words.as_str()));
    ((clause.has(sporting) || (clause.has(doing) && is_sport)) && !is_other)
        .then(|| Intent::Trained { date, sport: clause.sport(), minutes, effort })
}

pub(crate) fn effort(words: &str) -> Option<u8> {
    let number = pattern!(r"\d+").find(words).and_then(|it| it.as_str().parse::<u8>().ok());
    let more = u8::from(pattern!(r"very|really|super").is_match(words));
    Some(match (number, words.rsplit(' ').next()?) {
        (Some(zone), _) if words.contains('z') => {
            [2, 3, 5, 7, 9][usize::from(zone.clamp(1, 5)) - 1]
        }
        (Some(rating), _) => Some(rating).filter(|it| (1..=10).contains(it))?,
        (_, "recovery") => 2,
        (_, "steady" | "moderate" | "medium") => 5,
        (_, "tempo") => 6,
        (_, "hard" | "tough") => 7 + more,
        (_, "brutal" | "out") => 9,
        _ => 3 - more,
    })
}

/// A threshold, or the weight.
pub(crate) fn value(clause: &Clause) -> Option<Intent> {
    if clause.has(pattern!(r"\b(?:goal|target|aim|aiming|want (?:a|an|my|to (?:be|reach|hit|weigh))|get (?:my|to)|was|by|lose|lost|gain|gained|test {DAY}|pro|bike weighs|up \d+ ?w|down \d+ ?w)\b|%|/ ?kg|\bat (?:my )?(?:ftp|threshold|lthr)")) {
        return None;
    }
    if clause.has_other_subject() {
        return None;
    }
    let text = pattern!(r"\bfrom \d+ ?(?:w|watts|bpm|kg)? to\b|{TIME}|{DAY}")
        .replace_all(&clause.text, "");
    if let Some(parts) = pattern!(r"\b(?:threshold|css|lt)\b.*?\b(\d\d?:[0-5]\d) ?(?:min ?)?(?:/ ?|per |a )?(k|mi|100 ?y|100)?").captures(&text) {
        let unit = parts.get(2).map(|unit| match unit.as_str() {
            "k" => "/km",
            "mi" => "/mi",
            "100" => "/100m",
            _ => "/100y",
        });
        let is_swim = text.contains("css") || unit.is_some_and(|unit| unit.contains("100"));
        let sport = if is_swim { crate::Sport::Swim } else { clause.sport().unwrap_or(crate::Sport::Run) };
        return Some(Intent::Threshold(Threshold::Pace(parts[1].to_owned(), unit), Some(sport)));
    }
    let mut numbers = pattern!(r"\d+(?:\.\d+)?").find_iter(&text);
    let value: f64 = numbers.next().filter(|_| numbers.next().is_none())?.as_str().parse().ok()?;
    let (whole, has) = (value.round() as u32, |words| clause.has(words));
    let threshold = match () {
        () if has(pattern!(
            r"^(?:i (?:now )?(?:weigh|weighed)|weighed|(?:(?:set|update|change|log|my|new|current|body|{DAY}) )*weight)\b|^(?:i am )?(?:(?:down|up) to )?[\d.]+ ?(?:kg|kilos|lbs?|pounds)(?: {DAY}| now)?$"
        )) =>
        {
            let unit = pattern!(r"(kg|kilo)|lb|pound|(st\b|stone)").captures(&text);
            let in_pounds = unit.as_ref().map(|unit| unit.get(1).is_none());
            return (unit.is_none_or(|unit| unit.get(2).is_none()) && clause.is_of_today())
                .then_some(Intent::Weight { value, in_pounds });
        }
        () if whole < 30 => return None,
        () if has(pattern!(r"\b(?:ftp|threshold power|functional threshold)"))
            && has(pattern!(r"\b(?:indoors?|turbo|trainer)\b")) =>
        {
            Threshold::IndoorFtp(whole)
        }
        () if has(pattern!(
            r"\b(?:ftp|threshold power|functional threshold)|\bthreshold\b.*\d ?(?:w|watts)\b|\d ?(?:w|watts) as my threshold"
        )) =>
        {
            Threshold::Ftp(whole)
        }
        () if has(pattern!(
            r"\b(?:lthr|threshold (?:hr|heart ?rate)|(?:hr|heart ?rate) threshold)\b"
        )) =>
        {
            Threshold::HeartRate(whole)
        }
        () if has(pattern!(r"\b(?:max(?:imum)? ?(?:hr|heart ?rate)|hr ?max|mhr)\b"))
            && (clause.days().is_empty() || has(pattern!(r"\bnew\b"))) =>
        {
            Threshold::MaxHeartRate(whole)
        }
        () => return None,
    };
    Some(Intent::Threshold(threshold, clause.sport()))
}

/// The time that there is today.
pub(crate) fn time(clause: &Clause) -> Option<Intent> {
    if !clause.is_of_today()
        || clause.has(pattern!(r"^(?:do|did|is|was|how|have i)\b")) && clause.is_question
    {
        return None;
    }
    let Some(minutes) = clause.minutes() else {
        let less = pattern!(
            r"\b(?:less time|(?:short|tight|pushed|pressed|stuck|strapped|low) (?:on|of|for) time|(?:not|do not have|have not got) (?:got )?(?:so )?(?:much|a lot of|enough|long|as much)(?: time| {DAY}|$)|time is (?:tight|short|limited)|in a (?:rush|hurry)|shorten|cut .* short|(?:something|it|{WORKOUT}) (?:a bit )?(?:shorter|quicker)|make {DAY} (?:a bit )?shorter|(?:shorter|quicker) (?:{WORKOUT}|1|version)|something (?:short|quick))"
        );
        let is_denied = clause.has(pattern!(
            r"\b(?:not|no|never) (?:need|want|make|shorten|short|in a|pushed|pressed)|\bwas\b"
        ));
        return (clause.has(less) && !is_denied).then_some(Intent::LessTime);
    };
    let text = clause.text.replace("no more than", "only").replace("not more", "only");
    let known = "i have got only just about around roughly approx max maximum tops at most can could spare do manage fit fits in into what you right anything worth doing possible squeeze there is are all that time for to train training a an the my make it give me need want would like something workout session run ride swim free available left play with window gap slot lunch lunchtime before after work keep cut down under within shorten limit cap limited be will am of now or so exercise quick short easy plan this & ish best up us let long";
    let is_known = |word: &str| word.starts_with('<') || known.split(' ').any(|it| it == word);
    // A reason may follow.
    let said =
        pattern!(r" (?:before|between|due to|until|till|then|while|as) .*").replace(&text, "");
    // "A 55 min swim" may as well be done as wanted.
    let is_bare =
        clause.sport().is_some() && pattern!(r"^(?:an? )?{TIME} \w+(?: {DAY})?$").is_match(&said);
    (said.split_whitespace().all(is_known) && !is_bare)
        .then_some(Intent::Today { minutes: Some(minutes) })
}
