//! A graph in layers, so that every link joins one layer to the next and few links cross.
//!
//! "Upper" and "lower" are as in a drawing that runs down. One that runs right is its mirror image.

use super::graph::Graph;

const SWEEPS: usize = 12;

#[derive(Default)]
pub struct Layers {
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    /// The items of each layer, in order.
    pub rows: Vec<Vec<usize>>,
}

pub struct Item {
    pub kind: ItemKind,
    pub layer: usize,
    /// Its links to the layer above, and to the one below.
    pub links: [Vec<usize>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Node(usize),
    /// The label of this edge, which stands on its line.
    Label(usize),
    /// Where an edge passes through a layer.
    Line,
}

/// One step of an edge.
pub struct Link {
    pub edge: usize,
    /// The items at its upper and its lower end.
    pub ends: [usize; 2],
}

/// Indexes into [`Item::links`] and [`Link::ends`].
pub const UPPER: usize = 0;
pub const LOWER: usize = 1;

impl Layers {
    /// An edge from a node to itself gets no link.
    pub fn of(graph: &Graph) -> Self {
        let ranks = ranks(graph);
        let edges = || graph.edges.iter().enumerate().filter(|(_, edge)| edge.from != edge.to);
        // Labels get a layer of their own, next to the node that their edge leaves.
        let label_rank =
            |from: usize, to: usize| ranks[from] - usize::from(ranks[to] < ranks[from]);
        let mut has_labels = vec![false; graph.nodes.len()];
        for (_, edge) in edges().filter(|(_, edge)| !edge.label.is_empty()) {
            has_labels[label_rank(edge.from, edge.to)] = true;
        }
        let layer_of = |rank: usize| rank + has_labels[..rank].iter().filter(|it| **it).count();

        let mut layers = Self::default();
        for (node, rank) in ranks.iter().enumerate() {
            layers.add_item(ItemKind::Node(node), layer_of(*rank));
        }
        for (index, edge) in edges() {
            let label_layer = layer_of(label_rank(edge.from, edge.to)) + 1;
            let mut ends = [edge.from, edge.to];
            ends.sort_by_key(|node| ranks[*node]);
            let [mut upper, last] = ends;
            for layer in layers.items[upper].layer + 1..layers.items[last].layer {
                let is_label = layer == label_layer && !edge.label.is_empty();
                let kind = if is_label { ItemKind::Label(index) } else { ItemKind::Line };
                let lower = layers.add_item(kind, layer);
                layers.add_link(index, upper, lower);
                upper = lower;
            }
            layers.add_link(index, upper, last);
        }
        layers.untangle();
        layers
    }

    /// The items that `item` is linked to on that side.
    pub fn neighbours(&self, item: usize, side: usize) -> impl Iterator<Item = usize> {
        self.items[item].links[side].iter().map(move |link| self.links[*link].ends[side])
    }

    /// The layers in the order of a sweep that looks to this side.
    pub fn sweep(&self, side: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.rows.len();
        (0..count).map(move |layer| if side == UPPER { layer } else { count - 1 - layer })
    }

    fn add_item(&mut self, kind: ItemKind, layer: usize) -> usize {
        self.rows.resize(self.rows.len().max(layer + 1), Vec::new());
        self.rows[layer].push(self.items.len());
        self.items.push(Item { kind, layer, links: Default::default() });
        self.items.len() - 1
    }

    fn add_link(&mut self, edge: usize, upper: usize, lower: usize) {
        self.items[upper].links[LOWER].push(self.links.len());
        self.items[lower].links[UPPER].push(self.links.len());
        self.links.push(Link { edge, ends: [upper, lower] });
    }

    /// Sorts each layer by where its neighbours are, down and up in turn, and keeps the best order.
    fn untangle(&mut self) {
        let mut places = vec![0; self.items.len()];
        for (place, item) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            places[*item] = place;
        }
        let mut best = (usize::MAX, self.rows.clone());
        for side in [UPPER, LOWER].into_iter().cycle().take(SWEEPS) {
            for layer in self.sweep(side) {
                let mut row = std::mem::take(&mut self.rows[layer]);
                row.sort_by_cached_key(|item| {
                    let sum: usize = self.neighbours(*item, side).map(|it| places[it]).sum();
                    let count = self.items[*item].links[side].len();
                    (100 * sum).checked_div(count).unwrap_or(100 * places[*item])
                });
                for (place, item) in row.iter().enumerate() {
                    places[*item] = place;
                }
                self.rows[layer] = row;
            }
            while self.swap_neighbours(&mut places) {}
            let pairs = self.rows.iter().flat_map(|row| {
                (0..row.len()).flat_map(move |at| row[..at].iter().map(move |it| (*it, row[at])))
            });
            let crossings = pairs.map(|(left, right)| self.crossings(left, right, &places)).sum();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.rows = best.1;
    }

    /// Swaps the items that stand side by side and cross less the other way. Returns whether any did.
    fn swap_neighbours(&mut self, places: &mut [usize]) -> bool {
        let mut has_swapped = false;
        for layer in 0..self.rows.len() {
            for at in 1..self.rows[layer].len() {
                let (left, right) = (self.rows[layer][at - 1], self.rows[layer][at]);
                if self.crossings(right, left, places) < self.crossings(left, right, places) {
                    self.rows[layer].swap(at - 1, at);
                    places.swap(left, right);
                    has_swapped = true;
                }
            }
        }
        has_swapped
    }

    /// How often the links of two items of a layer cross, if they stand in this order.
    fn crossings(&self, left: usize, right: usize, places: &[usize]) -> usize {
        let mut count = 0;
        for side in [UPPER, LOWER] {
            for own in self.neighbours(left, side) {
                count +=
                    self.neighbours(right, side).filter(|it| places[*it] < places[own]).count();
            }
        }
        count
    }
}

/// How far down each node is. The ends of an edge differ, and only an edge that closes a loop goes up.
fn ranks(graph: &Graph) -> Vec<usize> {
    let count = graph.nodes.len();
    let (mut order, mut is_visited) = (Vec::new(), vec![false; count]);
    let is_source = |node: &usize| graph.edges.iter().all(|it| it.to != *node || it.from == *node);
    for node in (0..count).filter(is_source).chain(0..count) {
        visit(node, graph, &mut is_visited, &mut order);
    }
    order.reverse();
    let linked = |node: usize, among: &[usize]| -> Vec<usize> {
        let ends = graph.edges.iter().flat_map(|it| [(it.from, it.to), (it.to, it.from)]);
        ends.filter(|(own, other)| *own == node && among.contains(other)).map(|it| it.1).collect()
    };
    let mut ranks = vec![0; count];
    for (at, node) in order.iter().enumerate() {
        ranks[*node] =
            linked(*node, &order[..at]).iter().map(|it| ranks[*it] + 1).max().unwrap_or(0);
    }
    // A node with more edges below it than above moves down to them, which shortens the lines.
    for (at, node) in order.iter().enumerate().rev() {
        let below = linked(*node, &order[at + 1..]);
        if below.len() > linked(*node, &order[..at]).len() {
            ranks[*node] = below.iter().map(|it| ranks[*it] - 1).min().unwrap_or(0);
        }
    }
    ranks
}

/// Adds `node` to `finished` after all that it leads to.
fn visit(node: usize, graph: &Graph, is_visited: &mut [bool], finished: &mut Vec<usize>) {
    if std::mem::replace(&mut is_visited[node], true) {
        return;
    }
    for edge in graph.edges.iter().filter(|edge| edge.from == node) {
        visit(edge.to, graph, is_visited, finished);
    }
    finished.push(node);
}
