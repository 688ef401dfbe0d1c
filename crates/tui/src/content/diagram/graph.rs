//! A flowchart or a state diagram as nodes and edges, from merman's reading of it.

use std::collections::{HashMap, HashSet};

use merman::diagrams::flowchart::{
    FlowEdgeMarker, FlowEdgeStroke, FlowEdgeVisibility, FlowchartModel,
};
use merman::diagrams::state::{StateDiagramRenderModel, StateDiagramRenderNode};
use merman::{Engine, ParseOptions, RenderSemanticModel};
use querent_core::document::unstyled;
use querent_core::text;

use super::source::label_text;
use crate::line::{Line, Tone};

#[derive(Default)]
pub struct Graph {
    pub title: Option<String>,
    pub direction: Direction,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

/// Which way its layers follow each other. The arrows say the rest.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Direction {
    #[default]
    Down,
    Right,
}

pub struct Node {
    pub label: String,
    pub shape: Shape,
    /// The title of the subgraph or the composite state that it is in.
    pub group: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Square,
    Round,
    Decision,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub stroke: Stroke,
    pub at_from: Option<Marker>,
    pub at_to: Option<Marker>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Plain,
    Dotted,
    Thick,
}

#[derive(Clone, Copy)]
pub enum Marker {
    Arrow,
    Circle,
    Cross,
}

impl Edge {
    fn to_member(from: usize, to: usize) -> Self {
        Self { from, to, label: String::new(), stroke: Stroke::Dotted, at_from: None, at_to: None }
    }
}

impl Graph {
    /// `None` for any other kind of diagram, and for one with a mistake.
    pub fn read(source: &str) -> Option<Self> {
        let parsed =
            Engine::new().parse_diagram_for_render_model_sync(source, ParseOptions::strict());
        let (meta, model) = parsed.ok()??.into_parts();
        let graph = match &model {
            RenderSemanticModel::Flowchart(model) => flowchart(model),
            RenderSemanticModel::State(model) => states(model),
            _ => return None,
        };
        Some(Self { title: meta.title.map(|it| text::one_line(&label_text(&it))), ..graph })
    }

    pub fn has_groups(&self) -> bool {
        self.nodes.iter().any(|node| node.group.is_some())
    }

    pub fn has_joins(&self) -> bool {
        let targets: HashSet<usize> = self.edges.iter().map(|edge| edge.to).collect();
        targets.len() < self.edges.len()
    }

    /// One line for each edge, and for each node that has none.
    pub fn edge_list(&self) -> Vec<Line> {
        let name = |at: usize| {
            let Node { label, group, .. } = &self.nodes[at];
            let group = group.as_ref().map(|title| format!(" (in {})", text::one_line(title)));
            Line::new(text::one_line(label), Tone::Text).and(group.unwrap_or_default(), Tone::Muted)
        };
        let mut is_alone = vec![true; self.nodes.len()];
        let mut lines = Vec::new();
        for edge in &self.edges {
            (is_alone[edge.from], is_alone[edge.to]) = (false, false);
            let sign = match (edge.at_from, edge.at_to) {
                (None, None) => " — ",
                (_, Some(Marker::Cross)) => " —× ",
                (None, Some(_)) => " → ",
                (Some(_), None) => " ← ",
                (Some(_), Some(_)) => " ↔ ",
            };
            let colon = if edge.label.is_empty() { "" } else { ": " };
            let line = name(edge.from).and(sign, Tone::Accent).join(name(edge.to));
            lines.push(line.and(format!("{colon}{}", text::one_line(&edge.label)), Tone::Muted));
        }
        lines.extend((0..self.nodes.len()).filter(|at| is_alone[*at]).map(name));
        lines
    }
}

fn direction(written: &str) -> Direction {
    if matches!(written, "LR" | "RL") { Direction::Right } else { Direction::Down }
}

fn flowchart(model: &FlowchartModel) -> Graph {
    let text_of = |label: &str, kind: &Option<String>| {
        let label = label_text(&label.replace("\\n", "\n"));
        if kind.as_deref() == Some("markdown") { unstyled(&label).into_owned() } else { label }
    };
    let direction = direction(model.direction.as_deref().unwrap_or_default());
    let mut graph = Graph { direction, ..Graph::default() };
    let mut positions = HashMap::new();
    for node in &model.nodes {
        // An edge can end at a subgraph, which then has a box of its own.
        let label = match model.subgraphs.iter().find(|group| group.id == node.id) {
            Some(group) => text_of(&group.title, &group.label_type),
            None => text_of(node.label.as_ref().unwrap_or(&node.id), &node.label_type),
        };
        let shape = match node.layout_shape.as_deref().unwrap_or_default() {
            "diamond" | "diam" | "decision" | "question" | "hexagon" => Shape::Decision,
            "roundedRect" | "rounded" | "stadium" | "circle" | "doublecircle" | "cylinder" => {
                Shape::Round
            }
            _ => Shape::Square,
        };
        let group = model.subgraphs.iter().find(|group| group.nodes.contains(&node.id));
        let group = group.map(|group| text_of(&group.title, &group.label_type));
        positions.insert(&node.id, graph.nodes.len());
        graph.nodes.push(Node { label, shape, group });
    }
    let marker = |marker: &FlowEdgeMarker| match marker {
        FlowEdgeMarker::Point => Some(Marker::Arrow),
        FlowEdgeMarker::Circle => Some(Marker::Circle),
        FlowEdgeMarker::Cross => Some(Marker::Cross),
        FlowEdgeMarker::None => None,
    };
    for edge in model.edges.iter().filter(|it| it.visibility == FlowEdgeVisibility::Visible) {
        let [from, to] = [&edge.from, &edge.to].map(|id| {
            *positions.entry(id).or_insert_with(|| {
                let group = model.subgraphs.iter().find(|group| group.id == *id);
                let label = label_text(group.map_or(id, |group| &group.title));
                graph.nodes.push(Node { label, shape: Shape::Square, group: None });
                graph.nodes.len() - 1
            })
        });
        graph.edges.push(Edge {
            from,
            to,
            label: text_of(edge.label.as_deref().unwrap_or_default(), &edge.label_type),
            stroke: match edge.stroke_kind {
                FlowEdgeStroke::Normal => Stroke::Plain,
                FlowEdgeStroke::Dotted => Stroke::Dotted,
                FlowEdgeStroke::Thick => Stroke::Thick,
            },
            at_from: marker(&edge.start_marker),
            at_to: marker(&edge.end_marker),
        });
    }
    // Without a frame, these lines tie a subgraph's own box to where its nodes begin.
    for group in &model.subgraphs {
        let Some(&from) = positions.get(&group.id) else { continue };
        let members =
            Vec::from_iter(group.nodes.iter().filter_map(|id| positions.get(id).copied()));
        let is_first = |node: &usize| {
            let mut incoming = graph.edges.iter().filter(|it| it.to == *node && it.from != *node);
            incoming.all(|edge| !members.contains(&edge.from))
        };
        let firsts = Vec::from_iter(members.iter().copied().filter(is_first));
        let firsts = if firsts.is_empty() { &members[..members.len().min(1)] } else { &firsts[..] };
        graph.edges.extend(firsts.iter().map(|to| Edge::to_member(from, *to)));
    }
    graph
}

fn states(model: &StateDiagramRenderModel) -> Graph {
    let by_id: HashMap<&str, _> = model.nodes.iter().map(|it| (it.id.as_str(), it)).collect();
    let parent = |node: &StateDiagramRenderNode| by_id.get(node.parent_id.as_deref()?).copied();
    let is_state =
        |node: &&StateDiagramRenderNode| !matches!(&*node.shape, "noteGroup" | "divider");
    let group_of = |node: &StateDiagramRenderNode| {
        std::iter::successors(parent(node), |it| parent(it)).take(model.nodes.len()).find(is_state)
    };
    let mut graph = Graph { direction: direction(&model.direction), ..Graph::default() };
    let mut positions = HashMap::new();
    for node in model.nodes.iter().filter(is_state) {
        let group = group_of(node).map(state_label);
        let shape = match node.shape.as_str() {
            "choice" => Shape::Decision,
            "note" | "fork" | "join" => Shape::Square,
            _ => Shape::Round,
        };
        positions.entry(&node.id).or_insert_with(|| {
            graph.nodes.push(Node { label: state_label(node), shape, group });
            graph.nodes.len() - 1
        });
    }
    // Without a frame, this line shows where a composite state begins.
    for start in model.nodes.iter().filter(|node| node.shape == "stateStart") {
        if let Some(group) = group_of(start) {
            graph.edges.push(Edge::to_member(positions[&group.id], positions[&start.id]));
        }
    }
    for edge in &model.edges {
        let (Some(&from), Some(&to)) = (positions.get(&edge.start), positions.get(&edge.end))
        else {
            continue;
        };
        let is_to_note = edge.classes.contains("note-edge");
        graph.edges.push(Edge {
            from,
            to,
            label: label_text(&edge.label.replace("\\n", "\n")),
            stroke: if is_to_note { Stroke::Dotted } else { Stroke::Plain },
            at_from: None,
            at_to: (!is_to_note).then_some(Marker::Arrow),
        });
    }
    graph
}

fn state_label(node: &StateDiagramRenderNode) -> String {
    let name = match node.shape.as_str() {
        "stateStart" => "● start",
        "stateEnd" => "◉ end",
        _ => node.label.as_ref().and_then(|label| label.as_str()).unwrap_or(&node.id),
    };
    let lines = [name].into_iter().chain(node.description.iter().flatten().map(String::as_str));
    label_text(&lines.collect::<Vec<_>>().join("\n"))
}
