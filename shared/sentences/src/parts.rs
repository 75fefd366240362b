//! Which parts of the body a message is about, and which sports they rule out.

use crate::clause::{self, JOINTS, MUSCLES};
use crate::{Ailment, Context, Intent, Reading, Sport, pattern};

/// `message` is in normal spelling.
pub(crate) fn add(reading: &mut Reading, message: &str, context: &Context) {
    let is_hurt = |it: &Intent| matches!(it, Intent::Ailing(Ailment::Injured | Ailment::Sore, _));
    let hurts = reading.intents.iter().any(is_hurt);
    let has_healed = reading.intents.contains(&Intent::Recovered(Some(Ailment::Injured)));
    let mut named = if hurts { denied(message) } else { Vec::new() };
    // What a doctor forbids lasts as long as the order says.
    let is_ordered = |sport: &Sport| {
        reading
            .intents
            .iter()
            .any(|it| matches!(it, Intent::Forbidden(forbidden, _) if forbidden == sport))
    };
    named.retain(|sport| !is_ordered(sport));
    if !named.is_empty() {
        let is_dated = pattern!(r"\b(?:today|tonight)\b").is_match(message);
        reading.intents.retain(|it| is_dated || *it != Intent::Off(vec![context.today]));
        reading.has_rest = false;
    }
    let mut details = Vec::new();
    for piece in pattern!(r" (?:,|but|though) |[.;!] ").split(message) {
        let is_well = pattern!(r"\b(?:fine|ok|okay|better|good|healed|gone|recovered|no longer)\b")
            .is_match(piece);
        let piece =
            pattern!(r"\b(?:am|be|get|getting|came|come|going) back\b|\bback (?:on|to|in|from)\b")
                .replace_all(piece, "");
        for part in pattern!(r"\b(?:{MUSCLES}|{JOINTS})\b")
            .find_iter(&piece)
            .map(|it| singular(it.as_str()))
        {
            if has_healed && (is_well || !hurts) {
                details.push(Intent::Healed(part));
            } else if hurts && !is_well {
                let sports = ruled_out(&part, &named);
                details.push(Intent::Hurts(part, sports));
            }
        }
    }
    if !named.is_empty() && !details.iter().any(|it| matches!(it, Intent::Hurts(..))) {
        details.push(Intent::Hurts(String::new(), named));
    }
    reading.intents.extend(details);
}

/// The sports in "cannot run or ride".
fn denied(message: &str) -> Vec<Sport> {
    let forms = pattern!(
        r"\b(?:(?:can|must|should) not|no|not to|to stop|unable to|hurts (?:to|when i)) (\w+)(?: or (\w+))?"
    );
    let words =
        forms.captures_iter(message).flat_map(|it| it.iter().skip(1).flatten().collect::<Vec<_>>());
    words.filter_map(|word| clause::sport(word.as_str())).collect()
}

fn ruled_out(part: &str, named: &[Sport]) -> Vec<Sport> {
    let is_of_the_arm =
        ["shoulder", "wrist", "elbow", "hand", "arm", "collarbone", "rotator cuff", "lat"]
            .contains(&part);
    let mut sports = match is_of_the_arm {
        true => vec![Sport::Swim, Sport::Gym],
        false if named.is_empty() => Vec::new(),
        false => vec![Sport::Run, Sport::Gym],
    };
    sports.extend(named.iter().filter(|it| !sports.contains(it)).collect::<Vec<_>>());
    sports
}

fn singular(part: &str) -> String {
    match part {
        "calves" => "calf",
        "feet" => "foot",
        "hammy" | "hammies" => "hamstring",
        "achilles" | "meniscus" | "abs" => part,
        _ => part.strip_suffix('s').unwrap_or(part),
    }
    .to_owned()
}
