//! The stored brief knows no token. As it is served, it gets the addresses that work from here.

use feedzone_render::brief::{Line, Part, Role, Sections, Topic};
use feedzone_render::changes::HOW_TO_ASK;

/// Where the reader is.
pub(crate) struct Place<'a> {
    /// The address of the app, under which the files are.
    pub(crate) home: Option<&'a str>,
    pub(crate) shared: Vec<&'a str>,
    /// The line that says where a request goes.
    pub(crate) how_to_send: Option<String>,
}

/// Stays within the brief's limits: the last links give way to one that lists them all, and a
/// brief with no room even for that is left as it is.
pub(crate) fn served(stored: &Sections, place: &Place) -> String {
    let rerouted = place.how_to_send.as_deref().map(|line| with_way_to_send(stored.clone(), line));
    let mut candidates = rerouted.iter().chain([stored]).flat_map(|brief| match place.home {
        Some(home) if brief.end.is_some() => with_links(brief, home, &place.shared),
        _ => vec![brief.clone()],
    });
    candidates.find(Sections::fits).as_ref().unwrap_or(stored).text()
}

fn with_way_to_send(mut brief: Sections, way: &str) -> Sections {
    let lines = brief.parts.iter_mut().flat_map(|part| &mut part.lines);
    for line in lines.filter(|line| line.role == Some(Role::HowToAsk)) {
        line.text = format!("{HOW_TO_ASK}\n{way}");
    }
    brief
}

/// With every link, then with ever fewer.
fn with_links(brief: &Sections, home: &str, shared: &[&str]) -> Vec<Sections> {
    let link = |line: &Line| match &line.role {
        Some(Role::Link { path, label }) if shared.contains(&path.as_str()) => {
            Some(format!("{label}: {home}/{path}"))
        }
        _ => None,
    };
    let links: Vec<String> =
        brief.parts.iter().flat_map(|part| &part.lines).filter_map(link).collect();
    // The brief does not list itself.
    let others = shared.len().saturating_sub(1);
    let with_first = |count: usize| {
        let index = (count < others).then(|| format!("all files are listed at {home}/"));
        let lines: Vec<Line> =
            links.iter().take(count).cloned().chain(index).map(Line::plain).collect();
        let mut brief = brief.clone();
        brief.parts.retain(|part| part.topic != Topic::More);
        if !lines.is_empty() {
            brief.parts.push(Part { topic: Topic::More, title: "MORE".to_owned(), lines });
        }
        brief
    };
    (0..=links.len()).rev().map(with_first).collect()
}
