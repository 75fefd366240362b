//! The manual's generated pages are current, and its links lead somewhere.

use std::fs;

use regex_lite::Regex;
use serde_json::Value;

use crate::rig::{Rig, bare_account, files_under, parse, repository_root};

#[track_caller]
fn check_page(name: &str, text: &str) {
    let path = repository_root().join("docs/reference").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, text).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == text,
        "{name}: run UPDATE_DOCS=1 cargo test --workspace manual::"
    );
}

#[test]
fn the_settings_are_the_first_runs_file_which_names_every_key() {
    let rig = Rig::with(bare_account()).synced();
    let file = fs::read_to_string(rig.path("store/feedzone.toml")).unwrap();
    for table in ["", "[block]", "[thresholds]", "[coach]", "[model]", "[[athletes]]"] {
        rig.write("store/feedzone.toml", format!("{table}\nmistyped = 1"));
        let refusal = rig.run(&["sync"]).says(2, &["expected"]).stderr;
        let known = refusal.split_once("expected").unwrap().1.lines().next().unwrap();
        let keys: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
        let part = file.split_once(&format!("# {table}")).unwrap().1;
        let is_named =
            |key: &&str| part.contains(&format!("# {key} =")) || part.contains(&format!("{key}]"));
        assert!(keys.len() > 2 && keys.iter().all(is_named), "{table}: {keys:?}");
    }
    let introduction = "Your first sync writes this `feedzone.toml`, which has every setting. A mistyped one stops the run, and is named.\n\
        Keep plain keys above the first `[table]`. Keys and tokens are [secrets](secrets.md).";
    check_page("settings.md", &format!("# Settings\n\n{introduction}\n\n```toml\n{file}```\n"));
}

#[test]
fn the_metrics_are_the_schemas() {
    let schemas = feedzone_documents::schemas();
    let latest = &schemas.iter().find(|(name, _)| *name == "latest.json").unwrap().1;
    let types = &parse(&serde_json::to_vec(latest).unwrap())["$defs"];
    let mut page = "# Metrics\n\nThe main figures of `latest.json`, generated from [its schema](../schemas/latest.schema.json), which has every key.\n".to_owned();
    for (place, name) in
        [("current_status.fitness", "Fitness"), ("derived_metrics", "DerivedMetrics")]
    {
        page += &format!("\n## `{place}`\n\n");
        for (key, schema) in types[name]["properties"].as_object().unwrap() {
            let kind = schema["$ref"].as_str().and_then(|it| it.rsplit('/').next());
            let description = [schema, kind.map_or(&Value::Null, |it| &types[it])]
                .into_iter()
                .find_map(|it| it["description"].as_str());
            page.extend(
                description.map(|text| format!("- `{key}`: {}\n", text.replace('\n', " "))),
            );
        }
    }
    check_page("metrics.md", &page);
}

#[test]
fn the_sample_brief_is_the_demos() {
    let mut rig = Rig::with(bare_account());
    rig.now = "2026-05-21T11:00:00Z".parse().unwrap();
    rig.run(&["demo", "--out", "demo"]).succeeded();
    check_page("brief.txt", &fs::read_to_string(rig.path("demo/brief.txt")).unwrap());
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let (root, link) = (repository_root(), Regex::new(r#"(?:\]\(|src=")([^)":]+)[)"]"#).unwrap());
    let docs = files_under(&root.join("docs")).into_keys().map(|path| format!("docs/{path}"));
    let others = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md", "tests/README.md"];
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    let (mut checked, mut broken) = (0, Vec::new());
    for page in docs.chain(others.map(str::to_owned)).filter(|path| path.ends_with(".md")) {
        let path = root.join(&page);
        for found in link.captures_iter(&fs::read_to_string(&path).unwrap()) {
            let (file, heading) = found[1].split_once('#').unwrap_or((&found[1], ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            if !target.exists()
                || !(heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading))
            {
                broken.push(format!("{page}: {}", &found[1]));
            }
            checked += 1;
        }
    }
    assert!(checked > 100 && broken.is_empty(), "{broken:#?}");
}
