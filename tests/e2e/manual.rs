//! The manual's examples work, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const EXAMPLE_ID: &str = "k3x9qd";

/// Stands in front of the binary. What needs a terminal, a browser or a tunnel is only parsed.
const QUERENT: &str = r#"case ${1:-inbox} in
  inbox | open | pair | doctor) exec "$BINARY" "$@" --help >/dev/null ;;
  *) exec "$BINARY" "$@" ;;
esac"#;
/// Stands in for a remote's command, which ends with `querent link`.
const REMOTE: &str = r#"QUERENT_HOME=$HOME/far exec "$BINARY" link"#;
/// Stands in for `jq -r .id`.
const JQ: &str = r#"sed -n 's/^  "id": "\(.*\)",$/\1/p'"#;

#[derive(Default)]
struct Page {
    path: PathBuf,
    /// Each with its language.
    blocks: Vec<(String, String)>,
    spans: Vec<String>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let source = fs::read_to_string(&path).unwrap();
        let (mut page, mut text) = (Self { path, ..Self::default() }, String::new());
        for event in Parser::new(&source) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    page.blocks.push((language.to_string(), String::new()));
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().1 = text.clone(),
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => {
                    text.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                    page.anchors.push(text.to_lowercase().replace(' ', "-"));
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Code(span) => {
                    text += &span;
                    page.spans.push(span.to_string());
                }
                Event::Text(more) => text += &more,
                _ => {}
            }
        }
        page
    }

    fn blocks_of(&self, language: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |it| it.0 == language).map(|it| it.1.as_str())
    }
}

fn pages(names: &[&str]) -> Vec<Page> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain(names.iter().map(|name| Path::new(ROOT).join(name))).map(Page::read).collect()
}

fn manual() -> Vec<Page> {
    pages(&["README.md"])
}

/// A project that has the checkout's examples.
fn home() -> Home {
    let home = Home::new();
    for file in fs::read_dir(Path::new(ROOT).join("examples")).unwrap().flatten() {
        let name = format!("examples/{}", file.file_name().display());
        home.write(&name, fs::read(file.path()).unwrap());
    }
    home
}

#[test]
fn links_anchors_and_source_paths_exist() {
    for page in pages(&["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"]) {
        for link in page.links.iter().filter(|it| !it.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let exists = target.exists()
                && (anchor.is_empty() || Page::read(target).anchors.iter().any(|it| it == anchor));
            assert!(exists, "{:?} links to {link}", page.path);
        }
    }
    let tops = ["crates/", "src/", "pi/", "tests/", "scripts/", "docs/"];
    for name in ["docs/architecture.md", "CONTRIBUTING.md"] {
        let mut paths = Page::read(Path::new(ROOT).join(name)).spans;
        paths.retain(|span| tops.iter().any(|top| span.starts_with(top)));
        assert!(paths.len() > 5);
        paths.iter().for_each(|path| assert!(Path::new(ROOT).join(path).exists(), "{path}"));
    }
}

#[test]
fn every_setting_is_described() {
    let spans = Vec::from_iter(manual().into_iter().flat_map(|page| {
        let is_reference = ["settings.md", "alerts.md"].iter().any(|it| page.path.ends_with(it));
        if is_reference { page.spans } else { Vec::new() }
    }));
    for row in Home::new().run(&["config", "--json"]).json().as_array().unwrap() {
        assert!(spans.iter().any(|span| row["name"] == **span), "{}", row["name"]);
    }
}

#[test]
fn toml_examples_load_and_change_something() {
    for example in manual().iter().flat_map(|page| page.blocks_of("toml")) {
        let home = Home::new();
        home.write("~/querent/config.toml", example);
        let loaded = home.run(&["config"]);
        assert_eq!((loaded.code, loaded.err.as_str()), (0, ""), "{example}");
        // `config` does not list key bindings.
        assert!(example.starts_with("[keys]") || loaded.out.contains("config.toml"), "{example}");
    }
}

/// The fields and their types, without the values.
fn shape(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), shape(it))).collect(),
        Value::Array(items) => items.iter().map(shape).collect(),
        Value::String(_) => json!("text"),
        Value::Number(_) => json!(0),
        other => other.clone(),
    }
}

/// What a person types at plain prompts to give this answer.
fn typed(answer: &Value) -> String {
    let mut lines = String::new();
    for comment in answer["comments"].as_array().into_iter().flatten() {
        lines += &format!("{}: {}\n", comment["line"], comment["text"].as_str().unwrap());
    }
    lines + answer["selected"][0]["label"].as_str().unwrap_or("some words") + "\n"
}

/// A result, or one answer of it, belongs to the request above it on its page.
#[test]
fn requests_need_no_repairs_and_results_are_like_real_ones() {
    let (home, mut results) = (home(), 0);
    for page in manual() {
        for text in page.blocks_of("json") {
            let example: Value = serde_json::from_str(text).unwrap();
            if let Some(args) = example["mcpServers"]["querent"]["args"].as_array() {
                let args = Vec::from_iter(args.iter().filter_map(Value::as_str));
                let ping = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}\n";
                assert_eq!(home.feed(&args, ping).json()["id"], 1);
            } else if example["status"].is_null() {
                home.write("request.json", text);
                let checked = home.run(&["check", "request.json"]);
                assert_eq!(checked.json()["repairs"], json!([]), "{text}");
            } else {
                let first = example["answers"].get(0);
                let ask = ["ask", "request.json", "--ui", "plain", "--json"];
                let real = home.feed(&ask, &typed(first.unwrap_or(&example))).json();
                let real = if first.is_some() { &real } else { &real["answers"][0] };
                assert_eq!(shape(&example), shape(real), "{text}");
                results += 1;
            }
        }
    }
    assert!(results > 0);

    let readme = Page::read(Path::new(ROOT).join("README.md"));
    home.write("request.json", readme.blocks_of("json").next().unwrap());
    let real = home.feed(&["ask", "request.json", "--ui", "plain"], "SQLite\ntides\n\n");
    assert_eq!(Some(real.out.as_str()), readme.blocks_of("text").next());
}

#[test]
fn commands_in_the_text_are_accepted() {
    let home = Home::new();
    let mut lines = Vec::from_iter(manual().into_iter().flat_map(|page| page.spans));
    lines.retain(|span| span.starts_with("querent "));
    lines.sort();
    lines.dedup();
    assert!(lines.len() > 20);
    for line in lines {
        let words = shlex::split(&line.replace("SECS", "1").replace("HOST", "pi")).unwrap();
        // The arguments before --help are checked, and nothing is run.
        let args = Vec::from_iter(words[1..].iter().map(String::as_str).chain(["--help"]));
        let parsed = home.run(&args);
        assert_eq!(parsed.code, 0, "{line}: {}", parsed.err);
    }
}

/// Gives the first open question of each waiting interview its first option.
fn answer_what_waits(home: &Home) {
    for waiting in home.pending().iter().filter(|it| it["askerWaiting"] == true) {
        let id = waiting["id"].as_str().unwrap();
        let shown = home.run(&["show", id, "--json"]).json();
        let mut answers = shown["answers"].as_array().unwrap().iter();
        if let Some(open) = answers.find(|it| it["status"] == "unanswered") {
            home.run(&["answer", id, &format!("{}=#1", open["id"].as_str().unwrap())]);
        }
    }
}

#[test]
fn shell_examples_run() {
    let manual = manual();
    let examples = manual.iter().flat_map(|page| page.blocks_of("sh"));
    for example in examples.filter(|it| it.contains("querent ")) {
        let mut home = home().with("BINARY", BINARY).with_fake_program("querent", QUERENT);
        for other in ["pi", "claude", "cargo", "tailscale"] {
            home = home.with_fake_program(other, "");
        }
        let home = home
            .with_fake_program("jq", JQ)
            .with_fake_program("ssh", REMOTE)
            .with_fake_program("docker", REMOTE)
            .with_fake_program("git", r"printf -- '--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+new\n'");
        home.write("~/querent/config.toml", "ui = 'inbox'");
        let mut script = example.to_owned();
        if script.contains(EXAMPLE_ID) {
            let id = home.leave_pending(&colour());
            home.run(&["answer", &id, "colour=Red"]);
            script = script.replace(EXAMPLE_ID, &id);
        }
        // Without this, a failure before `&&` would go unnoticed.
        let script = script.replace(" && ", "; ");
        let mut shell = home.command("bash", &["-eo", "pipefail", "-c", &script]).spawn().unwrap();
        drop(shell.stdin.take());
        let has_ended = || {
            answer_what_waits(&home);
            shell.try_wait().unwrap()
        };
        eventually(|| example.into(), has_ended);
        let ran = Output::of(shell);
        assert_eq!(ran.code, 0, "{example}{}", ran.err);
    }
}
