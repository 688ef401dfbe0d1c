//! The top line with its tabs, and the ledger that takes their place when they do not fit.

use std::ops::Range;

use querent_core::{AnswerStatus, Entry, Interview, Millis, Verdict, text};

use crate::course::{self, Page};
use crate::line::{Line, Style, Tone, width};
use crate::panel::Layer;
use crate::{Action, Panel};

pub const TAB_CELLS: usize = 18;
const LEDGER_CELLS: usize = TAB_CELLS + 4;
/// A live ledger grows with the screen, since its questions seldom have short headers.
const WIDEST_LEDGER: usize = 44;
const NARROWEST_WITH_LEDGER: usize = 72;

pub struct Bar {
    pub line: Line,
    pub tabs: Vec<(Range<usize>, Page)>,
    /// Empty unless it is shown. A row without a page is a section's heading.
    pub ledger: Vec<(Line, Option<Page>)>,
    pub shows_title: bool,
    ledger_cells: usize,
}

pub fn lay_out(panel: &Panel, interview: &Interview, cells: usize, now: Millis) -> Bar {
    let mut pages = course::pages(interview);
    let is_live = interview.is_live();
    let standings = if is_live { interview.standings() } else { Vec::new() };
    let ledger_cells =
        (cells / 4).clamp(LEDGER_CELLS, if is_live { WIDEST_LEDGER } else { LEDGER_CELLS });
    if !pages.contains(&panel.page) {
        pages.push(panel.page);
    }
    let mut status = status(panel, interview, now);
    // The same on every page and at every time, so that tabs do not come and go.
    let countdown = if interview.expires_at().is_some() { " · 10:00 left" } else { "" };
    let room = cells.saturating_sub(width("─ 2 of 3 · 10:00 ─") + width(countdown));
    let is_bare = |page: &Page| match page {
        Page::Question(at) => pages.len() == 1 && interview.entries[*at].question.header.is_none(),
        Page::Review => false,
    };
    let named = pages.iter().filter(|page| !is_bare(page));
    let tab = |page: &Page| (tab(*page, panel, interview, &standings, ledger_cells - 4), *page);
    let mut tabs: Vec<(Line, Page)> = named.map(tab).collect();

    let mut ledger = Vec::new();
    let has_room = cells >= NARROWEST_WITH_LEDGER
        && !matches!(panel.layer, Layer::Expanded(_) | Layer::Aid(_))
        // That page is the ledger in full.
        && !(is_live && panel.page == Page::Review);
    let is_wanted = is_live || has_room && pages.len() > 1 && panel.keys.is_bound(Action::Ledger);
    if is_wanted || tabs.iter().map(|(tab, _)| tab.width() + 3).sum::<usize>() > room {
        if has_room {
            ledger = ledger_of(std::mem::take(&mut tabs), panel, interview);
        }
        tabs.retain(|(_, page)| *page == panel.page);
    }

    let mut line = Line::new("─", Tone::Border);
    let mut columns = Vec::new();
    for (tab, page) in tabs {
        let start = line.width();
        let tab = tab.shorten(cells.saturating_sub(width(&status) + 7).max(4));
        line = line.and(" ", Tone::Text).join(tab).and(" ─", Tone::Border);
        columns.push((start..line.width() - 1, page));
    }
    let title = interview.brief.title.as_deref().map(text::one_line);
    let title = title.filter(|title| line.width() + width(title) + 5 <= room);
    if let Some(title) = &title {
        status = format!("{title} · {status}");
    }
    let status = Line::new(format!(" {status} "), Tone::Muted).and("─", Tone::Border);
    let line = match cells.checked_sub(line.width() + status.width()) {
        Some(fill) => line.and("─".repeat(fill), Tone::Border).join(status),
        None => line.and("─".repeat(cells), Tone::Border),
    };
    Bar { line, tabs: columns, ledger, ledger_cells, shows_title: title.is_some() }
}

impl Bar {
    pub fn ledger_width(&self) -> usize {
        if self.ledger.is_empty() { 0 } else { self.ledger_cells + 3 }
    }

    /// `height` rows of the ledger around the current page, each with the rule beside it.
    pub fn ledger_window(&self, current: Page, height: usize) -> Vec<(Line, Option<Page>)> {
        let Some(at) = self.ledger.iter().position(|(_, page)| *page == Some(current)) else {
            return Vec::new();
        };
        let top = at.saturating_sub(height / 2).min(self.ledger.len().saturating_sub(height));
        let rows = self.ledger[top..].iter().cloned().chain(std::iter::repeat(Default::default()));
        let ruled =
            rows.map(|(line, page)| (line.fit(self.ledger_cells).and(" │ ", Tone::Border), page));
        ruled.take(height).collect()
    }
}

/// The sign of how far a question has got. It does not rely on colour.
pub fn mark(entry: &Entry, standing: Option<AnswerStatus>) -> Option<Line> {
    let (sign, tone) = match entry.response.decision.as_ref().map(|decision| &decision.verdict) {
        _ if standing == Some(AnswerStatus::Withdrawn) => ("×", Tone::Muted),
        _ if standing == Some(AnswerStatus::Waiting) => ("…", Tone::Muted),
        _ if standing == Some(AnswerStatus::Stale) => ("!", Tone::Warning),
        _ if entry.has_unconfirmed_draft() => ("*", Tone::Warning),
        Some(Verdict::Answered(_)) => ("✓", Tone::Success),
        Some(Verdict::Skipped) => ("–", Tone::Muted),
        Some(Verdict::Discuss) => ("?", Tone::Accent),
        None if standing? == AnswerStatus::Answered => ("✓", Tone::Success),
        None => ("○", Tone::Accent),
    };
    Some(Line::new(format!("{sign} "), tone))
}

/// Minutes and seconds, with hours once there are any.
pub fn clock(span: Millis) -> String {
    let seconds = span.max(0) / 1000;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

fn tab(
    page: Page,
    panel: &Panel,
    interview: &Interview,
    standings: &[AnswerStatus],
    cells: usize,
) -> Line {
    let style: Style = if page == panel.page { Tone::Accent.bold() } else { Tone::Muted.into() };
    let Page::Question(position) = page else {
        return Line::new(if interview.is_live() { "All questions" } else { "Review" }, style);
    };
    let entry = &interview.entries[position];
    let style = Style { struck: entry.response.marks.withdrawn, ..style };
    let name = Line::new(entry.question.name(), style).shorten(cells);
    mark(entry, standings.get(position).copied()).unwrap_or_default().join(name)
}

fn ledger_of(
    tabs: Vec<(Line, Page)>,
    panel: &Panel,
    interview: &Interview,
) -> Vec<(Line, Option<Page>)> {
    let sign = if panel.in_ledger { "❯ " } else { "› " };
    let mut ledger = Vec::new();
    let mut section = None;
    for (tab, page) in tabs {
        let entry = if let Page::Question(at) = page { interview.entries.get(at) } else { None };
        let own = entry.and_then(|entry| entry.question.section.as_deref());
        if let Some(heading) = own.filter(|_| own != section) {
            ledger.push((Line::new(text::one_line(heading), Tone::Text.bold()), None));
        }
        section = own;
        let is_marked =
            entry.is_some_and(|entry| interview.is_live() || mark(entry, None).is_some());
        let unmarked = Line::blank(if is_marked { 0 } else { 2 });
        let pointer = Line::new(if page == panel.page { sign } else { "  " }, Tone::Accent);
        ledger.push((pointer.join(unmarked).join(tab), Some(page)));
    }
    ledger
}

fn status(panel: &Panel, interview: &Interview, now: Millis) -> String {
    let left = interview.expires_at().map(|end| format!("{} left", clock(end - now + 999)));
    let parts = if interview.is_live() {
        let (done, all) = interview.tally();
        [Some(format!("{done} of {all} done")), None, left]
    } else {
        let asked = interview.asked();
        let place = asked.iter().position(|position| Some(*position) == panel.position());
        let place = place.filter(|_| asked.len() > 1);
        let place = place.map(|at| format!("{} of {}", at + 1, asked.len()));
        [place, Some(clock(now - panel.opened_at)), left]
    };
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
