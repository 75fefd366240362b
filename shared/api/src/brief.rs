//! The stored brief knows no token. As it is served, it gets the addresses that work from here.

use feedzone_render::brief::{MOST_BYTES, MOST_LINES};
use feedzone_render::changes::HOW_TO_ASK;
use feedzone_store::Gist;

/// Where the reader is.
pub(crate) struct Place<'a> {
    /// The address of the status page, under which the files are.
    pub(crate) home: Option<&'a str>,
    pub(crate) shared: Vec<&'a str>,
    /// The line that says where a request goes.
    pub(crate) how_to_send: Option<String>,
}

/// Stays within the brief's limits: the last links give way to one that lists them all, and a
/// brief with no room even for that is left as it is.
pub(crate) fn served(stored: &str, place: &Place) -> String {
    let fits = |text: &String| text.len() <= MOST_BYTES && text.lines().count() <= MOST_LINES;
    let rerouted = place.how_to_send.as_deref().and_then(|line| with_way_to_send(stored, line));
    let texts = rerouted.as_deref().into_iter().chain([stored]);
    let mut candidates = texts.flat_map(|text| {
        place
            .home
            .and_then(|home| with_links(text, home, &place.shared))
            .unwrap_or_else(|| vec![text.to_owned()])
    });
    candidates.find(fits).unwrap_or_else(|| stored.to_owned())
}

fn with_way_to_send(brief: &str, line: &str) -> Option<String> {
    let (before, rest) = brief.rsplit_once(HOW_TO_ASK)?;
    let (_, after) = rest.strip_prefix('\n')?.split_once('\n')?;
    Some(format!("{before}{HOW_TO_ASK}\n{line}\n{after}"))
}

/// With every link, then with ever fewer.
fn with_links(brief: &str, home: &str, shared: &[&str]) -> Option<Vec<String>> {
    let (body, end) = brief.rsplit_once("\n\n")?;
    let (body, listed) =
        body.rsplit_once("\n\n").filter(|(_, last)| last.starts_with("MORE")).unwrap_or((body, ""));
    let link = |line: &str| {
        let (contents, address) = line.rsplit_once(": ")?;
        let is_at = |name: &&&str| {
            address == **name || address.ends_with(&format!("/{}", Gist::name_for(name)))
        };
        Some(format!("{contents}: {home}/{}\n", shared.iter().find(is_at)?))
    };
    let links: Vec<String> = listed.lines().filter_map(link).collect();
    // The brief does not list itself.
    let others = shared.len().saturating_sub(1);
    let with_first = |count: usize| {
        let index = (count < others).then(|| format!("all files are listed at {home}/\n"));
        match links.iter().take(count).cloned().chain(index).collect::<String>() {
            lines if lines.is_empty() => format!("{body}\n\n{end}"),
            lines => format!("{body}\n\nMORE\n{lines}\n{end}"),
        }
    };
    Some((0..=links.len()).rev().map(with_first).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MORE: &str = "MORE\nall, 9 kB: https://gist.example/raw/latest.json\nyears, 8 kB: history.json\nnot shared, 1 kB: routes.json\n";

    /// The lines after the filling, for a stored brief that has `room` bytes to spare.
    fn check(room: usize, expected: &str) {
        let tail = format!("\n\n{MORE}\nEND\n");
        let stored = "x".repeat(MOST_BYTES - room - tail.len()) + &tail;
        let home = format!("https://{}", "h".repeat(52));
        let place = Place {
            home: Some(&home),
            shared: vec!["brief.txt", "history.json", "latest.json"],
            how_to_send: None,
        };
        let text = served(&stored, &place);
        assert!(text.len() <= MOST_BYTES);
        assert_eq!(
            text.trim_start_matches('x').replace(&home, "HOME"),
            format!("\n\n{expected}\nEND\n")
        );
    }

    #[test]
    fn links_give_way_before_the_limit_does() {
        check(500, "MORE\nall, 9 kB: HOME/latest.json\nyears, 8 kB: HOME/history.json\n");
        check(0, "MORE\nall files are listed at HOME/\n");
    }
}
