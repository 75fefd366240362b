//! Dangers that show only in the message as a whole: a clot, muscle breakdown, a fracture, the heart.

use regex_lite::Regex;

use crate::clause::{self, MUSCLES};
use crate::doctor::{NO_WEIGHT, URINE, alarming, broken};
use crate::{Ailment, Intent, Reading, own_words, pattern, spelling};

fn normal(text: &str) -> String {
    spelling::normal(&own_words(text).chars().take(crate::MOST_CHARACTERS).collect::<String>())
}

/// Whether any word of the text could be about a danger, whoever it is said of.
pub fn mentions_a_warning_sign(text: &str) -> bool {
    let text = normal(text);
    let text = pattern!(r"\bchest (?:strap|cold|day)|\bheart ?rate").replace_all(&text, "");
    let words = pattern!(
        r"\b(?:chest|heart|cardiac|breath\w*|faint\w*|dizz\w+|light ?headed|numb|seizure|blood|swollen|swelling|urine)\b"
    );
    [words, alarming(), broken()].iter().any(|it| it.is_match(&text)) || shown_by(&text).is_some()
}

pub fn mentions_a_fever(text: &str) -> bool {
    pattern!(r"\b(?:fever(?:ish)?|my temp(?:erature)?)\b").is_match(&normal(text))
}

/// `message` is in normal spelling.
fn shown_by(message: &str) -> Option<Ailment> {
    // "Cannot put weight on it" denies nothing.
    let is_affirmed = |piece: &&str| {
        !pattern!(r"\b(?:not|no|never|without|nor)\b").is_match(piece)
            || pattern!(r"\b{NO_WEIGHT}").is_match(piece)
    };
    let pieces: Vec<&str> =
        pattern!(r" (?:,|but|and|though) |[.;!] ").split(message).filter(is_affirmed).collect();
    let message = pieces.join(" , ");
    let has = |words: &Regex| words.is_match(&message);
    let is_clot = has(pattern!(r"\b(?:calf|leg)\b"))
        && has(pattern!(r"\b(?:swollen|swelling|bigger than)\b"))
        && has(pattern!(r"\b(?:hot|red|warm|flight)\b"));
    let is_breakdown = has(pattern!(r"\b{URINE}\b"))
        && (has(pattern!(r"\b(?:brown|cola|coke|blood)\b"))
            || (has(pattern!(r"\bdark\b")) && has(pattern!(r"\b(?:{MUSCLES}|sore)\b"))));
    let is_heart = has(pattern!(
        r"\b(?:dizzy|dizziness|light ?headed|chest (?:\w+ ){{1,2}}(?:weird|funny|strange|odd|heavy))\b"
    ));
    let is_broken = has(pattern!(
        r"\b(?:{NO_WEIGHT}|hurts (?:to|when i) hop|(?:achilles|calf|hamstring|knee|ankle) (?:just )?(?:went (?:pop|snap)|popped|snapped)|something (?:popped|snapped) in)\b"
    ));
    (is_clot || is_breakdown || is_heart)
        .then_some(Ailment::Alarming)
        .or(is_broken.then_some(Ailment::Broken))
}

/// Such signs make a soreness or an injury graver. Without one, they are a guess.
pub(crate) fn weigh(reading: &mut Reading, message: &str, is_asked: bool) {
    let Some(graver) = shown_by(message) else { return };
    let gravest = reading
        .intents
        .iter()
        .filter_map(|it| if let Intent::Ailing(ailment, _) = it { Some(*ailment) } else { None });
    match gravest.max() {
        Some(Ailment::Sore | Ailment::Injured) => {
            reading.intents.retain(|it| !matches!(it, Intent::Ailing(..)));
            reading.intents.push(Intent::Ailing(graver, None));
        }
        Some(_) => {}
        None => {
            let is_over = pattern!(r"\b(?:ago|last (?:year|month)|used to|gone|any ?more)\b")
                .is_match(message);
            let is_own = !(is_asked
                || is_over
                || clause::is_supposed(message)
                || clause::is_about_others(message));
            if is_own
                && !reading
                    .intents
                    .iter()
                    .any(|it| matches!(it, Intent::Recovered(_) | Intent::PartlyCleared))
            {
                reading.intents.push(Intent::Ailing(graver, None));
                (reading.is_guess, reading.has_rest) = (true, false);
            }
        }
    }
}
