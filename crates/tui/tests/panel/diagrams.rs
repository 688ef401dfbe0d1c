//! Flowcharts and state diagrams. A drawing is checked by following each arrow back to its box.

use std::collections::BTreeSet;

use serde_json::json;

use crate::*;

/// Its source, its target and its label.
type Edge = (String, String, String);

/// The lines of the panel that hold the diagram.
fn drawn(source: &str, width: usize) -> String {
    let context = format!("```mermaid\n{source}\n```");
    let mut person =
        ask(json!({"question": "Look", "type": "info", "context": context})).at(width, 400);
    let screen = person.waits().screen();
    let lines: Vec<&str> = screen.lines().collect();
    lines[2..lines.len() - 2].join("\n")
}

struct Grid(Vec<Vec<char>>);

impl Grid {
    fn at(&self, (x, y): (isize, isize)) -> char {
        *self.0.get(y as usize).and_then(|row| row.get(x as usize)).unwrap_or(&' ')
    }

    /// The lines of text in the box whose border has this cell, when it is entered going `step`.
    fn text_of_box(&self, (x, y): (isize, isize), step: (isize, isize)) -> Vec<String> {
        let (x, y) = (x + step.0, y + step.1);
        let reach = |(dx, dy): (isize, isize)| {
            let is_border = |n: &isize| "│─┬┴├┤".contains(self.at((x + dx * n, y + dy * n)));
            (0..99).find(is_border).expect("a closed box")
        };
        let columns = x - reach((-1, 0)) + 1..x + reach((1, 0));
        let row =
            |y| columns.clone().map(|x| self.at((x, y))).collect::<String>().trim().to_owned();
        (y - reach((0, -1)) + 1..y + reach((0, 1))).map(row).filter(|it| !it.is_empty()).collect()
    }

    /// The edge that ends in the arrowhead at `head`, which points along `step`.
    fn follow(&self, head: (isize, isize), step: (isize, isize)) -> Edge {
        let target = self.text_of_box((head.0 + step.0, head.1 + step.1), step).remove(0);
        let (mut at, mut step, mut label) = (head, (-step.0, -step.1), String::new());
        loop {
            at = (at.0 + step.0, at.1 + step.1);
            step = match (self.at(at), step) {
                ('│', (0, _)) | ('─', (_, 0)) | ('┼', _) => step,
                ('╭', (0, -1)) | ('╰', (0, 1)) => (1, 0),
                ('╮', (0, -1)) | ('╯', (0, 1)) => (-1, 0),
                ('╭', (-1, 0)) | ('╮', (1, 0)) => (0, 1),
                ('╰', (-1, 0)) | ('╯', (1, 0)) => (0, -1),
                ('┬', (0, -1)) | ('┴', (0, 1)) | ('├', (-1, 0)) | ('┤', (1, 0)) => {
                    return (self.text_of_box(at, step).remove(0), target, label);
                }
                (c, _) if c.is_alphanumeric() => {
                    let is_letter = |x: &isize| self.at((*x, at.1)).is_alphanumeric();
                    let start = (0..=at.0).rev().take_while(is_letter).last().unwrap();
                    label = (start..).take_while(is_letter).map(|x| self.at((x, at.1))).collect();
                    step
                }
                (c, _) => panic!("the line from {head:?} ends in {c:?} at {at:?}"),
            };
        }
    }
}

/// Every edge that a person would read in the drawing, in order.
fn edges_in(drawing: &str) -> Vec<Edge> {
    let grid = Grid(drawing.lines().map(|line| line.chars().collect()).collect());
    let mut edges = Vec::new();
    for (y, row) in (0..).zip(&grid.0) {
        for (x, c) in (0..).zip(row) {
            match c {
                '▼' => edges.push(grid.follow((x, y), (0, 1))),
                '▲' => edges.push(grid.follow((x, y), (0, -1))),
                '►' => edges.push(grid.follow((x, y), (1, 0))),
                '◄' => edges.push(grid.follow((x, y), (-1, 0))),
                '↻' => {
                    let name = grid.text_of_box((x, y), (0, 0)).remove(0);
                    let label = row[x as usize + 2..].iter().take_while(|c| c.is_alphanumeric());
                    edges.push((
                        name.clone(),
                        name,
                        label.collect::<String>().replace("itself", ""),
                    ));
                }
                _ => {}
            }
        }
    }
    edges.sort();
    edges
}

/// A tree of up to 15 nodes, with up to as many joins, loops and repeated edges again.
fn random_edges(random: &mut fastrand::Rng) -> Vec<Edge> {
    const NAMES: [&str; 5] = ["Q", "Idle", "Review", "Deploying", "Authenticated"];
    let names: Vec<String> =
        (0..random.usize(2..=15)).map(|n| format!("{}{n}", NAMES[random.usize(..5)])).collect();
    let count = names.len();
    let mut pairs: Vec<_> =
        (1..count).map(|to| (random.usize(to.saturating_sub(4)..to), to)).collect();
    pairs.extend(
        (0..random.usize(1..=count)).map(|_| (random.usize(..count), random.usize(..count))),
    );
    let edge = |(from, to): (usize, usize)| {
        let label = ["", "", "", "no", "retry", "timeout"][random.usize(..6)];
        (names[from].clone(), names[to].clone(), label.to_owned())
    };
    pairs.into_iter().map(edge).collect()
}

/// `QUERENT_DIAGRAMS` sets how many are tried.
#[test]
fn every_random_graph_is_drawn_with_exactly_its_edges() {
    let count = std::env::var("QUERENT_DIAGRAMS").map_or(120, |it| it.parse().unwrap());
    let mut too_wide = 0;
    for seed in 0..count {
        let mut edges = random_edges(&mut fastrand::Rng::with_seed(seed));
        let kind = ["graph TD", "flowchart LR", "stateDiagram-v2", "graph BT"][seed as usize % 4];
        let line = |(from, to, label): &Edge| match kind {
            _ if label.is_empty() => format!("\n{from} --> {to}"),
            "stateDiagram-v2" => format!("\n{from} --> {to}: {label}"),
            _ => format!("\n{from} -->|{label}| {to}"),
        };
        let source = kind.to_owned() + &edges.iter().map(line).collect::<String>();
        let mut drawing = drawn(&source, if kind.ends_with("LR") { 400 } else { 80 });
        if drawing.contains('›') {
            too_wide += 1;
            drawing = drawn(&source, 400);
        }
        edges.sort();
        let found = std::panic::catch_unwind(|| edges_in(&drawing)).unwrap_or_default();
        assert_eq!(found, edges, "\n{source}\n{drawing}");
    }
    println!("{too_wide} of {count} are wider than 80 columns");
    assert!(too_wide <= count / 10);
}

const SAMPLES: [&str; 9] = [
    "graph TD\nA-->A\nA-->B",
    "graph TD\nA-->B\nA-->C\nB-->D\nC-->D\nA-->D",
    "flowchart TD\nS([Push]) --> L[Lint] & T[Unit tests]\nL & T --> G{Failures < 2?}\nG -- yes --> D[Deploy to<br/>staging]\nG -- no --> F[Fix & retry]\nF -.-> S\nD ==> P[(Production)]",
    "flowchart LR\nC[Client] <--> A[API]\nA -->|miss| D[(DB)]\nA --- K[缓存]\nD --x A",
    "graph TD\nA[Save (draft)] -->|ok (200)| B[\"List<User>\"]",
    "stateDiagram-v2\n[*] --> Idle\nIdle --> Running: start\nRunning --> Running: tick\nRunning --> Failed: x < 2\nFailed --> Idle: reset\nRunning --> [*]\nnote right of Failed: Pages someone",
    "stateDiagram-v2\nstate check <<choice>>\n[*] --> Active\nstate Active {\n[*] --> Typing\nTyping --> Waiting\nWaiting --> Typing\n}\nActive --> check\ncheck --> Active: again\ncheck --> [*]",
    "graph TD\nsubgraph Edge\nW[Web] --> G[Gateway]\nend\nsubgraph Core\nO[Orders] --> Q[Queue]\nend\nG --> O",
    "---\ntitle: Retries\n---\ngraph TD\nsubgraph Workers\nA --> A\nA --> B\nend\nB --> C\nC --> Workers",
];

#[test]
fn samples() {
    insta::assert_snapshot!(
        SAMPLES.map(|source| format!("{source}\n\n{}\n", drawn(source, 80))).join("\n")
    );
}

#[test]
fn wide_graphs_and_common_mistakes_are_drawn_within_eighty_columns() {
    let fan = String::from_iter((1..=12).map(|n| format!("\nRouter --> Handler{n}")));
    assert_eq!(edges_in(&drawn(&format!("graph TD{fan}"), 80)).len(), 12);
    let paths = String::from_iter(
        (1..=3).map(|n| format!("\nA[src/components/settings/Panel.tsx] --> B{n}[src/hooks/useNotificationPreferences{n}.ts]")),
    );
    let drawing = drawn(&format!("graph TD{paths}"), 80);
    assert!(!drawing.contains('›') && drawing.matches('▼').count() == 3, "{drawing}");
    let drawing = drawn("graph TD\nA(Retry (max 3)) -- yes (200) --> B([Done])\nB --> end", 80);
    for label in ["│ Retry (max 3) │", " yes (200)", "│ Done │", "│ end │"] {
        assert!(drawing.contains(label), "{drawing}");
    }
}

#[test]
fn a_graph_too_large_to_follow_is_a_list_of_its_edges() {
    let source: String = (0..50).map(|n| format!("\nN{n} -->|step| N{}", (n + 1) % 50)).collect();
    let drawing = drawn(&format!("graph TD{source}\nAlone"), 40);
    let lines: BTreeSet<&str> = drawing.lines().map(str::trim).collect();
    assert!(
        lines.len() == 51 && lines.contains("N49 → N0: step") && lines.contains("Alone"),
        "{drawing}"
    );
}

#[test]
fn signs_in_other_kinds_of_diagram_are_drawn_as_written() {
    for source in ["sequenceDiagram\nA->>B: x < 2", "classDiagram\nA <|-- B : x < 2"] {
        let drawing = drawn(source, 80);
        assert!(drawing.contains("x < 2") && !drawing.contains("Cannot"), "{drawing}");
    }
}
