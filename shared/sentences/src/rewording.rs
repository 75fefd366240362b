//! Turns of phrase that reach across clauses, put into words that the rules know. Each form is a
//! pattern for the text as it was typed, and what takes its place.

use regex_lite::Regex;

use crate::doctor::SAYS;
use crate::pattern;

type Form = (&'static Regex, &'static str);

pub(crate) fn plain(text: &str) -> String {
    let forms = orders().into_iter().chain(ailments()).chain([second_workout()]);
    forms.fold(text.to_owned(), |text, (form, plain)| form.replace_all(&text, plain).into_owned())
}

/// "No running, doctor's orders", and one order for several sports.
fn orders() -> [Form; 8] {
    const WHO: &str = "(?<who>doctor|doc|dr|gp|physio|surgeon|cardiologist|consultant)";
    const OWNER: &str = "(?:on |by |per )?(?:my |the )?";
    const ORDERS: &str = "['’]?s?['’]? orders?";
    const BAN: &str = "(?:no|not to|to rest|i can['’ ]?(?:no)?t)";
    let list = pattern!(
        r"(?i)\b(?<first>{WHO} {SAYS} no \w+(?: or \w+)*)(?:,| and|, and|, or)(?: no)? (?<next>\w+ing)\b"
    );
    [
        (pattern!(r"(?i)\bdr\.(?<next> {SAYS})"), "dr${next}"),
        (
            pattern!(
                r"(?i)\b(?<visit>(?:saw|seen|went to|been to) (?:my|the|a) {WHO}(?: today| yesterday| this morning)?)(?:,| and|, and|\.) (?:s?he|they|who) (?<says>{SAYS})"
            ),
            "${visit}, ${who} ${says}",
        ),
        (
            pattern!(
                r"(?im)(?<start>^|[.,!] )(?<ban>{BAN} [^.,;!?\n]+?)[ .,;!(–—-]+{OWNER}{WHO}{ORDERS}\b\)?"
            ),
            "${start}${who} says ${ban}",
        ),
        (
            pattern!(r"(?i)\b{OWNER}{WHO}{ORDERS}(?: are| is)?[ :,–—-]+(?<ban>{BAN})\b"),
            "${who} says ${ban}",
        ),
        (list, "${first} or ${next}"),
        (list, "${first} or ${next}"),
        (
            pattern!(
                r"(?i)\b(?<first>{WHO} {SAYS} [^.,;!?\n]+?)(?:,| and|, and)(?: then)? (?<ban>no \w+ (?:for|until))\b"
            ),
            "${first}, ${who} says ${ban}",
        ),
        (
            pattern!(
                r"(?i)^i(?:['’]?m| am|['’]?ve been| have been| was) (?:not allowed|told not) to (\w+ (?:for|until))\b"
            ),
            "I can't $1",
        ),
    ]
}

/// Words that would hide what the athlete has, and "since the flu", which would pass for it.
fn ailments() -> [Form; 6] {
    const HAD: &str = "pneumonia|flu|cold|fever|covid|illness|infection|virus|bug|fracture|surgery|operation|injury|sprain|concussion";
    [
        (
            pattern!(
                r"(?i)\b(?:i(?:['’]?ve| have)? )?never (?:had|felt) ([^.,;!?\n]+?) (?:like this|this bad)(?: before)?"
            ),
            "I have $1",
        ),
        (pattern!(r"(?i)^[^.,;!?\n]*\b(?:tell you|let you know)(?: that)? (i|my)\b"), "$1"),
        (pattern!(r"(?im) since (?:the|my|that) (?:\w+ )?(?:{HAD})\s*([.,;!]|$)"), "$1"),
        (
            pattern!(
                r"(?i)\b(?:had|got) ([^.,;!?\n]+?) last week,? (and|but) ((?:i |i['’]?m |i am )?still)\b"
            ),
            "have $1 $2 $3",
        ),
        (
            pattern!(
                r"(?i)\b(?:was gone|had gone|went away|was better),? but (?:now )?it(?:['’]?s| is| has come| came) back"
            ),
            "is back",
        ),
        (pattern!(r"(?i), (apart from|aside from|except|other than)\b"), " $1"),
    ]
}

/// "Ran 30 min this morning and 40 min this evening."
fn second_workout() -> Form {
    (
        pattern!(
            r"(?i)\b(ran|jogged|rode|cycled|swam) ([^.,;!?\n]*\b(?:morning|lunch(?:time)?|afternoon|work)),? and (?:another )?(\d+ ?(?:m|h))"
        ),
        "$1 $2 and $1 $3",
    )
}
