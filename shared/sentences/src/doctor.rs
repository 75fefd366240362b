//! What needs a doctor, and a doctor's word that it is over.

use chrono::NaiveDate;
use regex_lite::Regex;

use crate::clause::{Clause, JOINTS, MUSCLES};
use crate::{Ailment, Intent, Reading, pattern};

const DOCTOR: &str =
    "(?:(?:my|the|a) )?(?:doctor|doc|dr|gp|cardiologist|surgeon|consultant|hospital)";
pub(crate) const URINE: &str = "(?:urine|pee|wee)";
pub(crate) const NO_WEIGHT: &str = "(?:can not|unable to) (?:(?:put|bear|take) (?:any )?weight|(?:walk|stand) on (?:it|my (?:left |right )?(?:foot|leg|ankle|knee)))";
const TRAIN: &str =
    "(?:train|run|exercise|race|go|start|resume)(?: training)?(?: again| as normal| normally)?";

pub(crate) fn alarming() -> &'static Regex {
    pattern!(
        r"\b(?:chest (?:pains?|hurts|tightness|(?:is|was|feels|felt) (?:\w+ )?tight)|(?:pains?|tightness|pressure|tight feeling|discomfort) in (?:my|the) chest|tight chest|palpitations|irregular heart ?beat|heart (?:\w+ ){{0,2}}(?:racing|skipping|skips|skipped|fluttering)|skipping beats|(?:almost |nearly )?(?:fainted|passed out|blacked out|collapsed)|short(?:ness)? of breath|(?:can|could) not (?:catch my breath|breathe)|(?:myo|peri)carditis|concuss(?:ion|ed)|hit my head|cough(?:ing|ed) (?:up )?blood|blood clot|heart attack|cardiac arrest|had a (?:mini )?stroke(?:$| <d\d+| last| \d+ days)|dvt|rhabdo\w*|blood in (?:my )?{URINE}|{URINE} (?:is|was|looks|looked|went|turned) (?:\w+ )?(?:brown|red|cola)|(?:brown|cola(?: colou?red)?) {URINE})\b"
    )
}

/// What is no emergency, and still needs a doctor's word before any training.
pub(crate) fn broken() -> &'static Regex {
    pattern!(
        r"\b(?:pneumonia|glandular fever|mononucleosis|(?:have|got) mono|(?:bone )?stress reaction|had (?:\w+ )?(?:surgery|an operation)|fractured?|dislocated|ruptured|(?:broke|broken|cracked) (?:my |a |an |\d+ |some )?(?:left |right )?(?:{JOINTS}|legs?|arms?|bones?|femur|pelvis|fingers?)|(?:tore|torn) (?:my |a |an )?(?:left |right )?(?:acl|meniscus|ligaments?|achilles|tendons?)|(?:{JOINTS}|leg|arm) is (?:broken|fractured)|(?:heard|felt) (?:a|something) (?:\w+ )?(?:pop|snap) in (?:my |the )?(?:left |right )?(?:{JOINTS}|{MUSCLES})|{NO_WEIGHT})\b"
    )
}

pub(crate) const SAYS: &str =
    "(?:says|said|told me|ordered|advised(?: me)?|wants me|prescribed|put me on)";

pub fn mentions_a_doctor(text: &str) -> bool {
    pattern!(r"(?i)\b(?:{DOCTOR}|physio\w*)\b").is_match(text)
}

/// The words for what a doctor has forbidden, in a text in normal spelling. `rest` stands for all
/// training. With any other limit than a time, as in "no running downhill", it is advice and no ban.
fn forbidden(text: &str) -> Vec<&str> {
    const SPAN: &str = r"(?:\d+|a|a few|a couple of) (?:days?|weeks?|months?)";
    const MONTHS: &str =
        "january|february|march|april|may|june|july|august|september|october|november|december";
    const WORD: &str = r"(?:(?:any|all|the|other) )*\w+";
    let order = pattern!(
        r"^(?:{DOCTOR}|(?:my |the )?physio) (?:has )?{SAYS} (?:that )?(?:(?:no|not to|do not|against|i (?:can|must|should) not|(?:to |i (?:must|should|have to|need to) )?(?:stop|avoid|hold off(?: on)?|stay off|lay off|take a break from|(?:take )?{SPAN} off(?: from)?)) (?<named>{WORD}(?: (?:or|nor|/) {WORD})*)|(?:(?:to|i (?:must|should|need|need to)|bed|complete|total|{SPAN}(?: of)?) )?rest\b|(?:to take )?{SPAN} off$)"
    );
    let only_a_time = pattern!(
        r"^(?: (?:at all|of any kind|whatsoever|completely|immediately|(?:straight|right) away|up|again|any ?more|now|yet|(?:the|my) (?:race|marathon|half)))*(?:$| (?:for|until|till|before (?:the|my)|this|next|over the next|due to|while (?:i am )?on|while it heals|in (?:{MONTHS}))\b| & | (?:on |before )?<d)"
    );
    let is_a_limit = pattern!(r"^ for (?:(?:(?:longer|more) than |over )?<t|too )");
    let is_a_ban = |rest: &str| only_a_time.is_match(rest) && !is_a_limit.is_match(rest);
    match order.captures(text).filter(|parts| is_a_ban(&text[parts[0].len()..])) {
        // "No rest" and "no restrictions" forbid nothing.
        Some(parts) => parts.name("named").map_or(vec!["rest"], |named| {
            named.as_str().split(' ').filter(|word| !word.starts_with("rest")).collect()
        }),
        None => Vec::new(),
    }
}

/// A visit to a doctor, or a doctor's order. One without an end that a plan can reach is a stop.
pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    if clause.has(pattern!(r"^(?:i )?(?:just )?(?:saw|seen|went to|been to) (?:{DOCTOR}|(?:my|the|a) physio)(?: <d\d+>)?$"))
    {
        return Some(Intent::Courtesy);
    }
    let forbidden = Some(forbidden(&clause.text)).filter(|_| !clause.is_question)?;
    let stop = Intent::Ailing(Ailment::Broken, None);
    if forbidden
        .iter()
        .any(|word| pattern!(r"^(?:train(?:ing)?$|exercis|sport|rest)").is_match(word))
    {
        return Some(stop);
    }
    if forbidden.iter().all(|word| crate::clause::sport(word).is_none()) {
        // No plan can keep a ban on racing alone, as none can keep a clearance with a limit.
        return forbidden
            .iter()
            .any(|word| ["race", "racing", "races"].contains(word))
            .then_some(stop);
    }
    Some(last_day(clause).map_or(stop, |last| Intent::Ailing(Ailment::Injured, Some(last))))
}

/// Each sport that the clause's order forbids for a time.
pub(crate) fn details(clause: &Clause) -> Vec<Intent> {
    let sports = forbidden(&clause.text).into_iter().filter_map(crate::clause::sport);
    sports.filter_map(|sport| Some(Intent::Forbidden(sport, last_day(clause)?))).collect()
}

fn last_day(clause: &Clause) -> Option<NaiveDate> {
    clause.dates()?.last().copied()
}

/// Only a clearance with nothing added is a whole one.
pub(crate) fn clearance(clause: &Clause) -> Option<Intent> {
    let words = pattern!(
        r"^(?:{DOCTOR} (?:has |have |just |finally )*(?:cleared me|(?:gave|given) me the (?:all (?:- )?clear|ok|go (?:- )?ahead|green light)|(?:says|said) (?:that )?i (?:can|may|am (?:ok|okay|fine|good|cleared|clear) to))|(?:i (?:am|was|got|have been|have got|have) )?(?:cleared by {DOCTOR}|cleared to|(?:the )?all (?:- )?clear(?: from {DOCTOR})?))\b"
    );
    let rest = &clause.text[words.find(&clause.text)?.end()..];
    let is_whole = pattern!(r"^(?: (?:to )?{TRAIN})?(?: now| <d\d+>)?$").is_match(rest)
        && clause.is_of_today();
    Some(if is_whole { Intent::Recovered(Some(Ailment::Alarming)) } else { Intent::PartlyCleared })
}

/// A reservation elsewhere in the message, which is in normal spelling, limits a clearance too. So
/// do words that were not understood, since they may be one.
pub(crate) fn weigh_clearance(reading: &mut Reading, message: &str) {
    let whole = Intent::Recovered(Some(Ailment::Alarming));
    let Some(at) = reading.intents.iter().position(|it| *it == whole) else { return };
    if !pattern!(r"\b{DOCTOR}\b|\bcleared\b").is_match(message) {
        reading.intents.remove(at);
        reading.has_rest = true;
    } else if reading.has_rest || pattern!(
        r"\b(?:but|only|not|no|except|if|provided|as long as|until|after|once|though|keep|under|below|max|limit|easy)\b|\d"
    )
    .is_match(message)
    {
        reading.intents[at] = Intent::PartlyCleared;
    }
}
