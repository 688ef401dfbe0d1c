//! No modules of one crate import each other in a circle.
//!
//! A module counts as one with its children, so a circle is always among siblings. An import of a
//! re-exported name counts as an import of the module that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The segments of a path from the crate's root.
type ItemPath = Vec<String>;
/// What each module imports from its own crate.
type Imports = BTreeMap<ItemPath, Vec<ItemPath>>;

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(root.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for folder in crates.chain([root.to_owned()]) {
        let mut sources = BTreeMap::new();
        read_sources(&folder.join("src"), &[], &mut sources);
        let mut imports = imports_in_circles(&sources);
        if folder.ends_with("crates/core") {
            imports.retain(|(from, to)| !is_interview_rule(from) || !is_interview_rule(to));
        }
        found.extend(
            imports.iter().map(|(from, to)| format!("{}: {from} imports {to}", folder.display())),
        );
    }
    assert!(found.is_empty(), "these imports are part of a circle:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_children_and_re_exports() {
    let sources = [
        ("", "pub use self::a::A;\npub use c::C;"),
        ("a", "use self::inner::Inner;"),
        ("a::inner", "use super::A;\nuse crate::{C, b::{self, B}};"),
        ("b", "use crate::{\n    A,\n    C,\n};"),
        ("c", "#[cfg(test)]\nmod tests {\n    use crate::A;\n}"),
    ];
    let sources = sources.map(|(module, source)| (segments(module), source.to_owned()));
    let expected = [("a".into(), "b".into()), ("b".into(), "a".into())];
    assert_eq!(imports_in_circles(&sources.into()), expected);
}

/// These modules of the core each hold a part of `Interview` and its rules, and refer to each other.
fn is_interview_rule(module: &str) -> bool {
    ["assist", "edit", "event", "form", "interview", "live", "past_decisions", "read", "report"]
        .contains(&module)
}

fn read_sources(folder: &Path, parent: &[String], sources: &mut BTreeMap<ItemPath, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.to_vec();
        if !["lib", "main", "mod"].contains(&name) {
            module.push(name.to_owned());
        }
        if path.is_dir() {
            read_sources(&path, &module, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(module, fs::read_to_string(&path).unwrap());
        }
    }
}

fn imports_in_circles(sources: &BTreeMap<ItemPath, String>) -> Vec<(String, String)> {
    let mut imports = Imports::new();
    for (module, source) in sources {
        let paths = used_paths(source).into_iter();
        let own = paths.filter_map(|path| from_root(module, &path, sources));
        imports.insert(module.clone(), own.collect());
    }
    let mut edges = BTreeSet::new();
    for (module, paths) in &imports {
        for path in paths {
            let target = defining_module(path, &imports);
            if let Some(depth) = module.iter().zip(&target).position(|(a, b)| a != b) {
                edges.insert((module[..=depth].join("::"), target[..=depth].join("::")));
            }
        }
    }
    edges.iter().filter(|(from, to)| reaches(to, from, &edges)).cloned().collect()
}

/// The paths in a file's top-level `use` statements. Those of inline test modules are indented.
fn used_paths(source: &str) -> Vec<ItemPath> {
    let source = format!("\n{source}");
    let mut paths = Vec::new();
    for start in ["\nuse ", "\npub use ", "\npub(crate) use ", "\npub(super) use "] {
        for rest in source.split(start).skip(1) {
            let (tree, _) = rest.split_once(';').unwrap();
            paths.extend(expand(tree));
        }
    }
    paths
}

/// Turns `a::{b, c::{d}}` into `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<ItemPath> {
    let (mut prefixes, mut paths) = (Vec::new(), Vec::new());
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let name = piece.trim_end_matches(['{', ',', '}']).split_whitespace().next();
        if piece.ends_with('{') {
            prefixes.push(name.unwrap_or_default());
        } else if let Some(name) = name {
            paths.push(segments(&(prefixes.concat() + name)));
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

fn segments(path: &str) -> ItemPath {
    path.split("::").filter(|it| !it.is_empty()).map(String::from).collect()
}

/// `None` for a path into another crate.
fn from_root(
    module: &[String],
    path: &[String],
    sources: &BTreeMap<ItemPath, String>,
) -> Option<ItemPath> {
    let is_child = sources.contains_key(&[module, &path[..1]].concat());
    if !is_child && !["crate", "super", "self"].contains(&path[0].as_str()) {
        return None;
    }
    let mut full = module.to_vec();
    for segment in path {
        match segment.as_str() {
            "crate" => full.clear(),
            "super" => full.truncate(full.len() - 1),
            "self" => {}
            _ => full.push(segment.clone()),
        }
    }
    Some(full)
}

fn defining_module(path: &[String], imports: &Imports) -> ItemPath {
    let length = (0..=path.len()).rfind(|length| imports.contains_key(&path[..*length])).unwrap();
    let (module, item) = path.split_at(length);
    let source = imports[module].iter().find(|it| it.last() == item.first() && *it != path);
    source.map_or(module.to_vec(), |source| defining_module(source, imports))
}

fn reaches(start: &str, goal: &str, edges: &BTreeSet<(String, String)>) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(module) = waiting.pop() {
        if seen.insert(module) {
            let imported = edges.iter().filter(|(from, _)| from == module);
            waiting.extend(imported.map(|(_, to)| to.as_str()));
        }
    }
    seen.contains(goal)
}
