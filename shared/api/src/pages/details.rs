//! The foot of the first page: the prompt for a chat, the charts, the brief's sections and the files.

use feedzone_jobs::Dashboard;
use feedzone_jobs::settings::PUBLIC_URL;
use feedzone_render::brief::{Line, Part, Role, Sections, Topic};
use feedzone_render::readme::{BRIEF, prompt};

use super::blocks::{Block, card, heading, paragraphs, quiet};
use super::visitor::Visitor;
use crate::address::FRESH;
use crate::reader::Reader;

/// The brief speaks to a chat, and the app to the athlete.
const REWORDED: [(&str, &str); 8] = [
    ("The athlete noted", "You noted"),
    ("In the athlete's words", "In your words"),
    ("until they rate it again: ask how it is", "until you rate it again"),
    ("Ask how recovery is going before advising full training", "Ease back in"),
    ("ask about illness and injury", "illness or injury may be missing here"),
    ("Ask what time is available", "Tell your coach how much time you have"),
    ("Ask how the athlete feels", "Say how you feel"),
    ("the athlete feels", "you feel"),
];

pub(super) fn of(visitor: &Visitor, brief: &Sections) -> Vec<Block> {
    let reader = &visitor.reader;
    let folded = |title: &str, blocks| Block::Folded { title: title.to_owned(), blocks };
    let mut blocks = vec![for_the_chat(reader)];
    if reader.write_token.is_some() {
        let form = Block::RequestForm { text: String::new() };
        blocks.push(folded("Paste changes from your chat", vec![form]));
    }
    blocks.extend(charts(reader));
    blocks.push(heading("More"));
    let rest = brief.parts.iter().filter(|it| it.topic != Topic::Header && !is_about_today(it));
    blocks.extend(rest.map(|part| folded(&title(part), lines(part))));
    blocks.push(folded("Files", files(visitor)));
    blocks
}

/// For a store whose last sync was an earlier release's.
pub(super) fn today_in_the_brief(brief: &Sections) -> impl Iterator<Item = Block> {
    let parts = brief.parts.iter().filter(|part| is_about_today(part));
    parts.map(|part| card(&title(part), lines(part)))
}

fn is_about_today(part: &Part) -> bool {
    matches!(part.topic, Topic::Today | Topic::Warnings | Topic::Undivided)
}

/// `answer` is the verdict as the files have it. `None` once its day is over.
pub(super) fn verdict(answer: Option<String>) -> Block {
    let word = match answer.as_deref() {
        Some("go") => "Go",
        Some("modify") => "Modify",
        Some("skip") => "Skip",
        _ => "No verdict yet",
    };
    Block::Verdict { word, class: answer.unwrap_or_else(|| "unknown".to_owned()) }
}

/// `LAST 7 DAYS, Sat 19 Dec` becomes `Last 7 days, Sat 19 Dec`.
fn title(Part { title, .. }: &Part) -> String {
    let (capitals, rest) = title.split_at(title.find(',').unwrap_or(title.len()));
    let mut letters = capitals.chars();
    format!("{}{}{rest}", letters.next().unwrap_or(' '), letters.as_str().to_lowercase())
}

fn lines(part: &Part) -> Vec<Block> {
    let shown = |line: &Line| match &line.role {
        Some(Role::Verdict { answer, reason }) => {
            let word = verdict(answer.map(|answer| answer.to_string()));
            [word].into_iter().chain(paragraphs([to_the_athlete(reason)])).collect()
        }
        _ => paragraphs([to_the_athlete(&line.text)]),
    };
    part.lines.iter().flat_map(shown).collect()
}

pub(super) fn to_the_athlete(text: &str) -> String {
    REWORDED.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
}

fn for_the_chat(reader: &Reader) -> Block {
    let Some(home) = &reader.home else {
        return quiet(format!("For a prompt to copy, set {PUBLIC_URL} to this site's address."));
    };
    let now = reader.shared.now.timestamp();
    Block::Prompt { text: prompt(&format!("{home}/{FRESH}{now}/{BRIEF}")) }
}

fn charts(reader: &Reader) -> Vec<Block> {
    let Dashboard { charts, why_none, .. } = &reader.shared.dashboard;
    let images = charts.iter().map(|chart| Block::Chart {
        path: chart.path.clone(),
        description: chart.description.clone(),
    });
    let mut blocks: Vec<Block> = images.chain(paragraphs(why_none)).collect();
    if !blocks.is_empty() {
        blocks.insert(0, heading("Charts"));
    }
    blocks
}

/// Whole addresses where they are known, since a chat may be sent here for them.
fn files(visitor: &Visitor) -> Vec<Block> {
    let reader = &visitor.reader;
    let home = reader.home.as_ref().map(|home| format!("{home}/"));
    let connector = home.as_ref().map(|home| Block::Connector { address: format!("{home}mcp") });
    let home = home.or_else(|| visitor.page("").home).unwrap_or_default();
    let link = |name: &str| Block::Link { address: format!("{home}{name}"), text: name.to_owned() };
    reader.shared.names().map(link).chain(connector).collect()
}
