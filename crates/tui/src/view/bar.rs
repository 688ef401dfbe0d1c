//! The top line. Its tabs go to the sidebar when they do not fit, or the interview is live.

use std::ops::Range;

use querent_config::keys::Action;
use querent_core::document::unstyled;
use querent_core::{AnswerStatus, Interview, Millis, text};

use super::marks::mark;
use super::names::without_shared_starts;
use super::sidebar::Sidebar;
use crate::Panel;
use crate::layout::TAB_CELLS;
use crate::line::{Line, Style, Tone, width};
use crate::navigation::{self, Page};
use crate::panel::Layer;

const WIDEST_NAME: usize = 40;
const NARROWEST_WITH_SIDEBAR: usize = 72;
/// Stands in the clock's place on every page of a correction.
const CORRECTING: &str = "correcting";

pub struct Bar {
    pub line: Line,
    pub tabs: Vec<(Range<usize>, Page)>,
    pub sidebar: Sidebar,
    pub shows_title: bool,
}

pub fn lay_out(panel: &Panel, interview: &Interview, cells: usize, now: Millis) -> Bar {
    let mut pages = navigation::pages(interview);
    let is_live = interview.is_live();
    let statuses = navigation::live_statuses(interview);
    // Live questions seldom have short headers, so their names grow with the screen.
    let name_cells = if is_live { (cells / 4).saturating_sub(4) } else { 0 };
    let name_cells = name_cells.clamp(TAB_CELLS, WIDEST_NAME);
    if !pages.contains(&panel.page) {
        pages.push(panel.page);
    }
    let mut status = status(panel, interview, now);
    // The same on every page and at every time, so that tabs do not come and go.
    let countdown = if interview.expires_at().is_some() { " · 10:00 left" } else { "" };
    let elapsed = if interview.corrects().is_some() { CORRECTING } else { "10:00" };
    let room = cells.saturating_sub(width("─ 2 of 3 ·  ─") + width(elapsed) + width(countdown));
    let is_bare = |page: &Page| match page {
        Page::Question(at) => pages.len() == 1 && interview.entries[*at].question.header.is_none(),
        Page::Review => false,
    };
    let named = pages.iter().filter(|page| !is_bare(page));
    let names = short_names(interview, name_cells);
    let tab = |page: &Page| (tab(*page, panel, interview, &statuses, &names), *page);
    let mut tabs: Vec<(Line, Page)> = named.map(tab).collect();

    let mut sidebar = Sidebar::default();
    let needs_width =
        matches!(panel.layer, Layer::Expanded(_) | Layer::Assist(_)) || panel.is_reading(interview);
    let has_room = cells >= NARROWEST_WITH_SIDEBAR
        && !needs_width
        // That page already lists every question.
        && !(is_live && panel.page == Page::Review);
    let is_wanted =
        is_live || has_room && pages.len() > 1 && panel.keys.is_bound(Action::SwitchPane);
    if is_wanted || tabs.iter().map(|(tab, _)| tab.width() + 3).sum::<usize>() > room {
        if has_room && !panel.viewport.hides_sidebar {
            sidebar = Sidebar::new(std::mem::take(&mut tabs), panel, interview);
        }
        tabs.retain(|(_, page)| *page == panel.page);
    }

    let border = panel.arming.border(now);
    let mut line = Line::new(border, Tone::Border);
    let mut columns = Vec::new();
    for (tab, page) in tabs {
        let start = line.width();
        let tab = tab.shorten(cells.saturating_sub(width(&status) + 7).max(4));
        line = line.and(" ", Tone::Text).join(tab).and(format!(" {border}"), Tone::Border);
        columns.push((start..line.width() - 1, page));
    }
    let title = interview.meta.title.as_deref().map(|it| text::one_line(&unstyled(it)));
    let title = title.filter(|title| line.width() + width(title) + 5 <= room);
    if let Some(title) = &title {
        status = format!("{title} · {status}");
    }
    let status = Line::new(format!(" {status} "), Tone::Muted).and(border, Tone::Border);
    let line = match cells.checked_sub(line.width() + status.width()) {
        Some(fill) => line.and(border.repeat(fill), Tone::Border).join(status),
        None => line.and(border.repeat(cells), Tone::Border),
    };
    Bar { line, tabs: columns, sidebar, shows_title: title.is_some() }
}

/// Minutes and seconds, with hours once there are any.
pub fn clock(span: Millis) -> String {
    let seconds = span.max(0) / 1000;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// The name of each question in `cells`, after any id that is shown.
fn short_names(interview: &Interview, cells: usize) -> Vec<Line> {
    let id = |entry| match interview.shown_id(entry) {
        Some(id) => {
            Line::new(text::one_line(id), Tone::Text).shorten(cells / 2).and(" ", Tone::Text)
        }
        None => Line::default(),
    };
    let ids: Vec<Line> = interview.entries.iter().map(id).collect();
    let names = interview.entries.iter().zip(&ids);
    let names: Vec<_> =
        names.map(|(it, id)| (it.question.shown_name(), cells - id.width())).collect();
    let names = ids.into_iter().zip(without_shared_starts(&names));
    names.map(|(id, name)| id.and(name, Tone::Text).shorten(cells)).collect()
}

fn tab(
    page: Page,
    panel: &Panel,
    interview: &Interview,
    statuses: &[AnswerStatus],
    names: &[Line],
) -> Line {
    let style: Style = if page == panel.page { Tone::Accent.bold() } else { Tone::Muted.into() };
    let Page::Question(position) = page else {
        return Line::new(if interview.is_live() { "All questions" } else { "Review" }, style);
    };
    let entry = &interview.entries[position];
    let style = Style { struck: entry.response.flags.withdrawn, ..style };
    let name = Line::new(names[position].text(), style);
    mark(entry, statuses.get(position).copied()).unwrap_or_default().join(name)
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
        let elapsed = || clock(now - panel.opened_at);
        [place, Some(interview.corrects().map_or_else(elapsed, |_| CORRECTING.into())), left]
    };
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
