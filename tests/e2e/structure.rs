//! The rules of `docs/development/architecture.md` that the compiler does not hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

type Graph = BTreeMap<String, BTreeSet<String>>;

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn crates() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    ["shared", "functions"].iter().flat_map(|folder| children(&root.join(folder))).collect()
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().to_owned()
}

/// The source of a file, or of a folder's files, without comments and tests.
fn source(path: &Path) -> String {
    if ["tests", "testing"].contains(&name(path).as_str()) {
        return String::new();
    }
    if path.is_dir() {
        return children(path).iter().map(|child| source(child)).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("\nmod tests {").next().unwrap().lines();
    code.filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

/// The names that follow `prefix`: `a` in `crate::a::B`, and `a` and `C` in `crate::{a::B, C}`.
fn names_after<'a>(prefix: &'a str, code: &'a str) -> impl Iterator<Item = &'a str> {
    let paths = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

/// Which top-level modules each one imports, directly or through a name that the root exports.
fn module_graph(folder: &Path) -> Graph {
    let mut modules: BTreeMap<String, String> = BTreeMap::new();
    for path in children(&folder.join("src")) {
        *modules.entry(name(&path)).or_default() += &source(&path);
    }
    let root: String = ["lib", "main"].iter().filter_map(|root| modules.remove(*root)).collect();
    let mut homes = BTreeMap::new();
    for module in modules.keys() {
        homes.extend(
            names_after(&format!("use {module}::"), &root).map(|name| (name.to_owned(), module)),
        );
    }
    homes.extend(modules.keys().map(|module| (module.clone(), module)));
    let imports = |(module, code): (&String, &String)| {
        let used = names_after("crate::", code).filter_map(|name| homes.get(name).copied());
        (module.clone(), used.filter(|used| *used != module).cloned().collect())
    };
    modules.iter().map(imports).collect()
}

fn reachable<'a>(graph: &'a Graph, from: &str) -> BTreeSet<&'a str> {
    let (mut seen, mut next) = (BTreeSet::new(), Vec::from_iter(&graph[from]));
    while let Some(node) = next.pop() {
        if seen.insert(node.as_str()) {
            next.extend(&graph[node]);
        }
    }
    seen
}

#[test]
fn no_top_level_modules_import_each_other() {
    let mut imports = 0;
    for folder in crates() {
        let graph = module_graph(&folder);
        let circle: Vec<_> = graph
            .keys()
            .filter(|module| reachable(&graph, module).contains(module.as_str()))
            .collect();
        assert!(circle.is_empty(), "in {}: {circle:?}", name(&folder));
        imports += graph.values().flatten().count();
    }
    assert!(imports > 100, "only {imports} imports were found");
}

#[test]
fn the_coach_cannot_see_the_file_format_and_pure_crates_cannot_reach_the_network() {
    let dependencies = |folder: &PathBuf| {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let manifest: toml::Table = manifest.parse().unwrap();
        let names = manifest["dependencies"].as_table().unwrap().keys();
        (
            name(folder),
            names.filter_map(|name| Some(name.strip_prefix("feedzone-")?.to_owned())).collect(),
        )
    };
    let graph: Graph = crates().iter().map(dependencies).collect();
    assert!(reachable(&graph, "render").contains("documents"));
    assert!(!reachable(&graph, "coaching").contains("documents"));
    for pure in ["model", "workout", "recording", "analysis", "documents", "coaching", "render"] {
        assert!(!reachable(&graph, pure).contains("http"), "{pure}");
    }
}
