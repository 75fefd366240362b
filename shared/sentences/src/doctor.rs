//! What needs a doctor, and a doctor's word that it is over.

use regex_lite::Regex;

use crate::clause::{Clause, JOINTS, MUSCLES};
use crate::{Ailment, Intent, Reading, pattern};

const DOCTOR: &str = "(?:(?:my|the|a) )?(?:doctor|doc|gp|cardiologist|surgeon|consultant|hospital)";
/// Stands for a part of the body, where a doctor has forbidden a sport.
pub const DOCTORS_ORDER: &str = "doctor's order";
pub(crate) const URINE: &str = "(?:urine|pee|wee)";
pub(crate) const NO_WEIGHT: &str = "(?:can not|unable to) (?:(?:put|bear|take) (?:any )?weight|(?:walk|stand) on (?:it|my (?:left |right )?(?:foot|leg|ankle|knee)))";
const TRAIN: &str =
    "(?:train|run|exercise|race|go|start|resume)(?: training)?(?: again| as normal| normally)?";

pub(crate) fn alarming() -> &'static Regex {
    pattern!(
        r"\b(?:chest (?:pains?|hurts|tightness|(?:is|was|feels|felt) (?:\w+ )?tight)|(?:pains?|tightness|pressure|tight feeling|discomfort) in (?:my|the) chest|tight chest|palpitations|irregular heart ?beat|heart (?:\w+ ){{0,2}}(?:racing|skipping|skips|skipped|fluttering)|skipping beats|(?:almost |nearly )?(?:fainted|passed out|blacked out|collapsed)|short(?:ness)? of breath|(?:can|could) not (?:catch my breath|breathe)|(?:myo|peri)carditis|concuss(?:ion|ed)|hit my head|coughing (?:up )?blood|blood clot|dvt|rhabdo\w*|blood in (?:my )?{URINE}|{URINE} (?:is|was|looks|looked|went|turned) (?:\w+ )?(?:brown|red|cola)|(?:brown|cola(?: colou?red)?) {URINE})\b"
    )
}

pub(crate) fn broken() -> &'static Regex {
    pattern!(
        r"\b(?:fractured?|dislocated|ruptured|(?:broke|broken|cracked) (?:my |a |an |\d+ |some )?(?:left |right )?(?:{JOINTS}|legs?|arms?|bones?|femur|pelvis|fingers?)|(?:tore|torn) (?:my |a |an )?(?:left |right )?(?:acl|meniscus|ligaments?|achilles|tendons?)|(?:{JOINTS}|leg|arm) is (?:broken|fractured)|(?:heard|felt) (?:a|something) (?:\w+ )?(?:pop|snap) in (?:my |the )?(?:left |right )?(?:{JOINTS}|{MUSCLES})|{NO_WEIGHT})\b"
    )
}

/// A text as it was typed, with "no running, doctor's orders" and its like in the words that the rules know.
pub(crate) fn reworded(text: &str) -> String {
    const ORDERS: &str =
        "(?:on |by |per )?(?:my |the )?(?<who>doctor|doc|gp|physio|surgeon)['’]?s?['’]? orders?";
    const BAN: &str = "(?:no|not to|to rest|i can['’ ]?(?:no)?t)";
    let after =
        pattern!(r"(?im)(?<start>^|[.,!] )(?<ban>{BAN} [^.,;!?\n]+?)[ .,;!(–—-]+{ORDERS}\b\)?");
    let before = pattern!(r"(?i)\b{ORDERS}(?: are| is)?[ :,–—-]+(?<ban>{BAN})\b");
    let unnamed = pattern!(
        r"(?i)^i(?:['’]?m| am|['’]?ve been| have been| was) (?:not allowed|told not) to (\w+ (?:for|until))\b"
    );
    let text = after.replace_all(text, "${start}${who} says ${ban}");
    unnamed.replace(&before.replace_all(&text, "${who} says ${ban}"), "I can't $1").into_owned()
}

/// The first word of what a doctor has forbidden, in a text in normal spelling.
pub(crate) fn forbidden(text: &str) -> Option<&str> {
    let order = pattern!(
        r"\b(?:{DOCTOR}|physio) (?:has )?(?:says|said|told me|ordered|advised(?: me)?|wants me|prescribed|put me on) (?:that )?(?:(?:no|not to|to stop|against|i (?:can|must|should) not) (\w+)|(?:to|bed|complete|total|(?:\d+|a) (?:days?|weeks?)(?: of)?) (rest)\b)"
    );
    let parts = order.captures(text)?;
    // "No rest" and "no restrictions" forbid nothing.
    let word = parts.get(1).filter(|word| !word.as_str().starts_with("rest")).or(parts.get(2))?;
    let is_denied = pattern!(r"^ (?:restrictions?|limits?|limitations?|ban|problems?|issues?)\b");
    (!is_denied.is_match(&text[word.end()..])).then_some(word.as_str())
}

/// A visit to a doctor, or a doctor's order. One without an end that a plan can reach is a stop.
pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    if clause.has(pattern!(r"^(?:i )?(?:just )?(?:saw|seen|went to|been to) {DOCTOR}(?: <d\d+>)?$"))
    {
        return Some(Intent::Courtesy);
    }
    let is_own =
        clause.has(pattern!(r"^(?:{DOCTOR}|(?:my |the )?physio)\b")) && !clause.is_question;
    let forbidden = forbidden(&clause.text).filter(|_| is_own)?;
    let stop = Intent::Ailing(Ailment::Broken, None);
    if crate::clause::sport(forbidden).is_none() {
        return pattern!(r"^(?:train|exercis|sport|rest)").is_match(forbidden).then_some(stop);
    }
    let last = clause.dates().and_then(|dates| dates.last().copied());
    Some(last.map_or(stop, |last| Intent::Ailing(Ailment::Injured, Some(last))))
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
