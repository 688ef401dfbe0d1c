//! The way of each link through the gap between two layers.
//!
//! Lines cross, but never share a cell in any other way, so each can be followed to its end.

use super::layers::{LOWER, UPPER};

/// Where a link runs sideways.
#[derive(Clone, Copy)]
pub struct Jog {
    /// The position of its link among those that were routed.
    pub link: usize,
    pub from: isize,
    pub to: isize,
    /// Counted from 0, away from the upper layer.
    pub track: isize,
}

/// The jogs of the links with these ports. A straight link has none, and a link's own are in order.
pub fn route(ports: &[[isize; 2]]) -> Vec<Jog> {
    let jog = |(link, ends): (usize, &[isize; 2])| Jog {
        link,
        from: ends[UPPER],
        to: ends[LOWER],
        track: 0,
    };
    let mut waiting: Vec<Jog> =
        ports.iter().enumerate().map(jog).filter(|it| it.from != it.to).collect();
    // Of two that go the same way, the one in front turns first, so that they do not cross.
    waiting.sort_by_key(|it| if it.to > it.from { (0, -it.from) } else { (1, it.from) });
    let mut routed: Vec<Jog> = Vec::new();
    while !waiting.is_empty() {
        // A link can go down a column only after the link that starts in it has left it.
        let is_free = |jog: &Jog| waiting.iter().all(|other| other.from != jog.to);
        let mut next = match waiting.iter().position(is_free) {
            Some(at) => waiting.remove(at),
            // They are all in each other's way, so one steps aside into a column of its own.
            None => {
                let first = waiting[0];
                let is_used = |column: &isize| {
                    ports.as_flattened().contains(column)
                        || routed.iter().any(|it| it.to == *column)
                };
                let aside = (first.from..).find(|it| !is_used(it)).unwrap_or(first.from);
                waiting[0].from = aside;
                Jog { to: aside, ..first }
            }
        };
        let overlaps = |other: &&Jog| {
            other.from.min(other.to) <= next.from.max(next.to)
                && next.from.min(next.to) <= other.from.max(other.to)
        };
        next.track = routed.iter().filter(overlaps).map(|it| it.track + 1).max().unwrap_or(0);
        routed.push(next);
    }
    routed
}
