//! For a message that no rule reads: what its single words suggest. It only ever leads to a preview.

use feedzone_model::DateExt;

use crate::clause::{self, Clause, DAY, EFFORT};
use crate::days::Day;
use crate::{
    Ailment, Context, Intent, Reading, Threshold, body, calendar, pattern, replies, training,
};

pub(crate) fn read(message: &str, context: &Context) -> Option<Intent> {
    let mut whole = Clause::whole(message, context);
    let clauses: Vec<Clause> = message
        .lines()
        .flat_map(clause::sentences)
        .flat_map(|it| Clause::all(it, context))
        .collect();
    let is_other = |it: &Clause| it.is_supposed;
    let asks = whole.has(pattern!(r"^(?:what|when|why|how|which|who|am i|is (?:my|it|there|this|that)|are|do i|did|was|have i|does)\b"));
    if asks || clauses.iter().any(is_other) || replies::is_retracted(&whole.text) {
        return None;
    }
    if let Some(correction) = corrected(&whole) {
        return Some(correction);
    }
    let is_denied = whole.is_negated() || whole.has(pattern!(r"\b(?:going to|will|plan(?:ning)? (?:to|on)|meant to|supposed to|said|says|told|worried|afraid|scared|avoid|prevent)\b"));
    if is_denied || clauses.iter().any(Clause::has_other_subject) {
        return None;
    }
    let rearranged = rearranged(&mut whole, message);
    let is_asked = message.contains('?');
    let of_the_body = || {
        clauses
            .iter()
            .find_map(body::guess)
            .filter(|_| !is_asked && !whole.has(pattern!(r"\b(?:was|were|gone|about|of the)\b")))
    };
    rearranged
        .or_else(|| timed(&whole, message).filter(|_| !is_asked))
        .or_else(|| weighed(&whole))
        .or_else(of_the_body)
}

/// "Well again, but ..." with an end that no rule could read waits for a yes. `message` is in normal spelling.
pub(crate) fn doubt_a_recovery(reading: &mut Reading, message: &str) {
    reading.is_guess |= reading.has_rest
        && reading.intents.iter().any(|it| matches!(it, Intent::Recovered(_)))
        && pattern!(r"\b(?:but|still|though|although)\b").is_match(message);
}

/// No workout is logged or planned past an ailment that no rule could read: the whole message then
/// waits for a yes.
pub(crate) fn add_unread_ailment(reading: &mut Reading, message: &str, context: &Context) {
    use Intent::{Ailing, LessTime, Recovered, Today, Trained, Week};
    let has = |wanted: fn(&Intent) -> bool| reading.intents.iter().any(wanted);
    if has(|it| matches!(it, Ailing(..) | Recovered(_)))
        || !has(|it| matches!(it, Trained { .. } | Week { .. } | Today { .. } | LessTime))
    {
        return;
    }
    let is_own_and_current = |clause: &Clause| {
        let other = pattern!(
            r"\b(?:was|were|gone|over|better|healed|free|old|who|avoid|prevent\w*|recover\w*|worried|afraid|scared)\b"
        );
        !(clause.is_supposed
            || clause.is_negated()
            || clause.has_other_subject()
            || clause.has(other))
    };
    let clauses =
        message.lines().flat_map(clause::sentences).flat_map(|it| Clause::all(it, context));
    let mut ailments = clauses.filter(is_own_and_current).filter_map(|it| body::guess(&it));
    if let Some(ailment) = ailments.find(|it| !matches!(it, Ailing(Ailment::Sore, _))) {
        reading.intents.push(ailment);
        reading.is_guess = true;
    }
}

/// "My FTP is not 245, it is 255."
fn corrected(whole: &Clause) -> Option<Intent> {
    let form = pattern!(
        r"^(?:my )?ftp (?:is not \d+(?: any ?more)?(?: ,)? it is (?:now )?(\d+)|(?:is|should be) (\d+)(?: ,)? not \d+)$"
    );
    let watts =
        form.captures(&whole.text)?.iter().skip(1).flatten().next()?.as_str().parse().ok()?;
    Some(Intent::Threshold(Threshold::Ftp(watts), None))
}

/// The days and the kind of workout, put into the words that the rules know.
fn rearranged(whole: &mut Clause, message: &str) -> Option<Intent> {
    let slots: Vec<String> =
        pattern!(r"{DAY}").find_iter(&whole.text).map(|it| it.as_str().to_owned()).collect();
    let names_a_workout = whole.sport().is_some()
        || whole.has(pattern!(r"\b(?:workout|session|training|intervals)\b"));
    let is_told =
        whole.has(pattern!(r"\b(?:(?:i|we|have) (?:moved|swapped|switched)|did|had|was)\b"));
    let moves = whole
        .has(pattern!(r"\b(?:move|shift|push|stick|put|pass|reschedule|postpone|instead|moved)\b"))
        && (names_a_workout || whole.has(pattern!(r"\b(?:reps|tempo|threshold)\b")));
    let is_exchange = whole.has(pattern!(
        r"\b(?:swap|switch|exchange|flip|(?:trade|change) places|other way a?round)\b"
    ));
    let is_arrow = whole.has(pattern!(r"^{DAY} (?:goes |moves |moved )?to {DAY}$"))
        && (whole.text.contains("goes") || message.contains(['>', '→']));
    let text = match &slots[..] {
        _ if is_told => return None,
        [one, other] if is_exchange => format!("swap {one} & {other}"),
        [one, other, _, _] if whole.has(pattern!(r"do {DAY} {DAY} and {DAY} {DAY}$")) => {
            format!("swap {one} & {other}")
        }
        [to, from]
            if moves
                && (whole.text.contains("instead of")
                    || whole.text.contains(&format!("from {from}"))) =>
        {
            format!("move {from} to {to}")
        }
        [from, to] if moves || is_arrow => format!("move {from} to {to}"),
        [to] if moves && whole.has(pattern!(r"\b(?:(?:on|to) {DAY} instead|moved to {DAY})$")) => {
            format!("move {} to {to}", whole.text.split_once(to)?.0)
        }
        _ => return None,
    };
    let before = std::mem::replace(&mut whole.text, text);
    let intent = calendar::swap(whole).or_else(|| calendar::moved(whole));
    whole.text = before;
    intent
}

/// One length of time: what was done, or what there is.
fn timed(whole: &Clause, message: &str) -> Option<Intent> {
    let (minutes, today) = (whole.minutes()?, whole.context.today);
    let date = match whole.days()[..] {
        [] => today,
        [Day::On(date)] if date == today || date == today.plus(-1) => date,
        _ => return None,
    };
    let is_workout = whole.sport().is_some()
        || whole.has(pattern!(r"\b(?:workout|session|training|exercise)\b"));
    let is_limit = whole.has(pattern!(r"\b(?:only|spare|max|tops|at most|limited|free|available|window|be done in|be back in|to train|have time|so like|possible)\b"));
    let is_done = whole.has(pattern!(
        r"\b(?:done|completed?|finished|did|made|took|was (?:in|at|on) the|forgot)\b"
    )) || message.to_lowercase().contains("this morning");
    if whole.has(pattern!(r"\b(?:late|ago|wait\w*|bus|drive|driving|commute|sleep|slept|nap|meeting|clean\w*|fix\w*|watch(?:ed|ing)|queue|week|pb|pr)\b")) {
        None
    } else if is_limit && date == today {
        Some(Intent::Today { minutes: Some(minutes) })
    } else {
        let effort = pattern!(r"\b{EFFORT}").find(&whole.text).and_then(|it| training::effort(it.as_str()));
        (is_workout && is_done).then(|| Intent::Trained { date, sport: whole.sport(), minutes, effort })
    }
}

fn weighed(whole: &Clause) -> Option<Intent> {
    let parts =
        pattern!(r"([\d.]+) ?(kg|kilos?|lbs?|pounds) on the scales?\b").captures(&whole.text)?;
    let in_pounds = Some(!parts[2].starts_with('k'));
    whole.is_of_today().then_some(Intent::Weight { value: parts[1].parse().ok()?, in_pounds })
}
