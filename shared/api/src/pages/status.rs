//! Today's status, and the prompt that sends a chat to the brief.

use axum::http::{StatusCode, Uri};
use axum::response::Response;
use feedzone_jobs::Dashboard;
use feedzone_jobs::settings::PUBLIC_URL;
use feedzone_render::readme::{BRIEF, prompt};

use super::{Page, alert, escaped, paragraphs, request_form};
use crate::address::FRESH;
use crate::reader::{Reader, Refusal};

/// The brief's sections that speak to the chat alone.
const FOR_THE_CHAT: [&str; 3] = ["CHANGES", "MORE", "END"];

pub(crate) async fn get(reader: Reader, uri: Uri) -> Result<Response, Refusal> {
    page(&reader, uri.path()).await
}

pub(crate) async fn page(reader: &Reader, path: &str) -> Result<Response, Refusal> {
    let page = Page::at(path);
    let Some(brief) = reader.brief().await? else {
        return Ok(page.reply(
            StatusCode::OK,
            "Nothing here yet",
            "<p>Your status appears after the next sync.</p>",
        ));
    };
    let mut sections = brief
        .split("\n\n")
        .filter(|section| !FOR_THE_CHAT.iter().any(|title| section.starts_with(title)));
    let mut body = sections.next().map(|header| written(header, reader)).unwrap_or_default();
    let (urgent, rest): (Vec<&str>, Vec<&str>) = sections
        .partition(|section| ["TODAY", "WARNING"].iter().any(|title| section.starts_with(title)));
    body.extend(urgent.into_iter().map(card));
    body += &for_the_chat(reader);
    body += &charts(reader, &page);
    body += "<h2>More</h2>\n";
    body.extend(
        rest.into_iter()
            .map(|section| folded(&title(section), &paragraphs(section.lines().skip(1)))),
    );
    if reader.write_token.is_some() {
        body += &folded("Change the calendar", &request_form(&page, ""));
    }
    body += &folded("Files", &files(reader, &page));
    Ok(page.reply(StatusCode::OK, "Training status", &body))
}

/// When the brief was written, and what in it is out of date.
fn written(header: &str, reader: &Reader) -> String {
    let moment = header
        .lines()
        .next()
        .and_then(|line| line.split_once("written "))
        .map_or("", |(_, moment)| moment);
    let stale = reader.is_stale().then_some(
        "This is more than a day old, so it is not today's status. Check that the sync still runs.",
    );
    let failed = header.lines().filter(|line| line.starts_with("Could not"));
    format!(
        "<p class=\"quiet\">Last sync: {}</p>\n{}",
        escaped(moment),
        stale.into_iter().chain(failed).map(alert).collect::<String>()
    )
}

/// `LAST 7 DAYS, Sat 19 Dec` becomes `Last 7 days, Sat 19 Dec`.
fn title(section: &str) -> String {
    let line = section.lines().next().unwrap_or_default();
    let (capitals, rest) = line.split_at(line.find(',').unwrap_or(line.len()));
    let mut letters = capitals.chars();
    escaped(&format!("{}{}{rest}", letters.next().unwrap_or(' '), letters.as_str().to_lowercase()))
}

fn card(section: &str) -> String {
    let line = |line: &str| match line.strip_prefix("Verdict: ") {
        Some(verdict) => {
            let (word, why) = verdict.split_once(". ").unwrap_or((verdict, ""));
            let kind = ["go", "modify", "skip"]
                .into_iter()
                .find(|kind| word.starts_with(kind))
                .unwrap_or("unknown");
            format!("<p class=\"verdict {kind}\">{}</p>\n{}", escaped(word), paragraphs([why]))
        }
        None => paragraphs([line]),
    };
    format!(
        "<section class=\"card\">\n<h2>{}</h2>\n{}</section>\n",
        title(section),
        section.lines().skip(1).map(line).collect::<String>()
    )
}

fn folded(title: &str, body: &str) -> String {
    format!("<details>\n<summary>{title}</summary>\n{body}</details>\n")
}

fn for_the_chat(reader: &Reader) -> String {
    let Some(home) = &reader.home else {
        return alert(&format!("For a prompt to copy, set {PUBLIC_URL} to this site's address."));
    };
    format!(
        r#"<h2><label for="prompt">For your chat</label></h2>
<button id="copy" type="button">Copy the prompt</button>
<p id="copied" class="quiet" role="status">Paste it into ChatGPT, Gemini or Claude. Anyone who has the address can read your files.</p>
<textarea id="prompt" rows="5" readonly>{}</textarea>
"#,
        escaped(&prompt(&format!("{home}/{FRESH}{}/{BRIEF}", reader.shared.now.timestamp())))
    )
}

fn charts(reader: &Reader, page: &Page) -> String {
    let Dashboard { charts, why_none } = &reader.shared.dashboard;
    let images = charts.iter().map(|chart| {
        let (path, description) = (escaped(&chart.path), escaped(&chart.description));
        format!("<img src=\"{}{path}\" alt=\"{description}\">\n", page.home)
    });
    let body = images.collect::<String>() + &paragraphs(why_none.as_deref());
    if body.is_empty() { body } else { format!("<h2>Charts</h2>\n{body}") }
}

/// Whole addresses where they are known, since a chat may be sent here for them.
fn files(reader: &Reader, page: &Page) -> String {
    let home = reader.home.as_ref().map_or_else(|| page.home.clone(), |home| escaped(home) + "/");
    let link = |name: String| format!("<p><a href=\"{home}{name}\">{name}</a></p>\n");
    let connector =
        format!("<p>For a chat that takes MCP connectors: <code>{home}mcp</code></p>\n");
    reader
        .shared
        .names()
        .map(escaped)
        .map(link)
        .chain(reader.home.is_some().then_some(connector))
        .collect()
}
