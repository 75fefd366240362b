//! Today's status, and the prompt that sends a chat to the brief.

use axum::http::{StatusCode, Uri};
use axum::response::Response;
use feedzone_jobs::Dashboard;
use feedzone_jobs::settings::PUBLIC_URL;
use feedzone_render::brief::{Line, Part, Role, Topic, verdict_word};
use feedzone_render::readme::{BRIEF, prompt};

use super::{Block, Page, alert, paragraphs};
use crate::address::FRESH;
use crate::reader::{Reader, Refusal};

const STALE: &str =
    "This is more than a day old, so it is not today's status. Check that the sync still runs.";

pub(crate) async fn get(reader: Reader, uri: Uri) -> Result<Response, Refusal> {
    page(&reader, uri.path()).await
}

pub(crate) async fn page(reader: &Reader, path: &str) -> Result<Response, Refusal> {
    let page = Page::at(path);
    let Some(brief) = reader.brief().await? else {
        let blocks = paragraphs(["Your status appears after the next sync."]);
        return Ok(page.reply(StatusCode::OK, "Nothing here yet", &blocks));
    };
    let brief = brief.for_the_athlete();
    let written = Some(&brief.written).filter(|written| !written.is_empty());
    let mut blocks =
        Vec::from_iter(written.map(|at| Block::Quiet { text: format!("Last sync: {at}") }));
    blocks.extend(reader.is_stale().then(|| alert(STALE)));
    let mut more = Vec::new();
    for part in &brief.parts {
        let (title, lines) = (title(part), part.lines.iter());
        match part.topic {
            Topic::Header => blocks.extend(
                lines
                    .filter(|line| line.role == Some(Role::FailedSources))
                    .map(|line| alert(&line.text)),
            ),
            Topic::Today | Topic::Warnings | Topic::Undivided => {
                blocks.push(Block::Card { title, blocks: lines.flat_map(shown).collect() })
            }
            _ => more.push(Block::Folded { title, blocks: lines.flat_map(shown).collect() }),
        }
    }
    blocks.push(for_the_chat(reader));
    blocks.extend(charts(reader));
    blocks.push(Block::Heading { text: "More" });
    blocks.extend(more);
    if reader.write_token.is_some() {
        let form = Block::RequestForm { text: String::new() };
        blocks.push(Block::Folded { title: "Change the calendar".to_owned(), blocks: vec![form] });
    }
    blocks.push(Block::Folded { title: "Files".to_owned(), blocks: files(reader, &page) });
    Ok(page.reply(StatusCode::OK, "Training status", &blocks))
}

/// `LAST 7 DAYS, Sat 19 Dec` becomes `Last 7 days, Sat 19 Dec`.
fn title(Part { title, .. }: &Part) -> String {
    let (capitals, rest) = title.split_at(title.find(',').unwrap_or(title.len()));
    let mut letters = capitals.chars();
    format!("{}{}{rest}", letters.next().unwrap_or(' '), letters.as_str().to_lowercase())
}

fn shown(line: &Line) -> Vec<Block> {
    let Some(Role::Verdict { answer, reason }) = &line.role else {
        return paragraphs([&line.text]);
    };
    let class = answer.map_or_else(|| "unknown".to_owned(), |answer| answer.to_string());
    [Block::Verdict { word: verdict_word(*answer), class }]
        .into_iter()
        .chain(paragraphs([reason]))
        .collect()
}

fn for_the_chat(reader: &Reader) -> Block {
    let Some(home) = &reader.home else {
        return alert(format!("For a prompt to copy, set {PUBLIC_URL} to this site's address."));
    };
    let now = reader.shared.now.timestamp();
    Block::Prompt { text: prompt(&format!("{home}/{FRESH}{now}/{BRIEF}")) }
}

fn charts(reader: &Reader) -> Vec<Block> {
    let Dashboard { charts, why_none } = &reader.shared.dashboard;
    let images = charts.iter().map(|chart| Block::Chart {
        path: chart.path.clone(),
        description: chart.description.clone(),
    });
    let mut blocks: Vec<Block> = images.chain(paragraphs(why_none)).collect();
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading { text: "Charts" });
    }
    blocks
}

/// Whole addresses where they are known, since a chat may be sent here for them.
fn files(reader: &Reader, page: &Page) -> Vec<Block> {
    let home = reader.home.as_ref().map_or_else(|| page.home.clone(), |home| format!("{home}/"));
    let link = |name: &str| Block::Link { address: format!("{home}{name}"), text: name.to_owned() };
    let connector =
        reader.home.is_some().then(|| Block::Connector { address: format!("{home}mcp") });
    reader.shared.names().map(link).chain(connector).collect()
}
