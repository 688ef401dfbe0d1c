//! Drawing the list, and the line above an interview that was opened from it.

use querent_config::keys::Action;
use querent_core::{Millis, text};

use super::viewport::ListViewport;
use super::{Inbox, Item};
use crate::line::{Line, Style, Tone, width};
use crate::{Size, origin};

/// On a narrower screen an interview takes two lines.
const NARROWEST_TABLE: usize = 72;
const GAP: &str = "  ";
const AGE_CELLS: usize = 4;
const NEW: &str = "new";

/// The widths of a table's columns.
struct Columns {
    asker: [usize; 4],
    title: usize,
}

impl Columns {
    /// As wide as their contents, so that a wide screen does not pull a row apart.
    fn fitting(items: &[&Item], cells: usize) -> Self {
        let widest = |of: &dyn Fn(&Item) -> usize| items.iter().map(|it| of(it)).max().unwrap_or(0);
        let most = cells / if items.iter().all(|it| it.machine.is_empty()) { 7 } else { 9 };
        let asker = [0, 1, 2, 3].map(|at| widest(&|it| width(asker(it)[at])).min(most));
        let taken: usize = asker.iter().filter(|it| **it > 0).map(|it| it + GAP.len()).sum();
        let state = widest(&|it| it.idle_reason().unwrap_or(NEW).len());
        let room = cells - taken - width(" ❯ ") - AGE_CELLS - GAP.len() - state - 2;
        Self { asker, title: widest(&|it| title(it, Tone::Text.into()).width()).min(room) }
    }
}

impl Inbox {
    /// The next frame: at most `size.height` lines, none wider than `size.width`.
    pub fn draw(&mut self, size: Size, now: Millis) -> Vec<Line> {
        let inner = size.width.saturating_sub(2);
        let indented = |line: Line| Line::blank(1).join(line);
        let mut footer = self.notice().map_or(Vec::new(), |notice| {
            let lines = notice.lines().map(|line| Line::new(line, Tone::Warning));
            lines.flat_map(|line| line.wrap(inner)).collect()
        });
        footer.truncate(size.height / 3);
        footer.push(self.hints(inner));

        let shown = self.shown();
        let columns = (size.width >= NARROWEST_TABLE).then(|| Columns::fitting(&shown, size.width));
        let lines_each = if columns.is_some() { 1 } else { 2 };
        let free = size.height.saturating_sub(footer.len() + 2);
        // The same wherever the cursor is, so that moving it does not scroll the list.
        let origin_rows = match shown.iter().any(|item| !item.origin.is_empty()) {
            true => free.saturating_sub(shown.len() * lines_each).max(size.height / 6),
            false => 0,
        };
        let room = (free.saturating_sub(origin_rows) / lines_each).max(1);
        let row = self.row().unwrap_or(0);
        let top = self.viewport.top.clamp((row + 1).saturating_sub(room), row);
        let top = top.min(shown.len().saturating_sub(room));

        let (mut frame, mut ids) = (vec![self.bar(size.width, now)], vec![None]);
        for item in shown.iter().skip(top).take(room) {
            match &columns {
                Some(columns) => frame.push(self.table_row(item, columns, now)),
                None => frame.extend(self.card(item, size.width, now)),
            }
            ids.resize(frame.len(), Some(item.id.clone()));
        }
        if shown.is_empty() {
            let empty = match &self.recent {
                _ if !self.listed().is_empty() => "None match.",
                Some(_) => "No interview has ended yet.",
                None => "No questions are waiting.",
            };
            frame.push(indented(Line::new(empty, Tone::Muted)));
        }
        let hidden = [("↑", top), ("↓", shown.len().saturating_sub(top + room))];
        let hidden = hidden.iter().filter(|it| it.1 > 0).map(|(way, n)| format!("{way} {n} more"));
        frame.push(indented(Line::new(hidden.collect::<Vec<_>>().join(" · "), Tone::Muted)));
        if let Some(item) = self.current() {
            let key = self.keys.label(Action::Jump);
            let mut lines = origin::lay_out(&item.origin, key, inner, origin_rows).lines;
            lines.extend((1..origin_rows).contains(&lines.len()).then(Line::default));
            frame.extend(lines.into_iter().map(indented));
        }
        frame.extend(footer.into_iter().map(indented));
        self.viewport = ListViewport { top, items: room, ids };
        frame.into_iter().take(size.height).map(|line| line.clip(size.width)).collect()
    }

    /// Who is asking, the way back, and how many others wait.
    pub fn banner(&self, item: &Item, cells: usize) -> Line {
        let others = self.items.iter().filter(|it| it.id != item.id && !it.is_resting).count();
        let gone = self.items.iter().find(|it| it.id == item.id && !it.is_awaited);
        let gone = gone
            .and_then(Item::idle_reason)
            .map(|idle_reason| Line::new(idle_reason, Tone::Warning));
        let mut counts = Vec::from_iter(gone);
        match self.unseen.iter().filter(|id| **id != item.id).count() {
            _ if others == 0 => {}
            0 => counts.push(Line::new(format!("{others} more"), Tone::Muted)),
            all if all == others => counts.push(Line::new(format!("{all} {NEW}"), Tone::Accent)),
            some => counts.push(
                Line::new(format!("{others} more, "), Tone::Muted)
                    .and(format!("{some} {NEW}"), Tone::Accent),
            ),
        }
        let counts = Line::blank(1).join(dotted(counts));
        let back = self.keys.label(Action::Back).unwrap_or_default();
        let place = asker(item).into_iter().skip(1).filter(|part| !part.is_empty());
        let who = Line::new(format!(" ‹ {back}{GAP}"), Tone::Muted)
            .and(&item.agent, Tone::Text.bold())
            .and(place.flat_map(|part| [GAP, part]).collect::<String>(), Tone::Muted);
        who.fit(cells.saturating_sub(counts.width() + 1)).join(counts).clip(cells)
    }

    fn bar(&self, cells: usize, now: Millis) -> Line {
        let border = self.arming.border(now);
        let name = if self.recent.is_some() { "Recent" } else { "Inbox" };
        let mut line = Line::new(format!("{border} "), Tone::Border).and(name, Tone::Accent.bold());
        if !self.filter.is_empty() {
            line.push(format!(" /{}", text::one_line(&self.filter)), Tone::Text);
        }
        let counts = match (self.items.len(), self.unseen.len()) {
            (0, _) => Line::default(),
            (all, 0) => Line::new(format!(" {all} pending "), Tone::Muted),
            (all, new) => Line::new(format!(" {all} pending, "), Tone::Muted)
                .and(format!("{new} {NEW} "), Tone::Accent),
        };
        let line = line.shorten(cells.saturating_sub(counts.width() + 3)).and(" ", Tone::Text);
        let fill = cells.saturating_sub(line.width() + counts.width() + 1);
        line.and(border.repeat(fill), Tone::Border).join(counts).and(border, Tone::Border)
    }

    fn table_row(&self, item: &Item, columns: &Columns, now: Millis) -> Line {
        let mut line = self.heading(item).fit(columns.title + width(" ❯ "));
        for (part, cells) in asker(item).into_iter().zip(columns.asker).filter(|it| it.1 > 0) {
            let part = Line::new(without_first_folders(part, cells), Tone::Muted);
            line = line.and(GAP, Tone::Muted).join(part.fit(cells));
        }
        line.and(" ", Tone::Muted).join(age(item, now)).join(self.state(item))
    }

    fn card(&self, item: &Item, cells: usize, now: Millis) -> [Line; 2] {
        let ending =
            |start: Line, end: Line| start.fit(cells.saturating_sub(end.width() + 1)).join(end);
        let parts: Vec<&str> = asker(item).into_iter().filter(|part| !part.is_empty()).collect();
        let asker = Line::new(format!("   {}", parts.join(GAP)), Tone::Muted);
        [ending(self.heading(item), age(item, now)), ending(asker, self.state(item))]
    }

    fn heading(&self, item: &Item) -> Line {
        let (pointer, style) = match self.cursor.as_ref() == Some(&item.id) {
            true => (" ❯ ", Tone::Accent.bold()),
            false if item.idle_reason().is_none() => ("   ", Tone::Text.into()),
            false => ("   ", Tone::Muted.into()),
        };
        Line::new(pointer, Tone::Accent).join(title(item, style))
    }

    fn state(&self, item: &Item) -> Line {
        match item.idle_reason() {
            Some(idle_reason) => Line::new(format!("{GAP}{idle_reason}"), Tone::Muted),
            None if self.unseen.contains(&item.id) => {
                Line::new(format!("{GAP}{NEW}"), Tone::Accent)
            }
            None => Line::default(),
        }
    }

    fn notice(&self) -> Option<String> {
        let dismissing = self.current().filter(|item| Some(&item.id) == self.dismissing.as_ref());
        let question = dismissing.map(|item| match item.is_awaited {
            true => format!("Dismiss this? {} is waiting, and will get no answers.", item.agent),
            false => "Dismiss this? What you entered is kept.".to_owned(),
        });
        question.or(self.notice.clone()).or(self.stray_text_line()).or(self.footnote.clone())
    }

    fn hints(&self, cells: usize) -> Line {
        let key = |action, does| Some(format!("{} {does}", self.keys.label(action)?));
        let hints = match self.current() {
            _ if self.dismissing.is_some() => {
                vec![key(Action::Commit, "dismiss"), key(Action::Back, "keep")]
            }
            current if self.recent.is_some() => vec![
                current.and_then(|item| {
                    key(Action::Commit, if item.is_sent { "correct" } else { "reopen" })
                }),
                key(Action::Back, if self.filter.is_empty() { "inbox" } else { "clear filter" }),
                key(Action::Cancel, "leave"),
                (self.listed().len() > 1 && self.filter.is_empty())
                    .then(|| "type to filter".into()),
            ],
            current => vec![
                current.and(key(Action::Commit, "open")),
                key(Action::Back, "clear filter").filter(|_| !self.filter.is_empty()),
                current.and(key(Action::Skip, "dismiss")),
                key(Action::Cancel, "leave"),
                key(Action::Next, "recent"),
                (self.items.len() > 1 && self.filter.is_empty()).then(|| "type to filter".into()),
            ],
        };
        let mut hints: Vec<Line> =
            hints.into_iter().flatten().map(|hint| Line::new(hint, Tone::Muted)).collect();
        while hints.len() > 1 && dotted(hints.clone()).width() > cells {
            hints.pop();
        }
        dotted(hints)
    }
}

fn asker(item: &Item) -> [&str; 4] {
    [&item.agent, &item.machine, &item.project, &item.branch]
}

/// A path that is too wide loses its start, since sibling folders and branches differ at the end.
fn without_first_folders(path: &str, cells: usize) -> String {
    let mut shown = path.to_owned();
    for (slash, _) in path.match_indices('/') {
        if width(&shown) > cells {
            shown = format!("…{}", &path[slash..]);
        }
    }
    shown
}

/// With the panel's mark for what is entered and not sent.
fn title(item: &Item, style: Style) -> Line {
    Line::new(if item.has_input { "* " } else { "" }, Tone::Warning).and(&item.title, style)
}

fn age(item: &Item, now: Millis) -> Line {
    let age = item.age(now).map_or("now".into(), |(count, unit)| format!("{count}{}", &unit[..1]));
    Line::new(format!("{age:>AGE_CELLS$}"), Tone::Muted)
}

fn dotted(pieces: Vec<Line>) -> Line {
    pieces
        .into_iter()
        .reduce(|all, next| all.and(" · ", Tone::Muted).join(next))
        .unwrap_or_default()
}
