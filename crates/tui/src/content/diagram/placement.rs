//! Where each item stands across its layer, and where each link meets it, so that lines run straight.

use super::layers::{ItemKind, LOWER, Layers, UPPER};

const SWEEPS: usize = 9;
/// How much more a long edge wants to be straight than a node wants to be central.
const STRAIGHTNESS: f64 = 8.0;

/// Distances across a layer, in cells.
#[derive(Clone, Copy)]
pub struct Spacing {
    pub between_items: isize,
    /// From one line to the next, and from a box's corner to the first.
    pub line_pitch: isize,
}

pub struct Placement {
    /// The first cell of each item.
    pub starts: Vec<isize>,
    /// The cell at which each link meets its upper and its lower item. No two share one.
    pub ports: Vec<[isize; 2]>,
}

struct Placer<'a> {
    layers: &'a Layers,
    breadths: &'a [isize],
    spacing: Spacing,
    starts: Vec<isize>,
}

/// `breadths` are how many cells each item takes across its layer.
pub fn place(layers: &Layers, breadths: &[isize], spacing: Spacing) -> Placement {
    let mut placer = Placer { layers, breadths, spacing, starts: vec![0; breadths.len()] };
    for side in [UPPER, LOWER].into_iter().cycle().take(SWEEPS) {
        for layer in layers.sweep(side) {
            placer.centre_on_neighbours(&layers.rows[layer], side);
        }
    }
    placer.straighten();
    let first = placer.starts.iter().copied().min().unwrap_or(0);
    for start in &mut placer.starts {
        *start -= first;
    }
    Placement { ports: placer.ports(), starts: placer.starts }
}

impl Placer<'_> {
    fn centre(&self, item: usize) -> isize {
        self.starts[item] + self.breadths[item] / 2
    }

    fn is_node(&self, item: usize) -> bool {
        matches!(self.layers.items[item].kind, ItemKind::Node(_))
    }

    /// From the start of `left` to the earliest start of `right`.
    fn pitch(&self, left: usize, right: usize) -> isize {
        match [left, right].map(|item| self.layers.items[item].kind) {
            [ItemKind::Line, ItemKind::Line] => self.spacing.line_pitch,
            _ => self.breadths[left] + self.spacing.between_items,
        }
    }

    fn centre_on_neighbours(&mut self, row: &[usize], side: usize) {
        let wishes = row.iter().enumerate().map(|(at, &item)| {
            let side = if self.layers.items[item].links[side].is_empty() { 1 - side } else { side };
            let mut others: Vec<usize> = self.layers.neighbours(item, side).collect();
            others.sort_by_key(|it| self.centre(*it));
            let pitch = row.get(at + 1).map_or(0, |next| self.pitch(item, *next));
            let Some(&upper_median) = others.get(others.len() / 2) else {
                return Wish { start: self.starts[item], weight: 0.01, pitch };
            };
            let lower_median = others[(others.len() - 1) / 2];
            let centre = (self.centre(lower_median) + self.centre(upper_median)).div_euclid(2);
            let is_long_edge = !self.is_node(item) && !self.is_node(upper_median);
            let weight = if is_long_edge { STRAIGHTNESS } else { 1.0 };
            Wish { start: centre - self.breadths[item] / 2, weight, pitch }
        });
        let starts = spread(&wishes.collect::<Vec<_>>());
        for (item, start) in row.iter().zip(starts) {
            self.starts[*item] = start;
        }
    }

    /// Moves the steps of each long edge into one line, as far as their neighbours leave room.
    fn straighten(&mut self) {
        let layers = self.layers;
        for first in (0..layers.items.len()).filter(|item| !self.is_node(*item)).collect::<Vec<_>>()
        {
            if !layers.neighbours(first, UPPER).all(|it| self.is_node(it)) {
                continue;
            }
            let next = |item: &usize| layers.neighbours(*item, LOWER).find(|it| !self.is_node(*it));
            let steps: Vec<usize> = std::iter::successors(Some(first), next).collect();
            let mut rest = &steps[..];
            while let Some(&head) = rest.first() {
                let (mut least, mut most, mut length) = (isize::MIN, isize::MAX, 0);
                for (low, high) in rest.iter().map(|item| self.room_for_centre(*item)) {
                    if low > most || high < least {
                        break;
                    }
                    (least, most, length) = (least.max(low), most.min(high), length + 1);
                }
                let centre = self.centre(head).clamp(least, most);
                for item in &rest[..length] {
                    self.starts[*item] = centre - self.breadths[*item] / 2;
                }
                rest = &rest[length..];
            }
        }
    }

    fn room_for_centre(&self, item: usize) -> (isize, isize) {
        let row = &self.layers.rows[self.layers.items[item].layer];
        let at = row.iter().position(|it| *it == item).unwrap_or(0);
        let half = self.breadths[item] / 2;
        let least =
            row[..at].last().map(|left| self.starts[*left] + self.pitch(*left, item) + half);
        let most =
            row.get(at + 1).map(|right| self.starts[*right] - self.pitch(item, *right) + half);
        (least.unwrap_or(isize::MIN), most.unwrap_or(isize::MAX))
    }

    /// Each end of a link moves along its box towards the other end.
    fn ports(&self) -> Vec<[isize; 2]> {
        let Self { layers, spacing: Spacing { line_pitch: pitch, .. }, .. } = *self;
        let mut ports: Vec<_> =
            layers.links.iter().map(|it| it.ends.map(|it| self.centre(it))).collect();
        for end in [UPPER, LOWER, UPPER, LOWER] {
            let other = 1 - end;
            for item in (0..layers.items.len()).filter(|item| self.is_node(*item)) {
                let mut links = layers.items[item].links[other].clone();
                links.sort_by_key(|link| ports[*link][other]);
                let wish = |link: &usize| Wish { start: ports[*link][other], weight: 1.0, pitch };
                let wished = spread(&links.iter().map(wish).collect::<Vec<_>>());
                let (first, count) = (self.starts[item] + pitch, links.len() as isize);
                let last = self.starts[item] + self.breadths[item] - 1 - pitch;
                for (nth, (link, port)) in (0..).zip(links.into_iter().zip(wished)) {
                    ports[link][end] =
                        port.clamp(first + nth * pitch, last - (count - 1 - nth) * pitch);
                }
            }
        }
        ports
    }
}

struct Wish {
    start: isize,
    weight: f64,
    /// How much later the next one must start.
    pitch: isize,
}

/// The starts nearest to those wished for that keep their order and their distances. Neighbours
/// that would overlap move as one block, to the mean of their wishes.
fn spread(wishes: &[Wish]) -> Vec<isize> {
    struct Block {
        shift: f64,
        weight: f64,
        length: usize,
    }
    let (mut blocks, mut packed, mut next) = (Vec::<Block>::new(), Vec::new(), 0);
    for wish in wishes {
        let mut block = Block { shift: (wish.start - next) as f64, weight: wish.weight, length: 1 };
        while let Some(before) = blocks.pop_if(|before| before.shift > block.shift) {
            let weight = before.weight + block.weight;
            let shift = (before.shift * before.weight + block.shift * block.weight) / weight;
            block = Block { shift, weight, length: before.length + block.length };
        }
        blocks.push(block);
        packed.push(next);
        next += wish.pitch;
    }
    let shifts =
        blocks.iter().flat_map(|it| std::iter::repeat_n(it.shift.round() as isize, it.length));
    packed.into_iter().zip(shifts).map(|(start, shift)| start + shift).collect()
}
