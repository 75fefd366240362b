//! What needs a doctor, and a doctor's word that it is over.

use regex_lite::Regex;

use crate::clause::{Clause, JOINTS};
use crate::{Ailment, Intent, Reading, own_words, pattern, spelling};

const DOCTOR: &str = "(?:(?:my|the|a) )?(?:doctor|doc|gp|cardiologist|surgeon|consultant|hospital)";
const TRAIN: &str =
    "(?:train|run|exercise|race|go|start|resume)(?: training)?(?: again| as normal| normally)?";

pub(crate) fn alarming() -> &'static Regex {
    pattern!(
        r"\b(?:chest (?:pains?|hurts|tightness|(?:is|was|feels|felt) (?:\w+ )?tight)|(?:pains?|tightness|pressure|tight feeling|discomfort) in (?:my|the) chest|tight chest|palpitations|irregular heart ?beat|heart (?:\w+ ){{0,2}}(?:racing|skipping|skips|skipped|fluttering)|skipping beats|(?:almost |nearly )?(?:fainted|passed out|blacked out|collapsed)|short(?:ness)? of breath|(?:can|could) not (?:catch my breath|breathe)|(?:myo|peri)carditis|concuss(?:ion|ed)|hit my head|coughing (?:up )?blood)\b"
    )
}

pub(crate) fn broken() -> &'static Regex {
    pattern!(
        r"\b(?:fractured?|dislocated|ruptured|(?:broke|broken|cracked) (?:my |a |an |\d+ |some )?(?:left |right )?(?:{JOINTS}|legs?|arms?|bones?|femur|pelvis|fingers?)|(?:tore|torn) (?:my |a |an )?(?:left |right )?(?:acl|meniscus|ligaments?|achilles|tendons?)|(?:{JOINTS}|leg|arm) is (?:broken|fractured))\b"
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

/// Any reservation elsewhere in the message, which is in normal spelling, limits a clearance too.
pub(crate) fn weigh_clearance(reading: &mut Reading, message: &str) {
    let whole = Intent::Recovered(Some(Ailment::Alarming));
    let Some(at) = reading.intents.iter().position(|it| *it == whole) else { return };
    if !pattern!(r"\b{DOCTOR}\b|\bcleared\b").is_match(message) {
        reading.intents.remove(at);
        reading.has_rest = true;
    } else if pattern!(
        r"\b(?:but|only|not|no|except|if|provided|as long as|until|after|once|though)\b"
    )
    .is_match(message)
    {
        reading.intents[at] = Intent::PartlyCleared;
    } else if pattern!(r"^(?:i )?(?:saw|seen|went to|been to) {DOCTOR}\b").is_match(message) {
        reading.has_rest = false;
    }
}
