//! Charts in the chat, through MCP Apps. The model gets the words, and only the view gets the image.

use feedzone_render::charts::{Drawing, FOLDER, workout_profile};
use rmcp::model::{CallToolResult, ContentBlock, MetaObject, Resource, ResourceContents};
use serde_json::{Value, json};

use super::answers::{dated, said, text_of};
use crate::reader::{Reader, unavailable};

pub(super) const EXTENSION: &str = "io.modelcontextprotocol/ui";
const VIEW: &str = "ui://feedzone/chart.html";
const KIND: &str = "text/html;profile=mcp-app";
const TODAY: &str = "today";

fn meta(key: &str, value: Value) -> MetaObject {
    MetaObject([(key.to_owned(), value)].into_iter().collect())
}

pub(super) fn tool_meta() -> MetaObject {
    meta("ui", json!({"resourceUri": VIEW}))
}

pub(super) fn view() -> Resource {
    Resource::new(VIEW, "chart").with_description("Shows a chart").with_mime_type(KIND)
}

/// The view holds no data, and asks nothing of the network.
pub(super) fn contents(uri: &str) -> Option<ResourceContents> {
    let html = concat!(
        include_str!("../../assets/chart.html"),
        "<script type=\"module\">\n",
        include_str!("../../assets/chart.js"),
        "</script>\n"
    );
    (uri == VIEW).then(|| ResourceContents::text(html, VIEW).with_mime_type(KIND))
}

pub(super) async fn answer(reader: &Reader, name: &str) -> Result<CallToolResult, String> {
    let drawings = match name.trim().to_lowercase().as_str() {
        TODAY => todays_workouts(reader).await?,
        "" => vec![stored(reader, "fitness").await?],
        name => vec![stored(reader, name).await?],
    };
    let words: Vec<&str> = drawings.iter().map(|it| it.description.as_str()).collect();
    let images = drawings.iter().map(|it| json!({"description": it.description, "svg": it.svg}));
    let mut result =
        CallToolResult::success(vec![ContentBlock::text(dated(reader, &words.join("\n")))]);
    result.meta = Some(meta("feedzone/charts", images.collect()));
    Ok(result)
}

async fn stored(reader: &Reader, name: &str) -> Result<Drawing, String> {
    let charts = &reader.shared.dashboard.charts;
    let name_of = |path: &str| path.replace(&format!("{FOLDER}/"), "").replace(".svg", "");
    let Some(chart) = charts.iter().find(|chart| name_of(&chart.path) == name) else {
        let names = charts.iter().map(|chart| name_of(&chart.path)).chain([TODAY.to_owned()]);
        let names = names.collect::<Vec<_>>().join(", ");
        return Err(format!("That chart is not shared, or there is no data for it. Try: {names}."));
    };
    Ok(Drawing { description: chart.description.clone(), svg: text_of(reader, &chart.path).await? })
}

async fn todays_workouts(reader: &Reader) -> Result<Vec<Drawing>, String> {
    if let Some(past) = reader.shared.past_midnight {
        return Err(past.notice());
    }
    let brief = reader.shared.brief().await.map_err(unavailable).map_err(said)?;
    let workouts = brief.and_then(|brief| brief.home).map(|home| home.workouts).unwrap_or_default();
    let drawn = workouts.iter().filter_map(|workout| {
        let Drawing { description, svg } = workout_profile(&workout.profile)?;
        Some(Drawing { description: format!("{}. {description}", workout.title), svg })
    });
    let drawings: Vec<Drawing> = drawn.collect();
    if drawings.is_empty() {
        return Err("Today has no planned workout with targets to draw.".to_owned());
    }
    Ok(drawings)
}
