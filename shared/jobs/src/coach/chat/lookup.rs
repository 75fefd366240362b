//! Without a model: the sections of the brief that a question is about.

use feedzone_render::brief::{Part, Sections, Topic};

const MOST_SECTIONS: usize = 2;
/// Each topic, and the beginnings of words that ask for it.
const TOPICS: [(Topic, &str); 9] = [
    (Topic::Today, "today ready readiness recover sleep slept hrv resting tired should morning"),
    (Topic::Warnings, "warning wrong worr problem risk"),
    (Topic::Goal, "goal predict track pacing fuel season time"),
    (Topic::Outlook, "race block phase taper event peak"),
    (Topic::Load, "fit fatigue form load week hours volume ctl atl tsb tss fresh"),
    (Topic::Past, "yesterday last did was recent went"),
    (Topic::KeyWorkouts, "interval progress target vo2 threshold improv reps"),
    (Topic::ToCome, "tomorrow next plan coming upcoming weekend schedule"),
    (Topic::Settings, "ftp zone pace lthr setting threshold test best"),
];

/// After the line that says when the brief was written. Today's, if nothing matches.
pub(crate) fn sections(brief: &Sections, question: &str) -> Vec<String> {
    let words = |text: &str| -> Vec<String> {
        text.to_lowercase().split(|it: char| !it.is_alphanumeric()).map(str::to_owned).collect()
    };
    let asked = words(question);
    let score = |section: &Part| {
        let topic = TOPICS.iter().find(|(topic, _)| *topic == section.topic);
        let starts = topic.map_or("", |(_, starts)| starts).split_whitespace();
        let named = starts.filter(|start| asked.iter().any(|word| word.starts_with(start))).count();
        let own = words(&section.text());
        3 * named + asked.iter().filter(|word| word.len() > 4 && own.contains(word)).count()
    };
    let (header, rest): (Vec<_>, Vec<_>) =
        brief.parts.iter().partition(|part| part.topic == Topic::Header);
    let mut sections: Vec<_> = rest.into_iter().map(|part| (score(part), part.text())).collect();
    sections.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    let best = sections.first().map_or(0, |(score, _)| *score);
    let matching = sections.iter().filter(|(score, _)| score * 2 > best).count();
    let shown = sections.iter().take(matching.clamp(1, MOST_SECTIONS));
    let lines = shown.flat_map(|(_, section)| [""].into_iter().chain(section.lines()));
    header.iter().map(|part| part.title.as_str()).chain(lines).map(str::to_owned).collect()
}
