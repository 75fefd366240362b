//! What needs a doctor, and a doctor's word that it is over.

use regex_lite::Regex;

use crate::clause::{Clause, JOINTS, MUSCLES};
use crate::{Ailment, Intent, Reading, own_words, pattern, spelling};

const DOCTOR: &str = "(?:(?:my|the|a) )?(?:doctor|doc|gp|cardiologist|surgeon|consultant|hospital)";
const URINE: &str = "(?:urine|pee|wee)";
const NO_WEIGHT: &str =
    "(?:can not|unable to) (?:(?:put|bear|take) (?:any )?weight|(?:walk|stand) on (?:it|my))";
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

/// Whether any word of the text could be about a danger, whoever it is said of.
pub fn mentions_a_warning_sign(text: &str) -> bool {
    let text: String = own_words(text).chars().take(crate::MOST_CHARACTERS).collect();
    let text = spelling::normal(&text);
    let text = pattern!(r"\bchest (?:strap|cold|day)|\bheart ?rate").replace_all(&text, "");
    let words = pattern!(
        r"\b(?:chest|heart|cardiac|breath\w*|faint\w*|dizz\w+|light ?headed|numb|seizure|blood)\b"
    );
    [words, alarming(), broken()].iter().any(|it| it.is_match(&text))
}

/// A visit to a doctor, or a doctor's order to stop.
pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    if clause.has(pattern!(r"^(?:i )?(?:just )?(?:saw|seen|went to|been to) {DOCTOR}(?: <d\d+>)?$"))
    {
        return Some(Intent::Courtesy);
    }
    let order = pattern!(
        r"^(?:{DOCTOR}|(?:my |the )?physio) (?:has )?(?:says|said|told me) (?:that )?(?:no|not to|to stop|i (?:can|must|should) not) (\w+)"
    );
    let forbidden = &order.captures(&clause.text).filter(|_| !clause.is_question)?[1];
    if crate::clause::sport(forbidden).is_some() {
        let last = clause.dates().and_then(|dates| dates.last().copied());
        return Some(Intent::Ailing(Ailment::Injured, last));
    }
    pattern!(r"^(?:train|exercis|sport)")
        .is_match(forbidden)
        .then_some(Intent::Ailing(Ailment::Broken, None))
}

/// An injury is for a doctor if the rest of the message, which is in normal spelling, has the signs
/// of a clot or a fracture.
pub(crate) fn weigh_injury(reading: &mut Reading, message: &str) {
    let affirmed = pattern!(r"\b(?:not|no|or|nor) (?:hot|red|warm|swollen|swelling)\b")
        .replace_all(message, "");
    let signs = [
        pattern!(r"\b(?:calf|leg)\b"),
        pattern!(r"\bswollen|\bswelling"),
        pattern!(r"\b(?:hot|red|warm|flight)\b"),
    ];
    let graver = match () {
        () if signs.iter().all(|sign| sign.is_match(&affirmed)) => Ailment::Alarming,
        () if pattern!(r"\b{NO_WEIGHT}").is_match(message) => Ailment::Broken,
        () => return,
    };
    for intent in &mut reading.intents {
        if matches!(intent, Intent::Ailing(Ailment::Sore | Ailment::Injured, _)) {
            *intent = Intent::Ailing(graver, None);
        }
    }
    reading.intents.dedup();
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
        r"\b(?:but|only|not|no|except|if|provided|as long as|until|after|once|though|keep|under|below|max|limit|easy)\b"
    )
    .is_match(message)
    {
        reading.intents[at] = Intent::PartlyCleared;
    }
}
